//! EnderFall's publisher and replica, joined in memory.

use std::cell::RefCell;
use std::convert::Infallible;

use mobwire::Decode;
use mobwire::enderfall::{
    BUDGET, Clip, Contents, Easing, Playback, Playing, Published, Publisher, Refusal, Replica,
    Spec, SpecError, Storage, UpdateTag,
};
use mobwire::enderfall::{read_stack, write_stack};
use mobwire::modern::{Protocol, item::SavedStack};
use mobwire::wire::nbt::{Nbt, Root};
use mobwire::wire::{Slot, Tick};
use quickcheck::Arbitrary;

use crate::support::{below, corruptions, for_seeds, one_in};

const ROOT: Root = Root::NAMELESS;

fn spec() -> Spec {
    Spec::new([2, 0], [("water", 1000)], ["open", "close"]).unwrap()
}

#[derive(Default)]
struct Block {
    stacks: [Vec<u8>; 3],
    water: i64,
    asked: RefCell<Vec<String>>,
}

impl Storage for Block {
    type Error = Infallible;

    fn write_stack(&self, slot: Slot, out: &mut Vec<u8>) -> Result<(), Infallible> {
        self.asked.borrow_mut().push(slot.to_string());
        out.extend(&self.stacks[usize::from(slot.0)]);
        Ok(())
    }

    fn tank(&self, name: &str) -> Option<Contents<'_>> {
        self.asked.borrow_mut().push(name.into());
        Some(Contents {
            fluid: "minecraft:water".into(),
            amount: self.water,
        })
    }
}

fn tag(stacks: [&[u8]; 3], water: i64) -> Vec<u8> {
    let (mut publisher, mut tag) = (Publisher::new(spec()), Vec::new());
    publisher
        .controller_mut()
        .play("open", Tick(water))
        .unwrap();
    let block = Block {
        stacks: stacks.map(Vec::from),
        water,
        ..Block::default()
    };
    assert_eq!(publisher.publish(&block, ROOT, &mut tag), Published::Whole);
    assert_eq!(*block.asked.borrow(), ["0", "2", "water"]);
    tag
}

#[test]
fn early_and_late_observers_converge() {
    for_seeds(30, |random| {
        let (mut block, mut publisher) = (Block::default(), Publisher::new(spec()));
        let mut observers = vec![Replica::new(spec(), ROOT)];
        for now in 0..30 {
            match below(random, 5) {
                0 => block.stacks[below(random, 3)] = Vec::arbitrary(random),
                1 => block.stacks[below(random, 3)] = vec![1; BUDGET],
                2 => block.water = below(random, 1001) as i64,
                3 => assert!(publisher.controller_mut().play("open", Tick(now)).unwrap()),
                _ => _ = publisher.controller_mut().stop(Tick(now)).unwrap(),
            }
            if one_in(random, 8) {
                observers.push(Replica::new(spec(), ROOT));
            }
            let mut tag = Vec::new();
            let is_whole = publisher.publish(&block, ROOT, &mut tag) == Published::Whole;
            assert_eq!(
                is_whole,
                block.stacks[0].len() < BUDGET && block.stacks[2].len() < BUDGET
            );
            for observer in &mut observers {
                observer.receive(&tag).unwrap();
                let seen = observer.snapshot().unwrap();
                for shown in &seen.items.0 {
                    let stack = if is_whole {
                        &block.stacks[usize::from(shown.slot.0)][..]
                    } else {
                        &[]
                    };
                    assert_eq!(*shown.stack, *stack);
                }
                let water = seen
                    .tanks
                    .0
                    .iter()
                    .next()
                    .unwrap()
                    .contents
                    .map_or(0, |contents| contents.amount);
                assert_eq!(water, if is_whole { block.water } else { 0 });
                assert_eq!(seen.animation, publisher.controller().animation());
            }
        }
    });
}

#[test]
fn a_corrupt_tag_replaces_all_or_nothing() {
    let decode = |_, stack: &[u8]| {
        if stack[0].is_multiple_of(2) {
            Ok(stack[0])
        } else {
            Err("odd")
        }
    };
    let mut before = Replica::new(spec(), ROOT);
    before
        .receive_with(&tag([&[2], &[], &[4]], 1), decode)
        .unwrap();
    let shown = |replica: &Replica<u8>| {
        (
            replica.snapshot().unwrap().into_owned(),
            [0, 2].map(|slot| replica.stack(Slot(slot)).copied()),
        )
    };
    let mut stack_refusals = 0;
    for bytes in corruptions(&tag([&[6], &[], &[8]], 2)) {
        let mut replica = before.clone();
        let outcome = replica.receive_with(&bytes, decode);
        stack_refusals += usize::from(matches!(outcome, Err(Refusal::Stack { .. })));
        match (outcome, UpdateTag::decode_with(&bytes, (&spec(), ROOT))) {
            (Ok(_), Ok(UpdateTag(Some(whole)))) => {
                let stacks: Vec<_> = whole
                    .items
                    .0
                    .iter()
                    .map(|item| item.stack.first().copied())
                    .collect();
                assert_eq!(shown(&replica), (whole, [stacks[0], stacks[1]]));
            }
            _ => assert_eq!(shown(&replica), shown(&before)),
        }
    }
    assert_eq!(stack_refusals, 2);
}

#[test]
fn the_item_decoder_sees_nothing_of_a_malformed_tag() {
    let mut bytes = tag([&[1], &[], &[1]], 1);
    // The last byte of the fluid's id, in the last array.
    let at = bytes.len() - 2;
    bytes[at] = b'!';
    let outcome = Replica::<()>::new(spec(), ROOT).receive_with(&bytes, |_, _| Err("called"));
    assert!(
        matches!(outcome, Err(Refusal::Snapshot(error)) if error.field() == "snapshot.tanks[0].contents.fluid")
    );
}

#[test]
fn decoding_and_a_steady_replica_allocate_nothing() {
    let (spec, tags) = (
        spec(),
        [tag([&[1; 500], &[], &[2]], 7), tag([&[], &[], &[3; 9]], 0)],
    );
    let decoding = allocation_counter::measure(|| {
        let snapshot = UpdateTag::decode_with(&tags[0], (&spec, ROOT))
            .unwrap()
            .0
            .unwrap();
        assert_eq!(
            (
                snapshot.items.0.iter().count(),
                snapshot.tanks.0.iter().count()
            ),
            (2, 1)
        );
    });
    let mut replica = Replica::new(spec, ROOT);
    let mut round = || {
        tags.iter()
            .for_each(|tag| _ = replica.receive(tag).unwrap())
    };
    round();
    assert_eq!(
        (
            decoding.count_total,
            allocation_counter::measure(round).count_total
        ),
        (0, 0)
    );
}

#[test]
fn a_spec_keeps_the_sdks_rules() {
    let names: Vec<_> = (0..33).map(|number| format!("n{number}")).collect();
    let names = |count| names.iter().take(count).map(String::as_str);
    let tanks = |count| names(count).map(|name| (name, 1));
    assert!(Spec::new(0..64, tanks(16), names(32)).is_ok());
    let too_many = |what, limit| Err(SpecError::TooMany { what, limit });
    assert_eq!(Spec::new(0..65, [], []), too_many("slots", 64));
    assert_eq!(Spec::new([], tanks(17), []), too_many("tanks", 16));
    assert_eq!(Spec::new([], [], names(33)), too_many("animations", 32));
    assert_eq!(
        Spec::new([3, 1, 3], [], []).unwrap_err().to_string(),
        "\"3\" is repeated among the slots"
    );
    assert_eq!(
        Spec::new([], [("a", 0)], []),
        Err(SpecError::NoCapacity("a".into()))
    );
    for name in ["", "1a", "_a", "aB", "a-b", &"a".repeat(65)] {
        assert_eq!(
            Spec::new([], [], [name]),
            Err(SpecError::BadName(name.into()))
        );
    }
}

#[test]
fn sampling_refuses_what_the_sdk_does() {
    let clip = |duration| Clip::new(duration, Playback::Once, Easing::Linear);
    assert!(
        [0.0, -1.0, f64::NAN, f64::INFINITY]
            .into_iter()
            .all(|duration| clip(duration).is_err())
    );
    let sample = |start, stop: Option<i64>, now, partial| {
        let playing = Playing {
            name: "a".into(),
            start_tick: Tick(start),
            stop_tick: stop.map(Tick),
        };
        clip(10.0)
            .unwrap()
            .progress(&playing, Tick(now), partial)
            .ok()
    };
    assert_eq!(sample(0, None, 4, 1.0), Some(0.5));
    let refused = [
        sample(-1, None, 0, 0.0),
        sample(5, Some(4), 9, 0.0),
        sample(0, None, -1, 0.0),
        sample(0, None, 0, 1.5),
        sample(0, None, 0, f32::NAN),
    ];
    assert_eq!(refused, [None; 5]);
}

#[test]
fn a_stack_has_the_games_keys_under_a_named_root() {
    let parsed = |snbt, root| Nbt::from_snbt(snbt, root).unwrap();
    let sword = SavedStack::new("minecraft:iron_sword", 1);
    let sword = sword
        .with_tag(parsed("{Damage:3}", Root::NAMELESS))
        .unwrap();
    assert!(write_stack(&sword, Protocol::V767, &mut Vec::new()).is_err());
    let components = parsed("{'minecraft:damage':3}", Root::NAMELESS);
    let sword = sword.with_components(components).unwrap();
    for (protocol, snbt) in [
        (
            Protocol::V763,
            "{id:'minecraft:iron_sword',Count:1b,tag:{Damage:3}}",
        ),
        (
            Protocol::V776,
            "{id:'minecraft:iron_sword',count:1,components:{'minecraft:damage':3}}",
        ),
    ] {
        let mut bytes = Vec::new();
        write_stack(&sword, protocol, &mut bytes).unwrap();
        assert_eq!(bytes, *parsed(snbt, Root::NAMED));
        let seen = read_stack(&bytes, protocol).unwrap();
        assert_eq!(
            (&seen.id, seen.count, seen.damage()),
            (&sword.id, 1, Some(3))
        );
    }
}

#[test]
fn a_stack_that_the_sdk_refuses_is_refused() {
    let count = |snbt: &str, protocol| {
        let bytes = Nbt::from_snbt(snbt, Root::NAMED).unwrap();
        read_stack(&bytes, protocol).map(|stack| stack.count).ok()
    };
    assert_eq!(count("{id:egg}", Protocol::V767), Some(1));
    assert_eq!(count("{id:egg,Count:127b}", Protocol::V763), Some(127));
    assert_eq!(count("{id:egg,count:3}", Protocol::V763), None);
    let past_the_budget = format!("{{id:egg,note:{}}}", "x".repeat(32_768));
    for snbt in [
        "{count:1}",
        "{id:air}",
        "{id:Egg}",
        "{id:egg,count:0}",
        "{id:egg,count:100}",
        &past_the_budget,
    ] {
        assert_eq!(count(snbt, Protocol::V767), None, "{snbt}");
    }
}
