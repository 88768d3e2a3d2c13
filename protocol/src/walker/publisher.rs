//! The server's end.

use super::{Change, Stance, Walker};
use crate::modern::entity_data::{Entry, Modern, Value};
use crate::modern::{EntityError, EntityMut};
use crate::sync::{Cadence, Cause, Refusal, Schema, Store};
use crate::wire::{Slot, Tick};

/// The slot of [`Walker::change_code`].
const CHANGE_CODE: u8 = 6;

/// One walker's entity data on the server.
///
/// An update carries only each entry's latest value, so a change code that was set and cleared
/// between two would never be seen. The publisher holds it until it has been [sent](Self::send_changed).
#[derive(Clone, Debug)]
pub struct Publisher {
    first: Slot,
    stance: Cadence<Stance>,
    walker: Walker,
    /// Behind `walker` until a list is asked for.
    store: Store<Modern>,
}

impl Publisher {
    /// The ticks after a switch in which there is no other.
    pub const COOLDOWN: u32 = 20;

    /// A standing walker, whose slots count from `first`. `inherited` holds the entity's other values,
    /// such as its health, and may be empty. It is an error if the ten slots do not fit beside those.
    pub fn new(first: Slot, mut inherited: Store<Modern>) -> Result<Self, Refusal<Modern>> {
        let walker = Walker::default();
        inherited.declare_schema_at(first, &walker)?;
        let stance = Cadence::on_change().spaced_by(Self::COOLDOWN);
        Ok(Self {
            first,
            stance: stance.starting_from(Stance::default()),
            walker,
            store: inherited,
        })
    }

    /// Switches to the stance that the terrain calls for, unless the walker is in it or the cooldown
    /// is running. Call it each tick, and resize the hitbox when it gives a change.
    pub fn request(&mut self, now: Tick, wanted: Stance) -> Option<Change> {
        let change = Change::between(self.stance(), wanted)?;
        self.stance.offer(now, wanted).then(|| {
            self.walker.record(change);
            change
        })
    }

    /// The stance that it is in.
    pub fn stance(&self) -> Stance {
        self.stance.last().copied().unwrap_or_default()
    }

    /// Its ten values.
    pub fn walker(&self) -> &Walker {
        &self.walker
    }

    /// Sets [`Walker::attacking`].
    pub fn set_attacking(&mut self, attacking: bool) {
        self.walker.attacking = attacking;
    }

    /// Sets [`Walker::emerging`].
    pub fn set_emerging(&mut self, emerging: bool) {
        self.walker.emerging = emerging;
    }

    /// Sets [`Walker::dying`].
    pub fn set_dying(&mut self, dying: bool) {
        self.walker.dying = dying;
    }

    /// [`Store::set`], for a slot of the store that this was made with.
    pub fn set_inherited(
        &mut self,
        slot: Slot,
        value: &Value<'_>,
    ) -> Result<bool, Refusal<Modern>> {
        let offset = slot.0.checked_sub(self.first.0);
        if offset.is_some_and(|offset| usize::from(offset) < Walker::FIELDS.len()) {
            return Err(Refusal {
                entity: None,
                slot,
                cause: Cause::Undeclared,
            });
        }
        self.store.set(slot, value)
    }

    /// Gives `send` the entries for every observer, as [`Store::send_changed`] does. If it succeeds,
    /// a change code among them has gone out, and returns to 0.
    pub fn send_changed<T, E>(
        &mut self,
        send: impl FnOnce(&[Entry<'static>]) -> Result<T, E>,
    ) -> Result<T, E> {
        self.update_store();
        let sent = self.store.send_changed(send)?;
        self.walker.change_code = 0;
        Ok(sent)
    }

    /// The values that it starts with, for its [`EntityType`](crate::modern::EntityType). Call it
    /// before anything has changed.
    pub fn defaults(&self) -> Store<Modern> {
        self.store.clone()
    }

    /// Hands its values to its entity in a modern [`Publisher`](crate::modern::Publisher), which
    /// then serves every observer. Call it before each tick.
    pub fn publish(&mut self, entity: &mut EntityMut<'_>) -> Result<(), EntityError> {
        let slot = Slot(self.first.0 + CHANGE_CODE);
        let is_handed_over =
            entity.values().get(slot) == Some(&Value::Int(self.walker.change_code));
        if is_handed_over && !entity.is_unsent(slot) {
            self.walker.change_code = 0;
        }
        self.update_store();
        (self.store).send_changed(|entries| {
            (entries.iter()).try_for_each(|entry| entity.set(entry.index, &entry.value))
        })
    }

    /// The entries to send to a new observer: those that differ from their defaults.
    pub fn for_new_observer(&mut self) -> impl Iterator<Item = &Entry<'static>> {
        self.update_store();
        self.store.non_default()
    }

    fn update_store(&mut self) {
        let outcome = self.store.update_at(self.first, &self.walker);
        debug_assert!(outcome.is_ok(), "`new` declared these slots");
    }
}
