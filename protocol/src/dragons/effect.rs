//! The part of a dragon's state that its owner takes from the server too.

use crate::wire::Tick;
use crate::{Layout, model};

/// A dragon's breath and storm: 28 bytes. Reconstructed; see the [module](super).
#[model]
#[derive(Copy, Default, Layout)]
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
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct BreathMode(pub i8);

impl BreathMode {
    /// Water.
    pub const WATER: Self = Self(0);
    /// Poison.
    pub const POISON: Self = Self(1);
}
