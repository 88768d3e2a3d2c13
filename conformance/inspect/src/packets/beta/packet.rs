//! One packet, as it is handed on.

use mobwire::beta::Dialect;
use mobwire::wire::{Direction, FieldRange};
use mobwire::{Decode, Error, Layout};
use serde::Serialize;
use serde_json::{Value, json};

use crate::events::{Message, Outlet, Readable};

/// Takes the packets of a connection.
pub(crate) trait Taker {
    fn packet(&mut self, packet: Cut, out: &mut Outlet);

    /// The server's traffic has shown its dialect.
    fn dialect(&mut self, dialect: Dialect);
}

/// A packet that is cut out, and not yet decoded.
#[derive(Clone, Copy)]
pub(crate) struct Cut<'a> {
    pub(crate) direction: Direction,
    pub(crate) dialect: Dialect,
    pub(crate) offset: u64,
    pub(crate) bytes: &'a [u8],
    /// Whether the other direction may have sent packets that have not been handed on.
    pub(crate) is_peer_behind: bool,
}

/// The same as a `P`, the packets of its direction.
pub(crate) struct Decoded<'a, P> {
    cut: Cut<'a>,
    pub(crate) value: Result<P, Error>,
}

impl<'a, P: Layout<'a, Dialect>> Decoded<'a, P> {
    #[inline]
    pub(crate) fn new(cut: Cut<'a>) -> Self {
        Self {
            cut,
            value: P::decode_with(cut.bytes, cut.dialect),
        }
    }
}

impl<'a, P: Layout<'a, Dialect> + Serialize> Message for Decoded<'a, P> {
    fn codec(&self) -> Option<&str> {
        Some("beta/packet")
    }

    fn context(&self) -> Value {
        json!({"direction": self.cut.direction, "dialect": self.cut.dialect})
    }

    fn bytes(&self) -> &[u8] {
        self.cut.bytes
    }

    fn error(&self) -> Option<&Error> {
        self.value.as_ref().err()
    }

    fn trace(&self, visit: &mut dyn FnMut(FieldRange<'_>)) {
        // A refusal only ends the visits early.
        let _ = P::decode_traced(self.cut.bytes, self.cut.dialect, visit);
    }

    fn write_json(&self, out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &self.value.as_ref().ok())
    }

    fn walk(&self, readable: &mut Readable) {
        self.value.iter().for_each(|value| readable.push(value));
    }
}
