//! The library behind the `mobwire` command.

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
pub mod terminal;
