//! `#[derive(Layout)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{
    Data, DeriveInput, Error, Expr, Generics, Ident, Lifetime, LitStr, Token, Type, parse_quote,
};

use crate::fields::{Fields, batched, inline};
use crate::{bounds, variants};

/// What `#[wire(…)]` says on the type itself.
pub(crate) struct Options {
    pub(crate) form_name: Ident,
    pub(crate) form_type: Type,
    pub(crate) tag_form: Option<Expr>,
    pub(crate) tag_meaning: String,
}

impl Options {
    fn new(input: &DeriveInput) -> syn::Result<Self> {
        let mut options = Self {
            form_name: parse_quote!(__form),
            form_type: parse_quote!(()),
            tag_form: None,
            tag_meaning: snake_case(&input.ident).replace('_', " "),
        };
        for attribute in input.attrs.iter().filter(|a| a.path().is_ident("wire")) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("form") {
                    let inner;
                    syn::parenthesized!(inner in meta.input);
                    options.form_name = inner.parse()?;
                    inner.parse::<Token![:]>()?;
                    options.form_type = inner.parse()?;
                } else if meta.path.is_ident("tag") {
                    options.tag_form = Some(meta.value()?.parse()?);
                } else if meta.path.is_ident("what") {
                    options.tag_meaning = meta.value()?.parse::<LitStr>()?.value();
                } else {
                    return Err(meta.error("expected `form(name: Type)`, `tag = …` or `what = …`"));
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

/// The parts of the output that differ between a struct and an enum.
pub(crate) struct Bodies {
    pub(crate) name: String,
    pub(crate) parse: TokenStream,
    /// The body of `parse_then`, for an enum.
    pub(crate) parse_then: Option<TokenStream>,
    pub(crate) write: TokenStream,
    pub(crate) fixed_size: TokenStream,
    /// The members of `Tagged`, for an enum.
    pub(crate) tagged: Option<TokenStream>,
    /// Items that the rest refers to.
    pub(crate) constants: TokenStream,
    pub(crate) fields: Vec<Fields>,
}

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let options = Options::new(input)?;
    let Bodies {
        name,
        parse,
        parse_then,
        write,
        fixed_size,
        tagged,
        constants,
        fields,
    } = match &input.data {
        Data::Struct(data) => struct_bodies(&input.ident, &data.fields)?,
        Data::Enum(data) => variants::bodies(input, data, &options)?,
        Data::Union(_) => return Err(Error::new_spanned(input, "a union has no layout")),
    };
    let Options {
        form_name,
        form_type,
        ..
    } = &options;
    let ident = &input.ident;
    let (_, type_generics, _) = input.generics.split_for_impl();
    let (mut generics, lifetime) = with_input_lifetime(&input.generics);
    let needed = bounds::needed(input, &options, &lifetime, &fields);
    generics
        .make_where_clause()
        .predicates
        .extend(needed.clone());
    let (generics, _, bounds) = generics.split_for_impl();
    // `Tagged` has no input, so a type that borrows nothing must read from any.
    let mut own_generics = input.generics.clone();
    let is_free = input.generics.lifetimes().next().is_none();
    own_generics
        .make_where_clause()
        .predicates
        .extend(needed.into_iter().map(|bound| match is_free {
            true => parse_quote!(for<#lifetime> #bound),
            false => bound,
        }));
    let (own_generics, _, own_bounds) = own_generics.split_for_impl();
    let tagged = tagged.map(|members| {
        quote! {
            #[automatically_derived]
            #[allow(unused_variables)]
            impl #own_generics ::mobwire::wire::Tagged<#form_type> for #ident #type_generics #own_bounds {
                #members
            }
        }
    });
    let inline = inline();
    let parse_then = parse_then.map(|body| {
        quote! {
            #inline
            fn parse_then<__R>(
                __input: &#lifetime [u8],
                #form_name: #form_type,
                __trace: &mut impl ::mobwire::wire::Trace,
                __done: impl ::core::ops::FnOnce(&#lifetime [u8], Self) -> __R,
                __fail: impl ::core::ops::FnOnce(::mobwire::wire::nom::Err<::mobwire::ErrorKind>) -> __R,
            ) -> __R {
                #body
            }
        }
    });
    Ok(quote! { const _: () = {
        #constants

        #[automatically_derived]
        #[allow(unused_variables)]
        impl #generics ::mobwire::Layout<#lifetime, #form_type> for #ident #type_generics #bounds {
            const NAME: &'static str = #name;

            #inline
            fn parse(
                __input: &#lifetime [u8],
                #form_name: #form_type,
                __trace: &mut impl ::mobwire::wire::Trace,
            ) -> ::mobwire::wire::Parsed<#lifetime, Self> {
                #parse
            }

            #parse_then

            #inline
            fn write(
                &self,
                __out: &mut impl ::mobwire::wire::Sink,
                #form_name: #form_type,
            ) -> ::mobwire::wire::Verdict {
                #write
            }

            #inline
            fn fixed_size(#form_name: #form_type) -> ::core::option::Option<usize> {
                #fixed_size
            }
        }
        #tagged
    }; })
}

fn struct_bodies(ident: &Ident, fields: &syn::Fields) -> syn::Result<Bodies> {
    let fields = Fields::new(fields)?;
    let (pattern, fixed_size) = (fields.pattern(&quote!(Self)), fields.fixed_size());
    let mut write = fields.write();
    if fields.len() > 1 && fields.is_small() {
        write = batched(&fixed_size, &write);
    }
    Ok(Bodies {
        name: snake_case(ident),
        parse: fields.parse(&pattern),
        parse_then: None,
        write: quote!(let #pattern = self; #write),
        fixed_size,
        tagged: None,
        constants: TokenStream::new(),
        fields: vec![fields],
    })
}

/// A type borrows from the input for its first lifetime; one without gets a free lifetime.
fn with_input_lifetime(generics: &Generics) -> (Generics, Lifetime) {
    let mut extended = generics.clone();
    if let Some(first) = generics.lifetimes().next() {
        return (extended, first.lifetime.clone());
    }
    extended.params.insert(0, parse_quote!('__input));
    (extended, parse_quote!('__input))
}

/// Serde's `snake_case`, so that a name in an error is the name in JSON.
pub(crate) fn snake_case(ident: &Ident) -> String {
    let mut name = String::new();
    for letter in ident.to_string().chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
