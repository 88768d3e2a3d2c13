//! Reading frames.

use alloc::{boxed::Box, vec::Vec};
use core::fmt;

use sirocco::{Format, inflate};

use super::outline::read_id;
use super::{Frame, LENGTH_BYTES, Limits, Outline};
use crate::modern::{Feature, Protocol};
use crate::wire::{Direction, Length, Quiet, VarInt, Verdict};
use crate::{Error, ErrorKind, Layout};

/// Deflate gives at most 258 bytes for two bits.
const BEST_RATIO: usize = 1032;

/// How a deflater ends its output when it is flushed and not finished.
const SYNC_FLUSH: &[u8] = &[0, 0, 0xff, 0xff];

/// What only some of the game's readers refuse.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::modern) struct Strictness {
    checks_threshold: bool,
    refuses_empty: bool,
}

impl Strictness {
    #[inline]
    pub(in crate::modern) fn of(direction: Direction, protocol: Option<Protocol>) -> Self {
        Self {
            checks_threshold: direction == Direction::Serverbound,
            refuses_empty: protocol.is_some_and(|known| known.has(Feature::NO_EMPTY_FRAMES)),
        }
    }
}

/// Reads frames from bytes that arrive in any pieces. It takes what any of the game's readers
/// takes, unless it is told which [one](Self::as_reader_of) it is.
///
/// It holds no input, only an inflater and a buffer that are made for the first compressed frame
/// and used again, so one can serve both directions of a connection.
#[derive(Default)]
pub struct Decoder {
    limits: Limits,
    pub(in crate::modern) strictness: Strictness,
    inflater: Option<Box<inflate::Decoder>>,
    /// It only grows, so that no byte is cleared twice.
    buffer: Vec<u8>,
}

impl Decoder {
    /// One with the game's limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// One with other limits.
    pub fn with_limits(limits: Limits) -> Self {
        Self {
            limits,
            ..Self::default()
        }
    }

    /// One as strict as whoever reads that direction: a server refuses a packet that is compressed
    /// below the threshold, and newer protocols refuse a frame of length zero.
    pub fn as_reader_of(self, direction: Direction, protocol: Option<Protocol>) -> Self {
        let strictness = Strictness::of(direction, protocol);
        Self { strictness, ..self }
    }

    /// Reads the frame at the front of `input`, and moves `input` past it. `threshold` is `None`
    /// until compression is on.
    ///
    /// `Ok(None)` asks for more, and has consumed only empty frames, which are ignored. After
    /// an error the faulty frame is at the front of `input`, and the offset counts from there.
    #[inline(always)]
    pub fn decode<'i: 'a, 'a>(
        &'a mut self,
        input: &mut &'i [u8],
        threshold: Option<usize>,
    ) -> Result<Option<Frame<'a>>, Error> {
        let Some((sent, content)) = self.next_frame(input, threshold.is_some())? else {
            return Ok(None);
        };
        let frame = self.open(sent, content, threshold)?;
        *input = &input[sent.len()..];
        Ok(Some(frame))
    }

    /// The size of the frame at the front of `input`, once all of it is there. It is not opened, so
    /// this can step over one that [`decode`](Self::decode) has refused for what it holds.
    #[inline]
    pub fn boundary(&self, input: &[u8]) -> Result<Option<usize>, Error> {
        Ok(self.split(input)?.map(|(sent, _)| sent.len()))
    }

    /// The id of the packet in a frame. Little more than that is inflated, and the rest goes
    /// unchecked. After `None`, [`decode`](Self::decode) tells what is wrong, if anything is.
    #[inline(always)]
    pub fn peek_id(&mut self, outline: &Outline<'_>) -> Option<i32> {
        match outline.inflated_size {
            None => outline.split().map(|(id, _)| id),
            Some(size) => self.inflate_id(outline.packet, size),
        }
    }

    #[inline(never)]
    fn inflate_id(&mut self, data: &[u8], size: usize) -> Option<i32> {
        let inflater = reset(&mut self.inflater);
        let mut start = [0; 2];
        let progress = inflater.decompress(data, &mut start, false).ok()?;
        read_id(progress.output)
            .map(|(id, _)| id)
            .filter(|_| size <= self.limits.inflated)
    }

    /// For the end of the stream: fails if `rest`, the bytes not consumed, is the start of a frame.
    pub fn finish(&self, rest: &[u8]) -> Result<(), Error> {
        if rest.is_empty() || self.split(rest)?.is_some() {
            return Ok(());
        }
        let cut = VarInt.parse_bytes(rest).map_err(ErrorKind::from);
        cut.map(drop).map_err(|kind| Error::new(kind, 0, "frame"))
    }

    /// Drops empty frames, and gives the next whole one and the part of it after its length.
    #[inline(always)]
    pub(in crate::modern) fn next_frame<'i>(
        &self,
        input: &mut &'i [u8],
        is_compressed: bool,
    ) -> Result<Option<Split<'i>>, Error> {
        loop {
            match self.split(input)? {
                Some((sent, content)) if content.is_empty() || is_compressed && content == [0] => {
                    core::hint::cold_path();
                    let is_refused = content.is_empty() && self.strictness.refuses_empty;
                    ErrorKind::ensure(!is_refused, "a frame of length zero")
                        .map_err(|kind| refuse(kind, 0, "frame.length"))?;
                    *input = &input[sent.len()..];
                }
                frame => return Ok(frame),
            }
        }
    }

    #[inline(always)]
    fn split<'i>(&self, input: &'i [u8]) -> Result<Option<Split<'i>>, Error> {
        let (length, start) = match *input {
            [low @ ..0x80, ..] => (usize::from(low), 1),
            _ => match long_length(input)? {
                Some(found) => found,
                None => return Ok(None),
            },
        };
        ErrorKind::ensure_at_most(length, self.limits.frame, "bytes")
            .map_err(|kind| refuse(kind, 0, "frame.length"))?;
        let sent = input.get(..start + length);
        Ok(sent.map(|sent| (sent, &sent[start..])))
    }

    #[inline(always)]
    pub(in crate::modern) fn open<'a>(
        &'a mut self,
        sent: &'a [u8],
        content: &'a [u8],
        threshold: Option<usize>,
    ) -> Result<Frame<'a>, Error> {
        let start = sent.len() - content.len();
        let (packet, is_compressed) = match (threshold, content) {
            (None, packet) | (Some(_), [0, packet @ ..]) => (packet, false),
            (Some(threshold), _) => self.unpack(content, start, threshold)?,
        };
        let (body, id) = i32::parse(packet, VarInt, &mut Quiet)
            .map_err(|error| refuse(error.into(), start, "frame.id"))?;
        Ok(Frame {
            id,
            body,
            sent,
            is_compressed,
        })
    }

    /// The packet in `content`, which starts at `offset`, and whether it was compressed.
    #[inline(never)]
    fn unpack<'a>(
        &'a mut self,
        content: &'a [u8],
        offset: usize,
        threshold: usize,
    ) -> Result<(&'a [u8], bool), Error> {
        let bad_size = |kind| refuse(kind, offset, "frame.inflated_size");
        let (data, size) = VarInt
            .parse_length(content, "bytes")
            .map_err(|error| bad_size(error.into()))?;
        if size == 0 {
            return Ok((data, false));
        }
        ErrorKind::ensure_at_most(size, self.limits.inflated, "bytes").map_err(bad_size)?;
        let reason = "a packet below the threshold is compressed";
        ErrorKind::ensure(
            size >= threshold || !self.strictness.checks_threshold,
            reason,
        )
        .map_err(bad_size)?;
        self.inflate(data, size)
            .map_err(|kind| refuse(kind, offset + content.len() - data.len(), "frame.data"))?;
        Ok((&self.buffer[..size], true))
    }

    fn inflate(&mut self, data: &[u8], size: usize) -> Verdict {
        let too_short = "the data inflates to less than its declared size";
        ErrorKind::ensure(size / BEST_RATIO <= data.len(), too_short)?;
        // One byte to spare tells a stream that is too long from one that is cut short.
        if self.buffer.len() <= size {
            self.buffer.resize(size + 1, 0);
        }
        let inflater = reset(&mut self.inflater);
        // The game stops at the declared size, so real servers get away with never finishing.
        let is_flushed = data.ends_with(SYNC_FLUSH);
        let progress = inflater.decompress(data, &mut self.buffer[..=size], !is_flushed);
        let Ok(progress) = progress else {
            let reason = "the data is not a whole zlib stream";
            return Err(ErrorKind::Invalid { reason });
        };
        let inflated = progress.output.len();
        let too_long = "the data inflates to more than its declared size";
        ErrorKind::ensure((progress.done || is_flushed) && inflated <= size, too_long)?;
        ErrorKind::ensure(inflated == size, too_short)?;
        match data.len() - progress.consumed {
            0 => Ok(()),
            count => Err(ErrorKind::TrailingBytes { count }),
        }
    }
}

fn reset(inflater: &mut Option<Box<inflate::Decoder>>) -> &mut inflate::Decoder {
    let inflater = inflater.get_or_insert_with(|| Box::new(inflate::Decoder::new(Format::Zlib)));
    inflater.reset();
    inflater
}

/// A whole frame, and the part of it after its length.
type Split<'i> = (&'i [u8], &'i [u8]);

/// A length of any width and that width, once it has all arrived.
#[inline]
fn long_length(input: &[u8]) -> Result<Option<(usize, usize)>, Error> {
    let prefix = &input[..input.len().min(LENGTH_BYTES)];
    match VarInt.parse_length(prefix, "bytes") {
        Ok((rest, length)) => Ok(Some((length, prefix.len() - rest.len()))),
        Err(_) => ErrorKind::ensure_at_most(prefix.len() + 1, LENGTH_BYTES, "VarInt bytes or more")
            .map(|()| None)
            .map_err(|kind| refuse(kind, 0, "frame.length")),
    }
}

#[cold]
#[inline(never)]
fn refuse(kind: ErrorKind, offset: usize, field: &'static str) -> Error {
    Error::new(kind, offset, field)
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder")
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
