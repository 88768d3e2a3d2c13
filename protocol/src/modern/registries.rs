//! The ids of a modded server, from the payloads in which its loader syncs them.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::mem;

use super::version::without_namespace;
use super::{CustomPayload, Protocol};
use crate::wire::{Quiet, Utf8, VarInt};
use crate::{ErrorKind, Layout};

/// The most bytes of one sync, and the most entries of one registry.
const MAX_SYNC: usize = 32 << 20;
const MAX_ENTRIES: usize = 1 << 18;
/// The loaders' limit on a mod's id.
const MAX_NAMESPACE: usize = 64;
const NAME: Utf8 = Utf8::at_most(512);

/// A registry whose ids stand in entity packets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Registry {
    /// `minecraft:entity_type`.
    EntityType,
    /// `minecraft:item`.
    Item,
    /// `minecraft:data_component_type`.
    Component,
    /// `minecraft:particle_type`.
    Particle,
}

impl Registry {
    fn named(name: &str) -> Option<Self> {
        Some(match without_namespace(name) {
            "entity_type" => Self::EntityType,
            "item" => Self::Item,
            "data_component_type" => Self::Component,
            "particle_type" => Self::Particle,
            _ => return None,
        })
    }
}

type Names = BTreeMap<i32, String>;

/// What one server's ids stand for: the game's own names, until Fabric or NeoForge syncs others.
///
/// ```
/// use mobwire::modern::{CustomPayload, Protocol, Registries, Registry};
///
/// let mut registries = Registries::default();
/// assert_eq!(registries.name(Protocol::V767, Registry::Item, 1), Some("stone"));
///
/// let data = b"\x0eminecraft:item\x01\x01\x08my:spear\x00";
/// let channel = "neoforge:frozen_registry".into();
/// registries.receive(&CustomPayload { channel, data: data[..].into() })?;
/// assert_eq!(registries.name(Protocol::V767, Registry::Item, 1), Some("my:spear"));
/// # Ok::<(), mobwire::ErrorKind>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Registries {
    synced: BTreeMap<Registry, Names>,
    /// What has come of a sync that Fabric sends in slices.
    slices: Vec<u8>,
    /// Whether a sync went unread, so that any id may be a mod's.
    is_doubtful: bool,
}

impl Registries {
    /// Takes any payload from the server. After a sync that cannot be read, only the registries of
    /// other syncs have names.
    pub fn receive(&mut self, payload: &CustomPayload<'_>) -> Result<(), ErrorKind> {
        let data = &payload.data[..];
        let synced = match payload.channel.parts() {
            ("neoforge", "frozen_registry") => whole(data, neoforge),
            ("fabric", "registry/sync") => whole(data, |input| fabric(input, true)),
            ("fabric", "registry/sync/direct") if data.is_empty() => {
                // Fabric's API added the byte of attributes, and kept the channel.
                let all = mem::take(&mut self.slices);
                whole(&all, |input| fabric(input, false))
                    .or_else(|_| whole(&all, |input| fabric(input, true)))
            }
            ("fabric", "registry/sync/direct") => {
                ErrorKind::ensure_at_most(self.slices.len() + data.len(), MAX_SYNC, "bytes")
                    .map(|()| self.slices.extend_from_slice(data))
                    .map(|()| Vec::new())
            }
            // A packet in parts, which may be a sync.
            ("fabric" | "neoforge", "split") => {
                self.is_doubtful = true;
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.is_doubtful |= synced.is_err();
        synced.map(|synced| self.synced.extend(synced))
    }

    /// The name of an id. That of one of the game's own entries has no namespace.
    pub fn name(&self, protocol: Protocol, registry: Registry, id: i32) -> Option<&str> {
        match (self.synced.get(&registry), registry) {
            (Some(names), _) => Some(without_namespace(names.get(&id)?)),
            _ if self.is_doubtful => None,
            (None, Registry::EntityType) => protocol.entity_type_name(id),
            (None, Registry::Item) => protocol.item_name(id),
            (None, Registry::Component) => protocol.component_name(id),
            (None, Registry::Particle) => protocol.particle_name(id),
        }
    }

    /// The id that an entity type has in the unmodded game, unless it is a mod's.
    pub fn unmodded_entity_type(&self, protocol: Protocol, id: i32) -> Option<i32> {
        let name = self.name(protocol, Registry::EntityType, id)?;
        match protocol.entity_type_name(id) == Some(name) {
            true => Some(id),
            false => protocol.entity_type_id(name),
        }
    }
}

type Synced = Result<Vec<(Registry, Names)>, ErrorKind>;

fn whole(mut input: &[u8], read: impl FnOnce(&mut &[u8]) -> Synced) -> Synced {
    match (read(&mut input)?, input.len()) {
        (synced, 0) => Ok(synced),
        (_, count) => Err(ErrorKind::TrailingBytes { count }),
    }
}

/// A registry's name, its ids with their names, and aliases.
fn neoforge(input: &mut &[u8]) -> Synced {
    let Some(registry) = Registry::named(name(input)?) else {
        *input = &[];
        return Ok(Vec::new());
    };
    let mut names = Names::new();
    for _ in 0..number(input)? {
        insert(&mut names, number(input)?, name(input)?.into())?;
    }
    for _ in 0..number(input)? {
        let _alias = (name(input)?, name(input)?);
    }
    Ok(Vec::from([(registry, names)]))
}

/// Registries by namespace. In each, entries by namespace, in runs of consecutive ids. A run's first
/// id counts from the last id of the run before it. The game's namespace is empty.
fn fabric(input: &mut &[u8], has_attributes: bool) -> Synced {
    let joined = |namespace: &str, path| match namespace {
        "" => String::from(path),
        _ => format!("{namespace}:{path}"),
    };
    let mut synced = BTreeMap::new();
    for _ in 0..number(input)? {
        let namespace = name(input)?;
        for _ in 0..number(input)? {
            let registry = Registry::named(&joined(namespace, name(input)?));
            if has_attributes {
                *input = u8::parse(input, (), &mut Quiet)?.0;
            }
            let (mut names, mut last) = (Names::new(), 0_i32);
            for _ in 0..number(input)? {
                let namespace = name(input)?;
                // Each entry gets a copy, so a long one would multiply the input.
                ErrorKind::ensure_at_most(namespace.len(), MAX_NAMESPACE, "bytes")?;
                for _ in 0..number(input)? {
                    last = last.wrapping_add(number(input)?).wrapping_sub(1);
                    for _ in 0..number(input)? {
                        last = last.wrapping_add(1);
                        let path = name(input)?;
                        if registry.is_some() {
                            insert(&mut names, last, joined(namespace, path))?;
                        }
                    }
                }
            }
            synced.extend(registry.zip(Some(names)));
        }
    }
    Ok(Vec::from_iter(synced))
}

fn insert(names: &mut Names, id: i32, name: String) -> Result<(), ErrorKind> {
    names.insert(id, name);
    ErrorKind::ensure_at_most(names.len(), MAX_ENTRIES, "entries")
}

fn number(input: &mut &[u8]) -> Result<i32, ErrorKind> {
    let number;
    (*input, number) = i32::parse(input, VarInt, &mut Quiet)?;
    Ok(number)
}

fn name<'a>(input: &mut &'a [u8]) -> Result<&'a str, ErrorKind> {
    let name;
    (*input, name) = NAME.parse_str(input)?;
    Ok(name)
}
