//! The ways in which a run of bytes or elements gives its length.

use super::{ErrorKind, Layout, Parsed, Quiet, Sink, Trace, VarInt, Verdict, sink::Counter, take};

/// A form that gives a length. `unit` is what an error says is counted, such as `"bytes"`.
pub trait Length: Copy {
    /// Whether the contents fill the message, so that elements cannot be counted in advance.
    const RUNS_TO_END: bool = false;

    /// Reads the length. It is not yet known to fit the input.
    fn parse_length<'a>(self, input: &'a [u8], unit: &'static str) -> Parsed<'a, usize>;

    /// Writes the length, or refuses one that does not fit.
    fn write_length(self, length: usize, out: &mut impl Sink, unit: &'static str) -> Verdict;

    /// Reads a length, and that many bytes.
    #[inline]
    fn parse_bytes(self, input: &[u8]) -> Parsed<'_, &[u8]> {
        let (input, length) = self.parse_length(input, "bytes")?;
        take(input, length)
    }

    /// Writes the length of `bytes`, and then them.
    #[inline]
    fn write_bytes(self, bytes: &[u8], out: &mut impl Sink) -> Verdict {
        self.write_length(bytes.len(), out, "bytes")?;
        out.put(bytes);
        Ok(())
    }

    /// Reads a length, and a value that fills exactly that many bytes.
    #[inline]
    fn parse_within<'a, T: Layout<'a, F>, F: Copy>(
        self,
        input: &'a [u8],
        form: F,
        trace: &mut impl Trace,
    ) -> Parsed<'a, T> {
        let (rest, bytes) = self.parse_bytes(input)?;
        trace.seek(bytes);
        Ok((rest, trace.whole(bytes, form)?))
    }

    /// Writes the size of `value`, and then it.
    #[inline]
    fn write_within<'a, F: Copy>(
        self,
        value: &impl Layout<'a, F>,
        out: &mut impl Sink,
        form: F,
    ) -> Verdict {
        let size = Counter::measure(value, form, out.level().depth);
        // A value that cannot be measured is refused below, where its field is known.
        self.write_length(size.unwrap_or(0), out, "bytes")?;
        match out.count() {
            // Counting it again would double the work at each level of a recursive type.
            Some(count) => size.map(|size| *count += size),
            None => value.write(out, form),
        }
    }
}

macro_rules! prefixes {
    ($($name:ident: $int:ty, $form:expr;)*) => {$(
        impl Length for $name {
            #[inline]
            fn parse_length<'a>(self, input: &'a [u8], _: &'static str) -> Parsed<'a, usize> {
                let (rest, length) = <$int>::parse(input, $form, &mut Quiet)?;
                let found = i32::from(length);
                Ok((rest, usize::try_from(found).map_err(|_| ErrorKind::NegativeLength { found })?))
            }

            #[inline]
            fn write_length(self, length: usize, out: &mut impl Sink, unit: &'static str) -> Verdict {
                ErrorKind::ensure_at_most(length, <$int>::MAX as usize, unit)?;
                (length as $int).write(out, $form)
            }
        }
    )*};
}

prefixes! {
    U8: u8, ();
    I16: i16, ();
    U16: u16, ();
    I32: i32, ();
    VarInt: i32, VarInt;
}

/// A length in one unsigned byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct U8;

/// A length in a signed short. A negative one is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct I16;

/// A length in an unsigned short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct U16;

/// A length in a signed int. A negative one is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct I32;

/// A length that is not on the wire here: the format or an earlier field gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exactly(pub usize);

impl Length for Exactly {
    #[inline]
    fn parse_length<'a>(self, input: &'a [u8], _: &'static str) -> Parsed<'a, usize> {
        Ok((input, self.0))
    }

    #[inline]
    fn write_length(self, length: usize, _: &mut impl Sink, _: &'static str) -> Verdict {
        ErrorKind::ensure_equal(length as i64, self.0 as i64)
    }
}

/// All the bytes or elements up to the end of the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rest;

impl Length for Rest {
    const RUNS_TO_END: bool = true;

    #[inline]
    fn parse_length<'a>(self, input: &'a [u8], _: &'static str) -> Parsed<'a, usize> {
        Ok((input, input.len()))
    }

    #[inline]
    fn write_length(self, _: usize, _: &mut impl Sink, _: &'static str) -> Verdict {
        Ok(())
    }
}

/// Another [`Length`] under a limit, which is checked before the contents are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AtMost<L>(pub usize, pub L);

impl<L: Length> Length for AtMost<L> {
    const RUNS_TO_END: bool = L::RUNS_TO_END;

    #[inline]
    fn parse_length<'a>(self, input: &'a [u8], unit: &'static str) -> Parsed<'a, usize> {
        let (rest, length) = self.1.parse_length(input, unit)?;
        ErrorKind::ensure_at_most(length, self.0, unit)?;
        Ok((rest, length))
    }

    #[inline]
    fn write_length(self, length: usize, out: &mut impl Sink, unit: &'static str) -> Verdict {
        ErrorKind::ensure_at_most(length, self.0, unit)?;
        self.1.write_length(length, out, unit)
    }
}
