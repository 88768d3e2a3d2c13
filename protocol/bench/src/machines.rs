//! Replicas taking updates, and the entity publisher's tick. Each row includes the decoding.

use std::hint::black_box;

use mobwire::aerbunny::Aerbunny;
use mobwire::beta::packet::CustomPayload;
use mobwire::beta::tracker::{Beta, Tracker};
use mobwire::beta::{Decoder, Dialect};
use mobwire::dragons::{
    self, EffectState, FormType, Morph, MorphState, NoAbilities, Revision, Role, VisualState,
};
use mobwire::modern::entity_data::FIRST_MOB_INDEX;
use mobwire::modern::{EntityData, Modern};
use mobwire::osl::{Connection, Listeners, MARKER, Packet250, ServerConnection};
use mobwire::retroapi::{EntityType, Kind, Mirror, Pose, Publisher, Registry, SpawnMob, Tracking};
use mobwire::sync::{Replica, Schema, Store};
use mobwire::wire::{EntityId, Tick};
use mobwire::{Decode, Encode, walker};

use crate::entity_data::{PROTOCOL, ten_entries};
use crate::race::Table;

pub fn run(table: &Table) {
    replicas(table);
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

fn replicas(table: &Table) {
    let list = Tracker::new(Store::from_schema(&Aerbunny::default()).unwrap().all())
        .to_vec()
        .unwrap();
    let tracker = || Tracker::decode(black_box(&list)).unwrap();
    let (mut bunny, mut untyped) = (Aerbunny::default(), Replica::<Beta>::new());
    table.alone(
        "Replica, update applied: Aerbunny schema, 4 slots",
        1,
        &mut || black_box(&mut bunny).apply(&tracker()).is_ok().into(),
    );
    table.alone(
        "Replica, update applied: any Beta entity, 4 slots",
        1,
        &mut || untyped.apply(&tracker()).is_ok().into(),
    );

    let body = &ten_entries()[0];
    let data = || EntityData::decode_with(black_box(body), PROTOCOL).unwrap();
    let (mut observer, mut untyped) = (
        walker::Observer::new(FIRST_MOB_INDEX),
        Replica::<Modern>::new(),
    );
    observer.apply(&data()).unwrap();
    table.alone(
        "Replica, update applied: walker, 10 entries",
        1,
        &mut || observer.apply(&data()).is_ok().into(),
    );
    table.alone(
        "Replica, update applied: any modern entity, 10 entries",
        1,
        &mut || untyped.apply(&data()).is_ok().into(),
    );

    let (host, morph) = (EntityId(7), Morph::dragon(Revision(1), FormType(120)));
    let (mut server, mut client) = (
        dragons::Publisher::new(host),
        dragons::Replica::new(host, Role::Observer),
    );
    server.set_morph(morph);
    client.set_morph(morph, &mut NoAbilities);
    let state = server
        .publish(Tick(0), VisualState::default(), EffectState::default())
        .unwrap()
        .to_vec()
        .unwrap();
    table.alone("Replica, update applied: dragon", 1, &mut || {
        black_box(&mut client)
            .receive_state(&MorphState::decode(black_box(&state)).unwrap())
            .is_ok()
            .into()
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
enum Viewers {
    /// Of 100, about ten see each entity.
    Standing,
    /// The same, at a player's pace.
    Walking,
    SeeingAll,
}

/// Bunnies and players, scattered over a square.
struct World {
    publisher: Publisher,
    homes: Vec<[f64; 3]>,
    players: Vec<(EntityId, [f64; 3])>,
    ticks: u32,
    /// What all viewers were sent in the last tick.
    sent: Vec<u8>,
}

impl World {
    fn new(entities: usize, viewers: usize, how: Viewers, tracking: Tracking) -> Self {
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
    fn tick(&mut self, moving: usize) -> u64 {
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
