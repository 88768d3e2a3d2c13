//! Forms that stand for others, and the form of a derived field.

use super::{Layout, Parsed, Sink, Trace, Verdict};

/// Gives a type a form that is short for one that it has.
macro_rules! forms {
    ($([$($generics:tt)*] $ty:ty $(where [$($bounds:tt)*])?, |$name:tt: $form:ty| $full:expr;)*) => {$(
        impl<'a, $($generics)*> $crate::Layout<'a, $form> for $ty $(where $($bounds)*)? {
            #[inline(always)]
            fn parse(
                input: &'a [u8],
                $name: $form,
                trace: &mut impl $crate::wire::Trace,
            ) -> $crate::wire::Parsed<'a, Self> {
                <Self as $crate::Layout<'a, _>>::parse(input, $full, trace)
            }

            #[inline]
            fn write(&self, out: &mut impl $crate::wire::Sink, $name: $form) -> $crate::wire::Verdict {
                <Self as $crate::Layout<'a, _>>::write(self, out, $full)
            }

            #[inline]
            fn fixed_size($name: $form) -> Option<usize> {
                <Self as $crate::Layout<'a, _>>::fixed_size($full)
            }
        }
    )*};
}

/// A field's form. Derived code reaches a field only through [`of`](Self::of), so a form that does
/// not suit it breaks one bound in one place, which the compiler reports once.
#[doc(hidden)]
pub struct Form<F>(pub F);

impl<F: Copy> Form<F> {
    #[inline]
    pub fn of<'a, T: Layout<'a, F>>(self) -> impl FieldLayout<'a, T> {
        self
    }
}

/// A [`Layout`] with its form.
#[doc(hidden)]
pub trait FieldLayout<'a, T> {
    fn parse(self, input: &'a [u8], trace: &mut impl Trace) -> Parsed<'a, T>;

    fn write(self, value: &T, out: &mut impl Sink) -> Verdict;

    fn fixed_size(self) -> Option<usize>;
}

impl<'a, T: Layout<'a, F>, F: Copy> FieldLayout<'a, T> for Form<F> {
    #[inline(always)]
    fn parse(self, input: &'a [u8], trace: &mut impl Trace) -> Parsed<'a, T> {
        T::parse(input, self.0, trace)
    }

    #[inline(always)]
    fn write(self, value: &T, out: &mut impl Sink) -> Verdict {
        value.write(out, self.0)
    }

    #[inline]
    fn fixed_size(self) -> Option<usize> {
        T::fixed_size(self.0)
    }
}
