//! The mobwire conformance suite, as a library.
//!
//! | Module | For |
//! | --- | --- |
//! | [`registry`] | Every codec, function and machine behind JSON, and rows of your own beside them |
//! | [`runner`] | Running vectors on an adapter or on a registry, and the reports |
//! | [`adapter`] | Serving a registry over the adapter protocol |
//! | [`check`] | Holding a running Beta server or client to the rules |
//! | [`invariants`] | What must hold for every input, for a fuzzer or a property test |
//!
//! The other modules are what the `mobwire` command and its inspector share with these.

pub mod adapter;
pub mod check;
pub mod error;
pub mod files;
pub mod hexview;
pub mod input;
pub mod invariants;
mod mutate;
#[allow(missing_docs)]
pub mod printer;
pub mod registry;
pub mod runner;
pub mod snbt;
pub mod terminal;
