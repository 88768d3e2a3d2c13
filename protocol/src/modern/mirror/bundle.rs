//! A bundle that has not ended, and the checks that let it be applied with no step that can fail.

use alloc::{collections::BTreeMap, vec::Vec};

use super::scene::{Scene, spawned_by};
use crate::modern::entity_data::ValueType;
use crate::modern::{EntityData, Message, Modern, Protocol};
use crate::sync::{Cause, Refusal, Update};
use crate::wire::{EntityId, Slot};

/// The most packets between two delimiters.
pub const MAX_BUNDLE: usize = 4096;

/// What a mirror does with one packet.
#[derive(Clone, Debug)]
pub(super) enum Pending {
    Take(Message<'static>),
    Unread(EntityId),
    Pass,
}

/// Its checks take no account of what the bundle removes, so they err toward refusing.
#[derive(Clone, Debug, Default)]
pub(super) struct Bundle {
    pub(super) is_open: bool,
    pub(super) is_spoilt: bool,
    pub(super) packets: Vec<Pending>,
    /// What it would add to the counts that have limits.
    pub(super) growth: super::Counts,
    /// The type of each entity that it spawns.
    spawned: BTreeMap<EntityId, i32>,
    /// The type of each value that it brings for the first time.
    new_values: BTreeMap<(EntityId, Slot), ValueType>,
}

impl Bundle {
    /// Passes a message that the scene will take once it has taken those before it.
    pub(super) fn check(
        &mut self,
        message: &Message<'_>,
        scene: &Scene,
        protocol: Protocol,
    ) -> Result<(), Refusal<Modern>> {
        if let Some((id, entity_type)) = spawned_by(message, protocol) {
            self.spawned.insert(id, entity_type);
            let stale = (id, Slot(0))..=(id, Slot(u8::MAX));
            self.new_values
                .extract_if(stale, |_, _| true)
                .for_each(drop);
        }
        match message {
            Message::EntityData(data) if data.tail.is_none() => self.check_values(data, scene),
            _ => Ok(()),
        }
    }

    fn check_values(
        &mut self,
        data: &EntityData<'_>,
        scene: &Scene,
    ) -> Result<(), Refusal<Modern>> {
        let id = data.entity_id;
        let held = match self.spawned.get(&id) {
            Some(entity_type) => scene.defaults.get(entity_type),
            None => scene.entities.get(id).map(|own| &own.values),
        };
        data.try_each(|slot, value| {
            let found = value.value_type();
            let expected = match held.and_then(|values| values.get(slot)) {
                Some(value) => value.value_type(),
                None => *self.new_values.entry((id, slot)).or_insert(found),
            };
            let (entity, cause) = (Some(id), Cause::WrongType { expected, found });
            (found == expected).then_some(()).ok_or(Refusal {
                entity,
                slot,
                cause,
            })
        })
    }

    pub(super) fn close(&mut self) {
        (self.is_open, self.is_spoilt, self.growth) = Default::default();
        self.packets.clear();
        self.spawned.clear();
        self.new_values.clear();
    }
}
