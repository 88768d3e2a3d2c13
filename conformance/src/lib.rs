//! The library behind the `mobwire` command.

#[cfg(feature = "cli")]
mod adapter;
#[cfg(feature = "cli")]
mod capture;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod error;
#[cfg(feature = "cli")]
mod hexview;
#[cfg(feature = "cli")]
mod input;
#[cfg(feature = "cli")]
pub mod inspect;
pub mod invariants;
#[cfg(feature = "cli")]
mod printer;
#[cfg(feature = "cli")]
mod proxy;
#[cfg(feature = "cli")]
mod suite;
pub mod table;
#[cfg(feature = "cli")]
mod terminal;
