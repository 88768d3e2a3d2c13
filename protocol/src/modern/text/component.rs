//! A component's bytes.

use alloc::borrow::Cow;

use crate::modern::{Feature, Protocol};
use crate::wire::nbt::{Nbt, Root};
use crate::wire::{Blob, Parsed, Sink, Trace, Utf8, Verdict};
use crate::{ErrorKind, IntoOwned, Layout};

pub(super) const JSON: Utf8 = Utf8::at_most(262_144);

/// A text component as it travels: JSON up to protocol 764, and NBT later.
///
/// One that is built, from [`text`](Self::text) or [`translate`](Self::translate), holds both and
/// can be sent on any protocol. One that was decoded holds only what came, and is not converted,
/// since versions spell click and hover events differently. Two are equal if their bytes are.
// Not an enum, so that every value of entity data is dropped by the same few instructions, which
// the compiler then inlines.
#[derive(Clone, Debug, PartialEq, Eq, IntoOwned)]
pub struct Component<'a> {
    bytes: Blob<'a>,
    form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoOwned)]
enum Form {
    Json,
    Nbt,
    /// This many bytes of JSON, and then NBT.
    Both(u32),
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
            form: Form::Json,
        }
    }

    /// For later protocols: a tag under [`Root::NAMELESS_ANY`].
    pub fn from_nbt(Nbt(bytes): Nbt<'a>) -> Self {
        Self {
            bytes,
            form: Form::Nbt,
        }
    }

    /// One that also holds the form that it lacks, if `other` has that. Use it for what a
    /// [`Builder`](super::Builder) cannot say, such as a hover event.
    pub fn or(self, other: Component<'_>) -> Component<'static> {
        let json = self.json().or(other.json());
        let nbt = self.nbt_bytes().or(other.nbt_bytes());
        match (json, json.and_then(|json| json.len().try_into().ok()), nbt) {
            (Some(json), Some(size), Some(nbt)) => Component {
                bytes: [json.as_bytes(), nbt].concat().into(),
                form: Form::Both(size),
            },
            _ => self.into_owned(),
        }
    }

    /// Its JSON, if it has that form.
    pub fn json(&self) -> Option<&str> {
        let bytes = match self.form {
            Form::Json => &self.bytes,
            Form::Nbt => return None,
            Form::Both(size) => &self.bytes[..size as usize],
        };
        str::from_utf8(bytes).ok()
    }

    /// Its tag, if it has that form.
    pub fn nbt(&self) -> Option<Nbt<'_>> {
        self.nbt_bytes().map(Nbt::new)
    }

    pub(super) fn nbt_bytes(&self) -> Option<&[u8]> {
        match self.form {
            Form::Json => None,
            Form::Nbt => Some(&self.bytes),
            Form::Both(size) => Some(&self.bytes[size as usize..]),
        }
    }

    /// The same component, borrowed from this one.
    pub fn reborrow(&self) -> Component<'_> {
        Component {
            bytes: Blob::new(&self.bytes),
            form: self.form,
        }
    }

    /// Becomes a copy of `other`, in the allocation that it already has.
    pub fn assign(&mut self, other: &Component<'_>) {
        self.bytes.assign(&other.bytes);
        self.form = other.form;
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
        let reason = "text is JSON up to protocol 764 and NBT later";
        let missing = ErrorKind::Invalid { reason };
        match protocol.has(Feature::NBT_TEXT) {
            true => self.nbt().ok_or(missing)?.write(out, Root::NAMELESS_ANY),
            false => JSON.write_str(self.json().ok_or(missing)?, out),
        }
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Spelt<'a> {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "crate::wire::json::present")]
    json: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "crate::wire::json::present")]
    nbt: Option<Nbt<'a>>,
}

#[cfg(feature = "serde")]
impl serde::Serialize for Component<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (json, nbt) = (self.json().map(Cow::from), self.nbt());
        Spelt { json, nbt }.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Component<'_> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spelt { json, nbt } = Spelt::deserialize(deserializer)?;
        let forms = [json.map(Self::from_json), nbt.map(Self::from_nbt)];
        let joined = forms
            .into_iter()
            .flatten()
            .reduce(|one, other| one.or(other));
        joined.ok_or_else(|| serde::de::Error::custom("text needs the key `json` or `nbt`"))
    }
}

#[cfg(feature = "arbitrary")]
impl<'u> arbitrary::Arbitrary<'u> for Component<'_> {
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        Ok(match source.arbitrary()? {
            true => Self::from_nbt(Nbt::arbitrary_with(source, Root::NAMELESS)?),
            false => Self::from_json(source.arbitrary::<alloc::string::String>()?),
        })
    }
}
