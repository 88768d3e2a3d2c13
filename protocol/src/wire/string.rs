//! The UTF-8 strings of OSL and of modern versions.

use alloc::{borrow::Cow, string::String};

use super::{
    AtMost, ErrorKind, Layout, Length, Parsed, Sink, Trace, VarInt, Verdict, text::UTF16_UNITS,
};

/// A VarInt count of bytes, and UTF-8.
///
/// Malformed UTF-8, which Java turns into U+FFFD, is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Utf8 {
    max_units: usize,
    max_bytes: usize,
}

pub(super) const NOT_UTF8: &str = "text is not UTF-8";

impl Utf8 {
    /// OSL's string: its reader takes 32,767 UTF-16 units in up to 131,068 bytes.
    pub const OSL: Self = Self {
        max_units: 32_767,
        max_bytes: 131_068,
    };

    /// The game's string where it gives no other limit.
    const GAME: Self = Self::at_most(32_767);

    /// The game's `String(n)`: at most `units` UTF-16 units, in up to three times as many bytes.
    pub const fn at_most(units: usize) -> Self {
        Self {
            max_units: units,
            max_bytes: units.saturating_mul(3),
        }
    }

    /// Reads a string as a plain `&str`.
    #[inline(always)]
    pub fn parse_str(self, input: &[u8]) -> Parsed<'_, &str> {
        let (rest, bytes) = AtMost(self.max_bytes, VarInt).parse_bytes(input)?;
        let text = str::from_utf8(bytes).map_err(|_| ErrorKind::Lossy { reason: NOT_UTF8 })?;
        self.check_units(text)?;
        Ok((rest, text))
    }

    /// Writes a plain `&str`.
    #[inline]
    pub fn write_str(self, text: &str, out: &mut impl Sink) -> Verdict {
        // No unit takes over three bytes, so this keeps the byte limit too.
        self.check_units(text)?;
        VarInt.write_bytes(text.as_bytes(), out)
    }

    #[inline]
    fn check_units(self, text: &str) -> Verdict {
        if text.len() <= self.max_units {
            return Ok(());
        }
        ErrorKind::ensure_at_most(count_units(text), self.max_units, UTF16_UNITS)
    }
}

#[cold]
fn count_units(text: &str) -> usize {
    text.encode_utf16().count()
}

macro_rules! strings {
    ($($ty:ty),*) => {$(
        impl<'a> Layout<'a, Utf8> for $ty {
            #[inline]
            fn parse(input: &'a [u8], form: Utf8, _: &mut impl Trace) -> Parsed<'a, Self> {
                let (rest, text) = form.parse_str(input)?;
                Ok((rest, text.into()))
            }

            #[inline]
            fn write(&self, out: &mut impl Sink, form: Utf8) -> Verdict {
                form.write_str(self, out)
            }
        }

        forms!([] $ty, |_: ()| Utf8::GAME;);
    )*};
}

strings!(&'a str, Cow<'a, str>, String);
