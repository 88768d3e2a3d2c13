//! Who rides what.

use alloc::collections::BTreeMap;

use crate::wire::EntityId;

/// The game gives each vehicle room for one rider.
#[derive(Clone, Debug, Default)]
pub(super) struct Riders {
    by_vehicle: BTreeMap<EntityId, EntityId>,
    by_rider: BTreeMap<EntityId, EntityId>,
    /// The entities whose vehicle has been set since the last tick, with what they rode then.
    set: BTreeMap<EntityId, Option<EntityId>>,
}

impl Riders {
    pub(super) fn vehicle(&self, rider: EntityId) -> Option<EntityId> {
        self.by_rider.get(&rider).copied()
    }

    pub(super) fn rider(&self, vehicle: EntityId) -> Option<EntityId> {
        self.by_vehicle.get(&vehicle).copied()
    }

    pub(super) fn mount(&mut self, rider: EntityId, vehicle: EntityId) {
        self.dismount(rider);
        self.unseat(vehicle);
        self.by_rider.insert(rider, vehicle);
        self.by_vehicle.insert(vehicle, rider);
    }

    pub(super) fn dismount(&mut self, rider: EntityId) {
        let before = self.by_rider.remove(&rider);
        self.set.entry(rider).or_insert(before);
        if let Some(before) = before {
            self.by_vehicle.remove(&before);
        }
    }

    /// For an entity or a viewer that is gone.
    pub(super) fn forget(&mut self, id: EntityId) {
        self.dismount(id);
        self.unseat(id);
        self.set.remove(&id);
    }

    /// The entities whose viewers need an `attach_entity`. The game takes a second one that names the
    /// same vehicle as a dismount, so only -1 is ever repeated.
    pub(super) fn take_changed(&mut self) -> impl Iterator<Item = EntityId> {
        let set = core::mem::take(&mut self.set).into_iter();
        set.filter(|&(rider, before)| before.is_none() || before != self.vehicle(rider))
            .map(|(rider, _)| rider)
    }

    fn unseat(&mut self, vehicle: EntityId) {
        if let Some(rider) = self.rider(vehicle) {
            self.dismount(rider);
        }
    }
}
