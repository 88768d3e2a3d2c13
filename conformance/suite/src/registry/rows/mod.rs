//! The built-in rows, one module a family.

mod aerbunny;
mod beta;
mod dragons;
mod enderfall;
mod modern;
mod osl;
mod payload;
mod primitives;
mod retroapi;
mod retroapi_channels;
mod tracked;
mod walker;

use super::Row;

pub(super) fn all() -> Vec<Row> {
    let mut rows = Vec::new();
    rows.extend(aerbunny::rows());
    rows.extend(beta::rows());
    rows.extend(dragons::rows());
    rows.extend(enderfall::rows());
    rows.extend(modern::rows());
    rows.extend(osl::rows());
    rows.extend(primitives::rows());
    rows.extend(retroapi::rows());
    rows.extend(retroapi_channels::rows());
    rows.extend(walker::rows());
    rows
}
