//! A bunny on a remote client.

use super::glide::{Carrier, deflated};
use super::{Aerbunny, Jump};
use crate::beta::tracker::FloatBits;
use crate::retroapi::Mirror;
use crate::wire::EntityId;

/// A remote client's rules for one bunny in its [`Mirror`]: the smoothed values to draw it with, and
/// the glide of the client's own player. See the [module](super) for an example.
///
/// A game that is its own server has an [`Authority`](super::Authority), whose tick glides, and so
/// predicts nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Observer {
    id: EntityId,
    puffiness: f32,
    tilt: f32,
}

/// One tick of carrying a bunny, on the client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "the server needs the jump key on every tick of a ride"]
pub struct Prediction {
    /// To send to the server.
    pub jump: Jump,
    /// Whether the key gave a boost, and so a burst of particles.
    pub is_boosted: bool,
}

impl Observer {
    /// The rules for the entity `id`.
    pub const fn new(id: EntityId) -> Self {
        Self {
            id,
            puffiness: 0.0,
            tilt: 0.0,
        }
    }

    /// The bunny's entity.
    pub fn id(&self) -> EntityId {
        self.id
    }

    /// The puffiness to draw.
    pub fn puffiness(&self) -> f32 {
        self.puffiness
    }

    /// The tilt to draw, in degrees.
    pub fn tilt(&self) -> f32 {
        self.tilt
    }

    /// Once a tick: follows the server's puffiness. Says whether to show a burst of particles.
    pub fn tick(&mut self, synced: &Aerbunny) -> bool {
        let synced = finite(synced.puffiness);
        let is_burst = synced > self.puffiness + 0.2;
        self.puffiness = if is_burst {
            synced
        } else {
            deflated(self.puffiness)
        };
        is_burst
    }

    /// Once a frame: leans toward the server's vertical velocity.
    pub fn frame(&mut self, synced: &Aerbunny) {
        let target = finite(synced.vertical_velocity).clamp(-0.5, 0.5) * 30.0;
        let tilt = self.tilt + (target - self.tilt) * 0.3;
        self.tilt = if tilt.abs() < 0.5 { 0.0 } else { tilt };
    }

    /// Once a tick: glides the client's own `player`, if that is who carries the bunny.
    pub fn predict(
        &mut self,
        mirror: &Mirror,
        player: &mut Carrier,
        jumping: bool,
    ) -> Option<Prediction> {
        (mirror.get(self.id)?.vehicle? == mirror.player()?).then(|| Prediction {
            jump: Jump { jumping },
            is_boosted: player.glide(jumping, &mut self.puffiness),
        })
    }
}

/// In the original, a NaN or an infinity can stick in the smoothed value.
fn finite(value: FloatBits) -> f32 {
    Some(value.get())
        .filter(|value| value.is_finite())
        .unwrap_or(0.0)
}
