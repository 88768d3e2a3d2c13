//! The bytes of one direction, as they arrive in pieces.

use std::collections::VecDeque;

use mobwire::wire::Direction;
use serde::Serialize;

use super::report::Finding;
use crate::capture::Gap;

/// The first step in which an unfinished packet is topped up.
const FIRST_TOP_UP: usize = 256;
/// Up to this size, an unfinished packet is cheap to move each time that it grows.
const SHORT_PACKET: usize = 8 << 10;

/// A stream from its first unused byte.
#[derive(Clone, Copy)]
pub(super) struct Pending<'a> {
    pub(super) bytes: &'a [u8],
    /// The place of `bytes[0]` in the stream.
    pub(super) offset: u64,
    /// Set if nothing will complete these bytes.
    pub(super) stop: Option<Stop>,
}

impl Pending<'_> {
    pub(super) fn is_last(&self) -> bool {
        self.stop.is_some()
    }

    #[inline]
    pub(super) fn after(self, used: usize) -> Self {
        Self {
            bytes: &self.bytes[used..],
            offset: self.offset + used as u64,
            ..self
        }
    }

    /// What to say of these bytes, the start of a packet, if the stream stops behind them.
    pub(super) fn finding(self, direction: Direction) -> Option<Finding<'static>> {
        let (offset, unfinished) = (self.offset, self.bytes.len());
        let cut_short = |what| format!("the {what} is cut short {unfinished} bytes into a packet");
        Some(match self.stop? {
            Stop::Gap(Gap { length, cause }) => Finding::error(
                direction,
                offset + unfinished as u64,
                format!("gap: {length} bytes {cause}"),
            ),
            _ if unfinished == 0 => return None,
            Stop::Closed => Finding::error(direction, offset, cut_short("stream")),
            Stop::CaptureEnded => Finding::warning(direction, offset, cut_short("capture")),
        })
    }
}

/// Keeps what a reader could not use yet. All other bytes are read where they lie.
#[derive(Default)]
pub(super) struct Unread {
    bytes: Vec<u8>,
    /// The place of `bytes[0]` in the stream.
    offset: u64,
}

impl Unread {
    /// Calls `read`, which returns how many bytes it used, until it has seen all of `piece`.
    #[inline]
    pub(super) fn feed(&mut self, mut piece: &[u8], mut read: impl FnMut(Pending) -> usize) {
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
    pub(super) fn trim(&mut self) {
        let length = self.bytes.len();
        self.bytes
            .shrink_to(length + length.saturating_sub(SHORT_PACKET));
    }

    /// Gives the unused bytes to `read` a last time, and goes on behind them and any gap.
    pub(super) fn stop(&mut self, stop: Stop, read: impl FnOnce(Pending) -> usize) {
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

/// The last few packets. On Beta a fault usually lies in one of them, not where it shows.
#[derive(Default)]
pub(super) struct History(VecDeque<Earlier>);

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

    #[inline]
    pub(super) fn push(&mut self, offset: u64, packet: Option<&'static str>, length: usize) {
        match self.0.back_mut() {
            Some(last) if length == 1 && last.packet == packet => {
                last.length += 1;
                last.count += 1;
            }
            _ => {
                if self.0.len() == Self::LENGTH {
                    self.0.pop_front();
                }
                self.0.push_back(Earlier {
                    offset,
                    packet,
                    length,
                    count: 1,
                });
            }
        }
    }

    pub(super) fn packets(&self) -> Vec<Earlier> {
        self.0.clone().into()
    }
}
