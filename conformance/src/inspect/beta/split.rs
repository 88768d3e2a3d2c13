//! Cuts one direction of a Beta connection into packets.

use mobwire::beta::tracker::Tracker;
use mobwire::beta::{Decoder, Dialect, Flow};
use mobwire::wire::{Direction, Quiet};
use mobwire::{Error, Layout};

use super::dialect::{Detector, Progress};
use super::likely::find_run;
use super::walk::packet_name;
use super::watch::{self, Watcher};
use crate::inspect::report::{Finding, Report};
use crate::inspect::resync::Search;
use crate::inspect::stream::{History, Stop};

/// How much of the stream is shown behind the place where it fails.
const SHOWN_PAST_FAULT: usize = 32;

pub(super) struct Splitter<F> {
    position: Position,
    decoder: Decoder<F>,
    /// From `--dialect`. The detector still runs, to give a hint.
    forced: Option<Dialect>,
    detector: Detector,
    /// By id, whether the detector wants to see such a packet.
    disputed: [bool; 256],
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
            decoder: Decoder::new(Dialect::Vanilla),
            forced,
            detector: Detector::new(),
            disputed: [false; 256],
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

    /// Reads the packets at the front of `bytes`, and returns how many bytes it is done with.
    pub(super) fn read(
        &mut self,
        bytes: &[u8],
        offset: u64,
        is_last: bool,
        watcher: &mut Watcher,
        report: &mut Report,
    ) -> usize {
        let mut used = 0;
        if let Position::Lost(search) = &mut self.position {
            let find = |bytes: &[u8], is_last| {
                Some(find_run(bytes, F::DIRECTION, is_last)?.start as usize)
            };
            match search.run(F::DIRECTION, bytes, offset, is_last, find, report) {
                Ok(start) => (used, self.position) = (start, Position::AtBoundary),
                Err(given_up) => return given_up,
            }
        }
        while used < bytes.len() {
            let (rest, offset) = (&bytes[used..], offset + used as u64);
            if matches!(self.position, Position::Broken) {
                return bytes.len();
            }
            if !self.settle_dialect(rest, offset, is_last, watcher, report) {
                break;
            }
            let (length, fault) = self.read_undisputed(rest, offset, watcher, report);
            used += length;
            match fault {
                Some(error) => {
                    self.report_fault(&rest[length..], offset + length as u64, &error, report);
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

    /// Accounts for the last `bytes` before the stream stops.
    pub(super) fn stop(
        &mut self,
        bytes: &[u8],
        offset: u64,
        stop: Stop,
        watcher: &mut Watcher,
        report: &mut Report,
    ) {
        let used = self.read(bytes, offset, true, watcher, report);
        let (rest, offset) = (&bytes[used..], offset + used as u64);
        if let (Stop::Closed, Err(error)) = (stop, self.decoder.finish(rest)) {
            self.report_fault(rest, offset, &error, report);
        } else if let Some(finding) = stop.finding(F::DIRECTION, offset, rest.len()) {
            report.finding(&finding);
        }
        if !matches!(self.position, Position::Broken) {
            self.position = Position::Lost(Search::default());
            self.history = History::default();
            self.follow_detector();
        }
    }

    /// Returns false if the packet at the front has to wait for more bytes.
    fn settle_dialect(
        &mut self,
        bytes: &[u8],
        offset: u64,
        is_last: bool,
        watcher: &mut Watcher,
        report: &mut Report,
    ) -> bool {
        if !self.disputed[usize::from(bytes[0])] || self.judged == Some(offset) {
            return true;
        }
        let Progress::Tried(evidence) = self.detector.judge(bytes, offset, is_last) else {
            self.position = Position::LookingAhead;
            return false;
        };
        (self.position, self.judged) = (Position::AtBoundary, Some(offset));
        self.follow_detector();
        let Some(evidence) = evidence else {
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
        self.decoder = Decoder::new(self.forced.unwrap_or(self.detector.likeliest()));
        self.disputed = [false; 256];
        if F::DIRECTION == Direction::Clientbound && self.better_dialect().is_none() {
            for &id in self.detector.disputed_ids() {
                self.disputed[usize::from(id)] = true;
            }
        }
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
        bytes: &[u8],
        offset: u64,
        watcher: &mut Watcher,
        report: &mut Report,
    ) -> (usize, Option<Error>) {
        let dialect = self.decoder.dialect();
        let Self {
            decoder,
            disputed,
            history,
            ..
        } = self;
        if let Some(counts) = report.beta_counts(F::DIRECTION) {
            return split(decoder, disputed, bytes, |packet, _| {
                counts.add(packet[0], packet.len())
            });
        }
        split(decoder, disputed, bytes, |packet, start| {
            let offset = offset + start as u64;
            history.push(offset, packet_name(F::DIRECTION, packet[0]), packet.len());
            watcher.show(F::DIRECTION, dialect, packet, offset, report);
        })
    }

    #[cold]
    fn report_fault(&self, bytes: &[u8], offset: u64, error: &Error, report: &mut Report) {
        let dialect = self.decoder.dialect();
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
            before: self.history.packets(),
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

/// Calls `visit` with each packet and its start. Returns the bytes used, and the fault behind them.
#[inline(always)]
fn split<F: Flow>(
    decoder: &mut Decoder<F>,
    disputed: &[bool; 256],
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
