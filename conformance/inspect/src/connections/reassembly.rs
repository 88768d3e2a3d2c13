//! Puts one connection's segments back in the order in which they were sent.
//!
//! A segment waits for the bytes before it, and for the peer's bytes that it acknowledges: how a
//! reply is read can depend on what it answers, as when the server turns compression on.

use std::collections::BTreeMap;
use std::time::Duration;

use super::observer::{Gap, Piece, Side};
use crate::capture::Segment;

/// How many bytes may wait, over all connections, before the oldest stop waiting.
pub(super) const WINDOW: u64 = 8 << 20;
/// Without a SYN, a stream starts at the earliest byte in this many segments of its connection.
const SETTLING_SEGMENTS: u64 = 64;

/// Takes the pieces of a connection in order.
pub(super) trait Deliver: FnMut(Side, Duration, Piece<&[u8]>) {}
impl<F: FnMut(Side, Duration, Piece<&[u8]>)> Deliver for F {}

/// Names a waiting segment.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    from: Side,
    position: i64,
}

#[derive(Default)]
pub(super) struct Reassembly {
    halves: [Half; 2],
    segments: u64,
    latest: Duration,
}

impl Reassembly {
    /// Takes a segment, and returns a ticket if it has to wait.
    #[inline]
    pub(super) fn receive(
        &mut self,
        from: Side,
        segment: &Segment,
        deliver: &mut impl Deliver,
    ) -> Option<Ticket> {
        self.segments += 1;
        self.latest = segment.time;
        let in_turn = self.half(from.other()).has_reached(segment.acknowledged);
        let half = &mut self.halves[from as usize];
        let mut ticket = None;
        if let Some(position) = half.locate(segment) {
            if in_turn && half.is_due(position) {
                let emit = |piece: Piece<&[u8]>| deliver(from, segment.time, piece);
                half.deliver(position, segment.payload, segment.fin, emit);
            } else {
                half.hold(position, segment, self.segments);
                ticket = Some(Ticket { from, position });
            }
        }
        if self.segments > SETTLING_SEGMENTS {
            self.settle();
        }
        self.deliver_due(deliver);
        ticket
    }

    /// Delivers a segment now if it still waits, and all that has to go before it.
    pub(super) fn expire(&mut self, ticket: Ticket, deliver: &mut impl Deliver) {
        while self
            .half(ticket.from)
            .waiting
            .contains_key(&ticket.position)
        {
            self.deliver_oldest(deliver);
        }
    }

    /// Delivers all that waits, since no more segments will come.
    pub(super) fn finish(&mut self, deliver: &mut impl Deliver) {
        while self.halves.iter().any(|half| !half.waiting.is_empty()) {
            self.deliver_oldest(deliver);
        }
        for (from, half) in Side::BOTH.into_iter().zip(&mut self.halves) {
            // A FIN takes up one sequence number, so a single missing one is no proof of a gap.
            if half.next.is_some_and(|next| half.sent > next + 1) {
                half.deliver(half.sent, &[], false, |piece| {
                    deliver(from, self.latest, piece)
                });
            }
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.halves.iter().all(|half| half.ended)
    }

    /// Whether a SYN can be part of this connection, rather than the next one on its ports.
    pub(super) fn owns_syn(&self, from: Side, sequence: u32) -> bool {
        let half = self.half(from);
        match half.syn {
            Some(known) => known == sequence,
            None => !half.settled,
        }
    }

    fn half(&self, side: Side) -> &Half {
        &self.halves[side as usize]
    }

    fn settle(&mut self) {
        for half in &mut self.halves {
            half.settled = half.next.is_some();
        }
    }

    #[inline]
    fn deliver_due(&mut self, deliver: &mut impl Deliver) {
        while let Some(from) = self.oldest(|from, position, segment| {
            self.half(from).is_due(position)
                && self.half(from.other()).has_reached(segment.acknowledged)
        }) {
            self.deliver_first(from, deliver);
        }
    }

    fn deliver_oldest(&mut self, deliver: &mut impl Deliver) {
        if self
            .halves
            .iter()
            .any(|half| !half.settled && half.next.is_some())
        {
            self.settle();
        } else if let Some(from) = self.oldest(|_, _, _| true) {
            self.deliver_first(from, deliver);
        }
        self.deliver_due(deliver);
    }

    /// Of the sides whose first waiting segment is `eligible`, the one where it came earlier.
    #[inline]
    fn oldest(&self, eligible: impl Fn(Side, i64, &Waiting) -> bool) -> Option<Side> {
        let arrival = |from| {
            let (&position, segment) = self.half(from).waiting.first_key_value()?;
            eligible(from, position, segment).then_some(segment.arrival)
        };
        match Side::BOTH.map(arrival) {
            [Some(first), Some(second)] if second < first => Some(Side::Second),
            [Some(_), _] => Some(Side::First),
            [None, second] => second.map(|_| Side::Second),
        }
    }

    fn deliver_first(&mut self, from: Side, deliver: &mut impl Deliver) {
        let half = &mut self.halves[from as usize];
        if let Some((position, segment)) = half.waiting.pop_first() {
            let emit = |piece: Piece<&[u8]>| deliver(from, segment.time, piece);
            half.deliver(position, &segment.payload, segment.fin, emit);
        }
    }
}

/// What one side sends. A position is a sequence number that does not wrap.
#[derive(Default)]
struct Half {
    syn: Option<u32>,
    /// The position of the next byte to deliver or, until `settled`, of the earliest one seen.
    next: Option<i64>,
    settled: bool,
    /// The furthest position that the sender is known to have reached.
    sent: i64,
    clipped: bool,
    ended: bool,
    waiting: BTreeMap<i64, Waiting>,
}

struct Waiting {
    arrival: u64,
    time: Duration,
    acknowledged: Option<u32>,
    fin: bool,
    payload: Box<[u8]>,
}

/// The position nearest to `near` that has this sequence number.
fn unwrap_sequence(sequence: u32, near: i64) -> i64 {
    near + i64::from(sequence.wrapping_sub(near as u32) as i32)
}

impl Half {
    /// Notes what a segment tells of the stream. Returns its position if it has more to deliver.
    #[inline]
    fn locate(&mut self, segment: &Segment) -> Option<i64> {
        let has_content = !segment.payload.is_empty() || segment.fin;
        // A reset's sequence number may be anything, and its payload is no part of the stream.
        if segment.reset || !(has_content || segment.syn || self.next.is_some()) {
            return None;
        }
        let sequence = segment.sequence.wrapping_add(segment.syn.into());
        let position = unwrap_sequence(sequence, self.next.unwrap_or(sequence.into()));
        if !self.settled && (segment.syn || has_content) {
            self.syn = segment.syn.then_some(segment.sequence);
            self.settled = segment.syn;
            self.next = Some(self.next.map_or(position, |next| next.min(position)));
        }
        self.clipped |= segment.clipped > 0;
        self.sent = self
            .sent
            .max(position + (segment.payload.len() + segment.clipped) as i64);
        has_content.then_some(position)
    }

    fn is_due(&self, position: i64) -> bool {
        self.settled && self.next.is_some_and(|next| position <= next)
    }

    /// Whether there is no point in waiting for this side's bytes up to `acknowledged`.
    #[inline]
    fn has_reached(&self, acknowledged: Option<u32>) -> bool {
        let (Some(next), Some(acknowledged)) = (self.next, acknowledged) else {
            return true;
        };
        let ahead = unwrap_sequence(acknowledged, next) - next;
        self.ended || !(1..WINDOW as i64).contains(&ahead)
    }

    /// Of two segments at one position, keeps the one that reaches further.
    fn hold(&mut self, position: i64, segment: &Segment, arrival: u64) {
        let reach = (segment.payload.len(), segment.fin);
        let known = self.waiting.get(&position);
        if known.is_none_or(|known| (known.payload.len(), known.fin) < reach) {
            let waiting = Waiting {
                arrival,
                time: segment.time,
                acknowledged: segment.acknowledged,
                fin: segment.fin,
                payload: segment.payload.into(),
            };
            self.waiting.insert(position, waiting);
        }
    }

    /// Emits the part of a segment that is new, after the gap before it if there is one.
    #[inline]
    fn deliver(
        &mut self,
        position: i64,
        payload: &[u8],
        fin: bool,
        mut emit: impl FnMut(Piece<&[u8]>),
    ) {
        let Some(next) = self.next.filter(|_| !self.ended) else {
            return;
        };
        if position > next {
            emit(Piece::Gap(Gap {
                length: position.abs_diff(next),
                cause: if self.clipped {
                    "were cut off by the capture's snapshot length (record with `-s 0`)"
                } else {
                    "are missing from the capture"
                },
            }));
        }
        let repeated = (next - position).max(0) as usize;
        if let Some(fresh @ [_, ..]) = payload.get(repeated..) {
            emit(Piece::Bytes(fresh));
        }
        let end = position + payload.len() as i64;
        self.next = Some(next.max(end));
        if fin && end >= next {
            self.ended = true;
            emit(Piece::End);
        }
    }
}
