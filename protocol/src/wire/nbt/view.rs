//! Reading NBT that has been checked.
//!
//! A look-up is forced inline: then its key is a constant, and its tag stays in registers.

use alloc::sync::Arc;
use core::fmt;

use super::index::Index;
use super::skim::{self, Places};
use super::step::{self, Head, Step, Trusted};
use super::{Root, kind, walk};
use crate::wire::{Double, Float, List, Text};

/// One value in checked NBT, borrowed from its bytes. It prints as SNBT, on several lines for `{:#}`.
///
/// To keep one, make it an [`Nbt`](super::Nbt) with [`Nbt::build`](super::Nbt::build).
// The small numbers then share a word with the type, and the other values move in whole words.
#[repr(u8)]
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
    /// The value of a byte, a short, an int or a long. The game takes any of them for another.
    #[inline]
    pub fn integer(&self) -> Option<i64> {
        match *self {
            Self::Byte(value) => Some(value.into()),
            Self::Short(value) => Some(value.into()),
            Self::Int(value) => Some(value.into()),
            Self::Long(value) => Some(value),
            _ => None,
        }
    }

    /// The text, if this is a string.
    #[inline]
    pub fn into_text(self) -> Option<Text<'a>> {
        match self {
            Self::String(text) => Some(text),
            other => other.refuse(),
        }
    }

    /// The elements, if this is a list.
    #[inline]
    pub fn into_list(self) -> Option<Elements<'a>> {
        match self {
            Self::List(elements) => Some(elements),
            other => other.refuse(),
        }
    }

    /// The entries, if this is a compound.
    #[inline]
    pub fn into_compound(self) -> Option<Compound<'a>> {
        match self {
            Self::Compound(entries) => Some(entries),
            other => other.refuse(),
        }
    }

    /// Drops the parts. Dropping the whole takes its address, which would keep every tag in memory.
    #[inline(always)]
    fn refuse<T>(self) -> Option<T> {
        match self {
            Self::String(text) => drop(text),
            Self::List(elements) => drop(elements),
            Self::Compound(entries) => drop(entries),
            Self::IntArray(ints) => drop(ints),
            Self::LongArray(longs) => drop(longs),
            number => core::mem::forget(number),
        }
        None
    }

    /// The tag whose checked payload starts `payload`. A container is not read until it is asked.
    #[inline(always)]
    pub(super) fn at(
        payload: &'a [u8],
        kind: u8,
        places: Places,
        index: Option<&Arc<Index>>,
    ) -> Option<Self> {
        let (bytes, step) = step::payload(payload, kind, Trusted).ok()?;
        Some(match step {
            Step::Byte(value) => Self::Byte(value),
            Step::Short(value) => Self::Short(value),
            Step::Int(value) => Self::Int(value),
            Step::Long(value) => Self::Long(value),
            Step::Float(value) => Self::Float(Float(value)),
            Step::Double(value) => Self::Double(Double(value)),
            Step::String(text) => Self::String(Text::from_checked_mutf8(text)),
            Step::Array(run) => match run.element {
                kind::BYTE => Self::ByteArray(run.bytes),
                kind::INT => Self::IntArray(List::from_checked(run.bytes, run.count, ()).ok()?),
                _ => Self::LongArray(List::from_checked(run.bytes, run.count, ()).ok()?),
            },
            Step::Numbers(run) => Self::List(Elements {
                kind: run.element,
                remaining: run.count,
                bytes: run.bytes,
                index: None,
            }),
            Step::List { element, count } => Self::List(Elements {
                kind: element,
                remaining: count,
                bytes,
                index: index.cloned(),
            }),
            Step::Compound => Self::Compound(Compound {
                bytes,
                places,
                index: index.cloned(),
            }),
        })
    }
}

/// What stepping over a checked payload shows of it, which its view then keeps.
struct Extent<'a> {
    rest: &'a [u8],
    places: Places,
    index: Option<Arc<Index>>,
}

impl<'a> Extent<'a> {
    #[inline(always)]
    fn of(payload: &'a [u8], kind: u8, index: Option<&Arc<Index>>) -> Option<Self> {
        let skimmed = index
            .is_none()
            .then(|| skim::payload(payload, kind, Trusted));
        let (rest, places, index) = match skimmed.flatten() {
            Some((rest, places)) => (rest, places, None),
            None => {
                let (rest, index) = Self::of_deep(payload, kind, index)?;
                (rest, Places::default(), Some(index))
            }
        };
        Some(Self {
            rest,
            places,
            index,
        })
    }

    #[cold]
    fn of_deep(
        payload: &'a [u8],
        kind: u8,
        index: Option<&Arc<Index>>,
    ) -> Option<(&'a [u8], Arc<Index>)> {
        let index = index.cloned().unwrap_or_else(|| Index::of(payload, kind));
        Some((after(payload, kind, Some(&index))?, index))
    }
}

/// What follows a checked payload.
#[inline]
fn after<'a>(payload: &'a [u8], kind: u8, index: Option<&Arc<Index>>) -> Option<&'a [u8]> {
    if matches!(kind, kind::LIST | kind::COMPOUND)
        && let Some(rest) = index.and_then(|index| index.after(payload))
    {
        return Some(rest);
    }
    skim::over(payload, kind, Trusted, skim::LEVELS)
        .or_else(|| walk::afresh(payload, kind, Root::NAMELESS_ANY, 0, &mut |_| {}).ok())
}

/// The entries of a compound, as an iterator of keys and values in wire order.
#[derive(Clone)]
pub struct Compound<'a> {
    places: Places,
    index: Option<Arc<Index>>,
    pub(super) bytes: &'a [u8],
}

impl<'a> Compound<'a> {
    /// The value under `key`. Of a repeated key the last counts, as in the game.
    #[inline(always)]
    pub fn get(&self, key: &str) -> Option<Tag<'a>> {
        let (entry, places, index) = if self.places.are_known() {
            (self.look_up(key)?, Places::default(), None)
        } else {
            let (entry, extent) = self.search(key)?;
            (entry, extent.places, extent.index)
        };
        Tag::at(entry.payload, entry.head.kind, places, index.as_ref())
    }

    /// Whether `key` comes more than once, so that [`get`](Self::get) passes over a value.
    #[inline]
    pub fn repeats(&self, key: &str) -> bool {
        if !self.places.are_known() {
            return self.under(key).count() > 1;
        }
        let entries = (self.places).filter_map(|place| Entry::at(self.bytes.get(place..)?));
        entries.filter(|entry| entry.has_key(key)).count() > 1
    }

    #[inline(always)]
    fn look_up(&self, key: &str) -> Option<Entry<'a>> {
        for place in self.places {
            let entry = Entry::at(self.bytes.get(place..)?)?;
            if entry.has_key(key) {
                return Some(entry);
            }
        }
        None
    }

    #[inline]
    fn search(&self, key: &str) -> Option<(Entry<'a>, Extent<'a>)> {
        let entry = self.under(key).last()?;
        Some((
            entry,
            Extent::of(entry.payload, entry.head.kind, self.index.as_ref())?,
        ))
    }

    /// The payload, and no more.
    pub(crate) fn payload(&self) -> &'a [u8] {
        let rest = after(self.bytes, kind::COMPOUND, self.index.as_ref()).unwrap_or_default();
        &self.bytes[..self.bytes.len() - rest.len()]
    }

    /// The view of what [`payload`](Self::payload) gave.
    pub(crate) fn from_checked(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            places: Places::default(),
            index: None,
        }
    }

    /// The entries under `key`, with no value built and no index made.
    #[inline]
    fn under(&self, key: &str) -> impl Iterator<Item = Entry<'a>> {
        let entries = core::iter::successors(Entry::at(self.bytes), |entry| {
            Entry::at(after(entry.payload, entry.head.kind, self.index.as_ref())?)
        });
        entries.filter(move |entry| entry.has_key(key))
    }
}

impl<'a> Iterator for Compound<'a> {
    type Item = (Text<'a>, Tag<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let Entry { head, payload } = Entry::at(self.bytes)?;
        let extent = Extent::of(payload, head.kind, self.index.as_ref())?;
        (self.bytes, self.places) = (extent.rest, Places::default());
        let tag = Tag::at(payload, head.kind, extent.places, extent.index.as_ref())?;
        Some((Text::from_checked_mutf8(head.key), tag))
    }
}

impl fmt::Debug for Compound<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&Tag::Compound(self.clone()), f)
    }
}

/// The elements of a list, as an iterator.
#[derive(Clone)]
pub struct Elements<'a> {
    pub(super) kind: u8,
    remaining: usize,
    pub(super) bytes: &'a [u8],
    index: Option<Arc<Index>>,
}

impl<'a> Iterator for Elements<'a> {
    type Item = Tag<'a>;

    #[inline]
    fn next(&mut self) -> Option<Tag<'a>> {
        self.remaining = self.remaining.checked_sub(1)?;
        let extent = Extent::of(self.bytes, self.kind, self.index.as_ref())?;
        let payload = core::mem::replace(&mut self.bytes, extent.rest);
        Tag::at(payload, self.kind, extent.places, extent.index.as_ref())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl ExactSizeIterator for Elements<'_> {}

impl fmt::Debug for Elements<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&Tag::List(self.clone()), f)
    }
}

/// An entry of a compound, unopened.
#[derive(Clone, Copy)]
struct Entry<'a> {
    head: Head<'a>,
    payload: &'a [u8],
}

impl<'a> Entry<'a> {
    #[inline(always)]
    fn at(input: &'a [u8]) -> Option<Self> {
        let (payload, head) = step::head(input, Trusted).ok()?;
        head.map(|head| Self { head, payload })
    }

    /// Whether Java would read the entry's key as `key`.
    #[inline(always)]
    fn has_key(&self, key: &str) -> bool {
        crate::wire::mutf8::spells(self.head.key, key)
    }
}
