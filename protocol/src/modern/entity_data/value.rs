//! The types of value that the game's serializers carry.

use alloc::borrow::{Cow, ToOwned};
use core::fmt;

use super::types::{
    BlockState, Custom, Facing, Pose, Quaternion, Rotations, Vector3, VillagerData, ZeroIsNone,
};
use super::{CompoundTag, PaintingVariant, Particle, ParticleList, WolfVariant};
use crate::modern::bound::Span;
use crate::modern::layouts::packets::{OPTIONAL_GLOBAL_POS, RESOLVABLE_PROFILE};
use crate::modern::units::STRING;
use crate::modern::version::shared_serializer;
use crate::modern::{BlockPos, Component, ItemStack, Opaque, Protocol, Sizing, Uuid};
use crate::wire::{Blob, Flagged, Float, Parsed, Quiet, Sink, Trace, VarInt, Verdict, take};
use crate::{ErrorKind, IntoOwned, Layout, model};

macro_rules! values {
    (
        $sizing:ident;
        common { $($(#[$c_doc:meta])* $c_name:literal $common:ident($c_ty:ty) = $c_form:expr,)* }
        plain { $($(#[$p_doc:meta])* $p_name:literal $plain:ident($(#[$p_attribute:meta])? $p_ty:ty) = $p_form:expr,)* }
        borrowing { $($(#[$b_doc:meta])* $b_name:literal $borrowing:ident($b_ty:ty) = $b_form:expr,)* }
    ) => {
        /// A value in entity data. Not every protocol has every type.
        ///
        /// A [`Blob`] here is the value's bytes, which are the same in every protocol that has the type.
        /// They are checked when decoded, and again when encoded.
        #[model]
        #[cfg_attr(feature = "serde", serde(tag = "type", content = "value"))]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum Value<'a> {
            $($(#[$c_doc])* $common($c_ty),)*
            $($(#[$p_doc])* $plain($(#[$p_attribute])? $p_ty),)*
            $($(#[$b_doc])* $borrowing($b_ty),)*
            /// A mod's own.
            Custom(Custom<'a>),
        }

        /// The type of a [`Value`]. A [`Protocol`] gives its serializer id.
        #[model]
        #[derive(Copy, Hash)]
        #[non_exhaustive]
        pub enum ValueType {
            $($(#[$c_doc])* $common,)*
            $($(#[$p_doc])* $plain,)*
            $($(#[$b_doc])* $borrowing,)*
            /// A mod's own, with its serializer id.
            Custom(i32),
        }

        impl ValueType {
            /// The number of the game's own types.
            pub(in crate::modern) const COUNT: usize = Self::Custom(0).ordinal();

            /// Its place in a table with an entry for each type.
            #[inline]
            pub(in crate::modern) const fn ordinal(self) -> usize {
                enum Ordinal { $($common,)* $($plain,)* $($borrowing,)* Custom }
                match self {
                    $(Self::$common => Ordinal::$common as usize,)*
                    $(Self::$plain => Ordinal::$plain as usize,)*
                    $(Self::$borrowing => Ordinal::$borrowing as usize,)*
                    Self::Custom(_) => Ordinal::Custom as usize,
                }
            }

            /// The name in JSON and in errors.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$common => $c_name,)*
                    $(Self::$plain => $p_name,)*
                    $(Self::$borrowing => $b_name,)*
                    Self::Custom(_) => "custom",
                }
            }
        }

        impl<'a> Value<'a> {
            /// The value's type.
            #[inline]
            pub fn value_type(&self) -> ValueType {
                match self {
                    $(Self::$common(_) => ValueType::$common,)*
                    $(Self::$plain(_) => ValueType::$plain,)*
                    $(Self::$borrowing(_) => ValueType::$borrowing,)*
                    Self::Custom(custom) => ValueType::Custom(custom.serializer),
                }
            }

            /// Writes the value as the field `value`. The common types need no call.
            #[inline(always)]
            pub(super) fn write_field(&self, out: &mut impl Sink, sizing: Sizing<'a>) -> Verdict {
                match self {
                    $(Self::$common(value) => out.field("value", value, $c_form),)*
                    _ => out.field("value", self, (self.value_type(), sizing)),
                }
            }

            /// Reads a value of a common type, and hands it on from that type's own branch.
            #[inline(always)]
            pub(super) fn read_common<R>(
                input: &'a [u8],
                (serializer, protocol): (u8, Protocol),
                done: impl FnOnce(&'a [u8], Self) -> R,
            ) -> Option<R> {
                $(if Some(serializer.into()) == const { shared_serializer(ValueType::$common) }
                    .or_else(|| protocol.serializer(ValueType::$common))
                {
                    let (rest, value) = <$c_ty>::parse(input, $c_form, &mut Quiet).ok()?;
                    return Some(done(rest, Self::$common(value)));
                })*
                None
            }
        }

        impl Value<'static> {
            /// Becomes a copy of `other`, in the allocation that it already has.
            #[inline]
            pub fn assign(&mut self, other: &Value<'_>) {
                match (self, other) {
                    $((Self::$common(own), Value::$common(value)) => *own = *value,)*
                    $((Self::$borrowing(own), Value::$borrowing(value)) => value.copy_into(own),)*
                    (Self::Custom(own), Value::Custom(custom)) => {
                        own.serializer = custom.serializer;
                        own.bytes.assign(&custom.bytes);
                    }
                    (own, other) => *own = other.clone().into_owned(),
                }
            }
        }

        impl<'a> Layout<'a, (ValueType, Sizing<'a>)> for Value<'a> {
            #[inline(never)]
            fn parse(
                input: &'a [u8],
                (value_type, $sizing): (ValueType, Sizing<'a>),
                trace: &mut impl Trace,
            ) -> Parsed<'a, Self> {
                match value_type {
                    $(ValueType::$common => wrap(<$c_ty>::parse(input, $c_form, trace), Self::$common),)*
                    $(ValueType::$plain => wrap(<$p_ty>::parse(input, $p_form, trace), Self::$plain),)*
                    $(ValueType::$borrowing => wrap(<$b_ty>::parse(input, $b_form, trace), Self::$borrowing),)*
                    ValueType::Custom(serializer) => {
                        let opaque = Opaque::Serializer(serializer);
                        let (rest, bytes) = take(input, $sizing.size(opaque, input).ok_or(opaque.refusal())?)?;
                        Ok((rest, Self::Custom(Custom { serializer, bytes: bytes.into() })))
                    }
                }
            }

            #[inline(never)]
            fn write(&self, out: &mut impl Sink, form: (ValueType, Sizing<'a>)) -> Verdict {
                let (value_type, $sizing) = form;
                ErrorKind::ensure(self.value_type() == value_type, "the value is of another type")?;
                match self {
                    $(Self::$common(value) => value.write(out, $c_form),)*
                    $(Self::$plain(value) => value.write(out, $p_form),)*
                    $(Self::$borrowing(value) => value.write(out, $b_form),)*
                    Self::Custom(custom) => {
                        Quiet.whole::<Value<'_>, _>(&custom.bytes, form)?;
                        out.put(&custom.bytes);
                        Ok(())
                    }
                }
            }
        }
    };
}

values! {
    sizing;
    common {
        /// Any byte but zero is true.
        "boolean" Boolean(bool) = (),
        /// A signed byte, often of flags.
        "byte" Byte(i8) = (),
        /// A signed int.
        "int" Int(i32) = VarInt,
        /// A float.
        "float" Float(Float) = (),
        /// A pose.
        "pose" Pose(Pose) = (),
        /// Three floats.
        "vector3" Vector3(Vector3) = (),
    }
    plain {
        /// A signed long.
        "long" Long(#[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))] i64) = VarInt,
        /// Three angles.
        "rotations" Rotations(Rotations) = (),
        /// A block's position.
        "block_pos" BlockPos(BlockPos) = (),
        /// A block's position, or none.
        "optional_block_pos" OptionalBlockPos(Option<BlockPos>) = Flagged(()),
        /// A face of a block.
        "direction" Direction(Facing) = (),
        /// An owner or another entity, or none.
        "optional_uuid" OptionalUuid(Option<Uuid>) = Flagged(()),
        /// A block state.
        "block_state" BlockState(BlockState) = (),
        /// A block state other than air, or none.
        "optional_block_state" OptionalBlockState(Option<BlockState>) = ZeroIsNone(0),
        /// A villager's type, profession and level.
        "villager_data" VillagerData(VillagerData) = (),
        /// A number, usually an entity's id, or none.
        "optional_unsigned_int" OptionalUnsignedInt(Option<u32>) = ZeroIsNone(1),
        /// Four floats.
        "quaternion" Quaternion(Quaternion) = (),
        /// A registry id.
        "cat_variant" CatVariant(i32) = VarInt,
        /// A registry id, from protocol 775.
        "cat_sound_variant" CatSoundVariant(i32) = VarInt,
        /// A registry id, from protocol 770.
        "cow_variant" CowVariant(i32) = VarInt,
        /// A registry id, from protocol 775.
        "cow_sound_variant" CowSoundVariant(i32) = VarInt,
        /// A registry id, from protocol 770.
        "wolf_sound_variant" WolfSoundVariant(i32) = VarInt,
        /// A registry id.
        "frog_variant" FrogVariant(i32) = VarInt,
        /// A registry id, from protocol 770.
        "pig_variant" PigVariant(i32) = VarInt,
        /// A registry id, from protocol 775.
        "pig_sound_variant" PigSoundVariant(i32) = VarInt,
        /// A registry id, from protocol 770.
        "chicken_variant" ChickenVariant(i32) = VarInt,
        /// A registry id, from protocol 775.
        "chicken_sound_variant" ChickenSoundVariant(i32) = VarInt,
        /// A registry id, from protocol 774.
        "zombie_nautilus_variant" ZombieNautilusVariant(i32) = VarInt,
        /// An ordinal.
        "sniffer_state" SnifferState(i32) = VarInt,
        /// An ordinal, from protocol 766.
        "armadillo_state" ArmadilloState(i32) = VarInt,
        /// An ordinal, from protocol 773.
        "copper_golem_state" CopperGolemState(i32) = VarInt,
        /// An ordinal, from protocol 773.
        "weathering_copper_state" WeatheringCopperState(i32) = VarInt,
        /// 0 left, 1 right; from protocol 774.
        "humanoid_arm" HumanoidArm(i32) = VarInt,
        /// An ordinal, from protocol 777.
        "dye_color" DyeColor(i32) = VarInt,
    }
    borrowing {
        /// A text component, such as an entity's name, or none.
        "optional_text" OptionalText(Option<Component<'a>>) = Flagged(sizing.protocol),
        /// Up to 32,767 UTF-16 units.
        "string" String(Cow<'a, str>) = STRING,
        /// A text component.
        "text" Text(Component<'a>) = sizing.protocol,
        /// A compound, up to protocol 772.
        "compound_tag" CompoundTag(CompoundTag<'a>) = sizing,
        /// An item stack.
        "item_stack" ItemStack(ItemStack<'a>) = sizing,
        /// A particle's type and data.
        "particle" Particle(Particle<'a>) = sizing,
        /// A count of particles and them, from protocol 766.
        "particle_list" ParticleList(ParticleList<'a>) = sizing,
        /// A wolf variant, from protocol 766.
        "wolf_variant" WolfVariant(WolfVariant<'a>) = sizing,
        /// A painting.
        "painting_variant" PaintingVariant(PaintingVariant<'a>) = sizing,
        /// A dimension and a block's position, or none.
        "optional_global_pos" OptionalGlobalPos(Blob<'a>) = Span(&OPTIONAL_GLOBAL_POS, sizing.protocol),
        /// A player's profile and skin, from protocol 773.
        "resolvable_profile" ResolvableProfile(Blob<'a>) = Span(&RESOLVABLE_PROFILE, sizing.protocol),
    }
}

#[inline]
fn wrap<'a, T>(parsed: Parsed<'a, T>, variant: impl Fn(T) -> Value<'a>) -> Parsed<'a, Value<'a>> {
    parsed.map(|(rest, value)| (rest, variant(value)))
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Custom(serializer) => write!(f, "serializer {serializer}"),
            _ => f.pad(self.name()),
        }
    }
}

/// The contents of a value that may borrow from a packet.
pub(super) trait Contents: IntoOwned + Clone {
    /// Makes `target` a copy, in the allocation that it already has.
    fn copy_into(&self, target: &mut Self::Owned);
}

macro_rules! contents {
    ($($name:ident),*) => {$(
        impl Contents for $name<'_> {
            fn copy_into(&self, target: &mut $name<'static>) {
                target.assign(self);
            }
        }
    )*};
}

contents!(
    ItemStack,
    Particle,
    ParticleList,
    CompoundTag,
    WolfVariant,
    PaintingVariant,
    Blob,
    Component
);

impl Contents for Cow<'_, str> {
    fn copy_into(&self, target: &mut Cow<'static, str>) {
        (**self).clone_into(target.to_mut());
    }
}

impl<T: Contents> Contents for Option<T> {
    fn copy_into(&self, target: &mut Self::Owned) {
        match (self, target) {
            (Some(own), Some(target)) => own.copy_into(target),
            (_, target) => *target = self.clone().into_owned(),
        }
    }
}
