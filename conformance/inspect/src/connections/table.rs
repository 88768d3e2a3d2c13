//! The table of the TCP connections in a capture.

use std::collections::{HashMap, VecDeque};
use std::net::SocketAddr;
use std::time::Duration;

use super::forgotten::Forgotten;
use super::observer::{Interest, Observer, Peers, Piece, Side};
use super::reassembly::{Deliver, Reassembly, Ticket, WINDOW};
use crate::capture::Segment;

/// The table has room for this many at first, and grows only for those that are active.
pub(crate) const USUAL_CONNECTIONS: usize = 4096;
pub(crate) const MAX_CONNECTIONS: usize = 16_384;
/// The game hangs up on a peer that has been silent for this long.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
/// What a waiting segment counts for beyond its bytes.
const SEGMENT_OVERHEAD: u64 = 192;

pub(crate) struct Connections<O: Observer> {
    /// Ordered by `number`.
    entries: Vec<Entry<O>>,
    /// Indices into `entries`, by [`key`].
    by_addresses: HashMap<[SocketAddr; 2], usize>,
    room: usize,
    forgotten: Forgotten,
    /// The entry of the last segment, which is usually that of the next.
    recent: usize,
    segments: u64,
    /// Segments that had to wait, oldest first, whether or not they still do.
    waiting: VecDeque<Wait>,
    waiting_cost: u64,
}

struct Wait {
    connection: u64,
    ticket: Ticket,
    cost: u64,
}

impl<O: Observer> Default for Connections<O> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            by_addresses: HashMap::new(),
            room: USUAL_CONNECTIONS,
            forgotten: Forgotten::default(),
            recent: 0,
            segments: 0,
            waiting: VecDeque::new(),
            waiting_cost: 0,
        }
    }
}

impl<O: Observer> Connections<O> {
    #[inline]
    pub(crate) fn receive(&mut self, segment: &Segment, observer: &mut O) {
        self.segments += 1;
        self.recent = match self.find(segment) {
            Some(index) if !self.entries[index].is_replaced_by(segment) => index,
            Some(index) => {
                self.entries[index].close(observer);
                self.insert(segment, observer)
            }
            None => {
                let key = key([segment.source, segment.destination]);
                if segment.syn {
                    self.forgotten.remove(key);
                } else if self.forgotten.drops(key, !segment.payload.is_empty()) {
                    return;
                }
                self.insert(segment, observer)
            }
        };
        let entry = &mut self.entries[self.recent];
        (entry.last_active, entry.last_time) = (self.segments, segment.time);
        if let Some(ticket) = entry.receive(segment, observer) {
            let wait = Wait {
                connection: entry.number,
                ticket,
                cost: segment.payload.len() as u64 + SEGMENT_OVERHEAD,
            };
            self.add_wait(wait, observer);
        }
    }

    /// Returns how many were not read to their end, for want of room.
    pub(crate) fn close_all(mut self, observer: &mut O) -> u64 {
        for entry in &mut self.entries {
            entry.close(observer);
        }
        self.forgotten.lost
    }

    #[inline]
    fn find(&self, segment: &Segment) -> Option<usize> {
        let addresses = [segment.source, segment.destination];
        let recent = self.entries.get(self.recent)?.peers.addresses;
        if recent == addresses || recent == [segment.destination, segment.source] {
            return Some(self.recent);
        }
        self.by_addresses.get(&key(addresses)).copied()
    }

    fn insert(&mut self, segment: &Segment, observer: &mut O) -> usize {
        if self.entries.len() == self.room {
            self.make_room(segment.time, observer);
        }
        self.entries.push(Entry {
            number: self.segments,
            last_active: self.segments,
            last_time: segment.time,
            peers: Peers {
                addresses: [segment.source, segment.destination],
                from_start: false,
            },
            reassembly: Reassembly::default(),
            observed: None,
            reset: false,
            closed: false,
        });
        self.register(self.entries.len() - 1);
        self.entries.len() - 1
    }

    fn register(&mut self, index: usize) {
        let addresses = self.entries[index].peers.addresses;
        self.by_addresses.insert(key(addresses), index);
    }

    /// Forgets a quarter: first the unwanted, then the longest silent. If active ones would be
    /// among them, the table grows instead while it can.
    fn make_room(&mut self, now: Duration, observer: &mut O) {
        let worth = |entry: &Entry<O>| (entry.is_active(now), entry.interest(), entry.last_active);
        let mut ranking: Vec<_> = self.entries.iter().map(worth).collect();
        let least_kept @ (is_active, ..) = *ranking.select_nth_unstable(self.room / 4).1;
        if is_active && self.room < MAX_CONNECTIONS {
            self.room *= 2;
            return;
        }
        for mut entry in self
            .entries
            .extract_if(.., |entry| worth(entry) < least_kept)
        {
            // One that is wanted but has been silent, or has sent nothing yet, may start late.
            let is_active = entry.is_active(now);
            if entry.observed.is_some() && (is_active || entry.interest() == Interest::None) {
                self.forgotten.add(key(entry.peers.addresses), is_active);
            }
            entry.close(observer);
        }
        self.by_addresses.clear();
        (0..self.entries.len()).for_each(|index| self.register(index));
    }

    fn add_wait(&mut self, wait: Wait, observer: &mut O) {
        self.waiting_cost += wait.cost;
        self.waiting.push_back(wait);
        while let Some(oldest) = self.waiting.pop_front_if(|_| self.waiting_cost > WINDOW) {
            self.waiting_cost -= oldest.cost;
            let found = self
                .entries
                .binary_search_by_key(&oldest.connection, |entry| entry.number);
            if let Ok(index) = found {
                let (reassembly, mut deliver) = self.entries[index].parts(observer);
                reassembly.expire(oldest.ticket, &mut deliver);
            }
        }
    }
}

/// The same for both directions.
fn key([one, other]: [SocketAddr; 2]) -> [SocketAddr; 2] {
    [one.min(other), one.max(other)]
}

/// A closed entry stays in the table, so that late repeats are not taken for a new connection.
struct Entry<O: Observer> {
    number: u64,
    last_active: u64,
    last_time: Duration,
    peers: Peers,
    reassembly: Reassembly,
    /// Opened with the first piece.
    observed: Option<O::Connection>,
    /// A reset closes nothing here: the peer's last bytes may still be on their way.
    reset: bool,
    closed: bool,
}

impl<O: Observer> Entry<O> {
    fn sender(&self, segment: &Segment) -> Side {
        if segment.source == self.peers.addresses[0] {
            Side::First
        } else {
            Side::Second
        }
    }

    fn is_replaced_by(&self, segment: &Segment) -> bool {
        let is_over = self.closed || self.reset;
        segment.syn
            && (is_over
                || !self
                    .reassembly
                    .owns_syn(self.sender(segment), segment.sequence))
    }

    fn is_active(&self, now: Duration) -> bool {
        self.interest() != Interest::None && now.abs_diff(self.last_time) < LONGEST_SILENCE
    }

    fn interest(&self) -> Interest {
        match &self.observed {
            Some(connection) => O::interest(connection),
            None if self.closed => Interest::None,
            None => Interest::Undecided,
        }
    }

    #[inline]
    fn receive(&mut self, segment: &Segment, observer: &mut O) -> Option<Ticket> {
        if self.interest() == Interest::None {
            return None;
        }
        let from = self.sender(segment);
        self.peers.from_start |= segment.syn;
        self.reset |= segment.reset;
        let ticket = {
            let (reassembly, mut deliver) = self.parts(observer);
            reassembly.receive(from, segment, &mut deliver)
        };
        if self.reassembly.has_ended() {
            self.close(observer);
        }
        ticket
    }

    fn close(&mut self, observer: &mut O) {
        if self.interest() != Interest::None {
            let (reassembly, mut deliver) = self.parts(observer);
            reassembly.finish(&mut deliver);
        }
        if let Some(connection) = self.observed.take() {
            observer.close(connection);
        }
        self.reassembly = Reassembly::default();
        self.closed = true;
    }

    #[inline]
    fn parts<'a>(&'a mut self, observer: &'a mut O) -> (&'a mut Reassembly, impl Deliver + 'a) {
        let Self {
            peers, observed, ..
        } = self;
        let deliver = move |from, time, piece: Piece<&[u8]>| {
            let connection = observed.get_or_insert_with(|| observer.open(*peers));
            observer.receive(connection, from, time, piece);
        };
        (&mut self.reassembly, deliver)
    }
}
