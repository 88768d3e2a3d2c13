//! The Aerbunny's tracked values.

use crate::beta::tracker::{Beta, EntityFlags, FloatBits, Value, ValueType};
use crate::retroapi::{EntityType, Kind};
use crate::sync::{Schema, SlotValue};

/// What every viewer knows of a bunny.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Schema)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[schema(Beta)]
pub struct Aerbunny {
    /// The engine's flags.
    #[slot(0)]
    pub flags: EntityFlags,
    /// What it is doing.
    #[slot(16)]
    pub state: State,
    /// From 0 to about 1.15.
    #[slot(17)]
    pub puffiness: FloatBits,
    /// In blocks a tick.
    #[slot(18)]
    pub vertical_velocity: FloatBits,
}

impl Aerbunny {
    /// The handler in its spawn frame, in RetroAPI's guide.
    pub const HANDLER: &'static str = "example_mod:aerbunny";

    /// Whether `handler` is some mod's name for it, such as the Aether port's `aether:Aerbunny`.
    pub fn is_named_by(handler: &str) -> bool {
        (handler.split_once(':')).is_some_and(|(_, path)| path.eq_ignore_ascii_case("aerbunny"))
    }

    /// Its type, to register under [`HANDLER`](Self::HANDLER) or another mod's name for it.
    pub fn entity_type(handler: &str) -> EntityType {
        EntityType::new(handler, Kind::Mob)
            .with_values(&Self::default())
            .expect("each of its slots can be sent")
    }
}

/// What a bunny is doing. Unknown bits are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct State(u8);

bitflags::bitflags! {
    impl State: u8 {
        /// Standing on something.
        const ON_GROUND = 1;
        /// Carried on a player's head.
        const RIDING_PLAYER = 2;
        /// Picked up.
        const GRABBED = 4;
        const _ = !0;
    }
}

impl SlotValue<Beta> for State {
    const TYPE: ValueType = ValueType::Byte;

    #[inline]
    fn to_value(&self) -> Value<'_> {
        SlotValue::<Beta>::to_value(&self.0)
    }

    #[inline]
    fn assign(&mut self, value: &Value<'_>) {
        SlotValue::<Beta>::assign(&mut self.0, value);
    }
}
