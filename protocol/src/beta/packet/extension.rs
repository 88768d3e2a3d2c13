//! The parts of packets that RetroAPI adds or widens.

use crate::beta::Dialect;
use crate::wire::nbt::{Nbt, Root};
use crate::wire::{Blob, Exactly, Flagged, List, Parsed, Sink, Trace, Verdict};
use crate::{ErrorKind, Layout, model};

/// A stack's mod data: a compound named `retroapi:components`, if it has any.
#[model]
#[derive(Default, Layout)]
pub struct Components<'a>(#[wire(form = Flagged(Root::BETA))] pub Option<Nbt<'a>>);

/// The block ids of a [`MultiBlockChange`](super::MultiBlockChange).
#[model]
#[cfg_attr(
    feature = "serde",
    serde(untagged, expecting = "expected hex, or an array of block ids")
)]
pub enum BlockIds<'a> {
    /// One byte each, in vanilla.
    Narrow(Blob<'a>),
    /// Two bytes each, in RetroAPI's dialects.
    Wide(List<'a, u16>),
}

impl<'a> Layout<'a, (Dialect, Exactly)> for BlockIds<'a> {
    #[inline(always)]
    fn parse(
        input: &'a [u8],
        (dialect, count): (Dialect, Exactly),
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        if dialect.is_retroapi() {
            List::parse(input, count, trace).map(|(rest, ids)| (rest, Self::Wide(ids)))
        } else {
            Blob::parse(input, count, trace).map(|(rest, ids)| (rest, Self::Narrow(ids)))
        }
    }

    fn write(&self, out: &mut impl Sink, (dialect, count): (Dialect, Exactly)) -> Verdict {
        match (self, dialect.is_retroapi()) {
            (Self::Narrow(ids), false) => ids.write(out, count),
            (Self::Wide(ids), true) => ids.write(out, count),
            _ => Err(ErrorKind::Invalid {
                reason: "the block ids have another dialect's width",
            }),
        }
    }
}

/// A block id in as many bytes as the dialect gives it.
#[derive(Clone, Copy)]
pub(super) struct BlockIdWidth(pub(super) Dialect);

impl<'a> Layout<'a, BlockIdWidth> for u16 {
    #[inline(always)]
    fn parse(
        input: &'a [u8],
        BlockIdWidth(dialect): BlockIdWidth,
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        if dialect.is_retroapi() {
            return u16::parse(input, (), trace);
        }
        u8::parse(input, (), trace).map(|(rest, id)| (rest, id.into()))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, BlockIdWidth(dialect): BlockIdWidth) -> Verdict {
        if dialect.is_retroapi() {
            return self.write(out, ());
        }
        ErrorKind::ensure_within(*self, 0, u8::MAX.into())?;
        (*self as u8).write(out, ())
    }

    #[inline(always)]
    fn fixed_size(BlockIdWidth(dialect): BlockIdWidth) -> Option<usize> {
        Some(if dialect.is_retroapi() { 2 } else { 1 })
    }
}
