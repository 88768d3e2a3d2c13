//! A version of the protocol, and what its table holds.

use core::{fmt, hash};

use super::entity_data::ValueType;
use super::ids::Ids;
use super::shape::Shape;
use super::{Discriminator, tables};
use crate::ErrorKind;
use crate::wire::nbt::Root;

/// One version of the modern protocol: the form of everything that differs between versions.
///
/// There is no default, since most bytes also parse, wrongly, under a neighbouring version. In JSON
/// it is its number.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "i32", into = "i32"))]
pub struct Protocol(pub(super) &'static Table);

impl Protocol {
    /// Minecraft 1.20.1.
    pub const V763: Self = Self(&tables::V763);
    /// Minecraft 1.21.1.
    pub const V767: Self = Self(&tables::V767);
    /// Minecraft 1.21.4.
    pub const V769: Self = Self(&tables::V769);
    /// Minecraft 26.1.
    pub const V775: Self = Self(&tables::V775);
    /// Minecraft 26.2.
    pub const V776: Self = Self(&tables::V776);

    /// Every protocol, oldest first.
    pub const ALL: &[Self] = &[Self::V763, Self::V767, Self::V769, Self::V775, Self::V776];

    /// The number that a [`Handshake`](super::Handshake) gives.
    #[inline]
    pub const fn number(self) -> i32 {
        self.0.number
    }

    /// The game's version, such as `"1.20.1"`.
    pub const fn game_version(self) -> &'static str {
        self.0.game_version
    }

    /// The type that a serializer id stands for, if the game has that id.
    #[inline(always)]
    pub fn value_type(self, serializer: i32) -> Option<ValueType> {
        let index = usize::try_from(serializer).ok()?;
        self.0.serializers.get(index).copied()
    }

    /// The serializer id of a type, if this version can send it.
    #[inline]
    pub fn serializer(self, value_type: ValueType) -> Option<i32> {
        let serializers = self.0.serializers;
        match value_type {
            ValueType::Custom(id) => (id >= serializers.len() as i32).then_some(id),
            _ => (0..)
                .zip(serializers)
                .find_map(|(id, known)| (*known == value_type).then_some(id)),
        }
    }
}

/// Everything that differs between versions.
pub(super) struct Table {
    pub(super) number: i32,
    pub(super) game_version: &'static str,

    pub(super) clientbound_play: &'static Ids,
    pub(super) serverbound_play: &'static Ids,
    /// Whether the configuration state exists, and transfers with it.
    pub(super) has_configuration: bool,
    /// Whether the client, like the server, refuses a packet compressed below the threshold.
    #[cfg_attr(not(feature = "zlib"), allow(dead_code))]
    pub(super) client_checks_threshold: bool,
    pub(super) packs_velocity: bool,
    pub(super) discriminator: Discriminator,

    /// The tag of Block Entity Data, and of the compound serializer.
    pub(super) tag_root: Root,
    /// Whether a lone zero byte may stand for that tag.
    pub(super) tag_is_optional: bool,
    pub(super) text_is_nbt: bool,
    pub(super) heightmaps: Shape,

    /// By id.
    pub(super) serializers: &'static [ValueType],
    pub(super) item_stack: Shape,
    pub(super) wolf_variant: Shape,
    pub(super) painting_variant: Shape,
    pub(super) particle_types: i32,
    /// The particle types that carry data.
    pub(super) particle_data: &'static [(&'static [i32], Shape)],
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
        protocol.0.tag_root
    }
}

impl PartialEq for Protocol {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.number() == other.number()
    }
}

impl Eq for Protocol {}

impl hash::Hash for Protocol {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.number().hash(state);
    }
}

impl fmt::Debug for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "V{self}")
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.number(), f)
    }
}

#[cfg(feature = "arbitrary")]
impl<'u> arbitrary::Arbitrary<'u> for Protocol {
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        source.choose(Self::ALL).copied()
    }
}
