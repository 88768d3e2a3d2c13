//! Runs a replica of the library over each entity's values.

use std::collections::BTreeMap;

use mobwire::modern::entity_data::{Entry, FIRST_MOB_INDEX};
use mobwire::modern::{EntityData, Message, Modern, Packet};
use mobwire::sync::{Cause, Replica};
use mobwire::wire::EntityId;

use crate::events::Readable;
use crate::follow::mods::Mods;
use crate::follow::warnings::Warnings;

/// Past either limit all entities are forgotten, which can only cost a warning.
const MAX_ENTITIES: usize = 8192;
const MAX_VALUE_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Entities {
    replicas: BTreeMap<EntityId, Replica<Modern>>,
    /// The types of those that a mod file declares.
    types: BTreeMap<EntityId, i32>,
    /// The size of the updates that brought a new slot or a long value.
    value_bytes: usize,
}

impl Entities {
    /// Applies the message of `packet`, and may remark on it.
    pub(super) fn apply(
        &mut self,
        message: &Message,
        packet: &Packet,
        mods: &mut Mods,
        warnings: &mut Warnings,
    ) -> Option<String> {
        let files = mods.registry.mods();
        let mut forget = |entity| {
            self.types.remove(&entity);
            self.replicas.remove(&entity);
            mods.forget(entity);
        };
        match message {
            Message::SpawnEntity(spawn) => {
                forget(spawn.entity_id);
                let entity = files?.entity_of_type(spawn.entity_type)?;
                if self.types.len() < MAX_ENTITIES {
                    self.types.insert(spawn.entity_id, spawn.entity_type);
                }
                return Some(entity.name().into());
            }
            Message::RemoveEntities(removal) => removal.entity_ids.iter().for_each(forget),
            Message::EntityData(update) => {
                check_floats(update, warnings);
                self.update(update, packet.body.len(), warnings);
                let named = files.and_then(|files| {
                    if let Some(fault) = files.tail_fault(update, packet.body, packet.protocol?) {
                        warnings.add(fault);
                    }
                    let entity = files.entity_of_type(*self.types.get(&update.entity_id)?)?;
                    mods.slots(entity, packet.protocol, update, warnings)
                });
                let remarks = named
                    .into_iter()
                    .chain(update.tail.as_ref().map(ToString::to_string));
                return remarks.reduce(|named, tail| format!("{named}; {tail}"));
            }
            _ => {}
        }
        None
    }

    fn update(&mut self, update: &EntityData, size: usize, warnings: &mut Warnings) {
        if self.replicas.len() >= MAX_ENTITIES || self.value_bytes >= MAX_VALUE_BYTES {
            (self.replicas, self.value_bytes) = Default::default();
        }
        let replica = self.replicas.entry(update.entity_id).or_default();
        let slots = replica.entries().len();
        // The entries before a tail still show their types.
        if let Err(refusal) = replica.apply(&EntityData {
            tail: None,
            ..update.clone()
        }) && let Cause::WrongType { .. } = refusal.cause
        {
            warnings.add(format_args!("a slot changes type: {refusal}"));
        }
        let new_slots = replica.entries().len() - slots;
        if new_slots > 0 || size > 128 {
            self.value_bytes += size + new_slots * size_of::<Entry>();
        }
    }
}

/// A mod's own value may be infinite on purpose, to mean "no limit". NaN never is.
fn check_floats(update: &EntityData, warnings: &mut Warnings) {
    for entry in &update.entries {
        let mut readable = Readable::default();
        readable.push(&entry.value);
        if let Some((_, float)) = readable.non_finite
            && (float.is_nan() || entry.index < FIRST_MOB_INDEX)
        {
            let (entity, slot) = (update.entity_id, entry.index);
            warnings.add(format_args!(
                "non-finite float in entity {entity}, slot {slot}: {float}"
            ));
        }
    }
}
