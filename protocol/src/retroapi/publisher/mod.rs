//! The server's side of a mod's entities: who sees which, and what each is sent.

mod entity;
mod handle;
mod riders;

use alloc::{collections::BTreeMap, vec::Vec};

pub use handle::{EntityMut, MAX_EXTRA};

use self::{entity::Entity, riders::Riders};
use super::{EntityError, Kind, Pose, Registry};
use crate::beta::packet::AttachEntity;
use crate::osl::ServerConnection;
use crate::sync::tracking::{Delivery, Seats, World};
use crate::wire::EntityId;

/// The furthest that anything is seen under a new [`Publisher`], in blocks: the game's cap at its
/// default view distance of 10 chunks.
pub const DEFAULT_MAX_DISTANCE: u16 = 144;

const NO_VEHICLE: EntityId = EntityId(-1);

/// The mod entities of one world, and the players who watch them. See the [module](super) for an
/// example.
///
/// Tell it what the entities are like, and [`tick`](Self::tick) gives each viewer's packets. A viewer
/// is known by its player's entity id. The game's own entities, players included, are not published.
#[derive(Clone, Debug)]
pub struct Publisher {
    registry: Registry,
    max_distance: u16,
    world: World<Entity>,
    riders: Riders,
}

impl Publisher {
    /// An empty world with the types in `registry`.
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            max_distance: DEFAULT_MAX_DISTANCE,
            world: World::new(),
            riders: Riders::default(),
        }
    }

    /// Caps every tracking distance. The game's cap is 16 × (view distance - 1) blocks.
    #[must_use]
    pub fn with_max_distance(mut self, blocks: u16) -> Self {
        self.max_distance = blocks;
        for player in Vec::from_iter(self.world.viewers()) {
            (self.world).change_viewer(player, |_, distance| *distance = blocks);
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
        (self.world).insert(id, of.tracking.distance, |now| {
            Entity::new(id, of, pose, now)
        });
        self.entity(id)
    }

    /// An entity, to read and change.
    #[inline]
    pub fn entity(&mut self, id: EntityId) -> Result<EntityMut<'_>, EntityError> {
        match self.world.get_mut(id) {
            Some((entity, agenda)) => Ok(EntityMut {
                entity,
                agenda,
                riders: &mut self.riders,
            }),
            None => Err(EntityError::UnknownEntity(id)),
        }
    }

    /// Removes an entity, and dismounts its rider. A viewer whose spawns are held never hears of it.
    pub fn remove(&mut self, id: EntityId) -> Result<(), EntityError> {
        (self.world.remove(id)).ok_or(EntityError::UnknownEntity(id))?;
        self.riders.forget(id);
        Ok(())
    }

    /// What the entity `rider` rides.
    pub fn vehicle(&self, rider: EntityId) -> Option<EntityId> {
        self.riders.vehicle(rider)
    }

    /// The entity that rides `vehicle`.
    pub fn rider(&self, vehicle: EntityId) -> Option<EntityId> {
        self.riders.rider(vehicle)
    }

    /// Adds a player. It is sent nothing until [`release_spawns`](Self::release_spawns), so a vanilla
    /// client can be added like any other.
    pub fn add_viewer(&mut self, player: EntityId, pose: Pose) -> Result<(), EntityError> {
        self.ensure_vacant(player)?;
        (self.world).insert_viewer(player, (), pose.place(), self.max_distance, Vec::new());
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
        let mut kinds = Vec::from([Kind::Mob, Kind::NonLiving]);
        kinds.retain(|kind| connection.peer_listens_on(&kind.channel()));
        if kinds.is_empty() && self.world.contains(player) {
            return Err(EntityError::NotListening(player));
        }
        (self.world.change_viewer(player, |taken, _| *taken = kinds))
            .ok_or(EntityError::UnknownViewer(player))
    }

    /// Moves a viewer. Its angles do not matter.
    pub fn move_viewer(&mut self, player: EntityId, pose: Pose) -> Result<(), EntityError> {
        (self.world.move_viewer(player, pose.place())).ok_or(EntityError::UnknownViewer(player))
    }

    /// Removes a player who has left the world, and dismounts its rider. It is sent nothing more.
    pub fn remove_viewer(&mut self, player: EntityId) -> Result<(), EntityError> {
        (self.world.remove_viewer(player)).ok_or(EntityError::UnknownViewer(player))?;
        self.riders.forget(player);
        Ok(())
    }

    /// The entities that a viewer has been shown, by ascending id.
    pub fn seen_by(&self, player: EntityId) -> impl Iterator<Item = EntityId> {
        self.world.seen_by(player)
    }

    /// Runs one tick, and calls `deliver` for each viewer that has packets, by ascending id.
    ///
    /// Each packet is encoded once, however many viewers get it. The work follows the entities that
    /// have changed or are due a teleport, and their viewers; the others are not looked at. After
    /// a step, only those near the edge of a range are checked for having crossed it.
    pub fn tick(&mut self, deliver: impl FnMut(EntityId, Delivery<'_>)) {
        self.write_tick();
        self.world.deliver(deliver);
    }

    fn write_tick(&mut self) {
        let Self { world, riders, .. } = self;
        // By rider, the viewers to tell what it rides.
        let mut mounts = BTreeMap::<EntityId, Seats>::new();
        for rider in riders.take_changed() {
            (mounts.entry(rider).or_default()).extend(world.seats_of(rider));
        }
        world.update(Entity::write_update);
        world.show(|entity, out| {
            entity.write_spawn(out);
            let itself = riders.vehicle(entity.id).map(|_| entity.id);
            for rider in [riders.rider(entity.id), itself].into_iter().flatten() {
                mounts.entry(rider).or_default().extend(out.seats.iter());
            }
        });
        // Last, so that a viewer has both the rider and the vehicle.
        for (entity_id, seats) in mounts {
            let vehicle_id = riders.vehicle(entity_id).unwrap_or(NO_VEHICLE);
            let packet = AttachEntity {
                entity_id,
                vehicle_id,
            };
            world.post(entity_id, &seats, |out| entity::send(out, packet));
        }
    }

    fn ensure_vacant(&self, id: EntityId) -> Result<(), EntityError> {
        if self.world.contains(id) {
            return Err(EntityError::IdTaken(id));
        }
        Ok(())
    }
}
