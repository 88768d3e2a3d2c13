//! Java's modified UTF-8, exactly as `DataInput.readUTF` takes it.
//!
//! Each UTF-16 unit stands alone, in one to three bytes, so surrogates need not pair. The reader
//! also takes a bare NUL and overlong forms. No general CESU-8 crate accepts that set.

use super::{ErrorKind, Length, Parsed, U16, take};

/// The first unit of `bytes` and what follows it, unless it is malformed or there is none.
#[inline]
pub(super) fn split_unit(bytes: &[u8]) -> Option<(u16, &[u8])> {
    let bits = |byte: u8, mask: u8| u16::from(byte & mask);
    match *bytes {
        [a @ 0x00..=0x7f, ref rest @ ..] => Some((a.into(), rest)),
        [a @ 0xc0..=0xdf, b @ 0x80..=0xbf, ref rest @ ..] => {
            Some((bits(a, 0x1f) << 6 | bits(b, 0x3f), rest))
        }
        [
            a @ 0xe0..=0xef,
            b @ 0x80..=0xbf,
            c @ 0x80..=0xbf,
            ref rest @ ..,
        ] => Some((
            bits(a, 0x0f) << 12 | bits(b, 0x3f) << 6 | bits(c, 0x3f),
            rest,
        )),
        _ => None,
    }
}

/// The bytes that Java writes for `unit`, and how many of the three count.
pub(super) fn encode_unit(unit: u16) -> ([u8; 3], usize) {
    let tail = |shift: u32| 0x80 | (unit >> shift) as u8 & 0x3f;
    match unit {
        0x01..=0x7f => ([unit as u8, 0, 0], 1),
        0 | 0x80..=0x7ff => ([0xc0 | (unit >> 6) as u8, tail(0), 0], 2),
        _ => ([0xe0 | (unit >> 12) as u8, tail(6), tail(0)], 3),
    }
}

/// The number of UTF-16 units in checked text: one for each byte that is no continuation.
pub(super) fn count_units(text: &[u8]) -> usize {
    text.iter()
        .filter(|byte| !matches!(byte, 0x80..=0xbf))
        .count()
}

/// A byte count and that much checked text.
#[inline(always)]
pub(super) fn parse(input: &[u8]) -> Parsed<'_, &[u8]> {
    let (input, length) = U16.parse_length(input, "bytes")?;
    let (rest, text) = take(input, length)?;
    if !starts_with_ascii(input, length) {
        ErrorKind::ensure(is_valid(text), "text is not modified UTF-8")?;
    }
    Ok((rest, text))
}

/// What [`parse`] leaves, if the text is plainly ASCII.
#[inline(always)]
pub(super) fn skip_ascii(input: &[u8]) -> Option<&[u8]> {
    let (input, length) = U16.parse_length(input, "bytes").ok()?;
    input
        .get(length..)
        .filter(|_| starts_with_ascii(input, length))
}

/// Whether the first `length` bytes are seen to be ASCII at a glance. Most text is a short NBT key,
/// which one load covers if it may look past the key's end.
#[inline(always)]
fn starts_with_ascii(input: &[u8], length: usize) -> bool {
    const HIGH_BITS: u64 = u64::from_ne_bytes([0x80; 8]);
    let high_bits = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes) & HIGH_BITS;
    if length <= 8 {
        return input
            .first_chunk()
            .is_some_and(|head| high_bits(head).trailing_zeros() as usize >= length * 8);
    }
    // Four loads cover up to 32 bytes, overlapping where there are fewer.
    let word = |at: usize| {
        input[..length][at.min(length - 8)..]
            .first_chunk()
            .map_or(HIGH_BITS, high_bits)
    };
    length <= 32 && word(0) | word(8) | word(16) | word(24) == 0
}

#[inline(never)]
fn is_valid(mut text: &[u8]) -> bool {
    if text.is_ascii() {
        return true;
    }
    while let Some((_, rest)) = split_unit(text) {
        text = rest;
    }
    text.is_empty()
}
