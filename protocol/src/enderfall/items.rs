//! The array of shown stacks.

use super::envelope::{Header, Magic};
use super::{BUDGET, Spec};
use crate::wire::{Blob, I32, List, Parsed, Quiet, Sink, Slot, Trace, Verdict, finish};
use crate::{Error, ErrorKind, Layout, model};

/// Every declared slot, ascending, in at most 32,000 bytes.
#[model]
#[derive(Default)]
pub struct Items<'a>(pub List<'a, ShownStack<'a>>);

/// One slot of [`Items`].
#[model]
#[derive(Layout)]
pub struct ShownStack<'a> {
    /// The slot of the block's inventory.
    pub slot: Slot,
    /// No bytes for an empty slot. Otherwise the game's own encoding, which is not looked into:
    /// uncompressed NBT with a named root on every version.
    #[wire(form = I32)]
    pub stack: Blob<'a>,
}

impl ShownStack<'_> {
    const HEADER_SIZE: usize = 5;
}

impl<'a> Items<'a> {
    /// Checks the array and reads its stacks in one pass, where decoding and iterating take two.
    /// It is all or nothing: `step` can change only `state`, which a refusal drops.
    #[inline(always)]
    pub fn fold<S>(
        bytes: &'a [u8],
        spec: &Spec,
        mut state: S,
        step: impl Fn(&mut S, &ShownStack<'a>),
    ) -> Result<S, Error> {
        let parsed = Self::parse_visiting(bytes, spec, &mut Quiet, |shown| step(&mut state, shown));
        finish::<Self, _, _>(parsed, bytes, spec).map(|_| state)
    }

    #[inline(always)]
    fn parse_visiting(
        input: &'a [u8],
        spec: &Spec,
        trace: &mut impl Trace,
        mut visit: impl FnMut(&ShownStack<'a>),
    ) -> Parsed<'a, Self> {
        let slots = spec.slots();
        let (body, _) = Header::parse(input, (Magic::ITEMS, slots.len()), trace)?;
        let mut rest = body;
        for (index, slot) in slots.iter().enumerate() {
            let is_next = |shown: &ShownStack<'_>| ErrorKind::ensure_equal(shown.slot.0, slot.0);
            let shown;
            (rest, shown) = trace.element(
                index,
                rest,
                #[inline(always)]
                |trace| trace.checked_field("", rest, (), is_next),
            )?;
            visit(&shown);
        }
        if let Err(kind) = ErrorKind::ensure_at_most(input.len() - rest.len(), BUDGET, "bytes") {
            return trace.refuse(input, kind);
        }
        Ok((
            rest,
            Self(List::from_checked(
                &body[..body.len() - rest.len()],
                slots.len(),
                (),
            )?),
        ))
    }
}

impl<'a> Layout<'a, &Spec> for Items<'a> {
    const NAME: &'static str = "items";

    #[inline(always)]
    fn parse(input: &'a [u8], spec: &Spec, trace: &mut impl Trace) -> Parsed<'a, Self> {
        Self::parse_visiting(input, spec, trace, |_| {})
    }

    fn write(&self, out: &mut impl Sink, spec: &Spec) -> Verdict {
        let slots = spec.slots();
        Header::write_for(self.0.len(), out, (Magic::ITEMS, slots.len()))?;
        let mut size = Header::SIZE;
        self.0.try_each(|index, shown| {
            out.element(index, |out| {
                ErrorKind::ensure_equal(shown.slot.0, slots[index].0)?;
                size += ShownStack::HEADER_SIZE + shown.stack.len();
                ErrorKind::ensure_at_most(size, BUDGET, "bytes or more")?;
                shown.write(out, ())
            })
        })
    }
}
