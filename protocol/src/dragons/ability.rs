//! The abilities that the server is running.

use alloc::borrow::Cow;

use super::{Layer, Revision};
use crate::wire::{EntityId, Identifier, Utf8, VarInt};
use crate::{IntoOwned, Layout};

const NAME: Utf8 = Utf8::at_most(256);

/// Lets a client end abilities that the server is not running. Reconstructed; see the
/// [module](super).
#[derive(Clone, Debug, PartialEq, Eq, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct AbilityState<'a> {
    /// The player who wears the form.
    #[wire(form = VarInt)]
    pub host: EntityId,
    /// The morph that this is about.
    pub revision: Revision,
    /// The main ability's name, of at most 256 UTF-16 units. Empty means none.
    #[wire(form = NAME)]
    pub active: Cow<'a, str>,
    /// That of the ability which runs on top of it.
    #[wire(form = NAME)]
    pub overlay: Cow<'a, str>,
}

impl AbilityState<'_> {
    /// The channel of this message, which goes to clients.
    pub const CHANNEL: Identifier<'static> =
        Identifier::new("isekaiexpansion:saints_dragon_morph_ability_state");

    /// The ability on `layer`, if there is one.
    pub fn name(&self, layer: Layer) -> Option<&str> {
        let name = match layer {
            Layer::Active => &self.active,
            Layer::Overlay => &self.overlay,
        };
        (!name.is_empty()).then_some(name)
    }
}
