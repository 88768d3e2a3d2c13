//! The mobwire conformance suite, as a library.
//!
//! [`Conformance`] runs the suite on your own code from `cargo test`. [`check_layout!`],
//! [`check_value!`] and [`check_replica`] hold your own types to the library's promises.
//!
//! | Module | For |
//! | --- | --- |
//! | [`registry`] | Every codec, function and machine behind JSON, and rows of your own beside them |
//! | [`mods`] | Mod files, which add a mod's own payloads and entities to the registry |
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
pub mod mods;
mod mutate;
#[allow(missing_docs)]
pub mod printer;
pub mod registry;
pub mod runner;
pub mod snbt;
pub mod terminal;

pub use invariants::check_replica;
pub use runner::Conformance;

/// The pages whose Rust examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/guide-testing.md")]
mod manual {}
