//! Values in entity data and parts of Chunk Data that are checked and then carried as their bytes.

use super::parts::{PAINTING, PROFILE};
use super::{COMPOUND, ENUM, GLOBAL_POS, REF, list};
use crate::modern::Feature;
use crate::wire::nbt::Root;
use crate::wire::shape::Shape::{self, *};
use crate::wire::shape::{Catalog, record};

layouts! {
    PARTICLE = Registered(Catalog::Particles);
    PARTICLE_LIST = list(&PARTICLE);
    COMPOUND_TAG = Since(Feature::TRUSTED_TAGS.0, &Nbt(Root::NAMELESS), &super::stacks::OLD_TAG);
    OPTIONAL_GLOBAL_POS = Optional(&GLOBAL_POS);
    PAINTING_VARIANT = Since(767, &PAINTING, &REF);
    RESOLVABLE_PROFILE = PROFILE;
    WOLF_VARIANT = Since(770, &REF, &Since(767, &Holder(&WOLF), &REF));

    HEIGHTMAPS = Since(
        Feature::HEIGHTMAP_LIST.0,
        &list(&record! { kind: ENUM, heights: Units(8) }),
        &Since(Feature::NAMELESS_NBT.0, &COMPOUND, &Nbt(Root::NAMED.budgeted())),
    );
    LIGHT = record! {
        sky_mask: MASK,
        block_mask: MASK,
        empty_sky_mask: MASK,
        empty_block_mask: MASK,
        sky: list(&Units(1)),
        block: list(&Units(1)),
    };
}

const WOLF: Shape =
    record! { wild: Identifier, tame: Identifier, angry: Identifier, biomes: HolderSet };
const MASK: Shape = Since(777, &Units(1), &Units(8));
