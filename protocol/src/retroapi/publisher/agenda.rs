//! Which entities each coming tick has to look at.

use alloc::{collections::BTreeMap, vec::Vec};

use crate::wire::EntityId;

/// An entry only calls for a look, so one that has gone stale does no harm.
#[derive(Clone, Debug, Default)]
pub(super) struct Agenda {
    /// The number of the tick that is under way, or else of the next.
    now: u64,
    due: BTreeMap<u64, Vec<EntityId>>,
    /// The last tick's list, kept for its allocation.
    spare: Vec<EntityId>,
}

impl Agenda {
    #[inline]
    pub(super) fn now(&self) -> u64 {
        self.now
    }

    #[inline]
    pub(super) fn book(&mut self, tick: u64, id: EntityId) {
        let spare = || core::mem::take(&mut self.spare);
        self.due.entry(tick).or_insert_with(spare).push(id);
    }

    /// The entities that are due, each once, by ascending id.
    pub(super) fn begin_tick(&mut self) -> Vec<EntityId> {
        let mut due = self.due.remove(&self.now).unwrap_or_default();
        due.sort_unstable();
        due.dedup();
        due
    }

    pub(super) fn end_tick(&mut self, mut due: Vec<EntityId>) {
        if due.capacity() > self.spare.capacity() {
            due.clear();
            self.spare = due;
        }
        self.now += 1;
    }
}
