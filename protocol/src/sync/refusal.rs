//! Why tracked values were refused, and the one step through which a replica changes.

use core::fmt;

use super::{Family, Update};
use crate::ErrorKind;
use crate::wire::{EntityId, Slot};

/// A tracked value, or a whole list, was refused. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal<F: Family> {
    /// The entity, if the update named it.
    pub entity: Option<EntityId>,
    /// The slot at fault.
    pub slot: Slot,
    /// What was wrong.
    pub cause: Cause<F>,
}

/// What was wrong with a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause<F: Family> {
    /// The slot holds another type.
    WrongType {
        /// The type that it holds.
        expected: F::ValueType,
        /// The type that came.
        found: F::ValueType,
    },
    /// The value is of the right type, but the schema's field cannot hold it.
    Unfit(ErrorKind),
    /// The list cannot be read from this slot on.
    Unreadable,
    /// A store has no such slot.
    Undeclared,
    /// A store has this slot already.
    DeclaredTwice,
    /// The value could not be sent in this slot.
    Unsendable(ErrorKind),
}

impl<F: Family> Cause<F> {
    pub(super) fn at(self, slot: Slot) -> Refusal<F> {
        Refusal {
            entity: None,
            slot,
            cause: self,
        }
    }

    #[inline]
    pub(super) fn ensure_type(expected: F::ValueType, value: &F::Value<'_>) -> Result<(), Self> {
        let found = F::type_of(value);
        if found == expected {
            Ok(())
        } else {
            Err(Self::WrongType { expected, found })
        }
    }
}

impl<F: Family> fmt::Display for Refusal<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(entity) = self.entity {
            write!(f, "entity {entity}, ")?;
        }
        write!(f, "slot {}: ", self.slot)?;
        match self.cause {
            Cause::WrongType { expected, found } => write!(f, "found {found}, expected {expected}"),
            Cause::Unreadable => {
                f.write_str("its value cannot be sized, so the list is incomplete")
            }
            Cause::Undeclared => f.write_str("not declared"),
            Cause::DeclaredTwice => f.write_str("declared twice"),
            Cause::Unfit(kind) | Cause::Unsendable(kind) => write!(f, "{kind}"),
        }
    }
}

impl<F: Family> core::error::Error for Refusal<F> {}

/// An update in which every entry has passed. Only this can be committed.
pub(super) struct Checked<'u, U>(&'u U);

impl<'u, U> Checked<'u, U> {
    #[inline(always)]
    pub(super) fn new<F: Family>(
        update: &'u U,
        mut check: impl FnMut(Slot, &F::Value<'_>) -> Result<(), Cause<F>>,
    ) -> Result<Self, Refusal<F>>
    where
        U: Update<F>,
    {
        let refuse = |slot, cause| Refusal {
            entity: update.entity(),
            slot,
            cause,
        };
        if let Some(slot) = update.unreadable_from() {
            return Err(refuse(slot, Cause::Unreadable));
        }
        update.try_each(
            #[inline(always)]
            |slot, value| check(slot, value).map_err(|cause| refuse(slot, cause)),
        )?;
        Ok(Self(update))
    }

    #[inline(always)]
    pub(super) fn commit<F: Family>(self, set: impl FnMut(Slot, &F::Value<'_>))
    where
        U: Update<F>,
    {
        self.0.for_each(set);
    }
}
