//! Where a layout writes: a buffer, a byte counter, or a search for the field that was refused.

use alloc::vec::Vec;

use bytes::BytesMut;

use super::{Error, ErrorKind, Layout, Verdict, layout::IMPURE, path::Path, trace::Step};

/// What the implementations of [`Sink`] differ in. It is unnameable outside the crate.
pub trait Hooks: Sized {
    fn append(&mut self, bytes: &[u8]);

    /// Runs `write`, which writes one field.
    #[inline(always)]
    fn step(&mut self, _step: Step, write: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        write(self)
    }
}

/// Takes the bytes of a [`Layout`]. Its methods mirror those of [`Trace`](super::Trace).
pub trait Sink: Hooks {
    /// Writes `bytes` as they are.
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        self.append(bytes);
    }

    /// Writes the field `name`. An empty name adds nothing to the path.
    #[inline(always)]
    fn field<'a, T: Layout<'a, F>, F: Copy>(
        &mut self,
        name: &'static str,
        value: &T,
        form: F,
    ) -> Verdict {
        self.checked_field(name, value, form, |_| Ok(()))
    }

    /// Writes the field `name`, and blames it if `check` fails.
    #[inline(always)]
    fn checked_field<'a, T: Layout<'a, F>, F: Copy>(
        &mut self,
        name: &'static str,
        value: &T,
        form: F,
        check: impl FnOnce(&T) -> Verdict,
    ) -> Verdict {
        self.nest(
            name,
            #[inline(always)]
            |out| {
                check(value)?;
                value.write(out, form)
            },
        )
    }

    /// Runs `write` as the field `name`.
    #[inline(always)]
    fn nest(&mut self, name: &'static str, write: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        if name.is_empty() {
            write(self)
        } else {
            self.step(Step::Name(name), write)
        }
    }

    /// Runs `write` as element `index` of a list.
    #[inline(always)]
    fn element(&mut self, index: usize, write: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        self.step(Step::Index(index), write)
    }
}

impl<T: Hooks> Sink for T {}

/// What [`Encode`](super::Encode) appends to: a `Vec<u8>` or a [`BytesMut`].
pub trait Buffer: Sink + AsMut<[u8]> {
    /// The number of bytes held.
    fn position(&self) -> usize;

    /// Drops the bytes past `position`.
    fn rewind(&mut self, position: usize);
}

macro_rules! buffers {
    ($($buffer:ty),*) => {$(
        impl Hooks for $buffer {
            #[inline(always)]
            fn append(&mut self, bytes: &[u8]) {
                self.extend_from_slice(bytes);
            }
        }

        impl Buffer for $buffer {
            #[inline]
            fn position(&self) -> usize {
                self.len()
            }

            #[inline]
            fn rewind(&mut self, position: usize) {
                self.truncate(position);
            }
        }
    )*};
}

buffers!(Vec<u8>, BytesMut);

pub(super) struct Counter(usize);

impl Counter {
    #[inline]
    pub(super) fn measure<'a, F: Copy>(
        value: &impl Layout<'a, F>,
        form: F,
    ) -> Result<usize, ErrorKind> {
        let mut counter = Self(0);
        value.write(&mut counter, form).map(|()| counter.0)
    }
}

impl Hooks for Counter {
    #[inline(always)]
    fn append(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }
}

struct Locator {
    written: usize,
    field_start: usize,
    path: Path,
}

impl Hooks for Locator {
    fn append(&mut self, bytes: &[u8]) {
        self.written += bytes.len();
    }

    #[inline(never)]
    fn step(&mut self, step: Step, write: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        let outer_start = core::mem::replace(&mut self.field_start, self.written);
        let outer_path = self.path.push(step);
        write(self)?;
        self.path.truncate(outer_path);
        self.field_start = outer_start;
        Ok(())
    }
}

/// The fast pass keeps no names or offsets, so a refused value is written once more to find them.
#[cold]
#[inline(never)]
pub(super) fn explain<'a, T: Layout<'a, F>, F: Copy>(value: &T, form: F) -> Error {
    let mut locator = Locator {
        written: 0,
        field_start: 0,
        path: Path::named(T::NAME),
    };
    let kind = value.write(&mut locator, form).err().unwrap_or(IMPURE);
    Error::at(kind, locator.field_start, locator.path)
}
