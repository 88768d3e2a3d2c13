//! Entities, viewers, and which of them see which.

use alloc::{collections::BTreeSet, vec::Vec};
use core::mem;

use super::agenda::Agenda;
use super::delivery::Delivery;
use super::grid::{Grids, Place, Range};
use super::outbox::{Outbox, Post};
use super::seats::{Seat, Seats};
use crate::sync::EntityMap;
use crate::wire::EntityId;

/// What a [`World`] needs to know of one version's entities.
pub(crate) trait Tracked {
    /// Whether a range is a circle in x and z, as on modern versions, or a square, as on Beta.
    const IS_RANGE_ROUND: bool;
    /// What viewers that take the same bytes have in common, such as a protocol.
    type Lane: Copy + PartialEq;
    /// What the publisher keeps of a viewer.
    type Viewer;

    /// Where its range is measured from. It is read after each update.
    fn place(&self) -> Place;

    /// Whether `viewer` sees it when in range.
    fn is_shown_to(&self, viewer: &Self::Viewer) -> bool;

    /// Writes the packet that makes viewers forget it.
    fn write_removal(&self, out: &mut Post<'_, Self::Lane>);
}

/// A viewer sees an entity within the smaller of their two distances. A pair is looked at when one
/// of the two has [strayed](Place::has_strayed), and then only if it is near the edge of that range.
#[derive(Clone, Debug)]
pub(crate) struct World<E: Tracked> {
    entities: EntityMap<Entity<E>>,
    /// An entity joins at its first tick.
    entity_grids: Grids,
    viewers: EntityMap<Viewer<E::Viewer>>,
    viewer_grids: Grids,
    /// The viewers for whom the next tick works out what they see.
    stale_viewers: BTreeSet<EntityId>,
    /// The viewers that have come into an entity's range on this tick, or left it.
    crossings: Vec<(EntityId, Seat)>,
    agenda: Agenda,
    outbox: Outbox<E::Lane>,
}

#[derive(Clone, Debug)]
struct Entity<E> {
    state: E,
    distance: u16,
    reviewed_at: Option<Place>,
    viewers: Seats,
}

#[derive(Clone, Debug)]
struct Viewer<V> {
    state: V,
    seat: Seat,
    /// The set of that one seat.
    alone: Seats,
    distance: u16,
    place: Place,
    reviewed_at: Place,
    /// What it may see has changed by other means than its moving.
    needs_full_review: bool,
    sees: BTreeSet<EntityId>,
}

impl<E: Tracked> World<E> {
    pub(crate) fn new() -> Self {
        Self {
            entities: EntityMap::new(),
            entity_grids: Grids::default(),
            viewers: EntityMap::new(),
            viewer_grids: Grids::default(),
            stale_viewers: BTreeSet::new(),
            crossings: Vec::new(),
            agenda: Agenda::default(),
            outbox: Outbox::new(),
        }
    }

    /// Whether an entity or a viewer has this id.
    pub(crate) fn contains(&self, id: EntityId) -> bool {
        self.entities.contains(id) || self.viewers.contains(id)
    }

    pub(crate) fn has_viewer(&self, player: EntityId) -> bool {
        self.viewers.contains(player)
    }

    pub(crate) fn get(&self, id: EntityId) -> Option<&E> {
        Some(&self.entities.get(id)?.state)
    }

    /// Adds an entity under an id that no other has. `make` is given the number of its first tick.
    pub(crate) fn insert(&mut self, id: EntityId, distance: u16, make: impl FnOnce(u64) -> E) {
        self.agenda.book(self.agenda.now(), id);
        let entity = Entity {
            state: make(self.agenda.now()),
            distance,
            reviewed_at: None,
            viewers: Seats::default(),
        };
        self.entities.insert(id, entity);
    }

    /// An entity, and the agenda on which to book an update for whatever changes.
    #[inline]
    pub(crate) fn get_mut(&mut self, id: EntityId) -> Option<(&mut E, &mut Agenda)> {
        Some((&mut self.entities.get_mut(id)?.state, &mut self.agenda))
    }

    /// Removes an entity, which those who see it learn before anything else of the next tick.
    pub(crate) fn remove(&mut self, id: EntityId) -> Option<E> {
        let entity = self.entities.remove(id)?;
        if let Some(place) = entity.reviewed_at {
            self.entity_grids.remove(entity.distance, id, place);
        }
        for seat in entity.viewers.iter() {
            self.viewers[self.outbox.viewer(seat)].sees.remove(&id);
        }
        (self.outbox).post(&entity.viewers, |out| entity.state.write_removal(out));
        Some(entity.state)
    }

    /// Adds a viewer under an id that no other has.
    pub(crate) fn insert_viewer(
        &mut self,
        player: EntityId,
        lane: E::Lane,
        place: Place,
        distance: u16,
        state: E::Viewer,
    ) {
        let (seat, mut alone) = (self.outbox.take_seat(player, lane), Seats::default());
        alone.toggle(seat);
        let viewer = Viewer {
            state,
            seat,
            alone,
            distance,
            place,
            reviewed_at: place,
            needs_full_review: true,
            sees: BTreeSet::new(),
        };
        self.viewers.insert(player, viewer);
        self.viewer_grids.place(distance, player, None, place);
        self.stale_viewers.insert(player);
    }

    /// Changes a viewer and its distance. The next tick works out afresh what it sees.
    pub(crate) fn change_viewer(
        &mut self,
        player: EntityId,
        change: impl FnOnce(&mut E::Viewer, &mut u16),
    ) -> Option<()> {
        let (viewer, grids) = (self.viewers.get_mut(player)?, &mut self.viewer_grids);
        grids.remove(viewer.distance, player, viewer.reviewed_at);
        change(&mut viewer.state, &mut viewer.distance);
        grids.place(viewer.distance, player, None, viewer.reviewed_at);
        viewer.needs_full_review = true;
        self.stale_viewers.insert(player);
        Some(())
    }

    pub(crate) fn move_viewer(&mut self, player: EntityId, place: Place) -> Option<()> {
        let viewer = self.viewers.get_mut(player)?;
        viewer.place = place;
        if place.has_strayed(viewer.reviewed_at) {
            self.stale_viewers.insert(player);
        }
        Some(())
    }

    /// Removes a viewer, which is sent nothing more.
    pub(crate) fn remove_viewer(&mut self, player: EntityId) -> Option<E::Viewer> {
        let viewer = self.viewers.remove(player)?;
        (self.viewer_grids).remove(viewer.distance, player, viewer.reviewed_at);
        self.stale_viewers.remove(&player);
        for id in viewer.sees {
            self.entities[id].viewers.toggle(viewer.seat);
        }
        self.outbox.vacate(viewer.seat);
        Some(viewer.state)
    }

    /// Every viewer, by ascending id.
    pub(crate) fn viewers(&self) -> impl Iterator<Item = EntityId> {
        self.viewers.iter().map(|(player, _)| player)
    }

    /// The entities that a viewer has been shown, by ascending id.
    pub(crate) fn seen_by(&self, player: EntityId) -> impl Iterator<Item = EntityId> {
        let viewer = self.viewers.get(player);
        viewer.into_iter().flat_map(|viewer| &viewer.sees).copied()
    }

    /// The viewers that have been shown an entity.
    pub(crate) fn seats_of(&self, id: EntityId) -> impl Iterator<Item = Seat> {
        let entity = self.entities.get(id);
        entity.into_iter().flat_map(|entity| entity.viewers.iter())
    }

    /// Begins a tick. `write` gets each entity that is on the agenda, by ascending id, and posts to
    /// those who see it already.
    #[inline]
    pub(crate) fn update(
        &mut self,
        mut write: impl FnMut(&mut E, &mut Agenda, &mut Post<'_, E::Lane>),
    ) {
        let due = self.agenda.take_due();
        for &id in &due {
            let Some(entity) = self.entities.get_mut(id) else {
                continue;
            };
            (self.outbox).post(&entity.viewers, |out| {
                write(&mut entity.state, &mut self.agenda, out);
            });
            let place = entity.state.place();
            if (entity.reviewed_at).is_none_or(|then| place.has_strayed(then)) {
                self.review_entity(id, place);
            }
        }
        self.agenda.recycle(due);
    }

    /// After the updates: removes each entity for the viewers that have left its range, and has
    /// `write_spawn` post to those that have come into it, by ascending entity id.
    pub(crate) fn show(&mut self, mut write_spawn: impl FnMut(&E, &mut Post<'_, E::Lane>)) {
        while let Some(player) = self.stale_viewers.pop_first() {
            self.review_viewer(player);
        }
        self.crossings.sort_unstable();
        self.crossings.dedup();
        let (mut leaving, mut entering) = (Seats::default(), Seats::default());
        for crossings in self.crossings.chunk_by(|one, other| one.0 == other.0) {
            let entity = &mut self.entities[crossings[0].0];
            for &(id, seat) in crossings {
                entity.viewers.toggle(seat);
                let sees = &mut self.viewers[self.outbox.viewer(seat)].sees;
                if sees.insert(id) {
                    entering.toggle(seat);
                } else {
                    sees.remove(&id);
                    leaving.toggle(seat);
                }
            }
            (self.outbox).post(&leaving, |out| entity.state.write_removal(out));
            if !entering.is_empty() {
                (self.outbox).post(&entering, |out| write_spawn(&entity.state, out));
            }
            leaving.clear();
            entering.clear();
        }
        self.crossings.clear();
    }

    /// Has `write` post to those of `seats` that see the entity `id`.
    pub(crate) fn post(
        &mut self,
        id: EntityId,
        seats: &Seats,
        write: impl FnOnce(&mut Post<'_, E::Lane>),
    ) {
        let (Some(entity), mut seeing) = (self.entities.get(id), Seats::default()) else {
            return;
        };
        seeing.extend(seats.iter().filter(|&seat| entity.viewers.contains(seat)));
        self.outbox.post(&seeing, write);
    }

    /// Has `write` post to the viewer whose own entity has this id.
    pub(crate) fn post_to_itself(
        &mut self,
        id: EntityId,
        write: impl FnOnce(&E, &mut Post<'_, E::Lane>),
    ) {
        if let (Some(entity), Some(viewer)) = (self.entities.get(id), self.viewers.get(id)) {
            (self.outbox).post(&viewer.alone, |out| write(&entity.state, out));
        }
    }

    /// Has `write` post to those that see the entity `id`, and to the viewer `id`.
    pub(crate) fn post_to_all_and_itself(
        &mut self,
        id: EntityId,
        write: impl FnOnce(&mut Post<'_, E::Lane>),
    ) {
        let mut seats = Seats::default();
        seats.extend(
            self.seats_of(id)
                .chain(self.viewers.get(id).map(|viewer| viewer.seat)),
        );
        self.outbox.post(&seats, write);
    }

    /// Ends the tick. Calls `deliver` for each viewer that has packets, by lane and ascending id.
    pub(crate) fn deliver(&mut self, deliver: impl FnMut(EntityId, Delivery<'_>)) {
        self.agenda.end_tick();
        self.outbox.deliver(deliver);
    }

    fn review_entity(&mut self, id: EntityId, place: Place) {
        let entity = &mut self.entities[id];
        let from = entity.reviewed_at.replace(place);
        self.entity_grids.place(entity.distance, id, from, place);

        let mut review =
            |player| (self.crossings).extend(entity.crossing(id, &self.viewers[player]));
        let range = Self::range(entity.distance);
        if !(self.viewer_grids).search_edge(from, place, range, &mut review) {
            (entity.viewers.iter()).for_each(|seat| review(self.outbox.viewer(seat)));
        }
    }

    /// It comes after the entities' reviews, which need the viewer's old place in the grid: a pair
    /// that both pass over has then kept clear of the edge through the one step and the other.
    fn review_viewer(&mut self, player: EntityId) {
        let viewer = &mut self.viewers[player];
        let from = mem::replace(&mut viewer.reviewed_at, viewer.place);
        (self.viewer_grids).place(viewer.distance, player, Some(from), viewer.place);
        let from = (!mem::take(&mut viewer.needs_full_review)).then_some(from);

        let mut review = |id| (self.crossings).extend(self.entities[id].crossing(id, viewer));
        let range = Self::range(viewer.distance);
        if !(self.entity_grids).search_edge(from, viewer.place, range, &mut review) {
            viewer.sees.iter().copied().for_each(review);
        }
    }

    #[inline]
    fn range(distance: u16) -> Range {
        let is_round = E::IS_RANGE_ROUND;
        Range { distance, is_round }
    }
}

impl<E: Tracked> Entity<E> {
    #[inline]
    fn crossing(&self, id: EntityId, viewer: &Viewer<E::Viewer>) -> Option<(EntityId, Seat)> {
        let range = World::<E>::range(self.distance.min(viewer.distance));
        let is_visible =
            self.state.is_shown_to(&viewer.state) && range.spans(self.state.place(), viewer.place);
        (is_visible != self.viewers.contains(viewer.seat)).then_some((id, viewer.seat))
    }
}

#[cfg(test)]
mod tests {
    use alloc::{collections::BTreeMap, vec};

    use super::*;

    struct Mob(Place);

    impl Tracked for Mob {
        const IS_RANGE_ROUND: bool = true;
        type Lane = u8;
        type Viewer = ();

        fn place(&self) -> Place {
            self.0
        }

        fn is_shown_to(&self, (): &()) -> bool {
            true
        }

        fn write_removal(&self, _: &mut Post<'_, u8>) {}
    }

    #[test]
    fn round_ranges_follow_each_viewers_distance_and_an_update_is_encoded_once_a_lane() {
        let (mut world, mob) = (World::new(), EntityId(-1));
        world.insert(mob, 80, |_| Mob(Place([0; 3])));
        let viewers = Vec::from_iter((0..400).map(|n| {
            let (x, z) = (n % 20 * 11 - 100, n / 20 * 11 - 100);
            (EntityId(n), (n % 3) as u8, [x, z], 32 << (n % 7 % 3))
        }));
        for &(player, lane, [x, z], distance) in &viewers {
            world.insert_viewer(player, lane, Place([x * 32, 0, z * 32]), distance, ());
        }
        for at in (-60..60).step_by(5) {
            let (entity, agenda) = world.get_mut(mob).unwrap();
            entity.0 = Place([at * 32, 0, at * 16]);
            agenda.book(agenda.now(), mob);
            let seeing = viewers.iter().filter(|it| world.seen_by(it.0).count() == 1);
            let expected = BTreeMap::from_iter(seeing.map(|it| (it.0, vec![it.1])));

            let (mut encoded, mut delivered) = (Vec::new(), BTreeMap::new());
            world.update(|_, _, out| {
                out.write(|lane, bytes| [&mut encoded, bytes].map(|to| to.push(lane))[0]);
            });
            world.show(|_, _| {});
            world.deliver(|player, sent| sent.write_to(delivered.entry(player).or_default()));
            assert_eq!(delivered, expected);
            assert_eq!(encoded, if at == -60 { &[][..] } else { &[0, 1, 2] });

            for &(player, _, [x, z], distance) in &viewers {
                let squared = (2 * x - 2 * at).pow(2) + (2 * z - at).pow(2);
                let is_in_range = squared <= (2 * i32::from(distance.min(80))).pow(2);
                assert_eq!(world.seen_by(player).count(), usize::from(is_in_range));
            }
        }
    }
}
