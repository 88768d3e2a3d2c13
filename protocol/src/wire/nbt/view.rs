//! Reading NBT that has been checked.

use super::{kind, walk::split_tag};
use crate::wire::{Double, Float, I32, Layout, Length, List, ModifiedUtf8, Quiet, Text, U16};

/// One value in checked NBT, borrowed from its bytes.
#[derive(Clone, Debug)]
pub enum Tag<'a> {
    /// Type 1.
    Byte(i8),
    /// Type 2.
    Short(i16),
    /// Type 3.
    Int(i32),
    /// Type 4.
    Long(i64),
    /// Type 5.
    Float(Float),
    /// Type 6.
    Double(Double),
    /// Type 7.
    ByteArray(&'a [u8]),
    /// Type 8.
    String(Text<'a>),
    /// Type 9.
    List(Elements<'a>),
    /// Type 10.
    Compound(Compound<'a>),
    /// Type 11.
    IntArray(List<'a, i32>),
    /// Type 12.
    LongArray(List<'a, i64>),
}

impl<'a> Tag<'a> {
    /// The tag whose payload starts `input`. Containers are not read until they are iterated.
    #[inline(always)]
    pub(super) fn at(kind: u8, input: &'a [u8]) -> Option<Self> {
        Some(match kind {
            kind::BYTE => Self::Byte(first(input, ())?),
            kind::SHORT => Self::Short(first(input, ())?),
            kind::INT => Self::Int(first(input, ())?),
            kind::LONG => Self::Long(first(input, ())?),
            kind::FLOAT => Self::Float(first(input, ())?),
            kind::DOUBLE => Self::Double(first(input, ())?),
            kind::BYTE_ARRAY => Self::ByteArray(I32.parse_bytes(input).ok()?.1),
            kind::STRING => Self::String(Text::from_checked_mutf8(U16.parse_bytes(input).ok()?.1)),
            kind::LIST => {
                let (&kind, input) = input.split_first()?;
                let (bytes, remaining) = I32.parse_length(input, "elements").ok()?;
                Self::List(Elements {
                    kind,
                    remaining,
                    bytes,
                })
            }
            kind::COMPOUND => Self::Compound(Compound { bytes: input }),
            kind::INT_ARRAY => Self::IntArray(first(input, I32)?),
            kind::LONG_ARRAY => Self::LongArray(first(input, I32)?),
            _ => return None,
        })
    }
}

#[inline]
fn first<'a, T: Layout<'a, F>, F: Copy>(input: &'a [u8], form: F) -> Option<T> {
    T::parse(input, form, &mut Quiet)
        .ok()
        .map(|(_, value)| value)
}

/// The entries of a compound, as an iterator of keys and values in wire order.
#[derive(Clone, Debug)]
pub struct Compound<'a> {
    bytes: &'a [u8],
}

impl<'a> Compound<'a> {
    /// The value under `key`. Of a repeated key the last counts, as in the game.
    pub fn get(&self, key: &str) -> Option<Tag<'a>> {
        self.clone()
            .filter(|(found, _)| found == key)
            .last()
            .map(|(_, tag)| tag)
    }
}

impl<'a> Iterator for Compound<'a> {
    type Item = (Text<'a>, Tag<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let (&kind, input) = self
            .bytes
            .split_first()
            .filter(|(kind, _)| **kind != kind::END)?;
        let (payload, key) = Text::parse(input, ModifiedUtf8, &mut Quiet).ok()?;
        let tag;
        (tag, self.bytes) = split_tag(kind, payload)?;
        Some((key, tag))
    }
}

/// The elements of a list, as an iterator.
#[derive(Clone, Debug)]
pub struct Elements<'a> {
    kind: u8,
    remaining: usize,
    bytes: &'a [u8],
}

impl<'a> Iterator for Elements<'a> {
    type Item = Tag<'a>;

    fn next(&mut self) -> Option<Tag<'a>> {
        self.remaining = self.remaining.checked_sub(1)?;
        let tag;
        (tag, self.bytes) = split_tag(self.kind, self.bytes)?;
        Some(tag)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl ExactSizeIterator for Elements<'_> {}

/// An entry of a root compound, as [`Root::parse_visiting`](super::Root::parse_visiting) meets it.
#[derive(Clone, Copy, Debug)]
pub struct RootEntry<'a> {
    pub(super) key: &'a [u8],
    pub(super) kind: u8,
    pub(super) payload: &'a [u8],
}

impl<'a> RootEntry<'a> {
    /// Whether Java would read the entry's key as `key`.
    #[inline(always)]
    pub fn has_key(&self, key: &str) -> bool {
        // Modified UTF-8 is never shorter than UTF-8, and at equal length the two are the same.
        if self.key.len() <= key.len() {
            return self.key == key.as_bytes();
        }
        // A longer spelling starts as the key does, or with a unit in several bytes.
        let plainly_differs = self.key[0] < 0x80 && key.as_bytes().first() != Some(&self.key[0]);
        !plainly_differs && is_longer_spelling(self.key, key)
    }

    /// The entry's value. It is `None` only if the tag turns out to be malformed.
    #[inline(always)]
    pub fn value(&self) -> Option<Tag<'a>> {
        Tag::at(self.kind, self.payload)
    }
}

#[inline(never)]
fn is_longer_spelling(found: &[u8], key: &str) -> bool {
    !found.is_ascii() && Text::from_checked_mutf8(found) == key
}
