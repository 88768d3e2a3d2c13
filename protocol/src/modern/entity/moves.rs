//! Turns, and moves by less than eight blocks.

use super::Angle;
use crate::modern::forms::reordered;
use crate::modern::{Feature, Protocol};
use crate::wire::{EntityId, Exactly, List, Parsed, Sink, Trace, VarInt, Verdict};
use crate::{ErrorKind, Layout, model};

/// A move from an entity's *base*, in 1/4096 block. The base is where the server last put it.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct Delta {
    /// East.
    #[cfg_attr(
        feature = "serde",
        serde(serialize_with = "crate::wire::Unit::block_4096th")
    )]
    pub x: i16,
    /// Up.
    #[cfg_attr(
        feature = "serde",
        serde(serialize_with = "crate::wire::Unit::block_4096th")
    )]
    pub y: i16,
    /// South.
    #[cfg_attr(
        feature = "serde",
        serde(serialize_with = "crate::wire::Unit::block_4096th")
    )]
    pub z: i16,
}

impl Delta {
    const PER_BLOCK: f64 = 4096.0;

    /// The move that a server sends for these two positions, unless it is too far.
    #[inline]
    pub fn between(base: [f64; 3], position: [f64; 3]) -> Option<Self> {
        let axis = |at: usize| {
            let steps = Self::steps(position[at]).checked_sub(Self::steps(base[at]))?;
            i16::try_from(steps).ok()
        };
        let (x, y, z) = (axis(0)?, axis(1)?, axis(2)?);
        Some(Self { x, y, z })
    }

    /// Where a client takes it to lead. An axis that does not move is not rounded.
    #[inline]
    pub fn apply_to(self, base: [f64; 3]) -> [f64; 3] {
        let axis = |base, delta: i16| {
            let moved = Self::steps(base).wrapping_add(delta.into()) as f64 / Self::PER_BLOCK;
            // Which axes move is as good as random.
            f64::from_bits(core::hint::select_unpredictable(
                delta == 0,
                f64::to_bits(base),
                moved.to_bits(),
            ))
        };
        [
            axis(base[0], self.x),
            axis(base[1], self.y),
            axis(base[2], self.z),
        ]
    }

    /// Java's `Math.round`, under which a tie goes up, also below zero.
    #[inline]
    fn steps(blocks: f64) -> i64 {
        let scaled = blocks * Self::PER_BLOCK;
        let whole = scaled as i64;
        let fraction = scaled - whole as f64;
        whole.saturating_add(i64::from(fraction >= 0.5) - i64::from(fraction < -0.5))
    }
}

/// A part of a [`Path`].
#[model]
#[derive(Copy, Layout)]
pub struct Step {
    /// When the entity gets there.
    #[wire(form = VarInt)]
    pub ticks: i32,
    /// From where the step before has led.
    pub delta: Delta,
}

/// The way that a move takes. In JSON it is the delta, or an array of steps.
#[model]
#[cfg_attr(
    feature = "serde",
    serde(untagged, expecting = "expected {x, y, z} or an array of steps")
)]
pub enum Path<'a> {
    /// In one line.
    Straight(Delta),
    /// In one step or more, from protocol 777.
    Stepped(List<'a, Step>),
}

impl From<Delta> for Path<'_> {
    #[inline]
    fn from(delta: Delta) -> Self {
        Self::Straight(delta)
    }
}

impl Path<'_> {
    /// Where a client takes it to end.
    #[inline]
    pub fn apply_to(&self, base: [f64; 3]) -> [f64; 3] {
        match self {
            Self::Straight(delta) => delta.apply_to(base),
            Self::Stepped(steps) => (steps.iter()).fold(base, |at, step| step.delta.apply_to(at)),
        }
    }

    /// What stands before it from protocol 777: the count of steps, and below it whether the entity
    /// is on the ground.
    #[inline]
    fn header(&self, on_ground: bool) -> Result<i32, ErrorKind> {
        let steps = match self {
            Self::Straight(_) => 0,
            Self::Stepped(steps) => steps.len(),
        };
        ErrorKind::ensure_at_most(steps, i32::MAX as usize >> 1, "steps")?;
        Ok((steps as i32) << 1 | i32::from(on_ground))
    }
}

/// The header of a [`Path`], or 0 where the protocol has none.
#[derive(Clone, Copy)]
struct Header(i32);

impl<'a> Layout<'a, Header> for Path<'a> {
    #[inline(always)]
    fn parse(input: &'a [u8], header: Header, trace: &mut impl Trace) -> Parsed<'a, Self> {
        match (header.0.cast_unsigned() >> 1) as usize {
            0 => Delta::parse(input, (), trace).map(|(rest, delta)| (rest, delta.into())),
            count => List::parse(input, Exactly(count), trace)
                .map(|(rest, steps)| (rest, Self::Stepped(steps))),
        }
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, header: Header) -> Verdict {
        match self {
            Self::Straight(delta) => delta.write(out, ()),
            Self::Stepped(steps) => {
                let reason = "a path of steps needs protocol 777, and a step at least";
                ErrorKind::ensure(header.0 > 1, reason)?;
                steps.write_elements(out, ())
            }
        }
    }
}

/// An entity moves.
#[model]
pub struct MoveEntity<'a> {
    /// The entity.
    pub entity_id: EntityId,
    /// From its base.
    pub path: Path<'a>,
    /// Whether it ends on the ground.
    pub on_ground: bool,
}

/// An entity moves and turns.
#[model]
pub struct MoveRotateEntity<'a> {
    /// The entity.
    pub entity_id: EntityId,
    /// From its base.
    pub path: Path<'a>,
    /// Where its body faces.
    pub yaw: Angle,
    /// Where it looks, downward.
    pub pitch: Angle,
    /// Whether it ends on the ground.
    pub on_ground: bool,
}

macro_rules! move_layouts {
    ($($name:literal $ty:ident [$($angle:ident)*])*) => {$(
        impl<'a> Layout<'a, Protocol> for $ty<'a> {
            const NAME: &'static str = $name;

            #[inline]
            fn parse(input: &'a [u8], protocol: Protocol, trace: &mut impl Trace) -> Parsed<'a, Self> {
                let has_header = protocol.has(Feature::PATHS);
                let (input, entity_id) = trace.field("entity_id", input, VarInt)?;
                let (input, header) = match has_header {
                    true => trace.field("header", input, VarInt)?,
                    false => (input, 0),
                };
                let (input, path) = trace.field("path", input, Header(header))?;
                $(let (input, $angle) = trace.field(stringify!($angle), input, ())?;)*
                let (rest, on_ground) = match has_header {
                    true => (input, header & 1 == 1),
                    false => trace.field("on_ground", input, ())?,
                };
                Ok((rest, Self { entity_id, path, $($angle,)* on_ground }))
            }

            #[inline]
            fn write(&self, out: &mut impl Sink, protocol: Protocol) -> Verdict {
                let (has_header, mut header) = (protocol.has(Feature::PATHS), 0);
                out.field("entity_id", &self.entity_id, VarInt)?;
                if has_header {
                    header = self.path.header(self.on_ground)?;
                    out.field("header", &header, VarInt)?;
                }
                out.field("path", &self.path, Header(header))?;
                $(out.field(stringify!($angle), &self.$angle, ())?;)*
                if !has_header {
                    out.field("on_ground", &self.on_ground, ())?;
                }
                Ok(())
            }
        }
    )*};
}

move_layouts! {
    "move_entity" MoveEntity []
    "move_rotate_entity" MoveRotateEntity [yaw pitch]
}

/// An entity turns.
#[model]
#[derive(Copy)]
pub struct RotateEntity {
    /// The entity.
    pub entity_id: EntityId,
    /// Where its body faces.
    pub yaw: Angle,
    /// Where it looks, downward.
    pub pitch: Angle,
    /// Whether it is on the ground.
    pub on_ground: bool,
}

reordered! {
    "rotate_entity" RotateEntity, { entity_id, yaw, pitch, on_ground };
    if protocol.has(Feature::PATHS) {
        entity_id: VarInt, on_ground: (), yaw: (), pitch: (),
    } else {
        entity_id: VarInt, yaw: (), pitch: (), on_ground: (),
    }
}

/// An entity turns its head.
#[model]
#[derive(Copy, Layout)]
pub struct RotateHead {
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// Where its head faces.
    pub head_yaw: Angle,
}
