//! Packets that carry many blocks.

use super::BlockIds;
use crate::beta::Dialect;
use crate::wire::{Blob, Exactly, I32, List, ModifiedUtf8, Text, U16, When};
use crate::{Layout, model};

/// Makes room for a column of chunks, or drops it.
#[model]
#[derive(Copy, Layout)]
pub struct PreChunk {
    /// The column's x, in chunks.
    pub chunk_x: i32,
    /// The column's z, in chunks.
    pub chunk_z: i32,
    /// False unloads.
    pub load: bool,
}

/// A box of blocks.
///
/// RetroAPI's tables cover the whole column even when the box does not. An index in them is
/// `x << 11 | z << 7 | y`, within the column.
#[model]
#[derive(Layout)]
#[wire(form(dialect: Dialect))]
pub struct ChunkData<'a> {
    /// The lowest corner, in blocks.
    pub x: i32,
    /// The lowest corner, in blocks.
    pub y: i16,
    /// The lowest corner, in blocks.
    pub z: i32,
    /// The box's width, less one.
    pub size_x_minus_one: u8,
    /// The box's height, less one.
    pub size_y_minus_one: u8,
    /// The box's depth, less one.
    pub size_z_minus_one: u8,
    /// A zlib stream of block ids, metadata and light. It is not inflated or checked.
    #[wire(form = I32)]
    pub data: Blob<'a>,
    /// In RetroAPI's dialects, and only there.
    #[wire(form = When(dialect.is_retroapi(), U16))]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub extended_blocks: Option<List<'a, ExtendedBlock>>,
    /// In RetroAPI's dialects, and only there.
    #[wire(form = When(dialect.is_retroapi(), U16))]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub extended_metadata: Option<List<'a, ExtendedMetadata>>,
    /// From RetroAPI 0.3.6, and only there.
    #[wire(form = When(dialect == Dialect::RetroApi, U16))]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub block_data: Option<List<'a, BlockDataSection<'a>>>,
}

/// A block whose id does not fit a byte.
#[model]
#[derive(Copy, Layout)]
pub struct ExtendedBlock {
    /// Its place in the column.
    pub index: i32,
    /// The kind of block.
    pub block_id: u16,
    /// The block's variant.
    pub metadata: u8,
}

/// The upper bits of a block's state.
#[model]
#[derive(Copy, Layout)]
pub struct ExtendedMetadata {
    /// Its place in the column.
    pub index: i32,
    /// The bits.
    pub value: u8,
}

/// One kind of extra data, for the blocks of a column that have it.
#[model]
#[derive(Layout)]
pub struct BlockDataSection<'a> {
    /// The kind.
    #[wire(form = ModifiedUtf8)]
    pub key: Text<'a>,
    /// The blocks.
    #[wire(form = I32)]
    pub entries: List<'a, BlockDataEntry>,
}

/// One block's value in a [`BlockDataSection`].
#[model]
#[derive(Copy, Layout)]
pub struct BlockDataEntry {
    /// Its place in the column.
    pub index: i32,
    /// The value.
    pub value: i32,
}

/// Several blocks of one column have changed. One count serves all three arrays.
#[model]
#[derive(Layout)]
#[wire(form(dialect: Dialect))]
pub struct MultiBlockChange<'a> {
    /// The column's x, in chunks.
    pub chunk_x: i32,
    /// The column's z, in chunks.
    pub chunk_z: i32,
    /// x in bits 12 to 15, z in 8 to 11, y in 0 to 7.
    #[wire(form = U16)]
    pub positions: List<'a, i16>,
    /// One for each position.
    #[wire(form = (dialect, Exactly(positions.len())))]
    pub block_ids: BlockIds<'a>,
    /// One for each position.
    #[wire(form = Exactly(positions.len()))]
    pub block_metadata: Blob<'a>,
}
