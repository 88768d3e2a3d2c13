//! The `mobwire` command and the library behind it.

mod inspect;
mod messages;
mod rules;
#[cfg(unix)]
mod runner;
mod support;
mod table;
