//! What a version of the game supplies so that the shared rules work on its tracked values.

use core::convert::Infallible;
use core::fmt::{Debug, Display};

use crate::wire::{EntityId, IntoOwned, Slot, Verdict};

/// One system of tracked values: Beta's DataTracker, or modern entity data.
pub trait Family: Copy + Debug + Eq + 'static {
    /// A value of any of its types.
    type Value<'a>: Clone + Debug + PartialEq + IntoOwned<Owned = Self::Value<'static>>;
    /// A value with its slot, as lists hold it.
    type Entry<'a>: Clone + Debug + PartialEq;
    /// Which type a value has.
    type ValueType: Copy + Debug + Display + Eq;

    /// Whether a new entity's first update lists every value.
    const STARTS_CHANGED: bool;

    /// Puts a value in a slot.
    fn entry(slot: Slot, value: Self::Value<'_>) -> Self::Entry<'_>;

    /// An entry's slot and value.
    fn parts<'e, 'a>(entry: &'e Self::Entry<'a>) -> (Slot, &'e Self::Value<'a>);

    /// An entry's value, to change.
    fn value_mut<'e>(entry: &'e mut Self::Entry<'static>) -> &'e mut Self::Value<'static>;

    /// A value's type.
    fn type_of(value: &Self::Value<'_>) -> Self::ValueType;

    /// Whether two values are equal, whatever they borrow from.
    fn same(one: &Self::Value<'_>, other: &Self::Value<'_>) -> bool;

    /// Makes `target` a copy of `source`, in the allocation that it already has.
    fn assign(target: &mut Self::Value<'static>, source: &Self::Value<'_>);

    /// Refuses a value that could not be sent in this slot.
    fn check(slot: Slot, value: &Self::Value<'_>) -> Verdict;
}

/// A Rust type that a [`Schema`](super::Schema) field can have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a tracked value of `{F}`",
    note = "use a type that is a `SlotValue`, with `'static` for any lifetime, or implement that",
    note = "for a mod's own serializer on modern versions, give its id: `#[slot(17, serializer = 256)]`"
)]
pub trait SlotValue<F: Family> {
    /// The type under which it travels.
    const TYPE: F::ValueType;

    /// The value as it travels.
    fn to_value(&self) -> F::Value<'_>;

    /// Refuses a value of [`TYPE`](Self::TYPE) that this type cannot hold, and with it the whole list.
    #[inline]
    fn check(_value: &F::Value<'_>) -> Verdict {
        Ok(())
    }

    /// Takes on `value`, which is of [`TYPE`](Self::TYPE) and has passed [`check`](Self::check).
    fn assign(&mut self, value: &F::Value<'_>);
}

/// A list of tracked values that has arrived, or a message that holds one.
pub trait Update<F: Family> {
    /// The entity that it is for, if it says.
    fn entity(&self) -> Option<EntityId> {
        None
    }

    /// The slot of the first entry that could not be read, if the list is not all there.
    fn unreadable_from(&self) -> Option<Slot> {
        None
    }

    /// Calls `visit` with each entry in order, until it fails. Every call gives the same entries.
    fn try_each<E>(&self, visit: impl FnMut(Slot, &F::Value<'_>) -> Result<(), E>)
    -> Result<(), E>;

    /// Calls `visit` with each entry in order, up to any that is [unreadable](Self::unreadable_from).
    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(Slot, &F::Value<'_>)) {
        let Ok(()) = self.try_each(
            #[inline(always)]
            |slot, value| {
                visit(slot, value);
                Ok::<(), Infallible>(())
            },
        );
    }
}
