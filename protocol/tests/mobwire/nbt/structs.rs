//! NBT and serde.

use std::borrow::Cow;
use std::collections::BTreeMap;

use mobwire::wire::nbt::{self, ByteArray, IntArray, LongArray, Nbt, Root};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{parsed, printed};
use crate::support::corruptions;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Mob<'a> {
    id: &'a str,
    #[serde(borrow)]
    name: Cow<'a, str>,
    angry: bool,
    slot: u8,
    owner: Option<IntArray<[i32; 4]>>,
    leash: Option<i64>,
    position: (f64, f64),
    skin: ByteArray,
    seeds: LongArray,
    moods: Vec<Mood>,
    rest: Mood,
    scores: BTreeMap<String, u16>,
    extra: Nbt<'a>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Mood {
    Calm,
    Fed(f32),
    Going(i8, i8),
    Hunting { prey: char },
}

const MOB: &str = concat!(
    r#"{id:"moa",name:"😀",angry:1b,slot:-56b,owner:[I;1,2,3,4],position:[0.5d,64.0d],"#,
    r#"skin:[B;-1b],seeds:[L;9L],moods:[{Fed:0.5f},{Going:[1b,2b]},{Hunting:{prey:"é"}}],"#,
    r#"rest:"Calm",scores:{a:3s},extra:{any:[[],[1]]}}"#
);

#[test]
fn a_struct_goes_both_ways_and_borrows() {
    let mob = Mob {
        id: "moa",
        name: "😀".into(),
        angry: true,
        slot: 200,
        owner: Some(IntArray([1, 2, 3, 4])),
        leash: None,
        position: (0.5, 64.0),
        skin: ByteArray(vec![255]),
        seeds: LongArray(vec![9]),
        moods: vec![
            Mood::Fed(0.5),
            Mood::Going(1, 2),
            Mood::Hunting { prey: 'é' },
        ],
        rest: Mood::Calm,
        scores: [("a".into(), 3)].into(),
        extra: parsed("{any:[[],[1]]}"),
    };
    let bytes = nbt::to_vec(&mob, Root::NAMELESS).unwrap();
    assert_eq!(printed(&bytes), MOB);
    assert_eq!(nbt::from_bytes(&bytes, Root::NAMELESS), Ok(mob));
}

#[derive(Debug, PartialEq, Deserialize)]
struct Chest {
    items: Vec<Stack>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Stack {
    count: i8,
}

#[test]
fn an_error_gives_the_path() {
    for (snbt, error) in [
        (
            "{items:[{count:1b},{count:300}]}",
            "items[1].count at byte 32: invalid value: integer `300`, expected i8",
        ),
        ("{items:[{}]}", "items[0] at byte 14: missing field `count`"),
        (
            "{items:[[1b]]}",
            "items[0] at byte 14: invalid type: sequence, expected struct Stack",
        ),
    ] {
        let found = nbt::from_bytes::<Chest>(&parsed(snbt), Root::NAMELESS).unwrap_err();
        assert_eq!(found.to_string(), error);
    }
    let error = nbt::to_vec(&BTreeMap::from([("a.b", [1, u32::MAX])]), Root::NAMED).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#""a.b"[1]: 4294967295 does not fit an i32"#
    );
}

#[test]
fn a_type_takes_no_tag_that_the_reader_refuses() {
    #[derive(Deserialize)]
    struct Nothing {}

    for damaged in corruptions(&parsed(MOB)) {
        let root = Root::NAMELESS;
        let is_sound = nbt::read(&damaged, root).is_ok();
        assert_eq!(
            nbt::from_bytes::<IgnoredAny>(&damaged, root).is_ok(),
            is_sound
        );
        assert_eq!(
            nbt::from_bytes::<Nothing>(&damaged, root).is_ok(),
            is_sound,
            "{damaged:02x?}"
        );
        assert!(is_sound || nbt::from_bytes::<Mob<'_>>(&damaged, root).is_err());
    }
}

#[test]
fn a_recursive_type_stops_at_the_depth_limit() {
    #[derive(Deserialize)]
    struct Tower(#[expect(dead_code)] Vec<Tower>);

    let tower = |depth: usize| [&[9][..], &[9, 0, 0, 0, 1].repeat(depth), &[0; 5]].concat();
    let reads = |depth| nbt::from_bytes::<Tower>(&tower(depth), Root::NAMELESS_ANY).is_ok();
    assert_eq!([512, 513, 100_000].map(reads), [true, false, false]);
}
