//! Java strings: runs of UTF-16 units that need not be Unicode text.

use alloc::{borrow::Cow, string::String, vec::Vec};
use core::fmt::{self, Write};

use super::{
    AtMost, ErrorKind, I16, Layout, Length, Parsed, Sink, Trace, U16, Verdict, mutf8, take,
};
use crate::IntoOwned;

/// A Java string. It stays in its wire encoding until asked for, and keeps unpaired surrogates.
///
/// Two texts are equal if their UTF-16 units are, whatever their encodings. `Display` and
/// [`chars`](Self::chars) show an unpaired surrogate as U+FFFD.
///
/// ```
/// use mobwire::wire::{Text, Utf16};
/// use mobwire::{Decode, Encode};
///
/// let bytes = Text::from("§😀").to_vec_with(Utf16(64))?;
/// assert_eq!(bytes, [0, 3, 0x00, 0xa7, 0xd8, 0x3d, 0xde, 0x00]);
/// assert_eq!(Text::decode_with(&bytes, Utf16(64))?, "§😀");
/// # Ok::<(), mobwire::Error>(())
/// ```
#[derive(Clone)]
pub struct Text<'a>(Spelling<'a>);

/// Bytes that are well formed in their encoding. With no field for that, a text takes three words,
/// and a Beta packet stays small enough to be moved without a call.
#[derive(Clone)]
enum Spelling<'a> {
    Utf8(&'a [u8]),
    Utf16(&'a [u8]),
    ModifiedUtf8(&'a [u8]),
    /// The bytes, and then their [`Encoding`] as one more.
    Owned(Vec<u8>),
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16,
    ModifiedUtf8,
}

impl Encoding {
    const ALL: [Self; 3] = [Self::Utf8, Self::Utf16, Self::ModifiedUtf8];
}

impl<'a> Text<'a> {
    /// Borrows `text`.
    #[inline]
    pub const fn new(text: &'a str) -> Self {
        Self(Spelling::Utf8(text.as_bytes()))
    }

    #[inline]
    const fn borrowing(encoding: Encoding, bytes: &'a [u8]) -> Self {
        Self(match encoding {
            Encoding::Utf8 => Spelling::Utf8(bytes),
            Encoding::Utf16 => Spelling::Utf16(bytes),
            Encoding::ModifiedUtf8 => Spelling::ModifiedUtf8(bytes),
        })
    }

    fn owning(encoding: Encoding, bytes: &[u8]) -> Self {
        Self(Spelling::Owned([bytes, &[encoding as u8]].concat()))
    }

    #[inline]
    fn spelling(&self) -> (Encoding, &[u8]) {
        match self.0 {
            Spelling::Utf8(bytes) => (Encoding::Utf8, bytes),
            Spelling::Utf16(bytes) => (Encoding::Utf16, bytes),
            Spelling::ModifiedUtf8(bytes) => (Encoding::ModifiedUtf8, bytes),
            Spelling::Owned(ref owned) => {
                let (encoding, bytes) = owned.split_last().unwrap_or((&0, &[]));
                (Encoding::ALL[usize::from(*encoding)], bytes)
            }
        }
    }

    /// Owns the given UTF-16 units, paired or not.
    pub fn from_units(units: impl IntoIterator<Item = u16>) -> Self {
        let bytes = units.into_iter().flat_map(u16::to_be_bytes);
        Self(Spelling::Owned(
            bytes.chain([Encoding::Utf16 as u8]).collect(),
        ))
    }

    #[inline]
    pub(super) fn from_checked_mutf8(bytes: &'a [u8]) -> Self {
        Self(Spelling::ModifiedUtf8(bytes))
    }

    /// Whether there are no units.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.spelling().1.is_empty()
    }

    /// The UTF-16 units.
    #[inline]
    pub fn units(&self) -> impl Iterator<Item = u16> + Clone {
        match self.spelling() {
            (Encoding::Utf8, bytes) => {
                Units::Utf8(str::from_utf8(bytes).unwrap_or_default().encode_utf16())
            }
            (Encoding::Utf16, bytes) => Units::Utf16(bytes.as_chunks().0.iter()),
            (Encoding::ModifiedUtf8, bytes) => Units::ModifiedUtf8(bytes),
        }
    }

    /// The characters, with U+FFFD for an unpaired surrogate.
    pub fn chars(&self) -> impl Iterator<Item = char> + Clone {
        char::decode_utf16(self.units()).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    /// The text as a `String`, unless it holds an unpaired surrogate.
    pub fn to_unicode(&self) -> Option<String> {
        char::decode_utf16(self.units())
            .collect::<Result<_, _>>()
            .ok()
    }

    /// Refuses a text that a `String` cannot hold.
    pub(crate) fn ensure_unicode(&self) -> Verdict {
        let reason = "an unpaired surrogate, which a `String` cannot hold";
        let mut letters = char::decode_utf16(self.units());
        letters.try_for_each(|letter| letter.map(drop).map_err(|_| ErrorKind::Lossy { reason }))
    }

    /// The text for Rust, with U+FFFD for an unpaired surrogate. It stays borrowed if its bytes are
    /// UTF-8 already, as nearly all of NBT's are.
    pub fn into_str(self) -> Cow<'a, str> {
        if let Spelling::Utf8(bytes) | Spelling::ModifiedUtf8(bytes) = self.0
            && let Ok(text) = str::from_utf8(bytes)
        {
            return Cow::Borrowed(text);
        }
        self.chars().collect()
    }

    /// Copies the text if it is borrowed.
    pub fn into_owned(self) -> Text<'static> {
        if let Spelling::Owned(owned) = self.0 {
            return Text(Spelling::Owned(owned));
        }
        let (encoding, bytes) = self.spelling();
        Text::owning(encoding, bytes)
    }

    /// The same text, borrowed from this one.
    #[inline]
    pub fn reborrow(&self) -> Text<'_> {
        let (encoding, bytes) = self.spelling();
        Text::borrowing(encoding, bytes)
    }

    /// Becomes a copy of `other`, in the allocation that it already has.
    #[inline]
    pub fn assign(&mut self, other: &Text<'_>) {
        let (encoding, bytes) = other.spelling();
        match &mut self.0 {
            Spelling::Owned(owned) => {
                owned.clear();
                owned.reserve_exact(bytes.len() + 1);
                owned.extend(bytes);
                owned.push(encoding as u8);
            }
            _ => *self = Self::owning(encoding, bytes),
        }
    }
}

impl Default for Text<'_> {
    fn default() -> Self {
        Self::new("")
    }
}

impl IntoOwned for Text<'_> {
    type Owned = Text<'static>;

    fn into_owned(self) -> Self::Owned {
        self.into_owned()
    }
}

#[derive(Clone)]
enum Units<'t> {
    Utf8(core::str::EncodeUtf16<'t>),
    Utf16(core::slice::Iter<'t, [u8; 2]>),
    ModifiedUtf8(&'t [u8]),
}

impl Iterator for Units<'_> {
    type Item = u16;

    #[inline]
    fn next(&mut self) -> Option<u16> {
        match self {
            Self::Utf8(units) => units.next(),
            Self::Utf16(pairs) => pairs.next().copied().map(u16::from_be_bytes),
            Self::ModifiedUtf8(bytes) => {
                let unit;
                (unit, *bytes) = mutf8::split_unit(bytes)?;
                Some(unit)
            }
        }
    }
}

/// Beta's string: a signed short count of UTF-16 units, at most the given limit, and the units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Utf16(pub usize);

impl Utf16 {
    pub(crate) fn write_units(
        self,
        mut units: impl Iterator<Item = u16> + Clone,
        out: &mut impl Sink,
    ) -> Verdict {
        AtMost(self.0, I16).write_length(units.clone().count(), out, UTF16_UNITS)?;
        units.try_for_each(|unit| unit.write(out, ()))
    }
}

pub(super) const UTF16_UNITS: &str = "UTF-16 units";

impl<'a> Layout<'a, Utf16> for Text<'a> {
    #[inline(always)]
    fn parse(input: &'a [u8], Utf16(limit): Utf16, _: &mut impl Trace) -> Parsed<'a, Self> {
        let (input, units) = AtMost(limit, I16).parse_length(input, UTF16_UNITS)?;
        let (rest, bytes) = take(input, units * 2)?;
        Ok((rest, Self(Spelling::Utf16(bytes))))
    }

    fn write(&self, out: &mut impl Sink, Utf16(limit): Utf16) -> Verdict {
        if let (Encoding::Utf16, bytes) = self.spelling() {
            AtMost(limit, I16).write_length(bytes.len() / 2, out, UTF16_UNITS)?;
            out.put(bytes);
            return Ok(());
        }
        Utf16(limit).write_units(self.units(), out)
    }
}

/// Java's `writeUTF`: an unsigned short count of bytes, and modified UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModifiedUtf8;

impl<'a> Layout<'a, ModifiedUtf8> for Text<'a> {
    #[inline]
    fn parse(input: &'a [u8], _: ModifiedUtf8, _: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, bytes) = mutf8::parse(input)?;
        Ok((rest, Self::from_checked_mutf8(bytes)))
    }

    /// Forced inline, so that a key that is a constant is tested and copied as one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, out: &mut impl Sink, _: ModifiedUtf8) -> Verdict {
        let (encoding, bytes) = self.spelling();
        if encoding == Encoding::ModifiedUtf8
            || encoding == Encoding::Utf8 && mutf8::is_spelt_alike(bytes)
        {
            return U16.write_bytes(bytes, out);
        }
        self.reborrow().respell(out)
    }
}

impl Text<'_> {
    #[cold]
    fn respell(self, out: &mut impl Sink) -> Verdict {
        let units = self.units().map(mutf8::encode_unit);
        U16.write_length(units.clone().map(|(_, size)| size).sum(), out, "bytes")?;
        units.for_each(|(bytes, size)| out.put(&bytes[..size]));
        Ok(())
    }
}

macro_rules! strings {
    ($($form:ty),*) => {$(
        impl<'a> Layout<'a, $form> for String {
            fn parse(input: &'a [u8], form: $form, trace: &mut impl Trace) -> Parsed<'a, Self> {
                let (rest, text) = Text::parse(input, form, trace)?;
                text.ensure_unicode()?;
                Ok((rest, text.chars().collect()))
            }

            fn write(&self, out: &mut impl Sink, form: $form) -> Verdict {
                Text::new(self).write(out, form)
            }
        }
    )*};
}

strings!(Utf16, ModifiedUtf8);

impl<'a> From<&'a str> for Text<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Text<'_> {
    fn from(text: String) -> Self {
        Self::owning(Encoding::Utf8, text.as_bytes())
    }
}

impl<'b> PartialEq<Text<'b>> for Text<'_> {
    fn eq(&self, other: &Text<'b>) -> bool {
        // Only modified UTF-8 can spell one text in two ways.
        let ((encoding, bytes), theirs) = (self.spelling(), other.spelling());
        if encoding == theirs.0 && encoding != Encoding::ModifiedUtf8 {
            return bytes == theirs.1;
        }
        self.units().eq(other.units())
    }
}

impl Eq for Text<'_> {}

impl PartialEq<str> for Text<'_> {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.units().eq(other.encode_utf16())
    }
}

impl PartialEq<&str> for Text<'_> {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars().try_for_each(|letter| f.write_char(letter))
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for letter in char::decode_utf16(self.units()) {
            match letter {
                Ok(letter) => write!(f, "{}", letter.escape_debug())?,
                Err(error) => write!(f, "\\u{{{:x}}}", error.unpaired_surrogate())?,
            }
        }
        f.write_char('"')
    }
}

#[cfg(feature = "arbitrary")]
impl<'u> arbitrary::Arbitrary<'u> for Text<'_> {
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        if source.arbitrary()? {
            return Ok(Self::from_units(source.arbitrary::<Vec<u16>>()?));
        }
        Ok(source
            .arbitrary_iter::<char>()?
            .collect::<arbitrary::Result<String>>()?
            .into())
    }
}
