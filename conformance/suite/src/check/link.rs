//! A socket on which every wait has a limit, and the record of what came over it.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use mobwire::beta::packet::{CustomPayload, Disconnect};
use mobwire::beta::{Dialect, Flow, Frame};
use mobwire::osl::Packet250;
use mobwire::wire::Tagged;
use mobwire::{Decode, Encode};

use super::splitter::{Splitter, Supply};
use super::{Outcome, failure};
use crate::runner::verdict::{Cause, Verdict};

/// A connection is read no further once it has brought this many bytes or packets.
pub(super) const MAX_BYTES: usize = 16 << 20;
pub(super) const MAX_PACKETS: usize = 1 << 18;

const TICK: Duration = Duration::from_millis(50);
/// A peer that is silent for this long has said what it had to say.
const PAUSE: Duration = Duration::from_millis(250);
/// Between the bytes of a split packet.
const BYTE_GAP: Duration = Duration::from_millis(2);
const SHOWN_BYTES: usize = 16;
pub(super) const KEEP_ALIVE: u8 = 0x00;
const DISCONNECT: u8 = 0xff;

/// A packet from the peer.
pub(super) struct Arrival<F> {
    pub offset: usize,
    pub frame: Frame<F>,
}

impl<F: Flow> Arrival<F> {
    pub(super) fn name(&self) -> &'static str {
        F::Packet::name_of(self.frame.id()).unwrap_or_default()
    }

    pub(super) fn payload(&self) -> Option<CustomPayload<'_>> {
        (self.frame.id() == Packet250::ID)
            .then(|| CustomPayload::decode_with(self.frame.bytes(), Packet250).ok())?
    }
}

/// Why nothing more is read.
pub(super) enum End {
    Closed,
    /// By a disconnect packet, with this reason.
    Kicked(String),
    /// At bytes that are no packet.
    Garbled(String),
    Full,
}

impl End {
    /// The failure for something that has not come, by the end or within the time limit.
    pub(super) fn in_place_of(
        end: Option<&Self>,
        timeout: Duration,
        at: impl Display,
        expected: impl Display,
    ) -> Verdict {
        let (cause, problem) = match end {
            Some(Self::Closed | Self::Kicked(_)) => {
                (Cause::Refused, "the peer ended the connection")
            }
            Some(Self::Garbled(_)) => (Cause::WrongBytes, "the stream cannot be read"),
            Some(Self::Full) | None => (Cause::Timeout, "what was due did not come"),
        };
        failure(cause, problem, at, expected, Self::describe(end, timeout))
    }

    fn describe(end: Option<&Self>, timeout: Duration) -> String {
        end.map_or_else(
            || format!("none within {} s", timeout.as_secs_f64()),
            Self::to_string,
        )
    }
}

impl Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Closed => f.write_str("the connection closed"),
            Self::Kicked(reason) => write!(f, "disconnect {reason:?}"),
            Self::Garbled(fault) => f.write_str(fault),
            Self::Full => write!(
                f,
                "other traffic, up to the limit of {} MiB or {MAX_PACKETS} packets",
                MAX_BYTES >> 20
            ),
        }
    }
}

/// The checker's end of a connection, which receives in the direction `F`.
pub(super) struct Link<F> {
    socket: TcpStream,
    /// What failures call this connection.
    label: &'static str,
    timeout: Duration,
    last_read: Instant,
    last_write: Instant,
    pub splitter: Splitter<F>,
    pub arrivals: Vec<Arrival<F>>,
    pub end: Option<End>,
    /// Packets that wait for [`Self::flush`].
    pub out: Vec<u8>,
    /// The dialect of what is sent.
    pub dialect: Dialect,
    /// Whether each byte is written on its own.
    pub splits_writes: bool,
    /// Sent every tick of a wait, so that the peer does not give up.
    pub heartbeat: &'static [u8],
}

impl<F: Flow> Link<F> {
    /// With no `dialect`, that of the peer is worked out from its packets.
    pub(super) fn new(
        socket: TcpStream,
        label: &'static str,
        dialect: Option<Dialect>,
        timeout: Duration,
    ) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(TICK / 5))?;
        socket.set_write_timeout(Some(timeout))?;
        Ok(Self {
            socket,
            label,
            timeout,
            last_read: Instant::now(),
            last_write: Instant::now(),
            splitter: Splitter::new(dialect),
            arrivals: Vec::new(),
            end: None,
            out: Vec::new(),
            dialect: Dialect::Vanilla,
            splits_writes: false,
            heartbeat: &[],
        })
    }

    pub(super) fn queue<'a>(&mut self, packet: impl Into<<F::Reverse as Flow>::Packet<'a>>) {
        let encoded = packet.into().encode_with(&mut self.out, self.dialect);
        encoded.expect("the checks send only packets within the limits");
    }

    /// Writes what is queued. Returns the offset in the peer's stream before which no packet can
    /// be an answer to it.
    pub(super) fn flush(&mut self) -> usize {
        let (mark, out) = (self.received(), std::mem::take(&mut self.out));
        // If a write fails, the next read tells why: the peer's last words may be waiting there.
        let _ = match self.splits_writes {
            true => out.chunks(1).try_for_each(|byte| {
                thread::sleep(BYTE_GAP);
                self.socket.write_all(byte)
            }),
            false => self.socket.write_all(&out),
        };
        self.last_write = Instant::now();
        mark
    }

    /// The index of the first packet, from the index `from`, that is `wanted`.
    pub(super) fn wait_for(
        &mut self,
        mut from: usize,
        expected: impl Display,
        wanted: impl Fn(&Arrival<F>) -> bool,
    ) -> Outcome<usize> {
        let mut found = None;
        self.read_until(self.timeout, |link| {
            found = (from..link.arrivals.len()).find(|&index| wanted(&link.arrivals[index]));
            from = from.max(link.arrivals.len());
            found.is_some()
        });
        found.ok_or_else(|| self.missing(expected))
    }

    /// The index of the next packet of the login. Packet 250 has rules of its own.
    pub(super) fn next_of_login(&mut self, from: usize, expected: &str) -> Outcome<usize> {
        self.wait_for(from, expected, |arrival| {
            ![KEEP_ALIVE, Packet250::ID].contains(&arrival.frame.id())
        })
    }

    /// Reads for `time`, or to the end.
    pub(super) fn watch(&mut self, time: Duration) {
        self.read_until(time, |_| false);
    }

    pub(super) fn wait_for_end(&mut self, expected: &str) -> Outcome {
        self.watch(self.timeout);
        match self.has_left() {
            true => Ok(()),
            false => Err(self.missing(expected)),
        }
    }

    /// Waits for the rest of a packet that has begun, which is a fault if it never comes.
    pub(super) fn finish_packet(&mut self) {
        let received = self.received();
        self.read_until(self.timeout, |link| link.splitter.offset() >= received);
        if self.end.is_none() && self.splitter.offset() < received {
            self.split(Supply::Ended);
        }
    }

    /// Says goodbye, and reads on for a moment: closing with bytes unread resets the connection.
    pub(super) fn leave<'a>(&mut self, reason: &'a str)
    where
        Disconnect<'a>: Into<<F::Reverse as Flow>::Packet<'a>>,
    {
        self.splits_writes = false;
        let reason = reason.into();
        self.queue(Disconnect { reason });
        self.flush();
        let _ = self.socket.shutdown(Shutdown::Write);
        let start = Instant::now();
        while start.elapsed() < PAUSE && self.read(&mut [0; 1 << 16]) != Some(0) {}
    }

    /// Whether the peer has closed the connection, with or without a reason.
    pub(super) fn has_left(&self) -> bool {
        matches!(self.end, Some(End::Closed | End::Kicked(_)))
    }

    /// Fails if the peer has sent bytes that are no packet.
    pub(super) fn is_in_step(&self) -> Outcome {
        match self.end {
            Some(End::Garbled(_)) => Err(self.missing("a whole packet")),
            _ => Ok(()),
        }
    }

    /// The failure for something that has not come.
    pub(super) fn missing(&self, expected: impl Display) -> Verdict {
        let mut at = format!("byte {} of {}", self.splitter.offset(), self.label);
        if let Some(last) = self.arrivals.last() {
            at += &format!(", after {}", last.name());
        }
        End::in_place_of(self.end.as_ref(), self.timeout, at, expected)
    }

    /// What there was in place of a packet that has not come.
    pub(super) fn silence(&self) -> String {
        End::describe(self.end.as_ref(), self.timeout)
    }

    /// The failure for a packet that breaks a rule.
    pub(super) fn wrong(
        &self,
        arrival: &Arrival<F>,
        problem: &str,
        expected: impl Display,
        actual: impl Display,
    ) -> Verdict {
        let at = format!(
            "byte {} of {}, {}",
            arrival.offset,
            self.label,
            arrival.name()
        );
        failure(Cause::WrongValue, problem, at, expected, actual)
    }

    fn received(&self) -> usize {
        self.splitter.offset() + self.splitter.rest().len()
    }

    fn read_until(&mut self, limit: Duration, mut is_done: impl FnMut(&Self) -> bool) {
        let (start, mut is_late) = (Instant::now(), false);
        while !is_done(self) && self.end.is_none() && !is_late {
            // One read follows the deadline, in case it was this process that stood still.
            is_late = start.elapsed() >= limit;
            if !self.heartbeat.is_empty() && self.last_write.elapsed() >= TICK {
                let _ = self.socket.write_all(self.heartbeat);
                self.last_write = Instant::now();
            }
            self.receive();
        }
    }

    fn receive(&mut self) {
        let mut buffer = [0; 1 << 16];
        match self.read(&mut buffer) {
            Some(0) => {
                self.split(Supply::Ended);
                self.end.get_or_insert(End::Closed);
            }
            Some(size) => {
                self.last_read = Instant::now();
                self.splitter.push(&buffer[..size]);
                self.split(Supply::Flowing);
                if self.received() >= MAX_BYTES || self.arrivals.len() >= MAX_PACKETS {
                    self.end.get_or_insert(End::Full);
                }
            }
            None if self.last_read.elapsed() >= PAUSE => self.split(Supply::Paused),
            None => {}
        }
    }

    /// `None` if nothing has come, and 0 if nothing will.
    fn read(&mut self, buffer: &mut [u8]) -> Option<usize> {
        match self.socket.read(buffer).map_err(|error| error.kind()) {
            Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => None,
            outcome => Some(outcome.unwrap_or(0)),
        }
    }

    fn split(&mut self, supply: Supply) {
        while self.end.is_none() {
            let offset = self.splitter.offset();
            match self.splitter.next(supply) {
                Ok(None) => return,
                Ok(Some(frame)) if frame.id() == DISCONNECT => {
                    let reason = Disconnect::decode(&frame.bytes()[1..]);
                    let reason = reason.map(|kick| kick.reason.to_string());
                    self.end = Some(End::Kicked(reason.unwrap_or_default()));
                }
                Ok(Some(frame)) => self.arrivals.push(Arrival { offset, frame }),
                Err(error) => {
                    let (rest, dialect) = (self.splitter.rest(), self.splitter.dialect());
                    let start = hex::encode(&rest[..rest.len().min(SHOWN_BYTES)]);
                    self.end = Some(End::Garbled(format!("{start}, read as {dialect}: {error}")));
                }
            }
        }
    }
}
