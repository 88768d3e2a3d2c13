//! The forms of an item stack.

use super::REF;
use crate::modern::Feature;
use crate::wire::nbt::Root;
use crate::wire::shape::Shape::{self, *};
use crate::wire::shape::{Catalog, Range, fields, record};

layouts! {
    // In entity data, equipment and inventories. It may be empty.
    STACK = Since(
        Feature::ITEM_COMPONENTS.0,
        &IfPositive(&COUNT_FIRST),
        &Optional(&record! { item: REF, count: I8(SOME), nbt: OLD_TAG }),
    );
    // Inside a component or a particle. It is never empty, nor air.
    INNER = Since(
        Feature::ITEM_TEMPLATES.0,
        &record! { item: POSITIVE, count: VarInt(SOME), components: PATCH },
        &record! { count: POSITIVE, item: POSITIVE, components: PATCH },
    );
    COMPONENT = Registered(Catalog::Components);
}

const COUNT_FIRST: Shape = record! { count: POSITIVE, item: REF, components: PATCH };
const PATCH: Shape = TwoLists(fields! { added: COMPONENT, removed: REF });

const POSITIVE: Shape = VarInt(Range::new(1, i32::MAX));
const SOME: Range =
    Range::new(1, i32::MAX).or_lossy(&"a count below 1, for which the game drops the item");

pub(super) const OLD_TAG: Shape = Since(
    Feature::NAMELESS_NBT.0,
    &NbtOrEnd(Root::NAMELESS.budgeted()),
    &NbtOrEnd(Root::NAMED.budgeted()),
);
