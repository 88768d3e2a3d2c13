//! Cutting a byte stream into packets.

use core::{fmt, marker::PhantomData};

use bytes::{Bytes, BytesMut};

use super::{Clientbound, Dialect, Serverbound};
use crate::wire::{Direction, Quiet, Tagged, resume::Resume};
use crate::{Decode, Error, ErrorKind, Layout};

/// The largest packet that a new [`Decoder`] takes: 4 MiB. A full chunk is under 100 kB, and under
/// 1 MB with every block in RetroAPI's tables.
pub const DEFAULT_PACKET_LIMIT: usize = 4 << 20;

/// A [`Direction`] as a type.
pub trait Flow: Copy + fmt::Debug {
    /// The same direction as a value.
    const DIRECTION: Direction;
    /// The packets that travel this way.
    type Packet<'a>: Layout<'a, Dialect> + Tagged<Dialect, Id = u8>;
    /// The other direction.
    type Reverse: Flow;
}

/// The [`Flow`] of [`Clientbound`] packets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToClient;

impl Flow for ToClient {
    const DIRECTION: Direction = Direction::Clientbound;
    type Packet<'a> = Clientbound<'a>;
    type Reverse = ToServer;
}

/// The [`Flow`] of [`Serverbound`] packets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToServer;

impl Flow for ToServer {
    const DIRECTION: Direction = Direction::Serverbound;
    type Packet<'a> = Serverbound<'a>;
    type Reverse = ToClient;
}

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
/// let mut input = &[0x1d, 0, 0, 0, 7, 0x1f, 0, 0][..];
/// assert!(matches!(decoder.decode(&mut input)?, Some(Clientbound::DestroyEntity(_))));
/// assert!(decoder.decode(&mut input)?.is_none());
/// assert_eq!(input, [0x1f, 0, 0]);
/// # Ok::<(), mobwire::Error>(())
/// ```
#[derive(Clone)]
pub struct Decoder<F> {
    dialect: Dialect,
    limit: usize,
    /// The least size of the packet that is waited for, or 0 between packets.
    wanted: usize,
    /// By id, the size of a packet that needs no parsing, or 0.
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
    /// A decoder for what a client sends, which is the same in every dialect.
    pub fn serverbound() -> Self {
        Self::new(Dialect::Vanilla)
    }
}

impl<F: Flow> Decoder<F> {
    /// A decoder for the direction `F`.
    pub fn new(dialect: Dialect) -> Self {
        Self::with_limit(dialect, DEFAULT_PACKET_LIMIT)
    }

    /// A decoder that refuses a packet as soon as it is known to exceed `limit` bytes.
    pub fn with_limit(dialect: Dialect, limit: usize) -> Self {
        let fixed_sizes = core::array::from_fn(|id| {
            let size = F::Packet::body_size(id as u8, dialect).map(|body| 1 + body);
            size.filter(|&size| size <= limit)
                .and_then(|size| size.try_into().ok())
                .unwrap_or(0)
        });
        Self {
            dialect,
            limit,
            wanted: 0,
            fixed_sizes,
            resume: Resume::default(),
            flow: PhantomData,
        }
    }

    /// The dialect that it reads.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Decodes the packet at the front of `input`, and moves `input` past it.
    #[inline(always)]
    pub fn decode<'a>(&mut self, input: &mut &'a [u8]) -> Result<Option<F::Packet<'a>>, Error> {
        if self.wanted != 0 && !self.wait_is_over(input) {
            return Ok(None);
        }
        match F::Packet::parse(input, self.dialect, &mut Quiet) {
            Ok((rest, packet)) if input.len() - rest.len() <= self.limit => {
                *input = rest;
                Ok(Some(packet))
            }
            _ => self.wait_or_refuse(input).map(|()| None),
        }
    }

    /// The length of the packet at the front of `input`. It is checked as by
    /// [`decode`](Self::decode), and most packets take one table look-up. Move past it before the
    /// next call.
    #[inline(always)]
    pub fn boundary(&mut self, input: &[u8]) -> Result<Option<usize>, Error> {
        let size = input
            .first()
            .map_or(0, |&id| self.fixed_sizes[usize::from(id)].into());
        if size != 0 {
            return Ok((size <= input.len()).then_some(size));
        }
        self.parsed_boundary(input)
    }

    fn parsed_boundary(&mut self, input: &[u8]) -> Result<Option<usize>, Error> {
        let mut rest = input;
        let is_whole = self.decode(&mut rest)?.is_some();
        Ok(is_whole.then(|| input.len() - rest.len()))
    }

    /// Takes the packet at the front of `buffer` out of it, without copying.
    #[inline]
    pub fn split(&mut self, buffer: &mut BytesMut) -> Result<Option<Frame<F>>, Error> {
        let length = self.boundary(buffer)?;
        Ok(length.map(|length| Frame {
            bytes: buffer.split_to(length).freeze(),
            dialect: self.dialect,
            flow: PhantomData,
        }))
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
        if input.is_empty() {
            return Ok(());
        }
        self.resume.clear();
        let least_size = self.least_size(input);
        if let Some(size) = least_size.filter(|&size| size <= self.limit) {
            // `boundary` does not look at `wanted` for a packet of fixed size.
            self.wanted = if self.fixed_sizes[usize::from(input[0])] == 0 {
                size
            } else {
                0
            };
            return Ok(());
        }
        let Some(size) = least_size else {
            return self.finish(self.within_limit(input));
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

/// The bytes of one checked packet. It can be kept, shared and forwarded without copying.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame<F> {
    bytes: Bytes,
    dialect: Dialect,
    flow: PhantomData<F>,
}

impl<F: Flow> Frame<F> {
    /// The packet, borrowed from the frame.
    #[inline(always)]
    pub fn packet(&self) -> F::Packet<'_> {
        match F::Packet::parse(&self.bytes, self.dialect, &mut Quiet) {
            Ok((_, packet)) => packet,
            Err(_) => unreachable!("a frame is made only of bytes that have parsed"),
        }
    }

    /// The packet's id.
    #[inline]
    pub fn id(&self) -> u8 {
        self.bytes[0]
    }

    /// The packet as it came, id included.
    #[inline]
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// The packet as it came, id included.
    #[inline]
    pub fn into_bytes(self) -> Bytes {
        self.bytes
    }
}
