//! Which entities each coming tick has to look at.

use alloc::{collections::BTreeMap, vec::Vec};

use crate::wire::EntityId;

/// An entry only calls for a look, so one that has gone stale does no harm.
#[derive(Clone, Debug, Default)]
pub(crate) struct Agenda {
    /// The number of the tick that is under way, or else of the next.
    now: u64,
    due: BTreeMap<u64, Vec<EntityId>>,
    /// The last tick's list, kept for its allocation.
    spare: Vec<EntityId>,
}

impl Agenda {
    #[inline]
    pub(crate) fn now(&self) -> u64 {
        self.now
    }

    #[inline]
    pub(crate) fn book(&mut self, tick: u64, id: EntityId) {
        let spare = || core::mem::take(&mut self.spare);
        self.due.entry(tick).or_insert_with(spare).push(id);
    }

    /// The entities that are due, each once, by ascending id.
    pub(super) fn take_due(&mut self) -> Vec<EntityId> {
        let mut due = self.due.remove(&self.now).unwrap_or_default();
        due.sort_unstable();
        due.dedup();
        due
    }

    pub(super) fn recycle(&mut self, mut due: Vec<EntityId>) {
        if due.capacity() > self.spare.capacity() {
            due.clear();
            self.spare = due;
        }
    }

    pub(super) fn end_tick(&mut self) {
        self.now += 1;
    }
}

/// An entity's period ticks: its first, and every `period`-th after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub(crate) first: u64,
    period: u16,
    /// The period tick for which it was last put on the agenda.
    booked: u64,
}

impl Schedule {
    /// `period` is at least 1.
    pub(crate) fn new(first: u64, period: u16) -> Self {
        Self {
            first,
            period,
            booked: first,
        }
    }

    /// The earliest period tick that is not before `tick`.
    #[inline]
    pub(crate) fn next_from(&self, tick: u64) -> u64 {
        self.first + (tick - self.first).next_multiple_of(self.period.into())
    }

    /// Puts the entity on the agenda for its next period tick.
    #[inline]
    pub(crate) fn book(&mut self, id: EntityId, agenda: &mut Agenda) {
        if self.booked < agenda.now() {
            self.booked = self.next_from(agenda.now());
            agenda.book(self.booked, id);
        }
    }
}
