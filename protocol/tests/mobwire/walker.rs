//! The walker's publisher and observers, joined in memory.

use mobwire::modern::entity_data::{Entry, FIRST_MOB_INDEX, Value};
use mobwire::modern::{EntityData, Protocol};
use mobwire::sync::{Schema, Store};
use mobwire::walker::{Change, Observer, Publisher, Stance, Walker};
use mobwire::wire::{EntityId, Float, Slot, Tick};
use mobwire::{Decode, Encode};

use crate::support::{below, corruptions, for_seeds, one_in};

const HEALTH: Slot = Slot(9);

fn publisher(first: Slot) -> Publisher {
    let mut inherited = Store::new();
    inherited
        .declare(HEALTH, &Value::Float(Float(1.0)))
        .unwrap();
    Publisher::new(first, inherited).unwrap()
}

/// What goes out after a first attempt has been refused.
fn changed(server: &mut Publisher) -> Vec<Entry<'static>> {
    let refused = server.send_changed(|entries| Err::<(), _>(entries.to_vec()));
    let sent = server
        .send_changed(|entries| Ok::<_, ()>(entries.to_vec()))
        .unwrap();
    assert_eq!(refused.unwrap_err(), sent);
    sent
}

fn body(entries: &[Entry<'_>], protocol: Protocol) -> Vec<u8> {
    EntityData::new(EntityId(300), entries)
        .to_vec_with(protocol)
        .unwrap()
}

fn receive(observer: &mut Observer, body: &[u8], protocol: Protocol) -> bool {
    EntityData::decode_with(body, protocol).is_ok_and(|data| observer.apply(&data).is_ok())
}

#[test]
fn an_early_observer_and_late_joiners_converge() {
    for_seeds(100, |random| {
        let protocol = *random.choose(Protocol::ALL).unwrap();
        let first = Slot(10 + below(random, 236) as u8);
        let mut server = publisher(first);
        let mut observers = vec![Observer::new(first)];
        let (update_odds, mut unsent) = (1 + below(random, 30), Vec::new());
        for tick in 0..218 {
            let is_settling = tick >= 200;
            if !is_settling {
                unsent.extend(server.request(Tick(tick), Stance::ALL[below(random, 3)]));
                server.set_attacking(one_in(random, 4));
                server.set_emerging(one_in(random, 9));
                server.set_dying(one_in(random, 9));
                server
                    .set_inherited(HEALTH, &Value::Float(Float(below(random, 3) as f32)))
                    .unwrap();
            }
            if !is_settling && one_in(random, 20) {
                let (mut late, entries) = (
                    Observer::new(first),
                    Vec::from_iter(server.for_new_observer().cloned()),
                );
                assert!(receive(&mut late, &body(&entries, protocol), protocol));
                assert_eq!(late.walker(), server.walker());
                observers.push(late);
            }
            if is_settling || one_in(random, update_odds) {
                let (sent, update) = (*server.walker(), body(&changed(&mut server), protocol));
                for observer in &mut observers {
                    assert!(receive(observer, &update, protocol));
                    assert_eq!(
                        (observer.walker(), observer.stance()),
                        (&sent, server.stance())
                    );
                }
                // However late the update, a switch that it alone carries is played.
                if let [change] = unsent[..] {
                    let transition = observers[0].transition().unwrap();
                    assert_eq!((transition.clip, transition.then), change.clips());
                }
                unsent.clear();
            }
            observers.iter_mut().for_each(Observer::tick);
        }
        for observer in observers {
            assert_eq!(
                (observer.walker(), observer.transition()),
                (server.walker(), None)
            );
            assert_eq!(observer.walker().change_code, 0);
        }
    });
}

#[test]
fn a_corrupt_list_leaves_an_observer_unchanged_or_wholly_updated() {
    let mut outcomes = [0; 2];
    for_seeds(20, |random| {
        let protocol = *random.choose(Protocol::ALL).unwrap();
        let (mut server, mut before) = (publisher(FIRST_MOB_INDEX), Observer::new(FIRST_MOB_INDEX));
        for tick in [0, 20, 40] {
            server.request(Tick(tick), Stance::ALL[below(random, 3)]);
            server.set_attacking(one_in(random, 2));
            let update = body(&changed(&mut server), protocol);
            for bytes in corruptions(&update) {
                let mut observer = before;
                let is_accepted = receive(&mut observer, &bytes, protocol);
                outcomes[usize::from(is_accepted)] += 1;
                if !is_accepted {
                    assert_eq!(observer, before);
                    continue;
                }
                let (data, mut expected) = (
                    EntityData::decode_with(&bytes, protocol).unwrap(),
                    *before.walker(),
                );
                assert_eq!(data.tail, None);
                for entry in &data.entries {
                    expected.set(
                        Slot(entry.index.0.wrapping_sub(FIRST_MOB_INDEX.0)),
                        &entry.value,
                    );
                }
                assert_eq!(
                    (observer.walker(), Some(observer.stance())),
                    (&expected, expected.stance())
                );
            }
            assert!(receive(&mut before, &update, protocol));
        }
    });
    assert!(!outcomes.contains(&0), "{outcomes:?}");
}

#[test]
fn neither_end_allocates_at_steady_state() {
    let (mut server, mut observer) = (publisher(FIRST_MOB_INDEX), Observer::new(FIRST_MOB_INDEX));
    let mut bytes = Vec::with_capacity(64);
    let mut run = |ticks: std::ops::Range<u16>| {
        for tick in ticks {
            server.request(Tick(tick.into()), Stance::ALL[usize::from(tick / 7 % 3)]);
            bytes.clear();
            let sent = server.send_changed(|entries| {
                EntityData::new(EntityId(300), entries).encode_with(&mut bytes, Protocol::V767)
            });
            sent.unwrap();
            assert!(receive(&mut observer, &bytes, Protocol::V767));
            observer.tick();
        }
    };
    run(0..50);
    assert_eq!(allocation_counter::measure(|| run(50..300)).count_total, 0);
}

#[test]
fn the_walkers_slots_are_its_own() {
    let mut server = publisher(FIRST_MOB_INDEX);
    for slot in [16, 25] {
        assert!(
            server
                .set_inherited(Slot(slot), &Value::Boolean(true))
                .is_err()
        );
    }
    assert_eq!(changed(&mut server), []);

    let mut inherited = Store::new();
    inherited.declare(Slot(25), &Value::Int(0)).unwrap();
    let clash = Publisher::new(FIRST_MOB_INDEX, inherited).unwrap_err();
    assert_eq!(clash.to_string(), "slot 25: declared twice");
    assert!(Publisher::new(Slot(246), Store::new()).is_err());
}

#[test]
fn a_wrong_type_names_the_entity_the_index_and_both_types() {
    let data = EntityData::decode_with(&[1, 22, 0, 5, 0xff], Protocol::V763).unwrap();
    let refusal = Observer::new(FIRST_MOB_INDEX).apply(&data).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "entity 1, slot 22: found byte, expected int"
    );
}

#[test]
fn the_hitbox_follows_a_switch() {
    let mut server = publisher(FIRST_MOB_INDEX);
    assert_eq!(*server.walker(), Walker::default());
    assert_eq!(
        server.request(Tick(0), Stance::Crawling),
        Some(Change::StandToCrawl)
    );
    assert_eq!(
        server.walker().previous_stance().map(Stance::height),
        Some(2.7)
    );
    assert_eq!(server.stance().height(), 0.7);
}
