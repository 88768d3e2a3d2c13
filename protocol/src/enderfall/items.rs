//! The array of shown stacks.

use super::envelope::{Header, Magic};
use super::{BUDGET, Spec};
use crate::wire::{Blob, I32, List, Parsed, Sink, Slot, Trace, Verdict};
use crate::{ErrorKind, IntoOwned, Layout};

/// Every declared slot, ascending, in at most 32,000 bytes.
#[derive(Clone, Debug, PartialEq, Eq, Default, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Items<'a>(pub List<'a, ShownStack<'a>>);

/// One slot of [`Items`].
#[derive(Clone, Debug, PartialEq, Eq, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct ShownStack<'a> {
    /// The slot of the block's inventory.
    pub slot: Slot,
    /// No bytes for an empty slot. Otherwise the game's own encoding, which decoding does not look
    /// into: [`read_stack`](super::read_stack) does.
    #[wire(form = I32)]
    pub stack: Blob<'a>,
}

impl ShownStack<'_> {
    const HEADER_SIZE: usize = 5;
}

impl<'a> Layout<'a, &Spec> for Items<'a> {
    const NAME: &'static str = "items";

    #[inline]
    fn parse(input: &'a [u8], spec: &Spec, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let slots = spec.slots();
        let (body, _) = Header::parse(input, (Magic::ITEMS, slots.len()), trace)?;
        let mut rest = body;
        for (index, slot) in slots.iter().enumerate() {
            let is_next = |shown: &ShownStack<'_>| ErrorKind::ensure_equal(shown.slot.0, slot.0);
            (rest, _) = trace.element(index, rest, |trace| {
                trace.checked_field("", rest, (), is_next)
            })?;
        }
        if let Err(kind) = ErrorKind::ensure_at_most(input.len() - rest.len(), BUDGET, "bytes") {
            return trace.refuse(input, kind);
        }
        let checked = &body[..body.len() - rest.len()];
        Ok((rest, Self(List::from_checked(checked, slots.len(), ())?)))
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
