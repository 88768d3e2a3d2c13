//! Small values that several packets hold.

use super::{Feature, Protocol};
use crate::wire::nbt::{Nbt, OrEnd};
use crate::wire::{Parsed, Sink, Trace, Utf8, Verdict, take};
use crate::{ErrorKind, Layout};

/// The game's string where it gives no other limit.
pub(super) const STRING: Utf8 = Utf8::at_most(32_767);

/// A block's position, packed into one 64-bit word: 26 bits of x, 26 of z and 12 of y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, crate::IntoOwned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct BlockPos {
    /// East: -33,554,432 to 33,554,431.
    pub x: i32,
    /// Up: -2,048 to 2,047.
    pub y: i32,
    /// South: -33,554,432 to 33,554,431.
    pub z: i32,
}

impl BlockPos {
    #[inline(always)]
    fn unpack(word: i64) -> Self {
        Self {
            x: (word >> 38) as i32,
            y: (word << 52 >> 52) as i32,
            z: (word << 26 >> 38) as i32,
        }
    }
}

impl<'a> Layout<'a> for BlockPos {
    #[inline(always)]
    fn parse(input: &'a [u8], (): (), trace: &mut impl Trace) -> Parsed<'a, Self> {
        i64::parse(input, (), trace).map(|(rest, word)| (rest, Self::unpack(word)))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, (): ()) -> Verdict {
        let mut word = 0;
        for (name, value, bits) in [("x", self.x, 26), ("z", self.z, 26), ("y", self.y, 12)] {
            let half = 1 << (bits - 1);
            out.nest(name, |_| ErrorKind::ensure_within(value, -half, half - 1))?;
            word = word << bits | i64::from(value) & ((1 << bits) - 1);
        }
        word.write(out, ())
    }

    #[inline]
    fn fixed_size((): ()) -> Option<usize> {
        Some(8)
    }
}

#[cfg(feature = "arbitrary")]
impl<'u> arbitrary::Arbitrary<'u> for BlockPos {
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        source.arbitrary().map(Self::unpack)
    }
}

/// A UUID, most significant byte first. In JSON it is 32 hex digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, crate::IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Uuid(pub [u8; 16]);

/// One field, where an array would be sixteen.
impl<'a> Layout<'a> for Uuid {
    const NAME: &'static str = "uuid";

    #[inline]
    fn parse(input: &'a [u8], (): (), _: &mut impl Trace) -> Parsed<'a, Self> {
        let mut uuid = Self::default();
        let (rest, bytes) = take(input, size_of::<Self>())?;
        uuid.0.copy_from_slice(bytes);
        Ok((rest, uuid))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, (): ()) -> Verdict {
        out.put(&self.0);
        Ok(())
    }

    #[inline]
    fn fixed_size((): ()) -> Option<usize> {
        Some(size_of::<Self>())
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Uuid {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        crate::wire::Blob::new(&self.0).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Uuid {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = crate::wire::Blob::deserialize(deserializer)?;
        let wrong_length = |_| serde::de::Error::invalid_length(bytes.len(), &"16 bytes");
        (*bytes).try_into().map(Self).map_err(wrong_length)
    }
}

/// The form of a compound that only some protocols let a lone zero byte replace.
#[derive(Clone, Copy)]
pub(super) struct CompoundTag(pub(super) Protocol);

impl CompoundTag {
    #[inline]
    fn check(self, tag: Option<&Nbt<'_>>) -> Verdict {
        ErrorKind::ensure(
            tag.is_some() || !self.0.has(Feature::TRUSTED_TAGS),
            "this protocol needs a compound here; an empty one is 0a00",
        )
    }
}

impl<'a> Layout<'a, CompoundTag> for Option<Nbt<'a>> {
    #[inline]
    fn parse(input: &'a [u8], form: CompoundTag, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let check = |tag: &Self| form.check(tag.as_ref());
        trace.checked_field("", input, OrEnd(form.0.into()), check)
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, form: CompoundTag) -> Verdict {
        form.check(self.as_ref())?;
        self.write(out, OrEnd(form.0.into()))
    }
}
