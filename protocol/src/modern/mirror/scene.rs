//! The entities in view, and what each packet does to them.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use super::{Event, Mirrored};
use crate::modern::entity_data::{Entry, Value};
use crate::modern::riding::Riding;
use crate::modern::version::Role;
use crate::modern::{
    EntityData, Message, Modern, PlayerParts, Protocol, TakeItem, TeleportEntity, Uuid,
};
use crate::sync::{EntityMap, Refusal, Replica};
use crate::wire::{EntityId, Identifier, Slot};

/// Where a dropped item keeps its stack.
const DROPPED_STACK: Slot = Slot(8);

#[derive(Clone, Debug)]
pub(super) struct Scene {
    pub(super) entities: EntityMap<Mirrored>,
    pub(super) riding: Riding,
    /// By type, the values that a new entity starts with.
    pub(super) defaults: BTreeMap<i32, Replica<Modern>>,
    /// The client's own entity.
    pub(super) player: Option<EntityId>,
    pub(super) dimension: Option<Identifier<'static>>,
    /// The list of players. Until one comes, no player is dropped for not being in it.
    pub(super) listed: Option<BTreeSet<Uuid>>,
    pub(super) events: Vec<Event>,
}

/// The id and the type of the entity that a message spawns.
#[inline]
pub(super) fn spawned_by(message: &Message<'_>, protocol: Protocol) -> Option<(EntityId, i32)> {
    match message {
        Message::SpawnEntity(spawn) => Some((spawn.entity_id, spawn.entity_type)),
        Message::SpawnOrb(orb) => Some((orb.entity_id, protocol.entity_type_of(Role::Orb))),
        Message::SpawnPlayer(player) => {
            Some((player.entity_id, protocol.entity_type_of(Role::Player)))
        }
        _ => None,
    }
}

impl Scene {
    pub(super) fn new() -> Self {
        Self {
            entities: EntityMap::new(),
            riding: Riding::default(),
            defaults: BTreeMap::new(),
            player: None,
            dimension: None,
            listed: None,
            events: Vec::new(),
        }
    }

    /// A message that is not [`Frequent`](super::frequent::Frequent). None can be refused.
    pub(super) fn take_rare(&mut self, message: &Message<'_>, protocol: Protocol) {
        if let Some((id, entity_type)) = spawned_by(message, protocol) {
            return self.spawn(id, built(message, entity_type), protocol);
        }
        match message {
            Message::RemoveEntities(packet) => {
                packet.entity_ids.iter().for_each(|id| self.remove(id))
            }
            Message::SetEquipment(packet) => self.change(packet.entity_id, |entity, own| {
                packet
                    .equipment
                    .iter()
                    .for_each(|equipped| own.equip(&equipped));
                Event::Equipment(entity)
            }),
            Message::SetLeash(packet) => self.change(packet.entity_id, |entity, own| {
                own.leash_holder = Some(packet.holder_id).filter(|holder| holder.0 != 0);
                Event::Leash(entity)
            }),
            Message::SetPassengers(packet) if self.find(packet.vehicle_id).is_some() => {
                let known = packet
                    .passenger_ids
                    .iter()
                    .filter(|&id| self.entities.contains(id));
                let left = |vehicle| self.events.push(Event::Passengers(vehicle));
                self.riding.seat(packet.vehicle_id, known, left);
                self.events.push(Event::Passengers(packet.vehicle_id));
            }
            Message::MoveMinecart(packet) => {
                let entity_type = self.find(packet.entity_id).map(|own| own.entity_type);
                if entity_type.is_some_and(|id| protocol.may_be_minecart(id))
                    && let Some(last) = packet.steps.iter().last()
                {
                    self.change(packet.entity_id, |entity, own| {
                        (own.position, own.velocity) = (last.position.into(), last.velocity.into());
                        own.turn(last.yaw, last.pitch);
                        Event::Moved {
                            entity,
                            to: own.position,
                        }
                    });
                }
            }
            Message::TakeItem(packet) => self.take_item(packet, protocol),
            Message::UpdateAttributes(packet) => _ = self.find(packet.entity_id),
            Message::EntityEvent(packet) => _ = self.find(packet.entity_id),
            Message::Animate(packet) => _ = self.find(packet.entity_id),
            Message::Swing(packet) => _ = self.find(packet.entity_id),
            Message::DamageEvent(packet) => _ = self.find(packet.entity_id),
            Message::HurtAnimation(packet) => _ = self.find(packet.entity_id),
            _ => self.take_session(message, protocol),
        }
    }

    /// What concerns the client's own player and the list of players.
    fn take_session(&mut self, message: &Message<'_>, protocol: Protocol) {
        match message {
            Message::Join(join) => {
                self.enter(Some(join.entity_id), Some(&join.dimension.name), protocol);
            }
            Message::Respawn(respawn) => {
                let name = &respawn.dimension.name;
                if self
                    .dimension
                    .as_ref()
                    .is_none_or(|own| own.parts() != name.parts())
                {
                    self.enter(self.player, Some(name), protocol);
                } else if let Some(player) = self.player {
                    self.end_rides(player);
                }
            }
            Message::StartConfiguration(_) => {
                self.listed = None;
                self.enter(None, None, protocol);
            }
            Message::PlayerPosition(packet) => {
                let Some(entity_id) = self.player.filter(|&id| self.riding.vehicle(id).is_none())
                else {
                    return;
                };
                let teleport = TeleportEntity {
                    entity_id,
                    position: packet.position,
                    velocity: packet.velocity,
                    yaw: packet.yaw,
                    pitch: packet.pitch,
                    relative: packet.relative,
                    on_ground: false,
                };
                // This packet could be relative before a teleport could.
                self.place(entity_id, |own| {
                    own.teleport(&teleport, protocol.max(Protocol::V768))
                });
            }
            Message::PlayerInfo(info) if info.parts.contains(PlayerParts::PROFILE) => {
                let uuids = info.players.iter().map(|player| player.uuid);
                self.listed.get_or_insert_default().extend(uuids);
            }
            Message::RemovePlayers(packet) => {
                if let Some(listed) = &mut self.listed {
                    packet
                        .uuids
                        .iter()
                        .for_each(|uuid| _ = listed.remove(&uuid));
                }
            }
            _ => {}
        }
    }

    /// The entity, or else an event that it is unknown.
    fn find(&mut self, id: EntityId) -> Option<&mut Mirrored> {
        let found = self.entities.get_mut(id);
        if found.is_none() {
            self.events.push(Event::Unknown(id));
        }
        found
    }

    #[inline]
    pub(super) fn change(
        &mut self,
        id: EntityId,
        change: impl FnOnce(EntityId, &mut Mirrored) -> Event,
    ) {
        let own = self.entities.get_mut(id);
        self.events
            .push(own.map_or(Event::Unknown(id), |own| change(id, own)));
    }

    #[inline]
    pub(super) fn place(&mut self, id: EntityId, place: impl FnOnce(&mut Mirrored)) {
        self.change(id, |entity, own| {
            let from = own.position;
            place(own);
            Event::Placed {
                entity,
                from,
                to: own.position,
            }
        });
    }

    #[inline]
    pub(super) fn set_values(&mut self, data: &EntityData<'_>) -> Result<(), Refusal<Modern>> {
        let id = data.entity_id;
        let event = match self.entities.get_mut(id) {
            None => Event::Unknown(id),
            Some(_) if data.tail.is_some() => Event::Unread(id),
            Some(own) => own.values.apply(data).map(|()| Event::Values(id))?,
        };
        self.events.push(event);
        Ok(())
    }

    fn spawn(&mut self, id: EntityId, mut new: Mirrored, protocol: Protocol) {
        if self.discard(id) {
            self.events.push(Event::Replaced(id));
        }
        let is_unlisted = |listed: &BTreeSet<_>| !listed.contains(&new.uuid);
        if new.entity_type == protocol.entity_type_of(Role::Player)
            && self.listed.as_ref().is_some_and(is_unlisted)
        {
            return self.events.push(Event::Unlisted(id));
        }
        if let Some(defaults) = self.defaults.get(&new.entity_type) {
            new.values = defaults.clone();
        }
        self.entities.insert(id, new);
        self.events.push(Event::Spawned(id));
    }

    fn remove(&mut self, id: EntityId) {
        let event = match self.discard(id) {
            true => Event::Removed(id),
            false => Event::Unknown(id),
        };
        self.events.push(event);
    }

    fn discard(&mut self, id: EntityId) -> bool {
        self.player.take_if(|&mut player| player == id);
        self.end_rides(id);
        self.entities.remove(id).is_some()
    }

    fn end_rides(&mut self, id: EntityId) {
        self.events
            .extend(self.riding.forget(id).map(Event::Passengers));
    }

    fn take_item(&mut self, packet: &TakeItem, protocol: Protocol) {
        let id = packet.entity_id;
        let Some(own) = self.find(id) else { return };
        if own.entity_type == protocol.entity_type_of(Role::Orb) {
            return;
        }
        if own.entity_type == protocol.entity_type_of(Role::Item)
            && let Some(Value::ItemStack(stack)) = own.values.get(DROPPED_STACK)
            && let Some(rest) = stack.with_count(stack.count().wrapping_sub(packet.amount))
        {
            let (index, value) = (DROPPED_STACK, Value::ItemStack(rest));
            let outcome = self.set_values(&EntityData::new(id, &[Entry { index, value }][..]));
            return debug_assert!(outcome.is_ok(), "the slot holds a stack");
        }
        self.remove(id);
    }

    fn enter(
        &mut self,
        player: Option<EntityId>,
        dimension: Option<&Identifier<'_>>,
        protocol: Protocol,
    ) {
        (self.entities, self.riding) = (EntityMap::new(), Riding::default());
        (self.player, self.dimension) = (player, dimension.map(|name| name.clone().into_owned()));
        if let Some(id) = player {
            let entity_type = protocol.entity_type_of(Role::Player);
            (self.entities).insert(id, Mirrored::new(entity_type, Uuid::default(), [0.0; 3]));
        }
        self.events.push(Event::Reset);
    }
}

fn built(spawn: &Message<'_>, entity_type: i32) -> Mirrored {
    match *spawn {
        Message::SpawnEntity(spawn) => {
            let mut new = Mirrored::new(entity_type, spawn.uuid, [spawn.x.0, spawn.y.0, spawn.z.0]);
            new.turn(spawn.yaw, spawn.pitch);
            (new.head_yaw, new.data) = (spawn.head_yaw.to_degrees(), spawn.data);
            new.velocity = spawn.velocity.to_blocks_per_tick();
            new
        }
        Message::SpawnPlayer(spawn) => {
            let mut new = Mirrored::new(entity_type, spawn.uuid, spawn.position.into());
            new.turn(spawn.yaw, spawn.pitch);
            new
        }
        Message::SpawnOrb(spawn) => {
            let mut new = Mirrored::new(entity_type, Uuid::default(), spawn.position.into());
            new.data = spawn.value.into();
            new
        }
        _ => Mirrored::default(),
    }
}
