//! Checking a block entity's tag and finding one key in it.

use std::hint::black_box;

use mobwire::wire::nbt::{self, Root, Tag};

use crate::block_entities::{any, chest};
use crate::race::{Table, sum};

const KEY: &str = "y";

pub fn run(table: &Table) {
    let random = &mut fastrand::Rng::with_seed(5);
    let chests = |count, stacks: std::ops::Range<u8>, random: &mut fastrand::Rng| {
        (0..count)
            .map(|_| chest(random.u8(stacks.clone()), random))
            .collect::<Vec<_>>()
    };
    for (name, tags) in [
        ("chest, 2 stacks", chests(1, 2..3, random)),
        ("chest, 27 stacks", chests(1, 27..28, random)),
        ("chests, shuffled", chests(5000, 0..28, random)),
        (
            "six kinds, shuffled",
            (0..5000).map(|_| any(random)).collect(),
        ),
    ] {
        let size = tags.iter().map(Vec::len).sum::<usize>() / tags.len();
        let title = format!("NBT, checked and a key found: {name}, {size} B");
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
