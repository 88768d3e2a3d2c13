//! Cutting a byte stream into packets.

mod boundaries;
mod flow;
mod frame;
mod packets;

use core::{fmt, marker::PhantomData, mem};

pub use boundaries::Boundaries;
use bytes::BytesMut;
pub use flow::{Flow, ToClient, ToServer};
pub use frame::Frame;
pub use packets::Packets;

use super::Dialect;
use crate::wire::{Quiet, Tagged, resume::Resume};
use crate::{Decode, Error, ErrorKind, Layout};

/// The largest packet that a new [`Decoder`] takes: 4 MiB. A full chunk is under 100 kB, and under
/// 1 MB with every block in RetroAPI's tables.
pub const DEFAULT_PACKET_LIMIT: usize = 4 << 20;

/// Sizes are looked up as their ids first come, so that a decoder costs little to make.
const UNSEEN: u8 = 0;
const VARIES: u8 = u8::MAX;

/// Reads the packets of one direction from bytes that arrive in any pieces.
///
/// It consumes nothing until a packet is whole. `Ok(None)` asks for more: call again with the same
/// bytes and whatever has arrived behind them. The results do not depend on how the bytes were
/// split, and the work is linear even a byte at a time.
///
/// Beta has no framing, so a stream cannot go on after an error. The faulty packet stays at the
/// front of the input, and the error's offset counts from there.
///
/// ```
/// use mobwire::beta::{Clientbound, Decoder, Dialect};
///
/// let mut decoder = Decoder::clientbound(Dialect::Vanilla);
/// let mut packets = decoder.packets(&[0x1d, 0, 0, 0, 7, 0x1f, 0, 0]);
/// while let Some(packet) = packets.next()? {
///     assert!(matches!(packet, Clientbound::DestroyEntity(_)));
/// }
/// // The start of a move, to be given again with the bytes that follow.
/// assert_eq!(packets.rest(), [0x1f, 0, 0]);
/// # Ok::<(), mobwire::Error>(())
/// ```
#[derive(Clone)]
pub struct Decoder<F> {
    dialect: Dialect,
    limit: usize,
    /// The least size of the packet that is waited for, or 0 between packets.
    wanted: usize,
    /// By id, the size of a packet that needs no parsing, or [`UNSEEN`] or [`VARIES`].
    fixed_sizes: [u8; 256],
    resume: Resume,
    flow: PhantomData<F>,
}

impl Decoder<ToClient> {
    /// A decoder for what a server sends.
    pub fn clientbound(dialect: Dialect) -> Self {
        Self::new(dialect)
    }
}

impl Decoder<ToServer> {
    /// A decoder for what a client of any dialect sends.
    pub fn serverbound() -> Self {
        // They differ only in the handshake, and this one reads the longest.
        Self::new(Dialect::RetroApi)
    }
}

impl<F: Flow> Decoder<F> {
    /// A decoder for the direction `F`.
    pub fn new(dialect: Dialect) -> Self {
        Self::with_limit(dialect, DEFAULT_PACKET_LIMIT)
    }

    /// A decoder that refuses a packet as soon as it is known to exceed `limit` bytes.
    pub fn with_limit(dialect: Dialect, limit: usize) -> Self {
        // The id byte is always looked at, so that an error can name the packet.
        let limit = limit.max(1);
        Self {
            dialect,
            limit,
            wanted: 0,
            fixed_sizes: [UNSEEN; 256],
            resume: Resume::default(),
            flow: PhantomData,
        }
    }

    /// The dialect that it reads.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Reads the whole packets at the front of `input`, one by one.
    #[inline]
    pub fn packets<'a>(&mut self, input: &'a [u8]) -> Packets<'_, 'a, F> {
        Packets::new(self, input)
    }

    /// Cuts the whole packets at the front of `input` apart, as [`boundary`](Self::boundary) would.
    ///
    /// ```
    /// use mobwire::beta::{Decoder, Dialect};
    ///
    /// let mut decoder = Decoder::clientbound(Dialect::Vanilla);
    /// let mut boundaries = decoder.boundaries(&[0x1d, 0, 0, 0, 7, 0x1f, 0]);
    /// assert_eq!(boundaries.next()?, Some(&[0x1d, 0, 0, 0, 7][..]));
    /// assert_eq!((boundaries.next()?, boundaries.rest()), (None, &[0x1f, 0][..]));
    /// # Ok::<(), mobwire::Error>(())
    /// ```
    #[inline]
    pub fn boundaries<'a>(&mut self, input: &'a [u8]) -> Boundaries<'_, 'a, F> {
        Boundaries::new(self, input)
    }

    /// Decodes the packet at the front of `input`, and moves `input` past it.
    #[inline(always)]
    pub fn decode<'a>(&mut self, input: &mut &'a [u8]) -> Result<Option<F::Packet<'a>>, Error> {
        if self.wanted != 0 && self.boundary(input)?.is_none() {
            return Ok(None);
        }
        let (whole, window) = (*input, self.within_limit(input));
        F::Packet::parse_then(
            window,
            self.dialect,
            &mut Quiet,
            #[inline(always)]
            |rest, packet| {
                *input = &whole[window.len() - rest.len()..];
                Ok(Some(packet))
            },
            #[inline(always)]
            |_| self.boundary(whole).map(|_| None),
        )
    }

    /// The length of the packet at the front of `input`. It is checked as if it were
    /// decoded, but most packets take one table look-up. Move past it before the
    /// next call.
    #[inline(always)]
    pub fn boundary(&mut self, input: &[u8]) -> Result<Option<usize>, Error> {
        let Some(&id) = input.first() else {
            return Ok(None);
        };
        match self.fixed_sizes[usize::from(id)] {
            UNSEEN => self.first_boundary(id, input),
            VARIES => self.parsed_boundary(input),
            size => Ok(Some(size.into()).filter(|&size| size <= input.len())),
        }
    }

    #[cold]
    #[inline(never)]
    fn first_boundary(&mut self, id: u8, input: &[u8]) -> Result<Option<usize>, Error> {
        let size = F::Packet::body_size(id, self.dialect).map(|body| 1 + body);
        self.fixed_sizes[usize::from(id)] = size
            .filter(|&size| size <= self.limit)
            .and_then(|size| size.try_into().ok())
            .unwrap_or(VARIES);
        self.boundary(input)
    }

    fn parsed_boundary(&mut self, input: &[u8]) -> Result<Option<usize>, Error> {
        if self.wanted != 0 && !self.wait_is_over(input) {
            return Ok(None);
        }
        let input = self.within_limit(input);
        let length = |rest: &[u8], packet| {
            // It owns nothing, and its drop glue would keep the compiler from leaving it unbuilt.
            mem::forget(packet);
            Some(input.len() - rest.len())
        };
        match F::Packet::parse_then(input, self.dialect, &mut Quiet, length, |_| None) {
            None => self.wait_or_refuse(input).map(|()| None),
            length => Ok(length),
        }
    }

    /// Takes the packet at the front of `buffer` out of it. Only a short one is copied.
    #[inline]
    pub fn split(&mut self, buffer: &mut BytesMut) -> Result<Option<Frame<F>>, Error> {
        let length = self.boundary(buffer)?;
        Ok(length.map(|length| Frame::split_from(buffer, length, self.dialect)))
    }

    /// For the end of the stream: fails if `rest`, the bytes not consumed, is the start of a packet.
    pub fn finish(&self, rest: &[u8]) -> Result<(), Error> {
        if rest.is_empty() {
            return Ok(());
        }
        F::Packet::decode_with(rest, self.dialect).map(drop)
    }

    /// Whether the packet that was cut short now has a verdict. `resume` only ever decides when to
    /// parse: the verdict itself comes from one pass over the whole packet.
    #[cold]
    #[inline(never)]
    fn wait_is_over(&mut self, input: &[u8]) -> bool {
        if input.len() >= self.wanted {
            self.wanted = self
                .least_size(input)
                .filter(|&size| size <= self.limit)
                .unwrap_or(0);
        }
        self.wanted == 0
    }

    #[cold]
    #[inline(never)]
    fn wait_or_refuse(&mut self, input: &[u8]) -> Result<(), Error> {
        self.resume.clear();
        let least_size = self.least_size(input);
        if let Some(size) = least_size.filter(|&size| size <= self.limit) {
            self.wanted = size;
            return Ok(());
        }
        let Some(size) = least_size else {
            return self.finish(input);
        };
        let name = F::Packet::name_of(input[0]).unwrap_or_default();
        ErrorKind::ensure_at_most(size, self.limit, "bytes or more")
            .map_err(|kind| Error::new(kind, 0, name))
    }

    /// If the packet is cut short, the size that it has at least.
    fn least_size(&mut self, input: &[u8]) -> Option<usize> {
        let input = self.within_limit(input);
        match F::Packet::parse(input, self.dialect, self.resume.over(input))
            .map_err(ErrorKind::from)
        {
            Err(ErrorKind::Truncated { missing }) => Some(input.len().saturating_add(missing)),
            _ => None,
        }
    }

    /// What lies past the limit must not sway the verdict, as it may not have arrived yet.
    fn within_limit<'a>(&self, input: &'a [u8]) -> &'a [u8] {
        &input[..input.len().min(self.limit)]
    }
}

impl<F> fmt::Debug for Decoder<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder")
            .field("dialect", &self.dialect)
            .field("limit", &self.limit)
            .finish_non_exhaustive()
    }
}
