//! Watching a parser at work.
//!
//! One `parse` function serves three ends, by the [`Trace`] it is given: [`Quiet`] compiles to
//! nothing, [`Locator`] finds field names and offsets, and `Resume` lets a stream decoder carry on
//! where the bytes ran out.

use core::ops::Range;

use super::depth::{Within, outermost, within};
use super::{
    Error, ErrorKind, Layout, Parsed, Verdict, layout::discard, nbt::Walk, path::Path,
    resume::Progress, take,
};

/// One part of a field's path.
#[derive(Clone, Copy)]
pub enum Step<'n> {
    Name(&'n str),
    Index(usize),
}

/// What leaving a field goes back to.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub(super) path: usize,
    pub(super) offset: usize,
}

/// What the implementations of [`Trace`] differ in. It is unnameable outside the crate.
pub trait Hooks: Sized {
    /// Whether to visit each field even where a size check could stand for several.
    const EVERY_FIELD: bool = false;

    /// The same, without the lists around it.
    type Outermost: Hooks;

    fn level(&mut self) -> Within<'_, Self::Outermost>;

    /// A field starts at the front of `input`.
    #[inline]
    fn begin(&mut self, _step: Step, _input: &[u8]) -> Mark {
        Mark::default()
    }

    /// That field has been read, and `rest` follows it.
    #[inline]
    fn end(&mut self, _mark: Mark, _rest: &[u8]) {}

    /// Moves the offset that an error would report to the front of `input`.
    #[inline]
    fn seek(&mut self, _input: &[u8]) {}

    /// How much of the list at the front of `list` an earlier attempt has checked.
    #[inline]
    fn recall(&mut self, _list: &[u8]) -> Progress {
        Progress::default()
    }

    #[inline]
    fn remember(&mut self, _list: &[u8], _progress: Progress) {}

    /// The walk that an earlier attempt began through the NBT at the front of `tag`.
    #[inline]
    fn walk(&mut self, _tag: &[u8]) -> Option<&mut Walk> {
        None
    }
}

/// What a parser tells about its fields. A [`Layout`] passes it on to its parts.
pub trait Trace: Hooks {
    /// Reads the field `name`. An empty name adds nothing to the path.
    #[inline(always)]
    fn field<'a, T: Layout<'a, F>, F: Copy>(
        &mut self,
        name: &'static str,
        input: &'a [u8],
        form: F,
    ) -> Parsed<'a, T> {
        self.checked_field(name, input, form, |_| Ok(()))
    }

    /// Reads the field `name`, and blames it if `check` fails.
    #[inline(always)]
    fn checked_field<'a, T: Layout<'a, F>, F: Copy>(
        &mut self,
        name: &'static str,
        input: &'a [u8],
        form: F,
        check: impl FnOnce(&T) -> Verdict,
    ) -> Parsed<'a, T> {
        let mark = self.enter(name, input);
        let (rest, value) = T::parse(input, form, self)?;
        check(&value).map_err(|kind| self.blame(input, kind))?;
        self.leave(mark, rest);
        Ok((rest, value))
    }

    /// Runs `parse` as the field `name`, which starts at the front of `input`.
    #[inline(always)]
    fn nest<'a, T>(
        &mut self,
        name: &'static str,
        input: &'a [u8],
        parse: impl FnOnce(&mut Self) -> Parsed<'a, T>,
    ) -> Parsed<'a, T> {
        let mark = self.enter(name, input);
        let (rest, value) = parse(self)?;
        self.leave(mark, rest);
        Ok((rest, value))
    }

    /// The first half of [`nest`](Self::nest).
    #[doc(hidden)]
    #[inline]
    fn enter(&mut self, name: &'static str, input: &[u8]) -> Mark {
        self.begin(Step::Name(name), input)
    }

    /// The second half of [`nest`](Self::nest).
    #[doc(hidden)]
    #[inline]
    fn leave(&mut self, mark: Mark, rest: &[u8]) {
        self.end(mark, rest);
    }

    /// Runs `parse` as element `index` of a list.
    #[inline(always)]
    fn element<'a, T>(
        &mut self,
        index: usize,
        input: &'a [u8],
        parse: impl FnOnce(&mut Self) -> Parsed<'a, T>,
    ) -> Parsed<'a, T> {
        let mark = self.begin(Step::Index(index), input);
        let (rest, value) = parse(self)?;
        self.end(mark, rest);
        Ok((rest, value))
    }

    /// Reads a value that fills `bytes`, a part of the input whose length was given in advance.
    #[inline(always)]
    fn whole<'a, T: Layout<'a, F>, F: Copy>(
        &mut self,
        bytes: &'a [u8],
        form: F,
    ) -> Result<T, ErrorKind> {
        let (rest, value) = T::parse(bytes, form, self)?;
        if rest.is_empty() {
            return Ok(value);
        }
        discard(value);
        Err(self
            .blame(rest, ErrorKind::TrailingBytes { count: rest.len() })
            .into())
    }

    /// Fails, blaming the bytes at the front of `at`.
    #[inline]
    fn refuse<'a, T>(&mut self, at: &[u8], kind: ErrorKind) -> Parsed<'a, T> {
        Err(self.blame(at, kind))
    }

    /// The error that [`refuse`](Self::refuse) fails with.
    #[doc(hidden)]
    #[inline]
    fn blame(&mut self, at: &[u8], kind: ErrorKind) -> nom::Err<ErrorKind> {
        core::hint::cold_path();
        self.seek(at);
        kind.into()
    }

    /// Checks once that `size` bytes are there, so that the compiler drops each field's own check.
    #[inline]
    fn require<'a>(&mut self, input: &'a [u8], size: Option<usize>) -> Parsed<'a, ()> {
        if !Self::EVERY_FIELD
            && let Some(size) = size
        {
            take(input, size)?;
        }
        Ok((input, ()))
    }
}

impl<T: Hooks> Trace for T {}

/// The [`Trace`] that keeps nothing and costs nothing.
#[derive(Clone, Copy, Debug)]
pub struct Quiet;

impl Hooks for Quiet {
    outermost!();
}

impl<T: Hooks> Hooks for Within<'_, T> {
    const EVERY_FIELD: bool = T::EVERY_FIELD;
    within!();

    #[inline]
    fn begin(&mut self, step: Step, input: &[u8]) -> Mark {
        self.outermost.begin(step, input)
    }

    #[inline]
    fn end(&mut self, mark: Mark, rest: &[u8]) {
        self.outermost.end(mark, rest);
    }

    #[inline]
    fn seek(&mut self, input: &[u8]) {
        self.outermost.seek(input);
    }

    #[inline]
    fn recall(&mut self, list: &[u8]) -> Progress {
        self.outermost.recall(list)
    }

    #[inline]
    fn remember(&mut self, list: &[u8], progress: Progress) {
        self.outermost.remember(list, progress);
    }

    #[inline]
    fn walk(&mut self, tag: &[u8]) -> Option<&mut Walk> {
        self.outermost.walk(tag)
    }
}

/// The bytes of one field, from [`Decode::decode_traced`](super::Decode::decode_traced).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldRange<'p> {
    /// Such as `spawn_mob.tracker[1].value`.
    pub path: &'p str,
    /// Counted from the start of the message.
    pub bytes: Range<usize>,
}

/// Follows the path and the offset of the field being read.
pub(super) struct Locator<'v> {
    /// Offsets come from addresses, since a bounded sub-slice does not end where the input does.
    start_address: usize,
    offset: usize,
    path: Path,
    visit: &'v mut dyn FnMut(FieldRange<'_>),
}

impl<'v> Locator<'v> {
    pub(super) fn new(
        name: &'static str,
        input: &[u8],
        visit: &'v mut dyn FnMut(FieldRange<'_>),
    ) -> Self {
        let path = Path::named(name);
        Self {
            start_address: input.as_ptr().addr(),
            offset: 0,
            path,
            visit,
        }
    }

    pub(super) fn error(&self, kind: ErrorKind) -> Error {
        Error::at(kind, self.offset, self.path)
    }
}

impl Hooks for Locator<'_> {
    const EVERY_FIELD: bool = true;
    outermost!();

    fn begin(&mut self, step: Step, input: &[u8]) -> Mark {
        self.seek(input);
        Mark {
            path: self.path.push(step),
            offset: self.offset,
        }
    }

    fn end(&mut self, mark: Mark, rest: &[u8]) {
        self.seek(rest);
        // A field with no name, or past the path's capacity, is the one around it over again.
        if self.path.len() > mark.path {
            (self.visit)(FieldRange {
                path: self.path.as_str(),
                bytes: mark.offset..self.offset,
            });
        }
        self.path.truncate(mark.path);
    }

    #[inline(never)]
    fn seek(&mut self, input: &[u8]) {
        self.offset = input.as_ptr().addr().saturating_sub(self.start_address);
    }
}
