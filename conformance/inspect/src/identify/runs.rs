//! Finds where packets start in bytes that begin at no known boundary.
//!
//! Almost any byte can pass for the start of a packet, so every offset is tried, and the run with
//! the most packets that a real peer would send wins.

use std::cell::OnceCell;
use std::cmp::Reverse;

/// The most bytes that are searched at once for a stream's next packet.
pub(crate) const WINDOW: usize = 256 << 10;
/// The score that proves a run real.
const CONVINCING: i32 = 16;
/// The score that will do for a run which stops exactly where the bytes do.
const SUFFICIENT_AT_END: i32 = 3;

/// Bytes are told from noise in blocks of this many.
const BLOCK: usize = 128;
/// A block of noise has 101 values, give or take 4.
const NOISY_VALUES: usize = 92;
/// No packet has more than this many bytes in front of its compressed data.
const LONGEST_HEAD: usize = 32;
/// A run ends after this many packets in a row at offsets that are not worth trying.
const UNTRIED_PACKETS: u32 = 32;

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
        while run.grow(bytes, &weigh) {}
        run
    }

    fn grow(&mut self, bytes: &[u8], weigh: &impl Weigh) -> bool {
        let Some((length, weight)) = weigh(&bytes[self.end as usize..]) else {
            return false;
        };
        (self.end, self.score, self.packets) = (
            self.end + length as u32,
            self.score + weight,
            self.packets + 1,
        );
        true
    }

    /// An idle Beta client repeats `0a 01`, but so does many another protocol.
    pub(super) fn is_varied(&self) -> bool {
        self.end - self.start > 2 * self.packets
    }
}

/// The least scores at which a run that breaks off is taken for real packets and a real fault.
#[derive(Clone, Copy)]
pub(super) struct Credible {
    /// A segment usually starts with a packet.
    pub(super) at_start: i32,
    pub(super) elsewhere: i32,
}

/// The result of a search.
#[derive(Clone, Copy)]
pub(super) struct Found {
    /// The most convincing run.
    pub(super) best: Run,
    /// Where to start reading: at the earliest run that is real, so that no fault is stepped over.
    pub(super) start: usize,
}

/// Bytes with no gap in them.
pub(crate) struct Stretch<'a> {
    pub(super) bytes: &'a [u8],
    /// Whether no more will follow.
    pub(super) is_last: bool,
    starts: OnceCell<Vec<u32>>,
}

impl<'a> Stretch<'a> {
    pub(crate) fn new(bytes: &'a [u8], is_last: bool) -> Self {
        Self {
            bytes,
            is_last,
            starts: OnceCell::new(),
        }
    }

    /// Whether a run in it is too long for chance.
    pub(super) fn is_convincing(&self, run: &Run) -> bool {
        run.score
            >= match self.is_last {
                true if run.end as usize == self.bytes.len() => SUFFICIENT_AT_END,
                true if run.start == 0 => CONVINCING / 2,
                _ => CONVINCING,
            }
    }

    /// Whether a run is more than a repeating pattern in other data, as uncompressed terrain has.
    pub(super) fn is_filled_by(&self, run: &Run) -> bool {
        let parts = if self.is_last { 8 } else { 2 };
        run.start == 0 || parts * (run.end - run.start) as usize >= self.bytes.len()
    }

    /// It finds something if a run is convincing, or fills the last bytes of a stream.
    pub(super) fn find(&self, credible: Credible, weigh: impl Weigh) -> Option<Found> {
        let runs = self.runs(weigh);
        let fills = |run: &Run| {
            self.is_last && run.start == 0 && run.end as usize == self.bytes.len() && run.score > 0
        };
        let is_credible = |run: &&Run| {
            run.score
                >= if run.start == 0 {
                    credible.at_start
                } else {
                    credible.elsewhere
                }
        };
        // A false packet can leap into the true run, but then skips true packets that count. Among
        // equals, a segment's first byte is the likeliest start.
        let best_like = |run: &Run| {
            let rank = |run: &&Run| (run.score, run.start == 0, Reverse(run.packets), run.start);
            *runs
                .iter()
                .filter(|other| other.end == run.end)
                .max_by_key(rank)
                .unwrap_or(run)
        };
        let is_final = self.is_last || self.bytes.len() == WINDOW;
        let convincing = runs
            .iter()
            .find(|run| fills(run) || self.is_convincing(run));
        let first =
            best_like(convincing.or_else(|| runs.iter().find(|run| is_final && is_credible(run)))?);
        let broken = runs
            .iter()
            .filter(is_credible)
            .find(|run| run.end <= first.start);
        let start = broken.map_or(first, best_like).start as usize;
        let best = best_like(
            runs.iter()
                .max_by_key(|run| (self.is_convincing(run), run.score))?,
        );
        Some(Found { best, start })
    }

    /// The run from each offset that is worth trying, in order.
    fn runs(&self, weigh: impl Weigh) -> Vec<Run> {
        let starts = self.starts.get_or_init(|| worth_trying(self.bytes));
        let mut runs = vec![Run::default(); starts.len()];
        for (index, &start) in starts.iter().enumerate().rev() {
            let mut run = Run {
                start,
                end: start,
                ..Run::default()
            };
            while run.packets < UNTRIED_PACKETS && run.grow(self.bytes, &weigh) {
                let reach = starts.len().min(index + 1 + (run.end - start) as usize);
                if let Ok(next) = starts[index..reach].binary_search(&run.end) {
                    let rest = runs[index + next];
                    (run.end, run.score, run.packets) =
                        (rest.end, run.score + rest.score, run.packets + rest.packets);
                    break;
                }
            }
            runs[index] = run;
        }
        runs
    }
}

/// The first offset, and those in or just before anything other than text and noise. Most other
/// traffic is one of the two, and so is most of a compressed packet.
fn worth_trying(bytes: &[u8]) -> Vec<u32> {
    let mut starts = vec![0];
    let mut add = |from: usize, to: usize| {
        let next = starts.last().map_or(0, |last| last + 1);
        starts.extend(next.max(from as u32)..to as u32);
    };
    for start in (0..bytes.len()).step_by(BLOCK) {
        let end = bytes.len().min(start + BLOCK);
        let block = &bytes[end.saturating_sub(BLOCK)..end];
        let mut has_value = [0_u8; 256];
        block
            .iter()
            .for_each(|&byte| has_value[usize::from(byte)] = 1);
        let values =
            |range: std::ops::Range<usize>| usize::from(has_value[range].iter().sum::<u8>());
        let controls = values(0..9) + values(14..32);
        if controls > 0 && values(0..256) < NOISY_VALUES {
            add(
                start.saturating_sub(BLOCK),
                bytes.len().min(end + LONGEST_HEAD),
            );
        } else if has_value[0x78] == 1 {
            let is_zlib =
                |&at: &usize| matches!(bytes[at..], [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..]);
            (start..end)
                .filter(is_zlib)
                .for_each(|at| add(at.saturating_sub(LONGEST_HEAD), at));
        }
    }
    starts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_noise_are_hardly_searched() {
        let hash = |index: u64| {
            (index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32)
                .pow(2)
                .to_le_bytes()[3]
        };
        let noise = Vec::from_iter((0..1 << 20).map(hash));
        assert!(worth_trying(&noise).len() < noise.len() / 20);
        assert_eq!(worth_trying(&[0x28; 1 << 20]), [0]);
        assert_eq!(worth_trying(&[0x1d, 0, 0, 0, 7].repeat(100)).len(), 500);
    }
}
