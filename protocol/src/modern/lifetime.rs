//! The packets by which an entity appears, mounts and goes.

use super::{Angle, Feature, Motion, Protocol, Uuid};
use crate::wire::{Counted, Double, EntityId, List, Parsed, Sink, Trace, VarInt, Verdict};
use crate::{Layout, model};

/// An entity comes into view. Its [`EntityData`](super::EntityData) follows in the same bundle.
#[model]
#[derive(Copy)]
pub struct SpawnEntity {
    /// The entity.
    pub entity_id: EntityId,
    /// Its lasting identity.
    pub uuid: Uuid,
    /// Its type's registry id.
    pub entity_type: i32,
    /// East, in blocks.
    pub x: Double,
    /// Up, in blocks.
    pub y: Double,
    /// South, in blocks.
    pub z: Double,
    /// Where it looks, downward.
    pub pitch: Angle,
    /// Where its body faces.
    pub yaw: Angle,
    /// Where its head faces.
    pub head_yaw: Angle,
    /// Its meaning depends on the type.
    pub data: i32,
    /// Last on the wire up to protocol 772, and then after `z`.
    pub velocity: Motion,
}

macro_rules! spawn_layout {
    ($($before:ident $before_form:expr),*; $($after:ident $after_form:expr),*) => {
        impl<'a> Layout<'a, Protocol> for SpawnEntity {
            const NAME: &'static str = "spawn_entity";

            #[inline]
            fn parse(input: &'a [u8], protocol: Protocol, trace: &mut impl Trace) -> Parsed<'a, Self> {
                $(let (input, $before) = trace.field(stringify!($before), input, $before_form)?;)*
                let (input, early) = match protocol.has(Feature::PACKED_VELOCITY) {
                    true => trace.field("velocity", input, protocol).map(|(rest, early)| (rest, Some(early)))?,
                    false => (input, None),
                };
                $(let (input, $after) = trace.field(stringify!($after), input, $after_form)?;)*
                let (rest, velocity) = match early {
                    Some(velocity) => (input, velocity),
                    None => trace.field("velocity", input, protocol)?,
                };
                Ok((rest, Self { $($before,)* $($after,)* velocity }))
            }

            #[inline]
            fn write(&self, out: &mut impl Sink, protocol: Protocol) -> Verdict {
                $(out.field(stringify!($before), &self.$before, $before_form)?;)*
                if protocol.has(Feature::PACKED_VELOCITY) {
                    out.field("velocity", &self.velocity, protocol)?;
                }
                $(out.field(stringify!($after), &self.$after, $after_form)?;)*
                if !protocol.has(Feature::PACKED_VELOCITY) {
                    out.field("velocity", &self.velocity, protocol)?;
                }
                Ok(())
            }
        }
    };
}

// The velocity stands at the semicolon or at the end.
spawn_layout! {
    entity_id VarInt, uuid (), entity_type VarInt, x (), y (), z ();
    pitch (), yaw (), head_yaw (), data VarInt
}

/// Entities go out of view. The same in every protocol.
#[model]
#[derive(Default, Layout)]
pub struct RemoveEntities<'a> {
    /// The entities.
    #[wire(form = Counted(VarInt, VarInt))]
    pub entity_ids: List<'a, EntityId, VarInt>,
}

/// Everyone who now rides an entity. The same in every protocol.
#[model]
#[derive(Layout)]
pub struct SetPassengers<'a> {
    /// The entity that is ridden.
    #[wire(form = VarInt)]
    pub vehicle_id: EntityId,
    /// Its riders, who replace those that it had.
    #[wire(form = Counted(VarInt, VarInt))]
    pub passenger_ids: List<'a, EntityId, VarInt>,
}
