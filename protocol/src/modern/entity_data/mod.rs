//! Set Entity Data: up to 255 typed values that an entity shows to its viewers.
//!
//! An entry is an index, a serializer id and a value, and `0xff` ends the list. Values have no
//! length, so one whose layout is unknown hides everything after it. That is kept as a [`Tail`],
//! unless the caller's [`Sizer`](super::Sizer) knows how long the value is.
//!
//! ```
//! use mobwire::modern::{EntityData, Opaque, Protocol, Sizing, entity_data::Value};
//! use mobwire::{Decode, Encode};
//!
//! // A boolean, a value of a mod's serializer 256, and an int.
//! let bytes = [1, 16, 8, 1, 17, 0x80, 2, 0xff, 18, 1, 5, 0xff];
//! let data = EntityData::decode_with(&bytes, Protocol::V767)?;
//! assert_eq!(data.entries.len(), 1);
//! assert_eq!(data.tail.as_ref().map(|tail| tail.serializer), Some(256));
//! assert_eq!(data.to_vec_with(Protocol::V767)?, bytes);
//!
//! let sizer = |opaque, _: &[u8]| (opaque == Opaque::Serializer(256)).then_some(1);
//! let data = EntityData::decode_with(&bytes, Sizing::new(Protocol::V767).with_sizer(&sizer))?;
//! assert_eq!(data.entries.iter().last().unwrap().value, Value::Int(5));
//! # Ok::<(), mobwire::Error>(())
//! ```

mod encoded;
mod extent;
mod family;
mod scan;
mod serializer;
mod tail;
mod types;
mod value;

pub use encoded::{CompoundTag, PaintingVariant, Particle, ParticleList, WolfVariant};
pub(super) use extent::Extents;
pub use family::Modern;
pub use serializer::{Serializer, sizer};
pub use tail::Tail;
pub use types::{BlockState, Custom, Facing, Pose, Quaternion, Rotations, Vector3, VillagerData};
pub use value::{Value, ValueType};

use super::Sizing;
use crate::wire::{EntityId, List, Parsed, Sink, Slot, Trace, VarInt, Verdict};
use crate::{ErrorKind, Layout, model};

/// The first index that a mod's subclass of `Mob`, `PathfinderMob` or `Monster` gets.
pub const FIRST_MOB_INDEX: Slot = Slot(16);

const END: u8 = 0xff;

/// Entries in wire order. There may be none, and an index may come twice.
pub type Entries<'a> = List<'a, Entry<'a>, Sizing<'a>>;

/// The body of Set Entity Data. Its form is a [`Protocol`](super::Protocol) or a [`Sizing`].
#[model]
pub struct EntityData<'a> {
    /// The entity.
    pub entity_id: EntityId,
    /// The entries; if there is a tail, only those before it.
    pub entries: Entries<'a>,
    /// The rest of the packet, from the first entry that could not be sized.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Option::is_none")
    )]
    #[cfg_attr(feature = "arbitrary", arbitrary(default))]
    pub tail: Option<Tail<'a>>,
}

impl<'a> EntityData<'a> {
    /// A whole list, from a slice or a vector.
    #[inline]
    pub fn new(entity_id: EntityId, entries: impl Into<Entries<'a>>) -> Self {
        Self {
            entity_id,
            entries: entries.into(),
            tail: None,
        }
    }
}

#[diagnostic::do_not_recommend]
impl<'a, F: Into<Sizing<'a>> + Copy> Layout<'a, F> for EntityData<'a> {
    const NAME: &'static str = "entity_data";

    #[inline(always)]
    fn parse(input: &'a [u8], form: F, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let sizing = form.into();
        let (rest, (entity_id, entries)) = scan::check(input, sizing, trace)?;
        let (rest, tail) = if rest.first().is_none_or(|&byte| byte == END) {
            (trace.field::<u8, _>("end", rest, ())?.0, None)
        } else {
            let (rest, tail) = trace.field("tail", rest, sizing.protocol)?;
            (rest, Some(tail))
        };
        Ok((
            rest,
            Self {
                entity_id,
                entries,
                tail,
            },
        ))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, form: F) -> Verdict {
        let sizing = form.into();
        out.field("entity_id", &self.entity_id, VarInt)?;
        out.nest("entries", |out| self.entries.write_elements(out, sizing))?;
        let Some(tail) = &self.tail else {
            return END.write(out, ());
        };
        let reason = "a tail, where the list must be whole";
        out.checked_field("tail", tail, sizing.protocol, |_| {
            ErrorKind::ensure(sizing.keeps_tail, reason)
        })
    }
}

/// A value and its index.
#[derive(Clone, Debug, PartialEq, Eq, crate::IntoOwned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Entry<'a> {
    /// 0 to 254.
    pub index: Slot,
    /// The value, which also gives the serializer.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub value: Value<'a>,
}

impl<'a> Layout<'a, Sizing<'a>> for Entry<'a> {
    #[inline(always)]
    fn parse(input: &'a [u8], sizing: Sizing<'a>, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (input, index) = trace.field("index", input, ())?;
        let (input, serializer) = trace.field("serializer", input, VarInt)?;
        let value_type = sizing.protocol.value_type(serializer);
        let form = (value_type.unwrap_or(ValueType::Custom(serializer)), sizing);
        let (rest, value) = trace.field("value", input, form)?;
        Ok((rest, Self { index, value }))
    }

    #[inline(always)]
    fn parse_inline(input: &mut &'a [u8], sizing: Sizing<'a>) -> Option<Self> {
        let (&[index, serializer], value) = input.split_first_chunk()?;
        Value::read_common(
            value,
            (serializer, sizing.protocol),
            #[inline(always)]
            |rest, value| {
                *input = rest;
                Self {
                    index: Slot(index),
                    value,
                }
            },
        )
    }

    #[inline(always)]
    fn write(&self, out: &mut impl Sink, sizing: Sizing<'a>) -> Verdict {
        out.checked_field("index", &self.index, (), check_index)?;
        let value_type = self.value.value_type();
        out.nest("serializer", |out| {
            let reason = "this protocol has no serializer for that type";
            let serializer = sizing.protocol.serializer(value_type);
            serializer
                .ok_or(ErrorKind::Invalid { reason })?
                .write(out, VarInt)
        })?;
        self.value.write_field(out, sizing)
    }
}

#[inline]
fn check_index(index: &Slot) -> Verdict {
    ErrorKind::ensure(
        index.0 != END,
        "index 255 would be read as the end of the list",
    )
}
