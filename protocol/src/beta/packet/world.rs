//! Packets about time, weather and single blocks.

use super::BlockIdWidth;
use crate::beta::Dialect;
use crate::wire::{Blob, Double, Each, Float, I32, List, Text, Tick, U8, Utf16};
use crate::{Layout, model};

/// The time of the world, sent every 20 ticks.
#[model]
#[derive(Copy, Layout)]
pub struct TimeUpdate {
    /// Since the world began.
    pub time: Tick,
}

/// Where the compass points.
#[model]
#[derive(Copy, Layout)]
pub struct SpawnPosition {
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: i32,
    /// The block's z.
    pub z: i32,
}

/// One block has changed.
#[model]
#[derive(Copy, Layout)]
#[wire(form(dialect: Dialect))]
pub struct BlockChange {
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: u8,
    /// The block's z.
    pub z: i32,
    /// One byte in vanilla, two in RetroAPI's dialects.
    #[wire(form = BlockIdWidth(dialect))]
    pub block_id: u16,
    /// The block's variant.
    pub block_metadata: u8,
}

/// A note block sounds or a piston moves.
#[model]
#[derive(Copy, Layout)]
pub struct BlockAction {
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: i16,
    /// The block's z.
    pub z: i32,
    /// The instrument, or whether the piston pulls.
    pub action: u8,
    /// The note, or the piston's direction.
    pub parameter: u8,
}

/// An explosion.
#[model]
#[derive(Layout)]
pub struct Explosion<'a> {
    /// In blocks.
    pub x: Double,
    /// In blocks.
    pub y: Double,
    /// In blocks.
    pub z: Double,
    /// In blocks.
    pub radius: Float,
    /// The blocks destroyed.
    #[wire(form = I32)]
    pub offsets: List<'a, BlockOffset>,
}

/// A block, counted from an [`Explosion`]'s centre truncated toward zero.
#[model]
#[derive(Copy, Layout)]
pub struct BlockOffset {
    /// East.
    pub x: i8,
    /// Up.
    pub y: i8,
    /// South.
    pub z: i8,
}

/// A sound or particles at a block.
#[model]
#[derive(Copy, Layout)]
pub struct WorldEvent {
    /// Which.
    pub event: i32,
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: i8,
    /// The block's z.
    pub z: i32,
    /// Its meaning depends on the event.
    pub data: i32,
}

/// A change of the weather, or word that the bed is gone.
#[model]
#[derive(Copy, Layout)]
pub struct GameEvent {
    /// 0 bed unusable, 1 rain starts, 2 rain stops.
    pub event: i8,
}

/// The text on a sign.
#[model]
#[derive(Layout)]
pub struct UpdateSign<'a> {
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: i16,
    /// The block's z.
    pub z: i32,
    /// From the top.
    #[wire(form = Each(Utf16(15)))]
    pub lines: [Text<'a>; 4],
}

/// An update to a map.
#[model]
#[derive(Layout)]
pub struct ItemData<'a> {
    /// The map item.
    pub item_id: i16,
    /// The number of the map.
    pub damage: i16,
    /// A strip of colours, or the markers.
    #[wire(form = U8)]
    pub data: Blob<'a>,
}
