//! Why a well-formed message was not believed.

use core::fmt;

use super::{Morph, Revision};
use crate::wire::{EntityId, Float};

/// A message was refused. Nothing has changed.
///
/// Most of these are ordinary: messages cross with changes of form all the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// It is about another player.
    OtherHost {
        /// That player.
        found: EntityId,
        /// This one.
        expected: EntityId,
    },
    /// It is about another morph.
    OtherRevision {
        /// That morph's revision.
        found: Revision,
        /// The current one.
        expected: Revision,
    },
    /// It is about another kind of dragon.
    OtherForm,
    /// The host is not known to be a dragon.
    NotADragon,
    /// The morph is not in its active phase.
    NotActive,
    /// It repeats a held key.
    Repeat,
    /// The muzzle has a NaN or an infinity.
    MuzzleNotFinite,
    /// The muzzle is past the [`MuzzleBound`](super::MuzzleBound).
    MuzzleTooFar {
        /// The bound, in blocks.
        bound: Float,
    },
}

impl Refusal {
    /// Passes if `morph` is a dragon's, of the revision `found`.
    pub(super) fn ensure_current(morph: Option<Morph>, found: Revision) -> Result<(), Self> {
        let morph = morph.ok_or(Self::NotADragon)?;
        if found != morph.revision {
            return Err(Self::OtherRevision {
                found,
                expected: morph.revision,
            });
        }
        morph.form_type.map(drop).ok_or(Self::NotADragon)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherHost { found, expected } => write!(f, "host {found}, expected {expected}"),
            Self::OtherRevision { found, expected } => {
                write!(f, "revision {found}, expected {expected}")
            }
            Self::OtherForm => f.write_str("the host is another kind of dragon"),
            Self::NotADragon => f.write_str("the host is not a dragon"),
            Self::NotActive => f.write_str("the morph is not in its active phase"),
            Self::Repeat => f.write_str("a held key's repeats are not taken"),
            Self::MuzzleNotFinite => f.write_str("the muzzle's offset is not finite"),
            Self::MuzzleTooFar { bound } => {
                write!(f, "the muzzle is more than {bound} blocks from the host")
            }
        }
    }
}

impl core::error::Error for Refusal {}
