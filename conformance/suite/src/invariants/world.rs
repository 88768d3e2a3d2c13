//! A modern publisher, and the mirrors of viewers on mixed protocols who come and go.

use std::collections::BTreeMap;

use mobwire::modern::entity_data::Value;
use mobwire::modern::{
    Angle, Connection, EntityType, EquipmentSlot, Event, Follower, ItemStack, Join, Kind, Mirror,
    Protocol, Publisher, State, Tracking, Uuid,
};
use mobwire::sync::Store;
use mobwire::wire::{Direction::Clientbound, EntityId, Slot};

use super::{Tally, is_accepted};
use crate::mutate::Dice;

const IDS: usize = 8;
const SERVED: [Protocol; 5] = [
    Protocol::V763,
    Protocol::V767,
    Protocol::V769,
    Protocol::V775,
    Protocol::V777,
];
const MOD_TYPE: i32 = 200;

/// What the game has said of an entity.
#[derive(Default)]
struct Said {
    position: [f64; 3],
    yaw: i8,
    head_yaw: i8,
    mood: i32,
    /// By slot, the count of the stone there.
    equipment: BTreeMap<u8, i32>,
    leash_holder: Option<EntityId>,
}

struct Viewer {
    connection: Connection,
    mirror: Mirror,
    position: [f64; 3],
}

struct World {
    publisher: Publisher,
    said: BTreeMap<EntityId, Said>,
    viewers: BTreeMap<EntityId, Viewer>,
}

pub(super) fn check(input: &[u8]) -> Tally {
    let (dice, mut tally) = (&mut Dice::new(input), Tally::default());
    let mut world = World {
        publisher: Publisher::new(&SERVED),
        said: BTreeMap::new(),
        viewers: BTreeMap::new(),
    };
    while !dice.is_spent() {
        match dice.below(40) {
            0 => world.settle(),
            1..8 => world.tick(),
            _ => tally += world.act(dice).into(),
        }
    }
    world.settle();
    tally
}

fn any_id(dice: &mut Dice<'_>) -> EntityId {
    EntityId(1 + dice.below(IDS) as i32)
}

fn near(from: [f64; 3], dice: &mut Dice<'_>) -> [f64; 3] {
    let reach = *dice.pick(&[0.3, 0.001, 8.0, 90.0]);
    from.map(|axis| (axis + reach * f64::from(dice.any::<i8>()) / 127.0).clamp(-100.0, 100.0))
}

fn stone(count: i32) -> ItemStack<'static> {
    let each = SERVED.map(|protocol| ItemStack::builder(protocol, 1, count).build());
    (each.into_iter().flatten().reduce(ItemStack::or)).unwrap_or_default()
}

impl World {
    fn act(&mut self, dice: &mut Dice<'_>) -> bool {
        let id = any_id(dice);
        match dice.below(16) {
            0..3 => self.spawn(id, dice),
            3 | 4 => self.join(id, dice),
            5 => {
                let is_viewer = dice.any();
                let is_gone = match is_viewer {
                    true => {
                        is_accepted(&self.publisher.remove_viewer(id))
                            && self.viewers.remove(&id).is_some()
                    }
                    false => {
                        is_accepted(&self.publisher.remove(id)) && self.said.remove(&id).is_some()
                    }
                };
                if is_gone && !self.said.contains_key(&id) {
                    (self.said.values_mut())
                        .for_each(|said| _ = said.leash_holder.take_if(|holder| *holder == id));
                }
                is_gone
            }
            6 => self.viewers.get_mut(&id).is_some_and(|viewer| {
                viewer.position = near(viewer.position, dice);
                is_accepted(&self.publisher.move_viewer(id, viewer.position))
            }),
            7 | 8 => {
                let passengers = Vec::from_iter((0..dice.below(3)).map(|_| any_id(dice)));
                is_accepted(&self.publisher.set_passengers(id, &passengers))
            }
            9 => {
                let holder = dice.any::<bool>().then(|| any_id(dice));
                let is_tied = is_accepted(&self.publisher.set_leash(id, holder));
                if is_tied {
                    self.said.get_mut(&id).unwrap().leash_holder = holder;
                }
                is_tied
            }
            _ => self.change(id, dice),
        }
    }

    fn spawn(&mut self, id: EntityId, dice: &mut Dice<'_>) -> bool {
        let mut values = Store::new();
        values.declare(Slot(16), &Value::Int(0)).unwrap();
        let (range, interval) = (*dice.pick(&[5, 2, 10]), *dice.pick(&[3, 1, 4]));
        let tracking = Tracking {
            range,
            interval,
            sends_velocity: dice.any(),
        };
        let of = EntityType::new(|_| Some(MOD_TYPE))
            .with_values(values)
            .with_tracking(tracking);
        let position = near([0.0; 3], dice);
        let is_new = is_accepted(&self.publisher.spawn(id, Uuid::default(), &of, position));
        if is_new {
            self.said.insert(
                id,
                Said {
                    position,
                    ..Said::default()
                },
            );
        }
        is_new
    }

    fn join(&mut self, id: EntityId, dice: &mut Dice<'_>) -> bool {
        let protocol = *dice.pick(&SERVED);
        let follower = Follower::resume(
            protocol,
            State::Play,
            *dice.pick(&[None, Some(256), Some(16)]),
        );
        let position = near([0.0; 3], dice);
        if !is_accepted(&self.publisher.add_viewer(id, &follower, position, 6)) {
            return false;
        }
        let mut viewer = Viewer {
            connection: follower.into(),
            mirror: Mirror::new(),
            position,
        };
        let registries =
            (protocol == Protocol::V763).then(|| mobwire::wire::nbt::Nbt::new(b"\x0a\0\0\0"));
        let (join, mut frame) = (
            Join {
                registries,
                ..Join::new(id, protocol)
            }
            .into(),
            Vec::new(),
        );
        Connection::from(follower)
            .encode(Clientbound, &join, &mut frame)
            .unwrap();
        viewer.receive(&frame);
        self.viewers.insert(id, viewer);
        true
    }

    fn change(&mut self, id: EntityId, dice: &mut Dice<'_>) -> bool {
        let (Ok(mut entity), Some(said)) = (self.publisher.entity(id), self.said.get_mut(&id))
        else {
            return false;
        };
        let outcome = match dice.below(10) {
            0..3 => {
                said.position = near(said.position, dice);
                entity.set_position(said.position)
            }
            3 => {
                (said.yaw, said.head_yaw) = dice.any();
                (entity.set_rotation(Angle(said.yaw).to_degrees(), 0.0))
                    .and(entity.set_head_yaw(Angle(said.head_yaw).to_degrees()))
            }
            4 => {
                said.mood = dice.below(3) as i32;
                entity.set(Slot(16), &Value::Int(said.mood))
            }
            5 => {
                let (slot, count) = (dice.below(8) as u8, dice.below(3) as i32);
                said.equipment.insert(slot, count);
                entity.equip(EquipmentSlot(slot), &stone(count))
            }
            6 => entity.set_velocity(near([0.0; 3], dice)),
            7 => entity.push(near([0.0; 3], dice)),
            8 => entity.knock_back(near([0.0; 3], dice)),
            _ => {
                entity.set_on_ground(dice.any());
                Ok(())
            }
        };
        outcome.is_ok() || panic!("{outcome:?}")
    }

    fn tick(&mut self) {
        self.publisher.tick(|id, frames| {
            (self.viewers.get_mut(&id).unwrap()).receive(&Vec::from_iter(frames.flatten()));
        });
        for (&id, viewer) in &self.viewers {
            let seen = viewer.mirror.entities().map(|(id, _)| id);
            assert!(seen.eq(self.publisher.seen_by(id)), "viewer {id}");
            assert!(!viewer.mirror.is_in_bundle());
        }
    }

    /// Within 60 ticks even the smallest move has gone out.
    fn settle(&mut self) {
        (0..61).for_each(|_| self.tick());
        for (&player, viewer) in &self.viewers {
            for (&id, said) in self.said.iter().filter(|(id, _)| **id != player) {
                let [x, _, z] = [0, 1, 2].map(|axis| said.position[axis] - viewer.position[axis]);
                // Who sees whom is worked out again only after a move of four blocks.
                let is_seen = viewer.mirror.get(id).is_some();
                assert!(
                    is_seen || x.hypot(z) > 32.0 - 16.1,
                    "{player} does not see {id}"
                );
                assert!(!is_seen || x.hypot(z) < 96.0 + 16.1, "{player} sees {id}");
                if is_seen {
                    self.compare(id, said, viewer);
                }
            }
        }
    }

    fn compare(
        &self,
        id: EntityId,
        said: &Said,
        Viewer {
            mirror, connection, ..
        }: &Viewer,
    ) {
        let (own, protocol) = (
            mirror.get(id).unwrap(),
            connection.follower().protocol().unwrap(),
        );
        if self.publisher.vehicle(id).is_none() {
            let mut gaps = (0..3).map(|axis| (own.position[axis] - said.position[axis]).abs());
            assert!(
                gaps.all(|gap| gap <= 1.0 / 4096.0),
                "{:?} for {:?}",
                own.position,
                said.position
            );
        }
        assert_eq!(
            [own.yaw, own.head_yaw],
            [said.yaw, said.head_yaw].map(|it| Angle(it).to_degrees())
        );
        assert_eq!(
            own.values.get(Slot(16)).unwrap_or(&Value::Int(0)),
            &Value::Int(said.mood)
        );
        assert_eq!(own.leash_holder, said.leash_holder);

        let held = own
            .equipment()
            .map(|held| (held.slot.0, held.stack.count()));
        let given = said.equipment.iter().map(|(&slot, &count)| (slot, count));
        assert!(held.eq(given.filter(|&(slot, count)| count > 0 && EquipmentSlot(slot).is_in(protocol))));
        let seated = self
            .publisher
            .passengers(id)
            .filter(|&id| mirror.get(id).is_some());
        assert_eq!(
            Vec::from_iter(mirror.passengers(id)),
            Vec::from_iter(seated),
            "on {id}"
        );
    }
}

impl Viewer {
    fn receive(&mut self, mut frames: &[u8]) {
        while let Some(packet) = self.connection.decode(Clientbound, &mut frames).unwrap() {
            self.mirror.apply(&packet).unwrap();
            // As in the game, a spawn's bundle may name a vehicle that is out of view.
            let is_odd = |event: &&Event| match event {
                Event::Unknown(_) => packet.kind != Some(Kind::BundleDelimiter),
                other => matches!(other, Event::Replaced(_)),
            };
            assert_eq!(self.mirror.events().iter().find(is_odd), None, "{packet:?}");
        }
        assert!(frames.is_empty());
    }
}
