//! A small Beta 1.7.3 server. It logs in vanilla and OSL clients, and shows those with RetroAPI an
//! Aerbunny that they can pick up and glide with.
//!
//! `cargo run --example server [ADDRESS]`
//!
//! Its first line names the address that it has bound, so port 0 works. It checks no accounts.

#[path = "../common/mod.rs"]
mod common;
mod login;
mod player;

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::{env, process::ExitCode, thread};

use mobwire::aerbunny::{Aerbunny, Authority, Body, Jump};
use mobwire::beta::ToServer;
use mobwire::osl::Listeners;
use mobwire::retroapi::{Pose, Publisher};
use mobwire::wire::{EntityId, Tick};

use common::{DEFAULT_ADDRESS, EYES, Result, TICK, fall, unless_blocked};
use login::GROUND;
use player::Player;

const BUNNY: EntityId = EntityId(1);
const HOP_PERIOD: i64 = 40;

/// Everything but the players.
struct World {
    time: Tick,
    listeners: Listeners<ToServer>,
    publisher: Publisher,
    bunny: Authority,
    body: Body,
    position: [f64; 3],
}

fn main() -> ExitCode {
    common::exit_code(serve())
}

fn serve() -> Result {
    let address = env::args().nth(1).unwrap_or(DEFAULT_ADDRESS.into());
    let listener = TcpListener::bind(&address)
        .map_err(|error| format!("cannot listen on {address:?}: {error}"))?;
    listener.set_nonblocking(true)?;
    println!("listening on {}", listener.local_addr()?);

    let mut world = World::new()?;
    let mut players = BTreeMap::new();
    let mut last_id = BUNNY;
    loop {
        while let Ok(Some((socket, _))) = unless_blocked(listener.accept()) {
            last_id.0 += 1;
            players.extend(
                Player::new(last_id, socket, &world)
                    .ok()
                    .map(|new| (last_id, new)),
            );
        }
        players.retain(|_, player| player.attend(&mut world, Player::receive));
        world.tick(&mut players)?;
        players.retain(|_, player| player.attend(&mut world, Player::end_tick));
        thread::sleep(TICK);
    }
}

impl World {
    fn new() -> Result<Self> {
        let position = [2.5, GROUND, 0.5];
        let mut publisher = Publisher::new(common::registry()?);
        publisher.spawn(BUNNY, Aerbunny::HANDLER, Pose::at(position)?)?;
        Ok(Self {
            time: Tick(0),
            listeners: Listeners::new().with::<Jump>()?,
            publisher,
            bunny: Authority::new(BUNNY),
            body: Body::default(),
            position,
        })
    }

    fn tick(&mut self, players: &mut BTreeMap<EntityId, Player>) -> Result {
        self.time.0 += 1;
        let carrier = self.bunny.carrier(&self.publisher);
        let carrier = carrier.and_then(|id| players.get_mut(&id));
        match &carrier {
            Some(player) => self.ride(player),
            None => self.hop(),
        }
        (self.publisher.entity(BUNNY)?).set_pose(Pose::at(self.position)?);
        let carrier = carrier.map(|player| &mut player.body);
        self.bunny.tick(&mut self.publisher, self.body, carrier)?;

        self.publisher.tick(|viewer, packets| {
            if let Some(player) = players.get_mut(&viewer) {
                packets.write_to(&mut player.link.out);
            }
        });
        Ok(())
    }

    fn ride(&mut self, player: &Player) {
        let [x, y, z] = player.position;
        self.position = [x, y + EYES, z];
        self.body.on_ground = false;
        self.body.vertical_velocity = player.body.vertical_velocity;
    }

    fn hop(&mut self) {
        let body = &mut self.body;
        body.vertical_velocity = match body.on_ground {
            true if self.time.0 % HOP_PERIOD == 0 => 0.42,
            true => 0.0,
            false => fall(body.vertical_velocity),
        };
        self.position[1] = GROUND.max(self.position[1] + body.vertical_velocity);
        body.on_ground = self.position[1] == GROUND;
        body.grabbed &= !body.on_ground;
    }
}
