//! Passengers and leashes, which tie two entities together.

use alloc::{collections::BTreeSet, vec::Vec};

use super::entity::write_passengers;
use super::{EntityError, Publisher};
use crate::ErrorKind;
use crate::wire::EntityId;

/// So that the list fits a frame.
const MOST_PASSENGERS: usize = 65_536;

impl Publisher {
    /// Seats these entities or viewers on `vehicle`, in place of its passengers. Each leaves what it
    /// rode. A passenger's position is not sent: clients carry it along.
    pub fn set_passengers(
        &mut self,
        vehicle: EntityId,
        passengers: &[EntityId],
    ) -> Result<(), EntityError> {
        self.entity(vehicle)?;
        ErrorKind::ensure_at_most(passengers.len(), MOST_PASSENGERS, "passengers")?;
        let mut seated = BTreeSet::from_iter(self.riding.below(vehicle));
        for &passenger in passengers {
            self.ensure_known(passenger)?;
            let reason = "a passenger is listed twice, or would ride itself";
            ErrorKind::ensure(seated.insert(passenger), reason)?;
        }
        let before = Vec::from_iter(self.riding.passengers(vehicle));
        self.remember_passengers(vehicle);
        for &passenger in passengers {
            (self.riding.vehicle(passenger)).inspect(|&other| self.remember_passengers(other));
        }
        self.riding
            .seat(vehicle, passengers.iter().copied(), |_| {});
        (before.iter().chain(passengers)).for_each(|&passenger| self.note_ride(passenger));
        Ok(())
    }

    /// What an entity or a viewer rides.
    pub fn vehicle(&self, passenger: EntityId) -> Option<EntityId> {
        self.riding.vehicle(passenger)
    }

    /// Who rides an entity, in the order of their seats.
    pub fn passengers(&self, vehicle: EntityId) -> impl Iterator<Item = EntityId> {
        self.riding.passengers(vehicle)
    }

    /// Leashes an entity to another or to a viewer, or lets it go. It is let go when the holder is
    /// removed.
    pub fn set_leash(&mut self, id: EntityId, holder: Option<EntityId>) -> Result<(), EntityError> {
        if let Some(holder) = holder {
            self.ensure_known(holder)?;
            ErrorKind::ensure(holder.0 != 0, "a holder with id 0 would be read as none")?;
        }
        let (entity, agenda) = (self.world.get_mut(id)).ok_or(EntityError::UnknownEntity(id))?;
        let before = core::mem::replace(&mut entity.details.leash_holder, holder);
        if before != holder {
            entity.details.has_new_leash = true;
            entity.book_details(agenda);
            before.map(|before| self.leashes.remove(&(before, id)));
            self.leashes.extend(holder.map(|holder| (holder, id)));
        }
        Ok(())
    }

    /// For an entity or a viewer that is going.
    pub(super) fn untie(&mut self, id: EntityId) {
        let held = self
            .leashes
            .range((id, EntityId(i32::MIN))..=(id, EntityId(i32::MAX)));
        for leashed in Vec::from_iter(held.map(|&(_, leashed)| leashed))
            .into_iter()
            .chain([id])
        {
            // A viewer has no leash to let go.
            _ = self.set_leash(leashed, None);
        }
        let passengers = Vec::from_iter(self.riding.passengers(id));
        let vehicles = [self.riding.vehicle(id), passengers.first().map(|_| id)];
        (vehicles.into_iter().flatten()).for_each(|vehicle| self.remember_passengers(vehicle));
        self.riding.forget(id);
        passengers
            .into_iter()
            .for_each(|passenger| self.note_ride(passenger));
    }

    /// A client skips a passenger that the vehicle rides, so all dismounts go before any mount.
    pub(super) fn write_passengers(&mut self) {
        let changes = core::mem::take(&mut self.former_passengers);
        for is_mounting in [false, true] {
            for (&vehicle, before) in &changes {
                let now = Vec::from_iter(self.riding.passengers(vehicle));
                let mut stayed = before.clone();
                stayed.retain(|&passenger| self.riding.vehicle(passenger) == Some(vehicle));
                let (told, list) = if is_mounting {
                    (&stayed, &now)
                } else {
                    (before, &stayed)
                };
                if told != list {
                    self.world.post_to_all_and_itself(vehicle, |post| {
                        self.writer
                            .each(post, |out| write_passengers(vehicle, list, out));
                    });
                }
            }
        }
    }

    fn remember_passengers(&mut self, vehicle: EntityId) {
        let told = || self.riding.passengers(vehicle).collect();
        self.former_passengers.entry(vehicle).or_insert_with(told);
    }

    pub(super) fn note_ride(&mut self, passenger: EntityId) {
        if let Some((entity, agenda)) = self.world.get_mut(passenger) {
            entity.tracker.count_steps_before(agenda.now());
            entity.tracker.is_passenger = self.riding.vehicle(passenger).is_some();
            entity.book_step(agenda);
        }
    }

    fn ensure_known(&self, id: EntityId) -> Result<(), EntityError> {
        (self.world.contains(id).then_some(())).ok_or(EntityError::UnknownEntity(id))
    }
}
