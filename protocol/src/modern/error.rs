//! Why a mirror or a publisher refused.

use alloc::boxed::Box;
use core::fmt;

use super::{Modern, Protocol};
use crate::sync::Refusal;
use crate::wire::EntityId;
use crate::{Error, ErrorKind};

/// A [`Mirror`](super::Mirror) or a publisher refused a call. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntityError {
    /// A packet does not decode.
    Wire(Error),
    /// A tracked value has the wrong type, or is not declared.
    Values(Refusal<Modern>),
    /// An argument or a packet breaks a rule or a limit.
    Invalid(ErrorKind),
    /// Viewers on this protocol could not be sent it.
    Unsendable(Protocol, Box<Error>),
    /// The publisher was not made for this protocol.
    NotServed(Protocol),
    /// No entity has this id.
    UnknownEntity(EntityId),
    /// No viewer has this id.
    UnknownViewer(EntityId),
    /// This id is in use.
    IdTaken(EntityId),
}

impl From<Error> for EntityError {
    fn from(error: Error) -> Self {
        Self::Wire(error)
    }
}

impl From<Refusal<Modern>> for EntityError {
    fn from(refusal: Refusal<Modern>) -> Self {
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
            Self::Unsendable(protocol, error) => write!(f, "for protocol {protocol}, {error}"),
            Self::NotServed(protocol) => {
                write!(f, "the publisher does not serve protocol {protocol}")
            }
            Self::UnknownEntity(entity) => write!(f, "unknown entity {entity}"),
            Self::UnknownViewer(viewer) => write!(f, "unknown viewer {viewer}"),
            Self::IdTaken(id) => write!(f, "id {id} is taken"),
        }
    }
}

impl core::error::Error for EntityError {}
