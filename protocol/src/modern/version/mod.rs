//! The versions of the protocol. What differs between them is data: the tables in `generated/`, and
//! the protocol from which each [`Feature`] holds.

mod feature;
#[rustfmt::skip]
mod generated {
    #[cfg(feature = "names")]
    pub(super) mod entities;
    #[cfg(feature = "names")]
    pub(super) mod items;
    pub(super) mod layouts;
    pub(super) mod packets;
    pub(super) mod roles;
}
#[cfg(feature = "names")]
mod names;
mod packet_ids;
mod registry;
mod roles;
mod serializers;

use core::fmt;

pub use feature::Feature;
pub(super) use packet_ids::PacketIds;
pub(super) use roles::Role;
pub(super) use serializers::shared_serializer;

use self::generated::layouts;
use self::registry::registries;
use super::entity_data::{Extents, ValueType};
use crate::ErrorKind;
use crate::wire::nbt::Root;
use crate::wire::shape::{Catalog, Field};

/// One version of the modern protocol: the form of everything that differs between versions.
///
/// There is no default, since most bytes also parse, wrongly, under a neighbouring version. Newer
/// ones compare as greater. In JSON it is its number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, crate::IntoOwned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "i32", into = "i32"))]
pub struct Protocol {
    pub(super) number: u16,
    index: u8,
}

macro_rules! protocols {
    ($($index:literal $constant:ident $number:literal $name:literal [$($release:literal)*])*) => {
        impl Protocol {
            $(
                #[doc = concat!("Minecraft ", $name, ".")]
                pub const $constant: Self = Self { number: $number, index: $index };
            )*

            /// Every protocol, oldest first.
            pub const ALL: &[Self] = &[$(Self::$constant),*];

            /// The release that it is usually known by, such as `"1.20.1"`.
            pub const fn game_version(self) -> &'static str {
                [$($name),*][self.index()]
            }

            /// Every release that speaks it, such as `["1.20", "1.20.1"]`.
            pub const fn releases(self) -> &'static [&'static str] {
                const RELEASES: &[&[&str]] = &[$(&[$($release),*]),*];
                RELEASES[self.index()]
            }
        }
    };
}

include!("generated/protocols.rs");

registries! {
    COMPONENTS: Field<'static> = layouts::COMPONENTS;
    PARTICLES: Field<'static> = layouts::PARTICLES;
}

impl Protocol {
    /// The newest one.
    pub const LATEST: Self = Self::ALL[Self::ALL.len() - 1];

    /// The number that a [`Handshake`](super::Handshake) gives.
    #[inline]
    pub const fn number(self) -> i32 {
        self.number as i32
    }

    /// Its place in [`ALL`](Self::ALL), for a table with an entry for each.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// Whether it is new enough for `feature`.
    #[inline]
    pub const fn has(self, feature: Feature) -> bool {
        self.number >= feature.0
    }

    /// The type that a serializer id stands for, if the game has that id.
    #[inline]
    pub fn value_type(self, serializer: i32) -> Option<ValueType> {
        *serializers::of(self).types.get(serializer as usize)?
    }

    #[inline]
    pub(super) fn extents(self) -> &'static Extents {
        &serializers::of(self).extents
    }

    /// The serializer id of a type, if this version can send it.
    #[inline]
    pub fn serializer(self, value_type: ValueType) -> Option<i32> {
        match value_type {
            ValueType::Custom(id) => (id >= 0 && self.value_type(id).is_none()).then_some(id),
            _ => serializers::of(self).ids[value_type.ordinal()].map(i32::from),
        }
    }

    /// The name of one of the game's item components, such as `"damage"`.
    pub fn component_name(self, id: i32) -> Option<&'static str> {
        Some(COMPONENTS.get(self, id)?.name)
    }

    /// The id of one of the game's item components. `minecraft:` may stand before the name.
    pub fn component_id(self, name: &str) -> Option<i32> {
        let name = without_namespace(name);
        COMPONENTS.id(self, |component| component.name == name)
    }

    /// The name of one of the game's particle types, such as `"dust"`.
    pub fn particle_name(self, id: i32) -> Option<&'static str> {
        Some(PARTICLES.get(self, id)?.name)
    }

    /// The id of one of the game's particle types. `minecraft:` may stand before the name.
    pub fn particle_id(self, name: &str) -> Option<i32> {
        let name = without_namespace(name);
        PARTICLES.id(self, |particle| particle.name == name)
    }

    #[inline]
    pub(super) fn layout(self, catalog: Catalog, id: i32) -> Option<&'static Field<'static>> {
        match catalog {
            Catalog::Components => COMPONENTS.get(self, id),
            Catalog::Particles => PARTICLES.get(self, id),
        }
    }

    /// Passes if bytes of this protocol are to be sent on the same.
    pub(super) fn ensure_same(self, target: Self) -> Result<(), ErrorKind> {
        let (made_for, sent_on) = (self.number, target.number);
        match self == target {
            true => Ok(()),
            false => Err(ErrorKind::OtherProtocol { made_for, sent_on }),
        }
    }
}

pub(super) fn without_namespace(name: &str) -> &str {
    name.strip_prefix("minecraft:").unwrap_or(name)
}

impl TryFrom<i32> for Protocol {
    type Error = ErrorKind;

    fn try_from(number: i32) -> Result<Self, ErrorKind> {
        let known = Self::ALL.iter().find(|known| known.number() == number);
        known.copied().ok_or(ErrorKind::unknown("protocol", number))
    }
}

impl From<Protocol> for i32 {
    fn from(protocol: Protocol) -> Self {
        protocol.number()
    }
}

/// The root of the tag in [`BlockEntityData`](super::BlockEntityData).
impl From<Protocol> for Root {
    #[inline]
    fn from(protocol: Protocol) -> Self {
        let root = match protocol.has(Feature::NAMELESS_NBT) {
            true => Self::NAMELESS,
            false => Self::NAMED,
        };
        match protocol.has(Feature::TRUSTED_TAGS) {
            true => root,
            false => root.budgeted(),
        }
    }
}

impl fmt::Debug for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "V{self}")
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.number, f)
    }
}

#[cfg(feature = "arbitrary")]
impl<'u> arbitrary::Arbitrary<'u> for Protocol {
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        source.choose(Self::ALL).copied()
    }
}
