//! The `mobwire` command and the library behind it.

mod check;
mod inspect;
mod invariants;
mod messages;
mod mods;
mod own_code;
mod rules;
#[cfg(unix)]
mod runner;
#[path = "../../../protocol/tests/mobwire/running.rs"]
mod running;
mod snbt;
mod support;
mod table;
