//! Finds the boundaries of each direction, in the dialect that the traffic shows.

use std::task::Poll;

use mobwire::Error;
use mobwire::beta::{Decoder, Detector, Dialect, Flow, ToClient, ToServer, foreign};
use mobwire::wire::Direction;

use super::fault;
use super::packet::{Cut, Taker};
use crate::events::{Detail, Outlet};
use crate::identify::{Stretch, beta};
use crate::packets::counts::{Commons, Tally};
use crate::packets::history::History;
use crate::packets::search::Search;
use crate::packets::stream::{Pending, Stop};

type IdSet = [bool; 256];
const NO_IDS: IdSet = [false; 256];

/// A decoder takes several kB, so only this many connections keep theirs between segments.
const MAX_DECODERS: u32 = 256;

pub(crate) struct Cutter {
    clientbound: Splitter<ToClient>,
    serverbound: Splitter<ToServer>,
}

impl Cutter {
    pub(crate) fn new(forced: Option<Dialect>, [clientbound, serverbound]: [bool; 2]) -> Self {
        Self {
            clientbound: Splitter::new(forced, clientbound),
            serverbound: Splitter::new(forced, serverbound),
        }
    }

    /// Reads the packets at the front, and returns how many bytes it is done with.
    #[inline]
    pub(crate) fn read(
        &mut self,
        direction: Direction,
        pending: Pending,
        commons: &mut Commons,
        taker: &mut impl Taker,
        out: &mut Outlet,
    ) -> usize {
        let Self {
            clientbound,
            serverbound,
        } = self;
        clientbound.is_peer_behind = !matches!(serverbound.position, Position::AtBoundary);
        serverbound.is_peer_behind = !matches!(clientbound.position, Position::AtBoundary);
        match direction {
            Direction::Clientbound => clientbound.read(pending, commons, taker, out),
            Direction::Serverbound => serverbound.read(pending, commons, taker, out),
        }
    }
}

struct Splitter<F> {
    position: Position,
    is_peer_behind: bool,
    /// Made when bytes come.
    decoder: Option<Box<Decoder<F>>>,
    /// The user's. The detector still runs, to give a hint.
    forced: Option<Dialect>,
    detector: Detector,
    /// The packets that the detector wants to see.
    disputed: &'static IdSet,
    /// The offset of the last packet that it saw.
    judged: Option<u64>,
    history: History,
}

enum Position {
    /// Somewhere in a packet: the capture starts here, or has a gap.
    Lost(Search),
    AtBoundary,
    /// It lacks the bytes to tell the dialects apart.
    LookingAhead,
    /// After a fault, as a real peer is.
    Broken,
}

impl<F: Flow> Splitter<F> {
    fn new(forced: Option<Dialect>, is_at_boundary: bool) -> Self {
        let mut splitter = Self {
            position: if is_at_boundary {
                Position::AtBoundary
            } else {
                Position::Lost(Search::default())
            },
            is_peer_behind: false,
            decoder: None,
            forced,
            detector: Detector::new(),
            disputed: &NO_IDS,
            judged: None,
            history: History::default(),
        };
        splitter.follow_detector();
        splitter
    }

    fn read(
        &mut self,
        pending: Pending,
        commons: &mut Commons,
        taker: &mut impl Taker,
        out: &mut Outlet,
    ) -> usize {
        let used = self.read_packets(
            pending,
            &mut commons.counts.beta[F::DIRECTION as usize],
            taker,
            out,
        );
        if pending.is_last() {
            self.stop(pending.after(used), out);
        }
        // Starting on a short packet again costs little.
        if commons.open > MAX_DECODERS && pending.bytes.len() - used < size_of::<Decoder<F>>() {
            self.decoder = None;
        }
        used
    }

    fn read_packets(
        &mut self,
        pending: Pending,
        tally: &mut Tally,
        taker: &mut impl Taker,
        out: &mut Outlet,
    ) -> usize {
        let (bytes, mut used) = (pending.bytes, 0);
        match &mut self.position {
            Position::Broken => return bytes.len(),
            Position::Lost(search) => {
                let find = |stretch: &Stretch, _| beta::find_start(stretch, F::DIRECTION);
                match search.run(F::DIRECTION, pending, find, out) {
                    Ok(start) => (used, self.position) = (start, Position::AtBoundary),
                    Err(given_up) => return given_up,
                }
            }
            _ => {}
        }
        while used < bytes.len() && self.settle_dialect(pending.after(used), taker, out) {
            let (length, fault) = self.read_undisputed(pending.after(used), tally, taker, out);
            used += length;
            match fault {
                // A few more bytes will name the cause.
                Some(_) if !pending.is_last() && self.may_be_foreign(&bytes[used..]) => break,
                Some(error) => {
                    self.report_fault(pending.after(used), &error, out);
                    self.position = Position::Broken;
                    return bytes.len();
                }
                None if length > 0
                    && bytes
                        .get(used)
                        .is_some_and(|&id| self.disputed[usize::from(id)]) => {}
                None => break,
            }
        }
        used
    }

    fn may_be_foreign(&self, faulty: &[u8]) -> bool {
        F::DIRECTION == Direction::Clientbound && foreign::is_station_api_login(faulty).is_none()
    }

    /// Accounts for the bytes that are left when the stream stops.
    fn stop(&mut self, rest: Pending, out: &mut Outlet) {
        if let Some(Stop::Closed) = rest.stop
            && let Err(error) = Decoder::<F>::new(self.dialect()).finish(rest.bytes)
        {
            self.report_fault(rest, &error, out);
        } else if let Some(finding) = rest.finding(F::DIRECTION) {
            out.finding(&finding);
        }
        self.decoder = None;
        if matches!(rest.stop, Some(Stop::Gap(_))) && !matches!(self.position, Position::Broken) {
            (self.position, self.history) = (Position::Lost(Search::default()), History::default());
        }
    }

    fn dialect(&self) -> Dialect {
        self.forced.unwrap_or(match F::DIRECTION {
            Direction::Clientbound => self.detector.likeliest(),
            Direction::Serverbound => beta::LENIENT,
        })
    }

    /// Returns false if the packet at the front has to wait for more bytes.
    fn settle_dialect(
        &mut self,
        pending: Pending,
        taker: &mut impl Taker,
        out: &mut Outlet,
    ) -> bool {
        let Pending { bytes, offset, .. } = pending;
        if !self.disputed[usize::from(bytes[0])] || self.judged == Some(offset) {
            return true;
        }
        let earlier = self.dialect();
        let Poll::Ready(evidence) = self.detector.judge(bytes, offset, pending.is_last()) else {
            self.position = Position::LookingAhead;
            return false;
        };
        (self.position, self.judged) = (Position::AtBoundary, Some(offset));
        self.follow_detector();
        let likeliest = self.detector.likeliest();
        match (evidence, self.forced) {
            (None, None) if likeliest != earlier => out.note(format_args!(
                "dialect {likeliest}, a guess: it fits the packets from byte {offset} a little \
                 better than {earlier}"
            )),
            (Some(evidence), None) => out.note(format_args!("dialect {likeliest}: {evidence}")),
            (Some(evidence), Some(forced)) if !self.detector.allows(forced) => out.note(format_args!(
                "--dialect {forced} holds, though the traffic looks like {likeliest}: {evidence}"
            )),
            _ => {}
        }
        if evidence.is_some() {
            taker.dialect(likeliest);
        }
        true
    }

    fn follow_detector(&mut self) {
        self.decoder = None;
        let is_open = F::DIRECTION == Direction::Clientbound && self.better_dialect().is_none();
        self.disputed = if is_open {
            self.detector.disputed()
        } else {
            &NO_IDS
        };
    }

    /// What the traffic says, if that rules out the user's dialect.
    fn better_dialect(&self) -> Option<Dialect> {
        let is_ruled_out = self
            .forced
            .is_some_and(|forced| !self.detector.allows(forced));
        is_ruled_out.then(|| self.detector.likeliest())
    }

    fn cut<'a>(&self, Pending { bytes, offset, .. }: Pending<'a>) -> Cut<'a> {
        Cut {
            direction: F::DIRECTION,
            dialect: self.dialect(),
            offset,
            bytes,
            is_peer_behind: self.is_peer_behind,
        }
    }

    /// Reads the first packet, and goes on up to one that is disputed, unfinished or faulty.
    fn read_undisputed(
        &mut self,
        pending: Pending,
        tally: &mut Tally,
        taker: &mut impl Taker,
        out: &mut Outlet,
    ) -> (usize, Option<Error>) {
        let all = self.cut(pending);
        let decoder =
            (self.decoder).get_or_insert_with(|| Box::new(Decoder::<F>::new(all.dialect)));
        if out.detail == Detail::Counts {
            return count(decoder, self.disputed, all.bytes, tally);
        }
        split(decoder, self.disputed, all.bytes, |bytes, start| {
            let offset = all.offset + start as u64;
            self.history.push(
                offset,
                beta::packet_name(F::DIRECTION, bytes[0]),
                bytes.len(),
            );
            taker.packet(
                Cut {
                    offset,
                    bytes,
                    ..all
                },
                out,
            );
        })
    }

    fn report_fault(&self, rest: Pending, error: &Error, out: &mut Outlet) {
        fault::report(
            self.cut(rest),
            error,
            &self.history.packets(),
            self.better_dialect(),
            out,
        );
    }
}

/// Apart, so that the loop has the registers to itself.
#[inline(never)]
fn count<F: Flow>(
    decoder: &mut Decoder<F>,
    disputed: &IdSet,
    bytes: &[u8],
    tally: &mut Tally,
) -> (usize, Option<Error>) {
    split(decoder, disputed, bytes, |packet, _| {
        tally.add(packet[0], packet.len())
    })
}

/// Calls `visit` with each packet and its start. Returns the bytes used, and the fault behind them.
#[inline(always)]
fn split<F: Flow>(
    decoder: &mut Decoder<F>,
    disputed: &IdSet,
    bytes: &[u8],
    mut visit: impl FnMut(&[u8], usize),
) -> (usize, Option<Error>) {
    let mut rest = bytes;
    loop {
        let used = bytes.len() - rest.len();
        let packet;
        (packet, rest) = match decoder.boundary(rest) {
            Ok(Some(length)) => rest.split_at(length),
            Ok(None) => return (used, None),
            Err(error) => return (used, Some(error)),
        };
        visit(packet, used);
        if rest.first().is_none_or(|&id| disputed[usize::from(id)]) {
            return (used + packet.len(), None);
        }
    }
}
