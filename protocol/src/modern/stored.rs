//! Frames that are not compressed, which need no zlib.

use crate::wire::{AtMost, Buffer, Length, VarInt, Verdict};
use crate::{Encode, Layout};

/// The most that a length of three VarInt bytes can say.
pub(super) const LONGEST_FRAME: usize = (1 << 21) - 1;

/// The last step of a frame that can fail, so nothing is written before it.
#[inline]
pub(super) fn write_length(length: usize, limit: usize, out: &mut impl Buffer) -> Verdict {
    AtMost(limit.min(LONGEST_FRAME), VarInt).write_length(length, out, "bytes")
}

/// The size of a packet with its id.
#[inline]
pub(super) fn size(id: i32, body: &[u8]) -> usize {
    id.encoded_len_with(VarInt).unwrap_or_default() + body.len()
}

/// Once compression is on, a zero marks a packet that is stored.
#[inline]
pub(super) fn write(
    id: i32,
    body: &[u8],
    is_marked: bool,
    limit: usize,
    out: &mut impl Buffer,
) -> Verdict {
    write_length(size(id, body) + usize::from(is_marked), limit, out)?;
    if is_marked {
        out.put(&[0]);
    }
    id.write(out, VarInt)?;
    out.put(body);
    Ok(())
}
