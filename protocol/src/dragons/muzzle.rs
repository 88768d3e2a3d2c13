//! Where a dragon's mouth is, which only the client that draws it knows.

use super::{Refusal, Revision};
use crate::sync::Cadence;
use crate::wire::{Float, Identifier, Tick};
use crate::{IntoOwned, Layout};

/// The mouth's offset from the host in blocks, local to the body's yaw. Reconstructed; see the
/// [module](super).
///
/// The codec takes any floats, as the original does. A [`Receiver`](super::Receiver) does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Muzzle {
    /// The morph that this is about.
    pub revision: Revision,
    /// Across the body.
    pub x: Float,
    /// Up.
    pub y: Float,
    /// Along the body.
    pub z: Float,
}

impl Muzzle {
    /// The channel of this message, which goes to the server.
    pub const CHANNEL: Identifier<'static> =
        Identifier::new("isekaiexpansion:saints_dragon_morph_muzzle");

    /// `[x, y, z]`.
    pub const fn offset(&self) -> [f32; 3] {
        [self.x.0, self.y.0, self.z.0]
    }
}

/// How far from its host a muzzle may be, in blocks along a straight line: 32 by default.
///
/// The original has no bound, so a client can breathe fire from anywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MuzzleBound(pub f32);

impl MuzzleBound {
    pub(super) fn check(self, offset: [f32; 3]) -> Result<(), Refusal> {
        if !offset.iter().all(|part| part.is_finite()) {
            return Err(Refusal::MuzzleNotFinite);
        }
        // Squares of an f32 are exact in an f64, and cannot overflow it.
        let square = |length: f32| f64::from(length) * f64::from(length);
        if self.0 >= 0.0 && offset.into_iter().map(square).sum::<f64>() <= square(self.0) {
            return Ok(());
        }
        Err(Refusal::MuzzleTooFar {
            bound: self.0.into(),
        })
    }
}

impl Default for MuzzleBound {
    fn default() -> Self {
        Self(32.0)
    }
}

/// Decides, on the host's client, which samples of the mouth's position the server hears of.
#[derive(Clone, Debug)]
pub struct MuzzleReporter {
    bound: MuzzleBound,
    /// With the revision, because the server forgets the muzzle when the morph changes.
    cadence: Cadence<(Revision, [i64; 3])>,
}

impl MuzzleReporter {
    /// The fewest ticks between two reports.
    pub const SPACING: u32 = 2;

    /// One that has sent nothing, and sends nothing that a server with this bound would refuse.
    pub const fn new(bound: MuzzleBound) -> Self {
        Self {
            bound,
            cadence: Cadence::on_change().spaced_by(Self::SPACING),
        }
    }

    /// The report to send, if the offset to the nearest 1/256 block is not the last one sent and that
    /// was long enough ago. Call it as often as the dragon is drawn. `offset` is `None` for a species
    /// with no muzzle bone, such as Ignivorus.
    pub fn sample(
        &mut self,
        now: Tick,
        revision: Revision,
        offset: Option<[f32; 3]>,
    ) -> Result<Option<Muzzle>, Refusal> {
        let Some(offset) = offset else {
            return Ok(None);
        };
        self.bound.check(offset)?;
        let is_due = self.cadence.offer(now, (revision, offset.map(in_256ths)));
        let [x, y, z] = offset.map(Float);
        Ok(is_due.then_some(Muzzle { revision, x, y, z }))
    }
}

impl Default for MuzzleReporter {
    fn default() -> Self {
        Self::new(MuzzleBound::default())
    }
}

/// A tie goes up, as in Java's `Math.round`.
fn in_256ths(blocks: f32) -> i64 {
    let raised = f64::from(blocks) * 256.0 + 0.5;
    let truncated = raised as i64;
    truncated.saturating_sub((truncated as f64 > raised).into())
}
