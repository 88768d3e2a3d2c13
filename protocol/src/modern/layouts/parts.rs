//! Layouts that several item components share.

use super::stacks::COMPONENT;
use super::{COMPOUND, ENUM, NBT, NOTHING, REF, STRING, TEXT, UUID, VAR_INT, list, string};
use crate::wire::nbt::Root;
use crate::wire::shape::Shape::{self, *};
use crate::wire::shape::{fields, record};

layouts! {
    SOUND = Holder(&record! { sound: Identifier, fixed_range: Optional(&Float) });
    EFFECT = record! { effect: REF, details: Recursive(&DETAILS) };
    CONSUME_EFFECT = Switch(fields! {
        apply_effects: record! { effects: list(&EFFECT), probability: Float },
        remove_effects: HolderSet,
        clear_all_effects: NOTHING,
        teleport_randomly: record! { diameter: Float, directional_particles from 777: Bool },
        play_sound: SOUND,
    });
    BLOCK_TEST = record! {
        blocks: Optional(&HolderSet),
        properties: Optional(&list(&PROPERTY)),
        nbt: Optional(&COMPOUND),
        exact from 770: list(&COMPONENT),
        partial from 770: List(64, &PARTIAL),
    };
    MODIFIER = record! {
        attribute: REF,
        uuid to 766: UUID,
        name to 766: STRING,
        id from 767: Identifier,
        amount: Double,
        operation: ENUM,
        slot_group: ENUM,
        display from 771: SwitchOrFirst(fields! { default: NOTHING, hidden: NOTHING, text: TEXT }),
    };
    TRIM_MATERIAL = Holder(&record! {
        asset to 776: STRING,
        palette from 777: Identifier,
        item to 769: REF,
        model_index to 768: Float,
        overrides to 776: list(&record! { armor: Since(768, &Identifier, &REF), asset: STRING }),
        description: TEXT,
    });
    TRIM_PATTERN = Holder(&record! {
        asset: Identifier,
        item to 769: REF,
        description: TEXT,
        decal: Bool,
    });
    HORN = Holder(&record! {
        sound: SOUND,
        use_ticks to 767: VAR_INT,
        use_seconds from 768: Float,
        range: Float,
        durability_damage from 777: VAR_INT,
        description from 768: TEXT,
    });
    SONG = Holder(&record! { sound: SOUND, description: TEXT, seconds: Float, comparator: VAR_INT });
    EXPLOSION = record! {
        shape: ENUM,
        colors: list(&I32),
        fade_colors: list(&I32),
        trail: Bool,
        twinkle: Bool,
    };
    PAINTING = Holder(&record! {
        width: VAR_INT,
        height: VAR_INT,
        asset: Identifier,
        title from 768: Optional(&TRUSTED_TEXT),
        author from 768: Optional(&TRUSTED_TEXT),
    });
    PROFILE = Since(
        773,
        &record! {
            player: Either(fields! {
                resolved: record! { uuid: UUID, name: string(16), properties: PROPERTIES },
                partial: PARTIAL_PROFILE,
            }),
            body: Optional(&Identifier),
            cape: Optional(&Identifier),
            elytra: Optional(&Identifier),
            slim: Optional(&Bool),
        },
        &PARTIAL_PROFILE,
    );
}

static DETAILS: Shape = record! {
    amplifier: VAR_INT,
    duration: VAR_INT,
    ambient: Bool,
    particles: Bool,
    icon: Bool,
    hidden: Optional(&Recursive(&DETAILS)),
};

const PROPERTY: Shape = record! {
    name: STRING,
    value: Either(fields! {
        exact: STRING,
        range: record! { min: Optional(&STRING), max: Optional(&STRING) },
    }),
};

const PARTIAL: Shape = record! {
    kind: Since(774, &Either(fields! { predicate: REF, component: REF }), &REF),
    predicate: NBT,
};

/// It has no memory budget.
const TRUSTED_TEXT: Shape = Nbt(Root::NAMELESS_ANY);

const PROPERTIES: Shape = List(
    16,
    &record! { name: string(64), value: STRING, signature: Optional(&string(1024)) },
);

const PARTIAL_PROFILE: Shape = record! {
    name: Optional(&string(16)),
    uuid: Optional(&UUID),
    properties: PROPERTIES,
};
