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

    /// Starts to watch what is written.
    fn watch(&mut self) -> Run;

    /// What has been written since `watch` gave `start`.
    fn watched(&mut self, start: Run) -> Run;

    /// The count, if that is all that it keeps.
    #[inline]
    fn count(&mut self) -> Option<&mut usize> {
        None
    }

    /// A field starts here.
    #[inline]
    fn begin(&mut self, _step: Step) -> Mark {
        Mark::default()
    }

    /// That field has been written.
    #[inline]
    fn end(&mut self, _mark: Mark) {}
}

/// As much as a list needs to know of the bytes of an element.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub(super) size: usize,
    pub(super) first: Option<u8>,
}

impl Run {
    #[inline]
    fn of(bytes: &[u8]) -> Self {
        let (size, first) = (bytes.len(), bytes.first().copied());
        Self { size, first }
    }

    #[inline]
    fn then(self, next: Self) -> Self {
        let (size, first) = (self.size + next.size, self.first.or(next.first));
        Self { size, first }
    }
}

/// `watch` and `watched`, for a sink that keeps the given bytes.
macro_rules! watches {
    (|$sink:ident| $bytes:expr) => {
        #[inline]
        fn watch(&mut self) -> Run {
            let ($sink, first) = (self, None);
            Run {
                size: $bytes.len(),
                first,
            }
        }

        #[inline]
        fn watched(&mut self, start: Run) -> Run {
            let $sink = self;
            Run::of($bytes.get(start.size..).unwrap_or_default())
        }
    };
}

/// Takes the bytes of a [`Layout`]. Its methods mirror those of [`Trace`](super::Trace).
pub trait Sink: Hooks {
    /// Writes `bytes` as they are.
    #[inline]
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
    #[inline]
    fn enter(&mut self, name: &'static str) -> Mark {
        self.begin(Step::Name(name))
    }

    /// The second half of [`nest`](Self::nest).
    #[doc(hidden)]
    #[inline]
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

    /// The bytes past `position`.
    fn written_since(&mut self, position: usize) -> &mut [u8];
}

macro_rules! buffers {
    ($($buffer:ty),*) => {$(
        impl Hooks for $buffer {
            const BATCHES: bool = true;
            outermost!();
            watches!(|buffer| buffer);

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

            #[inline]
            fn written_since(&mut self, position: usize) -> &mut [u8] {
                &mut self[position..]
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

    #[inline]
    fn watch(&mut self) -> Run {
        self.outermost.watch()
    }

    #[inline]
    fn watched(&mut self, start: Run) -> Run {
        self.outermost.watched(start)
    }

    #[inline]
    fn count(&mut self) -> Option<&mut usize> {
        self.outermost.count()
    }

    #[inline]
    fn begin(&mut self, step: Step) -> Mark {
        self.outermost.begin(step)
    }

    #[inline]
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
    watches!(|batch| batch.bytes[..batch.len]);

    #[inline(always)]
    fn append(&mut self, bytes: &[u8]) {
        self.bytes[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }
}

/// Its size is that of all the bytes, and its first byte that since the last watch began.
#[derive(Default)]
pub(super) struct Counter(Run);

impl Counter {
    #[inline]
    pub(super) fn measure<'a, F: Copy>(
        value: &impl Layout<'a, F>,
        form: F,
        depth: usize,
    ) -> Result<usize, ErrorKind> {
        let outermost = &mut Self::default();
        value.write(&mut Within { outermost, depth }, form)?;
        Ok(outermost.0.size)
    }
}

impl Hooks for Counter {
    outermost!();

    #[inline]
    fn count(&mut self) -> Option<&mut usize> {
        Some(&mut self.0.size)
    }

    #[inline(always)]
    fn append(&mut self, bytes: &[u8]) {
        self.0 = self.0.then(Run::of(bytes));
    }

    #[inline]
    fn watch(&mut self) -> Run {
        let first = self.0.first.take();
        Run { first, ..self.0 }
    }

    #[inline]
    fn watched(&mut self, start: Run) -> Run {
        let size = self.0.size - start.size;
        let run = Run { size, ..self.0 };
        self.0 = start.then(run);
        run
    }
}

struct Locator {
    written: Counter,
    field_start: usize,
    path: Path,
}

impl Hooks for Locator {
    outermost!();

    fn append(&mut self, bytes: &[u8]) {
        self.written.append(bytes);
    }

    fn watch(&mut self) -> Run {
        self.written.watch()
    }

    fn watched(&mut self, start: Run) -> Run {
        self.written.watched(start)
    }

    fn begin(&mut self, step: Step) -> Mark {
        let offset = core::mem::replace(&mut self.field_start, self.written.0.size);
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
        written: Counter::default(),
        field_start: 0,
        path: Path::named(T::NAME),
    };
    let kind = value.write(&mut locator, form).err().unwrap_or(IMPURE);
    Error::at(kind, locator.field_start, locator.path)
}
