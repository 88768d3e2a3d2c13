//! The packets by which an entity appears, mounts and goes.

use super::{Angle, Motion, Vec3};
use crate::modern::forms::reordered;
use crate::modern::{Feature, Protocol, Uuid};
use crate::wire::{Counted, Double, EntityId, List, VarInt};
use crate::{Layout, model};

/// An entity comes into view. Its [`EntityData`](crate::modern::EntityData) follows in the same bundle.
#[model]
#[derive(Copy)]
pub struct SpawnEntity {
    /// The entity.
    pub entity_id: EntityId,
    /// Its lasting identity.
    pub uuid: Uuid,
    /// Its type's registry id.
    pub entity_type: i32,
    /// East, in blocks.
    pub x: Double,
    /// Up, in blocks.
    pub y: Double,
    /// South, in blocks.
    pub z: Double,
    /// Where it looks, downward.
    pub pitch: Angle,
    /// Where its body faces.
    pub yaw: Angle,
    /// Where its head faces.
    pub head_yaw: Angle,
    /// Its meaning depends on the type.
    pub data: i32,
    /// Last on the wire up to protocol 772, and then after `z`.
    pub velocity: Motion,
}

reordered! {
    "spawn_entity" SpawnEntity, {
        entity_id, uuid, entity_type, x, y, z, pitch, yaw, head_yaw, data, velocity,
    };
    if protocol.has(Feature::PACKED_VELOCITY) {
        entity_id: VarInt, uuid: (), entity_type: VarInt, x: (), y: (), z: (), velocity: protocol,
        pitch: (), yaw: (), head_yaw: (), data: VarInt,
    } else {
        entity_id: VarInt, uuid: (), entity_type: VarInt, x: (), y: (), z: (),
        pitch: (), yaw: (), head_yaw: (), data: VarInt, velocity: protocol,
    }
}

/// An experience orb comes into view. After protocol 769 it is a [`SpawnEntity`].
#[model]
#[derive(Copy, Layout)]
pub struct SpawnOrb {
    /// The orb.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// In blocks.
    pub position: Vec3,
    /// How much experience it holds.
    pub value: i16,
}

/// A player comes into view. After protocol 763 it is a [`SpawnEntity`].
#[model]
#[derive(Copy, Layout)]
pub struct SpawnPlayer {
    /// Its entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// The player, who must be in the client's [list](crate::modern::PlayerInfo).
    pub uuid: Uuid,
    /// In blocks.
    pub position: Vec3,
    /// Where it faces.
    pub yaw: Angle,
    /// Where it looks, downward.
    pub pitch: Angle,
}

/// Entities go out of view. The same in every protocol.
#[model]
#[derive(Default, Layout)]
pub struct RemoveEntities<'a> {
    /// The entities.
    #[wire(form = Counted(VarInt, VarInt))]
    pub entity_ids: List<'a, EntityId, VarInt>,
}

/// Everyone who now rides an entity. The same in every protocol.
#[model]
#[derive(Layout)]
pub struct SetPassengers<'a> {
    /// The entity that is ridden.
    #[wire(form = VarInt)]
    pub vehicle_id: EntityId,
    /// Its riders, who replace those that it had.
    #[wire(form = Counted(VarInt, VarInt))]
    pub passenger_ids: List<'a, EntityId, VarInt>,
}

/// An entity is leashed, or let go. The same in every protocol.
#[model]
#[derive(Copy, Layout)]
pub struct SetLeash {
    /// The entity.
    pub entity_id: EntityId,
    /// Who holds the leash, or 0 to let go. It may come into view later.
    pub holder_id: EntityId,
}
