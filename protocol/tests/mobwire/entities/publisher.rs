//! What a publisher refuses, and what its tick costs.

use mobwire::aerbunny::Aerbunny;
use mobwire::beta::tracker::Value;
use mobwire::retroapi::{EntityType, Kind, MAX_EXTRA, Mirror, Pose, Publisher, Registry, Tracking};
use mobwire::wire::{EntityId, Slot};

use super::{join, packets, registry, tick};

/// Bunnies 0 and up, all in view of viewers -1 and down, on the tick before their first update.
fn crowd(entities: i32, viewers: i32) -> Publisher {
    let mut publisher = Publisher::new(registry());
    for id in 0..entities {
        publisher
            .spawn(EntityId(id), Aerbunny::HANDLER, Pose::default())
            .unwrap();
    }
    (1..=viewers).for_each(|id| join(&mut publisher, EntityId(-id), Pose::default()));
    (0..3).for_each(|_| _ = tick(&mut publisher));
    publisher
}

#[test]
fn viewers_share_the_bytes_of_an_update() {
    let mut publisher = crowd(50, 10);
    for id in [7, 20, 41] {
        publisher
            .entity(EntityId(id))
            .unwrap()
            .set_pose(Pose::at([1.0; 3]).unwrap());
    }
    let mut runs = Vec::new();
    publisher.tick(|_, packets| runs.extend(packets));
    assert_eq!(runs.len(), 10, "one run for each viewer");
    assert_eq!(packets(&runs[0]).count(), 3);
    assert!(
        runs.iter()
            .all(|run| run.as_ptr_range() == runs[0].as_ptr_range())
    );

    let kept = runs[0].to_vec();
    publisher.remove(EntityId(7)).unwrap();
    tick(&mut publisher);
    assert_eq!(runs[0], kept, "a later tick leaves what a viewer has kept");
}

#[test]
fn a_stalled_viewers_queue_holds_near_what_it_counts() {
    let (mut publisher, stalled, far) = (crowd(1000, 1), EntityId(-9), EntityId(5000));
    let at = |x: i32| Pose::at([f64::from(x), 0.0, 0.0]).unwrap();
    join(&mut publisher, stalled, at(9000));
    publisher.spawn(far, Aerbunny::HANDLER, at(9000)).unwrap();
    let mut queue = Vec::with_capacity(1000);
    let mut run = |ticks: std::ops::Range<i32>| {
        for n in ticks {
            (0..1000).for_each(|id| publisher.entity(EntityId(id)).unwrap().set_pose(at(n % 2)));
            publisher.entity(far).unwrap().set_pose(at(9000 + n % 2));
            publisher.tick(|viewer, packets| match viewer == stalled {
                true => queue.extend(packets),
                false => packets.for_each(drop),
            });
        }
    };
    run(0..9);
    let held = allocation_counter::measure(|| run(9..99)).bytes_current;
    let counted: usize = queue.iter().map(|run| run.len()).sum();
    assert!(counted >= 30 * 8, "{counted}");
    assert!(held <= 2 * counted as i64, "{held} bytes for {counted}");
}

#[test]
fn those_who_stay_are_served_as_a_crowd_of_viewers_leaves() {
    let mut publisher = crowd(2, 300);
    let stays = |id: &i32| id % 100 == 0;
    for id in (-300..0).filter(|id| !stays(id)) {
        publisher.remove_viewer(EntityId(id)).unwrap();
    }
    // It takes a vacated seat, and none of what that saw.
    publisher.add_viewer(EntityId(9), Pose::default()).unwrap();
    publisher.remove(EntityId(0)).unwrap();
    let mut told = Vec::new();
    publisher.tick(|viewer, _| told.push(viewer.0));
    assert_eq!(told, [-300, -200, -100]);
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let (mut publisher, mut out) = (crowd(200, 10), Vec::with_capacity(1 << 20));
    let mut run = |ticks: std::ops::Range<i32>| {
        for n in ticks {
            for id in 0..200 {
                let mut bunny = publisher.entity(EntityId(id)).unwrap();
                bunny.set_pose(Pose::at([f64::from(n % 2), 0.0, 0.0]).unwrap());
                bunny.set(Slot(17), &Value::Int(n)).unwrap();
            }
            publisher.tick(|_, packets| packets.write_to(&mut out));
        }
    };
    run(0..9);
    assert_eq!(allocation_counter::measure(|| run(9..30)).count_total, 0);
    // On nine period ticks, each viewer got a move of 8 bytes and a value of 11 for each bunny.
    assert_eq!(out.len(), 9 * 10 * 200 * (8 + 11));
}

#[test]
fn the_largest_spawn_fits_a_packet() {
    let handler = format!("{0}:{0}", "a".repeat(127));
    let text = "€".repeat(64);
    let mut largest = EntityType::new(&handler, Kind::NonLiving);
    for slot in 1..=31 {
        largest
            .defaults
            .declare(Slot(slot), &Value::String((*text).into()))
            .unwrap();
    }
    let mut registry = Registry::new();
    registry.register(largest).unwrap();
    let mut publisher = Publisher::new(registry.clone());
    join(&mut publisher, EntityId(1), Pose::default());

    let mut entity = publisher
        .spawn(EntityId(-1), &handler, Pose::default())
        .unwrap();
    entity.set_owner(EntityId(i32::MAX)).unwrap();
    entity.set_extra(&[0; MAX_EXTRA]).unwrap();
    assert_eq!(
        entity
            .set_extra(&[0; MAX_EXTRA + 1])
            .unwrap_err()
            .to_string(),
        "28001 bytes of extra spawn data, limit 28000"
    );
    let too_long = entity.set(Slot(1), &Value::String(format!("{text}x").into()));
    assert_eq!(
        too_long.unwrap_err().to_string(),
        "entity -1, slot 1: 65 UTF-16 units, limit 64"
    );

    let (sent, mut mirror) = (tick(&mut publisher), Mirror::new(registry));
    packets(&sent).for_each(|packet| _ = mirror.apply(&packet).unwrap());
    assert!(sent.len() > MAX_EXTRA);
    assert_eq!(mirror.get(EntityId(-1)).unwrap().values.entries().len(), 32);
}

#[test]
fn the_ends_of_the_world_do_not_wrap() {
    let mut publisher = Publisher::new(registry());
    let [west, east] = [-67_108_864.0, 67_108_863.9].map(|end| Pose::at([end; 3]).unwrap());
    join(&mut publisher, EntityId(1), west);
    join(&mut publisher, EntityId(2), east);
    publisher
        .spawn(EntityId(3), Aerbunny::HANDLER, west)
        .unwrap();
    let seen = |publisher: &Publisher| [1, 2].map(|id| publisher.seen_by(EntityId(id)).count());
    tick(&mut publisher);
    assert_eq!(seen(&publisher), [1, 0]);
    publisher.entity(EntityId(3)).unwrap().set_pose(east);
    (0..3).for_each(|_| _ = tick(&mut publisher));
    assert_eq!(seen(&publisher), [0, 1]);
}

#[test]
fn a_registry_refuses_what_a_real_client_could_not_spawn() {
    let mob = |handler| EntityType::new(handler, Kind::Mob);
    let mut int_flags = mob("test:mob");
    int_flags.defaults.declare(Slot(0), &Value::Int(0)).unwrap();
    let never = Tracking {
        period: 0,
        ..Tracking::default()
    };
    for (entity_type, message) in [
        (mob(Aerbunny::HANDLER), "registered twice"),
        (mob("moa"), "no namespace"),
        (mob("test:my moa"), "only a-z"),
        (mob(&format!("test:{}", "a".repeat(128))), "limit 127"),
        (mob("test:mob").with_tracking(never), "period is 0"),
        (int_flags, "slot 0"),
    ] {
        let error = registry().register(entity_type).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_handler_keeps_its_capitals() {
    let mut registry = Registry::new();
    (registry.register(Aerbunny::entity_type("aether:Aerbunny"))).unwrap();
    let (mut publisher, id) = (Publisher::new(registry.clone()), EntityId(2));
    join(&mut publisher, EntityId(1), Pose::default());
    assert!((publisher.spawn(id, "aether:aerbunny", Pose::default())).is_err());
    (publisher.spawn(id, "aether:Aerbunny", Pose::default())).unwrap();

    let (sent, stranger) = (tick(&mut publisher), Mirror::new(Registry::new()));
    for mut mirror in [Mirror::new(registry), stranger.admitting_unregistered()] {
        packets(&sent).for_each(|packet| _ = mirror.apply(&packet).unwrap());
        assert_eq!(mirror.get(id).unwrap().handler(), Some("aether:Aerbunny"));
    }
    let names = ["aether:Aerbunny", Aerbunny::HANDLER, "aerbunny:Moa"];
    assert_eq!(names.map(Aerbunny::is_named_by), [true, true, false]);
}
