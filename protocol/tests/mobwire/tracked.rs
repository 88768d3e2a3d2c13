//! Stores, replicas and schemas, on Beta's tracker.

use mobwire::aerbunny::{Aerbunny, State};
use mobwire::beta::Item;
use mobwire::beta::packet::EntityMetadata;
use mobwire::beta::tracker::{Beta, EntityFlags, FloatBits, Position, Tracker};
use mobwire::retroapi::SpawnMob;
use mobwire::sync::{Cause, Replica, Schema, Store};
use mobwire::wire::{Float, Slot, Text};
use mobwire::{Decode, Encode};
use quickcheck::{Arbitrary, Gen};

use crate::support::{below, corruptions, for_seeds, one_in};

#[derive(Clone, Debug, Default, PartialEq, Schema)]
#[schema(Beta)]
struct Golem {
    #[slot(0)]
    flags: EntityFlags,
    #[slot(16)]
    awake: bool,
    #[slot(17)]
    name: Text<'static>,
    #[slot(18)]
    heat: Float,
    #[slot(19)]
    held: Item,
    #[slot(20)]
    home: Position,
    #[slot(31)]
    age: i16,
}

fn change(golem: &mut Golem, random: &mut Gen) {
    match below(random, 7) {
        0 => golem.flags = EntityFlags::from_bits_retain(u8::arbitrary(random)),
        1 => golem.awake ^= true,
        2 => golem.name = Text::from_units(Vec::arbitrary(random)),
        3 => golem.heat = Float(f32::from_bits(u32::arbitrary(random))),
        4 => golem.held.id = i16::arbitrary(random),
        5 => golem.home.z = i32::arbitrary(random),
        _ => golem.age = i16::arbitrary(random),
    }
}

#[test]
fn early_and_late_observers_converge() {
    for_seeds(50, |random| {
        let mut golem = Golem::default();
        let mut store = Store::from_schema(&golem).unwrap();
        let mut observers: Vec<(Golem, Replica<Beta>)> = Vec::new();
        let deliver = |observers: &mut [(Golem, Replica<Beta>)], bytes: &[u8]| {
            for (typed, untyped) in observers {
                let tracker = Tracker::decode(bytes).unwrap();
                typed.apply(&tracker).and(untyped.apply(&tracker)).unwrap();
            }
        };
        for tick in 0..40 {
            change(&mut golem, random);
            store.update(&golem).unwrap();
            if tick == 0 || one_in(random, 10) {
                observers.push(Default::default());
                let newest = observers.len() - 1;
                deliver(
                    &mut observers[newest..],
                    &Tracker::new(store.all()).to_vec().unwrap(),
                );
            }
            if one_in(random, 3) {
                deliver(
                    &mut observers,
                    &(store.send_changed(|entries| Tracker::new(entries).to_vec())).unwrap(),
                );
                for (typed, untyped) in &observers {
                    assert_eq!((typed, untyped), (&golem, store.values()));
                }
            }
        }
    });
}

#[test]
fn a_corrupt_list_applies_whole_or_not_at_all() {
    for_seeds(10, |random| {
        let mut golem = Golem::default();
        let mut store = Store::from_schema(&golem).unwrap();
        let before = store.values().clone();
        (0..12).for_each(|_| change(&mut golem, random));
        store.update(&golem).unwrap();
        let mut refused = 0;
        for bytes in corruptions(&Tracker::new(store.all()).to_vec().unwrap()) {
            let Ok(tracker) = Tracker::decode(&bytes) else {
                continue;
            };
            let (mut replica, mut typed) = (before.clone(), Golem::default());
            if typed.apply(&tracker).is_err() {
                assert_eq!(typed, Golem::default());
            }
            if replica.apply(&tracker).is_err() {
                assert_eq!(replica, before);
                refused += 1;
                continue;
            }
            for entry in &tracker {
                let last = tracker
                    .iter()
                    .filter(|later| later.slot == entry.slot)
                    .last()
                    .unwrap();
                assert_eq!(replica.get(entry.slot), Some(&last.value));
            }
        }
        assert!(refused > 0);
    });
}

#[test]
fn replicas_allocate_nothing_at_steady_state() {
    let lists = [
        &b"\x91\0\x02\0a\0b\x10\x01\x7f"[..],
        b"\x91\0\x01\0c\x10\x00\x7f",
    ];
    let (mut typed, mut untyped) = (Golem::default(), Replica::<Beta>::new());
    let mut round = || {
        for tracker in lists.map(|bytes| Tracker::decode(bytes).unwrap()) {
            typed.apply(&tracker).and(untyped.apply(&tracker)).unwrap();
        }
    };
    round();
    assert_eq!(allocation_counter::measure(round).count_total, 0);
    assert_eq!(typed.name, "c");
}

#[test]
fn a_refusal_names_the_entity_the_slot_and_both_types() {
    let update = EntityMetadata::decode(&[0, 0, 0, 9, 0x72, 0, 0, 0, 0, 0x7f]).unwrap();
    let refusal = Aerbunny::default().apply(&update).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "entity 9, slot 18: found float, expected int"
    );
}

#[test]
fn a_store_takes_a_schema_whole_or_not_at_all() {
    let mut store = Store::from_schema(&Golem::default()).unwrap();
    let before = store.values().clone();
    let refusal = store
        .update(&Golem {
            awake: true,
            name: "a".repeat(65).into(),
            ..Golem::default()
        })
        .unwrap_err();
    assert!(matches!(
        (refusal.slot, refusal.cause),
        (Slot(17), Cause::Unsendable(_))
    ));
    let refusal = store
        .declare_schema_at(Slot(1), &Aerbunny::default())
        .unwrap_err();
    assert_eq!(
        (refusal.slot, refusal.cause),
        (Slot(17), Cause::DeclaredTwice)
    );
    assert_eq!(store.values(), &before);
}

#[test]
fn the_aerbunny_is_read_from_retroapis_own_frame() {
    let case = mobwire_vectors::cases("retroapi/spawn-mob")
        .find(|case| case.id == "aerbunny-gliding")
        .unwrap();
    let spawn = SpawnMob::decode(case.test.bytes().unwrap()).unwrap();
    let mut bunny = Aerbunny::default();
    bunny.apply(&spawn.tracker).unwrap();
    let expected = Aerbunny {
        flags: EntityFlags::RIDING,
        state: State::RIDING_PLAYER,
        puffiness: FloatBits::new(1.15),
        vertical_velocity: FloatBits::new(0.125),
    };
    assert_eq!(bunny, expected);
    assert_eq!(
        Tracker::new(Store::from_schema(&bunny).unwrap().all()),
        spawn.tracker
    );
}

#[test]
fn unknown_flags_and_nan_payloads_survive_a_schema() {
    let bytes = hex::decode("00f010f9517fc1234552ff8000017f").unwrap();
    let mut bunny = Aerbunny::default();
    bunny.apply(&Tracker::decode(&bytes).unwrap()).unwrap();
    assert_eq!(
        Tracker::new(Store::from_schema(&bunny).unwrap().all())
            .to_vec()
            .unwrap(),
        bytes
    );
}

#[test]
fn a_string_field_refuses_what_it_could_only_alter() {
    #[derive(Debug, Default, PartialEq, Schema)]
    #[schema(Beta)]
    struct Wolf {
        #[slot(16)]
        sitting: bool,
        #[slot(17)]
        owner: String,
    }

    let (mut wolf, update) = (Wolf::default(), |unit| {
        [0x10, 1, 0x91, 0, 1, unit, b'A', 0x7f]
    });
    let refusal = wolf
        .apply(&Tracker::decode(&update(0xd8)).unwrap())
        .unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "slot 17: an unpaired surrogate, which a `String` cannot hold"
    );
    assert_eq!(wolf, Wolf::default());
    wolf.apply(&Tracker::decode(&update(0)).unwrap()).unwrap();
    assert_eq!((wolf.sitting, &*wolf.owner), (true, "A"));
}

#[test]
fn an_update_whose_encoding_is_refused_is_not_lost() {
    use mobwire::modern::{EntityData, Modern, Protocol, entity_data::Value};
    use mobwire::wire::EntityId;

    let mut store = Store::<Modern>::new();
    store.declare(Slot(8), &Value::Byte(0)).unwrap();
    store.declare(Slot(9), &Value::ArmadilloState(0)).unwrap();
    store.set(Slot(8), &Value::Byte(1)).unwrap();
    store.set(Slot(9), &Value::ArmadilloState(1)).unwrap();
    let mut send = |protocol| {
        store.send_changed(|entries| EntityData::new(EntityId(7), entries).to_vec_with(protocol))
    };
    assert!(send(Protocol::V763).is_err(), "1.20.1 has no armadillo");
    assert_eq!(send(Protocol::V767).unwrap(), [7, 8, 0, 1, 9, 28, 1, 0xff]);
    assert_eq!(send(Protocol::V767).unwrap(), [7, 0xff]);
}
