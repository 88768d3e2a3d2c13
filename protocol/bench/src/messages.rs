//! The mods' own messages, from a one-byte jump to a full snapshot.

use std::convert::Infallible;
use std::hint::black_box;

use mobwire::aerbunny::Jump;
use mobwire::enderfall::{
    Animation, Contents, Items, Published, Publisher, Replica, ShownStack, Spec, Storage, Tank,
    Tanks, UpdateTag,
};
use mobwire::retroapi::SpawnMob;
use mobwire::wire::{Slot, Tick, nbt::Root};
use mobwire::{Decode, Encode};

use crate::race::{Table, sum};

/// A block whose every stack has this many bytes.
struct Block(usize);

impl Storage for Block {
    type Error = Infallible;

    fn write_stack(&self, slot: Slot, out: &mut Vec<u8>) -> Result<(), Infallible> {
        out.resize(self.0, slot.0);
        Ok(())
    }

    fn tank(&self, _: &str) -> Option<Contents<'_>> {
        Some(Contents {
            fluid: "minecraft:water".into(),
            amount: 1000,
        })
    }
}

pub fn run(table: &Table) {
    table.alone("Jump, decoded", 1, &mut || {
        Jump::decode(black_box(&[1])).unwrap().jumping.into()
    });
    let frame =
        mobwire_vectors::cases("retroapi/spawn-mob").find(|case| case.id == "aerbunny-gliding");
    let frame = frame.and_then(|case| case.test.bytes()).unwrap();
    table.alone("Spawn frame, decoded", 1, &mut || {
        black_box(SpawnMob::decode(black_box(frame)).unwrap())
            .tracker
            .len() as u64
    });
    let (spawn, out) = (SpawnMob::decode(frame).unwrap(), &mut Vec::new());
    table.alone("Spawn frame, encoded", 1, &mut || {
        out.clear();
        black_box(&spawn)
            .encode(out)
            .map(|()| out.len() as u64)
            .unwrap()
    });

    snapshot(table, 2, &Block(34));
    snapshot(table, 64, &Block(490));
}

fn snapshot(table: &Table, slots: u8, block: &Block) {
    let spec = &Spec::new(0..slots, [("reservoir", 81_000)], ["close", "open"]).unwrap();
    let (mut publisher, tag) = (Publisher::new(spec.clone()), &mut Vec::new());
    publisher.controller_mut().play("open", Tick(100)).unwrap();
    let publish = &mut || {
        tag.clear();
        assert_eq!(
            publisher.publish(block, Root::NAMELESS, tag),
            Published::Whole
        );
        tag.len() as u64
    };
    let name = format!("slots {slots}, tag {} B", publish());
    table.alone(&format!("Snapshot, published: {name}"), 1, publish);

    let snapshot = UpdateTag::decode_with(tag, (spec, Root::NAMELESS))
        .unwrap()
        .0
        .unwrap();
    let arrays = [
        snapshot.items.to_vec_with(spec),
        snapshot.tanks.to_vec_with(spec),
        snapshot.animation.to_vec_with(spec),
    ]
    .map(Result::unwrap);
    table.alone(
        &format!("Snapshot, three arrays read: {name}"),
        1,
        &mut || read_arrays(black_box(&arrays), black_box(spec)),
    );
    let mut replica = Replica::new(spec.clone(), Root::NAMELESS);
    table.alone(
        &format!("Snapshot, tag taken by a replica: {name}"),
        1,
        &mut || replica.receive(black_box(tag)).unwrap() as u64,
    );
}

/// Reads all that the original's decoders build.
#[inline(never)]
fn read_arrays([items, tanks, animation]: &[Vec<u8>; 3], spec: &Spec) -> u64 {
    let mut total = 0;
    for shown in &Items::decode_with(items, spec).unwrap().0 {
        add_stack(&mut total, &shown);
    }
    for tank in &Tanks::decode_with(tanks, spec).unwrap().0 {
        add_tank(&mut total, &tank);
    }
    sum!(total, read_animation(animation, spec))
}

#[inline(always)]
fn add_stack(total: &mut u64, shown: &ShownStack<'_>) {
    *total = sum!(*total, shown.slot.0, shown.stack.len());
}

#[inline(always)]
fn add_tank(total: &mut u64, tank: &Tank<'_>) {
    let Contents { fluid, amount } = tank.contents.as_ref().unwrap();
    *total = sum!(*total, tank.name.len(), fluid.as_str().len(), *amount);
}

#[inline(always)]
fn read_animation(bytes: &[u8], spec: &Spec) -> u64 {
    let playing = Animation::decode_with(bytes, spec).unwrap().0.unwrap();
    sum!(playing.name.len(), playing.start_tick.0)
}
