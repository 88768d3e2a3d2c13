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

/// The number of UTF-16 units in checked text: one for each byte that is no continuation.
pub(super) fn count_units(text: &[u8]) -> usize {
    text.iter()
        .filter(|byte| !matches!(byte, 0x80..=0xbf))
        .count()
}

/// A byte count and that much checked text.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn parse(input: &[u8]) -> Parsed<'_, &[u8]> {
    if let Some(parsed) = short_ascii::<32>(input) {
        return Ok(parsed);
    }
    core::hint::cold_path();
    let (rest, text) = U16.parse_bytes(input)?;
    ErrorKind::ensure(is_valid(text), "text is not modified UTF-8")?;
    Ok((rest, text))
}

/// [`parse`], for text that is mostly a few letters.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn parse_key(input: &[u8]) -> Parsed<'_, &[u8]> {
    match short_ascii::<8>(input) {
        Some(parsed) => Ok(parsed),
        None => parse(input),
    }
}

/// What [`parse`] gives, if the next `N` bytes hold the count and ASCII text. That takes one test.
#[cfg_attr(not(debug_assertions), inline(always))]
fn short_ascii<const N: usize>(input: &[u8]) -> Option<(&[u8], &[u8])> {
    let window = input.first_chunk::<N>()?;
    let length = usize::from(window[1]);
    let forbidden = &const { forbidden_bits::<N>() }[length % N];
    let words = window.as_chunks().0.iter().zip(forbidden.as_chunks().0);
    let found = words.fold(0, |found, (&word, &forbidden)| {
        found | u64::from_ne_bytes(word) & u64::from_ne_bytes(forbidden)
    });
    if found != 0 {
        return None;
    }
    let (text, rest) = input[2..].split_at_checked(length)?;
    Some((rest, text))
}

/// For each length modulo `N`, the bits that a count which fits and ASCII text leave clear.
const fn forbidden_bits<const N: usize>() -> [[u8; N]; N] {
    let (mut table, mut row, mut length) = ([[0xff; N]; N], [0; N], 0);
    (row[0], row[1]) = (0xff, !(N as u8 - 1));
    while length + 2 <= N {
        if length > 0 {
            row[length + 1] = 0x80;
        }
        table[length] = row;
        length += 1;
    }
    table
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
