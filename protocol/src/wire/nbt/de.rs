//! Tags into types that implement `Deserialize`, checked in the pass that reads them.

use alloc::{string::String, vec::Vec};
use core::{fmt, marker::PhantomData};

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::root::check_depth;
use super::step::{self, Step, Trusted};
use super::{Nbt, Root, TagError, kind, skim, walk};
use crate::wire::unit::EMBEDDED;
use crate::wire::{Blob, ErrorKind, Parsed, Quiet, Text};

type Result<T> = core::result::Result<T, TagError>;

/// Reads the tag that fills `bytes` into a type, or refuses it whole. It holds the tag to the same
/// rules as [`read`](super::read), in the entries that the type has no field for too.
///
/// ```
/// use mobwire::wire::nbt::{self, Nbt, Root};
///
/// #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// struct Stack<'a> {
///     id: &'a str,
///     count: i32,
/// }
///
/// let bytes = nbt::to_vec(&Stack { id: "minecraft:egg", count: 3 }, Root::NAMELESS)?;
/// assert_eq!(nbt::from_bytes::<Stack>(&bytes, Root::NAMELESS)?.id, "minecraft:egg");
///
/// let wrong = Nbt::from_snbt("{id: egg, count: many}", Root::NAMELESS)?;
/// let error = nbt::from_bytes::<Stack>(&wrong, Root::NAMELESS).unwrap_err();
/// assert_eq!(error.to_string(), r#"count at byte 19: invalid type: string "many", expected i32"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// | type | is written as | also reads |
/// | --- | --- | --- |
/// | `bool` | byte | any integer, which is true unless 0 |
/// | `i8` to `i64`, `u16` to `u64` | the integer of its width, if it fits | any integer that fits |
/// | `u8` | the byte with its bits | any integer that fits |
/// | `f32`, `f64` | float, double | any number |
/// | `String`, `Cow<str>`, `&str`, `char` | string | |
/// | `Vec`, slice, tuple | list | array |
/// | [`ByteArray`](super::ByteArray), [`IntArray`](super::IntArray), [`LongArray`](super::LongArray) | array | list |
/// | struct, map with string keys, `()` | compound | |
/// | `Option` | its value; for `None`, no entry | |
/// | enum | a unit variant's name, or `{name: contents}` | |
/// | [`Nbt`] | the tag that it holds, under [`Root::NAMELESS_ANY`] | |
///
/// Text is borrowed unless it holds a NUL or a character past U+FFFF, which NBT spells its own way.
/// So a `&str` refuses an emoji; take names that people type as `#[serde(borrow)] Cow<str>`.
pub fn from_bytes<'a, T: Deserialize<'a>>(bytes: &'a [u8], root: Root) -> Result<T> {
    let mut reader = Reader {
        rest: bytes,
        start_address: bytes.as_ptr().addr(),
        root,
        depth: 0,
    };
    let kind = reader
        .advance(root.parse_header(bytes))
        .map_err(|error| error.at(0))?;
    let payload = reader.rest;
    let outcome = (|| {
        // The budget is there to bound what is built, so it comes first.
        if root.budget_for(payload.len()).is_some() {
            walk::check(payload, kind, root, 0, &mut Quiet).map_err(ErrorKind::from)?;
        }
        T::deserialize(reader.payload(kind))
    })();
    let value = outcome.map_err(|error| error.at(reader.offset_of(payload)))?;
    match reader.rest.len() {
        0 => Ok(value),
        count => Err(TagError::from(ErrorKind::TrailingBytes { count }).at(bytes.len() - count)),
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    start_address: usize,
    root: Root,
    /// The number of open containers.
    depth: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    fn advance<T>(&mut self, parsed: Parsed<'a, T>) -> Result<T> {
        let (rest, value) = parsed.map_err(ErrorKind::from)?;
        self.rest = rest;
        Ok(value)
    }

    #[inline]
    fn payload(&mut self, kind: u8) -> Payload<'_, 'a> {
        Payload { reader: self, kind }
    }

    fn offset_of(&self, place: &[u8]) -> usize {
        place.as_ptr().addr() - self.start_address
    }

    /// Checks a payload that is not opened, and gives its bytes.
    #[cold]
    fn pass_over(&mut self, kind: u8) -> Result<&'a [u8]> {
        let start = self.rest;
        self.advance(walk::check(start, kind, self.root, self.depth, &mut Quiet))?;
        Ok(&start[..start.len() - self.rest.len()])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn entries<T>(
        &mut self,
        fields: &'static [&'static str],
        visit: impl FnOnce(Entries<'_, 'a>) -> Result<T>,
    ) -> Result<T> {
        let depth = self.depth;
        check_depth(depth)?;
        self.depth += 1;
        let value = visit(Entries {
            reader: self,
            fields,
            entry: &[],
            is_closed: false,
        })?;
        if self.depth != depth {
            self.close_compound(depth)?;
        }
        Ok(value)
    }

    /// For a visitor that has not asked for the key after the last.
    fn close_compound(&mut self, depth: usize) -> Result<()> {
        if self.depth != depth + 1 || self.advance(step::head(self.rest, self.root))?.is_some() {
            let reason = "the compound has more entries than the type takes";
            return Err(de::Error::custom(reason));
        }
        self.depth = depth;
        Ok(())
    }

    #[inline]
    fn elements<V: Visitor<'a>>(&mut self, kind: u8, count: usize, visitor: V) -> Result<V::Value> {
        self.depth += 1;
        let mut elements = Elements {
            reader: self,
            kind,
            count,
            taken: 0,
        };
        let value = visitor.visit_seq(&mut elements)?;
        if elements.taken < count {
            return Err(de::Error::invalid_length(count, &"fewer elements"));
        }
        self.depth -= 1;
        Ok(value)
    }
}

/// The payload at the front of a reader.
struct Payload<'r, 'a> {
    reader: &'r mut Reader<'a>,
    kind: u8,
}

impl<'a> Payload<'_, 'a> {
    /// Forced inline, so that where `kind` is a constant only its arm is left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit<V: Visitor<'a>>(self, kind: u8, visitor: V) -> Result<V::Value> {
        let reader = self.reader;
        let start = reader.rest;
        let (element, count) = match reader.advance(step::payload(start, kind, reader.root))? {
            Step::Byte(value) => return visitor.visit_i8(value),
            Step::Short(value) => return visitor.visit_i16(value),
            Step::Int(value) => return visitor.visit_i32(value),
            Step::Long(value) => return visitor.visit_i64(value),
            Step::Float(value) => return visitor.visit_f32(value),
            Step::Double(value) => return visitor.visit_f64(value),
            Step::String(text) => return Mutf8(text).deserialize_any(visitor),
            Step::Compound => return reader.entries(&[], |entries| visitor.visit_map(entries)),
            Step::List { element, count } => (element, count),
            Step::Array(run) | Step::Numbers(run) => {
                reader.rest = &start[start.len() - reader.rest.len() - run.bytes.len()..];
                (run.element, run.count)
            }
        };
        if kind == kind::LIST {
            check_depth(reader.depth)?;
        }
        reader.elements(element, count, visitor)
    }
}

macro_rules! expecting {
    ($($kind:ident: $($method:ident($($argument:ty),*)),*;)*) => {$($(
        #[inline]
        fn $method<V: Visitor<'a>>(self, $(_: $argument,)* visitor: V) -> Result<V::Value> {
            if self.kind == kind::$kind {
                return self.visit(kind::$kind, visitor);
            }
            self.deserialize_any(visitor)
        }
    )*)*};
}

impl<'a> Deserializer<'a> for Payload<'_, 'a> {
    type Error = TagError;

    #[inline(never)]
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let kind = self.kind;
        self.visit(kind, visitor)
    }

    expecting! {
        BYTE: deserialize_i8();
        SHORT: deserialize_i16(), deserialize_u16();
        INT: deserialize_i32(), deserialize_u32();
        LONG: deserialize_i64(), deserialize_u64();
        FLOAT: deserialize_f32();
        DOUBLE: deserialize_f64();
        STRING: deserialize_str(), deserialize_string(), deserialize_char(), deserialize_identifier();
        LIST: deserialize_seq(), deserialize_tuple(usize), deserialize_tuple_struct(&'static str, usize);
        COMPOUND: deserialize_map();
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.kind == kind::COMPOUND {
            return self
                .reader
                .entries(fields, |entries| visitor.visit_map(entries));
        }
        // A derived struct would take a list as its fields in order.
        self.deserialize_any(Refusing(&visitor))
            .map(|never| match never {})
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.kind {
            kind::BYTE..=kind::LONG => visitor.visit_bool(i64::deserialize(self)? != 0),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_u8<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.kind {
            kind::BYTE => visitor.visit_u8(i8::deserialize(self)?.cast_unsigned()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let reader = &mut *self.reader;
        match step::payload(reader.rest, self.kind, reader.root) {
            Ok((rest, Step::Array(run) | Step::Numbers(run)))
                if run.element == kind::BYTE && check_depth(reader.depth).is_ok() =>
            {
                reader.rest = rest;
                visitor.visit_borrowed_bytes(run.bytes)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.kind {
            kind::COMPOUND => self.deserialize_ignored_any(visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if name != EMBEDDED {
            return visitor.visit_newtype_struct(self);
        }
        visitor.visit_byte_buf([&[self.kind], self.reader.pass_over(self.kind)?].concat())
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let reader = &mut *self.reader;
        if self.kind == kind::COMPOUND {
            return reader.entries(&[], |entries| {
                visitor.visit_enum(de::value::MapAccessDeserializer::new(entries))
            });
        }
        match step::payload(reader.rest, self.kind, reader.root) {
            Ok((rest, Step::String(text))) => {
                reader.rest = rest;
                Mutf8(text).deserialize_enum(name, variants, visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let reader = self.reader;
        let skimmed = skim::over(reader.rest, self.kind, reader.root, skim::LEVELS);
        match skimmed.filter(|_| skim::is_safe_from(reader.depth)) {
            Some(rest) => reader.rest = rest,
            None => drop(reader.pass_over(self.kind)?),
        }
        visitor.visit_unit()
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Refuses any value, in the words of another visitor.
struct Refusing<'e>(&'e dyn de::Expected);

impl Visitor<'_> for Refusing<'_> {
    type Value = core::convert::Infallible;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

struct Entries<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// From the start of the entry whose key came last.
    entry: &'a [u8],
    is_closed: bool,
    /// Those of the struct that is being read.
    fields: &'static [&'static str],
}

impl<'a> de::MapAccess<'a> for Entries<'_, 'a> {
    type Error = TagError;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key<K: Deserialize<'a>>(&mut self) -> Result<Option<K>> {
        self.next_key_seed(PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value<V: Deserialize<'a>>(&mut self) -> Result<V> {
        self.next_value_seed(PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        if self.is_closed {
            return Ok(None);
        }
        let reader = &mut *self.reader;
        self.entry = reader.rest;
        let (payload, head) = step::head(self.entry, Trusted).map_err(ErrorKind::from)?;
        reader.rest = payload;
        let Some(head) = head else {
            self.is_closed = true;
            reader.depth -= 1;
            return Ok(None);
        };
        // A key that is a field's own name needs no check, and the struct's match on it is a constant.
        for field in self.fields {
            if is_ascii(field) && field.as_bytes() == head.key {
                return seed
                    .deserialize(BorrowedStrDeserializer::new(field))
                    .map(Some);
            }
        }
        step::head(self.entry, reader.root).map_err(ErrorKind::from)?;
        seed.deserialize(Mutf8(head.key)).map(Some)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value> {
        let (entry, start) = (self.entry, self.reader.rest);
        let kind = entry.first().copied().unwrap_or(kind::END);
        let value = seed.deserialize(self.reader.payload(kind));
        value.map_err(|error| under_key_of(entry, error).at(self.reader.offset_of(start)))
    }
}

/// Unlike `str::is_ascii`, it leaves no code for a constant.
#[inline]
fn is_ascii(text: &str) -> bool {
    text.bytes().fold(0, u8::max).is_ascii()
}

#[cold]
fn under_key_of(entry: &[u8], error: TagError) -> TagError {
    match step::head(entry, Trusted) {
        Ok((_, Some(head))) => error.under_key(&Text::from_checked_mutf8(head.key)),
        _ => error,
    }
}

struct Elements<'r, 'a> {
    reader: &'r mut Reader<'a>,
    kind: u8,
    count: usize,
    taken: usize,
}

impl<'a> de::SeqAccess<'a> for Elements<'_, 'a> {
    type Error = TagError;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let (index, start) = (self.taken, self.reader.rest);
        if index == self.count {
            return Ok(None);
        }
        self.taken += 1;
        let element = seed.deserialize(self.reader.payload(self.kind));
        element
            .map(Some)
            .map_err(|error| error.under_index(index).at(self.reader.offset_of(start)))
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.count - self.taken)
    }
}

/// A checked key or string. Bytes that are well formed as UTF-8 too mean the same there.
struct Mutf8<'a>(&'a [u8]);

impl Mutf8<'_> {
    #[cold]
    fn respelt(&self) -> Result<String> {
        let text = Text::from_checked_mutf8(self.0).to_unicode();
        let reason = "a Rust string cannot hold an unpaired surrogate";
        Ok(text.ok_or(ErrorKind::Lossy { reason })?)
    }
}

impl<'a> Deserializer<'a> for Mutf8<'a> {
    type Error = TagError;

    #[inline]
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match str::from_utf8(self.0) {
            Ok(text) => visitor.visit_borrowed_str(text),
            Err(_) => visitor.visit_string(self.respelt()?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match str::from_utf8(self.0) {
            Ok(text) => visitor.visit_enum(BorrowedStrDeserializer::new(text)),
            Err(_) => visitor.visit_enum(self.respelt()?.into_deserializer()),
        }
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// From NBT it takes any tag, under [`Root::NAMELESS_ANY`]. From JSON it takes hex.
impl<'de> Deserialize<'de> for Nbt<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> core::result::Result<Self, D::Error> {
        struct Bytes;

        impl<'de> Visitor<'de> for Bytes {
            type Value = Blob<'static>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("the bytes of a tag")
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(
                self,
                inner: D,
            ) -> core::result::Result<Self::Value, D::Error> {
                if inner.is_human_readable() {
                    return Blob::deserialize(inner);
                }
                inner.deserialize_any(self)
            }

            fn visit_str<E: de::Error>(self, hex: &str) -> core::result::Result<Self::Value, E> {
                Blob::deserialize(hex.into_deserializer())
            }

            fn visit_bytes<E: de::Error>(
                self,
                bytes: &[u8],
            ) -> core::result::Result<Self::Value, E> {
                self.visit_byte_buf(bytes.into())
            }

            fn visit_byte_buf<E>(self, bytes: Vec<u8>) -> core::result::Result<Self::Value, E> {
                Ok(bytes.into())
            }
        }

        deserializer
            .deserialize_newtype_struct(EMBEDDED, Bytes)
            .map(Self)
    }
}
