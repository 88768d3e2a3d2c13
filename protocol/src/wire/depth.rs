//! How deep values nest. A type can hold itself only through a list or a box, so counting those
//! bounds the stack.

use super::ErrorKind;

/// The most lists, vectors, maps and boxes that may lie within one another, read or written.
pub const MAX_NESTING: usize = 128;

/// A trace or a sink, as seen from `depth` levels in. Where a layout does not recurse the depth
/// is a constant, and the compiler drops both it and its check.
pub struct Within<'o, T> {
    pub(super) outermost: &'o mut T,
    pub(super) depth: usize,
}

impl<T> Within<'_, T> {
    /// The view from one level further in.
    #[inline]
    pub(super) fn descend(mut self) -> Result<Self, ErrorKind> {
        self.depth += 1;
        ErrorKind::ensure_at_most(self.depth, MAX_NESTING, "levels of nesting")?;
        Ok(self)
    }
}

/// The members of either `Hooks` that give its depth, for a trace or a sink that is no [`Within`].
macro_rules! outermost {
    () => {
        type Outermost = Self;

        #[inline]
        fn level(&mut self) -> $crate::wire::depth::Within<'_, Self> {
            let (outermost, depth) = (self, 0);
            $crate::wire::depth::Within { outermost, depth }
        }
    };
}

/// The same members for a [`Within`] of a `T`.
macro_rules! within {
    () => {
        type Outermost = T;

        #[inline]
        fn level(&mut self) -> Within<'_, T> {
            let (outermost, depth) = (&mut *self.outermost, self.depth);
            Within { outermost, depth }
        }
    };
}

pub(super) use {outermost, within};
