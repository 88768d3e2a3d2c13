//! The part of a dragon's state that its owner takes from the server too.

use crate::wire::Tick;
use crate::{IntoOwned, Layout};

/// A dragon's breath and storm: 28 bytes. Reconstructed; see the [module](super).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct EffectState {
    /// Whether it is breathing.
    pub breathing: bool,
    /// What it breathes.
    pub breath_mode: BreathMode,
    /// When the breath's wind-up began.
    pub breath_intro_start: Tick,
    /// When the breath itself began.
    pub breath_fire_start: Tick,
    /// When the storm began.
    pub storm_start: Tick,
    /// Whether the storm was cast in flight.
    pub storm_air_cast: bool,
    /// Whether the storm's aura is on.
    pub storm_aura: bool,
}

/// What a dragon breathes. Unknown modes are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BreathMode(pub i8);

impl BreathMode {
    /// Water.
    pub const WATER: Self = Self(0);
    /// Poison.
    pub const POISON: Self = Self(1);
}
