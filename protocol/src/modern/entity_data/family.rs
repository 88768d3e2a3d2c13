//! Entity data under the rules of [`sync`](crate::sync), and the types that a schema can use.

use alloc::{borrow::ToOwned, string::String};

use super::value::Contents;
use super::{
    BlockState, CompoundTag, EntityData, Entry, Facing, PaintingVariant, Particle, ParticleList,
    Pose, Quaternion, Rotations, Value, ValueType, Vector3, VillagerData, WolfVariant, check_index,
};
use crate::modern::{BlockPos, Component, ItemStack, Protocol, Sizing, Uuid};
use crate::sync::{Family, SlotValue, Update};
use crate::wire::{EntityId, Float, Slot, Verdict};
use crate::{Encode, ErrorKind};

/// The [`Family`] of modern entity data.
///
/// ```
/// use mobwire::modern::{EntityData, Modern, Protocol};
/// use mobwire::sync::{Schema, Store};
/// use mobwire::{Decode, Encode, wire::EntityId};
///
/// #[derive(Debug, Default, PartialEq, Schema)]
/// #[schema(Modern)]
/// struct Golem {
///     #[slot(9)]
///     health: f32,
///     #[slot(16)]
///     angry: bool,
/// }
///
/// let mut store = Store::from_schema(&Golem::default())?;
/// store.update(&Golem { health: 0.0, angry: true })?;
/// let bytes = store
///     .send_changed(|entries| EntityData::new(EntityId(7), entries).to_vec_with(Protocol::V769))?;
/// assert_eq!(bytes, [7, 16, 8, 1, 0xff]);
///
/// let mut seen = Golem::default();
/// seen.apply(&EntityData::decode_with(&bytes, Protocol::V769)?)?;
/// assert!(seen.angry);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modern;

impl Family for Modern {
    type Value<'a> = Value<'a>;
    type Entry<'a> = Entry<'a>;
    type ValueType = ValueType;

    const STARTS_CHANGED: bool = false;

    #[inline]
    fn entry(index: Slot, value: Self::Value<'_>) -> Self::Entry<'_> {
        Entry { index, value }
    }

    #[inline]
    fn parts<'e, 'a>(entry: &'e Self::Entry<'a>) -> (Slot, &'e Self::Value<'a>) {
        (entry.index, &entry.value)
    }

    #[inline]
    fn value_mut<'e>(entry: &'e mut Entry<'static>) -> &'e mut Value<'static> {
        &mut entry.value
    }

    #[inline]
    fn type_of(value: &Value<'_>) -> ValueType {
        value.value_type()
    }

    #[inline]
    fn same(one: &Value<'_>, other: &Value<'_>) -> bool {
        one == other
    }

    #[inline]
    fn assign(target: &mut Value<'static>, source: &Value<'_>) {
        target.assign(source);
    }

    /// A store serves viewers of any version, so it refuses only what none of them could be sent.
    fn check(index: Slot, value: &Value<'_>) -> Verdict {
        check_index(&index)?;
        let value_type = value.value_type();
        let mut refusal = ErrorKind::Invalid {
            reason: "a mod's serializer has an id past the game's own",
        };
        for &protocol in Protocol::ALL {
            if protocol.serializer(value_type).is_some() {
                let outcome = value.encoded_len_with((value_type, Sizing::new(protocol)));
                match outcome.map_err(|error| error.kind()) {
                    Ok(_) | Err(ErrorKind::Unsized { .. }) => return Ok(()),
                    Err(kind) => refusal = kind,
                }
            }
        }
        Err(refusal)
    }
}

impl Update<Modern> for EntityData<'_> {
    fn entity(&self) -> Option<EntityId> {
        Some(self.entity_id)
    }

    #[inline]
    fn unreadable_from(&self) -> Option<Slot> {
        self.tail.as_ref().map(|tail| tail.index)
    }

    #[inline(always)]
    fn try_each<E>(
        &self,
        mut visit: impl FnMut(Slot, &Value<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.entries.lend_each(
            #[inline(always)]
            |_, entry| visit(entry.index, &entry.value),
        )
    }
}

macro_rules! slot_values {
    ($($ty:ty as $variant:ident: |$own:ident, $value:ident| $to_wire:expr, $assign:expr;)*) => {$(
        impl SlotValue<Modern> for $ty {
            const TYPE: ValueType = ValueType::$variant;

            #[inline]
            fn to_value(&self) -> Value<'_> {
                let $own = self;
                Value::$variant($to_wire)
            }

            #[inline]
            fn assign(&mut self, value: &Value<'_>) {
                if let ($own, Value::$variant($value)) = (self, value) {
                    $assign;
                }
            }
        }
    )*};
    ($($ty:ty as $variant:ident),*) => {
        slot_values!($($ty as $variant: |own, value| *own, *own = *value;)*);
    };
}

slot_values! {
    bool as Boolean, i8 as Byte, i32 as Int, i64 as Long, Float as Float, Rotations as Rotations,
    BlockPos as BlockPos, Option<BlockPos> as OptionalBlockPos, Facing as Direction,
    Option<Uuid> as OptionalUuid, BlockState as BlockState,
    Option<BlockState> as OptionalBlockState, VillagerData as VillagerData,
    Option<u32> as OptionalUnsignedInt, Pose as Pose, Vector3 as Vector3, Quaternion as Quaternion
}

slot_values! {
    u8 as Byte: |own, value| own.cast_signed(), *own = value.cast_unsigned();
    f32 as Float: |own, value| Float(*own), *own = value.0;
    String as String: |own, value| own.into(), (**value).clone_into(own);
    Component<'static> as Text: |own, value| own.reborrow(), value.copy_into(own);
    ItemStack<'static> as ItemStack: |own, value| own.reborrow(), own.assign(value);
    CompoundTag<'static> as CompoundTag: |own, value| own.reborrow(), own.assign(value);
    WolfVariant<'static> as WolfVariant: |own, value| own.reborrow(), own.assign(value);
    PaintingVariant<'static> as PaintingVariant: |own, value| own.reborrow(), own.assign(value);
    Particle<'static> as Particle: |own, value| own.reborrow(), own.assign(value);
    ParticleList<'static> as ParticleList: |own, value| own.reborrow(), own.assign(value);
    Option<Component<'static>> as OptionalText:
        |own, value| own.as_ref().map(Component::reborrow), value.copy_into(own);
}
