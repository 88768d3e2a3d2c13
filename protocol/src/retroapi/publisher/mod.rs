//! The server's side of a mod's entities: who sees which, and what each is sent.

mod agenda;
mod entity;
mod grid;
mod handle;
mod outbox;
mod tick;

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

pub use handle::{EntityMut, MAX_EXTRA};
pub use outbox::Delivery;

use self::{agenda::Agenda, entity::Entity, grid::Grid, outbox::Outbox, outbox::Seat};
use super::{EntityError, Kind, Pose, Registry};
use crate::beta::packet::DestroyEntity;
use crate::osl::ServerConnection;
use crate::sync::EntityMap;
use crate::wire::EntityId;

/// The furthest that anything is seen under a new [`Publisher`], in blocks: the game's cap at its
/// default view distance of 10 chunks.
pub const DEFAULT_MAX_DISTANCE: u16 = 144;

/// By vehicle. The game gives each room for one.
type Riders = BTreeMap<EntityId, EntityId>;

/// The mod entities of one world, and the players who watch them. See the [module](super) for an
/// example.
///
/// Tell it what the entities are like, and [`tick`](Self::tick) gives each viewer's packets. A viewer
/// is known by its player's entity id. The game's own entities, players included, are not published.
#[derive(Clone, Debug)]
pub struct Publisher {
    registry: Registry,
    max_distance: u16,
    entities: EntityMap<Entity>,
    /// One for each tracking distance. An entity joins at its first tick.
    entity_grids: BTreeMap<u16, Grid>,
    riders: Riders,
    viewers: EntityMap<Viewer>,
    viewer_grid: Grid,
    /// The viewers for whom the next tick works out what they see.
    stale_viewers: BTreeSet<EntityId>,
    agenda: Agenda,
    outbox: Outbox,
}

#[derive(Clone, Debug)]
struct Viewer {
    seat: Seat,
    pose: Pose,
    reviewed_at: Pose,
    /// What it may see has changed by other means than its moving.
    needs_full_review: bool,
    /// The frames that it takes: none while its spawns are held.
    kinds: Vec<Kind>,
    sees: BTreeSet<EntityId>,
}

impl Publisher {
    /// An empty world with the types in `registry`.
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            max_distance: DEFAULT_MAX_DISTANCE,
            entities: EntityMap::new(),
            entity_grids: BTreeMap::new(),
            riders: Riders::new(),
            viewers: EntityMap::new(),
            viewer_grid: Grid::default(),
            stale_viewers: BTreeSet::new(),
            agenda: Agenda::default(),
            outbox: Outbox::default(),
        }
    }

    /// Caps every tracking distance. The game's cap is 16 × (view distance - 1) blocks.
    #[must_use]
    pub fn with_max_distance(mut self, blocks: u16) -> Self {
        self.max_distance = blocks;
        for (player, viewer) in self.viewers.iter_mut() {
            viewer.needs_full_review = true;
            self.stale_viewers.insert(player);
        }
        self
    }

    /// Adds an entity with its type's defaults. Its first viewers get it as it is at the next tick.
    pub fn spawn(
        &mut self,
        id: EntityId,
        handler: &str,
        pose: Pose,
    ) -> Result<EntityMut<'_>, EntityError> {
        self.ensure_vacant(id)?;
        let of =
            (self.registry.get(handler)).ok_or_else(|| EntityError::unknown_handler(handler))?;
        self.entities
            .insert(id, Entity::new(id, of, pose, &mut self.agenda));
        self.entity(id)
    }

    /// An entity, to read and change.
    #[inline]
    pub fn entity(&mut self, id: EntityId) -> Result<EntityMut<'_>, EntityError> {
        match self.entities.get_mut(id) {
            Some(entity) => Ok(EntityMut {
                entity,
                agenda: &mut self.agenda,
                riders: &mut self.riders,
            }),
            None => Err(EntityError::UnknownEntity(id)),
        }
    }

    /// Removes an entity, and dismounts its rider. A viewer whose spawns are held never hears of it.
    pub fn remove(&mut self, id: EntityId) -> Result<(), EntityError> {
        let entity = (self.entities.remove(id)).ok_or(EntityError::UnknownEntity(id))?;
        let grid = self.entity_grids.get_mut(&entity.tracking.distance);
        if let Some((grid, pose)) = grid.zip(entity.reviewed_at) {
            grid.remove(id, pose);
        }
        if let Some(vehicle) = entity.actual.vehicle {
            self.riders.remove(&vehicle);
        }
        self.dismount_rider(id);
        for &seat in &entity.viewers {
            if let Some(viewer) = self.viewers.get_mut(self.outbox.viewer(seat)) {
                viewer.sees.remove(&id);
            }
        }
        self.outbox.write(DestroyEntity { entity_id: id });
        self.outbox.share(entity.viewers);
        Ok(())
    }

    /// What the entity `rider` rides.
    pub fn vehicle(&self, rider: EntityId) -> Option<EntityId> {
        self.entities.get(rider)?.actual.vehicle
    }

    /// The entity that rides `vehicle`.
    pub fn rider(&self, vehicle: EntityId) -> Option<EntityId> {
        self.riders.get(&vehicle).copied()
    }

    /// Adds a player. It is sent nothing until [`release_spawns`](Self::release_spawns), so a vanilla
    /// client can be added like any other.
    pub fn add_viewer(&mut self, player: EntityId, pose: Pose) -> Result<(), EntityError> {
        self.ensure_vacant(player)?;
        let viewer = Viewer {
            seat: self.outbox.take_seat(player),
            pose,
            reviewed_at: pose,
            needs_full_review: false,
            kinds: Vec::new(),
            sees: BTreeSet::new(),
        };
        self.viewers.insert(player, viewer);
        self.viewer_grid.place(player, None, pose);
        Ok(())
    }

    /// Lets the next tick show a viewer the entities in range, of the kinds whose spawn channel it
    /// listens on. Call it once its connection is ready and it has been sent `id_sync`: a real client
    /// needs those ids to read the items in a spawn.
    pub fn release_spawns(
        &mut self,
        player: EntityId,
        connection: &ServerConnection,
    ) -> Result<(), EntityError> {
        let viewer = (self.viewers.get_mut(player)).ok_or(EntityError::UnknownViewer(player))?;
        let mut kinds = Vec::from([Kind::Mob, Kind::NonLiving]);
        kinds.retain(|kind| connection.peer_listens_on(&kind.channel()));
        if kinds.is_empty() {
            return Err(EntityError::NotListening(player));
        }
        viewer.kinds = kinds;
        viewer.needs_full_review = true;
        self.stale_viewers.insert(player);
        Ok(())
    }

    /// Moves a viewer. Its angles do not matter.
    pub fn move_viewer(&mut self, player: EntityId, pose: Pose) -> Result<(), EntityError> {
        let viewer = (self.viewers.get_mut(player)).ok_or(EntityError::UnknownViewer(player))?;
        viewer.pose = pose;
        if grid::has_strayed(pose, viewer.reviewed_at) {
            self.stale_viewers.insert(player);
        }
        Ok(())
    }

    /// Removes a player who has left the world, and dismounts its rider. It is sent nothing more.
    pub fn remove_viewer(&mut self, player: EntityId) -> Result<(), EntityError> {
        let viewer = (self.viewers.remove(player)).ok_or(EntityError::UnknownViewer(player))?;
        self.viewer_grid.remove(player, viewer.reviewed_at);
        self.stale_viewers.remove(&player);
        self.dismount_rider(player);
        for &id in &viewer.sees {
            if let Some(entity) = self.entities.get_mut(id) {
                entity.viewers.retain(|&seat| seat != viewer.seat);
            }
        }
        self.outbox.vacate(viewer.seat);
        Ok(())
    }

    /// The entities that a viewer has been shown, by ascending id.
    pub fn seen_by(&self, player: EntityId) -> impl Iterator<Item = EntityId> {
        let viewer = self.viewers.get(player);
        viewer.into_iter().flat_map(|viewer| &viewer.sees).copied()
    }

    fn ensure_vacant(&self, id: EntityId) -> Result<(), EntityError> {
        if self.entities.contains(id) || self.viewers.contains(id) {
            return Err(EntityError::IdTaken(id));
        }
        Ok(())
    }

    fn dismount_rider(&mut self, vehicle: EntityId) {
        if let Some(Ok(mut rider)) = self.rider(vehicle).map(|rider| self.entity(rider)) {
            rider.mount(None);
        }
    }
}
