//! Which form a host wears, and the message that shows it.

use core::fmt;

use super::{EffectState, VisualState};
use crate::wire::{EntityId, Identifier, VarInt};
use crate::{IntoOwned, Layout};

/// Counts a host's changes of form, so that a message about an earlier one can be told apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Revision(#[wire(form = VarInt)] pub i32);

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The number of a form's entity type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FormType(#[wire(form = VarInt)] pub i32);

/// What one side knows of a host's form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Morph {
    /// The change of form that led to it.
    pub revision: Revision,
    /// The form, if it is a dragon's.
    pub form_type: Option<FormType>,
}

impl Morph {
    /// The host is this kind of dragon.
    pub const fn dragon(revision: Revision, form_type: FormType) -> Self {
        Self {
            revision,
            form_type: Some(form_type),
        }
    }

    /// The host is itself, or in a form that is no dragon's.
    pub const fn other(revision: Revision) -> Self {
        Self {
            revision,
            form_type: None,
        }
    }
}

/// All that a client is shown of a dragon. Reconstructed; see the [module](super).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct MorphState {
    /// The player who wears the form.
    #[wire(form = VarInt)]
    pub host: EntityId,
    /// The morph that this is about.
    pub revision: Revision,
    /// The kind of dragon.
    pub form_type: FormType,
    /// For observers. The host's own client works this out for itself.
    pub visual: VisualState,
    /// For every client.
    pub effect: EffectState,
}

impl MorphState {
    /// The channel of this message, which goes to clients.
    pub const CHANNEL: Identifier<'static> =
        Identifier::new("isekaiexpansion:saints_dragon_morph_state");

    /// The morph that this is about.
    pub const fn morph(&self) -> Morph {
        Morph::dragon(self.revision, self.form_type)
    }
}
