//! The packets that give an entity's position in full.

use super::{Angle, Vec3};
use crate::modern::forms::Implied;
use crate::modern::{Feature, Protocol};
use crate::wire::{EntityId, Float, List, Parsed, Sink, Trace, VarInt, Verdict};
use crate::{ErrorKind, Layout, model};

/// An entity is put somewhere.
///
/// From protocol 768 that leaves its base alone, so the next move starts from the old place. There a
/// server corrects a position with [`SyncPosition`].
#[model]
#[derive(Copy, Layout)]
#[wire(form(protocol: Protocol))]
pub struct TeleportEntity {
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// In blocks.
    pub position: Vec3,
    /// In blocks a tick. Up to protocol 767 it is zero, and the entity keeps its own.
    #[wire(form = Implied::unless(protocol.has(Feature::POSITION_SYNC), Vec3::ZERO))]
    pub velocity: Vec3,
    /// In degrees. Up to protocol 767 it must be those of an [`Angle`].
    #[wire(form = Degrees(protocol))]
    pub yaw: Float,
    /// Likewise.
    #[wire(form = Degrees(protocol))]
    pub pitch: Float,
    /// None up to protocol 767.
    #[wire(form = Implied::unless(protocol.has(Feature::POSITION_SYNC), Relative::empty()))]
    pub relative: Relative,
    /// Whether it is on the ground.
    pub on_ground: bool,
}

#[derive(Clone, Copy)]
struct Degrees(Protocol);

impl<'a> Layout<'a, Degrees> for Float {
    #[inline]
    fn parse(input: &'a [u8], form: Degrees, trace: &mut impl Trace) -> Parsed<'a, Self> {
        if form.0.has(Feature::POSITION_SYNC) {
            return Self::parse(input, (), trace);
        }
        Angle::parse(input, (), trace).map(|(rest, angle)| (rest, Self(angle.to_degrees())))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, form: Degrees) -> Verdict {
        if form.0.has(Feature::POSITION_SYNC) {
            return self.write(out, ());
        }
        let angle = Angle::from_degrees(self.0)?;
        let reason = "this protocol sends an `Angle`: round the degrees with that first";
        ErrorKind::ensure(Self(angle.to_degrees()) == *self, reason)?;
        angle.write(out, ())
    }
}

/// The parts of a teleport that are added to what the entity has, and do not replace it.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct Relative(pub i32);

bitflags::bitflags! {
    impl Relative: i32 {
        /// East.
        const X = 1;
        /// Up.
        const Y = 1 << 1;
        /// South.
        const Z = 1 << 2;
        /// The yaw.
        const YAW = 1 << 3;
        /// The pitch.
        const PITCH = 1 << 4;
        /// The velocity east.
        const VELOCITY_X = 1 << 5;
        /// The velocity up.
        const VELOCITY_Y = 1 << 6;
        /// The velocity south.
        const VELOCITY_Z = 1 << 7;
        /// The velocity that it has is first turned as the entity turns.
        const TURN_VELOCITY = 1 << 8;
    }
}

/// An entity's position and base are set. From protocol 768.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct SyncPosition<'a> {
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// Where it is, and how it got there.
    #[wire(form = protocol)]
    pub route: Route<'a>,
    /// A client ignores it. From protocol 777 it is zero.
    #[wire(form = Implied::unless(!protocol.has(Feature::PATHS), Vec3::ZERO))]
    pub velocity: Vec3,
    /// In degrees.
    pub yaw: Float,
    /// In degrees.
    pub pitch: Float,
    /// Whether it is on the ground.
    pub on_ground: bool,
}

/// The way to a position. In JSON it is the position, or an array of waypoints.
#[model]
#[cfg_attr(
    feature = "serde",
    serde(untagged, expecting = "expected {x, y, z} or an array of waypoints")
)]
pub enum Route<'a> {
    /// In one line.
    Straight(Vec3),
    /// By one waypoint or more, from protocol 777.
    Stepped(List<'a, Waypoint>),
}

/// A part of a [`Route`].
#[model]
#[derive(Copy, Layout)]
pub struct Waypoint {
    /// In blocks.
    pub position: Vec3,
    /// When the entity gets there.
    #[wire(form = VarInt)]
    pub ticks: i32,
}

impl Route<'_> {
    /// Where it ends. A route that was decoded always does.
    #[inline]
    pub fn end(&self) -> Option<Vec3> {
        match self {
            Self::Straight(position) => Some(*position),
            Self::Stepped(waypoints) => Some(waypoints.iter().last()?.position),
        }
    }
}

const NO_WAYPOINT: &str = "a route has no waypoint";

impl<'a> Layout<'a, Protocol> for Route<'a> {
    #[inline]
    fn parse(input: &'a [u8], protocol: Protocol, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (input, kind) = match protocol.has(Feature::PATHS) {
            true => trace.checked_field("kind", input, VarInt, |&kind: &i32| {
                ErrorKind::ensure_within(kind, 0, 1)
            })?,
            false => (input, 0),
        };
        if kind == 0 {
            let (rest, position) = trace.field("position", input, ())?;
            return Ok((rest, Self::Straight(position)));
        }
        let has_one = |list: &List<'a, Waypoint>| ErrorKind::ensure(!list.is_empty(), NO_WAYPOINT);
        let (rest, waypoints) = trace.checked_field("waypoints", input, VarInt, has_one)?;
        Ok((rest, Self::Stepped(waypoints)))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, protocol: Protocol) -> Verdict {
        let kind = i32::from(matches!(self, Self::Stepped(_)));
        let form = Implied::unless(protocol.has(Feature::PATHS), 0).sent_as(VarInt);
        kind.write(out, form)?;
        match self {
            Self::Straight(position) => position.write(out, ()),
            Self::Stepped(waypoints) => {
                ErrorKind::ensure(!waypoints.is_empty(), NO_WAYPOINT)?;
                waypoints.write(out, VarInt)
            }
        }
    }
}

/// A minecart with the experimental movement follows its track. From protocol 768.
#[model]
#[derive(Layout)]
pub struct MoveMinecart<'a> {
    /// The minecart.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// Where it passes.
    #[wire(form = VarInt)]
    pub steps: List<'a, MinecartStep>,
}

/// A part of [`MoveMinecart`].
#[model]
#[derive(Copy, Layout)]
pub struct MinecartStep {
    /// In blocks.
    pub position: Vec3,
    /// In blocks a tick.
    pub velocity: Vec3,
    /// Where it faces.
    pub yaw: Angle,
    /// How it tilts.
    pub pitch: Angle,
    /// Its share of the time.
    pub weight: Float,
}
