//! Works out the dialect from the traffic.

use alloc::vec::Vec;
use core::{cmp::Reverse, fmt, task::Poll};

use nom::Needed;

use super::{Clientbound, DEFAULT_PACKET_LIMIT, Dialect};
use crate::Layout;
use crate::wire::{Quiet, Tagged};

const KEEP_ALIVE: u8 = 0x00;
/// A trial ends after this many packets other than keep-alives, or this many bytes.
const TRIAL_PACKETS: usize = 32;
const TRIAL_BYTES: usize = 1 << 20;
/// Up to this size, every new byte brings a new trial, so that a live peer is not kept waiting.
const EAGER_BYTES: usize = 1024;
/// One keep-alive can be real. This many more than in another reading are not.
const STRAY_KEEP_ALIVES: usize = 2;

const fn id_set(mut ids: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    while let [id, rest @ ..] = ids {
        (set[*id as usize], ids) = (true, rest);
    }
    set
}

/// The dialects that a server's traffic has not ruled out.
///
/// They agree up to the first packet that RetroAPI lays out differently. There each is tried on
/// what follows. A wrong one either fails, or takes RetroAPI's empty flags and tables for
/// keep-alives, which a server sends only when it has nothing else to say.
///
/// ```
/// use mobwire::beta::{Detector, Dialect};
///
/// // Three empty slots, each with RetroAPI's flag behind it.
/// let bytes = [0x67, 0xff, 0xff, 0xff, 0xff, 0xff, 0].repeat(3);
/// let mut detector = Detector::new();
/// assert!(detector.disputed()[usize::from(bytes[0])]);
/// assert!(detector.judge(&bytes, 0, true).is_ready());
/// assert_eq!(detector.likeliest(), Dialect::RetroApi);
/// ```
#[derive(Clone, Debug)]
pub struct Detector {
    /// The likeliest first. Never empty.
    candidates: Vec<Dialect>,
    /// Trials are spaced out, so that together they take linear time.
    next_trial: usize,
}

/// Why a [`Detector`] ruled a dialect out, as a sentence.
#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    loser: Trial,
    best: Trial,
    id: u8,
    offset: u64,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            loser,
            best,
            offset,
            ..
        } = self;
        let name = Clientbound::name_of(self.id).unwrap_or_default();
        write!(f, "read as {}, the {name} at byte {offset} ", loser.dialect)?;
        if loser.has_strays_beside(best) && loser.outcome != Outcome::Failed {
            let strays = loser.keep_alives - best.keep_alives;
            write!(
                f,
                "and the packets after it leave {strays} stray zero bytes"
            )
        } else {
            f.write_str("puts the stream out of step")
        }
    }
}

impl Default for Detector {
    fn default() -> Self {
        Self::new()
    }
}

impl Detector {
    /// One that allows every dialect.
    pub fn new() -> Self {
        Self {
            candidates: Dialect::ALL.into(),
            next_trial: 0,
        }
    }

    /// The dialect to read in.
    pub fn likeliest(&self) -> Dialect {
        self.candidates[0]
    }

    /// Whether the traffic has not ruled `dialect` out.
    pub fn allows(&self, dialect: Dialect) -> bool {
        self.candidates.contains(&dialect)
    }

    /// By packet id, whether the dialects that are left lay it out differently.
    pub fn disputed(&self) -> &'static [bool; 256] {
        match self.candidates.len() {
            1 => &[false; 256],
            _ if self.allows(Dialect::Vanilla) => {
                &const { id_set(&[0x15, 0x33, 0x34, 0x35, 0x67, 0x68]) }
            }
            _ => &const { id_set(&[0x33]) },
        }
    }

    /// Tries the dialects on `bytes`, which start with a disputed packet at `offset` in the stream.
    /// It is pending while it needs more of them, and never if they are the last.
    pub fn judge(&mut self, bytes: &[u8], offset: u64, is_last: bool) -> Poll<Option<Evidence>> {
        let is_all = is_last || bytes.len() >= TRIAL_BYTES;
        if !is_all && bytes.len() < self.next_trial {
            return Poll::Pending;
        }
        self.next_trial = bytes.len() + bytes.len().saturating_sub(EAGER_BYTES) / 2 + 1;
        let window = &bytes[..bytes.len().min(TRIAL_BYTES)];
        let trial = |&dialect| Trial::run(dialect, window, is_all);
        let mut trials: Vec<Trial> = self.candidates.iter().map(trial).collect();
        trials.sort_by_key(|trial| Reverse(trial.score()));
        let best = trials[0];
        let is_settled = |trial: &Trial| {
            trial.is_beaten_by(&best)
                || trial.reads_like(&best)
                || trial.is_over() && best.is_over()
        };
        if !is_all && (best.packets < 2 && !best.is_over() || !trials.iter().all(is_settled)) {
            return Poll::Pending;
        }

        let (beaten, kept): (Vec<_>, Vec<_>) = trials
            .into_iter()
            .partition(|trial| trial.is_beaten_by(&best));
        self.candidates = kept.iter().map(|trial| trial.dialect).collect();
        self.next_trial = 0;
        let loser = beaten.into_iter().min_by_key(|loser| loser.dialect as u8);
        Poll::Ready(loser.map(|loser| Evidence {
            loser,
            best,
            id: bytes[0],
            offset,
        }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Passed,
    Failed,
    /// It waits for the rest of a packet, which may be one that it has imagined.
    Waiting,
}

#[derive(Clone, Copy, Debug)]
struct Trial {
    dialect: Dialect,
    outcome: Outcome,
    packets: usize,
    keep_alives: usize,
    reach: usize,
}

impl Trial {
    fn run(dialect: Dialect, bytes: &[u8], is_all: bool) -> Self {
        let (mut packets, mut keep_alives, mut reach) = (0, 0, 0);
        let outcome = loop {
            if packets == TRIAL_PACKETS || is_all && reach == bytes.len() {
                break Outcome::Passed;
            }
            match Clientbound::parse(&bytes[reach..], dialect, &mut Quiet) {
                Ok((rest, _)) => {
                    match bytes[reach] {
                        KEEP_ALIVE => keep_alives += 1,
                        _ => packets += 1,
                    }
                    reach = bytes.len() - rest.len();
                }
                Err(nom::Err::Incomplete(Needed::Size(size)))
                    if size.get() > DEFAULT_PACKET_LIMIT =>
                {
                    break Outcome::Failed;
                }
                Err(nom::Err::Incomplete(_)) if !is_all => break Outcome::Waiting,
                Err(_) => break Outcome::Failed,
            }
        };
        Self {
            dialect,
            outcome,
            packets,
            keep_alives,
            reach,
        }
    }

    fn is_over(&self) -> bool {
        self.outcome != Outcome::Waiting
    }

    fn score(&self) -> (bool, isize) {
        let has_passed = self.outcome == Outcome::Passed;
        let packets = if has_passed { 0 } else { self.packets as isize };
        (has_passed, packets - self.keep_alives as isize)
    }

    fn reads_like(&self, other: &Self) -> bool {
        (self.reach, self.packets, self.keep_alives)
            == (other.reach, other.packets, other.keep_alives)
    }

    fn has_strays_beside(&self, best: &Self) -> bool {
        self.keep_alives >= best.keep_alives + STRAY_KEEP_ALIVES
    }

    fn is_beaten_by(&self, best: &Self) -> bool {
        let is_comparable = self.reach == best.reach || self.is_over() && best.is_over();
        let falls_behind = match self.outcome {
            Outcome::Passed => false,
            Outcome::Failed => best.outcome == Outcome::Passed || best.packets > self.packets + 1,
            Outcome::Waiting => best.packets > self.packets + TRIAL_PACKETS / 2,
        };
        falls_behind || is_comparable && self.has_strays_beside(best)
    }
}
