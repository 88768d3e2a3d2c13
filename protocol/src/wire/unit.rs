//! What a serialized value stands for, beyond its JSON form.

use serde::{Serialize, Serializer};

/// The meaning of a value, for a [`Serializer`] that shows values to people.
///
/// A value that has one is serialized as a newtype struct whose name is the unit's
/// [tag](Self::from_tag). Formats such as JSON drop that name, and write only the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// An [`EntityId`](super::EntityId).
    Entity,
    /// Bytes, as a string of hex.
    Hex,
    /// An [`Nbt`](super::nbt::Nbt): hex, or bytes if the serializer is not for people.
    Nbt,
    /// 1/32 block.
    Block32nd,
    /// 1/4096 block.
    Block4096th,
    /// 1/8000 block a tick.
    Speed,
    /// 1/256 turn.
    Angle,
}

/// The name by which an `Nbt` asks to be taken as a tag, not as its bytes.
pub(super) const EMBEDDED: &str = "mobwire::Nbt";

macro_rules! tags {
    ($($unit:ident = $tag:tt, $function:ident;)*) => {
        impl Unit {
            /// The unit that a newtype struct of this name declares.
            #[inline]
            pub fn from_tag(name: &str) -> Option<Self> {
                match name {
                    $($tag => Some(Self::$unit),)*
                    _ => None,
                }
            }

            $(
                #[doc = concat!("For `#[serde(serialize_with = \"…\")]` on a value in [`Unit::", stringify!($unit), "`].")]
                #[inline]
                pub fn $function<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
                    serializer.serialize_newtype_struct($tag, value)
                }
            )*
        }
    };
}

tags! {
    Entity = "$mobwire::entity", entity;
    Hex = "$mobwire::hex", hex;
    Nbt = EMBEDDED, nbt;
    Block32nd = "$mobwire::1/32 block", block_32nd;
    Block4096th = "$mobwire::1/4096 block", block_4096th;
    Speed = "$mobwire::1/8000 block a tick", speed;
    Angle = "$mobwire::1/256 turn", angle;
}

impl Unit {
    /// A count of this unit in blocks, blocks a tick or degrees. Other units leave it as it is.
    #[inline]
    pub fn scale(self, count: i64) -> f64 {
        match self {
            Self::Block32nd => count as f64 / 32.0,
            Self::Block4096th => count as f64 / 4096.0,
            Self::Speed => count as f64 / 8000.0,
            Self::Angle => count as f64 * 360.0 / 256.0,
            Self::Entity | Self::Hex | Self::Nbt => count as f64,
        }
    }
}
