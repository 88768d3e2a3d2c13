//! Forms that let one type serve protocols whose layouts differ.

use crate::wire::{Flagged, Parsed, Sink, Trace, Verdict, When};
use crate::{ErrorKind, Layout};

/// A field that only some protocols send. The others imply a value, and cannot send another.
#[derive(Clone, Copy)]
pub(super) struct Implied<T, F = ()> {
    is_sent: bool,
    value: T,
    form: F,
}

impl<T> Implied<T> {
    #[inline]
    pub(super) const fn unless(is_sent: bool, value: T) -> Self {
        Self {
            is_sent,
            value,
            form: (),
        }
    }
}

impl<T: Copy> Implied<T> {
    /// Where it is sent, it has this form.
    #[inline]
    pub(super) const fn sent_as<F>(self, form: F) -> Implied<T, F> {
        let Self { is_sent, value, .. } = self;
        Implied {
            is_sent,
            value,
            form,
        }
    }
}

macro_rules! implied {
    ($($ty:ty),*) => {$(
        impl<'a, F: Copy> Layout<'a, Implied<$ty, F>> for $ty
        where
            $ty: Layout<'a, F>,
        {
            #[inline]
            fn parse(input: &'a [u8], implied: Implied<$ty, F>, trace: &mut impl Trace) -> Parsed<'a, Self> {
                match implied.is_sent {
                    true => Self::parse(input, implied.form, trace),
                    false => Ok((input, implied.value)),
                }
            }

            #[inline]
            fn write(&self, out: &mut impl Sink, implied: Implied<$ty, F>) -> Verdict {
                match implied.is_sent {
                    true => self.write(out, implied.form),
                    false => ErrorKind::ensure(*self == implied.value, "this protocol cannot send that value"),
                }
            }
        }
    )*};
}

implied!(bool, i32, super::Uuid, super::Vec3, super::Relative);

/// [`Flagged`] in some protocols or packets, and in the others always there or never.
#[derive(Clone, Copy)]
pub(super) struct Maybe<F> {
    is_flagged: bool,
    otherwise: When<F>,
}

impl<F> Maybe<F> {
    pub(super) const fn flagged_or_present(is_flagged: bool, form: F) -> Self {
        Self {
            is_flagged,
            otherwise: When(true, form),
        }
    }

    pub(super) const fn flagged_or_absent(is_flagged: bool, form: F) -> Self {
        Self {
            is_flagged,
            otherwise: When(false, form),
        }
    }
}

impl<'a, F: Copy, T: Layout<'a, F>> Layout<'a, Maybe<F>> for Option<T> {
    fn parse(input: &'a [u8], form: Maybe<F>, trace: &mut impl Trace) -> Parsed<'a, Self> {
        match form.is_flagged {
            true => Self::parse(input, Flagged(form.otherwise.1), trace),
            false => Self::parse(input, form.otherwise, trace),
        }
    }

    fn write(&self, out: &mut impl Sink, form: Maybe<F>) -> Verdict {
        match form.is_flagged {
            true => self.write(out, Flagged(form.otherwise.1)),
            false => self.write(out, form.otherwise),
        }
    }
}

/// The layout of a packet whose fields changed places with some feature: the type, its fields as
/// both a pattern and an expression, and then each order with the fields' forms.
macro_rules! reordered {
    (
        $name:literal $ty:ty, $fields:tt;
        if $protocol:ident.has($feature:expr) { $($new:ident: $new_form:expr),* $(,)? }
        else { $($old:ident: $old_form:expr),* $(,)? }
    ) => {
        impl<'a> $crate::Layout<'a, Protocol> for $ty {
            const NAME: &'static str = $name;

            #[inline]
            fn parse(
                input: &'a [u8],
                $protocol: Protocol,
                trace: &mut impl $crate::wire::Trace,
            ) -> $crate::wire::Parsed<'a, Self> {
                if $protocol.has($feature) {
                    $(let (input, $new) = trace.field(stringify!($new), input, $new_form)?;)*
                    Ok((input, Self $fields))
                } else {
                    $(let (input, $old) = trace.field(stringify!($old), input, $old_form)?;)*
                    Ok((input, Self $fields))
                }
            }

            #[inline]
            fn write(&self, out: &mut impl $crate::wire::Sink, $protocol: Protocol) -> $crate::wire::Verdict {
                let Self $fields = self;
                if $protocol.has($feature) {
                    $(out.field(stringify!($new), $new, $new_form)?;)*
                } else {
                    $(out.field(stringify!($old), $old, $old_form)?;)*
                }
                Ok(())
            }
        }
    };
}
pub(super) use reordered;
