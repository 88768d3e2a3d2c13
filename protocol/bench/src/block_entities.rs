//! Tags in the shapes that 1.20.1 gives its block entities.

use fastrand::Rng;

/// A type byte and a payload.
struct Tag(u8, Vec<u8>);

fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat()
}

fn byte(value: u8) -> Tag {
    Tag(1, vec![value])
}

fn short(value: i16) -> Tag {
    Tag(2, value.to_be_bytes().into())
}

fn int(value: i32) -> Tag {
    Tag(3, value.to_be_bytes().into())
}

fn string(value: &str) -> Tag {
    Tag(8, text(value))
}

fn list(elements: Vec<Tag>) -> Tag {
    let kind = elements.first().map_or(0, |element| element.0);
    let mut bytes = [&[kind][..], &(elements.len() as i32).to_be_bytes()].concat();
    bytes.extend(elements.into_iter().flat_map(|element| element.1));
    Tag(9, bytes)
}

fn compound<'k>(entries: impl IntoIterator<Item = (&'k str, Tag)>) -> Tag {
    let entry = |(key, Tag(kind, payload))| [vec![kind], text(key), payload].concat();
    Tag(10, entries.into_iter().flat_map(entry).chain([0]).collect())
}

fn block_entity(id: &str, mut entries: Vec<(&str, Tag)>, random: &mut Rng) -> Vec<u8> {
    entries.push(("id", string(id)));
    entries.extend(["x", "y", "z"].map(|axis| (axis, int(random.i32(..)))));
    [vec![10], text(""), compound(entries).1].concat()
}

fn items(stacks: u8, random: &mut Rng) -> (&'static str, Tag) {
    const ITEMS: [&str; 4] = [
        "minecraft:stone",
        "minecraft:diamond_sword",
        "minecraft:oak_log",
        "minecraft:cooked_porkchop",
    ];
    let stack = |slot| {
        let entries = [
            ("Slot", byte(slot)),
            ("id", string(ITEMS[random.usize(..4)])),
            ("Count", byte(random.u8(1..65))),
        ];
        let tag = (random.u8(..4) == 0).then(|| ("tag", compound([("Damage", int(9))])));
        compound(entries.into_iter().chain(tag))
    };
    ("Items", list((0..stacks).map(stack).collect()))
}

pub fn chest(stacks: u8, random: &mut Rng) -> Vec<u8> {
    block_entity("minecraft:chest", vec![items(stacks, random)], random)
}

/// A chest, a furnace, a sign, a spawner, a banner or a head.
pub fn any(random: &mut Rng) -> Vec<u8> {
    let shorts = |keys: &[&'static str], random: &mut Rng| -> Vec<_> {
        let entry = |&key| (key, short(random.i16(0..1600)));
        keys.iter().map(entry).collect()
    };
    let (id, entries) = match random.u8(..6) {
        0 => return chest(random.u8(..28), random),
        1 => {
            let mut entries = shorts(&["BurnTime", "CookTime", "CookTimeTotal"], random);
            let recipes = compound([("minecraft:iron_ingot_from_smelting_raw_iron", int(12))]);
            entries.extend([items(random.u8(..4), random), ("RecipesUsed", recipes)]);
            ("minecraft:furnace", entries)
        }
        2 => {
            let (front, back) = (sign_text(random), sign_text(random));
            let entries = vec![
                ("front_text", front),
                ("back_text", back),
                ("is_waxed", byte(0)),
            ];
            ("minecraft:sign", entries)
        }
        3 => {
            let keys = [
                "MaxNearbyEntities",
                "RequiredPlayerRange",
                "SpawnCount",
                "Delay",
            ];
            let mut entries = shorts(&keys, random);
            let entity = compound([("id", string("minecraft:zombie"))]);
            entries.push(("SpawnData", compound([("entity", entity)])));
            ("minecraft:mob_spawner", entries)
        }
        4 => {
            let count = random.u8(..7);
            let layer = |_| {
                compound([
                    ("Pattern", string("bri")),
                    ("Color", int(random.i32(0..16))),
                ])
            };
            (
                "minecraft:banner",
                vec![("Patterns", list((0..count).map(layer).collect()))],
            )
        }
        _ => ("minecraft:skull", vec![("SkullOwner", profile(random))]),
    };
    block_entity(id, entries, random)
}

fn sign_text(random: &mut Rng) -> Tag {
    const LINES: [&str; 8] = [
        "",
        "",
        "",
        "",
        "Storage",
        "To the farm",
        "Keep out!",
        "Bäckerei",
    ];
    let line = |_| string(&format!(r#"{{"text":"{}"}}"#, LINES[random.usize(..8)]));
    compound([
        ("has_glowing_text", byte(0)),
        ("color", string("black")),
        ("messages", list((0..4).map(line).collect())),
    ])
}

fn profile(random: &mut Rng) -> Tag {
    let id = Tag(
        11,
        [&4_i32.to_be_bytes()[..], &random.u128(..).to_be_bytes()].concat(),
    );
    let skin: String = (0..180).map(|_| random.alphanumeric()).collect();
    let textures = list(vec![compound([("Value", string(&skin))])]);
    compound([
        ("Id", id),
        ("Properties", compound([("textures", textures)])),
    ])
}
