//! A RetroAPI client that joins a Beta 1.7.3 server and prints what it mirrors. It picks up the first
//! free Aerbunny that it sees, and glides with the jump key held.
//!
//! `cargo run --example client [ADDRESS] [TICKS]`
//!
//! It leaves after TICKS ticks, if they are given.

mod common;

use std::collections::BTreeMap;
use std::net::TcpStream;
use std::{env, process::ExitCode, thread};

use mobwire::aerbunny::{Aerbunny, Carrier, Observer};
use mobwire::beta::packet::{
    Disconnect, LoginRequest, PlayerPosition, PlayerPositionLook, SetPlayerPositionLook, UseEntity,
};
use mobwire::beta::{Clientbound, Dialect, PROTOCOL, ToClient};
use mobwire::osl::{ClientConnection, Connection, Listeners, MARKER, Received};
use mobwire::retroapi::channels::IdSync;
use mobwire::retroapi::{Change, Mirror, SpawnEntity, SpawnMob};
use mobwire::wire::EntityId;

use common::{DEFAULT_ADDRESS, EYES, Link, Result, TICK, fall};

struct Client {
    link: Link<ToClient>,
    osl: ClientConnection,
    mirror: Mirror,
    bunnies: BTreeMap<EntityId, Observer>,
    has_clicked: bool,
    /// Where the server put the player's feet. It reads no chunks, and takes that for the ground.
    ground: Option<[f64; 3]>,
    height: f64,
    body: Carrier,
}

fn main() -> ExitCode {
    common::exit_code(run())
}

fn run() -> Result {
    let mut arguments = env::args().skip(1);
    let address = arguments.next().unwrap_or(DEFAULT_ADDRESS.into());
    let ticks = (arguments.next().map_or(Ok(u64::MAX), |ticks| ticks.parse()))
        .map_err(|error| format!("TICKS is not a number: {error}"))?;
    let socket = TcpStream::connect(&address)
        .map_err(|error| format!("cannot connect to {address:?}: {error}"))?;

    let mut client = Client::new(socket)?;
    client.link.send(MARKER)?;
    for _ in 0..ticks {
        for frame in client.link.receive()? {
            client.receive(&frame.packet())?;
        }
        client.tick()?;
        client.link.flush()?;
        thread::sleep(TICK);
    }
    let reason = "Quitting".into();
    client.link.send(Disconnect { reason })?;
    client.link.flush()
}

impl Client {
    fn new(socket: TcpStream) -> Result<Self> {
        let listeners = Listeners::new()
            .with::<IdSync>()?
            .with::<SpawnMob>()?
            .with::<SpawnEntity>()?;
        Ok(Self {
            link: Link::new(socket, Dialect::RetroApi)?,
            osl: Connection::client(&listeners),
            mirror: Mirror::new(common::registry()?),
            bunnies: BTreeMap::new(),
            has_clicked: false,
            ground: None,
            height: 0.0,
            body: Carrier::default(),
        })
    }

    fn receive(&mut self, packet: &Clientbound) -> Result {
        match packet {
            Clientbound::HandshakeResponse(_) => self.link.send(LoginRequest {
                protocol_version: PROTOCOL,
                username: "Glider".into(),
                seed: 0,
                dimension: 0,
            })?,
            Clientbound::PlayerPositionLook(position) => self.arrive(position)?,
            Clientbound::CustomPayload(packet) => {
                if let Received::Ready { .. } = self.osl.receive(packet, &mut self.link.out)? {
                    let channels: Vec<_> = self.osl.peer_channels().collect();
                    println!("ready: the server listens on {channels:?}");
                }
            }
            Clientbound::Disconnect(kick) => {
                return Err(format!("disconnected: {:?}", kick.reason).into());
            }
            _ => {}
        }
        match self.mirror.apply(packet) {
            Ok(Some(change)) => self.show(change)?,
            Ok(None) => {}
            Err(error) => eprintln!("refused: {error}"),
        }
        Ok(())
    }

    /// The server ignores movement until the client has repeated its position back.
    fn arrive(&mut self, given: &SetPlayerPositionLook) -> Result {
        self.ground = Some([given.x.0, given.y.0, given.z.0]);
        self.height = 0.0;
        self.link.send(PlayerPositionLook {
            x: given.x,
            y: given.y,
            stance: given.stance,
            z: given.z,
            yaw: given.yaw,
            pitch: given.pitch,
            on_ground: true,
        })
    }

    fn show(&mut self, change: Change) -> Result {
        let Some(id) = change.entity() else {
            self.bunnies.clear();
            println!("entered a world");
            return Ok(());
        };
        let Some(entity) = self.mirror.get(id) else {
            self.bunnies.remove(&id);
            println!("entity {id} is gone");
            return Ok(());
        };
        let (is_bunny, at) = (
            entity.handler() == Some(Aerbunny::HANDLER),
            entity.pose.to_blocks(),
        );
        match change {
            Change::Spawned(_) => {
                self.bunnies.remove(&id);
                self.bunnies
                    .extend(is_bunny.then(|| (id, Observer::new(id))));
                println!("entity {id} spawned at {at:?}: {:?}", entity.species);
            }
            Change::Moved(_) => println!("entity {id} is at {at:?}"),
            Change::Vehicle(_) => match entity.vehicle {
                Some(vehicle) => println!("entity {id} rides {vehicle}"),
                None => println!("entity {id} rides nothing"),
            },
            Change::Values(_) if is_bunny => {
                println!("entity {id} is {:?}", entity.values.read::<Aerbunny>()?);
            }
            Change::Values(_) => println!("entity {id} has {:?}", entity.values.entries()),
            _ => println!("entity {id} has {:?}", entity.velocity),
        }
        Ok(())
    }

    fn tick(&mut self) -> Result {
        let (Some(player_id), Some([x, ground, z])) = (self.mirror.player(), self.ground) else {
            return Ok(());
        };
        self.body.vertical_velocity = fall(self.body.vertical_velocity);
        for (&id, bunny) in &mut self.bunnies {
            let Some(entity) = self.mirror.get(id) else {
                continue;
            };
            if bunny.tick(&entity.values.read()?) {
                println!("entity {id} puffs up");
            }
            if let Some(prediction) = bunny.predict(&self.mirror, &mut self.body, true) {
                self.osl.send(&prediction.jump, &mut self.link.out)?;
                if self.body.on_ground {
                    self.body.vertical_velocity = 0.42;
                }
            } else if entity.vehicle.is_none() && !self.has_clicked {
                self.has_clicked = true;
                self.link.send(UseEntity {
                    player_id,
                    target_id: id,
                    action: 0,
                })?;
            }
        }

        self.height = (self.height + self.body.vertical_velocity).max(0.0);
        self.body.on_ground = self.height == 0.0;
        if self.body.on_ground {
            self.body.vertical_velocity = 0.0;
        }
        self.link.send(PlayerPosition {
            x: x.into(),
            y: (ground + self.height).into(),
            stance: (ground + self.height + EYES).into(),
            z: z.into(),
            on_ground: self.body.on_ground,
        })
    }
}
