//! The bytes of one direction, as they arrive in pieces.

use mobwire::wire::Direction;

use crate::connections::Gap;
use crate::events::{Finding, Severity};

/// The first step in which an unfinished packet is topped up.
const FIRST_TOP_UP: usize = 256;
/// Up to this size, an unfinished packet is cheap to move each time that it grows.
const SHORT_PACKET: usize = 8 << 10;

/// A stream from its first unused byte.
#[derive(Clone, Copy)]
pub(crate) struct Pending<'a> {
    pub(crate) bytes: &'a [u8],
    /// The place of `bytes[0]` in the stream.
    pub(crate) offset: u64,
    /// Set if nothing will complete these bytes.
    pub(crate) stop: Option<Stop>,
}

impl Pending<'_> {
    pub(crate) fn is_last(&self) -> bool {
        self.stop.is_some()
    }

    #[inline]
    pub(crate) fn after(self, used: usize) -> Self {
        Self {
            bytes: &self.bytes[used..],
            offset: self.offset + used as u64,
            ..self
        }
    }

    /// What to say of these bytes, the start of a packet, if the stream stops behind them.
    pub(crate) fn finding(self, direction: Direction) -> Option<Finding<'static>> {
        let (offset, unfinished) = (self.offset, self.bytes.len());
        let cut_short = |what| format!("the {what} is cut short {unfinished} bytes into a packet");
        Some(match self.stop? {
            Stop::Gap(Gap { length, cause }) => Finding::new(
                Severity::Error,
                (direction, offset + unfinished as u64),
                format!("gap: {length} bytes {cause}"),
            ),
            _ if unfinished == 0 => return None,
            Stop::Closed => Finding::new(Severity::Error, (direction, offset), cut_short("stream")),
            Stop::CaptureEnded => {
                Finding::new(Severity::Warning, (direction, offset), cut_short("capture"))
            }
        })
    }
}

/// Keeps what a reader could not use yet. All other bytes are read where they lie.
pub(crate) struct Unread {
    bytes: Vec<u8>,
    /// The place of `bytes[0]` in the stream.
    offset: u64,
    /// How many of the next bytes are not for the reader.
    preamble: usize,
}

impl Unread {
    pub(crate) fn behind(preamble: usize) -> Self {
        Self {
            bytes: Vec::new(),
            offset: preamble as u64,
            preamble,
        }
    }

    /// Calls `read`, which returns how many bytes it used, until it has seen all of `piece`.
    #[inline]
    pub(crate) fn feed(&mut self, mut piece: &[u8], mut read: impl FnMut(Pending) -> usize) {
        if self.preamble > 0 {
            let skipped = self.preamble.min(piece.len());
            (piece, self.preamble) = (&piece[skipped..], self.preamble - skipped);
        }
        let mut read = |bytes: &[u8], offset| {
            read(Pending {
                bytes,
                offset,
                stop: None,
            })
        };
        while !self.bytes.is_empty() && !piece.is_empty() {
            let added = piece.len().min(self.bytes.len().max(FIRST_TOP_UP));
            self.bytes.extend_from_slice(&piece[..added]);
            let used = read(&self.bytes, self.offset);
            self.offset += used as u64;
            match added.checked_sub(self.bytes.len() - used) {
                Some(used_of_piece) if added < piece.len() || used_of_piece == added => {
                    piece = &piece[used_of_piece..];
                    self.bytes.clear();
                }
                _ => {
                    piece = &piece[added..];
                    self.bytes.drain(..used);
                }
            }
        }
        if !piece.is_empty() {
            let used = read(piece, self.offset);
            self.offset += used as u64;
            self.bytes.extend_from_slice(&piece[used..]);
        }
    }

    /// Gives back memory, but keeps the room by which a long packet grows in linear time.
    pub(crate) fn trim(&mut self) {
        let length = self.bytes.len();
        self.bytes
            .shrink_to(length + length.saturating_sub(SHORT_PACKET));
    }

    /// Gives the unused bytes to `read` a last time, and goes on behind them and any gap.
    pub(crate) fn stop(&mut self, stop: Stop, read: impl FnOnce(Pending) -> usize) {
        let bytes = std::mem::take(&mut self.bytes);
        read(Pending {
            bytes: &bytes,
            offset: self.offset,
            stop: Some(stop),
        });
        self.offset += bytes.len() as u64;
        if let Stop::Gap(gap) = stop {
            self.offset += gap.length;
        }
    }
}

/// Why no more bytes follow.
#[derive(Clone, Copy)]
pub(crate) enum Stop {
    /// The sender closed the connection, or a raw stream ends.
    Closed,
    /// The capture stops, though the connection may have gone on.
    CaptureEnded,
    Gap(Gap),
}
