//! Blocks, biomes, sounds and particles, for which Beta has no packets.

use alloc::borrow::Cow;

use crate::retroapi::spawn::InByteArray;
use crate::wire::nbt::{Nbt, Root};
use crate::wire::{Double, Float, Length, List, Parsed, Sink, Trace, U16, Utf8, VarInt, Verdict};
use crate::{Layout, model};

/// One block's new state.
#[model]
#[derive(Copy, Layout)]
pub struct StateSync {
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: i32,
    /// The block's z.
    pub z: i32,
    /// The state's index among those of its block.
    #[wire(form = VarInt)]
    pub state_index: i32,
}

channel!(StateSync, "state_sync", ToClient);

/// A number that a mod keeps for one block.
#[model]
#[derive(Layout)]
pub struct BlockData<'a> {
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: i32,
    /// The block's z.
    pub z: i32,
    /// Which of its numbers.
    #[wire(form = Utf8::OSL)]
    pub key: Cow<'a, str>,
    /// The number.
    pub value: i32,
}

channel!(BlockData<'_>, "block_data", ToClient);

/// What a block entity shows to clients.
#[model]
#[derive(Layout)]
pub struct BlockEntitySync<'a> {
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: i32,
    /// The block's z.
    pub z: i32,
    /// An uncompressed compound with the root [`Root::BETA`].
    #[wire(form = InByteArray)]
    pub nbt: Nbt<'a>,
}

channel!(BlockEntitySync<'_>, "block_entity_sync", ToClient);

impl<'a> Layout<'a, InByteArray> for Nbt<'a> {
    fn parse(input: &'a [u8], _: InByteArray, trace: &mut impl Trace) -> Parsed<'a, Self> {
        VarInt.parse_within(input, Root::BETA, trace)
    }

    fn write(&self, out: &mut impl Sink, _: InByteArray) -> Verdict {
        VarInt.write_length(self.len(), out, "bytes")?;
        self.write(out, Root::BETA)
    }
}

/// Asks for a [`BlockEntitySync`] of each block entity in a chunk that has just arrived.
#[model]
#[derive(Copy, Layout)]
pub struct BlockEntityRequest {
    /// The chunk's x.
    pub chunk_x: i32,
    /// The chunk's z.
    pub chunk_z: i32,
}

channel!(BlockEntityRequest, "block_entity_sync", ToServer);

/// The biomes of a chunk by height: all of them, or one that has changed.
#[model]
#[derive(Layout)]
pub struct CubicBiome<'a> {
    /// The chunk's x.
    pub chunk_x: i32,
    /// The chunk's z.
    pub chunk_z: i32,
    /// At most 65,535.
    #[wire(form = U16)]
    pub cells: List<'a, BiomeCell<'a>>,
}

channel!(CubicBiome<'_>, "cubic_biome", ToClient);

/// The biome of one cell of a chunk.
#[model]
#[derive(Layout)]
pub struct BiomeCell<'a> {
    /// The cell's height, in cells.
    pub cell_y: i32,
    /// The biome's name, which may be empty.
    #[wire(form = Utf8::OSL)]
    pub biome: Cow<'a, str>,
}

/// Plays a sound.
#[model]
#[derive(Layout)]
pub struct PlaySound<'a> {
    /// The sound.
    #[wire(form = Utf8::OSL)]
    pub name: Cow<'a, str>,
    /// East, in blocks.
    pub x: Double,
    /// Up.
    pub y: Double,
    /// South.
    pub z: Double,
    /// 1 is normal.
    pub volume: Float,
    /// 1 is normal.
    pub pitch: Float,
}

channel!(PlaySound<'_>, "play_sound", ToClient);

/// Shows a particle.
#[model]
#[derive(Layout)]
pub struct Particle<'a> {
    /// The kind.
    #[wire(form = Utf8::OSL)]
    pub name: Cow<'a, str>,
    /// East, in blocks.
    pub x: Double,
    /// Up.
    pub y: Double,
    /// South.
    pub z: Double,
    /// Its speed to the east.
    pub velocity_x: Double,
    /// Upwards.
    pub velocity_y: Double,
    /// To the south.
    pub velocity_z: Double,
}

channel!(Particle<'_>, "particle", ToClient);

/// Asks to change a command block. The server must check that the sender may.
#[model]
#[derive(Layout)]
pub struct CommandBlock<'a> {
    /// The block's x.
    pub x: i32,
    /// The block's y.
    pub y: i32,
    /// The block's z.
    pub z: i32,
    /// What it runs.
    #[wire(form = Utf8::OSL)]
    pub command: Cow<'a, str>,
    /// When it runs.
    pub mode: CommandBlockMode,
    /// Whether it needs the block behind it to have succeeded.
    pub conditional: bool,
    /// Whether it runs without redstone.
    pub always_active: bool,
    /// Whether it keeps its last output.
    pub track_output: bool,
}

channel!(CommandBlock<'_>, "command_block", ToServer);

/// When a command block runs. Unknown modes are kept; act on the [`clamped`](Self::clamped) one.
#[model]
#[derive(Copy, Hash, PartialOrd, Ord, Layout)]
pub struct CommandBlockMode(#[wire(form = VarInt)] pub i32);

impl CommandBlockMode {
    /// After the block that points at it.
    pub const CHAIN: Self = Self(0);
    /// Every tick.
    pub const REPEAT: Self = Self(1);
    /// Once.
    pub const IMPULSE: Self = Self(2);

    /// The nearest of the three, as RetroAPI's server takes it.
    pub fn clamped(self) -> Self {
        self.clamp(Self::CHAIN, Self::IMPULSE)
    }
}
