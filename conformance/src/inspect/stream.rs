//! The bytes of one direction, as they arrive in pieces.

use mobwire::wire::Direction;
use serde::Serialize;

use super::report::Finding;
use crate::capture::Gap;

/// The first step in which an unfinished packet is topped up.
const FIRST_TOP_UP: usize = 256;

/// Keeps what a reader could not use yet. All other bytes are read where they lie.
#[derive(Default)]
pub(super) struct Unread {
    bytes: Vec<u8>,
    /// The place of `bytes[0]` in the stream.
    offset: u64,
}

impl Unread {
    /// Calls `read` with the stream from its first unused byte, and that byte's offset, until it
    /// has seen all of `piece`. It returns how many bytes it used.
    #[inline]
    pub(super) fn feed(&mut self, mut piece: &[u8], mut read: impl FnMut(&[u8], u64) -> usize) {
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
    pub(super) fn trim(&mut self) {
        self.bytes.shrink_to(2 * self.bytes.len());
    }

    /// Gives up the unused bytes, with their offset, and goes on `gap` bytes behind them.
    pub(super) fn take(&mut self, gap: u64) -> (Vec<u8>, u64) {
        let taken = (std::mem::take(&mut self.bytes), self.offset);
        self.offset += taken.0.len() as u64 + gap;
        taken
    }
}

/// Spaces out attempts on a growing input, so that together they take linear time.
#[derive(Default)]
pub(super) struct Backoff {
    next_attempt: usize,
}

impl Backoff {
    /// Small inputs get an attempt at every size, so that a live connection is not kept waiting.
    const EAGER: usize = 1024;

    pub(super) fn is_due(&mut self, available: usize) -> bool {
        let is_due = available >= self.next_attempt;
        if is_due {
            self.next_attempt = available + available.saturating_sub(Self::EAGER) / 2 + 1;
        }
        is_due
    }
}

/// Why no more bytes follow.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    /// The sender closed the connection, or a raw stream ends.
    Closed,
    /// The capture stops, though the connection may have gone on.
    CaptureEnded,
    Gap(Gap),
}

impl Stop {
    /// What to say when the stream stops `unfinished` bytes into the packet at `offset`.
    pub(super) fn finding(
        self,
        direction: Direction,
        offset: u64,
        unfinished: usize,
    ) -> Option<Finding<'static>> {
        match self {
            Self::Gap(Gap { length, cause }) => Some(Finding::error(
                direction,
                offset + unfinished as u64,
                format!("gap: {length} bytes {cause}"),
            )),
            _ if unfinished == 0 => None,
            Self::Closed => Some(Finding::error(
                direction,
                offset,
                format!("the stream is cut short {unfinished} bytes into a packet"),
            )),
            Self::CaptureEnded => Some(Finding::warning(
                direction,
                offset,
                format!("the capture is cut short {unfinished} bytes into a packet"),
            )),
        }
    }
}

/// The last few packets. On Beta a fault usually lies in one of them, not where it shows.
#[derive(Default)]
pub(super) struct History(Vec<Earlier>);

#[derive(Clone, Copy, Serialize)]
pub(super) struct Earlier {
    pub(super) offset: u64,
    pub(super) packet: Option<&'static str>,
    pub(super) length: usize,
    /// More than 1 only for keep-alives in a row.
    pub(super) count: usize,
}

impl History {
    const LENGTH: usize = 5;

    pub(super) fn push(&mut self, offset: u64, packet: Option<&'static str>, length: usize) {
        match self.0.last_mut() {
            Some(last) if length == 1 && last.packet == packet => {
                last.length += 1;
                last.count += 1;
            }
            _ => {
                if self.0.len() == Self::LENGTH {
                    self.0.remove(0);
                }
                self.0.push(Earlier {
                    offset,
                    packet,
                    length,
                    count: 1,
                });
            }
        }
    }

    pub(super) fn packets(&self) -> &[Earlier] {
        &self.0
    }
}
