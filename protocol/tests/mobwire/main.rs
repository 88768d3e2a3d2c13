//! The library through its public API, one module a topic.

mod dragons;
mod retroapi_channels;
mod support;
mod walker;
