//! A living entity's attributes, such as its speed and its greatest health.

use crate::modern::key::KeyedBy;
use crate::modern::{Feature, Protocol, RegistryKey};
use crate::wire::{Counted, Double, EntityId, List, VarInt};
use crate::{ErrorKind, Layout, model};

/// Some attributes are replaced, each with all its modifiers. A client fails if the entity does not
/// live.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct UpdateAttributes<'a> {
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// The attributes.
    #[wire(form = Counted(VarInt, protocol))]
    pub attributes: List<'a, Attribute<'a>, Protocol>,
}

/// One attribute.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct Attribute<'a> {
    /// Its name up to protocol 765, and then its id.
    #[wire(form = if protocol.has(Feature::REGISTRY_IDS) { KeyedBy::Id } else { KeyedBy::Name })]
    pub key: RegistryKey<'a>,
    /// Its value before the modifiers.
    pub base: Double,
    /// What changes it.
    #[wire(form = Counted(VarInt, protocol))]
    pub modifiers: List<'a, Modifier<'a>, Protocol>,
}

/// A change to an [`Attribute`].
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct Modifier<'a> {
    /// Its UUID up to protocol 766, and then its name.
    #[wire(form = if protocol.has(Feature::NAMED_MODIFIERS) { KeyedBy::Name } else { KeyedBy::Uuid })]
    pub key: RegistryKey<'a>,
    /// By how much.
    pub amount: Double,
    /// 0 adds the amount, 1 that multiple of the base, and 2 that multiple of the total.
    #[wire(form = VarInt, check = ErrorKind::ensure_within(*operation, 0, 2))]
    pub operation: i32,
}
