//! Any message as a short line for people: `entity_id=7 x=93.5 yaw=90° data=789c…(2914 bytes)`.
//!
//! It follows the message's `Serialize`, whose newtype names tell the units. A new packet or
//! payload therefore needs no code here.

use std::fmt::{self, Display, Write};

use mobwire::beta::{Angle, Delta, Fixed, Speed};
use mobwire::wire::EntityId;
use serde::{Serialize, ser};

/// Longer lists and byte strings are abridged.
const MAX_ELEMENTS: usize = 32;
const MAX_HEX_DIGITS: usize = 32;

/// The text of the values written so far, and what was noticed in them.
#[derive(Default)]
pub(super) struct Readable {
    pub(super) text: String,
    /// Every entity that they name.
    pub(super) entities: Vec<EntityId>,
    /// A field whose float is NaN or, failing that, infinite.
    pub(super) non_finite: Option<(&'static str, f64)>,
    /// The name of the newtype around the next scalar.
    unit: &'static str,
    field: &'static str,
    depth: usize,
    wants_text: bool,
}

impl Readable {
    /// Starts afresh. Without `wants_text` it only takes notice, and the text is of no use.
    pub(super) fn reset(&mut self, wants_text: bool) {
        self.wants_text = wants_text;
        self.text.clear();
        self.entities.clear();
        self.non_finite = None;
    }

    pub(super) fn push(&mut self, value: &(impl Serialize + ?Sized)) {
        self.depth = 0;
        // Writing to a string cannot fail, and the library's values all serialize.
        let _ = value.serialize(self);
    }

    fn show(&mut self, value: impl Display) -> fmt::Result {
        self.unit = "";
        if self.wants_text {
            write!(self.text, "{value}")
        } else {
            Ok(())
        }
    }

    fn integer(&mut self, value: i64) -> fmt::Result {
        match self.unit {
            "Fixed" => self.show(Fixed(value as i32).to_blocks()),
            "Delta" => self.show(Delta(value as i8).to_blocks()),
            "Speed" => self.show(Speed(value as i16).to_blocks_per_tick()),
            "Angle" => self.show(format_args!("{:.0}°", Angle(value as i8).to_degrees())),
            "EntityId" => {
                self.entities.push(EntityId(value as i32));
                self.show(value)
            }
            _ => self.show(value),
        }
    }

    /// The outermost struct goes without braces.
    fn open(&mut self, brackets: [char; 2]) -> Result<Group<'_>, fmt::Error> {
        let is_bare = self.depth == 0 && brackets[0] == '{';
        if !is_bare {
            self.text.push(brackets[0]);
        }
        self.unit = "";
        self.depth += 1;
        Ok(Group {
            close: (!is_bare).then_some(brackets[1]),
            members: 0,
            readable: self,
        })
    }
}

/// A float that the JSON forms spell by its bits.
fn float_of_bits(text: &str) -> Option<f64> {
    let digits = text.strip_prefix("0x")?;
    let bits = u64::from_str_radix(digits, 16).ok()?;
    Some(match digits.len() {
        8 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    })
}

macro_rules! integers {
    ($($method:ident($ty:ty)),*) => {$(
        fn $method(self, value: $ty) -> fmt::Result {
            self.integer(value.into())
        }
    )*};
}

type Name = &'static str;

impl<'a> ser::Serializer for &'a mut Readable {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Group<'a>;
    type SerializeTuple = Group<'a>;
    type SerializeTupleStruct = Group<'a>;
    type SerializeTupleVariant = Group<'a>;
    type SerializeMap = Group<'a>;
    type SerializeStruct = Group<'a>;
    type SerializeStructVariant = Group<'a>;

    integers!(
        serialize_i8(i8),
        serialize_i16(i16),
        serialize_i32(i32),
        serialize_i64(i64)
    );
    integers!(serialize_u8(u8), serialize_u16(u16), serialize_u32(u32));

    fn serialize_u64(self, value: u64) -> fmt::Result {
        self.show(value)
    }

    fn serialize_bool(self, value: bool) -> fmt::Result {
        self.show(value)
    }

    fn serialize_f32(self, value: f32) -> fmt::Result {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> fmt::Result {
        if value.is_nan() || value.is_infinite() && self.non_finite.is_none() {
            self.non_finite = Some((self.field, value));
        }
        // An `f32` arrives widened, with digits that it never had.
        if f64::from(value as f32) == value {
            self.show(format_args!("{:?}", value as f32))
        } else {
            self.show(format_args!("{value:?}"))
        }
    }

    fn serialize_char(self, value: char) -> fmt::Result {
        self.show(format_args!("{value:?}"))
    }

    fn serialize_str(self, text: &str) -> fmt::Result {
        match (self.unit, text.get(..MAX_HEX_DIGITS)) {
            ("Blob", Some(start)) if text.len() > MAX_HEX_DIGITS => {
                self.show(format_args!("{start}…({} bytes)", text.len() / 2))
            }
            ("Blob" | "Key", _) if !text.is_empty() => self.show(text),
            _ => self.show(format_args!("{text:?}")),
        }
    }

    /// Longs, float bits and identifiers come this way; free text does not.
    fn collect_str<T: Display + ?Sized>(self, value: &T) -> fmt::Result {
        let text = value.to_string();
        match float_of_bits(&text) {
            Some(float) => self.serialize_f64(float),
            None => self.show(text.escape_debug()),
        }
    }

    fn serialize_bytes(self, bytes: &[u8]) -> fmt::Result {
        self.serialize_newtype_struct("Blob", &hex::encode(bytes))
    }

    fn serialize_none(self) -> fmt::Result {
        self.show("none")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> fmt::Result {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: Name) -> fmt::Result {
        self.serialize_none()
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> fmt::Result {
        self.show(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> fmt::Result {
        self.unit = name;
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: Name, _: u32, variant: Name, value: &T) -> fmt::Result
    where
        T: Serialize + ?Sized,
    {
        self.show(format_args!("{variant}:"))?;
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Group<'a>, fmt::Error> {
        self.open(['[', ']'])
    }

    fn serialize_tuple(self, _: usize) -> Result<Group<'a>, fmt::Error> {
        self.open(['[', ']'])
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Group<'a>, fmt::Error> {
        self.open(['[', ']'])
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Group<'a>, fmt::Error> {
        self.show(variant)?;
        self.open(['[', ']'])
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Group<'a>, fmt::Error> {
        self.open(['{', '}'])
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Group<'a>, fmt::Error> {
        self.open(['{', '}'])
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Group<'a>, fmt::Error> {
        self.show(format_args!("{variant}:"))?;
        self.open(['{', '}'])
    }
}

/// A list, map or struct that is being written.
pub(super) struct Group<'a> {
    readable: &'a mut Readable,
    close: Option<char>,
    members: usize,
}

impl Group<'_> {
    fn separate(&mut self) {
        if self.members > 0 {
            self.readable.text.push(' ');
        }
        self.members += 1;
    }

    fn element(&mut self, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        let end = self.readable.text.len();
        self.separate();
        // Also what is left out can name an entity.
        value.serialize(&mut *self.readable)?;
        if self.members > MAX_ELEMENTS {
            self.readable.text.truncate(end);
        }
        Ok(())
    }

    fn field(&mut self, name: Name, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        // The line starts with the packet's name already.
        if self.close.is_none() && name == "packet" {
            return Ok(());
        }
        self.separate();
        self.readable.field = name;
        self.readable.text.extend([name, "="]);
        value.serialize(&mut *self.readable)
    }

    fn finish(self) -> fmt::Result {
        if self.close == Some(']') && self.members > MAX_ELEMENTS {
            write!(
                self.readable.text,
                " …({} more)",
                self.members - MAX_ELEMENTS
            )?;
        }
        self.readable.depth -= 1;
        self.readable.text.extend(self.close);
        Ok(())
    }
}

macro_rules! groups {
    ($($trait:ident::$method:ident($($name:ident)?) => $member:ident;)*) => {$(
        impl ser::$trait for Group<'_> {
            type Ok = ();
            type Error = fmt::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> fmt::Result {
                self.$member($($name,)? value)
            }

            fn end(self) -> fmt::Result {
                self.finish()
            }
        }
    )*};
}

groups! {
    SerializeSeq::serialize_element() => element;
    SerializeTuple::serialize_element() => element;
    SerializeTupleStruct::serialize_field() => element;
    SerializeTupleVariant::serialize_field() => element;
    SerializeStruct::serialize_field(name) => field;
    SerializeStructVariant::serialize_field(name) => field;
}

/// Maps are structs with flattened fields, so their keys are plain names.
impl ser::SerializeMap for Group<'_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> fmt::Result {
        self.separate();
        self.readable.field = "value";
        self.readable.unit = "Key";
        key.serialize(&mut *self.readable)?;
        self.readable.show('=')
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
        value.serialize(&mut *self.readable)
    }

    fn end(self) -> fmt::Result {
        self.finish()
    }
}
