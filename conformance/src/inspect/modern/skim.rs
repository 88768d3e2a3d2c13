//! Reads a frame's id, and inflates no more than that.

use flate2::{Decompress, FlushDecompress};
use mobwire::Layout;
use mobwire::wire::{Length, Quiet, VarInt};

/// The parts of the frame at the front of some bytes.
pub(super) struct Skimmed<'a> {
    /// With its length prefix.
    pub(super) length: usize,
    /// The id and the body.
    pub(super) packet: &'a [u8],
    /// Whether `packet` is a zlib stream.
    pub(super) is_deflated: bool,
}

/// The most that a frame's length can say.
const LONGEST_FRAME: usize = (1 << 21) - 1;

impl<'a> Skimmed<'a> {
    #[inline(always)]
    pub(super) fn at(bytes: &'a [u8], has_compression: bool) -> Option<Self> {
        let (rest, content) = VarInt.parse_bytes(bytes).ok()?;
        let (packet, inflated_size) = match has_compression {
            true => i32::parse(content, VarInt, &mut Quiet).ok()?,
            false => (content, 0),
        };
        let length = bytes.len() - rest.len();
        (content.len() <= LONGEST_FRAME && length - content.len() <= 3 && inflated_size >= 0)
            .then_some(Self {
                length,
                packet,
                is_deflated: inflated_size > 0,
            })
    }

    /// The id, if it takes one byte, as nearly all do.
    #[inline(always)]
    pub(super) fn id(&self, inflater: &mut Option<Decompress>) -> Option<u8> {
        let id = if self.is_deflated {
            inflate_first(self.packet, inflater)?
        } else {
            *self.packet.first()?
        };
        (id < 0x80).then_some(id)
    }
}

fn inflate_first(data: &[u8], inflater: &mut Option<Decompress>) -> Option<u8> {
    let inflater = inflater.get_or_insert_with(|| Decompress::new(true));
    inflater.reset(true);
    let mut first = [0];
    inflater
        .decompress(data, &mut first, FlushDecompress::None)
        .ok()?;
    (inflater.total_out() == 1).then_some(first[0])
}
