//! One client, from its first packet until it leaves.

use std::net::TcpStream;

use mobwire::aerbunny::{Carrier, Jump};
use mobwire::beta::packet::{
    CustomPayload, Disconnect, HandshakeResponse, LoginRequest, TimeUpdate,
};
use mobwire::beta::{Dialect, PROTOCOL, Serverbound, ToServer};
use mobwire::osl::{Connection, Message, Phase, Received, ServerConnection};
use mobwire::retroapi::channels::IdSync;
use mobwire::retroapi::{EntityError, Pose};
use mobwire::wire::{Double, EntityId, Tick};

use crate::common::{Link, Result, fall};
use crate::login::{self, SPAWN};
use crate::{BUNNY, World};

const LOGIN_TICKS: i64 = 600;

/// The game kicks a player who is further out than this.
const WORLD_EDGE: f64 = 32_000_000.0;

pub(crate) struct Player {
    id: EntityId,
    pub(crate) link: Link<ToServer>,
    osl: ServerConnection,
    connected: Tick,
    is_playing: bool,
    /// Movement counts only once the client has repeated the position that it was given.
    has_arrived: bool,
    pub(crate) position: [f64; 3],
    pub(crate) body: Carrier,
}

impl Player {
    pub(crate) fn new(id: EntityId, socket: TcpStream, world: &World) -> Result<Self> {
        Ok(Self {
            id,
            link: Link::new(socket, Dialect::Vanilla)?,
            osl: Connection::server(&world.listeners, None),
            connected: world.time,
            is_playing: false,
            has_arrived: false,
            position: SPAWN,
            body: Carrier {
                on_ground: true,
                ..Carrier::default()
            },
        })
    }

    /// Runs `step`, and says whether the player stays. One client's fault ends only its connection.
    pub(crate) fn attend(
        &mut self,
        world: &mut World,
        step: fn(&mut Self, &mut World) -> Result,
    ) -> bool {
        let Err(error) = step(self, world) else {
            return true;
        };
        eprintln!("player {} left: {error}", self.id);
        let reason = format!("{:.100}", error.to_string()).into();
        // The socket may be gone already, and the player may never have become a viewer.
        let _ = (self.link.send(Disconnect { reason })).and_then(|()| self.link.flush());
        let _ = world.publisher.remove_viewer(self.id);
        false
    }

    pub(crate) fn receive(&mut self, world: &mut World) -> Result {
        for frame in self.link.receive()? {
            if self.is_playing {
                self.play(frame.packet(), world)?;
            } else {
                self.log_in(frame.packet(), world)?;
            }
        }
        Ok(())
    }

    pub(crate) fn end_tick(&mut self, world: &mut World) -> Result {
        if !self.is_playing && world.time.0 - self.connected.0 > LOGIN_TICKS {
            return Err("took too long to log in".into());
        }
        if self.is_playing && world.time.0 % 20 == 0 {
            self.link.send(TimeUpdate { time: world.time })?;
        }
        self.body.vertical_velocity = match self.body.on_ground {
            true => 0.0,
            false => fall(self.body.vertical_velocity),
        };
        self.link.flush()
    }

    fn log_in(&mut self, packet: Serverbound, world: &mut World) -> Result {
        match packet {
            Serverbound::KeepAlive(_) => Ok(()),
            Serverbound::HandshakeRequest(greeting) => {
                self.osl = Connection::server(&world.listeners, Some(&greeting));
                self.link.send(HandshakeResponse {
                    server_id: "-".into(),
                })
            }
            Serverbound::LoginRequest(request) => self.join(&request, world),
            _ => Err("protocol error".into()),
        }
    }

    fn join(&mut self, request: &LoginRequest, world: &mut World) -> Result {
        if request.protocol_version != PROTOCOL {
            return Err(format!("this server speaks protocol {PROTOCOL}").into());
        }
        // The inventory precedes any handshake, so the marker has to stand for RetroAPI too.
        if self.osl.phase() != Phase::Vanilla {
            self.link.dialect = Dialect::RetroApi;
        }
        login::send_burst(&mut self.link, self.id, &request.username, world.time)?;
        self.osl.announce(&mut self.link.out);
        login::send_terrain(&mut self.link)?;
        world.publisher.add_viewer(self.id, Pose::at(SPAWN)?)?;
        self.is_playing = true;
        eprintln!("player {} joined as {:?}", self.id, request.username);
        Ok(())
    }

    fn play(&mut self, packet: Serverbound, world: &mut World) -> Result {
        match packet {
            Serverbound::CustomPayload(packet) => self.take_message(&packet, world)?,
            Serverbound::UseEntity(click) if (click.target_id, click.action) == (BUNNY, 0) => {
                world.body.grabbed = !world.bunny.interact(&mut world.publisher, self.id)?;
            }
            Serverbound::PlayerOnGround(p) => self.body.on_ground = p.on_ground,
            Serverbound::PlayerLook(p) => self.body.on_ground = p.on_ground,
            Serverbound::PlayerPosition(p) => self.walk([p.x, p.y, p.z], p.on_ground, world)?,
            Serverbound::PlayerPositionLook(p) => self.walk([p.x, p.y, p.z], p.on_ground, world)?,
            Serverbound::Disconnect(_) => return Err("quit".into()),
            _ => {}
        }
        Ok(())
    }

    fn take_message(&mut self, packet: &CustomPayload, world: &mut World) -> Result {
        if let Received::Ready { .. } = self.osl.receive(packet, &mut self.link.out)? {
            // A client that has StationAPI too takes no ids from RetroAPI.
            if self.osl.peer_listens_on(&IdSync::CHANNEL) {
                self.osl.send(&IdSync::default(), &mut self.link.out)?;
            }
            match world.publisher.release_spawns(self.id, &self.osl) {
                Err(error @ EntityError::NotListening(_)) => eprintln!("{error}"),
                other => other?,
            }
        } else if let Some(jump) = Jump::from_packet(packet)? {
            world.bunny.receive_jump(&world.publisher, self.id, jump);
        }
        Ok(())
    }

    fn walk(&mut self, to: [Double; 3], on_ground: bool, world: &mut World) -> Result {
        let to @ [x, y, z] = to.map(f64::from);
        self.has_arrived |= [x, z] == [SPAWN[0], SPAWN[2]] && (y - SPAWN[1]).abs() <= 0.1;
        if !self.has_arrived {
            return Ok(());
        }
        if !to.iter().all(|blocks| blocks.abs() <= WORLD_EDGE) {
            return Err("illegal position".into());
        }
        world.publisher.move_viewer(self.id, Pose::at(to)?)?;
        (self.position, self.body.on_ground) = (to, on_ground);
        Ok(())
    }
}
