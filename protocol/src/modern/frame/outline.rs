//! A frame that has not been opened.

use super::LENGTH_BYTES;
use crate::Layout;
use crate::wire::{Length, Quiet, VarInt};

/// No version has a packet id whose first byte is above this.
const HIGHEST_ID_BYTE: u8 = 0xa0;
/// The first byte of a zlib stream with the usual window.
const ZLIB_HEADER: u8 = 0x78;

/// The parts of a frame, for those who count frames or search for where they start. Finding one
/// costs a few instructions, and failing to costs no more.
///
/// ```
/// use mobwire::modern::frame::{Decoder, Encoder, Outline};
///
/// let mut bytes = Vec::new();
/// Encoder::new().encode(0x17, &[7; 1000], Some(256), &mut bytes)?;
///
/// let outline = Outline::of(&bytes, true).unwrap();
/// assert_eq!((outline.length, outline.inflated_size), (bytes.len(), Some(1001)));
/// assert_eq!(Decoder::new().peek_id(&outline), Some(0x17));
/// assert_eq!(Outline::of(&bytes[..5], true), None);
/// # Ok::<(), mobwire::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outline<'a> {
    /// Of the whole frame, with its length.
    pub length: usize,
    /// The id and the body, or their zlib stream.
    pub packet: &'a [u8],
    /// What the frame declares, if the packet is compressed.
    pub inflated_size: Option<usize>,
}

impl<'a> Outline<'a> {
    /// The frame at the front of `bytes`, unless it is faulty or not all there.
    #[inline(always)]
    pub fn of(bytes: &'a [u8], has_compression: bool) -> Option<Self> {
        let (rest, content) = VarInt.parse_bytes(bytes).ok()?;
        let (packet, size) = match has_compression {
            true => VarInt.parse_length(content, "bytes").ok()?,
            false => (content, 0),
        };
        let length = bytes.len() - rest.len();
        let inflated_size = (size > 0).then_some(size);
        (length - content.len() <= LENGTH_BYTES).then_some(Self {
            length,
            packet,
            inflated_size,
        })
    }

    /// The id and the body, if the packet is not compressed.
    #[inline(always)]
    pub fn split(&self) -> Option<(i32, &'a [u8])> {
        read_id(self.packet).filter(|_| self.inflated_size.is_none())
    }

    /// Whether its packet starts as those of real peers do.
    #[inline]
    pub fn is_plausible(&self) -> bool {
        self.packet
            .first()
            .is_some_and(|&first| match self.inflated_size {
                Some(_) => first == ZLIB_HEADER,
                None => first <= HIGHEST_ID_BYTE,
            })
    }
}

#[inline(always)]
pub(super) fn read_id(packet: &[u8]) -> Option<(i32, &[u8])> {
    let (body, id) = i32::parse(packet, VarInt, &mut Quiet).ok()?;
    (id >= 0).then_some((id, body))
}
