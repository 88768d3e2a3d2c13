//! Checked bytes as JSON, or for any other serializer.

use mobwire::Decode;
use mobwire::modern::{BlockPos, Component};
use mobwire::wire::shape::{Data, Field, Value, Width};
use mobwire::wire::{Blob, EntityId, ModifiedUtf8, Text, Utf16, json::long};
use serde::ser::{Error, SerializeStruct};
use serde::{Serialize, Serializer};

use super::scope::Scope;
use super::types::{Encoding, Kind, Type};
use crate::registry::Refusal;

pub(super) struct View<'a>(pub(super) &'a Type<'a>, pub(super) Data<'a, Scope<'a>>);

impl Type<'_> {
    /// The value of bytes that hold nothing else.
    pub(super) fn value(&self, bytes: &[u8], scope: Scope) -> Result<serde_json::Value, Refusal> {
        let data = Data::decode_with(bytes, (&Field::new("", self.shape), scope))?;
        serde_json::to_value(View(self, data)).map_err(Refusal::value)
    }
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(of, data) = *self;
        let whole = S::Error::custom;
        match (of.kind, data.value()) {
            (Kind::Optional(inner), _) => match data.if_present() {
                Some(data) => View(inner, data).serialize(out),
                None => out.serialize_none(),
            },
            // Such a value is absent both where it is not sent and where it is a lone zero byte.
            (Kind::Span(_), _) if !data.bytes().is_empty() => {
                Blob::new(data.bytes()).serialize(out)
            }
            (_, Value::Absent) => out.serialize_none(),
            (Kind::EntityId(_), Value::Int(id)) => EntityId(id).serialize(out),
            (Kind::Enum(_, names), Value::Int(place)) => out.serialize_str(names[place as usize]),
            (Kind::Enum(_, names), Value::Long(place)) => out.serialize_str(names[place as usize]),
            (Kind::Flags(width, names), Value::Int(bits)) => {
                out.collect_seq(flags(width, names, bits.into()))
            }
            (Kind::Flags(width, names), Value::Long(bits)) => {
                out.collect_seq(flags(width, names, bits))
            }
            (Kind::BlockPos, Value::Long(word)) => BlockPos::decode(&word.to_be_bytes())
                .map_err(whole)?
                .serialize(out),
            (Kind::Text, _) => Component::decode_with(data.bytes(), data.scope().protocol)
                .map_err(whole)?
                .serialize(out),
            (Kind::String(Encoding::Utf16, limit), Value::Bytes(bytes)) => {
                Text::decode_with(bytes, Utf16(limit))
                    .map_err(whole)?
                    .serialize(out)
            }
            (Kind::String(..), Value::Bytes(bytes)) => Text::decode_with(bytes, ModifiedUtf8)
                .map_err(whole)?
                .serialize(out),
            (Kind::List(.., element), _) => {
                out.collect_seq(data.parts().map(|part| View(element, part)))
            }
            (Kind::Pair(members), _) => out.collect_seq(
                members
                    .iter()
                    .zip(data.parts())
                    .map(|(it, part)| View(&it.of, part)),
            ),
            (Kind::Struct(members), _) => out.collect_map(
                members
                    .iter()
                    .zip(data.parts())
                    .map(|(it, part)| (it.name, View(&it.of, part))),
            ),
            (Kind::Union(_, cases), Value::Variant(id)) => {
                let (_, case) = &cases[cases.partition_point(|(known, _)| *known < id)];
                let mut object = out.serialize_struct("", 2)?;
                object.serialize_field("type", case.name)?;
                object.serialize_field(
                    "value",
                    &data.parts().next().map(|part| View(&case.of, part)),
                )?;
                object.end()
            }
            (_, Value::Bool(value)) => out.serialize_bool(value),
            (_, Value::Int(value)) => out.serialize_i32(value),
            (_, Value::Long(value)) => long::serialize(&value, out),
            (_, Value::Float(value)) => value.serialize(out),
            (_, Value::Double(value)) => value.serialize(out),
            (_, Value::Str(value)) => out.serialize_str(value),
            (_, Value::Bytes(value)) => Blob::new(value).serialize(out),
            (_, other) => unreachable!("no type of field is read as {other:?}"),
        }
    }
}

/// The names of the bits that are set. One that the file does not name is `bit_N`, so none is lost.
pub(super) fn flags(width: Width, names: &[&str], bits: i64) -> impl Iterator<Item = String> {
    let set = (0..width.bits() as usize).filter(move |bit| bits >> bit & 1 != 0);
    set.map(|bit| {
        names
            .get(bit)
            .map_or_else(|| format!("bit_{bit}"), |name| name.to_string())
    })
}
