//! Snapshots in block entities. A block's spec is not on the wire, so it is inferred.

use std::collections::HashMap;
use std::hash::BuildHasher;

use mobwire::Decode;
use mobwire::enderfall::{Spec, UpdateTag};
use mobwire::modern::{BlockEntityData, BlockPos, Protocol};
use mobwire::wire::nbt::Root;
use serde_json::{Value, json};

use crate::registry::{Warn, Watch};

/// At this many blocks all are forgotten, which can only cost a warning.
const MAX_BLOCKS: usize = 16_384;

#[derive(Default)]
pub(super) struct Snapshots {
    /// By place and type, a hash of the slots and tanks in the block's first good snapshot.
    layouts: HashMap<([i32; 3], i32), u64>,
}

impl Watch for Snapshots {
    fn block(&mut self, block: &BlockEntityData, protocol: Protocol, warn: Warn) -> Option<Value> {
        let (tag, root) = (&block.nbt.as_ref()?.0, Root::from(protocol));
        let BlockPos { x, y, z } = block.position;
        let mut refuse =
            |why: &dyn std::fmt::Display| warn(format!("refused snapshot at {x} {y} {z}: {why}"));
        let spec = Spec::infer(tag, root)
            .inspect_err(|error| refuse(error))
            .ok()??;
        if UpdateTag::decode_with(tag, (&spec, root)).is_ok() {
            if self.layouts.len() == MAX_BLOCKS {
                self.layouts.clear();
            }
            let layout =
                (self.layouts.hasher()).hash_one((spec.slots(), Vec::from_iter(spec.tanks())));
            let first = self.layouts.entry(([x, y, z], block.block_entity_type));
            if *first.or_insert(layout) != layout {
                refuse(&"its slots or tanks are not those of the block's earlier snapshots");
            }
        }
        Some(json!({"protocol": protocol, "spec": spec}))
    }
}
