//! The code for one run of fields: a struct, or the body of an enum variant.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Expr, Ident, Member, Type, ext::IdentExt, parse_quote};

struct Field {
    member: Member,
    /// The variable through which `form` and `check` expressions see the field.
    binding: Ident,
    /// The name in errors and byte ranges. A tuple field has none.
    label: Option<String>,
    ty: Type,
    form: Expr,
    check: Option<Expr>,
}

impl Field {
    fn new(member: Member, field: &syn::Field) -> syn::Result<Self> {
        let (binding, label) = match &member {
            Member::Named(name) => (name.clone(), Some(name.unraw().to_string())),
            Member::Unnamed(index) => (format_ident!("_{}", index), None),
        };
        let (mut form, mut check) = (parse_quote!(()), None);
        for attribute in field.attrs.iter().filter(|a| a.path().is_ident("wire")) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("form") {
                    form = meta.value()?.parse()?;
                } else if meta.path.is_ident("check") {
                    check = Some(meta.value()?.parse()?);
                } else {
                    return Err(meta.error("expected `form = …` or `check = …`"));
                }
                Ok(())
            })?;
        }
        Ok(Self {
            member,
            binding,
            label,
            ty: field.ty.clone(),
            form,
            check,
        })
    }

    fn label(&self) -> &str {
        self.label.as_deref().unwrap_or_default()
    }

    fn check(&self) -> TokenStream {
        let (binding, ty) = (&self.binding, &self.ty);
        match &self.check {
            Some(check) => quote!(|#binding: &#ty| #check),
            None => quote!(|_| ::core::result::Result::Ok(())),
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

    /// An expression that reads the fields from `__input`.
    pub(crate) fn parse(&self, path: &TokenStream) -> TokenStream {
        let steps = self.0.iter().enumerate().map(|(index, field)| {
            let Field {
                binding, ty, form, ..
            } = field;
            let (label, check) = (field.label(), field.check());
            // Earlier fields are references here, as they are when writing.
            let earlier = self.0[..index].iter().map(|field| &field.binding);
            quote! {
                let (__input, #binding): (_, #ty) = {
                    #(let #earlier = &#earlier;)*
                    __trace.checked_field(#label, __input, #form, #check)?
                };
            }
        });
        let (size, value) = (self.fixed_size(), self.pattern(path));
        quote!({
            __trace.require(__input, #size)?;
            #(#steps)*
            ::core::result::Result::Ok((__input, #value))
        })
    }

    /// An expression that writes the fields bound by `pattern` to `__out`.
    pub(crate) fn write(&self) -> TokenStream {
        let steps = self.0.iter().map(|field| {
            let Field { binding, form, .. } = field;
            let (label, check) = (field.label(), field.check());
            quote!(__out.checked_field(#label, #binding, #form, #check)?;)
        });
        quote!({
            #(#steps)*
            ::core::result::Result::Ok(())
        })
    }

    /// An expression for `Layout::fixed_size`.
    pub(crate) fn fixed_size(&self) -> TokenStream {
        let irregular = |f: &Field| f.check.is_some() || self.is_named_in(f.form.to_token_stream());
        if self.0.iter().any(irregular) {
            return quote!(::core::option::Option::None::<usize>);
        }
        let sizes = self
            .0
            .iter()
            .map(|Field { ty, form, .. }| quote!(<#ty as ::mobwire::Layout<_>>::fixed_size(#form)));
        quote!(::mobwire::wire::total_size([#(#sizes),*]))
    }

    fn is_named_in(&self, tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(name) => self.0.iter().any(|field| field.binding == name),
            TokenTree::Group(group) => self.is_named_in(group.stream()),
            _ => false,
        })
    }
}
