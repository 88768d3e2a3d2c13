//! Small values that every version of the game shares.

use core::fmt;

use super::{Layout, Parsed, Sink, Trace, VarInt, Verdict};
use crate::model;

/// The number by which a server names an entity.
#[model]
#[derive(Copy, Default, Hash, PartialOrd, Ord, crate::Layout)]
pub struct EntityId(
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::wire::Unit::entity"))] pub i32,
);

impl<'a> Layout<'a, VarInt> for EntityId {
    #[inline]
    fn parse(input: &'a [u8], form: VarInt, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, id) = i32::parse(input, form, trace)?;
        Ok((rest, Self(id)))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, form: VarInt) -> Verdict {
        self.0.write(out, form)
    }
}

/// The number of a tracked value within its entity, or of a slot within an inventory.
#[model]
#[derive(Copy, Default, Hash, PartialOrd, Ord, crate::Layout)]
pub struct Slot(pub u8);

/// A world time, in ticks of 1/20 second.
#[model]
#[derive(Copy, Default, Hash, PartialOrd, Ord, crate::Layout)]
pub struct Tick(#[cfg_attr(feature = "serde", serde(with = "super::json::long"))] pub i64);

macro_rules! display_as_number {
    ($($ty:ty),*) => {$(
        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

display_as_number!(EntityId, Slot, Tick);

/// Which way a packet travels.
#[model]
#[derive(Copy, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// From the server to the client.
    Clientbound,
    /// From the client to the server.
    Serverbound,
}

impl Direction {
    /// The other direction.
    pub const fn reversed(self) -> Self {
        match self {
            Self::Clientbound => Self::Serverbound,
            Self::Serverbound => Self::Clientbound,
        }
    }

    /// The name in JSON and on the command line.
    #[inline]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Clientbound => "clientbound",
            Self::Serverbound => "serverbound",
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
