//! One entity, as a client has it.

use alloc::vec::Vec;

use super::turn;
use crate::modern::{
    Angle, EquipmentSlot, Equipped, Feature, ItemStack, Modern, Protocol, Relative, TeleportEntity,
    Uuid,
};
use crate::sync::Replica;
use crate::wire::EntityId;

/// One entity in a [`Mirror`](super::Mirror).
///
/// Its position is the last that the server gave. A real client glides there over a few ticks, runs
/// its own physics, and carries a passenger along with its vehicle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mirrored {
    /// Its type's id, which [`Protocol`] can name.
    pub entity_type: i32,
    /// Its lasting identity. It is zero where the spawn had none.
    pub uuid: Uuid,
    /// From its spawn. The meaning depends on the type.
    pub data: i32,
    /// In blocks.
    pub position: [f64; 3],
    /// Where its next move starts from. A teleport from protocol 768 parts it from the position.
    pub base: [f64; 3],
    /// In blocks a tick.
    pub velocity: [f64; 3],
    /// In degrees.
    pub yaw: f32,
    /// In degrees.
    pub pitch: f32,
    /// In degrees.
    pub head_yaw: f32,
    /// False until a packet says otherwise.
    pub on_ground: bool,
    /// Who holds its leash. That entity need not be in view.
    pub leash_holder: Option<EntityId>,
    /// Its tracked values. [`Replica::read`] gives them as a schema.
    pub values: Replica<Modern>,
    /// By ascending slot. A slot that was emptied stays, for its allocation.
    equipment: Vec<Equipped<'static>>,
}

impl Mirrored {
    pub(super) fn new(entity_type: i32, uuid: Uuid, position: [f64; 3]) -> Self {
        Self {
            entity_type,
            uuid,
            position,
            base: position,
            ..Self::default()
        }
    }

    /// What it holds and wears, by ascending slot and without the empty ones.
    pub fn equipment(&self) -> impl Iterator<Item = &Equipped<'static>> {
        self.equipment.iter().filter(|held| !held.stack.is_empty())
    }

    /// The stack in one slot, unless that is empty.
    pub fn equipped(&self, slot: EquipmentSlot) -> Option<&ItemStack<'static>> {
        Some(&self.equipment().find(|held| held.slot == slot)?.stack)
    }

    pub(super) fn equip(&mut self, new: &Equipped<'_>) {
        match (self.equipment).binary_search_by_key(&new.slot, |held| held.slot) {
            Ok(index) => self.equipment[index].stack.assign(&new.stack),
            Err(index) => self.equipment.insert(index, new.clone().into_owned()),
        }
    }

    #[inline]
    pub(super) fn turn(&mut self, yaw: Angle, pitch: Angle) {
        (self.yaw, self.pitch) = (yaw.to_degrees(), pitch.to_degrees());
    }

    pub(super) fn teleport(&mut self, packet: &TeleportEntity, protocol: Protocol) {
        let (mut yaw, mut pitch) = (packet.yaw.0, packet.pitch.0);
        if !protocol.has(Feature::POSITION_SYNC) {
            self.position = packet.position.into();
            (self.base, self.yaw, self.pitch) = (self.position, yaw, pitch);
            return;
        }
        let is_relative = |part| packet.relative.contains(part);
        let combine = |own: [f64; 3], sent: [f64; 3], parts: [Relative; 3]| {
            [0, 1, 2].map(|axis| match is_relative(parts[axis]) {
                true => own[axis] + sent[axis],
                false => sent[axis],
            })
        };
        if is_relative(Relative::YAW) {
            yaw += self.yaw;
        }
        if is_relative(Relative::PITCH) {
            pitch += self.pitch;
        }
        if protocol.has(Feature::CLAMPED_PITCH) {
            pitch = pitch.clamp(-90.0, 90.0);
        }
        if is_relative(Relative::TURN_VELOCITY) {
            self.velocity = turn::velocity(self.velocity, self.yaw - yaw, self.pitch - pitch);
        }
        let axes = [Relative::X, Relative::Y, Relative::Z];
        self.position = combine(self.position, packet.position.into(), axes);
        let axes = [
            Relative::VELOCITY_X,
            Relative::VELOCITY_Y,
            Relative::VELOCITY_Z,
        ];
        self.velocity = combine(self.velocity, packet.velocity.into(), axes);
        (self.yaw, self.pitch) = (yaw, pitch);
    }
}
