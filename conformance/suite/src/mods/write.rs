//! JSON as bytes. Limits and ranges are not looked at here: the interpreter reads the bytes back.

use mobwire::modern::{BlockPos, Component, Uuid};
use mobwire::wire::shape::{Condition, Data, Field, Width};
use mobwire::wire::{Blob, Double, Float, ModifiedUtf8, Text, Utf8, Utf16, json::long};
use mobwire::{Decode, Encode, Layout};
use serde::Deserialize;
use serde_json::Value;

use super::scope::Scope;
use super::types::{Encoding, Kind, Member, Type, tag_width};
use super::view::flags;
use crate::error::nearest;
use crate::registry::Refusal;

type Result<T = ()> = std::result::Result<T, Refusal>;

impl Type<'_> {
    pub(super) fn bytes(&self, value: &Value, scope: Scope) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(128);
        self.write(value, scope, &mut bytes).map(|()| bytes)
    }

    fn write(&self, value: &Value, scope: Scope, out: &mut Vec<u8>) -> Result {
        match self.kind {
            Kind::Nothing => read(value)?,
            Kind::Bool => out.push(read::<bool>(value)?.into()),
            Kind::Integer(width, ..) | Kind::EntityId(width) => match width.bits() {
                64 => width.write(integer(value)?, out)?,
                _ => width.write(read(value)?, out)?,
            },
            Kind::Enum(width, names) => {
                width.write(place("variant", value, names.iter().copied())? as i64, out)?
            }
            Kind::Flags(width, names) => {
                let (all, mut bits) = (Vec::from_iter(flags(width, names, -1)), 0_i64);
                for flag in array(value)? {
                    bits |= 1 << place("flag", flag, all.iter().map(String::as_str))?;
                }
                // The highest bit of a signed integer is its sign.
                let spare = if width.bounds().0 < 0 {
                    i64::BITS - width.bits()
                } else {
                    0
                };
                width.write(bits << spare >> spare, out)?;
            }
            Kind::F32 => put::<Float, _>(value, (), out)?,
            Kind::F64 => put::<Double, _>(value, (), out)?,
            Kind::String(Encoding::Utf8, _) | Kind::Identifier => {
                put::<&str, _>(value, Utf8::at_most(usize::MAX), out)?
            }
            Kind::String(Encoding::Utf16, _) => put::<Text, _>(value, Utf16(usize::MAX), out)?,
            Kind::String(Encoding::Modified, _) => put::<Text, _>(value, ModifiedUtf8, out)?,
            Kind::Bytes(width, _) => {
                let bytes: Blob = read(value)?;
                width.write(bytes.len() as i64, out)?;
                out.extend(&*bytes);
            }
            Kind::Rest => out.extend(&*read::<Blob>(value)?),
            Kind::Uuid => put::<Uuid, _>(value, (), out)?,
            Kind::BlockPos => put::<BlockPos, _>(value, (), out)?,
            Kind::Text => put::<Component, _>(value, scope.protocol, out)?,
            Kind::Span(_) => {
                // Alone, since more or less than one value might still be read beside its neighbours.
                let bytes: Blob = read(value)?;
                Data::decode_with(&bytes, (&Field::new("", self.shape), scope))?;
                out.extend(&*bytes);
            }
            Kind::Optional(inner) => {
                out.push((!value.is_null()).into());
                if !value.is_null() {
                    inner.write(value, scope, out)?;
                }
            }
            Kind::List(count, limit, element) => {
                let items = array(value)?;
                match count {
                    Some(width) => width.write(items.len() as i64, out)?,
                    None => ensure_length(items, limit)?,
                }
                for (index, item) in items.iter().enumerate() {
                    element
                        .write(item, scope, out)
                        .map_err(|why| within(format_args!("[{index}]"), why))?;
                }
            }
            Kind::Pair(members) => {
                ensure_length(array(value)?, members.len())?;
                write_members(members, array(value)?.iter().map(Some), scope, out)?;
            }
            // As decoding gives them, which spares a search for each key.
            Kind::Struct(members)
                if let Some(object) = value.as_object()
                    && object.keys().eq(members.iter().map(|it| it.name)) =>
            {
                write_members(members, object.values().map(Some), scope, out)?;
            }
            Kind::Struct(members) => {
                ensure_keys(value, members.iter().map(|it| it.name))?;
                write_members(
                    members,
                    members.iter().map(|it| value.get(it.name)),
                    scope,
                    out,
                )?;
            }
            Kind::Union(width, cases) => {
                ensure_keys(value, ["type", "value"].into_iter())?;
                let (id, case) =
                    &cases[place("case", &value["type"], cases.iter().map(|(_, it)| it.name))?];
                tag_width(width, scope.protocol).write((*id).into(), out)?;
                write_members(&[*case], [value.get("value")].into_iter(), scope, out)?;
            }
        }
        Ok(())
    }
}

fn write_members<'v>(
    members: &[Member],
    values: impl Iterator<Item = Option<&'v Value>>,
    scope: Scope,
    out: &mut Vec<u8>,
) -> Result {
    let mut starts = [None::<usize>; Condition::MAX_FIELDS];
    for (place, (member, given)) in members.iter().zip(values).enumerate() {
        let is_sent = (member.condition)
            .is_none_or(|test| starts[test.on].is_some_and(|start| test.holds(&out[start..])));
        if let Some(start) = starts.get_mut(place).filter(|_| is_sent) {
            *start = Some(out.len());
        }
        let value = given.unwrap_or(&Value::Null);
        let written = match is_sent {
            true => member.of.write(value, scope, out),
            false if value.is_null() => Ok(()),
            false => Err(Refusal::value(
                "its condition does not hold, so it must be null",
            )),
        };
        written.map_err(|why| {
            within(
                member.name,
                given.map_or(Refusal::value("missing"), |_| why),
            )
        })?;
    }
    Ok(())
}

fn within(step: impl std::fmt::Display, why: Refusal) -> Refusal {
    Refusal::value(format_args!("{step}: {why}"))
}

fn read<'v, T: Deserialize<'v>>(value: &'v Value) -> Result<T> {
    T::deserialize(value).map_err(Refusal::value)
}

/// A number, or a decimal string.
pub(super) fn integer(value: &Value) -> Result<i64> {
    long::deserialize(value).map_err(Refusal::value)
}

fn put<'v, T: Deserialize<'v> + Layout<'v, F>, F: Copy>(
    value: &'v Value,
    form: F,
    out: &mut Vec<u8>,
) -> Result {
    Ok(read::<T>(value)?
        .encode_with(out, form)
        .map_err(|error| error.kind())?)
}

fn array(value: &Value) -> Result<&[Value]> {
    Ok(value
        .as_array()
        .ok_or_else(|| Refusal::value("expected an array"))?)
}

fn ensure_length(items: &[Value], length: usize) -> Result {
    let wrong = || {
        Refusal::value(format_args!(
            "expected {length} elements, found {}",
            items.len()
        ))
    };
    (items.len() == length).then_some(()).ok_or_else(wrong)
}

fn ensure_keys<'k>(value: &Value, known: impl Iterator<Item = &'k str> + Clone) -> Result {
    let object = value
        .as_object()
        .ok_or_else(|| Refusal::value("expected an object"))?;
    match object
        .keys()
        .find(|key| known.clone().all(|name| name != *key))
    {
        Some(key) => Err(Refusal::value(nearest("field", key, known))),
        None => Ok(()),
    }
}

fn place<'n>(
    what: &str,
    name: &Value,
    names: impl Iterator<Item = &'n str> + Clone,
) -> Result<usize> {
    let name: &str = read(name)?;
    let place = names.clone().position(|known| known == name);
    place.ok_or_else(|| Refusal::value(nearest(what, name, names)))
}

/// For the cases, which are sure of their numbers.
pub(super) fn number(width: Width, number: i64) -> Vec<u8> {
    let mut bytes = Vec::new();
    width
        .write(number, &mut bytes)
        .map_or(Vec::new(), |()| bytes)
}
