//! The two frames that spawn a mod's entity.

use alloc::borrow::Cow;

use crate::beta::{Angle, Fixed, ToClient, Velocity, tracker::Tracker};
use crate::osl::{Channel, Message};
use crate::wire::{
    Blob, EntityId, Flagged, Length, Parsed, Rest, Sink, Trace, Utf8, VarInt, Verdict, When,
};
use crate::{Layout, model};

/// Spawns a living entity.
#[model]
#[derive(Layout)]
pub struct SpawnMob<'a> {
    /// The name under which the client registered the entity. It is only compared as text.
    #[wire(form = Utf8::OSL)]
    pub handler: Cow<'a, str>,
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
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
    /// All its tracked values. A real entity has slot 0, and a client fails on an empty list.
    #[wire(form = InByteArray)]
    pub tracker: Tracker<'a>,
    /// The mod's own data.
    #[wire(form = Rest)]
    pub extra: Blob<'a>,
}

impl SpawnMob<'_> {
    /// The channel of this message.
    pub const CHANNEL: Channel<'static> = Channel::new("retroapi:entity_spawn_mob");
}

impl Message<ToClient> for SpawnMob<'_> {
    const CHANNEL: Channel<'static> = Self::CHANNEL;
}

/// Spawns an entity that is not living.
#[model]
#[derive(Layout)]
pub struct SpawnEntity<'a> {
    /// The name under which the client registered the entity. It is only compared as text.
    #[wire(form = Utf8::OSL)]
    pub handler: Cow<'a, str>,
    /// The entity.
    #[wire(form = VarInt)]
    pub entity_id: EntityId,
    /// East.
    pub x: Fixed,
    /// Up.
    pub y: Fixed,
    /// South.
    pub z: Fixed,
    /// 0 if it can have no owner; its own id if it could but has none.
    #[wire(form = VarInt)]
    pub owner_id: EntityId,
    /// There exactly if `owner_id` is above 0.
    #[wire(form = When(owner_id.0 > 0, ()))]
    pub velocity: Option<Velocity>,
    /// All its tracked values, if it sends them. A client fails on an empty list.
    #[wire(form = Flagged(InByteArray))]
    pub tracker: Option<Tracker<'a>>,
    /// The mod's own data.
    #[wire(form = Rest)]
    pub extra: Blob<'a>,
}

impl SpawnEntity<'_> {
    /// The channel of this message.
    pub const CHANNEL: Channel<'static> = Channel::new("retroapi:entity_spawn");
}

impl Message<ToClient> for SpawnEntity<'_> {
    const CHANNEL: Channel<'static> = Self::CHANNEL;
}

/// A vanilla list, terminator included, behind its size. RetroAPI drops any bytes that the array
/// holds after the terminator; they are refused here.
#[derive(Clone, Copy)]
pub(super) struct InByteArray;

impl<'a> Layout<'a, InByteArray> for Tracker<'a> {
    #[inline]
    fn parse(input: &'a [u8], _: InByteArray, trace: &mut impl Trace) -> Parsed<'a, Self> {
        VarInt.parse_within(input, (), trace)
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, _: InByteArray) -> Verdict {
        VarInt.write_within(self, out, ())
    }
}
