//! Packets that bring an entity into view, or take it out.

use super::Components;
use crate::beta::{Angle, Dialect, Fixed, Velocity, tracker::Tracker};
use crate::wire::{EntityId, Text, Utf16, When};
use crate::{Layout, model};

/// Another player. It has no tracker.
#[model]
#[derive(Layout)]
pub struct SpawnPlayer<'a> {
    /// The entity.
    pub entity_id: EntityId,
    /// The player's name.
    #[wire(form = Utf16(16))]
    pub username: Text<'a>,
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
    /// An item id; 0 is an empty hand.
    pub held_item: i16,
}

/// A dropped item. All three item fields are there whatever the id.
#[model]
#[derive(Layout)]
#[wire(form(dialect: Dialect))]
pub struct SpawnItem<'a> {
    /// The entity.
    pub entity_id: EntityId,
    /// The kind of item.
    pub item_id: i16,
    /// The size of the stack.
    pub count: i8,
    /// Its wear or variant.
    pub damage: i16,
    /// East.
    pub x: Fixed,
    /// Up.
    pub y: Fixed,
    /// South.
    pub z: Fixed,
    /// In 1/128 block a tick.
    pub velocity_x: i8,
    /// In 1/128 block a tick.
    pub velocity_y: i8,
    /// In 1/128 block a tick.
    pub velocity_z: i8,
    /// In RetroAPI's dialects, and only there.
    #[wire(form = When(dialect.is_retroapi(), ()))]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    #[cfg_attr(
        feature = "serde",
        serde(default, deserialize_with = "crate::wire::json::present")
    )]
    pub components: Option<Components<'a>>,
}

/// A vehicle, a projectile or a falling block.
#[model]
#[derive(Copy, Layout)]
pub struct SpawnObject {
    /// The entity.
    pub entity_id: EntityId,
    /// 1 boat, 10 to 12 minecarts, 50 TNT, 60 arrow, 61 snowball, 62 egg, 63 fireball, 70 sand,
    /// 71 gravel, 90 bobber.
    pub kind: i8,
    /// East.
    pub x: Fixed,
    /// Up.
    pub y: Fixed,
    /// South.
    pub z: Fixed,
    /// Who shot it, or 0.
    pub owner_id: EntityId,
    /// There exactly if `owner_id` is above 0.
    #[wire(form = When(owner_id.0 > 0, ()))]
    pub velocity: Option<Velocity>,
}

/// A vanilla mob.
#[model]
#[derive(Layout)]
pub struct SpawnMob<'a> {
    /// The entity.
    pub entity_id: EntityId,
    /// 48 to 57 are monsters, 90 to 95 animals.
    pub kind: i8,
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
    /// All its tracked values.
    pub metadata: Tracker<'a>,
}

/// A painting.
#[model]
#[derive(Layout)]
pub struct SpawnPainting<'a> {
    /// The entity.
    pub entity_id: EntityId,
    /// Which picture.
    #[wire(form = Utf16(13))]
    pub title: Text<'a>,
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: i32,
    /// The block's z.
    pub z: i32,
    /// The way it faces, 0 to 3.
    pub direction: i32,
}

/// A bolt of lightning.
#[model]
#[derive(Copy, Layout)]
pub struct SpawnLightning {
    /// The entity.
    pub entity_id: EntityId,
    /// Always 1.
    pub kind: i8,
    /// East.
    pub x: Fixed,
    /// Up.
    pub y: Fixed,
    /// South.
    pub z: Fixed,
}

/// Shows an item flying to whoever picked it up.
#[model]
#[derive(Copy, Layout)]
pub struct CollectItem {
    /// The item.
    pub entity_id: EntityId,
    /// Who picked it up.
    pub collector_id: EntityId,
}

/// An entity is gone, or out of range.
#[model]
#[derive(Copy, Layout)]
pub struct DestroyEntity {
    /// The entity.
    pub entity_id: EntityId,
}
