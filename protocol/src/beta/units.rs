//! Positions as the wire holds them.
//!
//! The conversions round exactly as Java does. Where Java would wrap, saturate or turn a NaN into
//! zero, they refuse.

use crate::wire::motion::fits_int;
use crate::{ErrorKind, Layout, model};

/// A coordinate in 1/32 block.
#[model]
#[derive(Copy, Default, Hash, PartialOrd, Ord, Layout)]
pub struct Fixed(
    #[cfg_attr(
        feature = "serde",
        serde(serialize_with = "crate::wire::Unit::block_32nd")
    )]
    pub i32,
);

impl Fixed {
    const PER_BLOCK: f64 = 32.0;

    /// Rounds down. Refuses what lies outside ±67,108,864 blocks, and NaN.
    #[inline]
    pub fn from_blocks(blocks: f64) -> Result<Self, ErrorKind> {
        let scaled = blocks * Self::PER_BLOCK;
        ErrorKind::ensure(
            fits_int(scaled),
            "a coordinate is NaN or outside ±67,108,864 blocks",
        )?;
        // `f64::floor` needs `std`.
        let truncated = scaled as i32;
        Ok(Self(truncated - i32::from(f64::from(truncated) > scaled)))
    }

    /// Exact.
    #[inline]
    pub fn to_blocks(self) -> f64 {
        f64::from(self.0) / Self::PER_BLOCK
    }

    /// The step from here to `target`, if a relative move can carry it.
    #[inline]
    pub fn delta_to(self, target: Self) -> Option<Delta> {
        i8::try_from(target.0.checked_sub(self.0)?).ok().map(Delta)
    }

    /// The coordinate after a relative move, unless that leaves the range.
    #[inline]
    pub fn checked_add(self, delta: Delta) -> Option<Self> {
        self.0.checked_add(delta.0.into()).map(Self)
    }
}

/// A change of a coordinate, in 1/32 block.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct Delta(
    #[cfg_attr(
        feature = "serde",
        serde(serialize_with = "crate::wire::Unit::block_32nd")
    )]
    pub i8,
);

impl Delta {
    /// Exact.
    #[inline]
    pub fn to_blocks(self) -> f64 {
        Fixed(self.0.into()).to_blocks()
    }
}
