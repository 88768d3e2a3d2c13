//! The derive macros of `mobwire`.
