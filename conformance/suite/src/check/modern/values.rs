//! The rules on what an entity's class can take.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use mobwire::modern::entity_data::ValueType::{
    self, Boolean, Byte, Float, Int, OptionalText, Pose,
};
use mobwire::modern::{Animation, EntityData, Message, Mirror, Protocol};
use mobwire::wire::{EntityId, Slot};

use super::audit::{Hearing, Topic};

/// The fields of `Entity`, and then the first two of `LivingEntity`. They are alike in every protocol.
const SHARED: [ValueType; 10] = [
    Byte,
    Int,
    OptionalText,
    Boolean,
    Boolean,
    Boolean,
    Pose,
    Int,
    Byte,
    Float,
];
const ENTITY_FIELDS: usize = 8;

const THROWS: &str = "the client throws an exception";

#[derive(Default)]
pub(super) struct Values {
    /// By entity type and index, the type of value that came first.
    types: HashMap<(i32, Slot), ValueType>,
}

impl Values {
    pub(super) fn take(
        &mut self,
        message: &Message<'_>,
        mirror: &Mirror,
        hearing: &mut Hearing<'_>,
    ) {
        let id = match message {
            Message::EntityData(data) => data.entity_id,
            Message::UpdateAttributes(packet) => packet.entity_id,
            Message::Animate(packet)
                if matches!(
                    packet.animation,
                    Animation::SwingMainHand | Animation::SwingOffHand
                ) =>
            {
                packet.entity_id
            }
            _ => return,
        };
        let Some(entity_type) = mirror.get(id).map(|entity| entity.entity_type) else {
            return;
        };
        let Message::EntityData(data) = message else {
            return check_living(id, entity_type, hearing);
        };
        check_game_values(data, entity_type, hearing);
        self.check_types(data, entity_type, hearing);
    }

    fn check_types(&mut self, data: &EntityData<'_>, entity_type: i32, hearing: &mut Hearing<'_>) {
        for entry in &data.entries {
            let found = entry.value.value_type();
            match self.types.entry((entity_type, entry.index)) {
                Entry::Vacant(first) => _ = first.insert(found),
                Entry::Occupied(first) if *first.get() == found => hearing.pass(Topic::ValueTypes),
                Entry::Occupied(first) => {
                    let expected =
                        format_args!("{} again, {}", first.get(), place(data, entry.index));
                    hearing.fail(Topic::ValueTypes, THROWS, expected, found);
                }
            }
        }
        if let Some(tail) = &data.tail {
            hearing.doubt(
                Topic::ValueTypes,
                format_args!("a mod's data needs --mod: {tail}"),
            );
        }
    }
}

fn check_game_values(data: &EntityData<'_>, entity_type: i32, hearing: &mut Hearing<'_>) {
    let protocol = hearing.protocol;
    let shared = match is_living(entity_type, protocol) {
        true => &SHARED[..],
        false => &SHARED[..ENTITY_FIELDS],
    };
    let read = (data.entries.iter()).map(|entry| (entry.index, entry.value.value_type()));
    let unread = data.tail.iter().map(|tail| {
        let known = protocol.value_type(tail.serializer);
        (
            tail.index,
            known.unwrap_or(ValueType::Custom(tail.serializer)),
        )
    });
    for (index, found) in read.chain(unread) {
        match shared.get(usize::from(index.0)) {
            Some(&expected) if expected == found => hearing.pass(Topic::GameValues),
            Some(expected) => {
                let expected = format_args!("{expected} {}", place(data, index));
                hearing.fail(Topic::GameValues, THROWS, expected, found);
            }
            None => {}
        }
    }
}

/// Nothing on the wire says whether a mod's type lives.
fn check_living(id: EntityId, entity_type: i32, hearing: &mut Hearing<'_>) {
    match hearing.protocol.entity_type_name(entity_type) {
        Some(_) if is_living(entity_type, hearing.protocol) => hearing.pass(Topic::Living),
        Some(name) => hearing.fail(
            Topic::Living,
            THROWS,
            "a living entity",
            format_args!("entity {id}, of type {name}"),
        ),
        None => {}
    }
}

fn is_living(entity_type: i32, protocol: Protocol) -> bool {
    protocol.entity_field_index(entity_type, "health") == Some(Slot(9))
}

fn place(data: &EntityData<'_>, index: Slot) -> String {
    format!("at index {index} of entity {}", data.entity_id)
}
