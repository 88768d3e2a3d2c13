//! Names for a connection's ids, and its values in words.

use std::fmt::{self, Display, Formatter};

use mobwire::modern::entity_data::{Value, ValueType};
use mobwire::modern::item::Data;
use mobwire::modern::{
    Component, ItemStack, Message, Mirror, Motion, Protocol, Registries, Registry,
};
use mobwire::wire::nbt::{self, Nbt, Root};
use mobwire::wire::{Slot, shape};
use mobwire_suite::mods::Mods as ModFiles;
use mobwire_suite::registry::Registry as Rows;

use crate::events::Gloss;
use crate::identify::Protocols;

/// An id has a name only if all the protocols that the connection may be in agree on it.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    protocols: Protocols,
    registries: &'a Registries,
    files: Option<&'a ModFiles>,
}

impl<'a> Words<'a> {
    pub(super) fn new(protocols: Protocols, registries: &'a Registries, rows: &'a Rows) -> Self {
        Self {
            protocols,
            registries,
            files: rows.mods(),
        }
    }

    fn agreed<T: PartialEq>(self, of: impl Fn(Protocol) -> Option<T>) -> Option<T> {
        let mut all = self.protocols.iter().map(of);
        let first = all.next()?;
        all.all(|other| other == first).then_some(first)?
    }

    fn name(self, registry: Registry, id: i32) -> Option<&'a str> {
        self.agreed(|protocol| self.registries.name(protocol, registry, id))
    }

    fn declared(self, entity_type: i32) -> Option<&'a str> {
        Some(self.files?.entity_of_type(entity_type)?.name())
    }

    pub(super) fn entity_type(self, id: i32) -> Option<&'a str> {
        (self.declared(id)).or_else(|| self.name(Registry::EntityType, id))
    }

    /// The game's field at an index, with its type if that is known.
    pub(super) fn field(
        self,
        entity_type: Option<i32>,
        index: Slot,
    ) -> Option<(&'static str, Option<ValueType>)> {
        let entity_type = entity_type.filter(|&id| self.declared(id).is_none());
        self.agreed(|protocol| {
            let own = entity_type.and_then(|id| self.registries.unmodded_entity_type(protocol, id));
            protocol.entity_field(own, index)
        })
    }

    pub(super) fn glosses(self, message: &Message, mirror: &Mirror) -> Vec<Gloss> {
        match message {
            Message::SpawnEntity(spawn) => {
                let name = self.entity_type(spawn.entity_type);
                vec![
                    Gloss::sent_name("entity_type", name),
                    velocity(spawn.velocity),
                ]
            }
            Message::EntityData(data) => {
                let entity_type = mirror.get(data.entity_id).map(|it| it.entity_type);
                Vec::from_iter(data.entries.iter().flat_map(|entry| {
                    let field = self.field(entity_type, entry.index);
                    let name = Gloss::name("index", field.map(|(name, _)| name));
                    [name, self.value(&entry.value)]
                }))
            }
            Message::SetEquipment(set) => Vec::from_iter(set.equipment.iter().flat_map(|held| {
                let stack = Gloss::instead("stack", Some(self.stack(&held.stack)));
                [Gloss::name("slot", held.slot.name()), stack]
            })),
            Message::SetVelocity(set) => vec![velocity(set.velocity)],
            Message::Disconnect(kick) => vec![Gloss::instead("reason", text(&kick.reason))],
            _ => Vec::new(),
        }
    }

    fn value(self, value: &Value) -> Gloss {
        let data = match value {
            Value::Text(it) | Value::OptionalText(Some(it)) => {
                return Gloss::instead("value", text(it));
            }
            Value::ItemStack(stack) => return Gloss::instead("value", Some(self.stack(stack))),
            Value::CompoundTag(it) => it.data(),
            Value::Particle(it) => it.data(),
            Value::ParticleList(it) if **it == [0] => return Gloss::instead("value", Some("[]")),
            Value::ParticleList(it) => it.data(),
            Value::WolfVariant(it) => it.data(),
            Value::PaintingVariant(it) => it.data(),
            _ => None,
        };
        let is_particle = matches!(value, Value::Particle(_) | Value::ParticleList(_));
        let registry = is_particle.then_some(Registry::Particle);
        let words = data.map(|data| fmt::from_fn(move |f| self.data(data, registry, f)));
        Gloss::instead("value", words)
    }

    /// As in `diamond_sword×1[damage=3 !food]`.
    pub(super) fn stack(self, stack: &ItemStack) -> impl Display {
        fmt::from_fn(move |f| {
            if stack.is_empty() {
                return f.write_str("empty");
            }
            self.id(Registry::Item, stack.item(), f)?;
            write!(f, "×{}", stack.count())?;
            let root = stack.protocol().map(Root::from);
            if let Some((tag, root)) = stack.nbt().zip(root) {
                return tag.snbt(root).map_or(Ok(()), |snbt| snbt.fmt(f));
            }
            let added = stack.added().map(|(id, data)| (id, Some(data)));
            let mut patch = (added.chain(stack.removed().map(|id| (id, None)))).peekable();
            if patch.peek().is_none() {
                return Ok(());
            }
            joined(f, ["[", "]"], patch, |f, (id, data)| {
                f.write_str(if data.is_none() { "!" } else { "" })?;
                self.id(Registry::Component, id, f)?;
                data.map_or(Ok(()), |data| {
                    f.write_str("=").and_then(|()| self.data(data, None, f))
                })
            })
        })
    }

    fn id(self, registry: Registry, id: i32, f: &mut Formatter) -> fmt::Result {
        match self.name(registry, id) {
            Some(name) => f.write_str(name),
            None => write!(f, "#{id}"),
        }
    }

    /// `registry` is that of the outermost variants.
    fn data(self, data: Data, registry: Option<Registry>, f: &mut Formatter) -> fmt::Result {
        let named = |f: &mut Formatter, part: Data| {
            write!(f, "{}=", part.name())?;
            self.data(part, None, f)
        };
        match data.value() {
            shape::Value::Bool(flag) => write!(f, "{flag}"),
            shape::Value::Int(number) => write!(f, "{number}"),
            shape::Value::Long(number) => write!(f, "{number}"),
            shape::Value::Float(number) => write!(f, "{:?}", number.0),
            shape::Value::Double(number) => write!(f, "{:?}", number.0),
            shape::Value::Str(text) => write!(f, "{text:?}"),
            shape::Value::Bytes(bytes) => f.write_str(&hex::encode(bytes)),
            shape::Value::Nbt(bytes, root) => {
                let component = Component::from_nbt(Nbt::new(bytes));
                match (root.budgeted() == Root::NAMELESS_ANY.budgeted()).then(|| text(&component)) {
                    Some(Some(text)) => f.write_str(&text),
                    _ => nbt::read(bytes, root).map_or(Ok(()), |tag| tag.fmt(f)),
                }
            }
            shape::Value::List(_) => joined(f, ["[", "]"], data.parts(), |f, part| {
                self.data(part, registry, f)
            }),
            shape::Value::Variant(id) if let Some(registry) = registry => {
                self.id(registry, id, f)?;
                let mut parts = data.parts().filter(|part| !part.bytes().is_empty());
                parts.try_for_each(|part| f.write_str(":").and_then(|()| self.data(part, None, f)))
            }
            shape::Value::Struct | shape::Value::Variant(_) => match ItemStack::from_data(data) {
                Some(stack) => self.stack(&stack).fmt(f),
                None => joined(f, ["{", "}"], data.parts(), named),
            },
            _ => f.write_str("none"),
        }
    }
}

/// In blocks a tick, which the packed form does not show.
fn velocity(motion: Motion) -> Gloss {
    let [x, y, z] = motion
        .to_blocks_per_tick()
        .map(|axis| (axis * 1e6).round() / 1e6);
    Gloss::instead("velocity", Some(format_args!("{{x={x} y={y} z={z}}}")))
}

/// `None` if it says nothing without the server's help, so that its form is shown.
fn text(component: &Component) -> Option<String> {
    let text = component.plain_text().ok()?;
    (!text.is_empty()).then(|| format!("{text:?}"))
}

fn joined<T>(
    f: &mut Formatter,
    [open, close]: [&str; 2],
    parts: impl Iterator<Item = T>,
    show: impl Fn(&mut Formatter, T) -> fmt::Result,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, part) in parts.enumerate() {
        f.write_str(if index > 0 { " " } else { "" })?;
        show(f, part)?;
    }
    f.write_str(close)
}
