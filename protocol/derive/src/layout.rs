//! `#[derive(Layout)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{
    Data, DataEnum, DeriveInput, Error, Expr, Generics, Ident, Lifetime, LitStr, Token, Type,
    parse_quote,
};

use crate::fields::Fields;

/// What `#[wire(…)]` says on the type itself.
struct Options {
    form_name: Ident,
    form_type: Type,
    tag_form: Expr,
    tag_meaning: String,
}

impl Options {
    fn new(input: &DeriveInput) -> syn::Result<Self> {
        let mut options = Self {
            form_name: parse_quote!(__form),
            form_type: parse_quote!(()),
            tag_form: parse_quote!(()),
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
                    options.tag_form = meta.value()?.parse()?;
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
struct Bodies {
    name: String,
    parse: TokenStream,
    write: TokenStream,
    fixed_size: TokenStream,
    /// The members of `Tagged`, for an enum.
    tagged: Option<TokenStream>,
}

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let options = Options::new(input)?;
    let Bodies {
        name,
        parse,
        write,
        fixed_size,
        tagged,
    } = match &input.data {
        Data::Struct(data) => struct_bodies(&input.ident, &data.fields)?,
        Data::Enum(data) => enum_bodies(input, data, &options)?,
        Data::Union(_) => return Err(Error::new_spanned(input, "a union has no layout")),
    };
    let Options {
        form_name,
        form_type,
        ..
    } = &options;
    let ident = &input.ident;
    let (own_generics, type_generics, bounds) = input.generics.split_for_impl();
    let (generics, lifetime) = with_input_lifetime(&input.generics);
    let (generics, ..) = generics.split_for_impl();
    let tagged = tagged.map(|members| {
        quote! {
            #[automatically_derived]
            #[allow(unused_variables)]
            impl #own_generics ::mobwire::wire::Tagged<#form_type> for #ident #type_generics #bounds {
                #members
            }
        }
    });
    let inline = inline();
    Ok(quote! {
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
    })
}

/// Unoptimised code shares no stack slots, so inlining every packet there makes a frame of megabytes.
fn inline() -> TokenStream {
    quote!(#[cfg_attr(not(debug_assertions), inline(always))])
}

fn struct_bodies(ident: &Ident, fields: &syn::Fields) -> syn::Result<Bodies> {
    let fields = Fields::new(fields)?;
    let (pattern, write) = (fields.pattern(&quote!(Self)), fields.write());
    Ok(Bodies {
        name: snake_case(ident),
        parse: fields.parse(&quote!(Self)),
        write: quote!(let #pattern = self; #write),
        fixed_size: fields.fixed_size(),
        tagged: None,
    })
}

fn enum_bodies(input: &DeriveInput, data: &DataEnum, options: &Options) -> syn::Result<Bodies> {
    let Options {
        form_name,
        form_type,
        tag_form,
        tag_meaning,
    } = options;
    let repr: Ident = (input.attrs.iter().find(|a| a.path().is_ident("repr")))
        .ok_or_else(|| {
            Error::new_spanned(&input.ident, "give the tag's type, as in `#[repr(u8)]`")
        })?
        .parse_args()?;
    let [
        mut ids,
        mut names,
        mut patterns,
        mut parses,
        mut writes,
        mut sizes,
    ] = [const { Vec::new() }; 6];
    for variant in &data.variants {
        let Some((_, id)) = &variant.discriminant else {
            return Err(Error::new_spanned(
                variant,
                "give the variant's tag, as in `= 0x1f`",
            ));
        };
        let (ident, name) = (&variant.ident, snake_case(&variant.ident));
        let (fields, path) = (Fields::new(&variant.fields)?, quote!(Self::#ident));
        ids.push(quote!(#id));
        names.push(quote!(#name));
        patterns.push(fields.pattern(&path));
        parses.push(fields.parse(&path));
        writes.push(fields.write());
        sizes.push(fields.fixed_size());
    }
    let inline = inline();
    Ok(Bodies {
        name: String::new(),
        parse: quote! {
            let __start = __input;
            let (__input, __id): (_, #repr) = __trace.field("id", __input, #tag_form)?;
            match __id {
                #(#ids => __trace.nest(#names, __input, #inline |__trace| #parses),)*
                _ => __trace.refuse(__start, ::mobwire::ErrorKind::unknown(#tag_meaning, __id)),
            }
        },
        write: quote! {
            match self {
                #(#patterns => {
                    __out.field::<#repr, _>("id", &#ids, #tag_form)?;
                    __out.nest(#names, #inline |__out| #writes)
                })*
            }
        },
        fixed_size: quote!(::core::option::Option::None),
        tagged: Some(quote! {
            type Id = #repr;

            #[inline]
            fn id(&self) -> #repr {
                match self { #(#patterns => #ids,)* }
            }

            fn name_of(__id: #repr) -> ::core::option::Option<&'static str> {
                match __id {
                    #(#ids => ::core::option::Option::Some(#names),)*
                    _ => ::core::option::Option::None,
                }
            }

            fn body_size(__id: #repr, #form_name: #form_type) -> ::core::option::Option<usize> {
                match __id {
                    #(#ids => #sizes,)*
                    _ => ::core::option::Option::None,
                }
            }
        }),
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
fn snake_case(ident: &Ident) -> String {
    let mut name = String::new();
    for letter in ident.to_string().chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
