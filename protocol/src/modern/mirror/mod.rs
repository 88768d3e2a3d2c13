//! A client's copy of the entities in view.

mod blocks;
mod bundle;
mod entity;
mod event;
mod frequent;
mod scene;
mod turn;

use alloc::{sync::Arc, vec::Vec};
use core::mem;

pub use bundle::MAX_BUNDLE;
pub use entity::Mirrored;
pub use event::Event;

use self::blocks::Blocks;
use self::bundle::{Bundle, Pending};
use self::frequent::Frequent;
use self::scene::{Scene, spawned_by};
use super::message::Body;
use super::{BlockEntityData, BlockPos, EntityError, Kind, Message, Modern, Packet, Protocol};
use crate::sync::Store;
use crate::wire::{Direction, EntityId, Quiet, VarInt};
use crate::{ErrorKind, Layout};

macro_rules! with_frequent {
    ($then:ident) => {
        $then!(MoveEntity MoveRotateEntity RotateEntity RotateHead SetVelocity SyncPosition TeleportEntity EntityData)
    };
}

/// The most entities that a new [`Mirror`] holds.
pub const DEFAULT_ENTITY_LIMIT: usize = 65_536;

/// How many chunks and block entities a mirror holds for each entity of its limit.
const BLOCKS_PER_ENTITY: usize = 16;

/// The entities that a server has shown to one client, kept by the client's rules.
///
/// Show it every packet of a connection. A packet is applied whole or not at all, and so is a
/// bundle, when its closing delimiter comes. Only a spawn, a mount, a new slot, a longer value or a
/// list that waits in a bundle allocates. `B` is what it keeps of a [block entity](Self::with_block_entities).
///
/// ```
/// use mobwire::modern::{Connection, Event, Follower, Mirror, Protocol, State};
/// use mobwire::wire::{Direction::Clientbound, EntityId};
///
/// let mut connection = Connection::from(Follower::resume(Protocol::V767, State::Play, None));
/// let mut mirror = Mirror::new();
///
/// // Orb 7 spawns at the origin, and moves half a block east.
/// let spawn = [&[28, 0x02, 7][..], &[0; 26]].concat();
/// let mut input = &[&spawn[..], &[9, 0x2e, 7, 8, 0, 0, 0, 0, 0, 1]].concat()[..];
/// while let Some(packet) = connection.decode(Clientbound, &mut input)? {
///     mirror.apply(&packet)?;
/// }
/// let (entity, to) = (EntityId(7), [0.5, 0.0, 0.0]);
/// assert_eq!(mirror.events(), [Event::Moved { entity, to }]);
/// assert_eq!(mirror.get(entity).unwrap().position, to);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mirror<B = ()> {
    scene: Scene,
    blocks: Option<Blocks<B>>,
    bundle: Bundle,
    /// For each packet of the bundle that has just been applied, where its events end.
    event_ends: Vec<usize>,
    limit: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    entities: usize,
    players: usize,
    blocks: usize,
}

impl Mirror {
    /// An empty one, which passes over chunks and block entities.
    pub fn new() -> Self {
        Self {
            scene: Scene::new(),
            blocks: None,
            bundle: Bundle::default(),
            event_ends: Vec::new(),
            limit: DEFAULT_ENTITY_LIMIT,
        }
    }

    /// Also follows the block entities of the chunks in view. `receive` is given each tag that
    /// comes, with what is kept for that block, and keeps what it likes.
    ///
    /// That is dropped with the chunk, when the block turns to air, and when a tag of another type
    /// comes. A tag for a chunk that is not in view is ignored, as a client does.
    pub fn with_block_entities<B>(
        self,
        receive: impl Fn(&BlockEntityData<'_>, &mut Option<B>) + Send + Sync + 'static,
    ) -> Mirror<B> {
        Mirror {
            blocks: Some(Blocks::new(Arc::new(receive))),
            scene: self.scene,
            bundle: self.bundle,
            event_ends: self.event_ends,
            limit: self.limit,
        }
    }
}

impl Default for Mirror {
    fn default() -> Self {
        Self::new()
    }
}

impl<B> Mirror<B> {
    /// Refuses a packet that could make it hold more than `limit` entities or listed players, or 16
    /// times as many chunks and block entities.
    #[must_use]
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Each entity of this type that spawns from now on starts with these values, and an update of
    /// another type for one of their slots is refused. [`Store::from_schema`] makes them.
    ///
    /// A slot that is not declared keeps the type with which it first comes.
    pub fn declare(&mut self, entity_type: i32, defaults: &Store<Modern>) {
        (self.scene.defaults).insert(entity_type, defaults.values().clone());
    }

    /// Takes the next packet of the connection, and passes over those that are not about the world.
    /// [`events`](Self::events) then says what it did.
    ///
    /// After an error the entities are as they were, and the mirror can go on. In a bundle, an error
    /// drops the whole bundle.
    #[inline]
    pub fn apply(&mut self, packet: &Packet<'_>) -> Result<(), EntityError> {
        self.scene.events.clear();
        self.event_ends.clear();
        let (Direction::Clientbound, Some(protocol)) = (packet.direction, packet.protocol) else {
            return Ok(());
        };
        macro_rules! apply {
            ($($kind:ident)*) => {
                // Each is decoded as its own type: a `Message` in between doubles the time.
                match packet.kind.filter(|_| !self.bundle.is_open) {
                    $(Some(Kind::$kind) => {
                        let body = super::$kind::decode_body(packet.body, packet.context())?;
                        Ok(body.apply(&mut self.scene, protocol)?)
                    })*
                    _ => self.apply_rare(&{ *packet }, protocol),
                }
            };
        }
        with_frequent!(apply)
    }

    fn apply_rare(&mut self, packet: &Packet<'_>, protocol: Protocol) -> Result<(), EntityError> {
        if self.bundle.is_open || packet.kind == Some(Kind::BundleDelimiter) {
            return self.apply_bundled(packet, protocol);
        }
        if !self.follows(packet) {
            return Ok(());
        }
        match &packet.message() {
            Ok(Some(message)) => {
                self.grown(Counts::default(), message, protocol)?;
                self.take(message, protocol)
            }
            Ok(None) => Ok(()),
            Err(error) => {
                let entity = unread(packet, error)?;
                self.scene.events.push(Event::Unread(entity));
                Ok(())
            }
        }
    }

    /// What the last packet did. Those of a bundle come with its closing delimiter.
    #[inline]
    pub fn events(&self) -> &[Event] {
        &self.scene.events
    }

    /// After a closing delimiter: the same events, as one slice for each packet of the bundle.
    pub fn bundled_events(&self) -> impl Iterator<Item = &[Event]> {
        let mut start = 0;
        (self.event_ends.iter())
            .map(move |&end| &self.scene.events[mem::replace(&mut start, end)..end])
    }

    /// Whether a bundle has begun and not ended.
    pub fn is_in_bundle(&self) -> bool {
        self.bundle.is_open
    }

    /// The entity with this id, which may be the client's own.
    #[inline]
    pub fn get(&self, id: EntityId) -> Option<&Mirrored> {
        self.scene.entities.get(id)
    }

    /// Every entity that the server has spawned, by ascending id.
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Mirrored)> {
        let all = self.scene.entities.iter();
        all.filter(|&(id, _)| Some(id) != self.scene.player)
    }

    /// The client's own entity, once it has joined. Its position is where the server last put it.
    pub fn player(&self) -> Option<EntityId> {
        self.scene.player
    }

    /// The name of the dimension that the client is in.
    pub fn dimension(&self) -> Option<&str> {
        Some(self.scene.dimension.as_ref()?.as_str())
    }

    /// What an entity rides.
    pub fn vehicle(&self, passenger: EntityId) -> Option<EntityId> {
        self.scene.riding.vehicle(passenger)
    }

    /// Who rides an entity, in the order of their seats.
    pub fn passengers(&self, vehicle: EntityId) -> impl Iterator<Item = EntityId> {
        self.scene.riding.passengers(vehicle)
    }

    /// What is kept of the block entity there.
    pub fn block_entity(&self, position: BlockPos) -> Option<&B> {
        self.blocks.as_ref()?.get(position)
    }

    /// Every block entity that is kept, chunk by chunk.
    pub fn block_entities(&self) -> impl Iterator<Item = (BlockPos, &B)> {
        self.blocks.iter().flat_map(Blocks::iter)
    }

    #[inline]
    fn follows(&self, packet: &Packet<'_>) -> bool {
        use Kind as K;
        packet.kind.is_some_and(|kind| match kind {
            K::ChunkData
            | K::ForgetChunk
            | K::BlockEntityData
            | K::BlockUpdate
            | K::SectionUpdate => self.blocks.is_some(),
            K::Join
            | K::Respawn
            | K::StartConfiguration
            | K::PlayerPosition
            | K::PlayerInfo
            | K::RemovePlayers => true,
            _ => kind.is_about_entities(),
        })
    }

    /// `growth` with what the message may add, if that keeps within the limits.
    #[inline]
    fn grown(
        &self,
        mut growth: Counts,
        message: &Message<'_>,
        protocol: Protocol,
    ) -> Result<Counts, ErrorKind> {
        if let Some((id, _)) = spawned_by(message, protocol) {
            growth.entities += usize::from(self.bundle.is_open || self.get(id).is_none());
            let total = self.scene.entities.len() + growth.entities;
            ErrorKind::ensure_at_most(total, self.limit, "entities")?;
        } else if let Message::PlayerInfo(info) = message {
            growth.players += info
                .players
                .iter()
                .filter(|player| player.profile.is_some())
                .count();
            let listed = self.scene.listed.as_ref().map_or(0, |listed| listed.len());
            ErrorKind::ensure_at_most(listed + growth.players, self.limit, "listed players")?;
        } else if let Some(blocks) = &self.blocks
            && blocks.growth(message) > 0
        {
            growth.blocks += blocks.growth(message);
            let limit = self.limit.saturating_mul(BLOCKS_PER_ENTITY);
            ErrorKind::ensure_at_most(
                blocks.count() + growth.blocks,
                limit,
                "chunks and block entities",
            )?;
        }
        Ok(growth)
    }

    #[inline]
    fn take(&mut self, message: &Message<'_>, protocol: Protocol) -> Result<(), EntityError> {
        let before = self.scene.events.len();
        macro_rules! apply {
            ($($kind:ident)*) => {
                match message {
                    $(Message::$kind(body) => return Ok(body.apply(&mut self.scene, protocol)?),)*
                    rare => self.scene.take_rare(rare, protocol),
                }
            };
        }
        with_frequent!(apply);
        if let Some(blocks) = &mut self.blocks {
            if self.scene.events[before..].contains(&Event::Reset) {
                blocks.clear();
            }
            blocks.take(message, &mut self.scene.events);
        }
        Ok(())
    }

    fn apply_bundled(
        &mut self,
        packet: &Packet<'_>,
        protocol: Protocol,
    ) -> Result<(), EntityError> {
        let outcome = match packet.kind {
            Some(Kind::BundleDelimiter) => match packet.message() {
                Ok(_) => {
                    self.delimit(protocol);
                    return Ok(());
                }
                Err(error) => Err(error.into()),
            },
            Some(Kind::StartConfiguration) => {
                self.bundle.close();
                let reason = "a bundle holds a packet that changes the state";
                return Err(ErrorKind::Invalid { reason }.into());
            }
            _ if self.bundle.is_spoilt => return Ok(()),
            _ => self.hold(packet, protocol),
        };
        self.bundle.is_spoilt = self.bundle.is_open && outcome.is_err();
        outcome
    }

    fn hold(&mut self, packet: &Packet<'_>, protocol: Protocol) -> Result<(), EntityError> {
        ErrorKind::ensure_at_most(
            self.bundle.packets.len() + 1,
            MAX_BUNDLE,
            "packets in a bundle",
        )?;
        let message = self.follows(packet).then(|| packet.message());
        let pending = match message.unwrap_or(Ok(None)) {
            Ok(Some(message)) => {
                self.bundle.growth = self.grown(self.bundle.growth, &message, protocol)?;
                self.bundle.check(&message, &self.scene, protocol)?;
                Pending::Take(message.into_owned())
            }
            Ok(None) => Pending::Pass,
            Err(error) => Pending::Unread(unread(packet, &error)?),
        };
        self.bundle.packets.push(pending);
        Ok(())
    }

    fn delimit(&mut self, protocol: Protocol) {
        if !mem::replace(&mut self.bundle.is_open, true) {
            return;
        }
        let packets = mem::take(&mut self.bundle.packets);
        if self.bundle.is_spoilt {
            self.scene.events.push(Event::BundleDropped);
        } else {
            for pending in &packets {
                match pending {
                    Pending::Take(message) => {
                        let outcome = self.take(message, protocol);
                        debug_assert!(outcome.is_ok(), "the bundle was checked");
                    }
                    Pending::Unread(entity) => self.scene.events.push(Event::Unread(*entity)),
                    Pending::Pass => {}
                }
                self.event_ends.push(self.scene.events.len());
            }
        }
        self.bundle.packets = packets;
        self.bundle.close();
    }
}

/// The entity whose equipment holds a mod's data, if that is all that is wrong with the packet.
#[cold]
fn unread(packet: &Packet<'_>, error: &crate::Error) -> Result<EntityId, EntityError> {
    match (
        error.kind(),
        EntityId::parse(packet.body, VarInt, &mut Quiet),
    ) {
        (ErrorKind::Unsized { .. }, Ok((_, entity))) => Ok(entity),
        _ => Err(EntityError::Wire(*error)),
    }
}
