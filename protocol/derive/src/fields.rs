//! The code for one run of fields: a struct, or the body of an enum variant.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Expr, Ident, Member, Path, Type, ext::IdentExt, parse_quote};

use crate::tokens::{any_token, ends, mentions};

struct Field {
    member: Member,
    /// The variable through which `form` and `check` expressions see the field.
    binding: Ident,
    /// The name in errors and byte ranges. A tuple field has none.
    label: Option<String>,
    ty: Type,
    form: Expr,
    check: Option<Expr>,
    /// A nom parser and its writer, which stand in for the type's own layout.
    by_hand: Option<(Expr, Path)>,
}

impl Field {
    fn new(member: Member, field: &syn::Field) -> syn::Result<Self> {
        let (binding, label) = match &member {
            Member::Named(name) => (name.clone(), Some(name.unraw().to_string())),
            Member::Unnamed(index) => (format_ident!("_{}", index), None),
        };
        let (mut form, mut check, mut parse, mut write) = (None, None, None, None);
        for attribute in field.attrs.iter().filter(|a| a.path().is_ident("wire")) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("form") {
                    form = Some(meta.value()?.parse()?);
                } else if meta.path.is_ident("check") {
                    check = Some(meta.value()?.parse()?);
                } else if meta.path.is_ident("parse") {
                    parse = Some(meta.value()?.parse()?);
                } else if meta.path.is_ident("write") {
                    write = Some(meta.value()?.parse()?);
                } else {
                    return Err(meta.error("expected `form`, `check`, `parse` or `write`"));
                }
                Ok(())
            })?;
        }
        if parse.is_some() != write.is_some() || parse.is_some() && form.is_some() {
            let rule = "give both `parse = …` and `write = …`, and then no `form`";
            return Err(syn::Error::new_spanned(field, rule));
        }
        Ok(Self {
            member,
            binding,
            label,
            ty: field.ty.clone(),
            form: form.unwrap_or_else(|| parse_quote!(())),
            check,
            by_hand: parse.zip(write),
        })
    }

    /// A call of a method of its layout.
    fn call(&self, method: &str, arguments: &[TokenStream]) -> TokenStream {
        let Self { ty, form, .. } = self;
        // With the form's type known, the direct call gives one error too, and compiles faster.
        if matches!(form, Expr::Tuple(forms) if forms.elems.is_empty()) {
            let method = format_ident!("{method}");
            return match arguments {
                [input, trace] if method == "parse" => {
                    quote!(<#ty as ::mobwire::Layout<'_>>::parse(#input, (), #trace))
                }
                _ => quote!(<#ty as ::mobwire::Layout<'_>>::#method(#(#arguments,)* ())),
            };
        }
        let layout = field_layout(ty, form);
        let (start, end) = ends(ty);
        let method = Ident::new(method, end);
        let method = quote_spanned!(start=> ::mobwire::wire::FieldLayout::#method);
        quote_spanned!(end=> #method(#layout, #(#arguments),*))
    }

    /// `body` between the calls that tell `watcher` of this field. They are spelt out, since a closure
    /// for each field would double the time that a user's crate takes to compile.
    fn watched(
        &self,
        watcher: &TokenStream,
        input: &TokenStream,
        body: TokenStream,
    ) -> TokenStream {
        let Some(label) = &self.label else {
            return body;
        };
        quote! {
            let __mark = #watcher.enter(#label, #input);
            #body
            #watcher.leave(__mark, #input);
        }
    }
}

pub(crate) struct Fields(Vec<Field>);

impl Fields {
    pub(crate) fn new(fields: &syn::Fields) -> syn::Result<Self> {
        let fields = fields
            .members()
            .zip(fields)
            .map(|(member, field)| Field::new(member, field));
        fields.collect::<syn::Result<_>>().map(Self)
    }

    /// A pattern that binds every field, and equally the expression that builds the value.
    pub(crate) fn pattern(&self, path: &TokenStream) -> TokenStream {
        let fields = self.0.iter().map(
            |Field {
                 member, binding, ..
             }| match member {
                Member::Named(_) => quote!(#binding),
                Member::Unnamed(_) => quote!(#member: #binding),
            },
        );
        quote!(#path { #(#fields),* })
    }

    /// The same, for a tuple of the fields.
    pub(crate) fn tuple(&self) -> TokenStream {
        let bindings = self.0.iter().map(|field| &field.binding);
        quote!((#(#bindings,)*))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// An expression that reads the fields from `__input`, and builds `value` of them.
    pub(crate) fn parse(&self, value: &TokenStream) -> TokenStream {
        let steps = self.0.iter().enumerate().map(|(index, field)| {
            let Field { binding, ty, .. } = field;
            // Fields are references here, as they are when writing.
            let earlier = self.0[..index].iter().map(|field| &field.binding);
            let earlier = quote!(#(let #earlier = &#earlier;)*);
            let check = field.check.as_ref().map(|check| {
                quote! {
                    if let ::core::result::Result::Err(__kind) = { #earlier let #binding = &#binding; #check } {
                        return ::core::result::Result::Err(__trace.blame(__input, __kind));
                    }
                }
            });
            let parse = match &field.by_hand {
                Some((parser, _)) => quote!({ #earlier ::mobwire::wire::run_parser::<#ty>(#parser, __input) }),
                None => {
let call = field.call("parse", &[quote!(__input), quote!(__trace)]);
quote!({ #earlier #call })
}
            };
            let body = quote! {
                let (__rest, #binding) = #parse?;
                #check
                let __input = __rest;
            };
            field.watched(&quote!(__trace), &quote!(__input), body)
        });
        let size = self.fixed_size();
        let require =
            (self.len() > 1 && self.is_small()).then(|| quote!(__trace.require(__input, #size)?;));
        quote!({
            #require
            #(#steps)*
            ::core::result::Result::Ok((__input, #value))
        })
    }

    /// An expression that writes the fields bound by `pattern` to `__out`.
    pub(crate) fn write(&self) -> TokenStream {
        let steps = self.0.iter().map(|field| {
            let Field { binding, check, .. } = field;
            let check = check.iter();
            let write = match &field.by_hand {
                Some((_, writer)) => quote!(#writer(#binding, __out)),
                None => field.call("write", &[quote!(#binding), quote!(__out)]),
            };
            let body = quote! {
                #({ let __verdict: ::mobwire::wire::Verdict = #check; __verdict }?;)*
                #write?;
            };
            field.watched(&quote!(__out), &quote!(), body)
        });
        quote!({
            #(#steps)*
            ::mobwire::wire::Verdict::Ok(())
        })
    }

    /// An expression for `Layout::fixed_size`.
    pub(crate) fn fixed_size(&self) -> TokenStream {
        let irregular =
            |f: &Field| f.check.is_some() || f.by_hand.is_some() || self.is_named_in(&f.form);
        if self.0.iter().any(irregular) {
            return quote!(::core::option::Option::None::<usize>);
        }
        let sizes = self.0.iter().map(|field| field.call("fixed_size", &[]));
        quote!(::mobwire::wire::total_size([#(#sizes),*]))
    }

    /// Whether no field borrows or allocates, so that the fields are probably a few numbers.
    pub(crate) fn is_small(&self) -> bool {
        let is_large = |token: &TokenTree| match token {
            TokenTree::Punct(mark) => mark.as_char() == '\'',
            TokenTree::Ident(name) => ["String", "Vec", "Box", "BTreeMap", "HashMap"]
                .iter()
                .any(|it| name == it),
            _ => false,
        };
        !self
            .0
            .iter()
            .any(|field| any_token(field.ty.to_token_stream(), &is_large))
    }

    /// The type and the form of each field that has its type's own layout.
    pub(crate) fn forms(&self) -> impl Iterator<Item = (&Type, &Expr)> {
        let fields = self.0.iter().filter(|field| field.by_hand.is_none());
        fields.map(|field| (&field.ty, &field.form))
    }

    fn is_named_in(&self, form: &Expr) -> bool {
        self.0.iter().any(|field| mentions(form, &field.binding))
    }
}

/// A `FieldLayout`. It and each call on it are spanned exactly as the type is, so that the compiler
/// takes their errors for one.
pub(crate) fn field_layout(ty: &Type, form: &Expr) -> TokenStream {
    let (start, end) = ends(ty);
    let of = quote_spanned!(start=> ::mobwire::wire::Form(#form).of::<#ty>);
    quote_spanned!(end=> #of())
}

/// Unoptimised code shares no stack slots, so inlining every packet there makes a frame of megabytes.
pub(crate) fn inline() -> TokenStream {
    quote!(#[cfg_attr(not(debug_assertions), inline(always))])
}

/// `write`, as one append if it has a small fixed `size`.
pub(crate) fn batched(size: &TokenStream, write: &TokenStream) -> TokenStream {
    let inline = inline();
    quote! {
        match __out.batch(#size, #inline |__out| { use ::mobwire::wire::Sink as _; #write }) {
            ::core::option::Option::Some(__verdict) => __verdict,
            ::core::option::Option::None => #write,
        }
    }
}
