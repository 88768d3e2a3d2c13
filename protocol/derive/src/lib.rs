//! The derive macros of `mobwire`. Use them through that crate, which documents them.

mod bounds;
mod fields;
mod ids;
mod layout;
mod owned;
mod schema;
mod tokens;
mod variants;

use proc_macro::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_macro_input};

/// Derives `mobwire::Layout`.
#[proc_macro_derive(Layout, attributes(wire))]
pub fn derive_layout(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    layout::expand(&input)
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Derives `mobwire::IntoOwned`.
#[proc_macro_derive(IntoOwned)]
pub fn derive_into_owned(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    owned::expand(&input)
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Derives `mobwire::sync::Schema`.
#[proc_macro_derive(Schema, attributes(schema, slot))]
pub fn derive_schema(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    schema::expand(&input)
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// The derives that every value type of `mobwire` has. It names that crate's features, so it is
/// of no use outside it.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn model(_: TokenStream, item: TokenStream) -> TokenStream {
    let item = proc_macro2::TokenStream::from(item);
    quote! {
        #[derive(Clone, Debug, PartialEq, Eq, ::mobwire::IntoOwned)]
        #[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
        #item
    }
    .into()
}
