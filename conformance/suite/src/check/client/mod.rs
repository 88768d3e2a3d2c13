//! Checks a client, by being its server for one connection.
//!
//! A client repeats any position that it is given. So each probe is some packets and then a new
//! position, whose echo shows that the client has read past them and is still in step.

mod login;
mod osl;
mod retroapi;
mod rules;
mod world;

use std::io;
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use mobwire::beta::packet::SetPlayerPositionLook;
use mobwire::beta::{Dialect, Serverbound, ToServer};
use mobwire::osl::{Connection, Listeners, ServerConnection};
use mobwire::wire::EntityId;

pub use rules::RULES;

use super::link::Link;
use super::{EYES, NO_LOGIN, Outcome, Peer, Settings, given, skip};
use crate::runner::verdict::Verdict;

const PLAYER: EntityId = EntityId(1);
/// Where the player's feet are put, give or take a step along x.
const HOME: [f64; 3] = [8.5, 64.0, 8.5];
const LOST: &str = "the client was lost at an earlier rule";
const GARBLED: &str = "the stream cannot be read";

/// The client under test. A stage runs when a rule first needs it, and keeps its outcome.
pub struct Client {
    link: Link<ToServer>,
    osl: ServerConnection,
    settings: Settings,
    /// The index of the first packet.
    opened: Option<Outcome<usize>>,
    /// The index of the login request.
    requested: Option<Outcome<usize>>,
    /// The index of the first position's echo.
    placed: Option<Outcome<usize>>,
    greeted: Option<Outcome>,
    furnished: Option<Outcome>,
    reopened: Option<Outcome>,
    spawned: Option<Outcome>,
    carried: Option<Outcome>,
    has_synced_ids: bool,
    /// The offsets in the client's stream at which the server's handshakes went out: one with no
    /// channel, and one with all that the library knows.
    handshakes: [Option<usize>; 2],
    positions: u32,
    /// Whether a probe has gone unanswered.
    is_lost: bool,
}

impl Client {
    /// Waits up to `patience` for a connection.
    pub fn accept(
        listener: TcpListener,
        patience: Duration,
        settings: Settings,
    ) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(listener.accept()));
        let (socket, _) = receiver.recv_timeout(patience).map_err(|_| {
            io::Error::other(format!("none came within {} s", patience.as_secs_f64()))
        })??;
        Self::new(socket, settings)
    }

    fn new(socket: TcpStream, settings: Settings) -> io::Result<Self> {
        let label = "the client's stream";
        Ok(Self {
            link: Link::new(socket, label, Some(Dialect::Vanilla), settings.timeout)?,
            osl: Connection::server(&Listeners::new(), None),
            settings,
            opened: None,
            requested: None,
            placed: None,
            greeted: None,
            furnished: None,
            reopened: None,
            spawned: None,
            carried: None,
            has_synced_ids: false,
            handshakes: [None; 2],
            positions: 0,
            is_lost: false,
        })
    }

    fn once<T: Clone>(
        &mut self,
        kept: fn(&mut Self) -> &mut Option<Outcome<T>>,
        stage: fn(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let outcome = kept(self)
            .take()
            .unwrap_or_else(|| stage(self).map_err(|verdict| self.unless_garbled(verdict)));
        kept(self).insert(outcome).clone()
    }

    /// A stream that cannot be read is left to the rule for that.
    fn unless_garbled(&self, verdict: Verdict) -> Verdict {
        self.link.is_in_step().map_or(skip(GARBLED), |()| verdict)
    }

    /// Sends what is queued and a new position, and returns the index of its echo.
    fn echo(&mut self) -> Outcome<usize> {
        let [x, y, z] = HOME;
        let x = x + f64::from(self.positions) / 32.0;
        self.positions += 1;
        self.link.queue(SetPlayerPositionLook {
            x: x.into(),
            stance: (y + EYES).into(),
            y: y.into(),
            z: z.into(),
            yaw: 0.0.into(),
            pitch: 0.0.into(),
            on_ground: false,
        });
        self.link.flush();
        let expected = format_args!("the position x={x} z={z}, repeated");
        let from = self.link.arrivals.len();
        let echo = self.link.wait_for(from, expected, |arrival| {
            [x, z]
                == match arrival.frame.packet() {
                    Serverbound::PlayerPositionLook(echo) => [echo.x.0, echo.z.0],
                    Serverbound::PlayerPosition(echo) => [echo.x.0, echo.z.0],
                    _ => return false,
                }
        });
        self.is_lost |= echo.is_err();
        echo
    }

    /// Skips a rule unless the client is in the world and still answers.
    fn playing(&mut self) -> Outcome {
        given(self.place(), NO_LOGIN)?;
        // A client whose handshake is faulty can still take the game's own packets.
        let _ = self.exchange_handshakes();
        match self.is_lost {
            true => Err(self.unless_garbled(skip(LOST))),
            false => Ok(()),
        }
    }

    /// Fails unless the client reads past the packets that `queue` adds.
    fn probe(&mut self, queue: impl FnOnce(&mut Self)) -> Outcome {
        self.playing()?;
        queue(self);
        let echo = self.echo();
        echo.map(drop)
            .map_err(|verdict| self.unless_garbled(verdict))
    }

    /// Gives the client time to speak, and fails unless it is still there afterwards.
    fn listen(&mut self) -> Outcome {
        self.link.watch(self.settings.watch);
        self.probe(|_| {})
    }

    /// For the rules about what a client sends: it has had every occasion, or was lost on the way.
    fn watched(&mut self) -> Outcome<&Self> {
        given(self.place(), NO_LOGIN)?;
        let _ = (self.furnish(), self.open_channels(), retroapi::rider(self));
        Ok(self)
    }
}

impl Peer for Client {}

impl Drop for Client {
    fn drop(&mut self) {
        self.link.leave("The checks are over");
    }
}
