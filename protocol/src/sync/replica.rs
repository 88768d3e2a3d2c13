//! An observer's copy of an entity's tracked values.

use alloc::vec::Vec;

use super::{Family, Refusal, Schema, Update, refusal::Checked};
use crate::wire::Slot;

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
        let mut new_types = None;
        let checked = Checked::new(update, |slot, value| match self.get(slot) {
            Some(held) => Some(F::type_of(held)),
            None => {
                let new_types = new_types.get_or_insert([None; 256]);
                Some(*new_types[usize::from(slot.0)].get_or_insert(F::type_of(value)))
            }
        })?;
        checked.commit(|slot, value| match self.search(slot) {
            Ok(index) => F::assign(F::value_mut(&mut self.entries[index]), value),
            Err(index) => self
                .entries
                .insert(index, F::entry(slot, F::to_owned(value))),
        });
        Ok(())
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
