//! The slot, count and damage of every stack in a chest; and chests written.

use std::hint::black_box;

use mobwire::wire::nbt::{self, Nbt, Root, Tag};
use serde::Deserialize;

use crate::chests::{Chest, chest};
use crate::race::{Table, sum};

/// Some 55,000 stacks, whose shapes no branch predictor can learn.
const CHESTS: usize = 4000;
const DAMAGE: &str = "minecraft:damage";

pub fn run(table: &Table) {
    let random = &mut fastrand::Rng::with_seed(5);
    let chests: Vec<_> = (0..CHESTS).map(|_| chest(random)).collect();
    let to_tag = |chest| Nbt::build(nbt::serialized(chest), Root::NAMED).unwrap();
    let tags: Vec<_> = chests.iter().map(to_tag).collect();
    let size = tags.iter().map(|tag| tag.len()).sum::<usize>() / CHESTS;
    let title = |work| format!("NBT, a chest of {size} B: {work}");

    let by_get = &mut || each(&tags, by_get);
    let by_struct = &mut || each(&tags, by_struct);
    let out = &mut Vec::new();
    let written = &mut || each(&chests, |chest| write(chest, out));
    let titles = ["`read` and `get`", "into a struct", "written"].map(title);
    #[cfg(feature = "simdnbt")]
    {
        use crate::race::Goal::Faster;

        let borrowing = &mut || each(&tags, peer::by_get);
        let peer = "simdnbt, borrowing";
        table.race(&titles[0], CHESTS, Faster(1.0), by_get, (peer, borrowing));
        table.race(
            &titles[1],
            CHESTS,
            Faster(2.0),
            by_struct,
            (peer, borrowing),
        );
        let (trees, out) = (Vec::from_iter(tags.iter().map(peer::tree)), &mut Vec::new());
        let owned = &mut || each(&trees, |tree| peer::write(tree, out));
        table.race(
            &titles[2],
            CHESTS,
            Faster(2.0),
            written,
            ("simdnbt, owned", owned),
        );
    }
    #[cfg(not(feature = "simdnbt"))]
    {
        table.alone(&titles[0], CHESTS, by_get);
        table.alone(&titles[1], CHESTS, by_struct);
        table.alone(&titles[2], CHESTS, written);
    }

    let texts = Vec::from_iter(tags.iter().map(snbt));
    let printed = &mut || each(&tags, |tag| snbt(tag).len() as u64);
    table.alone(&title("printed as SNBT"), CHESTS, printed);
    let parse = |text: &String| Nbt::from_snbt(text, Root::NAMED).unwrap().len() as u64;
    table.alone(&title("parsed from SNBT"), CHESTS, &mut || {
        each(&texts, parse)
    });
}

fn each<T>(inputs: &[T], work: impl FnMut(&T) -> u64) -> u64 {
    black_box(inputs)
        .iter()
        .map(work)
        .fold(0, u64::wrapping_add)
}

#[inline(never)]
fn by_get(tag: &Nbt) -> u64 {
    let chest = nbt::read(tag, Root::NAMED)
        .unwrap()
        .into_compound()
        .unwrap();
    let mut total = 0;
    for stack in chest.get("Items").and_then(Tag::into_list).unwrap() {
        let stack = stack.into_compound().unwrap();
        let slot = stack.get("Slot").and_then(|slot| slot.integer()).unwrap();
        let count = stack
            .get("count")
            .and_then(|count| count.integer())
            .unwrap();
        let components = stack.get("components").and_then(Tag::into_compound);
        let damage = components.and_then(|components| components.get(DAMAGE)?.integer());
        total = sum!(total, slot, count, damage.unwrap_or(0));
    }
    total
}

#[inline(never)]
fn by_struct(tag: &Nbt) -> u64 {
    #[derive(Deserialize)]
    struct Chest {
        #[serde(rename = "Items")]
        items: Vec<Stack>,
    }

    #[derive(Deserialize)]
    struct Stack {
        #[serde(rename = "Slot")]
        slot: u8,
        count: i32,
        #[serde(default)]
        components: Components,
    }

    #[derive(Default, Deserialize)]
    struct Components {
        #[serde(default, rename = "minecraft:damage")]
        damage: i32,
    }

    let chest: Chest = nbt::from_bytes(tag, Root::NAMED).unwrap();
    chest.items.iter().fold(0, |total, stack| {
        sum!(total, stack.slot, stack.count, stack.components.damage)
    })
}

#[inline(never)]
fn write(chest: &Chest, out: &mut Vec<u8>) -> u64 {
    out.clear();
    nbt::write(nbt::serialized(chest), Root::NAMED, out).unwrap();
    checksum(out)
}

fn checksum(bytes: &[u8]) -> u64 {
    sum!(bytes.len(), bytes[bytes.len() / 2])
}

fn snbt(tag: &Nbt) -> String {
    tag.snbt(Root::NAMED).unwrap().to_string()
}

#[cfg(feature = "simdnbt")]
mod peer {
    use std::io::Cursor;

    use simdnbt::{borrow, owned};

    use super::{DAMAGE, Nbt, checksum, sum};

    #[inline(never)]
    pub fn by_get(tag: &Nbt) -> u64 {
        let chest = borrow::read(&mut Cursor::new(tag)).unwrap().unwrap();
        let mut total = 0;
        for stack in chest.list("Items").unwrap().compounds().unwrap() {
            let (slot, count) = (stack.byte("Slot").unwrap(), stack.int("count").unwrap());
            let damage = stack
                .compound("components")
                .and_then(|components| components.int(DAMAGE));
            total = sum!(total, slot, count, damage.unwrap_or(0));
        }
        total
    }

    pub fn tree(tag: &Nbt) -> owned::BaseNbt {
        owned::read(&mut Cursor::new(tag)).unwrap().unwrap()
    }

    #[inline(never)]
    pub fn write(tree: &owned::BaseNbt, out: &mut Vec<u8>) -> u64 {
        out.clear();
        tree.write(out);
        checksum(out)
    }
}
