//! The numbers that the server gave to modded blocks, items and dimensions.

use alloc::borrow::Cow;

use crate::wire::{List, Utf8, VarInt};
use crate::{Layout, model};

/// The server's block and item ids. It follows the first inventory, and precedes any spawn frame.
#[model]
#[derive(Default, Layout)]
pub struct IdSync<'a> {
    /// Each modded block.
    #[wire(form = VarInt)]
    pub blocks: List<'a, NamedId<'a>>,
    /// Each modded item.
    #[wire(form = VarInt)]
    pub items: List<'a, NamedId<'a>>,
}

channel!(IdSync<'_>, "id_sync", ToClient);

/// The server's dimension ids.
#[model]
#[derive(Default, Layout)]
pub struct DimSync<'a> {
    /// Each modded dimension, with the serial id by which a respawn names it.
    #[wire(form = VarInt)]
    pub dimensions: List<'a, NamedId<'a>>,
}

channel!(DimSync<'_>, "dim_sync", ToClient);

/// One entry of a registry.
#[model]
#[derive(Layout)]
pub struct NamedId<'a> {
    /// `namespace:path`, though any text is read.
    #[wire(form = Utf8::OSL)]
    pub name: Cow<'a, str>,
    /// Its number on this server.
    #[wire(form = VarInt)]
    pub id: i32,
}
