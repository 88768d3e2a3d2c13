//! Packets that change an entity which is in view.

use crate::beta::{Angle, Delta, Fixed, Speed, tracker::Tracker};
use crate::wire::EntityId;
use crate::{Layout, model};

/// What a player holds or wears. The damage follows whatever the id.
#[model]
#[derive(Copy, Layout)]
pub struct EntityEquipment {
    /// The entity.
    pub entity_id: EntityId,
    /// 0 the hand, 1 to 4 armour.
    pub slot: i16,
    /// -1 is nothing.
    pub item_id: i16,
    /// The item's wear or variant.
    pub damage: i16,
}

/// A player lies down.
#[model]
#[derive(Copy, Layout)]
pub struct UseBed {
    /// The entity.
    pub entity_id: EntityId,
    /// Always 0.
    pub action: i8,
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: i8,
    /// The block's z.
    pub z: i32,
}

/// A short movement.
#[model]
#[derive(Copy, Layout)]
pub struct Animation {
    /// The entity.
    pub entity_id: EntityId,
    /// 1 swing, 3 leave the bed.
    pub animation: i8,
}

/// Sets an entity's velocity.
#[model]
#[derive(Copy, Layout)]
pub struct EntityVelocity {
    /// The entity.
    pub entity_id: EntityId,
    /// East.
    pub velocity_x: Speed,
    /// Up.
    pub velocity_y: Speed,
    /// South.
    pub velocity_z: Speed,
}

/// An entity neither moved nor turned. Vanilla never sends it.
#[model]
#[derive(Copy, Layout)]
pub struct EntityIdle {
    /// The entity.
    pub entity_id: EntityId,
}

/// A move of under four blocks.
#[model]
#[derive(Copy, Layout)]
pub struct EntityMove {
    /// The entity.
    pub entity_id: EntityId,
    /// East.
    pub dx: Delta,
    /// Up.
    pub dy: Delta,
    /// South.
    pub dz: Delta,
}

/// A turn.
#[model]
#[derive(Copy, Layout)]
pub struct EntityLook {
    /// The entity.
    pub entity_id: EntityId,
    /// The turn about the vertical.
    pub yaw: Angle,
    /// The tilt.
    pub pitch: Angle,
}

/// A move of under four blocks, and a turn.
#[model]
#[derive(Copy, Layout)]
pub struct EntityMoveLook {
    /// The entity.
    pub entity_id: EntityId,
    /// East.
    pub dx: Delta,
    /// Up.
    pub dy: Delta,
    /// South.
    pub dz: Delta,
    /// The turn about the vertical.
    pub yaw: Angle,
    /// The tilt.
    pub pitch: Angle,
}

/// An entity's absolute position.
#[model]
#[derive(Copy, Layout)]
pub struct EntityTeleport {
    /// The entity.
    pub entity_id: EntityId,
    /// East.
    pub x: Fixed,
    /// Up.
    pub y: Fixed,
    /// South.
    pub z: Fixed,
    /// The turn about the vertical.
    pub yaw: Angle,
    /// The tilt.
    pub pitch: Angle,
}

/// Something happened to an entity.
#[model]
#[derive(Copy, Layout)]
pub struct EntityStatus {
    /// The entity.
    pub entity_id: EntityId,
    /// 2 hurt, 3 dead, 6 taming failed, 7 taming worked, 8 a wolf shakes.
    pub status: i8,
}

/// Mounts or dismounts.
#[model]
#[derive(Copy, Layout)]
pub struct AttachEntity {
    /// The rider.
    pub entity_id: EntityId,
    /// What it rides; -1 dismounts.
    pub vehicle_id: EntityId,
}

/// Tracked values that have changed.
#[model]
#[derive(Layout)]
pub struct EntityMetadata<'a> {
    /// The entity.
    pub entity_id: EntityId,
    /// The new values. Some servers send an empty list.
    pub metadata: Tracker<'a>,
}
