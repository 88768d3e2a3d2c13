//! The types of entity that mods have added.

use alloc::{collections::BTreeMap, sync::Arc};
use core::fmt;

use super::{EntityError, SpawnEntity, SpawnMob};
use crate::beta::tracker::{Beta, Value};
use crate::osl::{Channel, check_name_length};
use crate::sync::{Schema, Store};
use crate::wire::{IdentifierRules, Slot, Verdict};
use crate::{ErrorKind, model};

/// Every entity has the engine's flags here.
const FLAGS: Slot = Slot(0);

/// Which frame spawns a type.
#[model]
#[derive(Copy, Hash)]
pub enum Kind {
    /// [`SpawnMob`].
    Mob,
    /// [`SpawnEntity`].
    NonLiving,
}

impl Kind {
    /// The channel of that frame.
    pub const fn channel(self) -> Channel<'static> {
        match self {
            Self::Mob => SpawnMob::CHANNEL,
            Self::NonLiving => SpawnEntity::CHANNEL,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mob => "a mob",
            Self::NonLiving => "non-living",
        })
    }
}

/// Who is told about an entity, and how often. The defaults are RetroAPI's.
#[model]
#[derive(Copy, Hash)]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Tracking {
    /// How far away it is seen, in blocks along x and along z: 80 by default.
    pub distance: u16,
    /// The ticks between its updates, at least 1: 3 by default.
    pub period: u16,
    /// Whether updates carry its velocity: not by default.
    pub send_velocity: bool,
}

impl Default for Tracking {
    fn default() -> Self {
        Self {
            distance: 80,
            period: 3,
            send_velocity: false,
        }
    }
}

/// What both ends know of a type of entity.
#[derive(Clone, Debug)]
pub struct EntityType {
    /// Its name in spawn frames, as `namespace:path`. Capitals are allowed, and count.
    pub handler: Arc<str>,
    /// Which frame spawns it.
    pub kind: Kind,
    /// Who is told about it, and how often.
    pub tracking: Tracking,
    /// Its tracked values as they start. Registering adds slot 0 if it is missing.
    pub defaults: Store<Beta>,
}

impl EntityType {
    /// A type with the default tracking and no tracked values of its own.
    pub fn new(handler: &str, kind: Kind) -> Self {
        Self {
            handler: handler.into(),
            kind,
            tracking: Tracking::default(),
            defaults: Store::new(),
        }
    }

    /// Adds the slots of a schema, with the values at which they start.
    pub fn with_values(
        mut self,
        defaults: &impl Schema<Family = Beta>,
    ) -> Result<Self, EntityError> {
        self.defaults.declare_schema_at(Slot(0), defaults)?;
        Ok(self)
    }

    /// The same type under other tracking.
    #[must_use]
    pub fn with_tracking(self, tracking: Tracking) -> Self {
        Self { tracking, ..self }
    }
}

/// The types of entity, by handler. The server and the client register the same ones.
#[derive(Clone, Debug, Default)]
pub struct Registry(BTreeMap<Arc<str>, EntityType>);

impl Registry {
    /// One with no types.
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Adds a type. Its handler is new, with at most 127 characters on each side of the colon,
    /// and its slot 0 is a byte.
    pub fn register(&mut self, mut entity_type: EntityType) -> Result<(), EntityError> {
        let handler = entity_type.handler.clone();
        check_handler(&handler)?;
        if self.0.contains_key(&handler) {
            return Err(EntityError::RegisteredTwice((*handler).into()));
        }
        ErrorKind::ensure(entity_type.tracking.period > 0, "a tracking period is 0")?;
        match entity_type.defaults.values().get(FLAGS) {
            None => entity_type.defaults.declare(FLAGS, &Value::Byte(0))?,
            Some(flags) => ErrorKind::ensure(
                matches!(flags, Value::Byte(_)),
                "slot 0 holds the engine's flags, and is a byte",
            )?,
        }
        self.0.insert(handler, entity_type);
        Ok(())
    }

    /// The type whose handler is exactly this text.
    #[inline]
    pub fn get(&self, handler: &str) -> Option<&EntityType> {
        self.0.get(handler)
    }

    /// Every type, by handler.
    pub fn types(&self) -> impl Iterator<Item = &EntityType> {
        self.0.values()
    }
}

/// Unlike a channel, a handler may hold capitals: a client only compares it as text.
pub(super) fn check_handler(handler: &str) -> Verdict {
    IdentifierRules::Osl.check(handler.as_bytes())?;
    ErrorKind::ensure(handler.contains(':'), "a handler has no namespace")?;
    check_name_length(handler)
}
