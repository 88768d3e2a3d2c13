//! Modern entity data, by `decode_with` and a `for` loop.

use std::hint::black_box;

use fastrand::Rng;
use mobwire::modern::entity_data::{Entry, Pose, Value, Vector3};
use mobwire::modern::{Component, EntityData, ItemStack, Protocol};
use mobwire::wire::{EntityId, Float, Slot};
use mobwire::{Decode, Encode};

use crate::race::{Goal, Table, sum};
use crate::{bare, chests};

/// The version that azalea speaks.
pub const PROTOCOL: Protocol = Protocol::V775;

/// Too many for a branch predictor to learn.
const PACKETS: i32 = 100_000;

/// One or two entries a packet, and a spawn's three to eight in one packet of six.
fn updates(value: fn(&mut Rng) -> Value<'static>) -> Vec<EntityData<'static>> {
    let random = &mut Rng::with_seed(2);
    let update = |_| {
        let count = match random.u8(..6) {
            0 => random.u8(3..=8),
            _ => random.u8(1..=2),
        };
        let entity_id = EntityId(random.i32(200..16_000));
        let entries = (0..count).map(|index| Entry {
            index: Slot(8 + index),
            value: value(random),
        });
        EntityData::new(entity_id, entries.collect::<Vec<_>>())
    };
    (0..PACKETS).map(update).collect()
}

/// Bytes, ints, floats and booleans in equal parts, and some poses and vectors.
fn plain(random: &mut Rng) -> Value<'static> {
    match random.u8(..18) {
        0..4 => Value::Boolean(random.bool()),
        4..8 => Value::Byte(random.i8(0..)),
        8..12 => Value::Int(random.i32(0..=300)),
        12..16 => Value::Float(Float(random.f32())),
        16 => Value::Pose(Pose(random.i32(0..8))),
        _ => {
            let [x, y, z] = [(); 3].map(|()| Float(random.f32()));
            Value::Vector3(Vector3 { x, y, z })
        }
    }
}

/// One value in eight is a stack with components.
fn plain_or_stack(random: &mut Rng) -> Value<'static> {
    if random.u8(..8) != 0 {
        return plain(random);
    }
    let line = |random: &mut Rng| Component::text(chests::words(random)).build().unwrap();
    let mut stack = ItemStack::builder(PROTOCOL, random.i32(1..1300), random.i32(1..=64))
        .damage(random.i32(1..2000));
    for enchantment in 0..random.i32(0..4) {
        stack = stack.enchant(enchantment * 9, random.i32(1..6));
    }
    if random.u8(..4) == 0 {
        stack = stack.custom_name(&line(random));
    }
    if random.u8(..8) == 0 {
        stack = stack.lore(&[line(random), line(random)]);
    }
    Value::ItemStack(stack.build().unwrap())
}

fn encoded(updates: &[EntityData<'_>]) -> Vec<Vec<u8>> {
    let encode = |update: &EntityData<'_>| update.to_vec_with(PROTOCOL).unwrap();
    updates.iter().map(encode).collect()
}

/// The bodies of a live mix.
pub fn live_mix() -> Vec<Vec<u8>> {
    encoded(&updates(plain))
}

pub fn run(table: &Table) {
    for (name, value, has_stacks) in [
        ("live mix", plain as fn(&mut _) -> _, false),
        ("with item stacks", plain_or_stack, true),
    ] {
        let updates = updates(value);
        let bodies = encoded(&updates);
        let title = format!("Entity data, every value read: {name}");
        let ours = &mut || read_all(black_box(&bodies), black_box(PROTOCOL));
        #[cfg(feature = "azalea")]
        table.race(
            &title,
            bodies.len(),
            Goal::Faster(4.0),
            ours,
            ("azalea-protocol", &mut || azalea(black_box(&bodies))),
        );
        if !has_stacks {
            let floor = &mut || bare::read_entity_data(black_box(&bodies));
            table.race(
                &title,
                bodies.len(),
                Goal::None,
                ours,
                ("bare parser", floor),
            );
        } else if cfg!(not(feature = "azalea")) {
            table.alone(&title, bodies.len(), ours);
        }

        let out = &mut Vec::new();
        table.alone(
            &format!("Entity data, encoded: {name}"),
            updates.len(),
            &mut || encode_all(&updates, black_box(PROTOCOL), out),
        );
    }
}

#[inline(never)]
fn encode_all(updates: &[EntityData<'_>], protocol: Protocol, out: &mut Vec<u8>) -> u64 {
    out.clear();
    for update in updates {
        update.encode_with(out, protocol).unwrap();
    }
    out.len() as u64
}

#[inline(never)]
fn read_all(bodies: &[Vec<u8>], protocol: Protocol) -> u64 {
    let mut total = 0;
    for body in bodies {
        let data = EntityData::decode_with(body, protocol).unwrap();
        total = sum!(total, data.entity_id.0);
        for entry in &data.entries {
            let value = match &entry.value {
                Value::Boolean(value) => sum!(*value),
                Value::Byte(value) => sum!(*value),
                Value::Int(value) | Value::Pose(Pose(value)) => sum!(*value),
                Value::Float(value) => sum!(value.0.to_bits()),
                Value::Vector3(at) => sum!(at.x.0.to_bits(), at.y.0.to_bits(), at.z.0.to_bits()),
                Value::ItemStack(stack) => sum!(stack.item(), stack.count()),
                _ => unreachable!("no other type is generated"),
            };
            total = sum!(total, entry.index.0, value);
        }
    }
    total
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
                Value::Vector3(at) => sum!(at.x.to_bits(), at.y.to_bits(), at.z.to_bits()),
                Value::ItemStack(stack) => sum!(stack.kind(), stack.count()),
                _ => unreachable!("no other type is generated"),
            };
            total = sum!(total, entry.index, value);
        }
    }
    total
}
