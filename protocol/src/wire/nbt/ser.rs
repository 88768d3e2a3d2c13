//! Tags from types that implement `Serialize`.

use alloc::vec::Vec;

use serde::ser::{self, Serialize};

use super::build::with;
use super::writer::{Sequence, Writer, Written};
use super::{Nbt, Root, TagError, ToTag, kind, write};
use crate::wire::unit::{EMBEDDED, Unit};
use crate::wire::{ErrorKind, Text};

/// A value as a whole tag. [`from_bytes`](super::from_bytes) has the table of types.
pub fn to_vec<T: Serialize + ?Sized>(value: &T, root: Root) -> Result<Vec<u8>, TagError> {
    let mut bytes = Vec::new();
    write(serialized(value), root, &mut bytes).map(|()| bytes)
}

/// Lets a value that implements `Serialize` go wherever a [`ToTag`] can.
#[inline]
pub fn serialized<T: Serialize + ?Sized>(value: &T) -> impl ToTag {
    with(move |writer| value.serialize(Payload::of(writer)))
}

struct Payload<'w, 'o> {
    writer: &'w mut Writer<'o>,
    /// The type that a sequence takes; [`kind::END`] inside an [`Nbt`].
    sequence: u8,
}

impl<'w, 'o> Payload<'w, 'o> {
    #[inline]
    fn of(writer: &'w mut Writer<'o>) -> Self {
        let sequence = kind::LIST;
        Self { writer, sequence }
    }

    /// Opens `{variant: …}`.
    fn variant<T>(
        self,
        name: &'static str,
        open: impl FnOnce(Self) -> Result<T, TagError>,
    ) -> Result<Variant<T>, TagError> {
        self.writer.open_compound()?;
        let entry = self.writer.open_entry();
        self.writer.text(&Text::new(name))?;
        let contents = open(self)?;
        Ok(Variant {
            name,
            entry,
            contents,
        })
    }
}

macro_rules! leaves {
    ($($method:ident($ty:ty)),*) => {$(
        #[inline]
        fn $method(self, value: $ty) -> Written {
            value.write_tag(self.writer)
        }
    )*};
}

macro_rules! unsigned {
    ($($method:ident($ty:ty) as $signed:ty),*) => {$(
        #[inline]
        fn $method(self, value: $ty) -> Written {
            let too_large = |_| -> TagError {
                ser::Error::custom(format_args!("{value} does not fit an {}", stringify!($signed)))
            };
            <$signed>::try_from(value).map_err(too_large)?.write_tag(self.writer)
        }
    )*};
}

impl<'w, 'o> ser::Serializer for Payload<'w, 'o> {
    type Ok = u8;
    type Error = TagError;
    type SerializeSeq = Elements<'w, 'o>;
    type SerializeTuple = Elements<'w, 'o>;
    type SerializeTupleStruct = Elements<'w, 'o>;
    type SerializeTupleVariant = Variant<Elements<'w, 'o>>;
    type SerializeMap = Entries<'w, 'o>;
    type SerializeStruct = Entries<'w, 'o>;
    type SerializeStructVariant = Variant<Entries<'w, 'o>>;

    leaves! {
        serialize_bool(bool), serialize_u8(u8), serialize_i8(i8), serialize_i16(i16),
        serialize_i32(i32), serialize_i64(i64), serialize_f32(f32), serialize_f64(f64),
        serialize_str(&str)
    }

    unsigned!(
        serialize_u16(u16) as i16,
        serialize_u32(u32) as i32,
        serialize_u64(u64) as i64
    );

    fn serialize_char(self, letter: char) -> Written {
        self.serialize_str(letter.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        match self.sequence {
            kind::END => Nbt::new(bytes).write_tag(self.writer),
            _ => Ok(self.writer.bytes(bytes)?),
        }
    }

    #[inline]
    fn serialize_none(self) -> Written {
        Ok(kind::END)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Written {
        self.writer.open_compound()?;
        Ok(self.writer.close_compound())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Written {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Written {
        self.serialize_str(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Written {
        let sequence = match name {
            "mobwire::ByteArray" => kind::BYTE_ARRAY,
            "mobwire::IntArray" => kind::INT_ARRAY,
            "mobwire::LongArray" => kind::LONG_ARRAY,
            EMBEDDED => kind::END,
            _ => self.sequence,
        };
        value.serialize(Self { sequence, ..self })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Written {
        self.writer.open_compound()?;
        self.writer.entry(&Text::new(variant), |writer| {
            let kind = value.serialize(Payload::of(writer))?;
            ErrorKind::ensure(kind != kind::END, "a variant cannot hold an absent value")?;
            Ok(kind)
        })?;
        Ok(self.writer.close_compound())
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Elements<'w, 'o>, TagError> {
        let sequence = self.writer.open_sequence(self.sequence)?;
        let writer = self.writer;
        Ok(Elements { writer, sequence })
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Elements<'w, 'o>, TagError> {
        self.serialize_seq(None)
    }

    #[inline]
    fn serialize_tuple_struct(
        self,
        _: &'static str,
        _: usize,
    ) -> Result<Elements<'w, 'o>, TagError> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self::SerializeTupleVariant, TagError> {
        self.variant(variant, |payload| payload.serialize_seq(None))
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Entries<'w, 'o>, TagError> {
        self.writer.open_compound()?;
        let writer = self.writer;
        Ok(Entries { writer, entry: 0 })
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Entries<'w, 'o>, TagError> {
        self.serialize_map(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant, TagError> {
        self.variant(variant, |payload| payload.serialize_map(None))
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }
}

struct Elements<'w, 'o> {
    writer: &'w mut Writer<'o>,
    sequence: Sequence,
}

macro_rules! elements {
    ($($trait:ident::$method:ident),*) => {$(
        impl ser::$trait for Elements<'_, '_> {
            type Ok = u8;
            type Error = TagError;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), TagError> {
                self.writer.element(&mut self.sequence, |writer| value.serialize(Payload::of(writer)))
            }

            #[inline]
            fn end(self) -> Written {
                Ok(self.writer.close_sequence(&self.sequence)?)
            }
        }
    )*};
}

elements! {
    SerializeSeq::serialize_element, SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field
}

struct Entries<'w, 'o> {
    writer: &'w mut Writer<'o>,
    /// Where the entry starts whose key came last.
    entry: usize,
}

impl ser::SerializeMap for Entries<'_, '_> {
    type Ok = u8;
    type Error = TagError;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), TagError> {
        self.entry = self.writer.open_entry();
        let kind = key.serialize(Payload::of(self.writer))?;
        Ok(ErrorKind::ensure(
            kind == kind::STRING,
            "a key is not a string",
        )?)
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), TagError> {
        let kind = value
            .serialize(Payload::of(self.writer))
            .map_err(|error| error.under_key(&self.writer.key_of(self.entry)))?;
        self.writer.close_entry(self.entry, kind);
        Ok(())
    }

    #[inline]
    fn end(self) -> Written {
        Ok(self.writer.close_compound())
    }
}

impl ser::SerializeStruct for Entries<'_, '_> {
    type Ok = u8;
    type Error = TagError;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: &T,
    ) -> Result<(), TagError> {
        self.writer.entry(&Text::new(key), |writer| {
            value.serialize(Payload::of(writer))
        })
    }

    #[inline]
    fn end(self) -> Written {
        Ok(self.writer.close_compound())
    }
}

/// A compound whose one entry is a variant's fields.
struct Variant<T> {
    name: &'static str,
    entry: usize,
    contents: T,
}

impl ser::SerializeTupleVariant for Variant<Elements<'_, '_>> {
    type Ok = u8;
    type Error = TagError;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), TagError> {
        ser::SerializeSeq::serialize_element(&mut self.contents, value)
            .map_err(|error| error.under_key(&Text::new(self.name)))
    }

    fn end(self) -> Written {
        let Elements { writer, sequence } = self.contents;
        let kind = writer.close_sequence(&sequence)?;
        writer.close_entry(self.entry, kind);
        Ok(writer.close_compound())
    }
}

impl ser::SerializeStructVariant for Variant<Entries<'_, '_>> {
    type Ok = u8;
    type Error = TagError;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: &T,
    ) -> Result<(), TagError> {
        ser::SerializeStruct::serialize_field(&mut self.contents, key, value)
            .map_err(|error| error.under_key(&Text::new(self.name)))
    }

    fn end(self) -> Written {
        let writer = self.contents.writer;
        let kind = writer.close_compound();
        writer.close_entry(self.entry, kind);
        Ok(writer.close_compound())
    }
}

/// In NBT it is the tag that it holds, which has a nameless root. In JSON it is hex.
impl Serialize for Nbt<'_> {
    fn serialize<S: ser::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Bytes<'b>(&'b [u8]);

        impl Serialize for Bytes<'_> {
            fn serialize<S: ser::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_bytes(self.0)
            }
        }

        if serializer.is_human_readable() {
            return Unit::nbt(&self.0, serializer);
        }
        Unit::nbt(&Bytes(self), serializer)
    }
}
