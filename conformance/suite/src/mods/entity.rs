//! A mod's entity: its named slots, on Beta's tracker or on modern entity data.

use std::collections::BTreeSet;

use mobwire::beta::tracker::{self, LAST_SLOT};
use mobwire::modern::entity_data::{self, ValueType};
use mobwire::modern::{Opaque, Protocol};
use mobwire::sync::{Family, Update};
use mobwire::wire::{Blob, Float};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::declare::{Declarations, Heading, Role};
use super::document::{Node, Result};
use super::resolve::{Names, find, numbered};
use super::scope::Scope;
use super::types::Type;
use crate::error::nearest;
use crate::registry::Refusal;

/// A tracker's types, in the order of their numbers, and the types of field that are read alike.
const ON_BETA: [(&str, &str); 7] = [
    ("byte", "i8"),
    ("short", "i16"),
    ("int", "i32"),
    ("float", "f32"),
    ("string", "string16<64>"),
    ("item", ""),
    ("position", ""),
];

/// The same for entity data, where there is one.
const ON_MODERN: [(&str, &str); 14] = [
    ("byte", "i8"),
    ("int", "varint"),
    ("long", "varlong"),
    ("float", "f32"),
    ("boolean", "bool"),
    ("string", "string"),
    ("text", "text"),
    ("optional_text", "optional<text>"),
    ("item_stack", "item_stack"),
    ("block_pos", "block_pos"),
    ("optional_block_pos", "optional<block_pos>"),
    ("optional_uuid", "optional<uuid>"),
    ("compound_tag", "nbt"),
    ("particle", "particle"),
];

/// An entity that a mod file declares.
pub struct Entity<'a> {
    pub(super) heading: Heading<'a>,
    pub(super) id: Option<i32>,
    pub(super) is_living: Option<bool>,
    pub(super) slots: Vec<Slot<'a>>,
}

pub(super) struct Slot<'a> {
    pub(super) index: u8,
    pub(super) name: &'a str,
    /// The JSON name of its type.
    wire: &'a str,
    /// Its type's number in a tracker, if it can stand in one.
    pub(super) beta: Option<u8>,
    pub(super) modern: Option<ValueType>,
    /// The type of field that is read alike, on Beta and later.
    pub(super) alike: [Option<Type<'a>>; 2],
    pub(super) meaning: Meaning,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// What the library makes of it.
    Plain,
    FloatBits,
    /// Its type of field says: it has names or a range, or it is a serializer's.
    Own,
}

impl<'a> Slot<'a> {
    pub(super) fn all<'d>(
        table: Node<'d>,
        declared: &Declarations<'a>,
        names: &mut Names<'a, 'd>,
    ) -> Result<Vec<Self>> {
        let serializers = Protocol::ALL
            .iter()
            .flat_map(|it| (0..).map_while(|id| it.value_type(id)));
        let serializers = Vec::from_iter(serializers.map(|it| (it.name(), it)));
        let own = declared.messages.iter().filter_map(|it| match it.role {
            Role::Data(Opaque::Serializer(id)) => Some((it.heading.name, id, it.of)),
            _ => None,
        });
        let mut slots = Vec::new();
        for (index, node, declaration) in numbered(table, (0, 254), false)? {
            let (index, name, of) = (
                index as u8,
                &*names.arena.alloc_str(declaration.name),
                &declaration.of,
            );
            let is_refined = of.names.is_some() || of.range.is_some();
            node.ensure(
                of.arguments.is_empty() && of.count.is_none(),
                "a slot has a type of the tracker or of entity data, with no < >",
            )?;
            let wire = &*names.arena.alloc_str(if of.name == "float_bits" {
                "int"
            } else {
                of.name
            });
            let mut slot = Self {
                index,
                name,
                wire,
                beta: (0..)
                    .zip(ON_BETA)
                    .find_map(|(id, it)| (it.0 == wire).then_some(id))
                    .filter(|_| index <= LAST_SLOT.0),
                modern: find(serializers.iter().copied(), wire),
                alike: [None; 2],
                meaning: match of.name {
                    "float_bits" => Meaning::FloatBits,
                    _ if is_refined => Meaning::Own,
                    _ => Meaning::Plain,
                },
            };
            for (alike, text) in slot
                .alike
                .iter_mut()
                .zip([find(ON_BETA, wire), find(ON_MODERN, wire)])
            {
                if let Some(text) = text.filter(|text| !text.is_empty()) {
                    let plain = names.spelt(text, node)?;
                    *alike = Some(names.refine(plain, of, node)?);
                }
            }
            let is_integer = slot.meaning == Meaning::Own && slot.alike.iter().any(Option::is_some);
            if let Some((_, id, of)) = own.clone().find(|it| it.0 == wire) {
                (slot.wire, slot.modern, slot.alike[1], slot.meaning) = (
                    "custom",
                    Some(ValueType::Custom(id)),
                    Some(of),
                    Meaning::Own,
                );
            }
            if slot.modern.is_none() && find(ON_BETA, wire).is_none() {
                let known = ON_BETA
                    .map(|it| it.0)
                    .into_iter()
                    .chain(serializers.iter().map(|it| it.0));
                return Err(node.mistake(nearest(
                    "type of slot",
                    wire,
                    known.chain(["float_bits"]).chain(own.map(|it| it.0)),
                )));
            }
            node.ensure(
                !is_refined || is_integer,
                "only `byte`, `short`, `int` and `long` take `as` or `in`",
            )?;
            // That header is the one that ends a tracker.
            slot.beta = slot
                .beta
                .filter(|_| (index, wire) != (LAST_SLOT.0, "float"));
            slots.push(slot);
        }
        Ok(slots)
    }

    fn fits(&self, version: Option<Protocol>) -> bool {
        version.map_or(self.beta.is_some(), |protocol| {
            self.modern.and_then(|it| protocol.serializer(it)).is_some()
        })
    }

    /// Its value in a state, from the `type` and the `value` of an entry.
    fn read(&self, mut entry: Value, scope: Scope) -> std::result::Result<Value, Refusal> {
        let value = entry["value"].take();
        let is_other = |it| matches!(it, ValueType::Custom(id) if value["serializer"] != id);
        if entry["type"] != self.wire || self.modern.is_some_and(is_other) {
            return Err(Refusal::value(format_args!(
                "the type is {}, not {}",
                entry["type"].as_str().unwrap_or_default(),
                self.type_name()
            )));
        }
        match (self.meaning, self.alike[1].or(self.alike[0])) {
            (Meaning::FloatBits, _) => Ok(json!(Float(f32::from_bits(
                value.as_i64().unwrap_or(0) as u32
            )))),
            (Meaning::Own, Some(of)) => {
                let mut bytes = Vec::new();
                match of.kind.width() {
                    Some(width) => width.write(super::write::integer(&value)?, &mut bytes)?,
                    None => {
                        bytes.extend(&*Blob::deserialize(&value["bytes"]).map_err(Refusal::value)?)
                    }
                }
                of.value(&bytes, scope)
            }
            _ => Ok(value),
        }
    }

    fn type_name(&self) -> String {
        self.modern.map_or(self.wire.into(), |it| it.to_string())
    }

    fn normalize(&self, value: &Value, scope: Scope) -> std::result::Result<Value, Refusal> {
        let entry = json!({"type": self.wire, "value": value});
        let typed = match (self.meaning, self.alike[1].or(self.alike[0])) {
            _ if value.is_null() => return Ok(Value::Null),
            (Meaning::Own, Some(of)) => return of.value(&of.bytes(value, scope)?, scope),
            (Meaning::FloatBits, _) => Float::deserialize(value).map(|it| json!({"value": it})),
            _ if self.beta.is_some() => tracker::Value::deserialize(entry).map(|it| json!(it)),
            _ => entity_data::Value::deserialize(entry).map(|it| json!(it)),
        };
        Ok(typed.map_err(Refusal::value)?["value"].take())
    }
}

impl Entity<'_> {
    /// Such as `mymod:moa`.
    pub fn name(&self) -> &str {
        self.heading.name
    }

    /// The versions for which cases are made. Where the file names none, its slots tell.
    pub(super) fn versions(&self) -> Vec<Option<Protocol>> {
        let fits = |version: &Option<Protocol>| self.slots.iter().all(|slot| slot.fits(*version));
        let modern = self
            .heading
            .protocols()
            .into_iter()
            .chain(Protocol::ALL.iter().copied());
        let guesses = self
            .id
            .is_none()
            .then_some(None)
            .into_iter()
            .chain(modern.map(Some));
        match self.heading.versions {
            [] => guesses.filter(fits).take(1).collect(),
            versions => versions.iter().copied().filter(fits).collect(),
        }
    }

    pub(super) fn ensure_possible(&self, node: Node) -> Result<()> {
        let slots = Vec::from_iter(
            self.slots
                .iter()
                .map(|it| format!("{} in slot {}", it.type_name(), it.index)),
        );
        let cause = format_args!(
            "no version of this mod has all of: {}. A tracker has slots 0 to 31, and `id` is not for Beta",
            slots.join(", ")
        );
        node.ensure(!self.versions().is_empty(), cause)
    }

    /// The named slots that `update` sets, or what is wrong with one. Other slots are the game's.
    pub(super) fn read<F>(
        &self,
        update: &impl Update<F>,
        scope: Scope,
    ) -> std::result::Result<Map<String, Value>, String>
    where
        F: for<'v> Family<Value<'v>: Serialize>,
    {
        let mut named = Map::new();
        update.try_each(|index, value| {
            if let Some(slot) = self.slots.iter().find(|slot| slot.index == index.0) {
                let value = slot
                    .read(json!(value), scope)
                    .map_err(|why| format!("slot {index} ({}): {why}", slot.name))?;
                named.insert(slot.name.into(), value);
            }
            Ok::<_, String>(())
        })?;
        Ok(named)
    }

    /// A state in which every slot is there, as null if `state` lacks it.
    pub(super) fn normalize(
        &self,
        state: &Map<String, Value>,
        scope: Scope,
    ) -> std::result::Result<Value, Refusal> {
        let names = BTreeSet::from_iter(self.slots.iter().map(|slot| slot.name));
        if let Some(key) = state.keys().find(|key| !names.contains(key.as_str())) {
            return Err(Refusal::value(nearest("slot", key, names)));
        }
        let value =
            |slot: &Slot| slot.normalize(state.get(slot.name).unwrap_or(&Value::Null), scope);
        self.slots
            .iter()
            .map(|slot| Ok((slot.name, value(slot)?)))
            .collect()
    }
}
