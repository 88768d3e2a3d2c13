//! Chunk Data, read as far as is needed to find its block entities.

use super::forms::reordered;
use super::layouts::packets::{HEIGHTMAPS, LIGHT};
use super::{BlockEntityData, BlockPos, Feature, Protocol, bound::Span};
use crate::wire::nbt::{Nbt, OrEnd, Root};
use crate::wire::{AtMost, Blob, Counted, List, VarInt, Verdict};
use crate::{ErrorKind, Layout, model};

/// A chunk with its light. It is how a player who comes late learns of the block entities there.
///
/// Its sections hold one protocol's block ids, so a decoded chunk is refused by any other.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct ChunkData<'a> {
    /// East, in chunks.
    #[wire(check = has_block_coordinates(*x))]
    pub x: i32,
    /// South, in chunks.
    #[wire(check = has_block_coordinates(*z))]
    pub z: i32,
    /// Checked, and kept as they came: a compound, or from protocol 770 a list.
    #[wire(form = Span(&HEIGHTMAPS, protocol))]
    pub heightmaps: Blob<'a>,
    /// The blocks and biomes, unread: up to 2,097,152 bytes.
    #[wire(form = AtMost(2_097_152, VarInt))]
    pub sections: Blob<'a>,
    /// The block entities, placed within the chunk. See also [`placed`](Self::placed).
    #[wire(form = Counted(VarInt, protocol), check = is_for(block_entities.wire_form(), protocol))]
    pub block_entities: List<'a, ChunkBlockEntity<'a>, Protocol>,
    /// Checked, and kept as it came.
    #[wire(form = Span(&LIGHT, protocol))]
    pub light: Blob<'a>,
}

fn is_for(decoded_in: Option<&Protocol>, protocol: Protocol) -> Verdict {
    decoded_in.map_or(Ok(()), |own| own.ensure_same(protocol))
}

/// Further out, the game's block coordinates wrap.
fn has_block_coordinates(chunk: i32) -> Verdict {
    ErrorKind::ensure_within(chunk, i32::MIN >> 4, i32::MAX >> 4)
}

impl<'a> ChunkData<'a> {
    /// One with no heightmaps, light or block entities. The game's client also needs its
    /// [`sections`](Self::sections), which start empty.
    pub fn new(x: i32, z: i32, protocol: Protocol) -> Self {
        let heightmaps: &[u8] = if protocol.has(Feature::HEIGHTMAP_LIST) {
            &[0]
        } else if protocol.has(Feature::NAMELESS_NBT) {
            &[10, 0]
        } else {
            &[10, 0, 0, 0]
        };
        Self {
            x,
            z,
            heightmaps: Blob::new(heightmaps),
            sections: Blob::default(),
            block_entities: List::default(),
            // Four masks and two lists.
            light: Blob::new(&[0; 6]),
        }
    }

    /// The block entities at their places in the world, so that one handler serves both packets.
    #[inline]
    pub fn placed(&self) -> impl ExactSizeIterator<Item = BlockEntityData<'a>> {
        self.block_entities.iter().map(|entity| BlockEntityData {
            position: BlockPos {
                x: self.x << 4 | i32::from(entity.xz >> 4),
                y: entity.y.into(),
                z: self.z << 4 | i32::from(entity.xz & 15),
            },
            block_entity_type: entity.block_entity_type,
            nbt: entity.nbt,
        })
    }
}

/// A block entity in [`ChunkData`].
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct ChunkBlockEntity<'a> {
    /// Its place in the chunk: x in the high four bits, z in the low.
    pub xz: u8,
    /// Its height in the world.
    pub y: i16,
    /// Its type's registry id.
    #[wire(form = VarInt)]
    pub block_entity_type: i32,
    /// A compound, or none for an empty one. The game's memory budget holds here in every version.
    #[wire(form = OrEnd(Root::from(protocol).budgeted()))]
    pub nbt: Option<Nbt<'a>>,
}

/// A chunk goes out of view, with its block entities.
#[model]
#[derive(Copy)]
pub struct ForgetChunk {
    /// East, in chunks.
    pub x: i32,
    /// South, in chunks.
    pub z: i32,
}

reordered! {
    "forget_chunk" ForgetChunk, { x, z };
    if protocol.has(Feature::PACKED_CHUNK_POS) { z: (), x: () } else { x: (), z: () }
}
