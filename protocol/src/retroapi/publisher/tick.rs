//! A publisher's tick: updates, then who sees whom, then mounts.

use alloc::vec::Vec;

use super::{Delivery, Publisher, Viewer, entity::Entity, grid, outbox::Seat};
use crate::beta::packet::{AttachEntity, DestroyEntity};
use crate::wire::EntityId;

const NO_VEHICLE: EntityId = EntityId(-1);

/// What one step of a tick leaves to a later one, as pairs of an entity and a viewer.
#[derive(Default)]
struct Pending {
    /// The viewer has come into the entity's range, or left it.
    crossings: Vec<(EntityId, Seat)>,
    /// The viewer is to be told what the entity rides.
    mounts: Vec<(EntityId, Seat)>,
}

impl Publisher {
    /// Runs one tick, and calls `deliver` for each viewer that has packets, by ascending id.
    ///
    /// Each packet is encoded once, however many viewers get it. The work follows the entities that
    /// have changed or are due a teleport, and their viewers; the others are not looked at.
    pub fn tick(&mut self, deliver: impl FnMut(EntityId, Delivery<'_>)) {
        let mut pending = Pending::default();
        let due = self.agenda.begin_tick();
        for &id in &due {
            self.update_entity(id, &mut pending);
        }
        while let Some(player) = self.stale_viewers.pop_first() {
            self.review_viewer(player, &mut pending);
        }
        for crossings in by_entity(&mut pending.crossings) {
            self.cross(crossings, &mut pending.mounts);
        }
        // Last, so that a viewer has both the rider and the vehicle.
        for mounts in by_entity(&mut pending.mounts) {
            self.tell_vehicle(mounts);
        }
        self.agenda.end_tick(due);
        self.outbox.deliver(deliver);
    }

    fn update_entity(&mut self, id: EntityId, pending: &mut Pending) {
        let Some(entity) = self.entities.get_mut(&id) else {
            return;
        };
        let before = entity.told.pose;
        entity.write_update(&mut self.agenda, &mut self.outbox);
        self.outbox.share(entity.viewers.iter().copied());
        if entity.take_vehicle_change() {
            (pending.mounts).extend(entity.viewers.iter().map(|&seat| (id, seat)));
        }

        let pose = entity.told.pose;
        self.entity_grid.relocate(id, before, pose);
        if (entity.reviewed_at).is_none_or(|then| grid::has_strayed(pose, then)) {
            entity.reviewed_at = Some(pose);
            let distance = entity.tracking.distance.min(self.max_distance);
            let present = entity.viewers.iter().map(|&seat| self.outbox.viewer(seat));
            review_all(self.viewer_grid.near(pose, distance), present, |player| {
                pending.review(entity, &self.viewers[&player], self.max_distance)
            });
        }
    }

    fn review_viewer(&mut self, player: EntityId, pending: &mut Pending) {
        let Some(viewer) = self.viewers.get_mut(&player) else {
            return;
        };
        viewer.reviewed_at = viewer.pose;
        let near = (self.entity_grid).near(viewer.pose, self.reach.min(self.max_distance));
        review_all(near, viewer.sees.iter().copied(), |id| {
            pending.review(&self.entities[&id], viewer, self.max_distance)
        });
    }

    /// Spawns or destroys one entity for the viewers that have crossed the edge of its range.
    fn cross(&mut self, crossings: &[(EntityId, Seat)], mounts: &mut Vec<(EntityId, Seat)>) {
        let id = crossings[0].0;
        let rider = self.rider(id);
        let Some(entity) = self.entities.get_mut(&id) else {
            return;
        };
        let seats = crossings.iter().map(|&(_, seat)| seat);
        let (leaving, entering): (Vec<_>, Vec<_>) = seats.partition(|&seat| entity.is_seen(seat));

        for &seat in leaving.iter().chain(&entering) {
            if let Some(viewer) = self.viewers.get_mut(&self.outbox.viewer(seat))
                && !viewer.sees.remove(&id)
            {
                viewer.sees.insert(id);
            }
        }
        if !leaving.is_empty() {
            (entity.viewers).retain(|seat| leaving.binary_search(seat).is_err());
            self.outbox.write(DestroyEntity { entity_id: id });
            self.outbox.share(leaving);
        }
        if !entering.is_empty() {
            entity.viewers.extend(&entering);
            entity.viewers.sort();
            for rider in rider.into_iter().chain(entity.told.vehicle.map(|_| id)) {
                mounts.extend(entering.iter().map(|&seat| (rider, seat)));
            }
            entity.write_spawn(&mut self.outbox);
            self.outbox.share(entering);
        }
    }

    fn tell_vehicle(&mut self, mounts: &[(EntityId, Seat)]) {
        let entity = &self.entities[&mounts[0].0];
        self.outbox.write(AttachEntity {
            entity_id: entity.id,
            vehicle_id: entity.told.vehicle.unwrap_or(NO_VEHICLE),
        });
        let seats = mounts.iter().map(|&(_, seat)| seat);
        self.outbox
            .share(seats.filter(|&seat| entity.is_seen(seat)));
    }
}

impl Entity {
    #[inline]
    fn is_seen(&self, seat: Seat) -> bool {
        self.viewers.binary_search(&seat).is_ok()
    }
}

impl Pending {
    /// Says whether the viewer has been seeing the entity.
    #[inline]
    fn review(&mut self, entity: &Entity, viewer: &Viewer, max_distance: u16) -> bool {
        let distance = entity.tracking.distance.min(max_distance);
        let is_visible = viewer.kinds.contains(&entity.kind)
            && grid::is_within(entity.told.pose, viewer.pose, distance);
        let is_seen = entity.is_seen(viewer.seat);
        if is_visible != is_seen {
            self.crossings.push((entity.id, viewer.seat));
        }
        is_seen
    }
}

/// Reviews those who are `near`, and those `in_sight` too unless they were all among them, as they
/// are after anything but a leap. `review` says whether an id was in sight.
#[inline]
fn review_all(
    near: impl Iterator<Item = EntityId>,
    in_sight: impl ExactSizeIterator<Item = EntityId>,
    mut review: impl FnMut(EntityId) -> bool,
) {
    if near.filter(|&id| review(id)).count() < in_sight.len() {
        in_sight.for_each(|id| _ = review(id));
    }
}

/// Each pair once, in one group for each entity, by ascending id.
fn by_entity(pairs: &mut Vec<(EntityId, Seat)>) -> impl Iterator<Item = &[(EntityId, Seat)]> {
    pairs.sort_unstable();
    pairs.dedup();
    pairs.chunk_by(|one, other| one.0 == other.0)
}
