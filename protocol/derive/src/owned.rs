//! `#[derive(IntoOwned)]`.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Data, DeriveInput, Error, Fields, Generics, WherePredicate, parse_quote};

use crate::tokens::{ends, mentions};

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let DeriveInput {
        ident, generics, ..
    } = input;
    let variants: Vec<(TokenStream, &Fields)> = match &input.data {
        Data::Struct(data) => vec![(quote!(#ident), &data.fields)],
        Data::Enum(data) => (data.variants.iter().map(|it| (&it.ident, &it.fields)))
            .map(|(name, fields)| (quote!(#ident::#name), fields))
            .collect(),
        Data::Union(_) => return Err(Error::new_spanned(input, "a union cannot be made owned")),
    };
    let may_borrow = generics.lifetimes().count() + generics.type_params().count() > 0;
    let arms = variants
        .iter()
        .map(|(path, fields)| arm(path, fields, input));
    let body = match may_borrow {
        true => quote!(match self { #(#arms)* }),
        false => quote!(self),
    };

    let bounded = with_bounds(input, variants.iter().flat_map(|(_, fields)| *fields));
    let (impl_generics, type_generics, bounds) = bounded.split_for_impl();
    let owned = owned(quote!(#ident #type_generics), generics);
    let inherent = may_borrow.then(|| {
        let vis = &input.vis;
        quote! {
            #[allow(dead_code)]
            impl #impl_generics #ident #type_generics #bounds {
                /// Copies whatever it borrows.
                #[inline]
                #vis fn into_owned(self) -> #owned {
                    ::mobwire::IntoOwned::into_owned(self)
                }
            }
        }
    });
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics ::mobwire::IntoOwned for #ident #type_generics #bounds {
            type Owned = #owned;

            #[inline]
            fn into_owned(self) -> #owned {
                #body
            }
        }
        #inherent
    })
}

/// A field whose type names no parameter is moved, so it needs no `IntoOwned` of its own.
fn arm(path: &TokenStream, fields: &Fields, input: &DeriveInput) -> TokenStream {
    let members: Vec<_> = fields.members().collect();
    let bindings: Vec<_> = (0..members.len())
        .map(|it| format_ident!("__{it}"))
        .collect();
    let values = fields.iter().zip(&bindings).map(|(field, binding)| {
        let (ty, generics) = (&field.ty, &input.generics);
        let lifetimes = generics.lifetimes().map(|it| &it.lifetime.ident);
        let mut names = lifetimes.chain(generics.type_params().map(|it| &it.ident));
        if names.any(|name| mentions(ty, name)) || mentions(ty, &format_ident!("Self")) {
            // Spanned as the type is, the call gives no error of its own.
            let (start, end) = ends(ty);
            let with = quote_spanned!(start=> <#ty as ::mobwire::IntoOwned>);
            return quote_spanned!(end=> #with::into_owned(#binding));
        }
        quote!(#binding)
    });
    quote!(#path { #(#members: #bindings),* } => #path { #(#members: #values),* },)
}

/// Each parameter can be made owned, and then still meets the type's own bounds.
fn with_bounds<'f>(input: &DeriveInput, fields: impl Iterator<Item = &'f syn::Field>) -> Generics {
    let generics = &input.generics;
    let mut needed: Vec<WherePredicate> = Vec::new();
    let stated = generics.where_clause.iter().flat_map(|it| &it.predicates);
    let mut stated: Vec<_> = stated.map(ToTokens::to_token_stream).collect();
    for syn::TypeParam { ident, bounds, .. } in generics.type_params() {
        needed.push(parse_quote!(#ident: ::mobwire::IntoOwned));
        stated.extend((!bounds.is_empty()).then(|| quote!(#ident: #bounds)));
    }
    for bound in stated {
        let bound = owned(bound, generics);
        needed.push(parse_quote!(#bound));
    }
    // A list reads its elements to copy them, which asks more of them.
    for syn::Field { ty, .. } in fields {
        let is_generic = generics.type_params().any(|it| mentions(ty, &it.ident));
        if is_generic && mentions(ty, &format_ident!("List")) && !mentions(ty, &input.ident) {
            let owned = owned(ty.to_token_stream(), generics);
            needed.push(parse_quote!(#ty: ::mobwire::IntoOwned<Owned = #owned>));
        }
    }
    let mut bounded = generics.clone();
    bounded.make_where_clause().predicates.extend(needed);
    bounded
}

/// `source`, with `'static` for each lifetime parameter and `T::Owned` for each `T`.
fn owned(source: TokenStream, generics: &Generics) -> TokenStream {
    let mut is_lifetime = false;
    let tokens = source.into_iter().map(|token| {
        let is_quote = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '\'');
        match (std::mem::replace(&mut is_lifetime, is_quote), token) {
            (_, TokenTree::Group(group)) => {
                Group::new(group.delimiter(), owned(group.stream(), generics)).into_token_stream()
            }
            (true, TokenTree::Ident(name))
                if generics.lifetimes().any(|it| it.lifetime.ident == name) =>
            {
                quote!(static)
            }
            (false, TokenTree::Ident(name))
                if generics.type_params().any(|it| it.ident == name) =>
            {
                quote!(<#name as ::mobwire::IntoOwned>::Owned)
            }
            (_, token) => token.into(),
        }
    });
    let tokens: Vec<TokenTree> = tokens.flatten().collect();
    tokens.into_iter().collect()
}
