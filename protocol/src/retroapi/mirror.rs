//! A client's copy of the entities in view.

use alloc::{sync::Arc, vec::Vec};

use super::registry::check_handler;
use super::{EntityError, Kind, Pose, Registry, SpawnEntity, SpawnMob};
use crate::beta::packet::{self, AttachEntity, CustomPayload};
use crate::beta::tracker::{Beta, Tracker};
use crate::beta::{Clientbound, Delta, Speed, Velocity};
use crate::osl::Message;
use crate::sync::{EntityMap, Refusal, Replica};
use crate::wire::EntityId;
use crate::{ErrorKind, model};

/// The most entities that a new [`Mirror`] holds.
pub const DEFAULT_ENTITY_LIMIT: usize = 32_768;

/// The entities that a server has shown to one client. See the [module](super) for an example.
///
/// It follows the game's own entities as well as those of mods, so an id that it reports as unknown
/// is unknown to a real client too. A packet is applied whole or not at all, and only a spawn, a new
/// slot or a longer text allocates.
#[derive(Clone, Debug)]
pub struct Mirror {
    registry: Registry,
    limit: usize,
    admits_unregistered: bool,
    /// The client's own entity and its dimension, once it has logged in.
    player: Option<(EntityId, i8)>,
    entities: EntityMap<Mirrored>,
    /// Each vehicle with its rider, sorted. It has room for all entities, so no mount allocates.
    riders: Vec<(EntityId, EntityId)>,
}

/// One entity in a [`Mirror`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mirrored {
    /// What it is.
    pub species: Species,
    /// Where the server last put it. That of the client's own player is not followed.
    pub pose: Pose,
    /// The last velocity that came, or 0.
    pub velocity: Velocity,
    /// Who shot it, if its spawn named another entity.
    pub owner: Option<EntityId>,
    /// What it rides. That entity need not be in view, but the ride ends if it is destroyed or spawned.
    pub vehicle: Option<EntityId>,
    /// Its tracked values.
    pub values: Replica<Beta>,
}

/// What a [`Mirrored`] entity is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Species {
    /// A mod's entity, with its handler.
    Modded(Arc<str>),
    /// A player.
    Player,
    /// A dropped item.
    Item,
    /// One of the game's vehicles, projectiles or falling blocks, with its kind.
    Object(i8),
    /// One of the game's mobs, with its kind.
    Mob(i8),
    /// A painting.
    Painting,
}

/// What a packet did to a [`Mirror`].
#[model]
#[derive(Copy, Hash)]
pub enum Change {
    /// The entity is new. As in the game, it replaces any that had its id.
    Spawned(EntityId),
    /// The entity moved or turned.
    Moved(EntityId),
    /// The entity has a new velocity.
    Velocity(EntityId),
    /// Tracked values came for the entity.
    Values(EntityId),
    /// The entity mounted, displacing any other rider, or dismounted.
    Vehicle(EntityId),
    /// The entity is gone.
    Destroyed(EntityId),
    /// The client has entered a world, in which only its own player is known.
    Reset,
}

impl Change {
    /// The entity that has changed, unless they all have.
    pub fn entity(self) -> Option<EntityId> {
        match self {
            Self::Spawned(id)
            | Self::Moved(id)
            | Self::Velocity(id)
            | Self::Values(id)
            | Self::Vehicle(id)
            | Self::Destroyed(id) => Some(id),
            Self::Reset => None,
        }
    }
}

impl Mirrored {
    fn new(species: Species, pose: Pose) -> Self {
        Self {
            species,
            pose,
            velocity: Velocity::default(),
            owner: None,
            vehicle: None,
            values: Replica::new(),
        }
    }

    /// Its handler, if it is a mod's entity.
    pub fn handler(&self) -> Option<&str> {
        match &self.species {
            Species::Modded(handler) => Some(handler),
            _ => None,
        }
    }

    /// An entity that could have an owner and has none names itself.
    fn shot(mut self, id: EntityId, owner: EntityId, velocity: Option<Velocity>) -> Self {
        self.owner = (owner.0 > 0 && owner != id).then_some(owner);
        self.velocity = velocity.unwrap_or_default();
        self
    }

    fn with_values(mut self, id: EntityId, values: &Tracker<'_>) -> Result<Self, EntityError> {
        let named = |refusal| Refusal {
            entity: Some(id),
            ..refusal
        };
        self.values.apply(values).map_err(named)?;
        Ok(self)
    }
}

impl Mirror {
    /// An empty mirror that knows the types in `registry`.
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            limit: DEFAULT_ENTITY_LIMIT,
            admits_unregistered: false,
            player: None,
            entities: EntityMap::new(),
            riders: Vec::new(),
        }
    }

    /// Refuses a spawn that would make it hold more than `limit` entities.
    #[must_use]
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Also mirrors entities whose handler is well formed but not registered, for a tool that
    /// watches mods which it does not know. A real client drops them.
    #[must_use]
    pub fn admitting_unregistered(mut self) -> Self {
        self.admits_unregistered = true;
        self
    }

    /// The client's own entity, once it has logged in.
    pub fn player(&self) -> Option<EntityId> {
        self.player.map(|(id, _)| id)
    }

    /// The entity with this id.
    #[inline]
    pub fn get(&self, id: EntityId) -> Option<&Mirrored> {
        self.entities.get(id)
    }

    /// The entity that rides `vehicle`.
    pub fn rider(&self, vehicle: EntityId) -> Option<EntityId> {
        Some(self.riders[self.search_riders(vehicle).ok()?].1)
    }

    /// Every entity, by ascending id.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = (EntityId, &Mirrored)> {
        self.entities.iter()
    }

    /// Takes any packet from the server, and says what it changed. A mod's own spawn data is not
    /// kept: [`Message::from_packet`] reads it from the same packet.
    pub fn apply(&mut self, packet: &Clientbound<'_>) -> Result<Option<Change>, EntityError> {
        use Clientbound as P;
        let change = match packet {
            P::EntityMove(p) => self.repose(p.entity_id, |pose| step(pose, p.dx, p.dy, p.dz))?,
            P::EntityLook(p) => {
                self.repose(p.entity_id, |pose| Some(pose.turned(p.yaw, p.pitch)))?
            }
            P::EntityMoveLook(p) => self.repose(p.entity_id, |pose| {
                step(pose.turned(p.yaw, p.pitch), p.dx, p.dy, p.dz)
            })?,
            P::EntityTeleport(p) => self.repose(p.entity_id, |_| {
                Some(Pose::upright(p.x, p.y, p.z).turned(p.yaw, p.pitch))
            })?,
            P::EntityVelocity(p) => {
                let (x, y, z) = (p.velocity_x, p.velocity_y, p.velocity_z);
                self.find(p.entity_id)?.velocity = Velocity { x, y, z };
                Change::Velocity(p.entity_id)
            }
            P::EntityMetadata(p) => {
                self.find(p.entity_id)?.values.apply(p)?;
                Change::Values(p.entity_id)
            }
            &P::AttachEntity(AttachEntity {
                entity_id,
                vehicle_id,
            }) => self.attach(entity_id, vehicle_id)?,
            P::DestroyEntity(p) => {
                self.find(p.entity_id)?;
                self.end_rides(p.entity_id);
                self.entities.remove(p.entity_id);
                Change::Destroyed(p.entity_id)
            }
            P::EntityIdle(packet::EntityIdle { entity_id })
            | P::EntityStatus(packet::EntityStatus { entity_id, .. })
            | P::EntityEquipment(packet::EntityEquipment { entity_id, .. })
            | P::Animation(packet::Animation { entity_id, .. })
            | P::UseBed(packet::UseBed { entity_id, .. }) => {
                return self.find(*entity_id).map(|_| None);
            }
            P::LoginResponse(p) => self.enter(p.entity_id, p.dimension),
            // The game keeps its world when the player respawns in the same dimension.
            P::Respawn(p) => match self.player {
                Some((id, dimension)) if dimension != p.dimension => self.enter(id, p.dimension),
                _ => return Ok(None),
            },
            other => return self.spawn(other),
        };
        Ok(Some(change))
    }

    #[inline]
    fn find(&mut self, id: EntityId) -> Result<&mut Mirrored, EntityError> {
        match self.entities.get_mut(id) {
            Some(entity) => Ok(entity),
            None => Err(EntityError::UnknownEntity(id)),
        }
    }

    #[inline]
    fn repose(
        &mut self,
        id: EntityId,
        change: impl FnOnce(Pose) -> Option<Pose>,
    ) -> Result<Change, EntityError> {
        let entity = self.find(id)?;
        entity.pose = change(entity.pose).ok_or(ErrorKind::Invalid {
            reason: "a move leaves the range of coordinates",
        })?;
        Ok(Change::Moved(id))
    }

    /// The game's `Entity.mount`: a second rider displaces the first, and a repeat dismounts.
    fn attach(&mut self, rider: EntityId, vehicle: EntityId) -> Result<Change, EntityError> {
        let before = self.find(rider)?.vehicle;
        if let Some(before) = before {
            self.unseat(before);
        }
        if vehicle.0 >= 0 && before != Some(vehicle) {
            self.unseat(vehicle);
            let (Ok(index) | Err(index)) = self.search_riders(vehicle);
            self.riders.insert(index, (vehicle, rider));
            self.entities[rider].vehicle = Some(vehicle);
        }
        Ok(Change::Vehicle(rider))
    }

    fn search_riders(&self, vehicle: EntityId) -> Result<usize, usize> {
        (self.riders).binary_search_by_key(&vehicle, |&(vehicle, _)| vehicle)
    }

    fn unseat(&mut self, vehicle: EntityId) {
        if let Ok(index) = self.search_riders(vehicle) {
            let (_, rider) = self.riders.remove(index);
            self.entities[rider].vehicle = None;
        }
    }

    fn end_rides(&mut self, id: EntityId) {
        if let Some(vehicle) = self.get(id).and_then(|entity| entity.vehicle) {
            self.unseat(vehicle);
        }
        self.unseat(id);
    }

    fn insert(&mut self, id: EntityId, entity: Mirrored) {
        self.end_rides(id);
        self.entities.insert(id, entity);
        self.riders.reserve(self.entities.len() - self.riders.len());
    }

    fn enter(&mut self, player: EntityId, dimension: i8) -> Change {
        self.player = Some((player, dimension));
        self.entities = EntityMap::new();
        self.riders.clear();
        self.insert(player, Mirrored::new(Species::Player, Pose::default()));
        Change::Reset
    }

    /// The entity is built apart, and joins the others only once nothing can fail.
    fn spawn(&mut self, packet: &Clientbound<'_>) -> Result<Option<Change>, EntityError> {
        let built = match packet {
            Clientbound::CustomPayload(payload) => self.build_modded(payload)?,
            other => build_vanilla(other)?,
        };
        let Some((id, entity)) = built else {
            return Ok(None);
        };
        if !self.entities.contains(id) {
            ErrorKind::ensure_at_most(self.entities.len() + 1, self.limit, "entities")?;
        }
        self.insert(id, entity);
        Ok(Some(Change::Spawned(id)))
    }

    fn build_modded(&self, packet: &CustomPayload<'_>) -> Built {
        if let Some(p) = SpawnMob::from_packet(packet)? {
            let pose = Pose::upright(p.x, p.y, p.z).turned(p.yaw, p.pitch);
            let mob = self.blank(p.entity_id, &p.handler, Kind::Mob, pose)?;
            return Ok(Some((
                p.entity_id,
                mob.with_values(p.entity_id, &p.tracker)?,
            )));
        }
        let Some(p) = SpawnEntity::from_packet(packet)? else {
            return Ok(None);
        };
        let (id, pose) = (p.entity_id, Pose::upright(p.x, p.y, p.z));
        let entity = self
            .blank(id, &p.handler, Kind::NonLiving, pose)?
            .shot(id, p.owner_id, p.velocity)
            .with_values(id, &p.tracker.unwrap_or_default())?;
        Ok(Some((id, entity)))
    }

    /// An entity as its type's factory would make it.
    fn blank(
        &self,
        entity: EntityId,
        handler: &str,
        frame: Kind,
        pose: Pose,
    ) -> Result<Mirrored, EntityError> {
        match self.registry.get(handler) {
            Some(known) if known.kind == frame => Ok(Mirrored {
                values: known.defaults.values().clone(),
                ..Mirrored::new(Species::Modded(known.handler.clone()), pose)
            }),
            Some(known) => Err(EntityError::WrongFrame {
                entity,
                registered: known.kind,
            }),
            None if self.admits_unregistered && check_handler(handler).is_ok() => {
                Ok(Mirrored::new(Species::Modded(handler.into()), pose))
            }
            None => Err(EntityError::unknown_handler(handler)),
        }
    }
}

/// The entity that a packet spawns, if it spawns one.
type Built = Result<Option<(EntityId, Mirrored)>, EntityError>;

fn build_vanilla(packet: &Clientbound<'_>) -> Built {
    Ok(Some(match packet {
        Clientbound::SpawnPlayer(p) => {
            let pose = Pose::upright(p.x, p.y, p.z).turned(p.yaw, p.pitch);
            (p.entity_id, Mirrored::new(Species::Player, pose))
        }
        Clientbound::SpawnMob(p) => {
            let pose = Pose::upright(p.x, p.y, p.z).turned(p.yaw, p.pitch);
            let mob = Mirrored::new(Species::Mob(p.kind), pose);
            (p.entity_id, mob.with_values(p.entity_id, &p.metadata)?)
        }
        Clientbound::SpawnObject(p) => {
            let object = Mirrored::new(Species::Object(p.kind), Pose::upright(p.x, p.y, p.z));
            (
                p.entity_id,
                object.shot(p.entity_id, p.owner_id, p.velocity),
            )
        }
        Clientbound::SpawnItem(p) => {
            // From 1/128 block a tick to 1/8000.
            let [x, y, z] = [p.velocity_x, p.velocity_y, p.velocity_z]
                .map(|speed| Speed(i16::from(speed) * 125 / 2));
            let mut item = Mirrored::new(Species::Item, Pose::upright(p.x, p.y, p.z));
            item.velocity = Velocity { x, y, z };
            (p.entity_id, item)
        }
        Clientbound::SpawnPainting(p) => {
            let pose = Pose::at([p.x, p.y, p.z].map(f64::from))?;
            (p.entity_id, Mirrored::new(Species::Painting, pose))
        }
        _ => return Ok(None),
    }))
}

#[inline]
fn step(pose: Pose, dx: Delta, dy: Delta, dz: Delta) -> Option<Pose> {
    Some(Pose {
        x: pose.x.checked_add(dx)?,
        y: pose.y.checked_add(dy)?,
        z: pose.z.checked_add(dz)?,
        ..pose
    })
}
