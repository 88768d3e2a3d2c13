//! Where a layout writes: a buffer, a byte counter, or a search for the field that was refused.

use alloc::vec::Vec;

use bytes::BytesMut;

use super::{
    Error, ErrorKind, Layout, Verdict,
    depth::{Within, outermost, within},
    layout::IMPURE,
    path::Path,
    trace::{Mark, Step},
};

/// What the implementations of [`Sink`] differ in. It is unnameable outside the crate.
pub trait Hooks: Sized {
    /// Whether one append costs less than several.
    const BATCHES: bool = false;

    /// The same, without the lists around it.
    type Outermost: Hooks;

    fn level(&mut self) -> Within<'_, Self::Outermost>;

    fn append(&mut self, bytes: &[u8]);

    /// The count, if that is all that it keeps.
    #[inline(always)]
    fn count(&mut self) -> Option<&mut usize> {
        None
    }

    /// A field starts here.
    #[inline(always)]
    fn begin(&mut self, _step: Step) -> Mark {
        Mark::default()
    }

    /// That field has been written.
    #[inline(always)]
    fn end(&mut self, _mark: Mark) {}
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
        let mark = self.enter(name);
        check(value)?;
        value.write(self, form)?;
        self.leave(mark);
        Ok(())
    }

    /// Runs `write` as the field `name`.
    #[inline(always)]
    fn nest(&mut self, name: &'static str, write: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        let mark = self.enter(name);
        write(self).map(|()| self.leave(mark))
    }

    /// The first half of [`nest`](Self::nest).
    #[doc(hidden)]
    #[inline(always)]
    fn enter(&mut self, name: &'static str) -> Mark {
        self.begin(Step::Name(name))
    }

    /// The second half of [`nest`](Self::nest).
    #[doc(hidden)]
    #[inline(always)]
    fn leave(&mut self, mark: Mark) {
        self.end(mark);
    }

    /// Runs `write` on the stack and appends the result, if its fixed `size` makes that worth while.
    #[doc(hidden)]
    #[inline(always)]
    fn batch(
        &mut self,
        size: Option<usize>,
        write: impl FnOnce(&mut Batch) -> Verdict,
    ) -> Option<Verdict> {
        if !Self::BATCHES || size? > Batch::CAPACITY {
            return None;
        }
        let mut batch = Batch {
            bytes: [0; Batch::CAPACITY],
            len: 0,
        };
        let verdict = write(&mut batch);
        self.append(&batch.bytes[..batch.len]);
        Some(verdict)
    }

    /// Runs `write` as element `index` of a list.
    #[inline(always)]
    fn element(&mut self, index: usize, write: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        let mark = self.begin(Step::Index(index));
        write(self).map(|()| self.end(mark))
    }
}

impl<T: Hooks> Sink for T {}

/// What [`Encode`](super::Encode) appends to: a `Vec<u8>` or a [`BytesMut`].
pub trait Buffer: Sink {
    /// The number of bytes held.
    fn position(&self) -> usize;

    /// Drops the bytes past `position`.
    fn rewind(&mut self, position: usize);
}

macro_rules! buffers {
    ($($buffer:ty),*) => {$(
        impl Hooks for $buffer {
            const BATCHES: bool = true;
            outermost!();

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

impl<T: Hooks> Hooks for Within<'_, T> {
    const BATCHES: bool = T::BATCHES;
    within!();

    #[inline(always)]
    fn append(&mut self, bytes: &[u8]) {
        self.outermost.append(bytes);
    }

    #[inline(always)]
    fn count(&mut self) -> Option<&mut usize> {
        self.outermost.count()
    }

    #[inline(always)]
    fn begin(&mut self, step: Step) -> Mark {
        self.outermost.begin(step)
    }

    #[inline(always)]
    fn end(&mut self, mark: Mark) {
        self.outermost.end(mark);
    }
}

/// The fields of a small value, gathered where the compiler can keep them in registers.
pub struct Batch {
    bytes: [u8; Self::CAPACITY],
    len: usize,
}

impl Batch {
    const CAPACITY: usize = 48;
}

impl Hooks for Batch {
    outermost!();

    #[inline(always)]
    fn append(&mut self, bytes: &[u8]) {
        self.bytes[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }
}

pub(super) struct Counter(usize);

impl Counter {
    #[inline]
    pub(super) fn measure<'a, F: Copy>(
        value: &impl Layout<'a, F>,
        form: F,
        depth: usize,
    ) -> Result<usize, ErrorKind> {
        let outermost = &mut Self(0);
        value.write(&mut Within { outermost, depth }, form)?;
        Ok(outermost.0)
    }
}

impl Hooks for Counter {
    outermost!();

    #[inline(always)]
    fn count(&mut self) -> Option<&mut usize> {
        Some(&mut self.0)
    }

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
    outermost!();

    fn append(&mut self, bytes: &[u8]) {
        self.written += bytes.len();
    }

    fn begin(&mut self, step: Step) -> Mark {
        let offset = core::mem::replace(&mut self.field_start, self.written);
        Mark {
            path: self.path.push(step),
            offset,
        }
    }

    fn end(&mut self, mark: Mark) {
        self.path.truncate(mark.path);
        self.field_start = mark.offset;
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
