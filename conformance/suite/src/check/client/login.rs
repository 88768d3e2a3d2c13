//! The login, and the stream as a whole.

use mobwire::beta::packet::{
    HandshakeResponse, LoginResponse, PreChunk, SpawnPosition, TimeUpdate,
};
use mobwire::beta::{PROTOCOL, Serverbound};
use mobwire::osl::{Connection, Listeners, MARKER};
use mobwire::wire::{Text, Tick};

use super::{Client, HOME, PLAYER};
use crate::check::link::KEEP_ALIVE;
use crate::check::{NO_LOGIN, OUT_OF_ORDER, Outcome, given, is_upright, skip};

impl Client {
    fn open(&mut self) -> Outcome<usize> {
        self.once(
            |client| &mut client.opened,
            |client| client.link.next_of_login(0, "handshake_request"),
        )
    }

    /// Answers the greeting, which an offline server does not insist on, and takes the request.
    fn take_request(&mut self) -> Outcome<usize> {
        let stage = |client: &mut Self| {
            let mut index = given(client.open(), NO_LOGIN)?;
            let first = client.link.arrivals[index].frame.clone();
            match first.packet() {
                Serverbound::LoginRequest(_) => return Ok(index),
                Serverbound::HandshakeRequest(greeting) => {
                    client.osl = Connection::server(&Listeners::new(), Some(&greeting));
                }
                _ => return Err(skip(NO_LOGIN)),
            }
            let server_id = "-".into();
            client.link.queue(HandshakeResponse { server_id });
            client.link.flush();
            index = client.link.next_of_login(index + 1, "login_request")?;
            let (link, arrival) = (&client.link, &client.link.arrivals[index]);
            match arrival.frame.packet() {
                Serverbound::LoginRequest(_) => Ok(index),
                _ => Err(link.wrong(arrival, OUT_OF_ORDER, "login_request", arrival.name())),
            }
        };
        self.once(|client| &mut client.requested, stage)
    }

    /// Logs the player in, with no packet that differs between the dialects.
    pub(super) fn place(&mut self) -> Outcome<usize> {
        let stage = |client: &mut Self| {
            given(client.take_request(), NO_LOGIN)?;
            let link = &mut client.link;
            link.queue(LoginResponse {
                entity_id: PLAYER,
                username: Text::default(),
                seed: 0,
                dimension: 0,
            });
            let [x, y, z] = HOME.map(|blocks| blocks as i32);
            link.queue(SpawnPosition { x, y, z });
            link.queue(TimeUpdate { time: Tick(6000) });
            link.queue(PreChunk {
                chunk_x: 0,
                chunk_z: 0,
                load: true,
            });
            link.heartbeat = &[KEEP_ALIVE];
            let first = client.echo()?;
            // The probes depend on this, and it gathers what comes right behind the first echo.
            client.echo().map(|_| first)
        };
        self.once(|client| &mut client.placed, stage)
    }
}

pub(super) fn greeting(client: &mut Client) -> Outcome {
    let index = client.open()?;
    let (link, first) = (&client.link, &client.link.arrivals[index]);
    match first.frame.packet() {
        Serverbound::HandshakeRequest(_) => Ok(()),
        _ => Err(link.wrong(first, OUT_OF_ORDER, "handshake_request", first.name())),
    }
}

pub(super) fn request(client: &mut Client) -> Outcome {
    let index = client.take_request()?;
    let (link, arrival) = (&client.link, &client.link.arrivals[index]);
    let refused = |expected: &str, actual: String| {
        Err(link.wrong(arrival, "a server refuses this login", expected, actual))
    };
    match arrival.frame.packet() {
        Serverbound::LoginRequest(login) if login.protocol_version != PROTOCOL => refused(
            "protocol 14",
            format!("protocol {}", login.protocol_version),
        ),
        Serverbound::LoginRequest(login)
            if login.username.is_empty() || login.username == MARKER.username =>
        {
            refused("the player's name", format!("{:?}", login.username))
        }
        _ => Ok(()),
    }
}

pub(super) fn position(client: &mut Client) -> Outcome {
    let index = client.place()?;
    let arrival = &client.link.arrivals[index];
    let (feet, eyes) = match arrival.frame.packet() {
        Serverbound::PlayerPositionLook(echo) => (echo.y, echo.stance),
        Serverbound::PlayerPosition(echo) => (echo.y, echo.stance),
        _ => unreachable!("an echo is a position"),
    };
    if (feet.0 - HOME[1]).abs() <= 0.1 && is_upright(feet, eyes) {
        return Ok(());
    }
    Err(client.link.wrong(
        arrival,
        "a server never lets this player move",
        "the feet at 64, then the eyes at 65.62",
        format_args!("{}, then {}", feet.0, eyes.0),
    ))
}

pub(super) fn whole_packets(client: &mut Client) -> Outcome {
    // However far the client gets, what it has sent is judged.
    let _ = client.watched();
    client.link.finish_packet();
    client.link.is_in_step()?;
    let first = client.link.arrivals.first();
    first.map(drop).ok_or_else(|| skip("no packet came"))
}
