//! The values that only entity data holds.

use crate::wire::{Blob, Float, Parsed, Sink, Trace, VarInt, Verdict};
use crate::{ErrorKind, Layout, model};

/// A turn about each axis, in degrees: a limb of an armour stand.
#[model]
#[derive(Copy, Default, Layout)]
pub struct Rotations {
    /// Pitch.
    pub x: Float,
    /// Yaw.
    pub y: Float,
    /// Roll.
    pub z: Float,
}

/// An offset or a scale.
#[model]
#[derive(Copy, Default, Layout)]
pub struct Vector3 {
    /// East.
    pub x: Float,
    /// Up.
    pub y: Float,
    /// South.
    pub z: Float,
}

/// A rotation.
#[model]
#[derive(Copy, Layout)]
pub struct Quaternion {
    /// The first imaginary part.
    pub x: Float,
    /// The second.
    pub y: Float,
    /// The third.
    pub z: Float,
    /// The real part.
    pub w: Float,
}

/// What a villager looks like.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct VillagerData {
    /// The registry id of its biome's type.
    #[wire(form = VarInt)]
    pub villager_type: i32,
    /// The registry id of its profession.
    #[wire(form = VarInt)]
    pub profession: i32,
    /// Its trading level.
    #[wire(form = VarInt)]
    pub level: i32,
}

/// A block state's id, which depends on the version and the mods. 0 is air.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct BlockState(#[wire(form = VarInt)] pub i32);

/// How an entity holds itself. Mods add poses, so any number is kept.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct Pose(#[wire(form = VarInt)] pub i32);

impl Pose {
    /// Upright.
    pub const STANDING: Self = Self(0);
    /// Gliding on an elytra.
    pub const FALL_FLYING: Self = Self(1);
    /// In bed.
    pub const SLEEPING: Self = Self(2);
    /// Swimming or crawling.
    pub const SWIMMING: Self = Self(3);
    /// Spinning with a trident.
    pub const SPIN_ATTACK: Self = Self(4);
    /// Sneaking.
    pub const CROUCHING: Self = Self(5);
}

/// One of the six faces of a block. In JSON it is its number.
#[model]
#[derive(Copy, Default, Hash, Layout)]
#[cfg_attr(feature = "serde", serde(try_from = "u8", into = "u8"))]
#[wire(tag = VarInt, what = "direction")]
#[repr(i32)]
pub enum Facing {
    /// Toward lower y.
    #[default]
    Down = 0,
    /// Toward higher y.
    Up = 1,
    /// Toward lower z.
    North = 2,
    /// Toward higher z.
    South = 3,
    /// Toward lower x.
    West = 4,
    /// Toward higher x.
    East = 5,
}

impl TryFrom<u8> for Facing {
    type Error = ErrorKind;

    fn try_from(number: u8) -> Result<Self, ErrorKind> {
        <Self as crate::Decode>::decode(&[number])
            .map_err(|_| ErrorKind::unknown("direction", number))
    }
}

impl From<Facing> for u8 {
    fn from(facing: Facing) -> Self {
        facing as Self
    }
}

/// The value of a mod's serializer, which the caller's [`Sizer`](crate::modern::Sizer) has sized.
#[model]
pub struct Custom<'a> {
    /// An id past the game's own.
    pub serializer: i32,
    /// The value.
    pub bytes: Blob<'a>,
}

/// A VarInt that is zero for none, and else the value plus this offset.
#[derive(Clone, Copy)]
pub(super) struct ZeroIsNone(pub(super) i32);

macro_rules! zero_is_none {
    ($($ty:ty: $wrap:expr, $unwrap:expr;)*) => {$(
        impl<'a> Layout<'a, ZeroIsNone> for Option<$ty> {
            #[inline]
            fn parse(input: &'a [u8], ZeroIsNone(offset): ZeroIsNone, trace: &mut impl Trace) -> Parsed<'a, Self> {
                let (rest, sent) = i32::parse(input, VarInt, trace)?;
                Ok((rest, (sent != 0).then(|| sent.wrapping_sub(offset)).map($wrap)))
            }

            #[inline]
            fn write(&self, out: &mut impl Sink, ZeroIsNone(offset): ZeroIsNone) -> Verdict {
                let sent = self.map($unwrap).map(|value: i32| value.wrapping_add(offset));
                ErrorKind::ensure(sent != Some(0), "this value would be read as none")?;
                sent.unwrap_or(0).write(out, VarInt)
            }
        }
    )*};
}

zero_is_none! {
    u32: i32::cast_unsigned, u32::cast_signed;
    BlockState: BlockState, |state| state.0;
}
