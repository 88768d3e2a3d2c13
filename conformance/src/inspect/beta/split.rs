//! Cuts one direction of a Beta connection into packets.

use mobwire::beta::tracker::Tracker;
use mobwire::beta::{Decoder, Detector, Dialect, Flow};
use mobwire::wire::{Direction, Quiet};
use mobwire::{Error, Layout};

use super::likely::find_run;
use super::walk::packet_name;
use super::watch::{self, Watcher};
use crate::inspect::report::{Counts, Finding, Report};
use crate::inspect::resync::Search;
use crate::inspect::stream::{History, Pending, Stop};

type IdSet = [bool; 256];
const NO_IDS: IdSet = [false; 256];

/// How much of the stream is shown behind the place where it fails.
const SHOWN_PAST_FAULT: usize = 32;
/// A decoder takes several kB, so only this many connections keep theirs between segments.
const MAX_DECODERS: u32 = 256;

pub(super) struct Splitter<F> {
    position: Position,
    /// Made when bytes come.
    decoder: Option<Box<Decoder<F>>>,
    /// From `--dialect`. The detector still runs, to give a hint.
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
    pub(super) fn new(forced: Option<Dialect>, is_at_boundary: bool) -> Self {
        let mut splitter = Self {
            position: match is_at_boundary {
                true => Position::AtBoundary,
                false => Position::Lost(Search::default()),
            },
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

    /// Whether packets may have arrived that it has not passed on.
    pub(super) fn is_behind(&self) -> bool {
        !matches!(self.position, Position::AtBoundary)
    }

    /// Reads the packets at the front, and returns how many bytes it is done with.
    pub(super) fn read(
        &mut self,
        pending: Pending,
        watcher: &mut Watcher,
        report: &mut Report,
    ) -> usize {
        let used = self.read_packets(pending, watcher, report);
        if pending.is_last() {
            self.stop(pending.after(used), report);
        }
        // Starting on a short packet again costs little.
        if report.open_connections() > MAX_DECODERS
            && pending.bytes.len() - used < size_of::<Decoder<F>>()
        {
            self.decoder = None;
        }
        used
    }

    fn read_packets(
        &mut self,
        pending: Pending,
        watcher: &mut Watcher,
        report: &mut Report,
    ) -> usize {
        let (bytes, mut used) = (pending.bytes, 0);
        if let Position::Lost(search) = &mut self.position {
            let find = |bytes: &[u8], is_last| {
                Some(find_run(bytes, F::DIRECTION, is_last)?.start as usize)
            };
            match search.run(F::DIRECTION, pending, find, report) {
                Ok(start) => (used, self.position) = (start, Position::AtBoundary),
                Err(given_up) => return given_up,
            }
        }
        while used < bytes.len() {
            if matches!(self.position, Position::Broken) {
                return bytes.len();
            }
            let rest = pending.after(used);
            if !self.settle_dialect(rest, watcher, report) {
                break;
            }
            let (length, fault) = self.read_undisputed(rest, watcher, report);
            used += length;
            match fault {
                Some(error) => {
                    self.report_fault(rest.after(length), &error, report);
                    self.position = Position::Broken;
                    return bytes.len();
                }
                None if bytes
                    .get(used)
                    .is_some_and(|&id| length > 0 && self.disputed[usize::from(id)]) => {}
                None => break,
            }
        }
        used
    }

    /// Accounts for the bytes that are left when the stream stops.
    fn stop(&mut self, rest: Pending, report: &mut Report) {
        if let Some(Stop::Closed) = rest.stop
            && let Err(error) = Decoder::<F>::new(self.dialect()).finish(rest.bytes)
        {
            self.report_fault(rest, &error, report);
        } else if let Some(finding) = rest.finding(F::DIRECTION) {
            report.finding(&finding);
        }
        self.decoder = None;
        if matches!(rest.stop, Some(Stop::Gap(_))) && !matches!(self.position, Position::Broken) {
            self.position = Position::Lost(Search::default());
            self.history = History::default();
        }
    }

    fn dialect(&self) -> Dialect {
        self.forced.unwrap_or(self.detector.likeliest())
    }

    /// Returns false if the packet at the front has to wait for more bytes.
    fn settle_dialect(
        &mut self,
        pending: Pending,
        watcher: &mut Watcher,
        report: &mut Report,
    ) -> bool {
        let Pending { bytes, offset, .. } = pending;
        if !self.disputed[usize::from(bytes[0])] || self.judged == Some(offset) {
            return true;
        }
        let earlier = self.dialect();
        let std::task::Poll::Ready(evidence) =
            self.detector.judge(bytes, offset, pending.is_last())
        else {
            self.position = Position::LookingAhead;
            return false;
        };
        (self.position, self.judged) = (Position::AtBoundary, Some(offset));
        self.follow_detector();
        let Some(evidence) = evidence else {
            let dialect = self.dialect();
            if dialect != earlier {
                report.note(format_args!(
                    "dialect {dialect}, a guess: it fits the packets from byte {offset} a little \
                     better than {earlier}"
                ));
            }
            return true;
        };
        let likeliest = self.detector.likeliest();
        match self.forced {
            None => report.note(format_args!("dialect {likeliest}: {evidence}")),
            Some(forced) if !self.detector.allows(forced) => report.note(format_args!(
                "--dialect {forced} holds, though the traffic looks like {likeliest}: {evidence}"
            )),
            Some(_) => {}
        }
        watcher.learn_dialect(likeliest);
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

    /// What the traffic says, if that rules out `--dialect`.
    fn better_dialect(&self) -> Option<Dialect> {
        let is_ruled_out = self
            .forced
            .is_some_and(|forced| !self.detector.allows(forced));
        is_ruled_out.then(|| self.detector.likeliest())
    }

    /// Reads the first packet, and goes on up to one that is disputed, unfinished or faulty.
    fn read_undisputed(
        &mut self,
        Pending { bytes, offset, .. }: Pending,
        watcher: &mut Watcher,
        report: &mut Report,
    ) -> (usize, Option<Error>) {
        let dialect = self.dialect();
        let Self {
            decoder,
            disputed,
            history,
            ..
        } = self;
        let decoder = decoder.get_or_insert_with(|| Box::new(Decoder::<F>::new(dialect)));
        if let Some(counts) = report.beta_counts(F::DIRECTION) {
            return count(decoder, disputed, bytes, counts);
        }
        split(decoder, disputed, bytes, |packet, start| {
            let offset = offset + start as u64;
            history.push(offset, packet_name(F::DIRECTION, packet[0]), packet.len());
            watcher.show(F::DIRECTION, dialect, packet, offset, report);
        })
    }

    #[cold]
    fn report_fault(
        &self,
        Pending { bytes, offset, .. }: Pending,
        error: &Error,
        report: &mut Report,
    ) {
        let dialect = self.dialect();
        let shown = bytes.len().min(error.offset() + SHOWN_PAST_FAULT);
        let message = watch::decode(F::DIRECTION, dialect, &bytes[..shown]);
        let hint = match self.better_dialect() {
            Some(better) => Some(format!(
                "the stream parses as {better}: try --dialect {better}"
            )),
            None => self.slot_31_hint(bytes),
        };
        report.finding(&Finding {
            hint,
            before: &self.history.packets(),
            undecoded: Some((&*message, watch::context(F::DIRECTION, dialect))),
            ..Finding::fault(F::DIRECTION, offset, Some(offset), error)
        });
    }

    /// A float in slot 31 has the header that ends a tracker. It leaves its four bytes and the rest
    /// of the list where the next packet should be.
    fn slot_31_hint(&self, bytes: &[u8]) -> Option<String> {
        let previous = self.history.packets().last()?.packet?;
        let (float, rest) = bytes.split_first_chunk()?;
        let (_, entries) = Tracker::parse(rest, (), &mut Quiet).ok()?;
        let float = f32::from_be_bytes(*float);
        let is_likely = entries.len() < 32 && (1e-6..1e6).contains(&float.abs());
        (is_likely && matches!(previous, "entity_metadata" | "spawn_mob")).then(|| {
            format!(
                "these bytes read as the float {float} and the rest of a tracker, so the {previous} \
                 before them seems to have a float in slot 31, whose header 0x7f ends the list"
            )
        })
    }
}

/// Apart, so that the loop has the registers to itself.
#[inline(never)]
fn count<F: Flow>(
    decoder: &mut Decoder<F>,
    disputed: &IdSet,
    bytes: &[u8],
    counts: &mut Counts,
) -> (usize, Option<Error>) {
    split(decoder, disputed, bytes, |packet, _| {
        counts.add(packet[0], packet.len())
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
