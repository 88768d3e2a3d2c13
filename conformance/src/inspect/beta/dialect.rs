//! Works out the dialect from the traffic.
//!
//! The dialects agree up to the first packet that RetroAPI lays out differently. There each is
//! tried on what follows. A wrong one either fails, or takes RetroAPI's empty flags and tables for
//! keep-alives, which a server sends only when it has nothing else to say.

use std::cmp::Reverse;

use mobwire::beta::{Clientbound, Dialect};
use mobwire::wire::Tagged;

use super::walk::{Step, step};
use crate::inspect::stream::Backoff;

const KEEP_ALIVE: u8 = 0x00;
/// A trial ends after this many packets other than keep-alives, or this many bytes.
const TRIAL_PACKETS: usize = 32;
const TRIAL_BYTES: usize = 1 << 20;
/// One keep-alive can be real. This many more than in another reading are not.
const STRAY_KEEP_ALIVES: usize = 2;

/// By packet id, whether it is in the set.
pub(crate) type IdSet = [bool; 256];
pub(super) const NO_IDS: IdSet = id_set(&[]);

const fn id_set(mut ids: &[u8]) -> IdSet {
    let mut set = [false; 256];
    while let [id, rest @ ..] = ids {
        (set[*id as usize], ids) = (true, rest);
    }
    set
}

/// The dialects that the traffic has not ruled out.
pub(crate) struct Detector {
    /// The likeliest first. Never empty.
    candidates: Vec<Dialect>,
    backoff: Backoff,
}

pub(crate) enum Progress {
    NeedsMore,
    /// With the evidence, if a dialect was ruled out.
    Tried(Option<String>),
}

impl Detector {
    pub(crate) fn new() -> Self {
        Self {
            candidates: Dialect::ALL.into(),
            backoff: Backoff::default(),
        }
    }

    pub(crate) fn likeliest(&self) -> Dialect {
        self.candidates[0]
    }

    pub(crate) fn allows(&self, dialect: Dialect) -> bool {
        self.candidates.contains(&dialect)
    }

    /// The ids of the packets that the candidates lay out differently.
    pub(crate) fn disputed(&self) -> &'static IdSet {
        match self.candidates.len() {
            1 => &NO_IDS,
            _ if self.allows(Dialect::Vanilla) => {
                &const { id_set(&[0x15, 0x33, 0x34, 0x35, 0x67, 0x68]) }
            }
            _ => &const { id_set(&[0x33]) },
        }
    }

    /// Tries the candidates on `bytes`, which start with a disputed packet at `offset`.
    pub(crate) fn judge(&mut self, bytes: &[u8], offset: u64, is_last: bool) -> Progress {
        let is_all = is_last || bytes.len() >= TRIAL_BYTES;
        if !is_all && !self.backoff.is_due(bytes.len()) {
            return Progress::NeedsMore;
        }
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
            return Progress::NeedsMore;
        }

        let (beaten, kept): (Vec<_>, Vec<_>) = trials
            .into_iter()
            .partition(|trial| trial.is_beaten_by(&best));
        self.candidates = kept.iter().map(|trial| trial.dialect).collect();
        self.backoff = Backoff::default();
        let name = Clientbound::name_of(bytes[0]).unwrap_or_default();
        Progress::Tried(
            beaten
                .iter()
                .min_by_key(|loser| loser.dialect as u8)
                .map(|loser| {
                    format!(
                        "read as {}, the {name} at byte {offset} {}",
                        loser.dialect,
                        loser.flaw(&best)
                    )
                }),
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Passed,
    Failed,
    /// It waits for the rest of a packet, which may be one that it has imagined.
    Waiting,
}

#[derive(Clone, Copy)]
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
            match step::<Clientbound>(&bytes[reach..], dialect) {
                Step::Packet(_, length) => {
                    *(if bytes[reach] == KEEP_ALIVE {
                        &mut keep_alives
                    } else {
                        &mut packets
                    }) += 1;
                    reach += length;
                }
                Step::Unfinished if !is_all => break Outcome::Waiting,
                Step::Unfinished | Step::Fault => break Outcome::Failed,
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

    fn flaw(&self, best: &Self) -> String {
        if self.has_strays_beside(best) && self.outcome != Outcome::Failed {
            let strays = self.keep_alives - best.keep_alives;
            format!("and the packets after it leave {strays} stray zero bytes")
        } else {
            "puts the stream out of step".into()
        }
    }
}
