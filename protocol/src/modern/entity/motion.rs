//! An entity's position and angles, and its velocity in its two encodings.

use crate::modern::{Feature, Protocol};
use crate::wire::{Double, EntityId, Parsed, Sink, Trace, VarInt, Velocity, Verdict};
use crate::{ErrorKind, Layout, model};

/// A position in blocks, or a velocity in blocks a tick. It converts to and from `[f64; 3]`.
#[model]
#[derive(Copy, Default, Layout)]
pub struct Vec3 {
    /// East.
    pub x: Double,
    /// Up.
    pub y: Double,
    /// South.
    pub z: Double,
}

impl Vec3 {
    /// The origin, or rest.
    pub const ZERO: Self = Self {
        x: Double(0.0),
        y: Double(0.0),
        z: Double(0.0),
    };
}

impl From<[f64; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self {
            x: Double(x),
            y: Double(y),
            z: Double(z),
        }
    }
}

impl From<Vec3> for [f64; 3] {
    #[inline]
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x.0, y.0, z.0]
    }
}

/// An angle in 1/256 turn. It rounds down, where [Beta's](crate::beta::Angle) rounds toward zero.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct Angle(
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::wire::Unit::angle"))] pub i8,
);

impl Angle {
    /// Rounds down and drops whole turns. Refuses NaN, and what lies beyond about ±3,000,000,000
    /// degrees.
    #[inline]
    pub fn from_degrees(degrees: f32) -> Result<Self, ErrorKind> {
        let toward_zero = crate::wire::Angle::from_degrees(degrees)?.0;
        let scaled = degrees * 256.0 / 360.0;
        let has_risen = scaled < scaled as i32 as f32;
        Ok(Self(toward_zero.wrapping_sub(has_risen.into())))
    }

    /// From -180 up to 180.
    #[inline]
    pub fn to_degrees(self) -> f32 {
        crate::wire::Angle(self.0).to_degrees()
    }
}

/// An entity's velocity is set.
#[model]
#[derive(Copy, Layout)]
#[wire(form(protocol: Protocol))]
pub struct SetVelocity {
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// See [`Motion::from_blocks_per_tick`].
    #[wire(form = protocol)]
    pub velocity: Motion,
}

/// A velocity, as its protocol holds it.
#[model]
#[derive(Copy)]
#[cfg_attr(
    feature = "serde",
    serde(untagged, expecting = "expected {x, y, z}, {x, y, z, scale} or null")
)]
pub enum Motion {
    /// Up to protocol 772.
    Shorts(Velocity),
    /// From protocol 773. `None`, one zero byte, is at rest.
    Packed(Option<PackedVelocity>),
}

impl Motion {
    /// Rounds x, y and z as that protocol's sender does. Refuses NaN, the infinities, and a speed
    /// too great to pack.
    pub fn from_blocks_per_tick(velocity: [f64; 3], protocol: Protocol) -> Result<Self, ErrorKind> {
        if protocol.has(Feature::PACKED_VELOCITY) {
            PackedVelocity::pack(velocity).map(Self::Packed)
        } else {
            Velocity::from_blocks_per_tick(velocity).map(Self::Shorts)
        }
    }

    /// Passes a velocity that every protocol can send.
    #[inline]
    pub(in crate::modern) fn check(velocity: [f64; 3]) -> Verdict {
        let fits = velocity
            .iter()
            .all(|axis| axis.abs() <= LARGEST_SCALE as f64);
        ErrorKind::ensure(fits, "a velocity is NaN or too great to pack")
    }

    /// What the receiver takes x, y and z for.
    pub fn to_blocks_per_tick(self) -> [f64; 3] {
        match self {
            Self::Shorts(Velocity { x, y, z }) => [x, y, z].map(|axis| axis.to_blocks_per_tick()),
            Self::Packed(packed) => packed.map_or([0.0; 3], PackedVelocity::unpack),
        }
    }
}

/// Three fractions of one scale. An axis is `(min(field, 32766) * 2 / 32766 - 1) * scale`.
#[model]
#[derive(Copy)]
pub struct PackedVelocity {
    /// East: 15 bits.
    pub x: u16,
    /// Up: 15 bits.
    pub y: u16,
    /// South: 15 bits.
    pub z: u16,
    /// In blocks a tick: 34 bits.
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub scale: i64,
}

const FIELD_MASK: u16 = 0x7fff;
const FIELD_SHIFTS: [u32; 3] = [3, 18, 33];
const FULL_FIELD: f64 = 32_766.0;
const LARGEST_SCALE: i64 = (1 << 34) - 1;
/// The first byte holds the scale's low two bits, and this flag if a VarInt holds the others.
const MORE_SCALE: u64 = 4;

impl PackedVelocity {
    fn pack(velocity: [f64; 3]) -> Result<Option<Self>, ErrorKind> {
        Motion::check(velocity)?;
        let fastest = velocity.iter().fold(0.0, |most, axis| axis.abs().max(most));
        if fastest < 1.0 / FULL_FIELD {
            return Ok(None);
        }
        // `f64::ceil` and `f64::round` need `std`.
        let scale = fastest as i64 + i64::from(fastest > fastest as i64 as f64);
        let [x, y, z] =
            velocity.map(|axis| ((axis / scale as f64 * 0.5 + 0.5) * FULL_FIELD + 0.5) as u16);
        Ok(Some(Self { x, y, z, scale }))
    }

    fn unpack(self) -> [f64; 3] {
        [self.x, self.y, self.z].map(|field| {
            (f64::from(field).min(FULL_FIELD) * 2.0 / FULL_FIELD - 1.0) * self.scale as f64
        })
    }
}

/// A 48-bit word as its low byte, its next byte, and the big-endian int above them.
impl<'a> Layout<'a> for PackedVelocity {
    fn parse(input: &'a [u8], (): (), trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (input, low) = u16::parse(input, (), trace)?;
        let (mut rest, high) = u32::parse(input, (), trace)?;
        let word = u64::from(high) << 16 | u64::from(low.swap_bytes());
        let mut more = 0;
        if word & MORE_SCALE != 0 {
            (rest, more) = i32::parse(rest, VarInt, trace)?;
        }
        let scale = i64::from(more.cast_unsigned()) << 2 | i64::from(word as u8 & 3);
        let [x, y, z] = FIELD_SHIFTS.map(|shift| (word >> shift) as u16 & FIELD_MASK);
        Ok((rest, Self { x, y, z, scale }))
    }

    fn write(&self, out: &mut impl Sink, (): ()) -> Verdict {
        ErrorKind::ensure_within(self.scale, 0, LARGEST_SCALE)?;
        let mut word = self.scale as u64 & 3;
        for (field, shift) in [self.x, self.y, self.z].into_iter().zip(FIELD_SHIFTS) {
            ErrorKind::ensure_within(field, 0, FIELD_MASK)?;
            word |= u64::from(field) << shift;
        }
        // A first byte of zero would be read as the whole velocity.
        let has_more = self.scale > 3 || word as u8 == 0;
        word |= MORE_SCALE * u64::from(has_more);
        (word as u16).swap_bytes().write(out, ())?;
        ((word >> 16) as u32).write(out, ())?;
        if has_more {
            ((self.scale >> 2) as i32).write(out, VarInt)?;
        }
        Ok(())
    }
}

impl<'a> Layout<'a, Protocol> for Motion {
    #[inline]
    fn parse(input: &'a [u8], protocol: Protocol, trace: &mut impl Trace) -> Parsed<'a, Self> {
        if !protocol.has(Feature::PACKED_VELOCITY) {
            return Velocity::parse(input, (), trace)
                .map(|(rest, axes)| (rest, Self::Shorts(axes)));
        }
        if let [0, rest @ ..] = input {
            return Ok((rest, Self::Packed(None)));
        }
        let (rest, packed) = PackedVelocity::parse(input, (), trace)?;
        Ok((rest, Self::Packed(Some(packed))))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, protocol: Protocol) -> Verdict {
        match (self, protocol.has(Feature::PACKED_VELOCITY)) {
            (Self::Shorts(velocity), false) => velocity.write(out, ()),
            (Self::Packed(Some(packed)), true) => packed.write(out, ()),
            (Self::Packed(None), true) => 0_u8.write(out, ()),
            _ => Err(ErrorKind::Invalid {
                reason: "a velocity is three shorts up to protocol 772 and packed later",
            }),
        }
    }
}
