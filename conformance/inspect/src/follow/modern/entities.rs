//! Runs the library's mirror over what the server sends.

use mobwire::Encode;
use mobwire::modern::entity_data::{Entry, Value};
use mobwire::modern::{
    EntityData, EntityError, Event, Message, Mirror, Mirrored, Packet, Protocol,
};
use serde_json::json;

use super::fates::Fates;
use super::values::Types;
use super::words::Words;
use crate::events::{Change, Detail, Entity, Outlet, abridged, species};
use crate::follow::mods::Mods;
use crate::follow::warnings::Warnings;

/// The most that the entities' values and equipment may weigh, and how often they are weighed.
const MAX_WEIGHT: usize = 32 << 20;
const WEIGHING: usize = MAX_WEIGHT / 4;

#[derive(Default)]
pub(super) struct Entities {
    /// It is shown no delimiter, so that what a packet does is told with that packet.
    pub(super) mirror: Mirror,
    /// One that holds bundles back as a client does, if its entities are wanted.
    client: Option<Mirror>,
    pub(super) fates: Fates,
    types: Types,
    /// The most that they have gained since they were weighed.
    gained: usize,
}

impl Entities {
    /// Gives the client's mirror any packet that is not just a remark.
    pub(super) fn show_client(&mut self, packet: &Packet, detail: Detail) {
        if matches!(detail, Detail::Entities | Detail::Page) {
            // The other mirror's refusals are reported.
            let _ = self.client.get_or_insert_default().apply(packet);
        }
    }

    /// Applies the message of `packet`, and may remark on it.
    pub(super) fn apply(
        &mut self,
        message: &Message,
        packet: &Packet,
        words: Words,
        mods: &mut Mods,
        warnings: &mut Warnings,
        out: &mut Outlet,
    ) -> Vec<String> {
        let mut remarks = Vec::new();
        match message {
            Message::Join(join) => {
                (self.fates.own, self.fates.knows_all) = (Some(join.entity_id), true)
            }
            Message::CustomPayload(payload) => self.fates.knows_all &= !payload.may_spawn(),
            Message::SpawnEntity(spawn) => {
                self.types.forget(spawn.entity_id);
                mods.forget(spawn.entity_id);
            }
            Message::RemoveEntities(removal) => removal.entity_ids.iter().for_each(|id| {
                self.types.forget(id);
                mods.forget(id);
            }),
            Message::EntityData(update) => {
                let entity = self.mirror.get(update.entity_id);
                self.types.judge(update, entity, words, warnings);
                remarks.extend(declared(update, entity, packet, mods, warnings));
                remarks.extend(update.tail.as_ref().map(ToString::to_string));
                self.gained += packet.body.len() + update.entries.len() * size_of::<Entry>();
            }
            Message::SetEquipment(_) => self.gained += packet.body.len(),
            _ => {}
        }
        let applied = self.mirror.apply(packet);
        (self.fates).judge(message.kind(), &self.mirror, words, warnings);
        if self.mirror.events().contains(&Event::Reset) {
            self.types = Types::default();
        }
        if matches!(applied, Err(EntityError::Invalid(_))) || self.is_too_heavy(packet.protocol) {
            out.note("the entities are too many or too large to keep, and are forgotten here");
            *self = Self::default();
        }
        if out.detail == Detail::Timeline {
            remarks.splice(
                ..0,
                self.mirror
                    .events()
                    .iter()
                    .rev()
                    .find_map(|it| self.fate(it)),
            );
        }
        remarks
    }

    fn is_too_heavy(&mut self, protocol: Option<Protocol>) -> bool {
        let Some(protocol) = protocol.filter(|_| self.gained > WEIGHING) else {
            return false;
        };
        self.gained = 0;
        let weigh = |entity: &Mirrored| {
            let values = (entity.values.entries().iter()).map(|entry| match &entry.value {
                Value::Custom(custom) => Ok(custom.bytes.len()),
                value => value.encoded_len_with((value.value_type(), protocol.into())),
            });
            let stacks = (entity.equipment()).map(|held| held.stack.encoded_len_with(protocol));
            let sizes = values.chain(stacks).flatten();
            sizes.map(|size| size + size_of::<Entry>()).sum::<usize>()
        };
        (self.mirror.entities().map(|(_, it)| weigh(it))).sum::<usize>() > MAX_WEIGHT
    }

    fn fate(&self, event: &Event) -> Option<String> {
        let place = || {
            let [x, y, z] = self.mirror.get(event.entity()?)?.position;
            Some(format!("at {x} {y} {z}"))
        };
        match event {
            Event::Spawned(_) => Some(format!("spawned {}", place()?)),
            Event::Removed(_) => Some("removed".into()),
            Event::Unknown(_) if self.fates.knows_all => {
                Some("not in view, so the client ignores this".into())
            }
            Event::Passengers(_) => None,
            _ => place(),
        }
    }

    /// What the message that was last applied did.
    pub(super) fn changes(&self, message: &Message, words: Words, detail: Detail) -> Vec<Change> {
        let mut changes = Vec::new();
        for &event in self.mirror.events() {
            let Some((id, entity)) = event.entity().map(|id| (id, self.mirror.get(id))) else {
                changes.push(Change::Reset {});
                continue;
            };
            match (event, entity, message) {
                (Event::Removed(_), ..) => changes.push(Change::Removed(id)),
                (Event::Spawned(_), Some(it), _) => {
                    let name = words.entity_type(it.entity_type);
                    changes.push(Change::Spawned(id, species(name, it.entity_type)));
                }
                (Event::Values(_), Some(it), Message::EntityData(data)) => {
                    changes.extend(data.entries.iter().filter_map(|entry| {
                        let field = words.field(Some(it.entity_type), entry.index);
                        let unnamed = || format!("slot {}", entry.index);
                        Change::value(id, field.map_or_else(unnamed, |it| it.0.into()), &entry)
                    }));
                }
                _ => {}
            }
            let is_told = match event {
                Event::Spawned(_) | Event::Moved { .. } | Event::Placed { .. } => true,
                Event::Passengers(_) | Event::Replaced(_) => false,
                _ => detail == Detail::Timeline,
            };
            changes.extend(
                entity
                    .filter(|_| is_told)
                    .map(|it| Change::At(id, it.position)),
            );
        }
        changes
    }

    /// Sends those that the client has.
    pub(super) fn list(&self, words: Words, out: &mut Outlet) {
        let Some(mirror) = &self.client else { return };
        for (id, it) in (mirror.entities()).filter(|(id, _)| Some(*id) != self.fates.own) {
            let worn = it.equipment().map(|held| {
                let slot = held.slot.name().unwrap_or_default();
                abridged(format_args!("{slot}={}", words.stack(&held.stack)))
            });
            let equipment = it
                .equipment()
                .map(|held| (held.slot.0.into(), json!(held.stack)));
            out.entity(&Entity {
                entity: id,
                species: species(words.entity_type(it.entity_type), it.entity_type),
                position: it.position,
                yaw: it.yaw.into(),
                pitch: it.pitch.into(),
                vehicle: mirror.vehicle(id),
                passengers: mirror.passengers(id).collect(),
                equipment: equipment.collect(),
                worn: worn.collect(),
            });
        }
    }
}

/// The slots by name, if a mod file declares the entity.
fn declared(
    update: &EntityData,
    entity: Option<&Mirrored>,
    packet: &Packet,
    mods: &mut Mods,
    warnings: &mut Warnings,
) -> Option<String> {
    let files = mods.registry.mods()?;
    if let Some(fault) = files.tail_fault(update, packet.body, packet.protocol?) {
        warnings.add(fault);
    }
    let entity = files.entity_of_type(entity?.entity_type)?;
    mods.slots(entity, packet.protocol, update, warnings)
}
