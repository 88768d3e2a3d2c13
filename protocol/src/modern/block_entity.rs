//! Block Entity Data.

use super::{BlockPos, Protocol, units::CompoundTag};
use crate::wire::{VarInt, nbt::Nbt};
use crate::{Layout, model};

/// What a block entity shows to the players near it. A client drops it unless a block entity of
/// that type stands there.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct BlockEntityData<'a> {
    /// Where it stands.
    pub position: BlockPos,
    /// Its type's registry id.
    #[wire(form = VarInt)]
    pub block_entity_type: i32,
    /// A compound under `Root::from(protocol)`. As a packet, it may be missing up to protocol 765.
    #[wire(form = CompoundTag(protocol))]
    pub nbt: Option<Nbt<'a>>,
}
