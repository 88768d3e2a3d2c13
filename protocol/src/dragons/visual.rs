//! The part of a dragon's state that only observers take from the server.

use crate::wire::Float;
use crate::{IntoOwned, Layout};

/// How a dragon moves and holds itself: 47 bytes. Reconstructed; see the [module](super).
///
/// The default is a dragon at rest on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct VisualState {
    /// Its gait.
    pub ground_move: GroundMove,
    /// Its wing cycle.
    pub flight_mode: FlightMode,
    /// The rider's forward input.
    pub forward: Float,
    /// The rider's sideways input.
    pub strafe: Float,
    /// The rest of its movement.
    pub flags: MoveFlags,
    /// The body's tilt in flight.
    pub flight_pitch: Float,
    /// How far it has rolled in all.
    pub accumulated_roll: Float,
    /// What its dive pose blends towards.
    pub dive_pose_target: Float,
    /// How hard its wings work.
    pub flight_effort: Float,
    /// Where its wings are in their beat.
    pub wingbeat_phase: Float,
    /// The turn of its gaze about the vertical.
    pub yaw: Float,
    /// The tilt of its gaze.
    pub pitch: Float,
    /// The turn of its body.
    pub body_yaw: Float,
    /// The turn of its head.
    pub head_yaw: Float,
}

/// A dragon's gait. Unknown ones are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GroundMove(pub i8);

impl GroundMove {
    /// Standing.
    pub const IDLE: Self = Self(0);
    /// Walking.
    pub const WALK: Self = Self(1);
    /// Running.
    pub const RUN: Self = Self(2);
}

/// A dragon's wing cycle, as Saints Dragons numbers them. Unknown ones are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FlightMode(pub i8);

impl FlightMode {
    /// Not in the air.
    pub const GROUND: Self = Self(-1);
    /// Gliding.
    pub const GLIDE: Self = Self(0);
    /// Flapping.
    pub const FLAP: Self = Self(1);
    /// Hovering.
    pub const HOVER: Self = Self(2);
    /// Taking off.
    pub const TAKEOFF: Self = Self(3);
    /// Flapping at a sprint.
    pub const SPRINT_FLAP: Self = Self(4);
    /// Idle in the air.
    pub const IDLE: Self = Self(5);
    /// Landing.
    pub const LANDING: Self = Self(6);
}

impl Default for FlightMode {
    fn default() -> Self {
        Self::GROUND
    }
}

/// The flags of a [`VisualState`]. Their positions are ours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MoveFlags(pub u8);

bitflags::bitflags! {
    impl MoveFlags: u8 {
        /// The rider steers up.
        const UP = 1;
        /// The rider steers down.
        const DOWN = 1 << 1;
        /// It is speeding up.
        const ACCELERATING = 1 << 2;
        /// It is in flight.
        const FLYING = 1 << 3;
        /// It is taking off.
        const TAKEOFF = 1 << 4;
        /// It is hovering.
        const HOVERING = 1 << 5;
        /// It is landing.
        const LANDING = 1 << 6;
        /// It carries speed from a dive. That this is a flag, and not a float, is assumed.
        const DIVE_MOMENTUM = 1 << 7;
    }
}
