//! Why a registry, a publisher or a mirror refused.

use alloc::string::String;
use core::fmt;

use super::Kind;
use crate::beta::tracker::Beta;
use crate::sync::Refusal;
use crate::wire::EntityId;
use crate::{Error, ErrorKind};

/// A [`Registry`](super::Registry), a [`Publisher`](super::Publisher) or a
/// [`Mirror`](super::Mirror) refused a call. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntityError {
    /// A spawn frame does not decode.
    Wire(Error),
    /// A tracked value has the wrong type, or could not be sent.
    Values(Refusal<Beta>),
    /// An argument or a packet breaks a rule or a limit.
    Invalid(ErrorKind),
    /// No type is registered under this handler, which is cut to 255 characters.
    UnknownHandler(String),
    /// A type is registered under this handler already.
    RegisteredTwice(String),
    /// The entity's type is registered for the other spawn frame.
    WrongFrame {
        /// The entity.
        entity: EntityId,
        /// What its type is registered as.
        registered: Kind,
    },
    /// No entity has this id.
    UnknownEntity(EntityId),
    /// No viewer has this id.
    UnknownViewer(EntityId),
    /// An entity or a viewer has this id already.
    IdTaken(EntityId),
    /// This viewer has announced neither spawn channel, so it cannot be shown a mod's entity.
    NotListening(EntityId),
}

impl EntityError {
    pub(super) fn unknown_handler(handler: &str) -> Self {
        Self::UnknownHandler(handler.chars().take(255).collect())
    }
}

impl From<Error> for EntityError {
    fn from(error: Error) -> Self {
        Self::Wire(error)
    }
}

impl From<Refusal<Beta>> for EntityError {
    fn from(refusal: Refusal<Beta>) -> Self {
        Self::Values(refusal)
    }
}

impl From<ErrorKind> for EntityError {
    fn from(kind: ErrorKind) -> Self {
        Self::Invalid(kind)
    }
}

impl fmt::Display for EntityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wire(error) => error.fmt(f),
            Self::Values(refusal) => refusal.fmt(f),
            Self::Invalid(kind) => kind.fmt(f),
            Self::UnknownHandler(handler) => write!(f, "unknown handler {handler:?}"),
            Self::RegisteredTwice(handler) => write!(f, "{handler} is registered twice"),
            Self::WrongFrame { entity, registered } => write!(
                f,
                "entity {entity}: its type is {registered}, but the other spawn frame came"
            ),
            Self::UnknownEntity(entity) => write!(f, "unknown entity {entity}"),
            Self::UnknownViewer(viewer) => write!(f, "unknown viewer {viewer}"),
            Self::IdTaken(id) => write!(f, "id {id} is taken"),
            Self::NotListening(viewer) => {
                write!(f, "viewer {viewer} has announced neither spawn channel")
            }
        }
    }
}

impl core::error::Error for EntityError {}
