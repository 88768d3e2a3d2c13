//! Who rides what, for a mirror and a publisher alike.

use alloc::collections::{BTreeMap, BTreeSet};
use core::iter;

use crate::wire::EntityId;

/// A forest: no entity rides itself, however indirectly.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Riding {
    /// By passenger, its vehicle and its seat there.
    seats: BTreeMap<EntityId, Seat>,
    passengers: BTreeMap<Seat, EntityId>,
}

type Seat = (EntityId, usize);

impl Riding {
    #[inline]
    pub(super) fn vehicle(&self, passenger: EntityId) -> Option<EntityId> {
        Some(self.seats.get(&passenger)?.0)
    }

    pub(super) fn passengers(&self, vehicle: EntityId) -> impl Iterator<Item = EntityId> {
        let seats = self.passengers.range((vehicle, 0)..=(vehicle, usize::MAX));
        seats.map(|(_, &passenger)| passenger)
    }

    /// The entity, what it rides, what that rides, and so on.
    pub(super) fn below(&self, entity: EntityId) -> impl Iterator<Item = EntityId> {
        iter::successors(Some(entity), |&above| self.vehicle(above))
    }

    /// Replaces a vehicle's passengers. One that the vehicle rides is skipped, and so is a repeat.
    /// `left` is told of each other vehicle that loses one.
    pub(super) fn seat(
        &mut self,
        vehicle: EntityId,
        passengers: impl Iterator<Item = EntityId>,
        mut left: impl FnMut(EntityId),
    ) {
        self.eject(vehicle);
        let mut below = None;
        for (seat, passenger) in passengers.enumerate() {
            let carries_vehicle = self.passengers(passenger).next().is_some()
                && (below.get_or_insert_with(|| BTreeSet::from_iter(self.below(vehicle))))
                    .contains(&passenger);
            if passenger == vehicle || carries_vehicle || self.vehicle(passenger) == Some(vehicle) {
                continue;
            }
            self.dismount(passenger).map(&mut left);
            self.seats.insert(passenger, (vehicle, seat));
            self.passengers.insert((vehicle, seat), passenger);
        }
    }

    /// For an entity that is gone. Gives the vehicle that it leaves.
    pub(super) fn forget(&mut self, entity: EntityId) -> Option<EntityId> {
        self.eject(entity);
        self.dismount(entity)
    }

    fn dismount(&mut self, passenger: EntityId) -> Option<EntityId> {
        let seat = self.seats.remove(&passenger)?;
        self.passengers.remove(&seat);
        Some(seat.0)
    }

    fn eject(&mut self, vehicle: EntityId) {
        while let Some(passenger) = { self.passengers(vehicle).next() } {
            self.dismount(passenger);
        }
    }
}
