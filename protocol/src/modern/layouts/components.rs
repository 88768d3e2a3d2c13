//! The data of every item component, as the game's own codecs read it. minecraft-data has many of
//! them wrong, so only their ids come from there.

use super::parts::{
    BLOCK_TEST, CONSUME_EFFECT, EFFECT, EXPLOSION, HORN, MODIFIER, PAINTING, SONG, SOUND,
    TRIM_MATERIAL, TRIM_PATTERN,
};
use super::stacks::{INNER, STACK};
use super::{
    COMPOUND, ENUM, GLOBAL_POS, NBT, NOTHING, REF, STRING, TEXT, VAR_INT, list, parts, string,
};
use crate::wire::shape::Shape::{self, *};
use crate::wire::shape::{Range, fields, record};

/// From 770 to 774 a registry entry could also be named.
macro_rules! or_named {
    ($entry:expr) => {
        Since(
            775,
            &$entry,
            &Since(
                770,
                &Either(fields! { entry: $entry, name: Identifier }),
                &$entry,
            ),
        )
    };
}

layouts! {
    ADDITIONAL_TRADE_COST, DAMAGE, MAX_DAMAGE, MAX_STACK_SIZE, REPAIR_COST, MAP_ID,
        OMINOUS_BOTTLE_AMPLIFIER, VILLAGER_FOOD = VAR_INT;
    ENCHANTABLE = VarInt(Range::new(1, i32::MAX));
    MINIMUM_ATTACK_CHARGE, POTION_DURATION_SCALE = Float;
    ENCHANTMENT_GLINT_OVERRIDE = Bool;
    MAP_COLOR = I32;
    CREATIVE_SLOT_LOCK, FIRE_RESISTANT, GLIDER, HIDE_ADDITIONAL_TOOLTIP, HIDE_TOOLTIP, WAXED = NOTHING;
    ITEM_MODEL, NOTE_BLOCK_SOUND, TOOLTIP_STYLE = Identifier;
    CUSTOM_NAME, ITEM_NAME = TEXT;
    // A component with no wire codec of its own travels as it is saved.
    CONTAINER_LOOT, CUSTOM_DATA, DEBUG_STICK_STATE, INTANGIBLE_PROJECTILE, LOCK, MAP_DECORATIONS,
        RECIPES = NBT;
    BUCKET_ENTITY_DATA = COMPOUND;
    RARITY, MAP_POST_PROCESSING, BASE_COLOR, DYE, CUSHION_COLOR, CAT_COLLAR, WOLF_COLLAR,
        SHEEP_COLOR, SHULKER_COLOR, TROPICAL_FISH_BASE_COLOR, TROPICAL_FISH_PATTERN_COLOR,
        TROPICAL_FISH_PATTERN, AXOLOTL_VARIANT, FOX_VARIANT, HORSE_VARIANT, LLAMA_VARIANT,
        MOOSHROOM_VARIANT, PARROT_VARIANT, RABBIT_VARIANT, SALMON_SIZE = ENUM;
    BLOCK_TRANSFORMER, PROVIDES_POTTERY_PATTERN, VILLAGER_VARIANT, CAT_VARIANT, COW_VARIANT,
        FROG_VARIANT, PIG_VARIANT, WOLF_VARIANT, CAT_SOUND_VARIANT, CHICKEN_SOUND_VARIANT,
        COW_SOUND_VARIANT, PIG_SOUND_VARIANT, WOLF_SOUND_VARIANT = REF;
    CHICKEN_VARIANT, ZOMBIE_NAUTILUS_VARIANT, DAMAGE_TYPE = or_named!(REF);

    ATTACK_RANGE = record! {
        min: Float,
        max: Float,
        min_creative: Float,
        max_creative: Float,
        hitbox_margin: Float,
        mob_factor: Float,
    };
    ATTRIBUTE_MODIFIERS = record! { modifiers: list(&MODIFIER), tooltip to 769: Bool };
    BANNER_PATTERNS = list(&record! {
        pattern: Holder(&record! { asset: Identifier, translation_key: STRING }),
        dye: ENUM,
    });
    BEES = list(&record! {
        entity_type from 773: REF,
        nbt: COMPOUND,
        ticks: VAR_INT,
        min_ticks: VAR_INT,
    });
    BLOCK_ENTITY_DATA = record! { block_entity_type from 773: REF, nbt: COMPOUND };
    BLOCK_STATE = list(&record! { name: STRING, value: STRING });
    BLOCKS_ATTACKS = record! {
        delay: Float,
        cooldown_scale: Float,
        reductions: list(&record! {
            angle: Float,
            damage_types: Optional(&HolderSet),
            base: Float,
            factor: Float,
        }),
        threshold: Float,
        base: Float,
        factor: Float,
        bypassed_by: Optional(&TAG_OR_SET),
        block_sound: Optional(&SOUND),
        disable_sound: Optional(&SOUND),
    };
    BREAK_SOUND = SOUND;
    BREWING_FUEL, COOKING_FUEL = record! {
        amount: Either(fields! { constant: I32, provider: Identifier }),
        speed: Either(fields! { constant: Float, provider: Identifier }),
    };
    BUNDLE_CONTENTS = list(&INNER);
    CAN_BREAK, CAN_PLACE_ON = record! { tests: list(&BLOCK_TEST), tooltip to 769: Bool };
    CHARGED_PROJECTILES = Since(776, &List(1024, &INNER), &list(&INNER));
    COMPOSTABLE = record! { layers: Either(fields! { constant: I32, provider: Identifier }) };
    CONSUMABLE = record! {
        seconds: Float,
        animation: ENUM,
        sound: SOUND,
        particles: Bool,
        effects: list(&CONSUME_EFFECT),
    };
    CONTAINER = List(256, &Since(775, &Optional(&INNER), &STACK));
    CUSTOM_MODEL_DATA = Since(
        769,
        &record! { floats: list(&Float), flags: list(&Bool), strings: list(&STRING), colors: list(&I32) },
        &VAR_INT,
    );
    DAMAGE_RESISTANT, PROVIDES_BANNER_PATTERNS = TAG_OR_SET;
    DEATH_PROTECTION = list(&CONSUME_EFFECT);
    DYED_COLOR = record! { rgb: I32, tooltip to 769: Bool };
    ENCHANTMENTS, STORED_ENCHANTMENTS = record! {
        levels: list(&record! { enchantment: REF, level: VarInt(Range::new(0, 255)) }),
        tooltip to 769: Bool,
    };
    ENTITY_DATA = record! { entity_type from 773: REF, nbt: COMPOUND };
    EQUIPPABLE = record! {
        slot: ENUM,
        sound: SOUND,
        asset: Optional(&Identifier),
        overlay: Optional(&Identifier),
        entity_types: Optional(&HolderSet),
        dispensable: Bool,
        swappable: Bool,
        damage_on_hurt: Bool,
        equip_on_interact from 770: Bool,
        shearable from 771: Bool,
        shearing_sound from 771: SOUND,
    };
    FIREWORK_EXPLOSION = EXPLOSION;
    FIREWORKS = record! { flight: VAR_INT, explosions: List(256, &EXPLOSION) };
    FOOD = record! {
        nutrition: VAR_INT,
        saturation: Float,
        always: Bool,
        seconds to 767: Float,
        converts_to from 767 to 767: Optional(&INNER),
        effects to 767: list(&record! { effect: EFFECT, probability: Float }),
    };
    INSTRUMENT = or_named!(HORN);
    JUKEBOX_PLAYABLE = record! {
        song: Since(775, &SONG, &Either(fields! { entry: SONG, name: Identifier })),
        tooltip to 769: Bool,
    };
    KINETIC_WEAPON = record! {
        contact_cooldown: VAR_INT,
        delay: VAR_INT,
        dismount: Optional(&CONDITION),
        knockback: Optional(&CONDITION),
        damage: Optional(&CONDITION),
        forward: Float,
        multiplier: Float,
        sound: Optional(&SOUND),
        hit_sound: Optional(&SOUND),
    };
    LODESTONE_TRACKER = record! { target: Optional(&GLOBAL_POS), tracked: Bool };
    LORE = List(256, &TEXT);
    MOB_VISIBILITY = record! { entity_types: HolderSet, visibility: Float };
    PAINTING_VARIANT = PAINTING;
    PIERCING_WEAPON = record! {
        knockback: Bool,
        dismounts: Bool,
        sound: Optional(&SOUND),
        hit_sound: Optional(&SOUND),
    };
    POT_DECORATIONS = Since(777, &Array(4, &Optional(&INNER)), &List(4, &REF));
    POTION_CONTENTS = record! {
        potion: Optional(&REF),
        color: Optional(&I32),
        effects: list(&EFFECT),
        name from 768: Optional(&STRING),
    };
    PROFILE = parts::PROFILE;
    PROVIDES_TRIM_MATERIAL = or_named!(TRIM_MATERIAL);
    REPAIRABLE = HolderSet;
    SIGN_TEXT_BACK, SIGN_TEXT_FRONT = record! {
        lines: Array(4, &TEXT),
        filtered: Optional(&Array(4, &TEXT)),
        dye: ENUM,
        glowing: Bool,
    };
    SULFUR_CUBE_CONTENT, USE_REMAINDER = INNER;
    SUSPICIOUS_STEW_EFFECTS = list(&record! { effect: REF, duration: VAR_INT });
    SWING_ANIMATION, ATTACK_ANIMATION, INTERACT_ANIMATION = record! { swing: ENUM, ticks: VAR_INT };
    TOOL = record! {
        rules: list(&record! { blocks: HolderSet, speed: Optional(&Float), correct: Optional(&Bool) }),
        default_speed: Float,
        damage_per_block: VAR_INT,
        breaks_in_creative from 770: Bool,
    };
    TOOLTIP_DISPLAY = record! { hide: Bool, hidden: list(&REF) };
    TRIM = record! { material: TRIM_MATERIAL, pattern: TRIM_PATTERN, tooltip to 769: Bool };
    UNBREAKABLE = record! { tooltip to 769: Bool };
    USE_COOLDOWN = record! { seconds: Float, group: Optional(&Identifier) };
    USE_EFFECTS = record! { sprint: Bool, vibrations: Bool, speed: Float };
    WEAPON = record! { damage_per_attack: VAR_INT, disable_seconds: Float };
    WRITABLE_BOOK_CONTENT = List(100, &record! { text: string(1024), filtered: Optional(&string(1024)) });
    WRITTEN_BOOK_CONTENT = record! {
        title: string(32),
        filtered_title: Optional(&string(32)),
        author: STRING,
        generation: VarInt(Range::new(0, 3)),
        pages: list(&record! { text: TEXT, filtered: Optional(&TEXT) }),
        resolved: Bool,
    };
}

const TAG_OR_SET: Shape = Since(775, &HolderSet, &Identifier);
const CONDITION: Shape =
    record! { max_ticks: VAR_INT, min_speed: Float, min_relative_speed: Float };
