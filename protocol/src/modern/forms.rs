//! Forms that let one type serve protocols whose layouts differ.

use super::Uuid;
use crate::wire::{Flagged, Parsed, Sink, Trace, Verdict, When};
use crate::{ErrorKind, Layout};

/// A field that only some protocols send. The others imply a value, and cannot send another.
#[derive(Clone, Copy)]
pub(super) struct Implied<T> {
    is_sent: bool,
    value: T,
}

impl<T> Implied<T> {
    pub(super) const fn unless(is_sent: bool, value: T) -> Self {
        Self { is_sent, value }
    }
}

macro_rules! implied {
    ($($ty:ty),*) => {$(
        impl<'a> Layout<'a, Implied<$ty>> for $ty {
            #[inline]
            fn parse(input: &'a [u8], form: Implied<$ty>, trace: &mut impl Trace) -> Parsed<'a, Self> {
                match form.is_sent {
                    true => Self::parse(input, (), trace),
                    false => Ok((input, form.value)),
                }
            }

            #[inline]
            fn write(&self, out: &mut impl Sink, form: Implied<$ty>) -> Verdict {
                match form.is_sent {
                    true => self.write(out, ()),
                    false => ErrorKind::ensure(*self == form.value, "this protocol cannot send that value"),
                }
            }
        }
    )*};
}

implied!(bool, Uuid);

/// [`Flagged`] if the condition holds. Otherwise the value must be there.
#[derive(Clone, Copy)]
pub(super) struct FlaggedIf<F>(pub(super) bool, pub(super) F);

impl<'a, F: Copy, T: Layout<'a, F>> Layout<'a, FlaggedIf<F>> for Option<T> {
    fn parse(input: &'a [u8], form: FlaggedIf<F>, trace: &mut impl Trace) -> Parsed<'a, Self> {
        match form {
            FlaggedIf(true, form) => Self::parse(input, Flagged(form), trace),
            FlaggedIf(false, form) => Self::parse(input, When(true, form), trace),
        }
    }

    fn write(&self, out: &mut impl Sink, form: FlaggedIf<F>) -> Verdict {
        match form {
            FlaggedIf(true, form) => self.write(out, Flagged(form)),
            FlaggedIf(false, form) => self.write(out, When(true, form)),
        }
    }
}
