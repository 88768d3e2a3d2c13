//! Decodes each packet, opens what it carries, and says what a real peer would make of it.

mod beta;
mod modern;
mod mods;
mod payload;
mod warnings;

pub(crate) use beta::Beta;
pub(crate) use modern::Modern;
