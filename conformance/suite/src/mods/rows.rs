//! The codecs and machines of a mod file.

use std::borrow::Cow;

use mobwire::Decode;
use mobwire::beta::tracker::Tracker;
use mobwire::modern::{EntityData, Protocol, Sizing};
use mobwire::wire::shape::Data;
use mobwire::wire::{Blob, Identifier};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Mods;
use super::declare::{Message, Role};
use super::entity::Entity;
use super::scope::Scope;
use super::types::{Kind, Span, Type};
use super::view::View;
use crate::registry::{
    Call, Codec, Context, Era, Refusal, Route, Row, Source, Target, from_json, replay, to_json,
};

/// The one action of these machines.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Receive(Blob<'static>),
}

impl Mods {
    /// Each row, with the place of its declaration.
    pub(crate) fn rows(&self) -> Vec<(&str, Row)> {
        let mut rows = Vec::new();
        for (index, message) in self.declared().messages.iter().enumerate() {
            let (heading, mods) = (message.heading, self.clone());
            let mut row = Row::codec(heading.subject, move |context| mods.codec(index, context));
            if !message.of.needs_protocol {
                row = row.opaque();
            }
            if let Role::Payload(directions) = message.role {
                let eras = [
                    (
                        Era::Beta,
                        heading.may_be(false) && !message.of.needs_protocol,
                    ),
                    (Era::Modern, heading.may_be(true)),
                ];
                for (era, _) in eras.into_iter().filter(|(_, is_used)| *is_used) {
                    let route = |way: &_| {
                        Route::Channel(era, *way, Identifier::from(heading.name.to_owned()))
                    };
                    row = directions.iter().map(route).fold(row, Row::on);
                }
                rows.push((heading.place, self.replica(index)));
            }
            rows.push((heading.place, row));
        }
        let entities = self.declared().entities.iter().enumerate();
        rows.extend(entities.map(|(index, it)| (it.heading.place, self.tracked(index))));
        rows
    }

    fn codec(&self, index: usize, context: Context) -> Result<Codec, Refusal> {
        let (message, mods) = (&self.declared().messages[index], self.clone());
        let protocol = match message.heading.versions {
            _ if !message.of.needs_protocol => None,
            [only] => context.optional("protocol")?.or(*only),
            _ => Some(context.required("protocol")?),
        };
        Ok(Codec::new(move |call| {
            mods.declared().messages[index].convert(call, mods.scope(protocol))
        }))
    }

    /// The machine whose state is the last message that it took.
    fn replica(&self, index: usize) -> Row {
        let (mods, same) = (self.clone(), self.clone());
        let run = move |context: Context, actions: &str| {
            let (codec, mut state) = (mods.codec(index, context)?, None);
            replay(actions, |Action::Receive(bytes)| {
                (
                    codec.decode(&bytes).map(|new| state = Some(new)).is_ok(),
                    state.clone(),
                )
            })
        };
        let normalize = move |context: Context, state: &str| match state {
            "null" => to_json(&()),
            _ => same.codec(index, context)?.normalize(state),
        };
        Row::replaying(
            &format!(
                "{}-replica",
                self.declared().messages[index].heading.subject
            ),
            run,
            normalize,
        )
    }

    /// The machine whose state is an entity's named slots.
    fn tracked(&self, index: usize) -> Row {
        let (mods, same) = (self.clone(), self.clone());
        let run = move |context: Context, actions: &str| {
            let entity = &mods.declared().entities[index];
            let (protocol, mut state) = (entity.protocol(context)?, entity.blank());
            replay(actions, |Action::Receive(bytes)| {
                (
                    mods.receive(entity, protocol, &bytes)
                        .map(|named| state.extend(named))
                        .is_some(),
                    state.clone(),
                )
            })
        };
        let normalize = move |context: Context, state: &str| {
            let entity = &same.declared().entities[index];
            to_json(&entity.normalize(&from_json(state)?, same.scope(entity.protocol(context)?))?)
        };
        Row::replaying(
            self.declared().entities[index].heading.subject,
            run,
            normalize,
        )
    }

    /// The named slots that a tracker or a body of entity data sets, unless it is refused.
    pub(super) fn receive(
        &self,
        entity: &Entity,
        protocol: Option<Protocol>,
        bytes: &[u8],
    ) -> Option<Map<String, Value>> {
        let Some(known) = protocol else {
            return self
                .slots(entity, protocol, &Tracker::decode(bytes).ok()?)
                .ok();
        };
        let sizer = self.sizer(known);
        let sizing = Sizing::new(known).refusing_tail().with_sizer(&sizer);
        self.slots(
            entity,
            protocol,
            &EntityData::decode_with(bytes, sizing).ok()?,
        )
        .ok()
    }

    /// Whether a faithful reader may alter this value of a codec, or fail on it later.
    pub(crate) fn leaves_open(&self, codec: &str, value: &Value) -> bool {
        let mut messages = self.declared().messages.iter();
        messages.any(|it| it.heading.subject == codec && it.of.leaves_open(value))
    }
}

impl Entity<'_> {
    /// `None` for a tracker, which is what a context with no protocol means where it can.
    fn protocol(&self, context: Context) -> Result<Option<Protocol>, Refusal> {
        match (context.optional("protocol")?, self.heading.versions) {
            (Some(protocol), _) => Ok(Some(protocol)),
            (None, [only]) => Ok(*only),
            _ if self.heading.may_be(false) && self.slots.iter().all(|it| it.beta.is_some()) => {
                Ok(None)
            }
            _ => context.required("protocol").map(Some),
        }
    }

    pub(super) fn blank(&self) -> Map<String, Value> {
        self.slots
            .iter()
            .map(|slot| (slot.name.into(), Value::Null))
            .collect()
    }
}

impl Message<'_> {
    fn convert(&self, Call { source, target }: Call, scope: Scope) -> Result<(), Refusal> {
        let made;
        let bytes = match source {
            Source::Bytes(bytes) => bytes,
            Source::Json(json) => {
                made = self.of.bytes(&from_json(json)?, scope)?;
                &made
            }
            Source::Entropy(entropy) => {
                made = (self
                    .of
                    .shape
                    .generate(scope, &mut arbitrary::Unstructured::new(entropy)))
                .map_err(Refusal::value)?;
                &made
            }
        };
        let form = (&self.field, scope);
        if let Target::Fields(visit) = target {
            return Ok(Data::decode_traced(bytes, form, visit).map(drop)?);
        }
        let view = View(&self.of, Data::decode_with(bytes, form)?);
        // What came may be spelt in a way that no writer uses.
        let written = || match source {
            Source::Json(_) => Ok(Cow::Borrowed(bytes)),
            _ => self
                .of
                .bytes(&serde_json::to_value(&view).map_err(Refusal::value)?, scope)
                .map(Cow::Owned),
        };
        match target {
            Target::Json(json) => *json = Some(to_json(&view)?),
            Target::Bytes(out) => out.extend(&*written()?),
            Target::Size(size) => *size = written()?.len(),
            Target::View(lend) => lend(&view),
            Target::Fields(_) => {}
        }
        Ok(())
    }
}

impl Type<'_> {
    fn leaves_open(&self, value: &Value) -> bool {
        let items = || value.as_array().into_iter().flatten();
        match self.kind {
            _ if value.is_null() => false,
            // The game looks these up in registries, or parses them further.
            Kind::Text | Kind::Span(Span::Particle) => true,
            Kind::Span(Span::ItemStack) => value != "00",
            // It fills in the namespace.
            Kind::Identifier => value
                .as_str()
                .and_then(|it| it.find(':'))
                .is_none_or(|colon| colon == 0),
            Kind::Flags(_, names) => items().any(|flag| !names.iter().any(|name| flag == name)),
            Kind::Optional(inner) => inner.leaves_open(value),
            Kind::List(.., element) => {
                element.repeats_a_key(value) || items().any(|it| element.leaves_open(it))
            }
            Kind::Pair(members) => members
                .iter()
                .zip(items())
                .any(|(member, it)| member.of.leaves_open(it)),
            Kind::Struct(members) => members.iter().any(|it| it.of.leaves_open(&value[it.name])),
            Kind::Union(_, cases) => cases
                .iter()
                .any(|(_, it)| value["type"] == it.name && it.of.leaves_open(&value["value"])),
            _ => false,
        }
    }

    /// Whether `list` is a map of these, of which the game would drop an entry.
    pub(super) fn repeats_a_key(&self, list: &Value) -> bool {
        let (mut seen, pairs) = (
            std::collections::HashSet::new(),
            list.as_array().into_iter().flatten(),
        );
        matches!(self.kind, Kind::Pair(_))
            && !pairs
                .into_iter()
                .all(|pair| seen.insert(pair[0].to_string()))
    }
}
