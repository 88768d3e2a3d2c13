//! A random game, after which every client must know what the server knows.

use std::collections::BTreeMap;

use mobwire::aerbunny::{Aerbunny, Authority, Body, Carrier, Jump};
use mobwire::beta::{Angle, Fixed, Speed, Velocity};
use mobwire::retroapi::{Mirror, Pose, Publisher};
use mobwire::wire::EntityId;
use quickcheck::{Arbitrary, Gen};

use super::{DART, Dart, join, packets, registry};
use crate::support::{below, for_seeds, one_in};

const OWNER: EntityId = EntityId(1);
const EARLY: EntityId = EntityId(2);
const LATE: EntityId = EntityId(3);
const BUNNY: EntityId = EntityId(10);

/// A pair is looked at again only when one of the two has strayed 4 blocks from its own last
/// review, so each may have moved 8 since.
const RANGE_SLACK: i32 = 16 * 32;

struct Game {
    publisher: Publisher,
    bunny: Authority,
    clients: BTreeMap<EntityId, (Pose, Mirror)>,
    /// What the game has said of each entity, kept apart from the publisher.
    model: BTreeMap<EntityId, Entity>,
}

#[derive(Default)]
struct Entity {
    pose: Pose,
    vehicle: Option<EntityId>,
    dart: Option<Dart>,
}

fn wander(random: &mut Gen, from: Pose) -> Pose {
    let leaps = one_in(random, 8);
    let mut axis = |Fixed(now): Fixed| match leaps {
        true => Fixed(below(random, 5000) as i32 - 2500),
        false => Fixed(now + below(random, 101) as i32 - 50),
    };
    Pose {
        x: axis(from.x),
        y: axis(from.y),
        z: axis(from.z),
        yaw: Angle(from.yaw.0.wrapping_add(below(random, 12) as i8)),
        pitch: Angle(from.pitch.0.wrapping_sub(below(random, 4) as i8)),
    }
}

impl Game {
    fn new() -> Self {
        let mut game = Self {
            publisher: Publisher::new(registry()),
            bunny: Authority::new(BUNNY),
            clients: BTreeMap::new(),
            model: [(BUNNY, Entity::default())].into(),
        };
        game.publisher
            .spawn(BUNNY, Aerbunny::HANDLER, Pose::default())
            .unwrap();
        game.join(OWNER);
        game.join(EARLY);
        game
    }

    fn join(&mut self, player: EntityId) {
        if self.clients.contains_key(&player) {
            self.publisher.remove_viewer(player).unwrap();
            self.unseat(player);
        }
        join(&mut self.publisher, player, Pose::default());
        self.clients
            .insert(player, (Pose::default(), Mirror::new(registry())));
    }

    fn unseat(&mut self, vehicle: EntityId) {
        for entity in self.model.values_mut() {
            entity.vehicle.take_if(|ridden| *ridden == vehicle);
        }
    }

    fn act(&mut self, random: &mut Gen) {
        let id = EntityId(BUNNY.0 + below(random, 8) as i32);
        let Some(entity) = self.model.get_mut(&id) else {
            let pose = wander(random, Pose::default());
            self.publisher.spawn(id, DART, pose).unwrap();
            let dart = Some(Dart::default());
            self.model.insert(
                id,
                Entity {
                    pose,
                    vehicle: None,
                    dart,
                },
            );
            return;
        };
        let mut published = self.publisher.entity(id).unwrap();
        let velocity = Velocity {
            y: Speed(i8::arbitrary(random).into()),
            ..Velocity::default()
        };
        match (below(random, 12), &mut entity.dart) {
            (0, Some(_)) => {
                self.publisher.remove(id).unwrap();
                self.model.remove(&id);
                self.unseat(id);
            }
            (1, Some(_)) => {
                let vehicle = EntityId(BUNNY.0 + below(random, 8) as i32);
                let vehicle = (vehicle != id && !one_in(random, 3)).then_some(vehicle);
                published.set_vehicle(vehicle).unwrap();
                vehicle.into_iter().for_each(|vehicle| self.unseat(vehicle));
                self.model.get_mut(&id).unwrap().vehicle = vehicle;
            }
            (2 | 3, Some(dart)) => {
                dart.label = "é".repeat(below(random, 3)).into();
                dart.charge = below(random, 3) as i16;
                published.update(dart).unwrap();
            }
            (0 | 1, None) => {
                let rides = self.bunny.interact(&mut self.publisher, OWNER).unwrap();
                entity.vehicle = rides.then_some(OWNER);
            }
            (2 | 3, None) => {
                let jump = Jump {
                    jumping: !one_in(random, 4),
                };
                let counts = self.bunny.receive_jump(&self.publisher, OWNER, jump);
                assert_eq!(counts, entity.vehicle.is_some());
            }
            (4, _) => published.set_velocity(velocity),
            (5, _) => published.knock_back(velocity),
            (6 | 7, _) => {
                let player = EntityId(1 + below(random, self.clients.len()) as i32);
                let (pose, _) = self.clients.get_mut(&player).unwrap();
                *pose = wander(random, *pose);
                self.publisher.move_viewer(player, *pose).unwrap();
            }
            _ => {
                entity.pose = wander(random, entity.pose);
                published.set_pose(entity.pose);
            }
        }
    }

    fn tick_bunny(&mut self, random: &mut Gen) {
        let vertical_velocity = f64::from(i8::arbitrary(random)) / 128.0;
        let body = Body {
            on_ground: one_in(random, 2),
            vertical_velocity,
            ..Body::default()
        };
        let mut carrier = Carrier {
            vertical_velocity,
            ..Carrier::default()
        };
        self.bunny
            .tick(&mut self.publisher, body, Some(&mut carrier))
            .unwrap();
    }

    fn tick(&mut self) {
        self.publisher.tick(|player, sent| {
            let (_, mirror) = self.clients.get_mut(&player).unwrap();
            for packet in packets(&Vec::from_iter(sent.flatten())) {
                mirror.apply(&packet).unwrap();
            }
        });
    }

    /// Says how many pairs of a client and an entity it has compared.
    fn compare(&mut self, angle_slack: u8) -> usize {
        let mut compared = 0;
        for (&player, (at, mirror)) in &self.clients {
            assert!(
                self.publisher
                    .seen_by(player)
                    .eq(mirror.entities().map(|(id, _)| id))
            );
            assert!(
                mirror
                    .entities()
                    .all(|(id, _)| self.model.contains_key(&id))
            );
            for (&id, entity) in &self.model {
                let range = if entity.dart.is_some() {
                    40 * 32
                } else {
                    80 * 32
                };
                let gap = (entity.pose.x.0 - at.x.0)
                    .abs()
                    .max((entity.pose.z.0 - at.z.0).abs());
                let Some(seen) = mirror.get(id) else {
                    assert!(gap > range - RANGE_SLACK, "{player} misses {id}");
                    continue;
                };
                assert!(gap <= range + RANGE_SLACK, "{player} still sees {id}");
                assert_eq!(seen.pose.to_blocks(), entity.pose.to_blocks());
                for (a, b) in [
                    (seen.pose.yaw, entity.pose.yaw),
                    (seen.pose.pitch, entity.pose.pitch),
                ] {
                    assert!(a.0.wrapping_sub(b.0).unsigned_abs() <= angle_slack);
                }
                // A ride on a vehicle that has left the view is told again when that returns.
                let is_unseen = |vehicle| vehicle != OWNER && mirror.get(vehicle).is_none();
                if seen.vehicle.is_some() || !entity.vehicle.is_some_and(is_unseen) {
                    assert_eq!(seen.vehicle, entity.vehicle);
                }
                assert_eq!(&seen.values, self.publisher.entity(id).unwrap().values());
                if let Some(dart) = &entity.dart {
                    assert_eq!(&seen.values.read::<Dart>().unwrap(), dart);
                }
                compared += 1;
            }
        }
        compared
    }
}

#[test]
fn the_owner_an_early_observer_and_a_late_joiner_converge() {
    let mut compared = 0;
    for_seeds(60, |random| {
        let mut game = Game::new();
        for round in 0..8 {
            for tick in 0..25 {
                (0..below(random, 6)).for_each(|_| game.act(random));
                if round >= 3 && tick == 22 {
                    game.join(LATE);
                }
                game.tick_bunny(random);
                game.tick();
            }
            // One period brings all but a small turn.
            (0..5).for_each(|_| game.tick());
            compared += game.compare(7);
        }
        // The forced teleport brings that too.
        (0..405).for_each(|_| game.tick());
        game.compare(0);
    });
    assert!(compared > 2000, "only {compared} entities were in view");
}
