//! The library behind the `mobwire` command.

mod capture;
pub mod cli;
pub mod inspect;
pub mod invariants;
mod proxy;

use mobwire_suite::{error, hexview, printer, registry as table, terminal};
