//! The compounds of a list mostly have the same keys in the same order.
//!
//! An entry that starts with the bytes of one already checked needs no second check. And as its
//! size is then known in advance, the processor need not wait for one length to find the next.

use super::{kind, step::Step};
use crate::wire::mutf8;

/// An entry's type and key.
type Head = u64;

/// The first entries of a compound that hold a number or a string under a short key.
pub(super) struct Memo {
    entries: [Checked; 4],
    next: usize,
}

#[derive(Clone, Copy)]
struct Checked {
    head: Head,
    mask: Head,
    /// Of the head and, for a number, the payload.
    size: u8,
}

impl Memo {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let matches_nothing = Checked {
            head: 1,
            mask: 0,
            size: 0,
        };
        Self {
            entries: [matches_nothing; 4],
            next: 0,
        }
    }

    /// Notes the checked entry at the front of `entry`.
    #[inline(always)]
    pub(super) fn note(&mut self, entry: &[u8], head_size: usize, step: Step<'_>) {
        let number_size = match step {
            Step::Number { size } => size,
            Step::String { .. } => 0,
            _ => return,
        };
        if let Some(checked) = self.entries.get_mut(self.next)
            && let Some(&bytes) = entry.first_chunk()
            && let Some(spare) = size_of::<Head>().checked_sub(head_size)
        {
            let mask = Head::MAX >> (8 * spare);
            *checked = Checked {
                head: Head::from_le_bytes(bytes) & mask,
                mask,
                size: (head_size + number_size) as u8,
            };
            self.next += 1;
        }
    }

    /// At the start of a compound: what follows the entries that it shares with the last one.
    #[inline(always)]
    pub(super) fn skip_repeats<'a>(&mut self, mut input: &'a [u8]) -> &'a [u8] {
        self.next = 0;
        while let Some(rest) = self
            .entries
            .get(self.next)
            .and_then(|checked| checked.skip(input))
        {
            input = rest;
            self.next += 1;
        }
        input
    }
}

impl Checked {
    #[inline(always)]
    fn skip<'a>(&self, entry: &'a [u8]) -> Option<&'a [u8]> {
        if Head::from_le_bytes(*entry.first_chunk()?) & self.mask != self.head {
            return None;
        }
        let rest = entry.get(self.size.into()..)?;
        if self.head as u8 != kind::STRING {
            return Some(rest);
        }
        mutf8::parse(rest).ok().map(|(rest, _)| rest)
    }
}
