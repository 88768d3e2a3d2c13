//! One viewer's part of a tick.

use alloc::vec::Vec;
use core::{cell::OnceCell, iter::FusedIterator, ops::Range};

use bytes::Bytes;

use crate::wire::Buffer;

/// What one viewer gets from a tick: runs of whole packets, in the order in which to send them.
///
/// The runs keep at most twice their length in memory, so a queue of them holds near what it counts.
/// A viewer that gets most of the tick's bytes shares them with the others, and any other gets a
/// copy of its own packets.
#[derive(Clone, Debug)]
#[must_use = "a viewer that misses these packets is out of step for good"]
pub struct Delivery<'p> {
    pub(super) tick: &'p [u8],
    /// `tick`, once a viewer has asked to keep it.
    pub(super) kept: &'p OnceCell<Bytes>,
    pub(super) parts: &'p [Range<usize>],
    pub(super) shares: OnceCell<bool>,
}

impl Delivery<'_> {
    /// Appends all the packets to `out`.
    #[inline]
    pub fn write_to(self, out: &mut impl Buffer) {
        self.runs().for_each(|run| out.put(run));
    }

    /// The runs, borrowed.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = &[u8]> {
        self.parts.iter().map(|part| &self.tick[part.clone()])
    }

    fn size(&self) -> usize {
        self.parts.iter().map(Range::len).sum()
    }

    fn shares(&self) -> bool {
        let handles = size_of::<Bytes>() * self.parts.len().saturating_sub(1);
        *(self.shares).get_or_init(|| self.tick.len() + handles <= 2 * self.size())
    }
}

impl Iterator for Delivery<'_> {
    type Item = Bytes;

    fn next(&mut self) -> Option<Bytes> {
        let (part, rest) = self.parts.split_first()?;
        if self.shares() {
            self.parts = rest;
            let kept = self.kept.get_or_init(|| Bytes::copy_from_slice(self.tick));
            return Some(kept.slice(part.clone()));
        }
        let mut own = Vec::with_capacity(self.size());
        self.clone().write_to(&mut own);
        self.parts = &[];
        Some(own.into())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let most = if self.shares() { usize::MAX } else { 1 };
        let runs = self.parts.len().min(most);
        (runs, Some(runs))
    }
}

impl ExactSizeIterator for Delivery<'_> {}

impl FusedIterator for Delivery<'_> {}
