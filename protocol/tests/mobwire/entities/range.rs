//! Who sees whom in a wandering crowd, against the rule applied to every pair.

use std::collections::BTreeSet;

use mobwire::beta::Fixed;
use mobwire::retroapi::{EntityType, Kind, Pose, Publisher, Registry, Tracking};
use mobwire::wire::EntityId;
use quickcheck::Gen;

use super::{join, tick};
use crate::support::{below, for_seeds, one_in};

const TYPES: [(&str, u16); 3] = [("test:near", 3), ("test:usual", 40), ("test:far", 140)];

/// Its x and z are whole blocks, so that it often stands exactly on an edge.
struct Wanderer {
    id: EntityId,
    place: [i32; 2],
    reviewed_at: Option<[i32; 2]>,
}

impl Wanderer {
    fn new(id: i32) -> Self {
        Self {
            id: EntityId(id),
            place: [0; 2],
            reviewed_at: None,
        }
    }

    /// Moves, and says whether that calls for a review.
    fn wander(&mut self, random: &mut Gen) -> bool {
        let leaps = self.reviewed_at.is_none() || one_in(random, 40);
        self.place = self.place.map(|now| match leaps {
            true => below(random, 241) as i32 - 120,
            false => now + below(random, 9) as i32 - 4,
        });
        let [x, z] = self.place;
        let has_strayed = (self.reviewed_at)
            .is_none_or(|[then_x, then_z]| (x - then_x).pow(2) + (z - then_z).pow(2) > 16);
        if has_strayed {
            self.reviewed_at = Some(self.place);
        }
        has_strayed
    }

    fn pose(&self) -> Pose {
        let [x, z] = self.place.map(|blocks| Fixed(blocks * 32));
        Pose {
            x,
            z,
            ..Pose::default()
        }
    }

    fn is_within(&self, distance: u16, other: &Self) -> bool {
        (0..2).all(|axis| self.place[axis].abs_diff(other.place[axis]) <= distance.into())
    }
}

fn publisher() -> Publisher {
    let mut registry = Registry::new();
    for (handler, distance) in TYPES {
        let tracking = Tracking {
            distance,
            period: 1,
            send_velocity: false,
        };
        let of = EntityType::new(handler, Kind::Mob).with_tracking(tracking);
        registry.register(of).unwrap();
    }
    Publisher::new(registry)
}

#[test]
fn a_pair_is_reviewed_exactly_when_one_of_the_two_has_strayed() {
    for_seeds(8, |random| {
        let mut publisher = publisher();
        let mut viewers = Vec::from_iter((0..8).map(|id| (Wanderer::new(id), BTreeSet::new())));
        let mut entities = Vec::from_iter((100..160).map(Wanderer::new).zip(TYPES.iter().cycle()));
        for (viewer, _) in &viewers {
            join(&mut publisher, viewer.id, viewer.pose());
        }
        for (entity, (handler, _)) in &entities {
            publisher.spawn(entity.id, handler, entity.pose()).unwrap();
        }
        for _ in 0..100 {
            let strays = Vec::from_iter(entities.iter_mut().map(|(it, _)| it.wander(random)));
            for (entity, _) in &entities {
                publisher.entity(entity.id).unwrap().set_pose(entity.pose());
            }
            for (viewer, sees) in &mut viewers {
                let has_strayed = viewer.wander(random);
                publisher.move_viewer(viewer.id, viewer.pose()).unwrap();
                let pairs = entities.iter().zip(&strays);
                for ((entity, (_, distance)), _) in pairs.filter(|(_, too)| has_strayed || **too) {
                    match viewer.is_within(*distance, entity) {
                        true => sees.insert(entity.id),
                        false => sees.remove(&entity.id),
                    };
                }
            }
            tick(&mut publisher);
            for (viewer, sees) in &viewers {
                assert_eq!(BTreeSet::from_iter(publisher.seen_by(viewer.id)), *sees);
            }
        }
    });
}
