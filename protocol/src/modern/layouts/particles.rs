//! The data that follows a particle's id. A type that is not named here has none.

use super::{VAR_INT, stacks};
use crate::wire::shape::Shape::{self, *};
use crate::wire::shape::{Field, fields, record};

layouts! {
    NO_DATA = record! {};
    BLOCK, BLOCK_MARKER, BLOCK_CRUMBLE, DUST_PILLAR, FALLING_DUST = record! { block_state: VAR_INT };
    DRAGON_BREATH = record! { power from 773: Float };
    DUST = record! { color: COLOR, scale: Float };
    DUST_COLOR_TRANSITION = record! {
        from: COLOR,
        scale to 765: Float,
        to: COLOR,
        scale from 766: Float,
    };
    EFFECT, INSTANT_EFFECT = record! { color from 773: I32, power from 773: Float };
    ENTITY_EFFECT = record! { color from 766: I32 };
    FLASH = record! { color from 773: I32 };
    GEYSER, GEYSER_PLUME = record! { water_blocks: I32 };
    GEYSER_BASE, GEYSER_POOF = record! { water_blocks: I32, impulse: Float };
    ITEM = record! { item: Since(766, &stacks::INNER, &stacks::STACK) };
    SCULK_CHARGE = record! { roll: Float };
    SHRIEK = record! { delay: VAR_INT };
    TINTED_LEAVES = record! { color: I32 };
    TRAIL = record! { x: Double, y: Double, z: Double, color: I32, ticks from 769: VAR_INT };
    VIBRATION = record! {
        target: Since(765, &Switch(TARGETS), &NamedSwitch(TARGETS)),
        ticks: VAR_INT,
    };
}

const COLOR: Shape = Since(
    768,
    &I32,
    &record! { red: Float, green: Float, blue: Float },
);

const TARGETS: &[Field] = fields! {
    block: I64,
    entity: record! { id: VAR_INT, height: Float },
};
