//! The DataTracker under the rules of [`sync`](crate::sync), and the types that a schema can use.

use alloc::string::String;
use core::convert::identity;

use super::{Entry, Position, Tracker, Value, ValueType, header};
use crate::beta::{Item, packet};
use crate::sync::{Family, SlotValue, Update};
use crate::wire::{EntityId, Float, Slot, Text, Verdict};
use crate::{Encode, model};

/// The [`Family`] of Beta's DataTracker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beta;

impl Family for Beta {
    type Value<'a> = Value<'a>;
    type Entry<'a> = Entry<'a>;
    type ValueType = ValueType;

    const STARTS_CHANGED: bool = true;

    #[inline]
    fn entry(slot: Slot, value: Self::Value<'_>) -> Self::Entry<'_> {
        Entry { slot, value }
    }

    #[inline]
    fn parts<'e, 'a>(entry: &'e Self::Entry<'a>) -> (Slot, &'e Self::Value<'a>) {
        (entry.slot, &entry.value)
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
        match (target, source) {
            (Value::String(target), Value::String(source)) => target.assign(source),
            (Value::Byte(target), Value::Byte(source)) => *target = *source,
            (Value::Int(target), Value::Int(source)) => *target = *source,
            (target, source) => *target = source.reborrow().into_owned(),
        }
    }

    #[inline]
    fn check(slot: Slot, value: &Value<'_>) -> Verdict {
        header(slot, value.value_type())?;
        value
            .encoded_len_with(value.value_type())
            .map(drop)
            .map_err(|error| error.kind())
    }
}

impl Update<Beta> for Tracker<'_> {
    #[inline(always)]
    fn try_each<E>(
        &self,
        mut visit: impl FnMut(Slot, &Value<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.0.lend_each(
            #[inline(always)]
            |_, entry| visit(entry.slot, &entry.value),
        )
    }
}

macro_rules! updates {
    ($($packet:ident),*) => {$(
        impl Update<Beta> for packet::$packet<'_> {
            fn entity(&self) -> Option<EntityId> {
                Some(self.entity_id)
            }

            #[inline]
            fn try_each<E>(&self, visit: impl FnMut(Slot, &Value<'_>) -> Result<(), E>) -> Result<(), E> {
                self.metadata.try_each(visit)
            }
        }
    )*};
}

updates!(EntityMetadata, SpawnMob);

/// An `f32` carried as the bits of an int, which is how mods get a float past the game's writer.
#[model]
#[derive(Copy, Default)]
pub struct FloatBits(pub Float);

impl FloatBits {
    /// Keeps every bit of `value`.
    #[inline]
    pub const fn new(value: f32) -> Self {
        Self(Float(value))
    }

    /// The float.
    #[inline]
    pub const fn get(self) -> f32 {
        self.0.0
    }
}

/// Slot 0, which every entity has. Unknown bits are kept.
#[model]
#[derive(Copy, Default, Hash)]
pub struct EntityFlags(u8);

bitflags::bitflags! {
    impl EntityFlags: u8 {
        /// On fire.
        const BURNING = 1;
        /// Crouching.
        const SNEAKING = 2;
        /// On a vehicle.
        const RIDING = 4;
        const _ = !0;
    }
}

macro_rules! slot_values {
    ($($ty:ty as $variant:ident: $to_wire:expr, $from_wire:expr;)*) => {$(
        impl SlotValue<Beta> for $ty {
            const TYPE: ValueType = ValueType::$variant;

            #[inline]
            fn to_value(&self) -> Value<'_> {
                Value::$variant($to_wire(*self))
            }

            #[inline]
            fn assign(&mut self, value: &Value<'_>) {
                if let Value::$variant(value) = value {
                    *self = $from_wire(*value);
                }
            }
        }
    )*};
}

slot_values! {
    i8 as Byte: identity, identity;
    u8 as Byte: u8::cast_signed, i8::cast_unsigned;
    bool as Byte: i8::from, |byte| byte != 0;
    EntityFlags as Byte: |flags: Self| flags.0.cast_signed(), |byte: i8| Self(byte.cast_unsigned());
    i16 as Short: identity, identity;
    i32 as Int: identity, identity;
    FloatBits as Int:
        |float: Self| float.get().to_bits().cast_signed(),
        |bits: i32| Self::new(f32::from_bits(bits.cast_unsigned()));
    Float as Float: identity, identity;
    f32 as Float: Float, f32::from;
    Item as Item: identity, identity;
    Position as Position: identity, identity;
}

impl SlotValue<Beta> for Text<'_> {
    const TYPE: ValueType = ValueType::String;

    #[inline]
    fn to_value(&self) -> Value<'_> {
        Value::String(self.reborrow())
    }

    #[inline]
    fn assign(&mut self, value: &Value<'_>) {
        if let Value::String(text) = value {
            Text::assign(self, text);
        }
    }
}

impl SlotValue<Beta> for String {
    const TYPE: ValueType = ValueType::String;

    fn to_value(&self) -> Value<'_> {
        Value::String(Text::new(self))
    }

    fn check(value: &Value<'_>) -> Verdict {
        match value {
            Value::String(text) => text.ensure_unicode(),
            _ => Ok(()),
        }
    }

    fn assign(&mut self, value: &Value<'_>) {
        if let Value::String(text) = value {
            self.clear();
            self.extend(text.chars());
        }
    }
}
