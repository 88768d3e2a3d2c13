//! The `Layout` bounds of a generic type's parameters.
//!
//! They go on the parameters, since a bound on each field's type would never be settled for a type
//! that holds itself.

use quote::{ToTokens, format_ident};
use syn::{
    DeriveInput, Expr, GenericArgument, Ident, Lifetime, PathArguments, Type, WherePredicate,
    parse_quote,
};

use crate::fields::Fields;
use crate::layout::Options;
use crate::tokens::mentions;

/// The forms whose last argument is the form of what a type holds.
const WRAPPERS: [&str; 5] = ["Counted", "Each", "Flagged", "Until", "When"];

pub(crate) fn needed(
    input: &DeriveInput,
    options: &Options,
    lifetime: &Lifetime,
    fields: &[Fields],
) -> Vec<WherePredicate> {
    let mut search = Search {
        input,
        options,
        lifetime,
        found: Vec::new(),
    };
    let layout = format_ident!("Layout");
    let stated = input
        .generics
        .where_clause
        .iter()
        .flat_map(|it| &it.predicates);
    for param in input.generics.type_params() {
        let is_about = |bound| mentions(bound, &param.ident) && mentions(bound, &layout);
        if !mentions(param, &layout) && !stated.clone().any(is_about) {
            let forms = fields.iter().flat_map(Fields::forms);
            forms.for_each(|(ty, form)| search.follow(&param.ident, ty, form));
        }
    }
    search.found
}

struct Search<'s> {
    input: &'s DeriveInput,
    options: &'s Options,
    lifetime: &'s Lifetime,
    found: Vec<WherePredicate>,
}

impl Search<'_> {
    /// Goes into a type and its form together, to each place where `param` stands.
    fn follow(&mut self, param: &Ident, ty: &Type, form: &Expr) {
        let (name, parts) = split(ty);
        if name == Some(param) {
            let (lifetime, form) = (self.lifetime, self.type_of(form));
            let bound = form.map(|form| parse_quote!(#param: ::mobwire::Layout<#lifetime, #form>));
            return bound.into_iter().for_each(|bound| self.add(bound));
        }
        let is = |text| name.is_some_and(|name| name == text);
        if is("PhantomData") || name == Some(&self.input.ident) {
            return;
        }
        if is("List") && mentions(ty, param) {
            self.add(parse_quote!(#param: ::core::clone::Clone));
        }
        let plain = parse_quote!(());
        let inner = match form {
            Expr::Call(call)
                if WRAPPERS
                    .iter()
                    .any(|it| mentions(&call.func, &format_ident!("{it}"))) =>
            {
                call.args.last().unwrap_or(&plain)
            }
            // Any other form of a collection is a length.
            _ if ["Vec", "List", "BTreeMap", "HashMap"].into_iter().any(is) => &plain,
            _ => form,
        };
        let count = match name {
            _ if is("List") => 1,
            _ if is("HashMap") => 2,
            _ => parts.len(),
        };
        let is_tuple = matches!(ty, Type::Tuple(_)) || is("BTreeMap") || is("HashMap");
        for (index, part) in parts.into_iter().take(count).enumerate() {
            let form = match inner {
                Expr::Tuple(forms) if is_tuple => forms.elems.iter().nth(index).unwrap_or(&plain),
                _ => inner,
            };
            self.follow(param, part, form);
        }
    }

    /// The type of a form, if it can be told from how it is written.
    fn type_of(&self, form: &Expr) -> Option<Type> {
        match form {
            Expr::Tuple(forms) if forms.elems.is_empty() => Some(parse_quote!(())),
            Expr::Path(name) if name.path.is_ident(&self.options.form_name) => {
                Some(self.options.form_type.clone())
            }
            // A unit struct, such as `VarInt`, is its own type.
            Expr::Path(name) => {
                let text = name.path.get_ident()?.to_string();
                let is_type =
                    text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
                is_type.then(|| parse_quote!(#name))
            }
            _ => None,
        }
    }

    fn add(&mut self, bound: WherePredicate) {
        let text = |bound: &WherePredicate| bound.to_token_stream().to_string();
        if !self.found.iter().any(|found| text(found) == text(&bound)) {
            self.found.push(bound);
        }
    }
}

/// A type's name, if it has one, and the types within it.
fn split(ty: &Type) -> (Option<&Ident>, Vec<&Type>) {
    match ty {
        Type::Array(array) => (None, vec![&array.elem]),
        Type::Tuple(tuple) => (None, tuple.elems.iter().collect()),
        Type::Group(group) => split(&group.elem),
        Type::Path(path) => {
            let last = path.path.segments.last();
            let arguments = last.into_iter().filter_map(|last| match &last.arguments {
                PathArguments::AngleBracketed(arguments) => Some(&arguments.args),
                _ => None,
            });
            let types = arguments.flatten().filter_map(|argument| match argument {
                GenericArgument::Type(ty) => Some(ty),
                _ => None,
            });
            (last.map(|last| &last.ident), types.collect())
        }
        _ => (None, Vec::new()),
    }
}
