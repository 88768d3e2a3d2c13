//! Where an entity is, and which way it faces.

use crate::beta::{Angle, Fixed};
use crate::sync::tracking::Place;
use crate::{ErrorKind, model};

/// A position and a heading, as the wire holds them.
#[model]
#[derive(Copy, Default, Hash)]
pub struct Pose {
    /// East.
    pub x: Fixed,
    /// Up.
    pub y: Fixed,
    /// South.
    pub z: Fixed,
    /// The turn about the vertical.
    pub yaw: Angle,
    /// The tilt.
    pub pitch: Angle,
}

impl Pose {
    /// From x, y and z in blocks, with both angles 0.
    #[inline]
    pub fn at(blocks: [f64; 3]) -> Result<Self, ErrorKind> {
        let [x, y, z] = blocks.map(Fixed::from_blocks);
        Ok(Self::upright(x?, y?, z?))
    }

    /// The same position, with angles in degrees.
    #[inline]
    pub fn facing(self, yaw: f32, pitch: f32) -> Result<Self, ErrorKind> {
        Ok(self.turned(Angle::from_degrees(yaw)?, Angle::from_degrees(pitch)?))
    }

    /// x, y and z in blocks.
    #[inline]
    pub fn to_blocks(self) -> [f64; 3] {
        [self.x, self.y, self.z].map(Fixed::to_blocks)
    }

    #[inline]
    pub(super) fn upright(x: Fixed, y: Fixed, z: Fixed) -> Self {
        Self {
            x,
            y,
            z,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn place(self) -> Place {
        Place([self.x.0, self.y.0, self.z.0])
    }

    #[inline]
    pub(super) fn turned(self, yaw: Angle, pitch: Angle) -> Self {
        Self { yaw, pitch, ..self }
    }
}
