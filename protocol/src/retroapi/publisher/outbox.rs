//! One tick's packets: encoded once, into one buffer that all viewers share.

use alloc::vec::Vec;
use core::{iter::FusedIterator, ops::Range, slice};

use bytes::{Bytes, BytesMut};

use crate::beta::{Clientbound, Dialect};
use crate::osl::{Message, pack};
use crate::wire::{Buffer, EntityId};
use crate::{Encode, Layout, beta::ToClient};

const CHECKED: &str = "every value was checked when it was set";

/// A viewer's place in the [`Outbox`], so that a delivery needs no search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seat(u32);

#[derive(Clone, Debug, Default)]
pub(super) struct Outbox {
    bytes: BytesMut,
    /// Where the packets start that have not been [shared](Self::share) yet.
    unshared: usize,
    /// By seat, the viewer and its parts of `bytes`.
    mail: Vec<(EntityId, Vec<Range<usize>>)>,
    /// The seats that have mail.
    addressed: Vec<Seat>,
    vacant: Vec<Seat>,
}

impl Outbox {
    pub(super) fn take_seat(&mut self, viewer: EntityId) -> Seat {
        let seat = self.vacant.pop().unwrap_or_else(|| {
            self.mail.push(Default::default());
            Seat(self.mail.len() as u32 - 1)
        });
        self.mail[seat.0 as usize].0 = viewer;
        seat
    }

    pub(super) fn vacate(&mut self, seat: Seat) {
        self.mail[seat.0 as usize].1.clear();
        self.vacant.push(seat);
    }

    #[inline]
    pub(super) fn viewer(&self, seat: Seat) -> EntityId {
        self.mail[seat.0 as usize].0
    }

    #[inline]
    pub(super) fn write<'a>(&mut self, packet: impl Into<Clientbound<'a>>) {
        // None of the packets that a publisher sends differs between dialects.
        let written = packet.into().encode_with(&mut self.bytes, Dialect::Vanilla);
        written.expect(CHECKED);
    }

    pub(super) fn write_message<'a, M: Message<ToClient> + Layout<'a>>(&mut self, message: &M) {
        let written = pack(&M::CHANNEL, message, (), &mut self.bytes);
        written.expect(CHECKED);
    }

    /// Addresses to `seats` what has been written since the last call.
    #[inline]
    pub(super) fn share(&mut self, seats: impl IntoIterator<Item = Seat>) {
        let part = self.unshared..self.bytes.len();
        self.unshared = part.end;
        if part.is_empty() {
            return;
        }
        for seat in seats {
            let (_, parts) = &mut self.mail[seat.0 as usize];
            match parts.last_mut() {
                Some(last) if last.end == part.start => last.end = part.end,
                Some(_) => parts.push(part.clone()),
                None => {
                    parts.push(part.clone());
                    self.addressed.push(seat);
                }
            }
        }
    }

    pub(super) fn deliver(&mut self, mut deliver: impl FnMut(EntityId, Delivery<'_>)) {
        let capacity = self.bytes.capacity();
        let bytes = self.bytes.split().freeze();
        self.unshared = 0;
        let mail = &mut self.mail;
        (self.addressed).sort_unstable_by_key(|seat| mail[seat.0 as usize].0);
        for seat in self.addressed.drain(..) {
            let (viewer, parts) = &mut mail[seat.0 as usize];
            // A seat that was vacated this tick has lost its mail.
            if !parts.is_empty() {
                let (bytes, parts) = (&bytes, parts.iter());
                deliver(*viewer, Delivery { bytes, parts });
            }
            parts.clear();
        }
        drop(bytes);
        // The next tick uses the same memory, unless a viewer has kept a part of it.
        let _ = self.bytes.try_reclaim(capacity);
    }
}

/// What one viewer gets from a tick: runs of whole packets, in the order in which to send them.
///
/// Each run is a part of one buffer, shared with every other viewer that gets those packets.
#[derive(Clone, Debug)]
#[must_use = "a viewer that misses these packets is out of step for good"]
pub struct Delivery<'p> {
    bytes: &'p Bytes,
    parts: slice::Iter<'p, Range<usize>>,
}

impl Delivery<'_> {
    /// Appends all the packets to `out`.
    #[inline]
    pub fn write_to(self, out: &mut impl Buffer) {
        self.parts
            .for_each(|part| out.put(&self.bytes[part.clone()]));
    }
}

impl Iterator for Delivery<'_> {
    type Item = Bytes;

    #[inline]
    fn next(&mut self) -> Option<Bytes> {
        self.parts.next().map(|part| self.bytes.slice(part.clone()))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.parts.size_hint()
    }
}

impl ExactSizeIterator for Delivery<'_> {}

impl FusedIterator for Delivery<'_> {}
