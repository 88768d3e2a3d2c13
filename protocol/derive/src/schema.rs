//! `#[derive(Schema)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, LitInt, Type, ext::IdentExt};

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(input, "a schema is a struct"));
    };
    let family: Type = (input.attrs.iter().find(|a| a.path().is_ident("schema")))
        .ok_or_else(|| {
            Error::new_spanned(&input.ident, "name the family, as in `#[schema(Beta)]`")
        })?
        .parse_args()?;

    let (mut slots, mut members, mut types) = (Vec::new(), Vec::new(), Vec::new());
    for field in &data.fields {
        let attribute = field.attrs.iter().find(|a| a.path().is_ident("slot"));
        let (Some(member), Some(attribute)) = (&field.ident, attribute) else {
            return Err(Error::new_spanned(
                field,
                "each field has a name and a `#[slot(…)]`",
            ));
        };
        let slot: u8 = attribute.parse_args::<LitInt>()?.base10_parse()?;
        if slots.contains(&slot) {
            return Err(Error::new_spanned(
                attribute,
                format!("slot {slot} is declared twice"),
            ));
        }
        slots.push(slot);
        members.push(member);
        types.push(&field.ty);
    }
    let names = members.iter().map(|member| member.unraw().to_string());

    let ident = &input.ident;
    let (generics, type_generics, bounds) = input.generics.split_for_impl();
    let value = quote!(<#family as ::mobwire::sync::Family>::Value<'_>);
    let slot_value = quote!(::mobwire::sync::SlotValue<#family>);
    Ok(quote! {
        #[automatically_derived]
        impl #generics ::mobwire::sync::Schema for #ident #type_generics #bounds {
            type Family = #family;

            const FIELDS: &'static [::mobwire::sync::SchemaField<#family>] = &[#(
                ::mobwire::sync::SchemaField {
                    slot: ::mobwire::wire::Slot(#slots),
                    name: #names,
                    value_type: <#types as #slot_value>::TYPE,
                }
            ),*];

            #[inline]
            fn get(&self, slot: ::mobwire::wire::Slot) -> ::core::option::Option<#value> {
                match slot.0 {
                    #(#slots => ::core::option::Option::Some(
                        <#types as #slot_value>::to_value(&self.#members)
                    ),)*
                    _ => ::core::option::Option::None,
                }
            }

            #[inline]
            fn set(&mut self, slot: ::mobwire::wire::Slot, value: &#value) {
                match slot.0 {
                    #(#slots => <#types as #slot_value>::assign(&mut self.#members, value),)*
                    _ => {}
                }
            }
        }
    })
}
