//! `#[derive(Schema)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::{Data, DeriveInput, Error, Expr, Ident, LitInt, Token, Type, ext::IdentExt, parse_quote};

use crate::fields::field_layout;

/// What `#[slot(…)]` says.
struct Slot {
    number: u8,
    serializer: Option<Expr>,
    form: Expr,
}

impl Slot {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut slot = Self {
            number: input.parse::<LitInt>()?.base10_parse()?,
            serializer: None,
            form: parse_quote!(()),
        };
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let (key, _): (Ident, Token![=]) = (input.parse()?, input.parse()?);
            match key.to_string().as_str() {
                "serializer" => slot.serializer = Some(input.parse()?),
                "form" if slot.serializer.is_some() => slot.form = input.parse()?,
                _ => {
                    let fix = "expected `serializer = …`, and then any `form = …`";
                    return Err(Error::new_spanned(key, fix));
                }
            }
        }
        Ok(slot)
    }
}

/// One field's part in each member of `Schema`.
struct Field {
    slot: u8,
    name: String,
    value_type: TokenStream,
    get: TokenStream,
    check: TokenStream,
    set: TokenStream,
    measure: Option<TokenStream>,
}

impl Field {
    fn new(member: &Ident, ty: &Type, slot: Slot, family: &Type) -> Self {
        let (
            name,
            Slot {
                number,
                serializer,
                form,
            },
        ) = (member.unraw().to_string(), slot);
        let Some(id) = serializer else {
            let slot_value = quote!(<#ty as ::mobwire::sync::SlotValue<#family>>);
            return Self {
                slot: number,
                name,
                value_type: quote!(#slot_value::TYPE),
                get: quote!(#slot_value::to_value(&self.#member)),
                check: quote!(#slot_value::check(__value)),
                set: quote!(#slot_value::assign(&mut self.#member, __value)),
                measure: None,
            };
        };
        let module = quote!(::mobwire::modern::entity_data);
        let layout = field_layout(ty, &form);
        let serializer = quote!(#module::Serializer(#id, #layout));
        let value_type = quote!(#module::ValueType::Custom(#id));
        Self {
            slot: number,
            name,
            get: quote!(#serializer.write(&self.#member)?),
            check: quote!(#serializer.read(__value).map(::core::mem::drop)),
            set: quote! {
                if let ::core::result::Result::Ok(__read) = #serializer.read(__value) {
                    self.#member = __read;
                }
            },
            measure: Some(
                quote!(if __value_type == #value_type { return #serializer.measure(__input); }),
            ),
            value_type,
        }
    }
}

fn fields(input: &DeriveInput, family: &Type) -> syn::Result<Vec<Field>> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(input, "a schema is a struct"));
    };
    let mut fields = Vec::<Field>::new();
    for field in &data.fields {
        let attribute = field.attrs.iter().find(|a| a.path().is_ident("slot"));
        let (Some(member), Some(attribute)) = (&field.ident, attribute) else {
            let rule = "each field has a name and a `#[slot(…)]`";
            return Err(Error::new_spanned(field, rule));
        };
        let slot = attribute.parse_args_with(Slot::parse)?;
        if fields.iter().any(|field| field.slot == slot.number) {
            let fault = format!("slot {} is declared twice", slot.number);
            return Err(Error::new_spanned(attribute, fault));
        }
        fields.push(Field::new(member, &field.ty, slot, family));
    }
    Ok(fields)
}

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let family: Type = (input.attrs.iter().find(|a| a.path().is_ident("schema")))
        .ok_or_else(|| {
            Error::new_spanned(&input.ident, "name the family, as in `#[schema(Beta)]`")
        })?
        .parse_args()?;
    let fields = fields(input, &family)?;
    let slots: Vec<_> = fields.iter().map(|field| field.slot).collect();
    let names = fields.iter().map(|field| &field.name);
    let value_types = fields.iter().map(|field| &field.value_type);
    let gets = fields.iter().map(|field| &field.get);
    let checks = fields.iter().map(|field| &field.check);
    let sets = fields.iter().map(|field| &field.set);
    let measures = fields.iter().map(|field| &field.measure);

    let ident = &input.ident;
    let (generics, type_generics, bounds) = input.generics.split_for_impl();
    let value = quote!(<#family as ::mobwire::sync::Family>::Value<'_>);
    let (option, result) = (
        quote!(::core::option::Option),
        quote!(::core::result::Result),
    );
    Ok(quote! {
        #[automatically_derived]
        impl #generics ::mobwire::sync::Schema for #ident #type_generics #bounds {
            type Family = #family;

            const FIELDS: &'static [::mobwire::sync::SchemaField<#family>] = &[#(
                ::mobwire::sync::SchemaField {
                    slot: ::mobwire::wire::Slot(#slots),
                    name: #names,
                    value_type: #value_types,
                }
            ),*];

            #[inline]
            fn get(&self, __slot: ::mobwire::wire::Slot) -> #option<#value> {
                ::mobwire::sync::Schema::try_get(self, __slot).ok().flatten()
            }

            #[inline]
            fn try_get(&self, __slot: ::mobwire::wire::Slot) -> #result<#option<#value>, ::mobwire::ErrorKind> {
                #result::Ok(match __slot.0 {
                    #(#slots => #option::Some(#gets),)*
                    _ => #option::None,
                })
            }

            #[inline]
            fn check(__slot: ::mobwire::wire::Slot, __value: &#value) -> ::mobwire::wire::Verdict {
                match __slot.0 {
                    #(#slots => #checks,)*
                    _ => #result::Ok(()),
                }
            }

            #[inline]
            fn set(&mut self, __slot: ::mobwire::wire::Slot, __value: &#value) {
                match __slot.0 {
                    #(#slots => #sets,)*
                    _ => {}
                }
            }

            fn measure(__value_type: <#family as ::mobwire::sync::Family>::ValueType, __input: &[u8]) -> #option<usize> {
                #(#measures)*
                #option::None
            }
        }
    })
}
