//! Packets about the player's own body and actions.
//!
//! The position packets share an id in both directions but not a layout: a client sends the feet
//! first, a server the eyes.

use crate::beta::{Item, ItemSlot};
use crate::wire::{Double, EntityId, Float};
use crate::{Layout, model};

/// A click on an entity.
#[model]
#[derive(Copy, Layout)]
pub struct UseEntity {
    /// Who clicks.
    pub player_id: EntityId,
    /// What is clicked.
    pub target_id: EntityId,
    /// 0 interact, 1 attack. Others are ignored, so this is no boolean.
    pub action: i8,
}

/// The player's health.
#[model]
#[derive(Copy, Layout)]
pub struct UpdateHealth {
    /// In half hearts.
    pub health: i16,
}

/// Asks for, or carries out, a respawn.
#[model]
#[derive(Copy, Layout)]
pub struct Respawn {
    /// 0, or -1 for the Nether.
    pub dimension: i8,
}

/// A tick in which the player neither moved nor turned.
#[model]
#[derive(Copy, Layout)]
pub struct PlayerOnGround {
    /// Whether the player stands on something.
    pub on_ground: bool,
}

/// The player has moved.
#[model]
#[derive(Copy, Layout)]
pub struct PlayerPosition {
    /// In blocks.
    pub x: Double,
    /// The height of the feet. A rider sends -999.
    pub y: Double,
    /// The height of the eyes, 1.62 above the feet. A rider sends -999.
    pub stance: Double,
    /// In blocks.
    pub z: Double,
    /// Whether the player stands on something.
    pub on_ground: bool,
}

/// Moves the player. Vanilla never sends it, so the order of its heights is inferred from
/// [`SetPlayerPositionLook`].
#[model]
#[derive(Copy, Layout)]
pub struct SetPlayerPosition {
    /// In blocks.
    pub x: Double,
    /// The height of the eyes, 1.62 above the feet.
    pub stance: Double,
    /// The height of the feet.
    pub y: Double,
    /// In blocks.
    pub z: Double,
    /// Whether the player stands on something.
    pub on_ground: bool,
}

/// The player has turned, or is turned.
#[model]
#[derive(Copy, Layout)]
pub struct PlayerLook {
    /// In degrees.
    pub yaw: Float,
    /// In degrees.
    pub pitch: Float,
    /// Whether the player stands on something.
    pub on_ground: bool,
}

/// The player has moved and turned.
#[model]
#[derive(Copy, Layout)]
pub struct PlayerPositionLook {
    /// In blocks.
    pub x: Double,
    /// The height of the feet. A rider sends -999.
    pub y: Double,
    /// The height of the eyes, 1.62 above the feet. A rider sends -999.
    pub stance: Double,
    /// In blocks.
    pub z: Double,
    /// In degrees.
    pub yaw: Float,
    /// In degrees.
    pub pitch: Float,
    /// Whether the player stands on something.
    pub on_ground: bool,
}

/// Moves and turns the player. The server ignores movement until the client repeats it back.
#[model]
#[derive(Copy, Layout)]
pub struct SetPlayerPositionLook {
    /// In blocks.
    pub x: Double,
    /// The height of the eyes, 1.62 above the feet.
    pub stance: Double,
    /// The height of the feet.
    pub y: Double,
    /// In blocks.
    pub z: Double,
    /// In degrees.
    pub yaw: Float,
    /// In degrees.
    pub pitch: Float,
    /// Whether the player stands on something.
    pub on_ground: bool,
}

/// Digs at a block, or drops the held item.
#[model]
#[derive(Copy, Layout)]
pub struct DigBlock {
    /// 0 start, 2 finish, 3 ask for the block again, 4 drop the held item.
    pub status: u8,
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: u8,
    /// The block's z.
    pub z: i32,
    /// The side that is hit.
    pub face: u8,
}

/// Uses the held item on a block.
#[model]
#[derive(Copy, Layout)]
pub struct PlaceBlock {
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: u8,
    /// The block's z.
    pub z: i32,
    /// The side that is clicked; 255 uses the item in the air.
    pub face: u8,
    /// What the client believes it holds.
    #[wire(form = ItemSlot)]
    pub item: Option<Item>,
}

/// Picks a slot of the hotbar.
#[model]
#[derive(Copy, Layout)]
pub struct SelectSlot {
    /// 0 to 8.
    pub slot: i16,
}

/// A change of the player's posture.
#[model]
#[derive(Copy, Layout)]
pub struct EntityAction {
    /// The player.
    pub entity_id: EntityId,
    /// 1 sneak, 2 stop sneaking, 3 leave the bed.
    pub action: i8,
}

/// The movement keys. Legal, but unused in play.
#[model]
#[derive(Copy, Layout)]
pub struct PlayerInput {
    /// Sideways.
    pub strafe: Float,
    /// Ahead.
    pub forward: Float,
    /// In degrees.
    pub pitch: Float,
    /// In degrees.
    pub yaw: Float,
    /// The jump key.
    pub jumping: bool,
    /// The sneak key.
    pub sneaking: bool,
}

/// Adds to one of the player's statistics.
#[model]
#[derive(Copy, Layout)]
pub struct Statistic {
    /// Which.
    pub statistic_id: i32,
    /// How much.
    pub amount: i8,
}
