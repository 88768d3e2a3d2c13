//! The game's names for packets, items, entity types and their fields.

use super::generated::{entities, items, packets};
use super::packet_ids::LISTS;
use super::registry::{self, Row, registries};
use super::{Protocol, without_namespace};
use crate::modern::State;
use crate::modern::entity_data::ValueType;
use crate::wire::{Direction, Slot};

/// A name, and the fields of each class from `Entity` down to the type's own.
pub(in crate::modern) struct EntityType(
    pub(super) &'static str,
    pub(super) &'static [&'static [Row<&'static str>]],
);

registries! {
    ENTITY_TYPES: EntityType = entities::TYPES;
    ITEMS: &str = items::ITEMS;
    PLAY_CLIENTBOUND: &str = packets::PLAY_CLIENTBOUND;
    PLAY_SERVERBOUND: &str = packets::PLAY_SERVERBOUND;
}

/// Names come without `minecraft:`, and are taken with or without it. They hold for the game's own
/// ids: a mod's entries follow those, and have no name here.
impl Protocol {
    /// The name of a packet, such as `"move_entity_pos"`.
    pub fn packet_name(self, state: State, direction: Direction, id: i32) -> Option<&'static str> {
        match (state, direction) {
            (State::Play, Direction::Clientbound) => PLAY_CLIENTBOUND.get(self, id).copied(),
            (State::Play, Direction::Serverbound) => PLAY_SERVERBOUND.get(self, id).copied(),
            _ => (self.packet_names(state, direction)).nth(id.try_into().ok()?),
        }
    }

    /// The id of a packet.
    pub fn packet_id(self, state: State, direction: Direction, name: &str) -> Option<i32> {
        let (name, mut names) = (without_namespace(name), self.packet_names(state, direction));
        names.position(|known| known == name).map(|id| id as i32)
    }

    /// The names of all packets of a state and direction, by id.
    pub fn packet_names(
        self,
        state: State,
        direction: Direction,
    ) -> impl Iterator<Item = &'static str> {
        self.held(LISTS[state as usize][direction as usize])
    }

    /// The name of an item, such as `"diamond_sword"`.
    pub fn item_name(self, id: i32) -> Option<&'static str> {
        ITEMS.get(self, id).copied()
    }

    /// The id of an item.
    pub fn item_id(self, name: &str) -> Option<i32> {
        let name = without_namespace(name);
        ITEMS.id(self, |item| *item == name)
    }

    /// The name of an entity type, such as `"zombie"`.
    pub fn entity_type_name(self, id: i32) -> Option<&'static str> {
        Some(ENTITY_TYPES.get(self, id)?.0)
    }

    /// The id of an entity type.
    pub fn entity_type_id(self, name: &str) -> Option<i32> {
        let name = without_namespace(name);
        ENTITY_TYPES.id(self, |entity_type| entity_type.0 == name)
    }

    /// The names of an entity type's fields in entity data, by index.
    pub fn entity_fields(self, entity_type: i32) -> impl Iterator<Item = &'static str> {
        let classes = ENTITY_TYPES
            .get(self, entity_type)
            .map_or(&[][..], |found| found.1);
        classes.iter().flat_map(move |fields| self.held(fields))
    }

    /// The name of the field at an index, and its type if it is a field of every entity, living
    /// entity, mob or player. With no `entity_type`, as for a mod's, only those of every entity count.
    pub fn entity_field(
        self,
        entity_type: Option<i32>,
        index: Slot,
    ) -> Option<(&'static str, Option<ValueType>)> {
        let name = match entity_type {
            Some(id) => self.entity_fields(id).nth(index.0.into()),
            None => self.held(entities::ENTITY).nth(index.0.into()),
        }?;
        let mut rows = entities::FIELD_TYPES.iter();
        let row = rows.find(|row| row.value.0 == name && row.is_in(self));
        Some((name, row.map(|row| row.value.1)))
    }

    /// The index of a field, such as a zombie's `"health"`. Of two with one name, the first.
    pub fn entity_field_index(self, entity_type: i32, name: &str) -> Option<Slot> {
        let index = self
            .entity_fields(entity_type)
            .position(|field| field == name)?;
        index.try_into().ok().map(Slot)
    }

    fn held(self, rows: &'static [Row<&str>]) -> impl Iterator<Item = &'static str> {
        let held = rows.iter().filter(move |row| row.is_in(self));
        held.map(|row| row.value)
    }
}
