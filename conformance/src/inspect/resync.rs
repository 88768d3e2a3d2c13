//! Finds where packets start in bytes that begin at no known boundary.
//!
//! Almost any byte can pass for the start of a packet, so every offset is tried, and the run with
//! the most packets that a real peer would send wins.

use std::cmp::Reverse;

use mobwire::wire::Direction;

use super::report::Report;
use super::stream::{Backoff, Pending};

/// The score that proves a run real.
const CONVINCING: i32 = 16;
/// The score that will do for a run which stops exactly where the bytes do.
const SUFFICIENT_AT_END: i32 = 3;

/// Gives the length of the packet at the front, and what it adds to the score of its run.
pub(super) trait Weigh: Fn(&[u8]) -> Option<(usize, i32)> {}
impl<F: Fn(&[u8]) -> Option<(usize, i32)>> Weigh for F {}

/// Packets that follow each other without a fault.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub(super) start: u32,
    pub(super) end: u32,
    /// Up for each likely packet, down for each unlikely one.
    pub(super) score: i32,
    pub(super) packets: u32,
}

impl Run {
    /// The run from the first byte.
    pub(super) fn from_start(bytes: &[u8], weigh: impl Weigh) -> Self {
        let mut run = Self::default();
        while let Some((length, weight)) = weigh(&bytes[run.end as usize..]) {
            run.end += length as u32;
            run.score += weight;
            run.packets += 1;
        }
        run
    }

    /// The earliest run that is convincing, or that fills the last bytes of a stream.
    pub(super) fn find(bytes: &[u8], is_last: bool, weigh: impl Weigh) -> Option<Self> {
        let empty = |at| Self {
            start: at,
            end: at,
            ..Self::default()
        };
        let mut runs: Vec<Self> = (0..=bytes.len() as u32).map(empty).collect();
        for start in (0..bytes.len()).rev() {
            if let Some((length, weight)) = weigh(&bytes[start..]) {
                let rest = runs[start + length];
                runs[start] = Self {
                    start: start as u32,
                    end: rest.end,
                    score: rest.score + weight,
                    packets: rest.packets + 1,
                };
            }
        }
        let fills = |run: &Self| {
            is_last && run.start == 0 && run.end as usize == bytes.len() && run.score > 0
        };
        let end = runs
            .iter()
            .find(|run| fills(run) || run.is_convincing(bytes, is_last))?
            .end;
        // A false packet can leap into the true run, but then skips true packets that count. Among
        // equals, a segment's first byte is the likeliest start.
        let rank = |run: &Self| (run.score, run.start == 0, Reverse(run.packets), run.start);
        runs.into_iter()
            .filter(|run| run.end == end)
            .max_by_key(rank)
    }

    /// An idle Beta client repeats `0a 01`, but so does many another protocol.
    pub(super) fn is_varied(&self) -> bool {
        self.end - self.start > 2 * self.packets
    }

    /// Whether this run in `bytes` is too long for chance.
    pub(super) fn is_convincing(&self, bytes: &[u8], is_last: bool) -> bool {
        let is_at_end = is_last && self.end as usize == bytes.len();
        self.score
            >= if is_at_end {
                SUFFICIENT_AT_END
            } else {
                CONVINCING
            }
    }
}

/// The search for the first boundary in bytes that start within a packet.
#[derive(Default)]
pub(super) struct Search {
    backoff: Backoff,
    given_up: u64,
}

impl Search {
    /// How many bytes are searched at once.
    const WINDOW: usize = 256 << 10;

    /// Gives the boundary if `find` has one, and else the number of bytes that are past hope.
    pub(super) fn run(
        &mut self,
        direction: Direction,
        pending: Pending,
        mut find: impl FnMut(&[u8], bool) -> Option<usize>,
        report: &mut Report,
    ) -> Result<usize, usize> {
        let (bytes, offset, is_last) = (pending.bytes, pending.offset, pending.is_last());
        if !is_last && !self.backoff.is_due(bytes.len()) {
            return Err(0);
        }
        let mut start = 0;
        let found = loop {
            let rest = &bytes[start..];
            let is_all = rest.len() <= Self::WINDOW;
            match find(&rest[..rest.len().min(Self::WINDOW)], is_last && is_all) {
                Some(found) => break Ok(start + found),
                None if is_all => break Err(if is_last { bytes.len() } else { start }),
                None => {
                    start += Self::WINDOW / 2;
                    self.backoff = Backoff::default();
                }
            }
        };
        let (Ok(used) | Err(used)) = found;
        self.given_up += used as u64;
        let (skipped, end) = (self.given_up, offset + used as u64);
        match found {
            Ok(_) if skipped > 0 => report.note(format_args!(
                "{direction}: skipped {skipped} bytes to the first whole packet, at byte {end}"
            )),
            Err(_) if is_last && skipped > 0 => report.note(format_args!(
                "{direction}: found no run of packets in the {skipped} bytes before byte {end}"
            )),
            _ => {}
        }
        if is_last {
            *self = Self::default();
        }
        found
    }
}
