//! The two directions as types.

use core::fmt;

use crate::Layout;
use crate::beta::{Clientbound, Dialect, Serverbound, packet::KeepAlive};
use crate::wire::{Direction, Tagged};

/// A [`Direction`] as a type.
pub trait Flow: Copy + fmt::Debug {
    /// The same direction as a value.
    const DIRECTION: Direction;
    /// The packets that travel this way.
    type Packet<'a>: Layout<'a, Dialect>
        + Tagged<Dialect, Id = u8>
        + From<KeepAlive>
        + Clone
        + fmt::Debug;
    /// The other direction.
    type Reverse: Flow;
}

/// The [`Flow`] of [`Clientbound`] packets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToClient;

impl Flow for ToClient {
    const DIRECTION: Direction = Direction::Clientbound;
    type Packet<'a> = Clientbound<'a>;
    type Reverse = ToServer;
}

/// The [`Flow`] of [`Serverbound`] packets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToServer;

impl Flow for ToServer {
    const DIRECTION: Direction = Direction::Serverbound;
    type Packet<'a> = Serverbound<'a>;
    type Reverse = ToClient;
}
