//! Checking a block entity's tag and finding one key in it.

use std::hint::black_box;

use mobwire::wire::nbt::{self, Root, Tag};

use crate::race::{Table, sum};

const KEY: &str = "y";

fn entry(kind: u8, key: &str, payload: &[u8]) -> Vec<u8> {
    [&[kind][..], &text(key), payload].concat()
}

fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat()
}

/// A chest as 1.20.1 sends it, with `stacks` stacks.
fn chest(stacks: u8, random: &mut fastrand::Rng) -> Vec<u8> {
    const ITEMS: [&str; 4] = [
        "minecraft:stone",
        "minecraft:diamond_sword",
        "minecraft:oak_log",
        "minecraft:cooked_porkchop",
    ];
    let mut list = vec![10, 0, 0, 0, stacks];
    for slot in 0..stacks {
        list.extend(
            [
                entry(1, "Slot", &[slot]),
                entry(8, "id", &text(ITEMS[random.usize(..4)])),
                entry(1, "Count", &[random.u8(1..65)]),
            ]
            .concat(),
        );
        if random.u8(..4) == 0 {
            list.extend(entry(
                10,
                "tag",
                &[entry(3, "Damage", &[0, 0, 0, 9]), vec![0]].concat(),
            ));
        }
        list.push(0);
    }
    let position = ["x", KEY, "z"]
        .map(|axis| entry(3, axis, &random.i32(..).to_be_bytes()))
        .concat();
    entry(
        10,
        "",
        &[
            entry(9, "Items", &list),
            entry(8, "id", &text("minecraft:chest")),
            position,
            vec![0],
        ]
        .concat(),
    )
}

pub fn run(table: &Table) {
    let random = &mut fastrand::Rng::with_seed(5);
    let mut chests = |count, stacks: std::ops::Range<u8>| {
        (0..count)
            .map(|_| chest(random.u8(stacks.clone()), random))
            .collect::<Vec<_>>()
    };
    for (name, tags) in [
        ("2 stacks", chests(1, 2..3)),
        ("27 stacks", chests(1, 27..28)),
        ("shuffled", chests(5000, 0..28)),
    ] {
        let size = tags.iter().map(Vec::len).sum::<usize>() / tags.len();
        let title = format!("NBT, checked and a key found: chest, {name}, {size} B");
        let ours = &mut || find_all(black_box(&tags));
        #[cfg(feature = "peers")]
        table.race(
            &title,
            tags.len(),
            crate::race::Goal::Faster(2.0),
            ours,
            ("na_nbt", &mut || na_nbt(black_box(&tags))),
        );
        #[cfg(not(feature = "peers"))]
        table.alone(&title, tags.len(), ours);
    }
}

#[inline(never)]
fn find_all(tags: &[Vec<u8>]) -> u64 {
    tags.iter()
        .fold(0, |total, tag| match nbt::find(tag, Root::NAMED, [KEY]) {
            Ok([Some(Tag::Int(value))]) => sum!(total, value),
            _ => unreachable!("every tag has the key"),
        })
}

#[cfg(feature = "peers")]
#[inline(never)]
fn na_nbt(tags: &[Vec<u8>]) -> u64 {
    use na_nbt::{BE, ValueRef, read_borrowed, tag::Int};

    tags.iter().fold(0, |total, tag| {
        sum!(
            total,
            read_borrowed::<BE>(tag)
                .unwrap()
                .root()
                .get_::<Int>(KEY)
                .unwrap()
        )
    })
}
