//! A socket on which every wait has a limit.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use bytes::{Buf, BytesMut};
use mobwire::modern::{Connection, Kind, Message, Packet};
use mobwire::wire::Direction::{Clientbound, Serverbound};

use crate::check::link::{End, MAX_BYTES, MAX_PACKETS};

const POLL: Duration = Duration::from_millis(10);

/// The client's end of a connection.
pub(super) struct Link {
    socket: TcpStream,
    pub connection: Connection,
    input: BytesMut,
    /// Written before the next read.
    pub out: Vec<u8>,
    /// Where the next frame starts in the server's stream.
    pub offset: usize,
    /// The inflated size of the packets about entities, whose values may be kept.
    entity_bytes: usize,
    packets: usize,
    pub end: Option<End>,
}

impl Link {
    pub(super) fn new(socket: TcpStream, timeout: Duration) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(POLL))?;
        socket.set_write_timeout(Some(timeout))?;
        Ok(Self {
            socket,
            connection: Connection::new(),
            input: BytesMut::new(),
            out: Vec::new(),
            offset: 0,
            entity_bytes: 0,
            packets: 0,
            end: None,
        })
    }

    /// An answer that the client's state has no packet for is left out: the question was out of turn.
    pub(super) fn queue<'a>(&mut self, message: impl Into<Message<'a>>) {
        let _ = (self.connection).encode(Serverbound, &message.into(), &mut self.out);
    }

    /// How many bytes have come, with those of a frame that is not yet whole.
    pub(super) fn received(&self) -> usize {
        self.offset + self.input.len()
    }

    /// Gives `take` the next packet and its offset, unless the deadline or the [`End`] comes first.
    pub(super) fn next<T>(
        &mut self,
        deadline: Instant,
        take: impl FnOnce(&Packet<'_>, usize) -> T,
    ) -> Option<T> {
        let mut is_late = false;
        while self.end.is_none() {
            let mut rest = &self.input[..];
            match self.connection.decode(Clientbound, &mut rest) {
                Ok(Some(packet)) => {
                    if packet.kind.is_some_and(Kind::is_about_entities) {
                        self.entity_bytes += packet.body.len();
                    }
                    self.end = kick(&packet);
                    let taken = take(&packet, self.offset);
                    self.consume(self.input.len() - rest.len());
                    self.packets += 1;
                    return Some(taken);
                }
                Ok(None) => self.consume(self.input.len() - rest.len()),
                Err(error) => self.end = Some(End::Garbled(error.to_string())),
            }
            if is_late || self.end.is_some() {
                break;
            }
            // One read follows the deadline, in case it was this process that stood still.
            is_late = Instant::now() >= deadline;
            self.exchange();
        }
        None
    }

    fn consume(&mut self, size: usize) {
        self.input.advance(size);
        self.offset += size;
        if self.offset.max(self.entity_bytes) >= MAX_BYTES || self.packets >= MAX_PACKETS {
            self.end.get_or_insert(End::Full);
        }
    }

    fn exchange(&mut self) {
        // If a write fails, the read tells why: the server's last words may be waiting there.
        let _ = self.socket.write_all(&std::mem::take(&mut self.out));
        let mut buffer = [0; 1 << 16];
        match self.socket.read(&mut buffer).map_err(|error| error.kind()) {
            Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
            Ok(0) | Err(_) => {
                let cut = self.connection.finish(&self.input).err();
                self.end = Some(cut.map_or(End::Closed, |error| End::Garbled(error.to_string())));
            }
            Ok(size) => self.input.extend_from_slice(&buffer[..size]),
        }
    }
}

fn kick(packet: &Packet<'_>) -> Option<End> {
    (packet.kind == Some(Kind::Disconnect)).then(|| {
        let reason = match packet.message() {
            Ok(Some(Message::Disconnect(kick))) => kick.reason.plain_text().ok(),
            _ => None,
        };
        End::Kicked(reason.unwrap_or_else(|| String::from_utf8_lossy(packet.body).into()))
    })
}
