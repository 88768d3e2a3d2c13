//! Angles and velocities, as Beta holds them. Modern versions keep the velocity to protocol 772.
//!
//! The conversions round exactly as Beta does. Where Java would wrap, saturate or turn a NaN into
//! zero, they refuse.

use crate::{ErrorKind, Layout, model};

#[inline]
pub(crate) fn fits_int(value: f64) -> bool {
    (f64::from(i32::MIN)..-f64::from(i32::MIN)).contains(&value)
}

/// An angle in 1/256 turn, on Beta. Modern versions round otherwise, and have a type of their own.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct Angle(
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::wire::Unit::angle"))] pub i8,
);

impl Angle {
    /// Truncates toward zero and drops whole turns. Refuses NaN, and what lies beyond about
    /// ±3,000,000,000 degrees.
    #[inline]
    pub fn from_degrees(degrees: f32) -> Result<Self, ErrorKind> {
        let scaled = degrees * 256.0 / 360.0;
        ErrorKind::ensure(
            fits_int(scaled.into()),
            "an angle is NaN or too large to reduce",
        )?;
        Ok(Self(scaled as i32 as i8))
    }

    /// From -180 up to 180.
    #[inline]
    pub fn to_degrees(self) -> f32 {
        f32::from(self.0) * 360.0 / 256.0
    }
}

/// One axis of a velocity, in 1/8000 block a tick.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct Speed(
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::wire::Unit::speed"))] pub i16,
);

impl Speed {
    const PER_BLOCK: f64 = 8000.0;
    const FASTEST: f64 = 3.9;

    /// Clamps to ±3.9, as every sender does, and truncates. Refuses NaN and the infinities.
    #[inline]
    pub fn from_blocks_per_tick(speed: f64) -> Result<Self, ErrorKind> {
        ErrorKind::ensure(speed.is_finite(), "a velocity is not finite")?;
        Ok(Self(
            (speed.clamp(-Self::FASTEST, Self::FASTEST) * Self::PER_BLOCK) as i16,
        ))
    }

    /// What the receiver takes it for.
    #[inline]
    pub fn to_blocks_per_tick(self) -> f64 {
        f64::from(self.0) / Self::PER_BLOCK
    }
}

/// A velocity.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct Velocity {
    /// East.
    pub x: Speed,
    /// Up.
    pub y: Speed,
    /// South.
    pub z: Speed,
}

impl Velocity {
    /// Converts x, y and z as [`Speed::from_blocks_per_tick`] does.
    #[inline]
    pub fn from_blocks_per_tick(velocity: [f64; 3]) -> Result<Self, ErrorKind> {
        let [x, y, z] = velocity.map(Speed::from_blocks_per_tick);
        Ok(Self {
            x: x?,
            y: y?,
            z: z?,
        })
    }
}
