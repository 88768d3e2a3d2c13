//! A replica and a mirror taking updates, and the entity publisher's tick. Each row includes the decoding.

use std::hint::black_box;

use mobwire::aerbunny::Aerbunny;
use mobwire::beta::packet::CustomPayload;
use mobwire::beta::{Decoder, Dialect};
use mobwire::modern::entity_data::{Entry, Value};
use mobwire::modern::{EntityData, Modern};
use mobwire::osl::{Connection, Listeners, MARKER, Packet250, ServerConnection};
use mobwire::retroapi::{EntityType, Kind, Mirror, Pose, Publisher, Registry, SpawnMob, Tracking};
use mobwire::sync::Replica;
use mobwire::wire::{EntityId, Slot};
use mobwire::{Decode, Encode};

use crate::entity_data::{PROTOCOL, live_mix};
use crate::race::Table;

pub fn run(table: &Table) {
    replica(table);
    publisher(table);
    for entities in [10, 10_000] {
        mirror(table, entities);
    }
}

fn publisher(table: &Table) {
    use Viewers::{SeeingAll, Standing, Walking};
    for (entities, moving, viewers, how) in [
        (10, 10, 1, Standing),
        (10_000, 0, 100, Standing),
        (10_000, 100, 100, Standing),
        (10_000, 10_000, 100, Standing),
        (10_000, 0, 100, Walking),
        (10_000, 10_000, 100, Walking),
        (10_000, 10_000, 100, SeeingAll),
    ] {
        let who = match how {
            Standing => "",
            Walking => " who walk",
            SeeingAll => " who see all",
        };
        let name = format!(
            "Publisher's tick: entities {entities}, moving {moving}, viewers {viewers}{who}"
        );
        if table.wants(&name) {
            let mut world = World::new(entities, viewers, how, Tracking::default());
            let mut tick = || {
                if let Walking = how {
                    world.walk_viewers();
                }
                world.tick(moving)
            };
            // Whole periods, and as long as anything takes to go four blocks.
            table.alone(&name, 21, &mut || (0..21).map(|_| tick()).sum());
        }
    }
    let name = "Publisher's tick: entities 10000, viewers 100 who see all, and all go five blocks";
    if table.wants(name) {
        let every_tick = Tracking {
            period: 1,
            ..Tracking::default()
        };
        let mut world = World::new(10_000, 100, SeeingAll, every_tick);
        table.alone(name, 1, &mut || world.dash());
    }
}

/// The mix as it might come to one mob, whose every slot keeps its type.
fn replica(table: &Table) {
    let slot = |value: &Value<'_>| PROTOCOL.serializer(value.value_type()).unwrap() as u8;
    let to_one_mob = |body: &Vec<u8>| {
        let data = EntityData::decode_with(body, PROTOCOL).unwrap();
        let entries = data.entries.iter().map(|Entry { value, .. }| Entry {
            index: Slot(slot(&value)),
            value,
        });
        let update = EntityData::new(data.entity_id, entries.collect::<Vec<_>>());
        update.to_vec_with(PROTOCOL).unwrap()
    };
    let bodies: Vec<_> = live_mix().iter().map(to_one_mob).collect();
    let mut replica = Replica::<Modern>::new();
    let title = "Entity data, applied to a replica: live mix";
    table.alone(title, bodies.len(), &mut || {
        for body in &bodies {
            let data = EntityData::decode_with(body, black_box(PROTOCOL)).unwrap();
            replica.apply(&data).unwrap();
        }
        replica.entries().len() as u64
    });
}

fn mirror(table: &Table, entities: usize) {
    let name = format!("Mirror, move applied: {entities} entities");
    if !table.wants(&name) {
        return;
    }
    let mut world = World::new(entities, 1, Viewers::SeeingAll, Tracking::default());
    let (mut mirror, mut decoder) = (
        Mirror::new(registry(Tracking::default())),
        Decoder::clientbound(Dialect::RetroApi),
    );
    let mut apply = |stream: &[u8]| {
        let (mut packets, mut count) = (decoder.packets(stream), 0);
        while let Some(packet) = packets.next().unwrap() {
            count += u64::from(mirror.apply(packet).unwrap().is_some());
        }
        count
    };
    apply(&world.sent);
    let mut moves = Vec::new();
    for _ in 0..6 {
        world.tick(entities);
        moves.extend(&world.sent);
    }
    table.alone(&name, apply(&moves) as usize, &mut || apply(&moves));
}

fn registry(tracking: Tracking) -> Registry {
    let mut registry = Registry::new();
    registry
        .register(
            EntityType::new(Aerbunny::HANDLER, Kind::Mob)
                .with_tracking(tracking)
                .with_values(&Aerbunny::default())
                .unwrap(),
        )
        .unwrap();
    registry
}

#[derive(Clone, Copy)]
pub enum Viewers {
    /// Of 100, about ten see each entity.
    Standing,
    /// The same, at a player's pace.
    Walking,
    SeeingAll,
}

/// Bunnies and players, scattered over a square.
pub struct World {
    publisher: Publisher,
    pub homes: Vec<[f64; 3]>,
    pub players: Vec<(EntityId, [f64; 3])>,
    ticks: u32,
    /// What all viewers were sent in the last tick.
    sent: Vec<u8>,
}

impl World {
    pub fn new(entities: usize, viewers: usize, how: Viewers, tracking: Tracking) -> Self {
        let side = match how {
            Viewers::SeeingAll => 40.0,
            _ => 50.0 * (viewers as f64).sqrt(),
        };
        let mut random = fastrand::Rng::with_seed(6);
        let mut place = || [random.f64() * side, 64.0, random.f64() * side];
        let (mut publisher, connection) = (Publisher::new(registry(tracking)), ready_connection());
        let homes: Vec<_> = (0..entities).map(|_| place()).collect();
        for (id, &home) in (0..).zip(&homes) {
            publisher
                .spawn(EntityId(id), Aerbunny::HANDLER, Pose::at(home).unwrap())
                .unwrap();
        }
        let ids = (1_000_000..).map(EntityId).take(viewers);
        let players: Vec<_> = ids.map(|id| (id, place())).collect();
        for &(player, home) in &players {
            publisher
                .add_viewer(player, Pose::at(home).unwrap())
                .unwrap();
            publisher.release_spawns(player, &connection).unwrap();
        }
        let mut world = Self {
            publisher,
            homes,
            players,
            ticks: 0,
            sent: Vec::new(),
        };
        world.tick(0);
        world
    }

    /// Takes each viewer a step round a circle of 20 blocks' radius, from a start of its own.
    fn walk_viewers(&mut self) {
        for &(player, [x, y, z]) in &self.players {
            let (sin, cos) = (x + f64::from(self.ticks) * 0.215 / 20.0).sin_cos();
            let pose = Pose::at([x + 20.0 * cos, y, z + 20.0 * sin]).unwrap();
            self.publisher.move_viewer(player, pose).unwrap();
        }
    }

    /// A tick in which every entity and viewer goes five blocks, there or back.
    fn dash(&mut self) -> u64 {
        let offset = f64::from(self.ticks % 2) * 5.0;
        for &(player, [x, y, z]) in &self.players {
            let pose = Pose::at([x, y, z + offset]).unwrap();
            self.publisher.move_viewer(player, pose).unwrap();
        }
        self.tick_at(self.homes.len(), offset)
    }

    /// Paces the first `moving` entities over ten blocks.
    pub fn tick(&mut self, moving: usize) -> u64 {
        self.tick_at(moving, f64::from((self.ticks % 100).abs_diff(50)) * 0.2)
    }

    /// Puts the first `moving` entities east of their homes, and copies each viewer's packets out.
    fn tick_at(&mut self, moving: usize, offset: f64) -> u64 {
        self.ticks += 1;
        for (id, &[x, y, z]) in (0..).zip(&self.homes[..moving]) {
            self.publisher
                .entity(EntityId(id))
                .unwrap()
                .set_pose(Pose::at([x + offset, y, z]).unwrap());
        }
        self.sent.clear();
        self.publisher
            .tick(|_, packets| packets.write_to(&mut self.sent));
        self.sent.len() as u64
    }
}

fn ready_connection() -> ServerConnection {
    let mut server = Connection::server(&Listeners::new(), Some(&MARKER));
    let mut client = Connection::client(&Listeners::new().with::<SpawnMob>().unwrap());
    let (mut hello, mut answer) = (Vec::new(), Vec::new());
    server.announce(&mut hello);
    let _ = client
        .receive(
            &CustomPayload::decode_with(&hello, Packet250).unwrap(),
            &mut answer,
        )
        .unwrap();
    let _ = server
        .receive(
            &CustomPayload::decode_with(&answer, Packet250).unwrap(),
            &mut hello,
        )
        .unwrap();
    server
}
