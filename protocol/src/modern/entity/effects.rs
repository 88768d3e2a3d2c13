//! What happens to an entity for a moment.

use super::Vec3;
use crate::modern::{Feature, Protocol};
use crate::wire::{EntityId, Flagged, Float, Parsed, Sink, Trace, VarInt, Verdict};
use crate::{ErrorKind, Layout, model};

/// Something that the entity's type shows in its own way, such as its death.
#[model]
#[derive(Copy, Layout)]
pub struct EntityEvent {
    /// The entity.
    pub entity_id: EntityId,
    /// Its meaning depends on the type.
    pub event: i8,
}

/// An entity plays an animation.
#[model]
#[derive(Copy, Layout)]
#[wire(form(protocol: Protocol))]
pub struct Animate {
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// What it plays.
    #[wire(form = protocol)]
    pub animation: Animation,
}

/// What [`Animate`] plays. The numbers on the wire changed in protocol 777.
#[model]
#[derive(Copy, Hash)]
pub enum Animation {
    /// From protocol 777 this is a [`Swing`].
    SwingMainHand,
    /// Likewise.
    SwingOffHand,
    /// It leaves its bed.
    Wake,
    /// The particles of a critical hit.
    CriticalHit,
    /// Those of an enchanted one.
    MagicHit,
    /// A number that means nothing to the game in that protocol.
    Other(u8),
}

impl Animation {
    fn from_number(number: u8, protocol: Protocol) -> Self {
        match (protocol.has(Feature::SWING_PACKET), number) {
            (false, 0) => Self::SwingMainHand,
            (false, 3) => Self::SwingOffHand,
            (false, 2) | (true, 0) => Self::Wake,
            (false, 4) | (true, 1) => Self::CriticalHit,
            (false, 5) | (true, 2) => Self::MagicHit,
            _ => Self::Other(number),
        }
    }
}

impl<'a> Layout<'a, Protocol> for Animation {
    #[inline]
    fn parse(input: &'a [u8], protocol: Protocol, trace: &mut impl Trace) -> Parsed<'a, Self> {
        u8::parse(input, (), trace)
            .map(|(rest, number)| (rest, Self::from_number(number, protocol)))
    }

    fn write(&self, out: &mut impl Sink, protocol: Protocol) -> Verdict {
        let number = (0..=u8::MAX).find(|&number| Self::from_number(number, protocol) == *self);
        let reason = "this protocol has no number for that animation";
        number.ok_or(ErrorKind::Invalid { reason })?.write(out, ())
    }
}

/// An entity swings an arm. From protocol 777.
#[model]
#[derive(Copy, Layout)]
pub struct Swing {
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// 0 for the main hand, and 1 for the other.
    #[wire(form = VarInt)]
    pub hand: i32,
    /// The kind of swing.
    #[wire(form = VarInt)]
    pub kind: i32,
    /// How long it takes.
    #[wire(form = VarInt)]
    pub ticks: i32,
}

/// An entity is hurt.
#[model]
#[derive(Copy, Layout)]
pub struct DamageEvent {
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// The id of the damage's type, in the server's registry.
    #[wire(form = VarInt)]
    pub damage_type: i32,
    /// Who is to blame, such as the archer.
    #[wire(form = PlusOne)]
    pub cause: Option<EntityId>,
    /// What hit it, such as the arrow.
    #[wire(form = PlusOne)]
    pub direct_cause: Option<EntityId>,
    /// Where the damage came from, if not from an entity.
    #[wire(form = Flagged(()))]
    pub source: Option<Vec3>,
}

/// A VarInt of the id and 1, or 0 for none.
#[derive(Clone, Copy)]
struct PlusOne;

impl<'a> Layout<'a, PlusOne> for Option<EntityId> {
    #[inline]
    fn parse(input: &'a [u8], _: PlusOne, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, number) = i32::parse(input, VarInt, trace)?;
        Ok((
            rest,
            (number != 0).then_some(EntityId(number.wrapping_sub(1))),
        ))
    }

    fn write(&self, out: &mut impl Sink, _: PlusOne) -> Verdict {
        ErrorKind::ensure(*self != Some(EntityId(-1)), "id -1 would be read as none")?;
        (self.map_or(0, |id| id.0.wrapping_add(1))).write(out, VarInt)
    }
}

/// An entity flinches.
#[model]
#[derive(Copy, Layout)]
pub struct HurtAnimation {
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// Where the hit came from, in degrees from where it faces.
    pub yaw: Float,
}

/// An entity is picked up.
#[model]
#[derive(Copy, Layout)]
pub struct TakeItem {
    /// A dropped item, an orb or an arrow.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// Who takes it.
    #[wire(form = VarInt)]
    pub taker_id: EntityId,
    /// How many of a dropped item's stack.
    #[wire(form = VarInt)]
    pub amount: i32,
}
