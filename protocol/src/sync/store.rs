//! The authority's copy of an entity's tracked values.

use alloc::vec::Vec;

use super::{Cause, Family, Refusal, Replica, Schema};
use crate::wire::{IntoOwned, Slot};

/// An entity's tracked values, with a mark on each that has changed since the last update.
///
/// It refuses a value that could not be sent, when it is set. Its lists are by ascending slot.
#[derive(Clone, Debug)]
pub struct Store<F: Family> {
    values: Replica<F>,
    /// One for each entry of `values`.
    slots: Vec<SlotState<F>>,
    /// The last update, kept for its allocation.
    outbox: Vec<F::Entry<'static>>,
}

#[derive(Clone, Debug)]
struct SlotState<F: Family> {
    default: F::Value<'static>,
    changed: bool,
}

impl<F: Family> Store<F> {
    /// One with no slots.
    pub const fn new() -> Self {
        Self {
            values: Replica::new(),
            slots: Vec::new(),
            outbox: Vec::new(),
        }
    }

    /// One with the slots of a schema, whose values are the defaults.
    pub fn from_schema(defaults: &impl Schema<Family = F>) -> Result<Self, Refusal<F>> {
        let mut store = Self::new();
        store.declare_schema_at(Slot(0), defaults).map(|()| store)
    }

    /// Adds a slot, of the type of its default.
    pub fn declare(&mut self, slot: Slot, default: &F::Value<'_>) -> Result<(), Refusal<F>> {
        let index = self.vacancy(slot, default)?;
        let default = default.clone().into_owned();
        self.values
            .entries
            .insert(index, F::entry(slot, default.clone()));
        self.slots.insert(
            index,
            SlotState {
                default,
                changed: F::STARTS_CHANGED,
            },
        );
        Ok(())
    }

    /// Adds all the slots of a schema, counted from `first`, or none of them.
    pub fn declare_schema_at(
        &mut self,
        first: Slot,
        defaults: &impl Schema<Family = F>,
    ) -> Result<(), Refusal<F>> {
        each_field(first, defaults, |slot, value| {
            self.vacancy(slot, value).map(drop)
        })?;
        each_field(first, defaults, |slot, value| self.declare(slot, value))
    }

    /// Sets one slot, and marks it if the value differs. Says whether it did.
    #[inline]
    pub fn set(&mut self, slot: Slot, value: &F::Value<'_>) -> Result<bool, Refusal<F>> {
        let Some(index) = self.difference(slot, value)? else {
            return Ok(false);
        };
        F::assign(F::value_mut(&mut self.values.entries[index]), value);
        self.slots[index].changed = true;
        Ok(true)
    }

    /// Sets every slot of a schema, or none of them.
    #[inline]
    pub fn update(&mut self, values: &impl Schema<Family = F>) -> Result<(), Refusal<F>> {
        self.update_at(Slot(0), values)
    }

    /// [`update`](Self::update), for a schema whose slots count from `first`.
    pub fn update_at(
        &mut self,
        first: Slot,
        values: &impl Schema<Family = F>,
    ) -> Result<(), Refusal<F>> {
        each_field(first, values, |slot, value| {
            self.difference(slot, value).map(drop)
        })?;
        each_field(first, values, |slot, value| self.set(slot, value).map(drop))
    }

    /// The current values.
    #[inline]
    pub fn values(&self) -> &Replica<F> {
        &self.values
    }

    /// Every entry: what a Beta spawn carries.
    #[inline]
    pub fn all(&self) -> &[F::Entry<'static>] {
        self.values.entries()
    }

    /// The entries that differ from their defaults: what a new viewer gets on modern versions.
    pub fn non_default(&self) -> impl Iterator<Item = &F::Entry<'static>> {
        let slots = self.all().iter().zip(&self.slots);
        slots
            .filter(|(entry, state)| *F::parts(entry).1 != state.default)
            .map(|(entry, _)| entry)
    }

    /// The marked entries, each with its latest value.
    pub fn changed(&self) -> impl Iterator<Item = &F::Entry<'static>> {
        let slots = self.all().iter().zip(&self.slots);
        slots.filter_map(|(entry, state)| state.changed.then_some(entry))
    }

    /// Whether [`send_changed`](Self::send_changed) has anything to give.
    #[inline]
    pub fn has_changed(&self) -> bool {
        self.slots.iter().any(|state| state.changed)
    }

    /// Gives `send` the marked entries, each with its latest value. The marks are cleared only if it
    /// succeeds, so an update that is refused can be sent again.
    pub fn send_changed<T, E>(
        &mut self,
        send: impl FnOnce(&[F::Entry<'static>]) -> Result<T, E>,
    ) -> Result<T, E> {
        self.outbox.clear();
        for (entry, state) in self.values.entries.iter().zip(&self.slots) {
            if state.changed {
                self.outbox.push(entry.clone());
            }
        }
        let sent = send(&self.outbox)?;
        (self.slots.iter_mut()).for_each(|state| state.changed = false);
        Ok(sent)
    }

    /// Where a new slot would go.
    fn vacancy(&self, slot: Slot, default: &F::Value<'_>) -> Result<usize, Refusal<F>> {
        F::check(slot, default).map_err(|kind| Cause::Unsendable(kind).at(slot))?;
        self.values
            .search(slot)
            .err()
            .ok_or(Cause::DeclaredTwice.at(slot))
    }

    /// Where `value` would go, unless it is there already.
    #[inline]
    fn difference(&self, slot: Slot, value: &F::Value<'_>) -> Result<Option<usize>, Refusal<F>> {
        let index = self
            .values
            .search(slot)
            .map_err(|_| Cause::Undeclared.at(slot))?;
        let (_, held) = F::parts(&self.values.entries[index]);
        if F::same(held, value) {
            return Ok(None);
        }
        Cause::ensure_type(F::type_of(held), value).map_err(|cause| cause.at(slot))?;
        F::check(slot, value).map_err(|kind| Cause::Unsendable(kind).at(slot))?;
        Ok(Some(index))
    }
}

impl<F: Family> Default for Store<F> {
    fn default() -> Self {
        Self::new()
    }
}

#[inline]
fn each_field<S: Schema>(
    first: Slot,
    schema: &S,
    mut visit: impl FnMut(Slot, &<S::Family as Family>::Value<'_>) -> Result<(), Refusal<S::Family>>,
) -> Result<(), Refusal<S::Family>> {
    S::FIELDS.iter().try_for_each(|field| {
        // No family has slot 255, so one past it is refused like any other that is too high.
        let slot = Slot(first.0.saturating_add(field.slot.0));
        let value = schema
            .try_get(field.slot)
            .map_err(|kind| Cause::Unsendable(kind).at(slot))?;
        value.map_or(Ok(()), |value| visit(slot, &value))
    })
}
