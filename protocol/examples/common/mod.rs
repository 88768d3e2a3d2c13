//! What the two Beta examples share: the mod's entity types, a socket that speaks Beta, and gravity.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bytes::{Buf, BytesMut};
use mobwire::Encode;
use mobwire::aerbunny::Aerbunny;
use mobwire::beta::{Decoder, Dialect, Flow, Frame};
use mobwire::retroapi::Registry;

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub(crate) const DEFAULT_ADDRESS: &str = "127.0.0.1:25565";
pub(crate) const TICK: Duration = Duration::from_millis(50);

/// How far a player's eyes are above the feet.
pub(crate) const EYES: f64 = 1.62;

const READ_TIMEOUT: Duration = Duration::from_secs(30);

/// A peer that leaves this much unread is dropped.
const MAX_BACKLOG: usize = 4 << 20;

pub(crate) fn registry() -> Result<Registry> {
    let mut registry = Registry::new();
    registry.register(Aerbunny::entity_type(Aerbunny::HANDLER))?;
    Ok(registry)
}

/// A vertical velocity after one tick of the game's gravity and drag.
pub(crate) fn fall(velocity: f64) -> f64 {
    (velocity - 0.08) * 0.98
}

pub(crate) fn exit_code(outcome: Result) -> ExitCode {
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// A socket that receives in the direction `F`. It never blocks, so a game loop can poll it.
pub(crate) struct Link<F> {
    socket: TcpStream,
    decoder: Decoder<F>,
    input: BytesMut,
    last_read: Instant,
    /// The dialect of what is sent.
    pub(crate) dialect: Dialect,
    /// Packets that wait for [`flush`](Self::flush).
    pub(crate) out: BytesMut,
}

impl<F: Flow> Link<F> {
    pub(crate) fn new(socket: TcpStream, dialect: Dialect) -> Result<Self> {
        socket.set_nonblocking(true)?;
        socket.set_nodelay(true)?;
        Ok(Self {
            socket,
            decoder: Decoder::new(dialect),
            input: BytesMut::new(),
            last_read: Instant::now(),
            dialect,
            out: BytesMut::new(),
        })
    }

    /// The packets that have arrived. It reads once, so a flood cannot hold up the tick.
    pub(crate) fn receive(&mut self) -> Result<Vec<Frame<F>>> {
        let mut chunk = [0; 1 << 16];
        match unless_blocked(self.socket.read(&mut chunk))? {
            Some(0) => return Err("the peer closed the connection".into()),
            Some(size) => {
                self.input.extend_from_slice(&chunk[..size]);
                self.last_read = Instant::now();
            }
            None if self.last_read.elapsed() > READ_TIMEOUT => return Err("timed out".into()),
            None => {}
        }
        let frames = std::iter::from_fn(|| self.decoder.split(&mut self.input).transpose());
        Ok(frames.collect::<std::result::Result<_, _>>()?)
    }

    pub(crate) fn send<'a>(
        &mut self,
        packet: impl Into<<F::Reverse as Flow>::Packet<'a>>,
    ) -> Result {
        Ok(packet.into().encode_with(&mut self.out, self.dialect)?)
    }

    /// Writes as much as the socket takes.
    pub(crate) fn flush(&mut self) -> Result {
        let written = unless_blocked(self.socket.write(&self.out))?;
        self.out.advance(written.unwrap_or(0));
        if self.out.len() > MAX_BACKLOG {
            return Err("the peer does not read".into());
        }
        Ok(())
    }
}

pub(crate) fn unless_blocked<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        other => other.map(Some),
    }
}
