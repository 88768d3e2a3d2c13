//! Cuts a Beta connection into packets.

mod fault;
mod packet;
mod splitter;

pub(crate) use packet::{Cut, Decoded, Taker};
pub(crate) use splitter::Cutter;
