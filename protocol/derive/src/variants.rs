//! The code for an enum: an id, and then one variant's fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DataEnum, DeriveInput, Expr, Ident, parse_quote};

use crate::fields::{Fields, batched, inline};
use crate::ids::Ids;
use crate::layout::{Bodies, Options, snake_case};

struct Variant {
    id: Expr,
    name: String,
    pattern: TokenStream,
    fields: Fields,
    /// Whether its code goes in the caller's loop, and not behind a call.
    is_inline: bool,
    /// Whether it is compared with, before the jump that finds the others.
    is_frequent: bool,
}

impl Variant {
    fn new(variant: &syn::Variant, ids: &mut Ids) -> syn::Result<Self> {
        let mut id = variant.discriminant.as_ref().map(|(_, id)| id.clone());
        let (mut is_inline, mut is_frequent) = (false, false);
        for attribute in variant.attrs.iter().filter(|a| a.path().is_ident("wire")) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("id") {
                    id = Some(meta.value()?.parse()?);
                } else if meta.path.is_ident("frequent") {
                    is_frequent = true;
                } else if meta.path.is_ident("inline") {
                    is_inline = true;
                } else {
                    return Err(meta.error("expected `id = …`, `frequent` or `inline`"));
                }
                Ok(())
            })?;
        }
        let id = ids.next(id, &variant.ident)?;
        let (ident, fields) = (&variant.ident, Fields::new(&variant.fields)?);
        Ok(Self {
            id,
            name: snake_case(ident),
            pattern: fields.pattern(&quote!(Self::#ident)),
            is_inline: is_inline || is_frequent || fields.is_small(),
            is_frequent,
            fields,
        })
    }

    /// The arm that reads this variant. An inline one builds it right where `__done` takes it, and any
    /// other gives a `Parsed`.
    fn parse_arm(&self) -> TokenStream {
        let Self {
            id,
            name,
            pattern,
            fields,
            ..
        } = self;
        let (inline, tuple) = (inline(), fields.tuple());
        let parse = fields.parse(&tuple);
        let (done, fail) = match self.is_inline {
            true => (quote!(__done(__rest, #pattern)), quote!(__fail)),
            false => (
                quote!(::core::result::Result::Ok((__rest, #pattern))),
                quote!(::core::result::Result::Err),
            ),
        };
        quote! {
            #id => {
                let __mark = __trace.enter(#name, __input);
                let __parsed: ::mobwire::wire::Parsed<'_, _> = ::mobwire::wire::here(#inline || #parse);
                match __parsed {
                    ::core::result::Result::Ok((__rest, #tuple)) => {
                        __trace.leave(__mark, __rest);
                        #done
                    }
                    ::core::result::Result::Err(__error) => #fail(__error),
                }
            }
        }
    }

    fn write_arm(&self, repr: &Ident, tag_form: &Expr) -> TokenStream {
        let Self {
            id,
            name,
            pattern,
            fields,
            ..
        } = self;
        let (body, body_size) = (fields.write(), fields.fixed_size());
        let write = quote!({
            __out.field::<#repr, _>("id", &#id, #tag_form)?;
            let __variant = __out.enter(#name);
            #body.map(|()| __out.leave(__variant))
        });
        if !self.is_inline {
            // Returned as it is, the verdict would pass through memory in every arm.
            return quote!(#pattern => {
                ::mobwire::wire::apart(|| #write)?;
                ::mobwire::wire::Verdict::Ok(())
            });
        }
        let id_size = quote!(<#repr as ::mobwire::Layout<_>>::fixed_size(#tag_form));
        let write = batched(
            &quote!(::mobwire::wire::total_size([#id_size, #body_size])),
            &write,
        );
        quote!(#pattern => #write,)
    }
}

/// Early returns from `parse_then` and from `write` for the frequent variants. A processor
/// recovers sooner from a wrong guess at a comparison than at a jump. The test around each `match`
/// keeps the compiler from making it part of the jump again.
fn frequent_first(variants: &[Variant], repr: &Ident, tag_form: &Expr) -> [TokenStream; 2] {
    let frequent: Vec<_> = variants.iter().filter(|v| v.is_frequent).collect();
    if frequent.is_empty() {
        return Default::default();
    }
    let ids: Vec<_> = frequent.iter().map(|variant| &variant.id).collect();
    let patterns = frequent.iter().map(|variant| &variant.pattern);
    let parse_arms = frequent.iter().map(|variant| variant.parse_arm());
    let write_arms = frequent.iter().map(|v| v.write_arm(repr, tag_form));
    let parse = quote! {
        '__rare: {
            if (#(__id >= #ids)||*) && (#(__id <= #ids)||*) {
                return match __id { #(#parse_arms)* _ => break '__rare };
            }
        }
    };
    let write = quote! {
        '__rare: {
            if ::mobwire::wire::here(|| #(::core::matches!(self, #patterns))||*) {
                return match self { #(#write_arms)* _ => break '__rare };
            }
        }
    };
    [parse, write]
}

pub(crate) fn bodies(
    input: &DeriveInput,
    data: &DataEnum,
    options: &Options,
) -> syn::Result<Bodies> {
    let Options {
        form_name,
        form_type,
        tag_form,
        tag_meaning,
    } = options;
    let repr = input.attrs.iter().find(|a| a.path().is_ident("repr"));
    // The game writes an enum as a VarInt ordinal.
    let (repr, usual_form): (Ident, Expr) = match repr {
        Some(repr) => (repr.parse_args()?, parse_quote!(())),
        None => (parse_quote!(i32), parse_quote!(::mobwire::wire::VarInt)),
    };
    let tag_form = tag_form.as_ref().unwrap_or(&usual_form);
    let mut numbering = Ids::new(&repr);
    let variants = (data.variants.iter())
        .map(|variant| Variant::new(variant, &mut numbering))
        .collect::<syn::Result<Vec<_>>>()?;

    let parse_arms = |is_inline| {
        variants
            .iter()
            .filter(move |v| v.is_inline == is_inline)
            .map(Variant::parse_arm)
    };
    let (inline_arms, apart_arms) = (parse_arms(true), parse_arms(false));
    let write_arms = variants
        .iter()
        .map(|variant| variant.write_arm(&repr, tag_form));
    let ids: Vec<_> = variants.iter().map(|variant| &variant.id).collect();
    let names = variants.iter().map(|variant| &variant.name);
    let patterns = variants.iter().map(|variant| &variant.pattern);
    let sizes = variants.iter().map(|variant| variant.fields.fixed_size());
    let [parse_frequent, write_frequent] = frequent_first(&variants, &repr, tag_form);
    let inline = inline();
    Ok(Bodies {
        name: String::new(),
        parse: quote! {
            <Self as ::mobwire::Layout<_>>::parse_then(
                __input,
                #form_name,
                __trace,
                #inline |__rest, __value| ::core::result::Result::Ok((__rest, __value)),
                ::core::result::Result::Err,
            )
        },
        // With one call for all the other variants, the compiler joins each inline arm directly to
        // the caller's arm for that variant. The call returns a result of its own: if it wrote the
        // caller's, that would have to lie in memory for the inline arms too.
        parse_then: Some(quote! {
            let __start = __input;
            let (__input, __id) = match __trace.field::<#repr, _>("id", __input, #tag_form) {
                ::core::result::Result::Ok(__parsed) => __parsed,
                ::core::result::Result::Err(__error) => return __fail(__error),
            };
            #parse_frequent
            match __id {
                #(#inline_arms)*
                _ => match ::mobwire::wire::apart(move || -> ::mobwire::wire::Parsed<'_, Self> { match __id {
                    #(#apart_arms)*
                    _ => ::core::result::Result::Err(__trace.blame(__start, ::mobwire::ErrorKind::unknown(#tag_meaning, __id))),
                }}) {
                    ::core::result::Result::Ok((__rest, __value)) => __done(__rest, __value),
                    ::core::result::Result::Err(__error) => __fail(__error),
                },
            }
        }),
        write: quote!(#write_frequent match self { #(#write_arms)* }),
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
        constants: numbering.constants(),
        fields: variants.into_iter().map(|variant| variant.fields).collect(),
    })
}
