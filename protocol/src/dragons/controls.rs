//! The host's keys.

use crate::wire::{EntityId, Identifier, VarInt};
use crate::{IntoOwned, Layout};

/// An ability key went down or up. Reconstructed; see the [module](super).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct AbilityUse {
    /// Which key.
    pub slot: AbilitySlot,
    /// What it did.
    pub action: KeyAction,
    /// The entity aimed at.
    #[wire(form = VarInt)]
    pub target: EntityId,
}

impl AbilityUse {
    /// The channel of this message, which goes to the server.
    pub const CHANNEL: Identifier<'static> = Identifier::new("isekaiexpansion:morph_ability_use");
}

/// One of a morph's two ability keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[repr(u8)]
pub enum AbilitySlot {
    /// The first.
    Primary = 0,
    /// The second.
    Secondary = 1,
}

/// What a key did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[repr(u8)]
pub enum KeyAction {
    /// It went down.
    Press = 0,
    /// It is still down.
    Repeat = 1,
    /// It came up.
    Release = 2,
}

/// The movement keys. Reconstructed; see the [module](super).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct InputState {
    /// Forwards or backwards.
    pub forward: Axis,
    /// Sideways.
    pub strafe: Axis,
    /// Whether the jump key is down.
    pub jump: bool,
    /// Whether the sneak key is down.
    pub sneak: bool,
}

impl InputState {
    /// The channel of this message, which goes to the server.
    pub const CHANNEL: Identifier<'static> = Identifier::new("isekaiexpansion:morph_input_state");
}

/// A movement input in 127ths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Axis(pub i8);

impl Axis {
    const FULL: f32 = 127.0;

    /// From an input of -1 to 1, rounded toward zero. One past those is clamped, and NaN is 0.
    #[inline]
    pub const fn from_input(input: f32) -> Self {
        Self((input.clamp(-1.0, 1.0) * Self::FULL) as i8)
    }

    /// The input, from -1 to 1 even for a byte of -128.
    #[inline]
    pub const fn input(self) -> f32 {
        (self.0 as f32 / Self::FULL).clamp(-1.0, 1.0)
    }
}

/// The keys that a host is holding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Controls {
    /// The movement keys.
    pub input: InputState,
    /// Whether the primary ability key is down.
    pub primary_held: bool,
    /// Whether the secondary one is.
    pub secondary_held: bool,
}

impl Controls {
    /// Notes that an ability key is down, or up.
    pub fn record(&mut self, key: &AbilityUse) {
        let held = match key.slot {
            AbilitySlot::Primary => &mut self.primary_held,
            AbilitySlot::Secondary => &mut self.secondary_held,
        };
        *held = key.action != KeyAction::Release;
    }
}
