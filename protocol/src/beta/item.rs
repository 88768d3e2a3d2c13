//! Item stacks.

use crate::wire::{Parsed, Quiet, Sink, Trace, Verdict};
use crate::{ErrorKind, Layout, model};

/// A stack of items. Its id is not looked up.
#[model]
#[derive(Copy, Default, Layout)]
pub struct Item {
    /// The kind of item.
    pub id: i16,
    /// The size of the stack.
    pub count: i8,
    /// Its wear or variant.
    pub damage: i16,
}

/// The form of an inventory slot: a negative id is an empty one, and nothing follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::IntoOwned)]
pub struct ItemSlot;

const EMPTY: i16 = -1;

impl<'a> Layout<'a, ItemSlot> for Option<Item> {
    #[inline(always)]
    fn parse(input: &'a [u8], _: ItemSlot, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, id) = i16::parse(input, (), &mut Quiet)?;
        if id < 0 {
            return Ok((rest, None));
        }
        Item::parse(input, (), trace).map(|(rest, item)| (rest, Some(item)))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, _: ItemSlot) -> Verdict {
        let Some(item) = self else {
            return EMPTY.write(out, ());
        };
        ErrorKind::ensure(
            item.id >= 0,
            "a negative item id would be read as an empty slot",
        )?;
        item.write(out, ())
    }
}
