//! A packet with its id, before its body is read.

use core::fmt;

use super::message::Context;
use super::{Kind, Message, Protocol, Sizer, State};
use crate::Error;
use crate::wire::{Direction, FieldRange};

/// One packet of a connection, with what a [`Follower`](super::Follower) knows of it.
#[derive(Clone, Copy)]
pub struct Packet<'a> {
    /// Which way it travels.
    pub direction: Direction,
    /// The state in which it was sent.
    pub state: State,
    /// The connection's protocol, once it is known.
    pub protocol: Option<Protocol>,
    /// Its id.
    pub id: i32,
    /// What that id means, if it is one that this crate knows.
    pub kind: Option<Kind>,
    /// What follows the id, inflated and unread.
    pub body: &'a [u8],
    /// What sizes mods' data in the body. A connection gives its own.
    pub sizer: Option<&'a Sizer<'a>>,
}

impl<'a> Packet<'a> {
    /// Decodes the body, or gives `None` for a packet that this crate passes over. An error's
    /// offset counts from the start of the body, and the connection can go on after it.
    #[inline]
    pub fn message(&self) -> Result<Option<Message<'a>>, Error> {
        (self.kind).map_or(Ok(None), |kind| kind.open(self.body, self.context()))
    }

    /// Tells `visit` the bytes of each field that [`message`](Self::message) reads, as
    /// [`decode_traced`](crate::Decode::decode_traced) does.
    pub fn trace(&self, visit: &mut dyn FnMut(FieldRange<'_>)) {
        if let Some(kind) = self.kind {
            kind.trace(self.body, self.context(), visit);
        }
    }

    /// The same packet, whose message is read with `sizer`.
    #[inline]
    pub fn with_sizer(self, sizer: &'a Sizer<'a>) -> Self {
        let sizer = Some(sizer);
        Self { sizer, ..self }
    }

    /// The game's name for it, such as `"move_entity_pos"`. Before the protocol is known, or if it
    /// is unknown, only the packets up to the end of login have one.
    #[cfg(feature = "names")]
    pub fn name(&self) -> Option<&'static str> {
        let fallback = (self.state <= State::Login).then_some(Protocol::LATEST);
        (self.protocol.or(fallback)?).packet_name(self.state, self.direction, self.id)
    }

    #[inline]
    pub(super) fn context(&self) -> Context<'a> {
        Context {
            direction: self.direction,
            state: self.state,
            protocol: self.protocol,
            sizer: self.sizer,
        }
    }
}

/// The sizer is no part of it.
impl PartialEq for Packet<'_> {
    fn eq(&self, other: &Self) -> bool {
        let head = |own: &Self| (own.direction, own.state, own.protocol, own.id, own.kind);
        head(self) == head(other) && self.body == other.body
    }
}

impl Eq for Packet<'_> {}

impl fmt::Debug for Packet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Packet")
            .field("direction", &self.direction)
            .field("state", &self.state)
            .field("protocol", &self.protocol)
            .field("id", &self.id)
            .field("kind", &self.kind)
            .field("body", &self.body)
            .finish_non_exhaustive()
    }
}
