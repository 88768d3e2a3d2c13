//! One tick's packets, encoded once for each lane: the viewers that take the same bytes.

use alloc::vec::Vec;
use core::{cell::OnceCell, mem, ops::Range};

use super::delivery::Delivery;
use super::seats::{Seat, Seats};
use crate::wire::EntityId;

#[derive(Clone, Debug)]
pub(super) struct Outbox<L> {
    lanes: Vec<Lane<L>>,
    /// By a seat's number, the viewer and its parts of its lane's bytes.
    mail: Vec<(EntityId, Vec<Range<usize>>)>,
    /// The seats that have mail.
    addressed: Vec<Seat>,
}

#[derive(Clone, Debug)]
struct Lane<L> {
    key: L,
    bytes: Vec<u8>,
    /// Where the packets start that no seat has been given yet.
    unaddressed: usize,
    vacant: Vec<Seat>,
}

/// Takes the packets for one set of viewers.
pub(crate) struct Post<'o, L> {
    lanes: &'o mut [Lane<L>],
    pub(crate) seats: &'o Seats,
}

impl<L: Copy> Post<'_, L> {
    /// Calls `encode` once for each lane that has any of the viewers, to append whole packets.
    #[inline(always)]
    pub(crate) fn write(&mut self, mut encode: impl FnMut(L, &mut Vec<u8>)) {
        for (lane, _) in self.seats.by_lane() {
            let lane = &mut self.lanes[lane];
            encode(lane.key, &mut lane.bytes);
        }
    }
}

impl<L: Copy + PartialEq> Outbox<L> {
    pub(super) const fn new() -> Self {
        Self {
            lanes: Vec::new(),
            mail: Vec::new(),
            addressed: Vec::new(),
        }
    }

    pub(super) fn take_seat(&mut self, viewer: EntityId, key: L) -> Seat {
        let known = self.lanes.iter().position(|lane| lane.key == key);
        let lane = known.unwrap_or_else(|| {
            self.lanes.push(Lane {
                key,
                bytes: Vec::new(),
                unaddressed: 0,
                vacant: Vec::new(),
            });
            self.lanes.len() - 1
        });
        let seat = self.lanes[lane].vacant.pop().unwrap_or_else(|| {
            let (lane, number) = (lane as u32, self.mail.len() as u32);
            self.mail.push(Default::default());
            Seat { lane, number }
        });
        self.mail[seat.number as usize].0 = viewer;
        seat
    }

    pub(super) fn vacate(&mut self, seat: Seat) {
        self.mail[seat.number as usize].1.clear();
        self.lanes[seat.lane as usize].vacant.push(seat);
    }

    #[inline]
    pub(super) fn viewer(&self, seat: Seat) -> EntityId {
        self.mail[seat.number as usize].0
    }

    /// Addresses to `seats` what `write` writes.
    #[inline(always)]
    pub(super) fn post(&mut self, seats: &Seats, write: impl FnOnce(&mut Post<'_, L>)) {
        let lanes = &mut self.lanes[..];
        write(&mut Post { lanes, seats });
        for (lane, rows) in seats.by_lane() {
            let lane = &mut lanes[lane];
            let part = mem::replace(&mut lane.unaddressed, lane.bytes.len())..lane.bytes.len();
            if part.is_empty() {
                continue;
            }
            for row in rows {
                for seat in row.seats() {
                    let (_, parts) = &mut self.mail[seat.number as usize];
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
        }
    }

    pub(super) fn deliver(&mut self, mut deliver: impl FnMut(EntityId, Delivery<'_>)) {
        let mail = &mut self.mail;
        (self.addressed).sort_unstable_by_key(|seat| (seat.lane, mail[seat.number as usize].0));
        for seats in (self.addressed).chunk_by(|one, other| one.lane == other.lane) {
            let (lane, kept) = (&mut self.lanes[seats[0].lane as usize], OnceCell::new());
            for seat in seats {
                let (viewer, parts) = &mut mail[seat.number as usize];
                // A seat that was vacated this tick has lost its mail.
                if !parts.is_empty() {
                    let delivery = Delivery {
                        tick: &lane.bytes,
                        kept: &kept,
                        parts,
                        shares: OnceCell::new(),
                    };
                    deliver(*viewer, delivery);
                }
                parts.clear();
            }
            lane.bytes.clear();
            lane.unaddressed = 0;
        }
        self.addressed.clear();
    }
}
