//! Java's modified UTF-8, exactly as `DataInput.readUTF` takes it.
//!
//! Each UTF-16 unit stands alone, in one to three bytes, so surrogates need not pair. The reader
//! also takes a bare NUL and overlong forms. No general CESU-8 crate accepts that set.

use super::{ErrorKind, Length, Parsed, U16};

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

/// Whether UTF-8 `text` is spelt the same here: it has no NUL, and no character past U+FFFF.
#[inline(always)]
pub(super) fn is_spelt_alike(text: &[u8]) -> bool {
    // With no early exit, a run of fixed size is a few vector instructions.
    #[inline]
    fn all_alike(bytes: &[u8]) -> bool {
        let is_alike = |byte| matches!(byte, 0x01..0xf0);
        bytes.iter().fold(true, |all, byte| all & is_alike(*byte))
    }

    match text.last_chunk::<8>() {
        Some(last) => all_alike(last) && text.as_chunks::<8>().0.iter().all(|run| all_alike(run)),
        None => all_alike(text),
    }
}

/// The number of UTF-16 units in checked text: one for each byte that is no continuation.
pub(super) fn count_units(text: &[u8]) -> usize {
    text.iter()
        .filter(|byte| !matches!(byte, 0x80..=0xbf))
        .count()
}

/// Whether Java would read the checked `bytes` as `text`.
#[inline(always)]
pub(super) fn spells(bytes: &[u8], text: &str) -> bool {
    // Modified UTF-8 is never shorter than UTF-8, and at equal length the two are the same.
    if bytes.len() <= text.len() {
        return text.as_bytes() == bytes;
    }
    // A longer spelling ends as the text does, or with a unit in several bytes.
    let last = bytes[bytes.len() - 1];
    (last >= 0x80 || text.as_bytes().last() == Some(&last)) && spells_at_length(bytes, text)
}

fn spells_at_length(mut bytes: &[u8], text: &str) -> bool {
    let units = core::iter::from_fn(|| {
        let unit;
        (unit, bytes) = split_unit(bytes)?;
        Some(unit)
    });
    units.eq(text.encode_utf16())
}

/// A byte count and that much checked text.
#[inline(always)]
pub(super) fn parse(input: &[u8]) -> Parsed<'_, &[u8]> {
    let (rest, text) = U16.parse_bytes(input)?;
    ErrorKind::ensure(
        is_short_ascii(&input[2..], text.len()) || is_valid(text),
        "text is not modified UTF-8",
    )?;
    Ok((rest, text))
}

/// Tests a window of fixed size under a mask, since a loop's end is a wrong guess for each string.
#[inline(always)]
fn is_short_ascii(input: &[u8], length: usize) -> bool {
    const WINDOW: usize = 32;
    const HIGH_BITS: [[u8; WINDOW]; 2] = [[0x80; WINDOW], [0; WINDOW]];
    let (Some(window), Some(spare)) = (input.first_chunk::<WINDOW>(), WINDOW.checked_sub(length))
    else {
        return false;
    };
    let mask = &HIGH_BITS.as_flattened()[spare..][..WINDOW];
    let pairs = window.iter().zip(mask);
    pairs.fold(0, |found, (byte, mask)| found | byte & mask) == 0
}

fn is_valid(mut text: &[u8]) -> bool {
    if text.is_ascii() {
        return true;
    }
    while let Some((_, rest)) = split_unit(text) {
        text = rest;
    }
    text.is_empty()
}
