//! The mobwire conformance suite, as a library.

pub mod adapter;
#[allow(missing_docs)]
pub mod error;
pub mod files;
pub mod hexview;
#[allow(missing_docs)]
pub mod input;
pub mod invariants;
#[allow(missing_docs)]
pub mod printer;
pub mod registry;
#[allow(missing_docs)]
pub mod runner;
pub mod terminal;
