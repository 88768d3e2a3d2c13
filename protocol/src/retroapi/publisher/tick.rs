//! A publisher's tick: updates, then who sees whom, then mounts.

use alloc::vec::Vec;
use core::mem;

use super::grid::{self, Area};
use super::{Delivery, Publisher, Viewer, entity::Entity, outbox::Seat};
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
    /// have changed or are due a teleport, and their viewers; the others are not looked at. After
    /// a step, only those near the edge of a range are checked for having crossed it.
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
        let Some(entity) = self.entities.get_mut(id) else {
            return;
        };
        entity.write_update(&mut self.agenda, &mut self.outbox);
        self.outbox.share(entity.viewers.iter().copied());
        if entity.take_vehicle_change() {
            (pending.mounts).extend(entity.viewers.iter().map(|&seat| (id, seat)));
        }

        let pose = entity.told.pose;
        if !(entity.reviewed_at).is_none_or(|then| grid::has_strayed(pose, then)) {
            return;
        }
        let from = entity.reviewed_at.replace(pose);
        let grid = self.entity_grids.entry(entity.tracking.distance);
        grid.or_default().place(id, from, pose);

        let distance = entity.tracking.distance.min(self.max_distance);
        let mut review = |player| pending.review(entity, &self.viewers[player], self.max_distance);
        let edge = Area::after_step(from, pose, distance);
        if edge.is_none() {
            (entity.viewers.iter()).for_each(|&seat| review(self.outbox.viewer(seat)));
        }
        let area = edge.unwrap_or_else(|| Area::around(pose, distance));
        self.viewer_grid.search(area, review);
    }

    /// It comes after the entities' reviews, which need the viewer's old place in the grid: a pair
    /// that both pass over has then kept clear of the edge through the one step and the other.
    fn review_viewer(&mut self, player: EntityId, pending: &mut Pending) {
        let Some(viewer) = self.viewers.get_mut(player) else {
            return;
        };
        let from = mem::replace(&mut viewer.reviewed_at, viewer.pose);
        self.viewer_grid.place(player, Some(from), viewer.pose);
        let from = (!mem::take(&mut viewer.needs_full_review)).then_some(from);

        let mut review = |id| pending.review(&self.entities[id], viewer, self.max_distance);
        let mut has_leapt = false;
        for (distance, grid) in &self.entity_grids {
            let distance = self.max_distance.min(*distance);
            let edge = Area::after_step(from, viewer.pose, distance);
            has_leapt |= edge.is_none();
            let area = edge.unwrap_or_else(|| Area::around(viewer.pose, distance));
            grid.search(area, &mut review);
        }
        if has_leapt {
            viewer.sees.iter().copied().for_each(review);
        }
    }

    /// Spawns or destroys one entity for the viewers that have crossed the edge of its range.
    fn cross(&mut self, crossings: &[(EntityId, Seat)], mounts: &mut Vec<(EntityId, Seat)>) {
        let id = crossings[0].0;
        let rider = self.rider(id);
        let Some(entity) = self.entities.get_mut(id) else {
            return;
        };
        let seats = crossings.iter().map(|&(_, seat)| seat);
        let (leaving, entering): (Vec<_>, Vec<_>) = seats.partition(|&seat| entity.is_seen(seat));

        for &seat in leaving.iter().chain(&entering) {
            if let Some(viewer) = self.viewers.get_mut(self.outbox.viewer(seat))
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
        let entity = &self.entities[mounts[0].0];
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
    #[inline]
    fn review(&mut self, entity: &Entity, viewer: &Viewer, max_distance: u16) {
        let distance = entity.tracking.distance.min(max_distance);
        let is_visible = viewer.kinds.contains(&entity.kind)
            && grid::is_within(entity.told.pose, viewer.pose, distance);
        if is_visible != entity.is_seen(viewer.seat) {
            self.crossings.push((entity.id, viewer.seat));
        }
    }
}

/// Each pair once, in one group for each entity, by ascending id.
fn by_entity(pairs: &mut Vec<(EntityId, Seat)>) -> impl Iterator<Item = &[(EntityId, Seat)]> {
    pairs.sort_unstable();
    pairs.dedup();
    pairs.chunk_by(|one, other| one.0 == other.0)
}
