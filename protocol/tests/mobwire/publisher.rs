//! The modern publisher, against the rules of the game's server. That a mirror converges on what it
//! sends is the invariant `modern_world`.

use std::collections::BTreeMap;

use mobwire::Decode;
use mobwire::dragons::{self, EffectState, FormType, Morph, MorphState, Revision, VisualState};
use mobwire::modern::entity_data::{Custom, FIRST_MOB_INDEX, Value};
use mobwire::modern::*;
use mobwire::sync::Store;
use mobwire::walker::{self, Clip, Stance};
use mobwire::wire::{Direction::Clientbound, EntityId, Slot, Tick};

use crate::support::{below, for_seeds, one_in};

const MOB: EntityId = EntityId(100);
const SERVED: [Protocol; 3] = [Protocol::V763, Protocol::V767, Protocol::V777];
const VIEWERS: [EntityId; 3] = [EntityId(1), EntityId(2), EntityId(3)];

/// A world with a viewer on each protocol.
struct Stage {
    world: Publisher,
    clients: BTreeMap<EntityId, (Connection, Mirror)>,
}

type Heard = BTreeMap<EntityId, Vec<Message<'static>>>;

impl Stage {
    fn new() -> Self {
        let mut stage = Self {
            world: Publisher::new(&SERVED),
            clients: BTreeMap::new(),
        };
        (VIEWERS.into_iter().zip(SERVED)).for_each(|(id, protocol)| stage.join(id, protocol));
        stage
    }

    fn with_mob(of: &EntityType) -> Self {
        let mut stage = Self::new();
        stage
            .world
            .spawn(MOB, Uuid::default(), of, [0.0; 3])
            .unwrap();
        stage.tick();
        stage
    }

    fn join(&mut self, id: EntityId, protocol: Protocol) {
        let follower = Follower::resume(protocol, State::Play, Some(256));
        self.world.add_viewer(id, &follower, [0.0; 3], 10).unwrap();
        let sizer = |opaque, _: &[u8]| (opaque == Opaque::Serializer(256)).then_some(2);
        self.clients.insert(
            id,
            (Connection::from(follower).with_sizer(sizer), Mirror::new()),
        );
    }

    fn mob(&mut self) -> EntityMut<'_> {
        self.world.entity(MOB).unwrap()
    }

    fn tick(&mut self) -> Heard {
        let mut heard = Heard::from_iter(self.clients.keys().map(|&id| (id, Vec::new())));
        self.world.tick(|id, frames| {
            let (connection, mirror) = self.clients.get_mut(&id).unwrap();
            let bytes = Vec::from_iter(frames.flatten());
            let mut rest = &bytes[..];
            while let Some(packet) = connection.decode(Clientbound, &mut rest).unwrap() {
                mirror.apply(&packet).unwrap();
                heard
                    .get_mut(&id)
                    .unwrap()
                    .push(packet.message().unwrap().unwrap().into_owned());
            }
        });
        heard
    }

    /// What each of the first three viewers hears on the next tick.
    fn names(&mut self) -> [String; 3] {
        let heard = self.tick();
        VIEWERS.map(|id| Vec::from_iter(heard[&id].iter().map(|it| it.kind().name())).join(" "))
    }

    fn seen(&self, viewer: EntityId) -> &Mirrored {
        self.clients[&viewer].1.get(MOB).unwrap()
    }
}

fn golem() -> EntityType {
    let mut values = Store::new();
    values.declare(Slot(9), &Value::Float(1.0.into())).unwrap();
    values
        .declare(Slot(16), &Value::ItemStack(ItemStack::EMPTY))
        .unwrap();
    EntityType::new(|_| Some(200)).with_values(values)
}

fn stone(count: i32) -> ItemStack<'static> {
    let each = SERVED.map(|protocol| ItemStack::builder(protocol, 1, count).build().unwrap());
    each.into_iter().reduce(ItemStack::or).unwrap()
}

/// The game's tracker, which looks at the entity on every tick.
#[derive(Default)]
struct Model {
    base: [f64; 3],
    yaw: i8,
    velocity: f64,
    steps: u32,
    was_riding: bool,
    on_ground: bool,
}

#[test]
fn the_packets_are_those_of_a_tracker_that_runs_on_every_tick() {
    let mut totals = BTreeMap::<_, usize>::new();
    for_seeds(12, |random| {
        let interval = [1, 2, 3, 7][below(random, 4)];
        let mut stage = Stage::with_mob(&golem().with_tracking(Tracking {
            interval,
            ..Tracking::default()
        }));
        let far = EntityType::new(|_| None);
        stage
            .world
            .spawn(EntityId(101), Uuid::default(), &far, [0.0; 3])
            .unwrap();
        let mut told = Model {
            steps: 1,
            ..Model::default()
        };
        let (mut at, mut yaw, mut velocity, mut on_ground, mut rides) =
            ([0.0; 3], 0_i8, 0.0, false, false);
        let rarity = [3, 40, 900][below(random, 3)];
        for age in 1..3000_u32 {
            let mut is_dirty = false;
            match below(random, rarity * 10) {
                0..3 => at[0] += [0.001, -0.3, 0.3][below(random, 3)],
                3 => at[1] = 9.0 - at[1],
                4 | 5 => yaw = yaw.wrapping_add(1),
                6 => velocity = [0.0, 0.0001, 0.5][below(random, 3)],
                7 if one_in(random, 4) => on_ground ^= true,
                8 if one_in(random, 4) => rides ^= true,
                9 => is_dirty = true,
                _ => {}
            }
            let passengers = [MOB];
            (stage
                .world
                .set_passengers(EntityId(101), &passengers[..rides.into()]))
            .unwrap();
            let mut mob = stage.mob();
            mob.set_position(at).unwrap();
            mob.set_rotation(Angle(yaw).to_degrees(), 0.0).unwrap();
            mob.set_velocity([velocity, 0.0, 0.0]).unwrap();
            mob.set_on_ground(on_ground);
            if is_dirty {
                mob.set(Slot(9), &Value::Float((age as f32 + 1.0).into()))
                    .unwrap();
            }

            let mut expected = Vec::new();
            if age % u32::from(interval) == 0 || is_dirty {
                let has_turned = std::mem::replace(&mut told.yaw, yaw) != yaw;
                let gap = (at[0] - told.base[0]).powi(2) + (at[1] - told.base[1]).powi(2);
                told.steps += u32::from(!rides);
                let is_full = !rides
                    && (gap > 64.0
                        || told.steps > 400
                        || told.was_riding
                        || told.on_ground != on_ground);
                let has_moved = !rides && (gap >= 2_f64.powi(-17) || age % 60 == 0);
                let push = (velocity - told.velocity).powi(2);
                if !rides && (push > 1e-7 || push > 0.0 && velocity == 0.0) {
                    told.velocity = velocity;
                    expected.push("set_velocity");
                }
                expected.extend(match (is_full, has_moved, has_turned) {
                    (true, ..) => Some("teleport_entity"),
                    (_, true, true) => Some("move_rotate_entity"),
                    (_, true, false) => Some("move_entity"),
                    (_, false, true) => Some("rotate_entity"),
                    _ => None,
                });
                expected.extend(is_dirty.then_some("entity_data"));
                if is_full {
                    (told.steps, told.on_ground) = (0, on_ground);
                }
                if is_full || has_moved || rides {
                    told.base = at;
                }
                told.was_riding = rides;
            }
            expected
                .iter()
                .for_each(|&name| *totals.entry(name).or_default() += 1);
            let old = expected.join(" ");
            let new = old.replace("teleport_entity", "sync_position");
            assert_eq!(stage.names(), [old.clone(), old, new], "at tick {age}");
        }
    });
    assert!(
        totals.len() == 6 && totals.values().all(|&count| count > 20),
        "{totals:?}"
    );
}

#[test]
fn a_new_viewer_gets_one_bundle_in_the_games_order() {
    let mut stage = Stage::new();
    let mut mob = stage
        .world
        .spawn(MOB, Uuid::default(), &golem(), [0.0; 3])
        .unwrap();
    mob.set(Slot(9), &Value::Float(20.0.into())).unwrap();
    mob.equip(EquipmentSlot::HEAD, &stone(1)).unwrap();
    mob.set_velocity([0.0, 0.5, 0.0]).unwrap();
    let attributes = UpdateAttributes {
        entity_id: MOB,
        attributes: Default::default(),
    };
    mob.keep("attributes", |_| Some(attributes.clone().into()))
        .unwrap();
    stage.world.set_passengers(MOB, &VIEWERS[..1]).unwrap();
    stage.world.set_leash(MOB, Some(VIEWERS[1])).unwrap();
    let rest =
        "entity_data update_attributes set_equipment set_passengers set_leash bundle_delimiter";
    let old = format!("bundle_delimiter spawn_entity set_velocity {rest}");
    assert_eq!(
        stage.names(),
        [
            old.clone(),
            old,
            format!("bundle_delimiter spawn_entity {rest}")
        ]
    );

    stage.world.remove_viewer(VIEWERS[1]).unwrap();
    assert_eq!(stage.names(), ["set_leash", "", "set_leash"]);
    stage
        .world
        .move_viewer(VIEWERS[2], [60.0, 0.0, 60.0])
        .unwrap();
    assert_eq!(stage.names(), ["", "", "remove_entities"]);
}

#[test]
fn what_one_protocol_could_not_be_sent_is_refused_when_it_is_set() {
    let mut stage = Stage::with_mob(&golem());
    let for_one = ItemStack::builder(Protocol::V767, 1, 64).build().unwrap();
    let mut mob = stage.mob();
    let refusals = [
        mob.equip(EquipmentSlot::HEAD, &for_one),
        mob.set(Slot(16), &Value::ItemStack(for_one.clone())),
        mob.send(|_| {
            Some(
                Swing {
                    entity_id: MOB,
                    hand: 0,
                    kind: 0,
                    ticks: 6,
                }
                .into(),
            )
        }),
        mob.send(|_| Some(BundleDelimiter.into())),
    ];
    for refusal in refusals {
        assert!(
            matches!(refusal, Err(EntityError::Unsendable(Protocol::V763, _))),
            "{refusal:?}"
        );
    }
    assert!(mob.set_position([f64::NAN; 3]).is_err() && mob.set_rotation(0.0, f32::NAN).is_err());
    assert_eq!(stage.names(), [""; 3]);

    let other = Follower::resume(Protocol::V770, State::Play, None);
    let refusal = stage.world.add_viewer(EntityId(9), &other, [0.0; 3], 10);
    assert_eq!(refusal, Err(EntityError::NotServed(Protocol::V770)));

    stage.mob().equip(EquipmentSlot::SADDLE, &stone(1)).unwrap();
    assert_eq!(stage.names(), ["", "", "set_equipment"]);
}

#[test]
fn a_published_value_takes_two_million_bytes() {
    let blob = |size| {
        Value::Custom(Custom {
            serializer: 300,
            bytes: vec![7; size].into(),
        })
    };
    let mut values = Store::new();
    (0..2).for_each(|slot| values.declare(Slot(slot), &blob(1)).unwrap());
    let mut world = Publisher::new(&SERVED[..1]);
    let follower = Follower::resume(SERVED[0], State::Play, None);
    world
        .add_viewer(VIEWERS[0], &follower, [0.0; 3], 10)
        .unwrap();
    let of = EntityType::new(|_| Some(200)).with_values(values);
    let mut mob = world.spawn(MOB, Uuid::default(), &of, [0.0; 3]).unwrap();
    assert!(mob.set(Slot(0), &blob(MAX_PUBLISHED - 2)).is_err());
    (0..2).for_each(|slot| mob.set(Slot(slot), &blob(MAX_PUBLISHED - 3)).unwrap());

    let (mut bytes, mut connection, mut lists) = (Vec::new(), Connection::from(follower), 0);
    world.tick(|_, frames| frames.write_to(&mut bytes));
    let mut rest = &bytes[..];
    while let Some(packet) = connection.decode(Clientbound, &mut rest).unwrap() {
        lists += usize::from(packet.kind == Some(Kind::EntityData));
    }
    assert_eq!(lists, 2, "together they would not fit a frame");
}

#[test]
fn a_vanilla_field_goes_under_the_index_that_each_protocol_has_for_it() {
    let field = |protocol: Protocol| {
        let villager = protocol.entity_type_id("villager").unwrap();
        protocol
            .entity_field_index(villager, "unhappy_counter")
            .unwrap()
    };
    assert_eq!(SERVED.map(field), [Slot(17), Slot(17), Slot(18)]);
    let mut values = Store::new();
    values.declare(Slot(17), &Value::Int(0)).unwrap();
    let villager = EntityType::vanilla("villager", Protocol::V767).unwrap();
    let mut stage = Stage::with_mob(&villager.with_values(values));
    stage.mob().set(Slot(17), &Value::Int(40)).unwrap();
    stage.tick();
    for (viewer, protocol) in VIEWERS.into_iter().zip(SERVED) {
        let seen = stage.seen(viewer);
        assert_eq!(
            protocol.entity_type_name(seen.entity_type),
            Some("villager")
        );
        assert_eq!(seen.values.get(field(protocol)), Some(&Value::Int(40)));
    }
}

#[test]
fn a_player_is_shown_to_the_others_and_told_of_itself() {
    let mut stage = Stage::new();
    let mut values = Store::new();
    values.declare(Slot(0), &Value::Byte(0)).unwrap();
    let player = EntityType::vanilla("player", Protocol::V763)
        .unwrap()
        .with_values(values);
    stage
        .world
        .spawn(VIEWERS[1], Uuid::default(), &player, [0.0; 3])
        .unwrap();
    let old = "bundle_delimiter spawn_player rotate_head bundle_delimiter";
    assert_eq!(
        stage.names(),
        [old, "", "bundle_delimiter spawn_entity bundle_delimiter"]
    );

    let mut own = stage.world.entity(VIEWERS[1]).unwrap();
    own.set(Slot(0), &Value::Byte(1)).unwrap();
    own.set_head_yaw(90.0).unwrap();
    own.knock_back([0.0; 3]).unwrap();
    let others = "entity_data rotate_head set_velocity";
    assert_eq!(stage.names(), [others, "entity_data set_velocity", others]);
}

#[test]
fn a_rider_and_its_vehicle_can_change_places_in_one_tick() {
    let (mut stage, other) = (Stage::with_mob(&golem()), EntityId(101));
    stage
        .world
        .spawn(other, Uuid::default(), &golem(), [0.0; 3])
        .unwrap();
    stage.world.set_passengers(other, &[MOB]).unwrap();
    stage.tick();
    assert!(stage.world.set_passengers(MOB, &[other]).is_err());
    stage.world.set_passengers(other, &[]).unwrap();
    stage.world.set_passengers(MOB, &[other]).unwrap();
    stage.tick();
    for (_, mirror) in stage.clients.values() {
        assert_eq!([MOB, other].map(|id| mirror.vehicle(id)), [None, Some(MOB)]);
    }
}

#[test]
fn the_walker_runs_on_the_publisher() {
    let mut walker = walker::Publisher::new(FIRST_MOB_INDEX, Store::new()).unwrap();
    let mut stage = Stage::with_mob(&EntityType::new(|_| Some(200)).with_values(walker.defaults()));
    let mut observer = walker::Observer::new(FIRST_MOB_INDEX);
    walker.request(Tick(0), Stance::Crawling);
    for expected_code in [true, false] {
        // A second call before the tick must not clear the code.
        (0..2).for_each(|_| walker.publish(&mut stage.mob()).unwrap());
        stage.tick();
        observer.apply(&stage.seen(VIEWERS[2]).values).unwrap();
        assert_eq!(observer.walker().change_code != 0, expected_code);
    }
    assert_eq!(observer.stance(), Stance::Crawling);
    assert_eq!(observer.transition().unwrap().clip, Clip::StandToSneak);
}

#[test]
fn the_dragon_runs_on_the_publisher() {
    let (mut stage, host) = (Stage::new(), VIEWERS[0]);
    let player = EntityType::vanilla("player", Protocol::V763).unwrap();
    stage
        .world
        .spawn(host, Uuid::default(), &player, [0.0; 3])
        .unwrap();
    stage.tick();
    let states = |heard: &[Message<'_>]| -> Vec<bool> {
        let payloads = heard.iter().filter_map(|message| match message {
            Message::CustomPayload(payload) => Some(MorphState::decode(&payload.data).unwrap()),
            _ => None,
        });
        payloads.map(|state| state.effect.breathing).collect()
    };

    let mut dragon = dragons::Publisher::new(host);
    dragon.set_morph(Morph::dragon(Revision(1), FormType(120)));
    let effect = EffectState {
        breathing: true,
        ..EffectState::default()
    };
    for (tick, late) in [(0, EntityId(4)), (1, EntityId(5))] {
        let mut entity = stage.world.entity(host).unwrap();
        dragon
            .publish_to(&mut entity, Tick(tick), VisualState::default(), effect)
            .unwrap();
        stage.join(late, Protocol::V763);
        for (viewer, heard) in stage.tick() {
            let is_told = tick == 0 || viewer == late;
            assert_eq!(states(&heard), [true][..is_told.into()], "{tick} {viewer}");
        }
    }

    dragon.set_morph(Morph {
        revision: Revision(2),
        form_type: None,
    });
    let mut entity = stage.world.entity(host).unwrap();
    dragon
        .publish_to(&mut entity, Tick(2), VisualState::default(), effect)
        .unwrap();
    stage.join(EntityId(6), Protocol::V763);
    assert!(states(&stage.tick()[&EntityId(6)]).is_empty());
}
