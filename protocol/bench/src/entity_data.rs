//! Modern entity data.

use std::hint::black_box;

use mobwire::modern::entity_data::{Entry, Pose, Value};
use mobwire::modern::{EntityData, Protocol};
use mobwire::sync::Update;
use mobwire::wire::{EntityId, Float, Slot};
use mobwire::{Decode, Encode};

use crate::bare;
use crate::race::{Goal, Table, sum};

/// The version that azalea speaks.
pub const PROTOCOL: Protocol = Protocol::V775;

/// `count` bodies with `entries()` entries each, of the types that `value` draws.
fn bodies(
    count: usize,
    mut entries: impl FnMut() -> u8,
    mut value: impl FnMut(u8) -> Value<'static>,
) -> Vec<Vec<u8>> {
    let body = |id| {
        let entries = (0..entries()).map(|index| Entry {
            index: Slot(16 + index),
            value: value(index),
        });
        EntityData::new(EntityId(id as i32), entries.collect::<Vec<_>>())
            .to_vec_with(PROTOCOL)
            .unwrap()
    };
    (1000..1000 + count).map(body).collect()
}

/// Updates like the walker's: nine booleans and an int.
pub fn ten_entries() -> Vec<Vec<u8>> {
    bodies(
        100,
        || 10,
        |index| {
            if index == 6 {
                Value::Int(3)
            } else {
                Value::Boolean(index % 3 == 0)
            }
        },
    )
}

/// One to ten entries of random types, too many for a branch predictor to learn.
fn shuffled() -> Vec<Vec<u8>> {
    let (mut sizes, mut random) = (fastrand::Rng::with_seed(2), fastrand::Rng::with_seed(3));
    bodies(
        10_000,
        || sizes.u8(1..=10),
        |_| match random.u8(..20) {
            0..6 => Value::Boolean(random.bool()),
            6..11 => Value::Byte(random.i8(0..)),
            11..15 => Value::Int(random.i32(0..300)),
            15..18 => Value::Float(Float(random.f32())),
            18 => Value::Pose(Pose(random.i32(0..8))),
            _ => Value::String("crawling".into()),
        },
    )
}

pub fn run(table: &Table) {
    for (name, bodies) in [("10 entries", ten_entries()), ("shuffled", shuffled())] {
        for (way, read) in [
            ("lent", read_all::<true> as fn(&_, _) -> _),
            ("iterated", read_all::<false>),
        ] {
            let title = format!("Entity data, every value read, {way}: {name}");
            let ours = &mut || read(black_box(&bodies), black_box(PROTOCOL));
            #[cfg(feature = "azalea")]
            table.race(
                &title,
                bodies.len(),
                Goal::Faster(8.0),
                ours,
                ("azalea-protocol", &mut || azalea(black_box(&bodies))),
            );
            #[cfg(not(feature = "azalea"))]
            table.alone(&title, bodies.len(), ours);
        }

        table.race(
            &format!("Entity data, every value read, iterated: {name}"),
            bodies.len(),
            Goal::None,
            &mut || read_all::<false>(black_box(&bodies), black_box(PROTOCOL)),
            ("bare parser", &mut || {
                bare::read_entity_data(black_box(&bodies))
            }),
        );

        let built = |body| {
            EntityData::decode_with(body, PROTOCOL).map(|data| {
                EntityData::new(data.entity_id, data.entries.iter().collect::<Vec<_>>())
            })
        };
        let updates: Vec<_> = bodies.iter().map(|body| built(body).unwrap()).collect();
        let out = &mut Vec::new();
        table.alone(
            &format!("Entity data, encoded: {name}"),
            updates.len(),
            &mut || {
                out.clear();
                updates
                    .iter()
                    .for_each(|update| update.encode_with(out, black_box(PROTOCOL)).unwrap());
                out.len() as u64
            },
        );
    }
}

/// Through `for_each` if `LENT`, and otherwise through the iterator.
#[inline(never)]
fn read_all<const LENT: bool>(bodies: &[Vec<u8>], protocol: Protocol) -> u64 {
    let mut total = 0;
    for body in bodies {
        let data = EntityData::decode_with(body, protocol).unwrap();
        total = sum!(total, data.entity_id.0);
        if LENT {
            data.for_each(|index, value| total = sum!(total, index.0, read(value)));
        } else {
            for entry in &data.entries {
                total = sum!(total, entry.index.0, read(&entry.value));
            }
        }
    }
    total
}

#[inline(always)]
fn read(value: &Value<'_>) -> u64 {
    match value {
        Value::Boolean(value) => sum!(*value),
        Value::Byte(value) => sum!(*value),
        Value::Int(value) | Value::Pose(Pose(value)) => sum!(*value),
        Value::Float(value) => sum!(value.0.to_bits()),
        Value::String(text) => sum!(text.len()),
        _ => unreachable!("no other type is generated"),
    }
}

#[cfg(feature = "azalea")]
#[inline(never)]
fn azalea(bodies: &[Vec<u8>]) -> u64 {
    use azalea_buf::AzBuf;
    use azalea_entity::EntityDataValue as Value;
    use azalea_protocol::packets::game::ClientboundSetEntityData;

    let mut total = 0;
    for body in bodies {
        let data = ClientboundSetEntityData::azalea_read(&mut std::io::Cursor::new(body)).unwrap();
        total = sum!(total, data.id.0);
        for entry in &data.packed_items.0 {
            let value = match &entry.value {
                Value::Boolean(value) => sum!(*value),
                Value::Byte(value) => sum!(*value),
                Value::Int(value) => sum!(*value),
                Value::Pose(pose) => sum!(*pose),
                Value::Float(value) => sum!(value.to_bits()),
                Value::String(text) => sum!(text.len()),
                _ => unreachable!("no other type is generated"),
            };
            total = sum!(total, entry.index, value);
        }
    }
    total
}
