//! NBT's layout on the way out. The builder, serde and the SNBT parser all write through it.
//!
//! A payload is written first and gives its type, which then goes in the place kept for it.

use alloc::vec::Vec;

use super::root::check_depth;
use super::{Root, TagError, kind, walk};
use crate::wire::{ErrorKind, I32, Layout, Length, ModifiedUtf8, Quiet, Text, Verdict};

/// The type of the payload that was written, or [`kind::END`] for an absent value.
pub(super) type Written = Result<u8, TagError>;

/// Where a tag is being written. It is unnameable outside the crate.
pub struct Writer<'o> {
    pub(super) out: &'o mut Vec<u8>,
    pub(super) root: Root,
    /// The number of open containers.
    pub(super) depth: usize,
}

/// A list or an array whose elements are being written.
pub(super) struct Sequence {
    /// Where the payload starts.
    pub(super) start: usize,
    /// Its own type.
    kind: u8,
    /// [`kind::END`] in a list that is still empty.
    element: u8,
    count: usize,
}

impl<'o> Writer<'o> {
    /// Appends a whole tag to `out`, or nothing.
    #[inline]
    pub(super) fn whole<E: From<ErrorKind>>(
        out: &'o mut Vec<u8>,
        root: Root,
        name: &Text<'_>,
        payload: impl FnOnce(&mut Self) -> Result<u8, E>,
    ) -> Result<(), E> {
        let start = out.len();
        let depth = 0;
        let mut writer = Self { out, root, depth };
        let outcome = writer.root(name, payload);
        outcome.inspect_err(|_| writer.out.truncate(start))
    }

    #[inline]
    fn root<E: From<ErrorKind>>(
        &mut self,
        name: &Text<'_>,
        payload: impl FnOnce(&mut Self) -> Result<u8, E>,
    ) -> Result<(), E> {
        let start = self.out.len();
        self.out.push(kind::END);
        if self.root.has_name() {
            self.text(name)?;
        }
        let payload_start = self.out.len();
        let kind = payload(self)?;
        ErrorKind::ensure(kind != kind::END, ABSENT)?;
        self.root.check_kind(kind)?;
        self.out[start] = kind;
        Ok(walk::check_budget(
            &self.out[payload_start..],
            kind,
            self.root,
        )?)
    }

    #[inline]
    pub(super) fn number<'a>(&mut self, kind: u8, value: impl Layout<'a>) -> Result<u8, ErrorKind> {
        value.write(self.out, ()).map(|()| kind)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn text(&mut self, text: &Text<'_>) -> Result<u8, ErrorKind> {
        text.write(self.out, ModifiedUtf8).map(|()| kind::STRING)
    }

    #[inline]
    pub(super) fn bytes(&mut self, bytes: &[u8]) -> Result<u8, ErrorKind> {
        I32.write_bytes(bytes, self.out).map(|()| kind::BYTE_ARRAY)
    }

    /// Copies the payload at the front of `input`, if the root takes it here. Gives what follows it.
    pub(super) fn copy<'a>(&mut self, input: &'a [u8], kind: u8) -> Result<&'a [u8], ErrorKind> {
        let (rest, _) = walk::check(input, kind, self.root, self.depth, &mut Quiet)?;
        self.out
            .extend_from_slice(&input[..input.len() - rest.len()]);
        Ok(rest)
    }

    #[inline]
    pub(super) fn open_compound(&mut self) -> Verdict {
        check_depth(self.depth)?;
        self.depth += 1;
        Ok(())
    }

    #[inline]
    pub(super) fn close_compound(&mut self) -> u8 {
        self.depth -= 1;
        self.out.push(kind::END);
        kind::COMPOUND
    }

    /// Keeps a place for an entry's type. Its key comes next, and then its payload.
    #[inline]
    pub(super) fn open_entry(&mut self) -> usize {
        let start = self.out.len();
        self.out.push(kind::END);
        start
    }

    /// The key of the open entry at `start`.
    #[cfg(feature = "serde")]
    pub(super) fn key_of(&self, start: usize) -> Text<'_> {
        Text::parse(&self.out[start + 1..], ModifiedUtf8, &mut Quiet)
            .map_or(Text::new(""), |(_, key)| key)
    }

    /// An absent value takes its entry with it.
    #[inline]
    pub(super) fn close_entry(&mut self, start: usize, kind: u8) {
        if kind == kind::END {
            self.out.truncate(start);
        } else {
            self.out[start] = kind;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn entry(
        &mut self,
        key: &Text<'_>,
        payload: impl FnOnce(&mut Self) -> Written,
    ) -> Result<(), TagError> {
        let start = self.open_entry();
        self.text(key)?;
        let kind = payload(self).map_err(|error| error.under_key(key))?;
        self.close_entry(start, kind);
        Ok(())
    }

    /// Opens a list, or an array of type `kind`.
    #[inline]
    pub(super) fn open_sequence(&mut self, kind: u8) -> Result<Sequence, ErrorKind> {
        let start = self.out.len();
        let element = kind::element_of_array(kind).unwrap_or(kind::END);
        if kind == kind::LIST {
            check_depth(self.depth)?;
            self.out.push(element);
        } else {
            self.root.check_array(kind)?;
        }
        self.out.extend_from_slice(&[0; 4]);
        self.depth += 1;
        Ok(Sequence {
            start,
            kind,
            element,
            count: 0,
        })
    }

    #[inline]
    pub(super) fn element(
        &mut self,
        sequence: &mut Sequence,
        payload: impl FnOnce(&mut Self) -> Written,
    ) -> Result<(), TagError> {
        payload(self)
            .and_then(|kind| Ok(sequence.count(kind)?))
            .map_err(|error| error.under_index(sequence.count))
    }

    #[inline]
    pub(super) fn close_sequence(&mut self, sequence: &Sequence) -> Result<u8, ErrorKind> {
        ErrorKind::ensure_at_most(sequence.count, i32::MAX as usize, "elements")?;
        let mut head = &mut self.out[sequence.start..];
        if sequence.kind == kind::LIST {
            head[0] = sequence.element;
            head = &mut head[1..];
        }
        head[..4].copy_from_slice(&(sequence.count as i32).to_be_bytes());
        self.depth -= 1;
        Ok(sequence.kind)
    }
}

const ABSENT: &str = "only an entry of a compound can be absent";

impl Sequence {
    /// Takes note of an element that has been written.
    #[inline]
    pub(super) fn count(&mut self, kind: u8) -> Verdict {
        ErrorKind::ensure(kind != kind::END, ABSENT)?;
        if self.element == kind::END {
            self.element = kind;
        }
        ErrorKind::ensure(
            kind == self.element,
            "the elements of a list or an array have one type",
        )?;
        self.count += 1;
        Ok(())
    }
}
