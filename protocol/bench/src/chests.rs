//! Chests as 1.21 saves them, with their keys in the order of the game's hash maps.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::Serialize;

#[derive(Serialize)]
pub struct Chest {
    pub x: i32,
    pub y: i32,
    #[serde(rename = "Items")]
    pub items: Vec<Stack>,
    pub z: i32,
    pub id: &'static str,
}

#[derive(Serialize)]
pub struct Stack {
    pub components: Option<Box<Components>>,
    pub count: i32,
    #[serde(rename = "Slot")]
    pub slot: u8,
    pub id: String,
}

#[derive(Serialize)]
pub struct Components {
    #[serde(rename = "minecraft:enchantments")]
    pub enchantments: Option<Enchantments>,
    #[serde(rename = "minecraft:lore")]
    pub lore: Option<Vec<String>>,
    #[serde(rename = "minecraft:damage")]
    pub damage: Option<i32>,
    #[serde(rename = "minecraft:repair_cost")]
    pub repair_cost: Option<i32>,
    #[serde(rename = "minecraft:custom_name")]
    pub custom_name: Option<String>,
}

#[derive(Serialize)]
pub struct Enchantments {
    pub levels: BTreeMap<String, i32>,
}

const ITEMS: &str = "egg coal stone arrow bread torch diamond oak_log redstone cobblestone \
    iron_ingot ender_pearl golden_apple diamond_sword spruce_planks cooked_porkchop \
    firework_rocket netherite_pickaxe polished_blackstone_bricks waxed_weathered_cut_copper_stairs";
const ENCHANTMENTS: &str = "mending fortune sharpness unbreaking efficiency blast_protection";
const WORDS: &str = "Old Blade of the Deep Miner's Friend Großer Hammer Dawn lost in Nether";

fn word(words: &'static str, random: &mut Rng) -> &'static str {
    let words: Vec<_> = words.split_whitespace().collect();
    words[random.usize(..words.len())]
}

pub fn words(random: &mut Rng) -> String {
    let words: Vec<_> = (0..random.u8(1..5)).map(|_| word(WORDS, random)).collect();
    words.join(" ")
}

fn line(random: &mut Rng) -> String {
    format!(r#"{{"text":"{}","italic":false}}"#, words(random))
}

fn components(random: &mut Rng) -> Components {
    let level = |random: &mut Rng| {
        let name = format!("minecraft:{}", word(ENCHANTMENTS, random));
        (name, random.i32(1..6))
    };
    Components {
        enchantments: random.bool().then(|| Enchantments {
            levels: (0..random.u8(1..4)).map(|_| level(random)).collect(),
        }),
        lore: (random.u8(..8) == 0).then(|| (0..random.u8(1..4)).map(|_| line(random)).collect()),
        damage: (random.u8(..4) != 0).then(|| random.i32(1..2000)),
        repair_cost: (random.u8(..3) == 0).then(|| random.i32(1..32)),
        custom_name: (random.u8(..4) == 0).then(|| line(random)),
    }
}

/// It holds 1 to 27 stacks, a quarter of them with components.
pub fn chest(random: &mut Rng) -> Chest {
    let count = random.u8(1..=27);
    let stack = |slot| Stack {
        components: (random.u8(..4) == 0).then(|| Box::new(components(random))),
        count: random.i32(1..=64),
        slot,
        id: format!("minecraft:{}", word(ITEMS, random)),
    };
    Chest {
        items: (0..count).map(stack).collect(),
        x: random.i32(..),
        y: random.i32(-64..320),
        z: random.i32(..),
        id: "minecraft:chest",
    }
}
