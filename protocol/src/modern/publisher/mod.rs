//! The server's side of entities: who sees which, and what each is sent.

mod entity;
mod entity_type;
mod handle;
mod ties;
mod tracker;
mod writer;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

pub use entity_type::{EntityType, Tracking};
pub use handle::EntityMut;
pub use writer::MAX_PUBLISHED;

use self::entity::{Entity, place};
use self::handle::check_position;
use self::writer::{Lane, Writer};
use super::riding::Riding;
use super::{EntityError, Follower, Protocol, State, Uuid};
use crate::ErrorKind;
use crate::sync::tracking::{Delivery, World};
use crate::wire::{Direction, EntityId};

const CHUNK_BLOCKS: u16 = 16;

/// The entities of one world, and the players who watch them, by the rules of the game's server.
///
/// Tell it what the entities are like, and [`tick`](Self::tick) gives each viewer's frames. Viewers
/// may be on different protocols. A viewer is known by its player's entity id; if an entity has the
/// same id, that is the player's own, which the others see.
///
/// ```
/// use mobwire::modern::{EntityType, Follower, Protocol, Publisher, State, Uuid};
/// use mobwire::wire::EntityId;
///
/// let (ada, bo, mob) = (EntityId(1), EntityId(2), EntityId(7));
/// let mut world = Publisher::new(&[Protocol::V763, Protocol::V777]);
/// for (player, protocol) in [(ada, Protocol::V763), (bo, Protocol::V777)] {
///     let connection = Follower::resume(protocol, State::Play, Some(256));
///     world.add_viewer(player, &connection, [0.0, 64.0, 0.0], 10)?;
/// }
/// let golem = EntityType::new(|_| Some(200));
/// world.spawn(mob, Uuid::default(), &golem, [4.5, 64.0, 0.5])?.set_rotation(90.0, 0.0)?;
///
/// let mut sent = Vec::new();
/// world.tick(|player, frames| sent.push((player, frames.flatten().count())));
/// assert_eq!(sent, [(ada, 62), (bo, 57)]);
/// # Ok::<(), mobwire::modern::EntityError>(())
/// ```
#[derive(Debug)]
pub struct Publisher {
    protocols: Vec<Protocol>,
    world: World<Entity>,
    riding: Riding,
    /// For each vehicle that has been touched since the last tick, the passengers that it had then.
    former_passengers: BTreeMap<EntityId, Vec<EntityId>>,
    /// Each holder, with an entity that it holds.
    leashes: BTreeSet<(EntityId, EntityId)>,
    /// The viewers that have an entity of their own, with whether they are new since the last tick.
    players: BTreeMap<EntityId, bool>,
    writer: Writer,
}

impl Publisher {
    /// An empty world for viewers on these protocols. It refuses a value that one of them could not
    /// be sent when it is set, so a tick cannot fail.
    pub fn new(protocols: &[Protocol]) -> Self {
        Self {
            protocols: BTreeSet::from_iter(protocols.iter().copied())
                .into_iter()
                .collect(),
            world: World::new(),
            riding: Riding::default(),
            former_passengers: BTreeMap::new(),
            leashes: BTreeSet::new(),
            players: BTreeMap::new(),
            writer: Writer::default(),
        }
    }

    /// Adds an entity with its type's values. Its first viewers get it as it is at the next tick.
    ///
    /// A client shows a player only if it has been sent [`PlayerInfo`](super::PlayerInfo) for `uuid`.
    pub fn spawn(
        &mut self,
        id: EntityId,
        uuid: Uuid,
        of: &EntityType,
        position: [f64; 3],
    ) -> Result<EntityMut<'_>, EntityError> {
        if self.world.get(id).is_some() {
            return Err(EntityError::IdTaken(id));
        }
        check_position(position)?;
        ErrorKind::ensure(of.tracking.interval > 0, "a tracking interval is 0")?;
        let distance = u16::from(of.tracking.range) * CHUNK_BLOCKS;
        (self.world).insert(id, distance, |now| Entity::new(id, uuid, of, position, now));
        let (new, mut values) = (self.entity(id)?, of.defaults.all().iter());
        if let Err(error) =
            values.try_for_each(|entry| new.check_sendable(entry.index, &entry.value))
        {
            self.world.remove(id);
            return Err(error);
        }
        if self.world.has_viewer(id) {
            self.players.insert(id, false);
            self.note_ride(id);
        }
        self.entity(id)
    }

    /// An entity, to read and change.
    #[inline]
    pub fn entity(&mut self, id: EntityId) -> Result<EntityMut<'_>, EntityError> {
        match self.world.get_mut(id) {
            Some((entity, agenda)) => Ok(EntityMut {
                entity,
                agenda,
                protocols: &self.protocols,
            }),
            None => Err(EntityError::UnknownEntity(id)),
        }
    }

    /// Removes an entity. It leaves its vehicle, its passengers get off, and what it holds on a
    /// leash is let go.
    pub fn remove(&mut self, id: EntityId) -> Result<(), EntityError> {
        self.entity(id)?;
        self.untie(id);
        self.players.remove(&id);
        self.world.remove(id);
        Ok(())
    }

    /// Adds a player who has been sent [`Join`](super::Join). Its frames will suit `connection`'s
    /// protocol and compression. `view_distance` is in chunks.
    pub fn add_viewer(
        &mut self,
        player: EntityId,
        connection: &Follower,
        position: [f64; 3],
        view_distance: u8,
    ) -> Result<(), EntityError> {
        if self.world.has_viewer(player) {
            return Err(EntityError::IdTaken(player));
        }
        check_position(position)?;
        let is_playing = connection.state(Direction::Clientbound) == State::Play;
        let reason = "a viewer's connection is not in play";
        let protocol =
            (connection.protocol().filter(|_| is_playing)).ok_or(ErrorKind::Invalid { reason })?;
        if !self.protocols.contains(&protocol) {
            return Err(EntityError::NotServed(protocol));
        }
        let lane = Lane {
            protocol,
            threshold: connection.threshold(),
        };
        let distance = u16::from(view_distance) * CHUNK_BLOCKS;
        (self.world).insert_viewer(player, lane, place(position), distance, (player, protocol));
        if self.world.get(player).is_some() {
            self.players.insert(player, true);
        }
        Ok(())
    }

    /// Moves the place from which a viewer sees. Its own entity, if it has one, is moved apart.
    pub fn move_viewer(&mut self, player: EntityId, position: [f64; 3]) -> Result<(), EntityError> {
        check_position(position)?;
        (self.world.move_viewer(player, place(position))).ok_or(EntityError::UnknownViewer(player))
    }

    /// Changes how far a viewer sees, in chunks.
    pub fn set_view_distance(&mut self, player: EntityId, chunks: u8) -> Result<(), EntityError> {
        let change = |_: &mut _, distance: &mut u16| *distance = u16::from(chunks) * CHUNK_BLOCKS;
        (self.world.change_viewer(player, change)).ok_or(EntityError::UnknownViewer(player))
    }

    /// Removes a player who has left the world. It is sent nothing more. Its own entity stays.
    pub fn remove_viewer(&mut self, player: EntityId) -> Result<(), EntityError> {
        (self.world.remove_viewer(player)).ok_or(EntityError::UnknownViewer(player))?;
        if self.players.remove(&player).is_none() {
            self.untie(player);
        }
        Ok(())
    }

    /// The entities that a viewer has been shown, by ascending id.
    pub fn seen_by(&self, player: EntityId) -> impl Iterator<Item = EntityId> {
        self.world.seen_by(player)
    }

    /// Runs one tick, and calls `deliver` for each viewer that has frames.
    ///
    /// A packet is encoded once for each protocol and threshold, however many viewers get it. The
    /// work follows the entities that have changed or are due an update; the others are not looked
    /// at.
    pub fn tick(&mut self, deliver: impl FnMut(EntityId, Delivery<'_>)) {
        self.write_tick();
        self.world.deliver(deliver);
    }

    fn write_tick(&mut self) {
        self.write_passengers();
        let Self {
            world,
            writer,
            riding,
            ..
        } = self;
        for (&player, is_new) in &mut self.players {
            let is_new = core::mem::take(is_new);
            world.post_to_itself(player, |entity, post| {
                if is_new || entity.has_details {
                    writer.each(post, |out| entity.write_to_itself(is_new, out));
                }
            });
        }
        world.update(|entity, agenda, post| entity.write_update(agenda, writer, post));
        world.show(|entity, post| writer.each(post, |out| entity.write_spawn(riding, out)));
    }
}
