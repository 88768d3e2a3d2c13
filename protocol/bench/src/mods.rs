//! A payload from a mod file, beside the same layout derived.

use std::hint::black_box;

use arbitrary::Arbitrary;
use mobwire::wire::{AtMost, EntityId, Float, List, Utf8, VarInt};
use mobwire::{Encode, ErrorKind, Layout};
use mobwire_suite::codec;
use mobwire_suite::mods::Mods;
use mobwire_suite::registry::{Codec, Context, Registry};
use mobwire_vectors::Kind;
use serde::{Deserialize, Serialize};

use crate::race::{Goal, Table};

const FILE: &str = r#"
format = 1
enum.mood = ["calm", "angry", "asleep"]
struct.offer = ["price: varint in 1..=64", "item: string<32>"]
[payload."mymod:roar"]
direction = "clientbound"
fields = ["entity: entity_id", "mood: mood", "pitch: optional<f32>", "offers: list<offer, 16>"]
[payload."mymod:steer"]
direction = "serverbound"
fields = ["forward: f32", "strafe: f32", "yaw: f32", "pitch: f32", "jumping: bool"]
"#;
const MESSAGES: usize = 4096;

#[derive(Layout, Serialize, Deserialize, Arbitrary)]
struct Roar<'a> {
    #[wire(form = VarInt)]
    entity: EntityId,
    mood: Mood,
    pitch: Option<Float>,
    #[wire(form = AtMost(16, VarInt))]
    #[serde(borrow)]
    offers: List<'a, Offer<'a>>,
}

#[derive(Clone, Copy, Layout, Serialize, Deserialize, Arbitrary)]
#[serde(rename_all = "snake_case")]
enum Mood {
    Calm,
    Angry,
    Asleep,
}

#[derive(Clone, Layout, Serialize, Deserialize, Arbitrary)]
struct Offer<'a> {
    #[wire(form = VarInt, check = ErrorKind::ensure_within(*price, 1, 64))]
    price: i32,
    #[wire(form = Utf8::at_most(32))]
    item: &'a str,
}

#[derive(Layout, Serialize, Deserialize, Arbitrary)]
struct Steer {
    forward: Float,
    strafe: Float,
    yaw: Float,
    pitch: Float,
    jumping: bool,
}

pub fn run(table: &Table) {
    let rng = &mut fastrand::Rng::with_seed(1);
    let roars = Vec::from_iter((0..MESSAGES).map(|_| {
        let offers = (0..rng.usize(..7)).map(|_| Offer {
            price: rng.i32(1..=64),
            item: &"minecraft:enchanted_golden_apple"[..rng.usize(12..=32)],
        });
        let roar = Roar {
            offers: Vec::from_iter(offers).into(),
            entity: EntityId(rng.i32(0..100_000)),
            mood: [Mood::Calm, Mood::Angry, Mood::Asleep][rng.usize(..3)],
            pitch: rng.bool().then(|| Float(rng.f32())),
        };
        roar.to_vec().unwrap()
    }));
    let steers = Vec::from_iter((0..MESSAGES).map(|_| {
        let floats = [(); 4].map(|()| Float(rng.f32()));
        (floats, rng.bool()).to_vec().unwrap()
    }));
    compare(
        table,
        "mymod/roar",
        "a list of structs",
        &roars,
        &codec!(Roar),
    );
    compare(
        table,
        "mymod/steer",
        "five fixed fields",
        &steers,
        &codec!(Steer),
    );
}

/// Both sides are codecs of the registry, which is how the commands reach either.
fn compare(table: &Table, name: &str, label: &str, messages: &[Vec<u8>], derived: &Codec) {
    let registry = Registry::with_mods(Mods::parse([("bench", FILE)]).unwrap()).unwrap();
    let row = registry.find(Kind::Codec, name).unwrap();
    let declared = &row.bind(Context::default()).unwrap();
    let values = Vec::from_iter(messages.iter().map(|it| derived.decode(it).unwrap()));
    type Work<'w> = &'w dyn Fn(&Codec, usize) -> usize;
    let works: [(&str, Work); 3] = [
        ("checked", &|codec, at| {
            codec.lend(black_box(&messages[at]), |_| 1).unwrap()
        }),
        ("to JSON", &|codec, at| {
            codec.decode(&messages[at]).unwrap().get().len()
        }),
        ("from JSON", &|codec, at| {
            codec.encode(values[at].get()).unwrap().len()
        }),
    ];
    for (what, work) in works {
        let all = |codec| (0..MESSAGES).map(|at| work(codec, at) as u64).sum();
        let name = format!("Mod file's payload, {label}, {what}");
        table.race(
            &name,
            MESSAGES,
            Goal::Within(4.0),
            &mut || all(declared),
            ("derived", &mut || all(derived)),
        );
    }
}
