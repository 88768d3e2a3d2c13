//! The modern publisher's tick, beside Beta's on the same world.

use mobwire::modern::{EntityType, Follower, Protocol, Publisher, State, Tracking, Uuid};
use mobwire::retroapi;
use mobwire::wire::EntityId;

use crate::machines::{self, Viewers};
use crate::race::{Goal, Table};

const ENTITIES: usize = 10_000;
/// Whole intervals, and one round of the moves that go out unasked.
const TICKS: usize = 60;

pub fn run(table: &Table) {
    let mixed = [Protocol::V763, Protocol::V767, Protocol::V777];
    for (moving, protocols, goal) in [
        (ENTITIES, &mixed[1..2], Goal::Within(1.5)),
        (ENTITIES, &mixed, Goal::Within(1.5)),
        (100, &mixed, Goal::None),
    ] {
        let name = format!(
            "Modern publisher's tick: 10,000 entities, {moving} moving, 100 viewers on {} of the protocols",
            protocols.len()
        );
        if !table.wants(&name) {
            continue;
        }
        let tracking = retroapi::Tracking::default();
        let mut beta = machines::World::new(ENTITIES, 100, Viewers::Standing, tracking);
        let mut world = World::like(&beta, tracking, protocols);
        let ours = &mut || (0..TICKS).map(|_| world.tick(moving)).sum();
        let theirs = &mut || (0..TICKS).map(|_| beta.tick(moving)).sum();
        table.beside(
            &name,
            goal,
            (TICKS, ours),
            ("Beta's publisher", TICKS, theirs),
        );
    }
}

struct World {
    publisher: Publisher,
    homes: Vec<[f64; 3]>,
    ticks: u32,
    sent: Vec<u8>,
}

impl World {
    fn like(beta: &machines::World, tracking: retroapi::Tracking, protocols: &[Protocol]) -> Self {
        let mut publisher = Publisher::new(protocols);
        let of = EntityType::new(|_| Some(200)).with_tracking(Tracking {
            range: (tracking.distance / 16) as u8,
            interval: tracking.period,
            sends_velocity: tracking.send_velocity,
        });
        for (id, &home) in (0..).zip(&beta.homes) {
            publisher
                .spawn(EntityId(id), Uuid::default(), &of, home)
                .unwrap();
        }
        for (&(player, home), &protocol) in beta.players.iter().zip(protocols.iter().cycle()) {
            let connection = Follower::resume(protocol, State::Play, Some(256));
            publisher.add_viewer(player, &connection, home, 10).unwrap();
        }
        let mut world = Self {
            publisher,
            homes: beta.homes.clone(),
            ticks: 0,
            sent: Vec::new(),
        };
        world.tick(0);
        world
    }

    /// Paces the first `moving` entities over ten blocks, and copies each viewer's frames out.
    fn tick(&mut self, moving: usize) -> u64 {
        let offset = f64::from((self.ticks % 100).abs_diff(50)) * 0.2;
        self.ticks += 1;
        for (id, &[x, y, z]) in (0..).zip(&self.homes[..moving]) {
            let mut entity = self.publisher.entity(EntityId(id)).unwrap();
            entity.set_position([x + offset, y, z]).unwrap();
        }
        self.sent.clear();
        self.publisher
            .tick(|_, frames| frames.write_to(&mut self.sent));
        self.sent.len() as u64
    }
}
