//! Fields that may be absent.

use super::{ErrorKind, Layout, Parsed, Sink, Trace, Verdict};

/// Present, in the form `F`, exactly if the condition holds. Nothing on the wire marks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct When<F>(pub bool, pub F);

impl<'a, F: Copy, T: Layout<'a, F>> Layout<'a, When<F>> for Option<T> {
    #[inline]
    fn parse(
        input: &'a [u8],
        When(present, form): When<F>,
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        if !present {
            return Ok((input, None));
        }
        let (rest, value) = T::parse(input, form, trace)?;
        Ok((rest, Some(value)))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, When(present, form): When<F>) -> Verdict {
        match self {
            Some(value) if present => value.write(out, form),
            Some(_) => Err(ErrorKind::Invalid {
                reason: "a value where the layout has no place for it",
            }),
            None => ErrorKind::ensure(!present, "no value where the layout needs one"),
        }
    }
}

/// A boolean and then, if it is true, the value in the form `F`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flagged<F>(pub F);

impl<'a, F: Copy, T: Layout<'a, F>> Layout<'a, Flagged<F>> for Option<T> {
    #[inline]
    fn parse(
        input: &'a [u8],
        Flagged(form): Flagged<F>,
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        let (input, present) = bool::parse(input, (), trace)?;
        trace.seek(input);
        Self::parse(input, When(present, form), trace)
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, Flagged(form): Flagged<F>) -> Verdict {
        self.is_some().write(out, ())?;
        self.write(out, When(self.is_some(), form))
    }
}

forms!([T: Layout<'a>] Option<T>, |_: ()| Flagged(()););
