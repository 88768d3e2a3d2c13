//! Stepping over packets without trusting that they are any.

use mobwire::beta::{Clientbound, Dialect, Serverbound};
use mobwire::wire::{Direction, Quiet, Tagged, nom};
use mobwire::{Layout, beta::DEFAULT_PACKET_LIMIT};

pub(super) enum Step<P> {
    /// A packet and its length.
    Packet(P, usize),
    Unfinished,
    Fault,
}

#[inline]
pub(super) fn step<'a, P: Layout<'a, Dialect>>(bytes: &'a [u8], dialect: Dialect) -> Step<P> {
    match P::parse(bytes, dialect, &mut Quiet) {
        Ok((rest, packet)) => Step::Packet(packet, bytes.len() - rest.len()),
        Err(nom::Err::Incomplete(nom::Needed::Size(size))) if size.get() > DEFAULT_PACKET_LIMIT => {
            Step::Fault
        }
        Err(nom::Err::Incomplete(_)) => Step::Unfinished,
        Err(_) => Step::Fault,
    }
}

pub(in crate::inspect) fn packet_name(direction: Direction, id: u8) -> Option<&'static str> {
    match direction {
        Direction::Clientbound => Clientbound::name_of(id),
        Direction::Serverbound => Serverbound::name_of(id),
    }
}
