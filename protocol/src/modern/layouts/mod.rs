//! The game's layouts that are held as data. A number in them is a protocol.

/// Constants for the generated tables, several to a layout.
macro_rules! layouts {
    ($($first:ident $(, $other:ident)* = $shape:expr;)*) => {$(
        pub(in crate::modern) const $first: Shape = $shape;
        $(pub(in crate::modern) const $other: Shape = $first;)*
    )*};
}

pub(super) mod components;
pub(super) mod packets;
pub(super) mod particles;
mod parts;
pub(super) mod stacks;

use super::units;
use crate::wire::nbt::Root;
use crate::wire::shape::Shape::{self, *};
use crate::wire::shape::record;

const VAR_INT: Shape = Shape::VAR_INT;
const REF: Shape = Shape::REGISTRY_ID;
/// The game reads an ordinal that it does not know as one that it does.
const ENUM: Shape = VAR_INT;
const NOTHING: Shape = record! {};
const STRING: Shape = String(units::STRING);
const UUID: Shape = Bytes(16);
const GLOBAL_POS: Shape = record! { dimension: Identifier, position: I64 };
const NBT: Shape = Nbt(Root::NAMELESS_ANY.budgeted());
const COMPOUND: Shape = Nbt(Root::NAMELESS.budgeted());
const TEXT: Shape = NBT;

/// The game's values, for layouts of your own. Their scope is a [`Sizing`](super::Sizing).
impl Shape<'static> {
    /// An item stack, which may be empty.
    pub const ITEM_STACK: Self = stacks::STACK;
    /// A particle's type and its data.
    pub const PARTICLE: Self = packets::PARTICLE;
    /// A compound, as in entity data.
    pub const COMPOUND_TAG: Self = packets::COMPOUND_TAG;
    /// What `readNbt` takes: a compound, or a lone zero byte.
    pub const NULLABLE_TAG: Self = stacks::OLD_TAG;
    /// A text component, as in entity data.
    pub const TEXT: Self = Since(
        super::Feature::NBT_TEXT.0,
        &Nbt(Root::NAMELESS_ANY),
        &string(262_144),
    );
}

/// A list that only the packet's size bounds.
const fn list(element: &'static Shape) -> Shape<'static> {
    List(usize::MAX, element)
}

const fn string(units: usize) -> Shape<'static> {
    String(crate::wire::Utf8::at_most(units))
}
