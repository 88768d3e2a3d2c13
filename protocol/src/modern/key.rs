//! The ways in which a packet names an entry of a registry.

use super::Uuid;
use crate::wire::{Identifier, IdentifierRules, Parsed, Sink, Trace, VarInt, Verdict};
use crate::{ErrorKind, Layout, model};

/// An attribute, a modifier or a type of dimension. Each protocol takes one of the three.
#[model]
pub enum RegistryKey<'a> {
    /// By its id.
    Id(i32),
    /// By its name.
    Name(Identifier<'a>),
    /// By its UUID.
    Uuid(Uuid),
}

/// Which of the three stands on the wire.
#[derive(Clone, Copy)]
pub(super) enum KeyedBy {
    Id,
    Name,
    Uuid,
}

impl<'a> Layout<'a, KeyedBy> for RegistryKey<'a> {
    #[inline]
    fn parse(input: &'a [u8], form: KeyedBy, trace: &mut impl Trace) -> Parsed<'a, Self> {
        match form {
            KeyedBy::Id => i32::parse(input, VarInt, trace).map(|(rest, id)| (rest, Self::Id(id))),
            KeyedBy::Name => Identifier::parse(input, IdentifierRules::Game, trace)
                .map(|(rest, name)| (rest, Self::Name(name))),
            KeyedBy::Uuid => {
                Uuid::parse(input, (), trace).map(|(rest, uuid)| (rest, Self::Uuid(uuid)))
            }
        }
    }

    fn write(&self, out: &mut impl Sink, form: KeyedBy) -> Verdict {
        let reason = match (self, form) {
            (Self::Id(id), KeyedBy::Id) => return id.write(out, VarInt),
            (Self::Name(name), KeyedBy::Name) => return name.write(out, IdentifierRules::Game),
            (Self::Uuid(uuid), KeyedBy::Uuid) => return uuid.write(out, ()),
            (_, KeyedBy::Id) => "this protocol takes an id here",
            (_, KeyedBy::Name) => "this protocol takes a name here",
            (_, KeyedBy::Uuid) => "this protocol takes a UUID here",
        };
        Err(ErrorKind::Invalid { reason })
    }
}
