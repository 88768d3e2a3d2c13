//! Work on the tokens of a type or an expression.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Ident;

pub(crate) fn any_token(tokens: TokenStream, is_sought: &dyn Fn(&TokenTree) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => any_token(group.stream(), is_sought),
        token => is_sought(&token),
    })
}

/// Whether `name` stands anywhere in `source`, as an identifier or as a lifetime.
pub(crate) fn mentions(source: &impl ToTokens, name: &Ident) -> bool {
    let is_name = |token: &TokenTree| matches!(token, TokenTree::Ident(found) if found == name);
    any_token(source.to_token_stream(), &is_name)
}

/// Where `source` starts and ends.
pub(crate) fn ends(source: &impl ToTokens) -> (Span, Span) {
    let mut spans = source
        .to_token_stream()
        .into_iter()
        .map(|token| token.span());
    let start = spans.next().unwrap_or_else(Span::call_site);
    (start, spans.last().unwrap_or(start))
}
