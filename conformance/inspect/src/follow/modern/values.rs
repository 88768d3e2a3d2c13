//! Judges entity data by the game's fields, and by what came before.

use std::collections::BTreeMap;

use mobwire::modern::entity_data::{FIRST_MOB_INDEX, ValueType};
use mobwire::modern::{EntityData, Mirrored, Protocol};
use mobwire::wire::{EntityId, Slot};

use super::words::Words;
use crate::events::Readable;
use crate::follow::warnings::Warnings;

/// At this many slots they are all forgotten, which can only cost a warning.
const MAX_SLOTS: usize = 32_768;

/// The type with which each slot first came, for what a mirror cannot take: the values of an entity
/// whose spawn is missing, and those in front of a tail.
#[derive(Default)]
pub(super) struct Types(BTreeMap<(EntityId, Slot), ValueType>);

impl Types {
    pub(super) fn forget(&mut self, id: EntityId) {
        let slots = (id, Slot(0))..=(id, Slot(u8::MAX));
        self.0.extract_if(slots, |_, _| true).for_each(drop);
    }

    pub(super) fn judge(
        &mut self,
        update: &EntityData,
        entity: Option<&Mirrored>,
        words: Words,
        warnings: &mut Warnings,
    ) {
        let (id, entity_type) = (update.entity_id, entity.map(|it| it.entity_type));
        let read = (update.entries.iter()).map(|entry| (entry.index, entry.value.value_type()));
        let unread = update.tail.iter().map(|tail| {
            let known = Protocol::value_type(tail.protocol, tail.serializer);
            (
                tail.index,
                known.unwrap_or(ValueType::Custom(tail.serializer)),
            )
        });
        for (slot, found) in read.chain(unread) {
            if let Some((field, Some(expected))) = words.field(entity_type, slot) {
                if found != expected {
                    let name = entity_type.and_then(|it| words.entity_type(it));
                    let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
                    warnings.add(format_args!(
                        "entity {id}{name}, slot {slot}: found {found}, but the game's field \
                         {field} is {expected}; a client without the same mods crashes"
                    ));
                }
                continue;
            }
            if self.0.len() == MAX_SLOTS {
                self.0.clear();
            }
            let expected = match entity.and_then(|it| it.values.get(slot)) {
                Some(held) => held.value_type(),
                None => *self.0.entry((id, slot)).or_insert(found),
            };
            if found != expected {
                warnings.add(format_args!(
                    "a slot changes type: entity {id}, slot {slot}: found {found}, expected {expected}"
                ));
            }
        }
        check_floats(update, warnings);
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
