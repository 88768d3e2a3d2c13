//! EnderFall's snapshots in block entities.

use std::collections::HashMap;
use std::hash::BuildHasher;

use mobwire::Decode;
use mobwire::enderfall::{Spec, UpdateTag};
use mobwire::modern::{BlockEntityData, BlockPos, Protocol};
use mobwire::wire::nbt::{Nbt, Root};

use crate::inspect::message::Decoded;
use crate::inspect::warnings::Warnings;

pub(in crate::inspect) const SNAPSHOT_CODEC: &str = "enderfall/snapshot";

/// At this many blocks all are forgotten, which can only cost a warning.
const MAX_BLOCKS: usize = 16_384;

/// An update tag with a snapshot. A block's spec is not on the wire, so it is inferred.
pub(super) struct Shown<'a> {
    tag: Nbt<'a>,
    root: Root,
    pub(super) spec: Spec,
}

impl Shown<'_> {
    pub(super) fn decode(&self) -> Decoded<'_, UpdateTag<'_>, (&Spec, Root)> {
        Decoded::new(SNAPSHOT_CODEC, &self.tag.0, (&self.spec, self.root))
    }
}

#[derive(Default)]
pub(super) struct SnapshotWatch {
    /// By place and type, a hash of the slots and tanks in the block's first good snapshot.
    layouts: HashMap<([i32; 3], i32), u64>,
}

impl SnapshotWatch {
    pub(super) fn find<'a>(
        &mut self,
        blocks: impl Iterator<Item = BlockEntityData<'a>>,
        protocol: Protocol,
        warnings: &mut Warnings,
    ) -> Vec<Shown<'a>> {
        blocks
            .filter_map(|block| self.open(block, protocol.into(), warnings))
            .collect()
    }

    fn open<'a>(
        &mut self,
        block: BlockEntityData<'a>,
        root: Root,
        warnings: &mut Warnings,
    ) -> Option<Shown<'a>> {
        let (tag, BlockPos { x, y, z }) = (block.nbt?, block.position);
        let mut refuse = |why: &dyn std::fmt::Display| {
            warnings.add(format_args!("refused snapshot at {x} {y} {z}: {why}"))
        };
        let spec = Spec::infer(&tag.0, root)
            .inspect_err(|error| refuse(error))
            .ok()??;
        if UpdateTag::decode_with(&tag.0, (&spec, root)).is_ok() {
            if self.layouts.len() == MAX_BLOCKS {
                self.layouts.clear();
            }
            let layout = self
                .layouts
                .hasher()
                .hash_one((spec.slots(), spec.tanks().collect::<Vec<_>>()));
            if *self
                .layouts
                .entry(([x, y, z], block.block_entity_type))
                .or_insert(layout)
                != layout
            {
                refuse(&"its slots or tanks are not those of the block's earlier snapshots");
            }
        }
        Some(Shown { tag, root, spec })
    }
}
