//! The ids of an enum's variants, each as something that can stand in a pattern.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Error, Expr, ExprLit, Ident, Lit, parse_quote};

pub(crate) struct Ids {
    repr: Ident,
    given: Vec<Expr>,
    constants: TokenStream,
}

impl Ids {
    pub(crate) fn new(repr: &Ident) -> Self {
        Self {
            repr: repr.clone(),
            given: Vec::new(),
            constants: TokenStream::new(),
        }
    }

    /// The id of the next variant: the one that it states, or one more than the last.
    pub(crate) fn next(&mut self, stated: Option<Expr>, variant: &Ident) -> syn::Result<Expr> {
        let mut id = stated.unwrap_or_else(|| match self.given.last() {
            None => parse_quote!(0),
            Some(last) => match number(last).map(|last| Literal::u128_unsuffixed(last + 1)) {
                Some(next) => parse_quote!(#next),
                None => parse_quote!((#last) + 1),
            },
        });
        let is_same = |other: &Expr| match number(&id) {
            Some(id) => number(other) == Some(id),
            None => other.to_token_stream().to_string() == id.to_token_stream().to_string(),
        };
        if self.given.iter().any(is_same) {
            let fix = "an earlier variant has this id; give another with `#[wire(id = …)]`";
            return Err(Error::new_spanned(variant, fix));
        }
        if number(&id).is_none() && !matches!(id, Expr::Path(_)) {
            let (name, repr) = (format_ident!("__ID_{}", self.given.len()), &self.repr);
            self.constants.extend(quote!(const #name: #repr = #id;));
            id = parse_quote!(#name);
        }
        self.given.push(id.clone());
        Ok(id)
    }

    /// The constants that stand for ids that are worked out.
    pub(crate) fn constants(self) -> TokenStream {
        self.constants
    }
}

fn number(id: &Expr) -> Option<u128> {
    match id {
        Expr::Lit(ExprLit {
            lit: Lit::Int(int), ..
        }) => int.base10_parse().ok(),
        Expr::Group(group) => number(&group.expr),
        _ => None,
    }
}
