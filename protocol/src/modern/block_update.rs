//! Blocks that change, which is how a block entity ends.

use super::BlockPos;
use crate::wire::{Counted, List, VarInt};
use crate::{Layout, model};

/// One block changes.
#[model]
#[derive(Copy, Layout)]
pub struct BlockUpdate {
    /// The block.
    pub position: BlockPos,
    /// The id of its new state. Air is 0.
    #[wire(form = VarInt)]
    pub state: i32,
}

/// Blocks change within one section, a cube of 16. [`updates`](Self::updates) unpacks them.
#[model]
#[derive(Layout)]
pub struct SectionUpdate<'a> {
    /// 22 bits of x, 22 of z and 20 of y, in sections.
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub section: i64,
    /// The blocks.
    #[wire(form = Counted(VarInt, ()))]
    pub blocks: List<'a, PackedBlock>,
}

/// A block state's id, above four bits each of x, z and y.
#[model]
#[derive(Copy, Layout)]
pub struct PackedBlock(
    #[wire(form = VarInt)]
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub i64,
);

impl SectionUpdate<'_> {
    /// The changes at their places in the world, so that one handler serves both packets.
    pub fn updates(&self) -> impl ExactSizeIterator<Item = BlockUpdate> {
        let [x, z, y] = [
            self.section >> 42,
            self.section << 22 >> 42,
            self.section << 44 >> 44,
        ];
        self.blocks.iter().map(move |PackedBlock(block)| {
            let axis = |section: i64, shift: u32| (section << 4 | block >> shift & 15) as i32;
            BlockUpdate {
                position: BlockPos {
                    x: axis(x, 8),
                    y: axis(y, 0),
                    z: axis(z, 4),
                },
                state: (block >> 12) as i32,
            }
        })
    }
}
