//! Any message as a short line for people: `entity_id=7 x=93.5 yaw=90° data=789c…(2914 bytes)`.
//!
//! It follows the message's `Serialize`, in which values declare their [`Unit`]. A new packet or
//! payload therefore needs no code here.

use std::fmt::{self, Display};
use std::io::Write;

use mobwire::wire::{Blob, EntityId, Unit};
use serde::{Serialize, ser};

use super::gloss::{self, Gloss};

/// Longer lists and byte strings are abridged.
const MAX_ELEMENTS: usize = 32;
const MAX_HEX_DIGITS: usize = 32;

/// Goes through values, to write them or only to take notice of what is in them.
#[derive(Default)]
pub struct Readable<'t> {
    text: Option<&'t mut Vec<u8>>,
    /// Those that are still to come, and that of a map's next value.
    glosses: &'t [Gloss],
    gloss: Option<&'t Gloss>,
    sought: &'t [EntityId],
    /// Whether an entity that was [sought](Self::seeking) has been named.
    pub names_sought: bool,
    /// The first entity that has been named.
    pub first_entity: Option<EntityId>,
    /// A field whose float is NaN or, failing that, infinite.
    pub non_finite: Option<(&'static str, f64)>,
    /// That of the next scalar.
    unit: Option<Unit>,
    is_key: bool,
    field: &'static str,
    depth: usize,
}

impl<'t> Readable<'t> {
    /// One that appends to `text`.
    pub fn writing_to(text: &'t mut Vec<u8>) -> Self {
        Self {
            text: Some(text),
            ..Self::default()
        }
    }

    /// The same, with words for some fields.
    pub fn glossed(self, glosses: &'t [Gloss]) -> Self {
        Self { glosses, ..self }
    }

    /// One that looks out for these entities.
    pub fn seeking(sought: &'t [EntityId]) -> Self {
        Self {
            sought,
            ..Self::default()
        }
    }

    /// Goes through `value`.
    pub fn push(&mut self, value: &(impl Serialize + ?Sized)) {
        self.depth = 0;
        // Writing to a vector cannot fail, and the library's values all serialize.
        let _ = value.serialize(self);
    }

    #[inline(always)]
    fn put(&mut self, piece: &str) -> fmt::Result {
        self.unit = None;
        if let Some(text) = &mut self.text {
            text.extend_from_slice(piece.as_bytes());
        }
        Ok(())
    }

    #[inline(always)]
    fn gloss_for(&mut self, field: &str) -> Option<&'t Gloss> {
        self.glosses.first().filter(|gloss| gloss.field == field)?;
        self.glosses.split_off_first()
    }

    #[inline(always)]
    fn member(&mut self, gloss: Option<&Gloss>, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        if gloss.is_none_or(|gloss| !gloss.replaces) {
            value.serialize(&mut *self)?;
        }
        gloss.map_or(Ok(()), |gloss| self.words(gloss))
    }

    #[inline(never)]
    fn words(&mut self, gloss: &Gloss) -> fmt::Result {
        match &*gloss.words {
            words if gloss.replaces || words.is_empty() => self.put(words),
            name => ["(", name, ")"]
                .iter()
                .try_for_each(|piece| self.put(piece)),
        }
    }

    /// Several times slower than [`Self::put`].
    fn show(&mut self, value: impl Display) -> fmt::Result {
        self.unit = None;
        match &mut self.text {
            Some(text) => write!(text, "{value}").or(Err(fmt::Error)),
            None => Ok(()),
        }
    }

    #[inline]
    fn integer(&mut self, value: i64) -> fmt::Result {
        match self.unit {
            Some(Unit::Entity) => {
                let entity = EntityId(value as i32);
                self.first_entity.get_or_insert(entity);
                self.names_sought |= self.sought.contains(&entity);
                self.whole(value)
            }
            _ if self.text.is_none() => self.put(""),
            Some(unit @ Unit::Angle) => {
                self.whole(unit.scale(value).round_ties_even() as i64)?;
                self.put("°")
            }
            Some(unit) => self.blocks(unit.scale(value)),
            None => self.whole(value),
        }
    }

    fn whole(&mut self, value: i64) -> fmt::Result {
        self.put(itoa::Buffer::new().format(value))
    }

    /// No unit is fine or long enough for an exponent.
    fn blocks(&mut self, value: f64) -> fmt::Result {
        let mut digits = zmij::Buffer::new();
        let digits = digits.format_finite(value);
        self.put(digits.strip_suffix(".0").unwrap_or(digits))
    }

    /// The outermost struct goes without braces.
    #[inline]
    fn open(&mut self, brackets: [u8; 2]) -> Result<Group<'_, 't>, fmt::Error> {
        let is_bare = self.depth == 0 && brackets[0] == b'{';
        if let Some(text) = self.text.as_mut().filter(|_| !is_bare) {
            text.push(brackets[0]);
        }
        self.unit = None;
        self.depth += 1;
        Ok(Group {
            close: (!is_bare).then_some(brackets[1]),
            members: 0,
            readable: self,
        })
    }
}

macro_rules! integers {
    ($($method:ident($ty:ty)),*) => {$(
        #[inline]
        fn $method(self, value: $ty) -> fmt::Result {
            self.integer(value.into())
        }
    )*};
}

type Name = &'static str;

impl<'a, 't> ser::Serializer for &'a mut Readable<'t> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Group<'a, 't>;
    type SerializeTuple = Group<'a, 't>;
    type SerializeTupleStruct = Group<'a, 't>;
    type SerializeTupleVariant = Group<'a, 't>;
    type SerializeMap = Group<'a, 't>;
    type SerializeStruct = Group<'a, 't>;
    type SerializeStructVariant = Group<'a, 't>;

    /// So that a NaN comes as a float, not as JSON spells it.
    fn is_human_readable(&self) -> bool {
        false
    }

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
        self.put(if value { "true" } else { "false" })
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
            (Some(Unit::Hex), Some(start)) if text.len() > MAX_HEX_DIGITS => {
                self.show(format_args!("{start}…({} bytes)", text.len() / 2))
            }
            _ if self.is_key => {
                self.gloss = self.gloss_for(text);
                self.put(text)
            }
            (Some(Unit::Hex), _) if !text.is_empty() => self.put(text),
            _ => self.show(format_args!("{text:?}")),
        }
    }

    /// Longs and channels come this way; free text does not.
    fn collect_str<T: Display + ?Sized>(self, value: &T) -> fmt::Result {
        if self.text.is_none() {
            return self.put("");
        }
        self.show(value.to_string().escape_debug())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> fmt::Result {
        let is_tag = self.unit == Some(Unit::Nbt) && self.text.is_some();
        match is_tag.then(|| gloss::tag(bytes)).flatten() {
            Some(tag) => self.put(&gloss::abridged(tag)),
            None => Blob::new(bytes).serialize(self),
        }
    }

    fn serialize_none(self) -> fmt::Result {
        self.put("none")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> fmt::Result {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: Name) -> fmt::Result {
        self.put(if self.depth == 0 { "" } else { "none" })
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> fmt::Result {
        self.put(variant)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> fmt::Result {
        self.unit = Unit::from_tag(name);
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: Name, _: u32, variant: Name, value: &T) -> fmt::Result
    where
        T: Serialize + ?Sized,
    {
        self.show(format_args!("{variant}:"))?;
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Group<'a, 't>, fmt::Error> {
        self.open(*b"[]")
    }

    fn serialize_tuple(self, _: usize) -> Result<Group<'a, 't>, fmt::Error> {
        self.open(*b"[]")
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Group<'a, 't>, fmt::Error> {
        self.open(*b"[]")
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Group<'a, 't>, fmt::Error> {
        self.put(variant)?;
        self.open(*b"[]")
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Group<'a, 't>, fmt::Error> {
        self.open(*b"{}")
    }

    #[inline]
    fn serialize_struct(self, _: Name, _: usize) -> Result<Group<'a, 't>, fmt::Error> {
        self.open(*b"{}")
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Group<'a, 't>, fmt::Error> {
        self.show(format_args!("{variant}:"))?;
        self.open(*b"{}")
    }
}

/// A list, map or struct that is being written.
pub struct Group<'a, 't> {
    readable: &'a mut Readable<'t>,
    close: Option<u8>,
    members: usize,
}

impl Group<'_, '_> {
    #[inline(always)]
    fn separate(&mut self) -> fmt::Result {
        self.members += 1;
        if self.members > 1 {
            self.readable.put(" ")?;
        }
        Ok(())
    }

    fn element(&mut self, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        // What is left out can still name an entity.
        let withheld = (self.readable.text).take_if(|_| self.members >= MAX_ELEMENTS);
        self.separate()?;
        value.serialize(&mut *self.readable)?;
        if withheld.is_some() {
            self.readable.text = withheld;
        }
        Ok(())
    }

    /// Inlined, so that a name is copied as the constant that it is.
    #[inline(always)]
    fn field(&mut self, name: Name, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        // The line starts with the packet's name already.
        if self.close.is_none() && name == "packet" {
            return Ok(());
        }
        self.separate()?;
        self.readable.field = name;
        self.readable.put(name)?;
        self.readable.put("=")?;
        let gloss = self.readable.gloss_for(name);
        self.readable.member(gloss, value)
    }

    #[inline]
    fn finish(self) -> fmt::Result {
        if self.close == Some(b']') && self.members > MAX_ELEMENTS {
            let more = self.members - MAX_ELEMENTS;
            self.readable.show(format_args!(" …({more} more)"))?;
        }
        self.readable.depth -= 1;
        if let Some(text) = &mut self.readable.text {
            text.extend(self.close);
        }
        Ok(())
    }
}

macro_rules! groups {
    ($($trait:ident::$method:ident($($name:ident)?) => $member:ident;)*) => {$(
        impl ser::$trait for Group<'_, '_> {
            type Ok = ();
            type Error = fmt::Error;

            #[inline(always)]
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
impl ser::SerializeMap for Group<'_, '_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> fmt::Result {
        self.separate()?;
        self.readable.field = "value";
        self.readable.is_key = true;
        key.serialize(&mut *self.readable)?;
        self.readable.is_key = false;
        self.readable.put("=")
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
        let gloss = self.readable.gloss.take();
        self.readable.member(gloss, value)
    }

    fn end(self) -> fmt::Result {
        self.finish()
    }
}

#[cfg(test)]
mod tests {
    use mobwire::beta::{Angle, Fixed, Speed};

    use super::*;

    fn text(value: impl Serialize) -> String {
        let mut text = Vec::new();
        Readable::writing_to(&mut text).push(&value);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn units_are_spelt_as_the_standard_library_spells_them() {
        for angle in (i8::MIN..=i8::MAX).map(Angle) {
            assert_eq!(text(angle), format!("{:.0}°", angle.to_degrees()));
        }
        for speed in (i16::MIN..=i16::MAX).map(Speed) {
            assert_eq!(text(speed), speed.to_blocks_per_tick().to_string());
        }
        let far = (i32::MIN..=i32::MAX).step_by(65_537);
        for fixed in (-999..999).chain(far).map(Fixed) {
            assert_eq!(text(fixed), fixed.to_blocks().to_string());
        }
    }
}
