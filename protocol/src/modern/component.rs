//! Text components.

use alloc::borrow::Cow;

use super::{Feature, Protocol};
use crate::wire::nbt::{Nbt, Root};
use crate::wire::{Blob, Parsed, Sink, Trace, Utf8, Verdict};
use crate::{ErrorKind, Layout};

const JSON: Utf8 = Utf8::at_most(262_144);

/// A text component as it travels: JSON up to protocol 764, and NBT later. What it says is not
/// interpreted.
// Not an enum, so that every value of entity data is dropped by the same few instructions, which
// the compiler then inlines.
#[derive(Clone, Debug, PartialEq, Eq, crate::IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Component<'a> {
    bytes: Blob<'a>,
    is_nbt: bool,
}

impl<'a> Component<'a> {
    /// For protocols 763 and 764: up to 262,144 UTF-16 units.
    pub fn from_json(json: impl Into<Cow<'a, str>>) -> Self {
        let bytes = match json.into() {
            Cow::Borrowed(json) => json.into(),
            Cow::Owned(json) => json.into_bytes().into(),
        };
        Self {
            bytes,
            is_nbt: false,
        }
    }

    /// For later protocols: a tag under [`Root::NAMELESS_ANY`].
    pub fn from_nbt(Nbt(bytes): Nbt<'a>) -> Self {
        Self {
            bytes,
            is_nbt: true,
        }
    }

    /// The JSON, if it is JSON.
    pub fn json(&self) -> Option<&str> {
        if self.is_nbt {
            return None;
        }
        str::from_utf8(&self.bytes).ok()
    }

    /// The tag, if it is NBT.
    pub fn nbt(&self) -> Option<Nbt<'_>> {
        self.is_nbt.then(|| Nbt::new(&self.bytes))
    }

    /// The same component, borrowed from this one.
    pub fn reborrow(&self) -> Component<'_> {
        Component {
            bytes: Blob::new(&self.bytes),
            is_nbt: self.is_nbt,
        }
    }

    /// Becomes a copy of `other`, in the allocation that it already has.
    pub fn assign(&mut self, other: &Component<'_>) {
        self.bytes.assign(&other.bytes);
        self.is_nbt = other.is_nbt;
    }
}

impl<'a> Layout<'a, Protocol> for Component<'a> {
    fn parse(input: &'a [u8], protocol: Protocol, trace: &mut impl Trace) -> Parsed<'a, Self> {
        if protocol.has(Feature::NBT_TEXT) {
            let (rest, nbt) = Nbt::parse(input, Root::NAMELESS_ANY, trace)?;
            return Ok((rest, Self::from_nbt(nbt)));
        }
        let (rest, json) = JSON.parse_str(input)?;
        Ok((rest, Self::from_json(json)))
    }

    fn write(&self, out: &mut impl Sink, protocol: Protocol) -> Verdict {
        match (self.json(), self.nbt(), protocol.has(Feature::NBT_TEXT)) {
            (Some(json), _, false) => JSON.write_str(json, out),
            (_, Some(nbt), true) => nbt.write(out, Root::NAMELESS_ANY),
            _ => Err(ErrorKind::Invalid {
                reason: "text is JSON up to protocol 764 and NBT later",
            }),
        }
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
enum Spelt<'a> {
    Json(Cow<'a, str>),
    Nbt(Nbt<'a>),
}

#[cfg(feature = "serde")]
impl serde::Serialize for Component<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.json() {
            Some(json) => Spelt::Json(json.into()).serialize(serializer),
            None => Spelt::Nbt(Nbt::new(&self.bytes)).serialize(serializer),
        }
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Component<'_> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Spelt::deserialize(deserializer)? {
            Spelt::Json(json) => Self::from_json(json),
            Spelt::Nbt(nbt) => Self::from_nbt(nbt),
        })
    }
}
