//! The slow fall of a player who carries a bunny, and the puff that goes with it.

/// The puffiness after a boost.
const BOOSTED: f32 = 1.15;

/// The part of the carrying player that a glide reads and changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Carrier {
    /// Whether the player stands on something.
    pub on_ground: bool,
    /// Whether the player is in water. Only the server minds.
    pub in_water: bool,
    /// In blocks a tick, upwards.
    pub vertical_velocity: f64,
    /// The blocks fallen so far, from which the damage of a landing follows.
    pub fall_distance: f32,
}

impl Carrier {
    /// One tick of gliding. Says whether the jump key gave a boost.
    pub(super) fn glide(&mut self, jump_held: bool, puffiness: &mut f32) -> bool {
        if self.on_ground {
            return false;
        }
        self.fall_distance = 0.0;
        self.vertical_velocity += 0.05;
        let is_boosted = jump_held && self.vertical_velocity < -0.225;
        if is_boosted {
            self.vertical_velocity = 0.125;
            *puffiness = BOOSTED;
        }
        is_boosted
    }
}

/// The puffiness one tick later.
pub(super) fn deflated(puffiness: f32) -> f32 {
    (puffiness - 0.1).max(0.0)
}
