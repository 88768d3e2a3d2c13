//! An observer's copy of an entity's tracked values.

use alloc::vec::Vec;

use super::{Cause, Family, Refusal, Schema, Update, refusal::Checked};
use crate::wire::{IntoOwned, Slot};

/// The tracked values of an entity of any type. A slot keeps the type with which it first came.
///
/// To know the types in advance, start from a [`Store`](super::Store)'s
/// [`values`](super::Store::values).
#[derive(Clone, Debug, PartialEq)]
pub struct Replica<F: Family> {
    /// By ascending slot, so at most 256.
    pub(super) entries: Vec<F::Entry<'static>>,
}

impl<F: Family> Replica<F> {
    /// One that has seen nothing.
    pub const fn new() -> Self {
        Self {
            entries: Vec::new(),
        }
    }

    /// Applies a list, whole or not at all. An entry of the wrong type for its slot refuses the list.
    /// Of a repeated slot the last counts.
    pub fn apply(&mut self, update: &impl Update<F>) -> Result<(), Refusal<F>> {
        // A list can bring a new slot twice, under two types.
        let (mut new_types, mut next) = (None, 0);
        let checked = Checked::new(
            update,
            #[inline(always)]
            |slot, value| {
                let expected = match self.search_from(&mut next, slot) {
                    Ok(index) => F::type_of(F::parts(&self.entries[index]).1),
                    Err(_) => first_type::<F>(&mut new_types, slot, value),
                };
                Cause::ensure_type(expected, value)
            },
        )?;
        next = 0;
        checked.commit(
            #[inline(always)]
            |slot, value| match self.search_from(&mut next, slot) {
                Ok(index) => F::assign(F::value_mut(&mut self.entries[index]), value),
                Err(index) => self.insert(index, slot, value),
            },
        );
        Ok(())
    }

    #[cold]
    fn insert(&mut self, index: usize, slot: Slot, value: &F::Value<'_>) {
        self.entries
            .insert(index, F::entry(slot, value.clone().into_owned()));
    }

    /// Lists mostly ascend, so the entry after the last one found is tried first.
    #[inline(always)]
    fn search_from(&self, next: &mut usize, slot: Slot) -> Result<usize, usize> {
        let index = match self.entries.get(*next) {
            Some(entry) if F::parts(entry).0 == slot => *next,
            _ => self.search(slot)?,
        };
        *next = index + 1;
        Ok(index)
    }

    /// The value in `slot`.
    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&F::Value<'static>> {
        self.search(slot)
            .ok()
            .map(|index| F::parts(&self.entries[index]).1)
    }

    /// The values as the fields of a schema. A slot that has not come keeps its default.
    pub fn read<S: Schema<Family = F> + Default>(&self) -> Result<S, Refusal<F>> {
        let mut schema = S::default();
        schema.apply(self).map(|()| schema)
    }

    /// Every entry, by ascending slot.
    #[inline]
    pub fn entries(&self) -> &[F::Entry<'static>] {
        &self.entries
    }

    #[inline]
    pub(super) fn search(&self, slot: Slot) -> Result<usize, usize> {
        self.entries
            .binary_search_by_key(&slot, |entry| F::parts(entry).0)
    }
}

/// The type with which a new slot first comes in a list.
#[cold]
fn first_type<F: Family>(
    seen: &mut Option<[Option<F::ValueType>; 256]>,
    slot: Slot,
    value: &F::Value<'_>,
) -> F::ValueType {
    *seen.get_or_insert([None; 256])[usize::from(slot.0)].get_or_insert(F::type_of(value))
}

impl<F: Family> Default for Replica<F> {
    fn default() -> Self {
        Self::new()
    }
}

impl<F: Family> Update<F> for Replica<F> {
    fn try_each<E>(
        &self,
        mut visit: impl FnMut(Slot, &F::Value<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.entries
            .iter()
            .map(F::parts)
            .try_for_each(|(slot, value)| visit(slot, value))
    }
}
