//! NBT: read in place, written from Rust values, and printed and parsed as SNBT.
//!
//! ```
//! use mobwire::wire::nbt::{self, Nbt, Root, Tag, compound, list};
//!
//! let lamp = compound(|lamp| {
//!     lamp.put("lit", true).put("colours", list(["red", "gold"]));
//! });
//! let bytes = Nbt::build(lamp, Root::NAMELESS)?;
//! assert_eq!(bytes, Nbt::from_snbt("{lit: true, colours: [red, gold]}", Root::NAMELESS)?);
//!
//! let tag = nbt::read(&bytes, Root::NAMELESS)?;
//! assert_eq!(tag.to_string(), r#"{lit:1b,colours:["red","gold"]}"#);
//! let lamp = tag.into_compound().unwrap();
//! assert!(matches!(lamp.get("lit"), Some(Tag::Byte(1))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | call |
//! | --- | --- |
//! | carry a tag through a packet, or keep one | [`Nbt`] |
//! | look inside | [`read`] |
//! | write one | [`Nbt::build`], or [`write()`] into a buffer |
//! | go from and to text | [`Nbt::from_snbt`], [`Nbt::snbt`] |
//! | go into and out of a struct | `from_bytes` and `to_vec`, with the feature `serde` |

mod build;
#[cfg(feature = "serde")]
mod de;
mod error;
#[cfg(feature = "arbitrary")]
mod generate;
mod index;
mod kind;
mod root;
#[cfg(feature = "serde")]
mod ser;
mod skim;
pub(crate) mod snbt;
mod step;
mod view;
mod walk;
mod writer;

use alloc::vec::Vec;
use core::ops::Deref;

pub use build::{ByteArray, Entries, IntArray, LongArray, ToTag, compound, list, write};
#[cfg(feature = "serde")]
pub use de::from_bytes;
pub use error::TagError;
pub use root::{MAX_DEPTH, MEMORY_BUDGET, Root};
#[cfg(feature = "serde")]
pub use ser::{serialized, to_vec};
pub use snbt::SnbtError;
pub use view::{Compound, Elements, Tag};
pub(crate) use walk::Walk;

use super::{Blob, Decode, Error, ErrorKind, Layout, Parsed, Quiet, Sink, Trace, Verdict};

/// The bytes of a whole tag, from its type byte on. In JSON they are hex.
///
/// They are checked against the [`Root`] when decoded, and again when encoded.
#[derive(Clone, Debug, PartialEq, Eq, crate::IntoOwned)]
pub struct Nbt<'a>(pub Blob<'a>);

impl<'a> Nbt<'a> {
    /// Borrows `bytes`.
    #[inline]
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(Blob::new(bytes))
    }
}

impl Nbt<'static> {
    /// A value as a whole tag.
    pub fn build(value: impl ToTag, root: Root) -> Result<Self, TagError> {
        let mut bytes = Vec::new();
        write(value, root, &mut bytes).map(|()| Self(bytes.into()))
    }
}

impl Deref for Nbt<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl<'a> Layout<'a, Root> for Nbt<'a> {
    const NAME: &'static str = "nbt";

    fn parse(input: &'a [u8], root: Root, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (payload, kind) = root.parse_header(input)?;
        let (rest, _) = walk::check(payload, kind, root, 0, trace)?;
        Ok((rest, Self::new(&input[..input.len() - rest.len()])))
    }

    fn write(&self, out: &mut impl Sink, root: Root) -> Verdict {
        Quiet.whole::<Nbt<'_>, _>(self, root)?;
        out.put(self);
        Ok(())
    }
}

/// For a field that is to be looked into. A root's name is not kept.
impl<'a> Layout<'a, Root> for Tag<'a> {
    const NAME: &'static str = "nbt";

    #[inline]
    fn parse(input: &'a [u8], root: Root, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (payload, kind) = root.parse_header(input)?;
        let (rest, places) = walk::check(payload, kind, root, 0, trace)?;
        let unknown = ErrorKind::unknown("NBT tag type", kind);
        Ok((rest, Self::at(payload, kind, places, None).ok_or(unknown)?))
    }

    fn write(&self, out: &mut impl Sink, root: Root) -> Verdict {
        out.put(&Nbt::build(self, root).map_err(TagError::into_kind)?);
        Ok(())
    }
}

/// A tag with this root, or a lone zero byte for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OrEnd(pub Root);

impl<'a> Layout<'a, OrEnd> for Option<Nbt<'a>> {
    #[inline]
    fn parse(input: &'a [u8], OrEnd(root): OrEnd, trace: &mut impl Trace) -> Parsed<'a, Self> {
        if let [kind::END, rest @ ..] = input {
            return Ok((rest, None));
        }
        let (rest, nbt) = Nbt::parse(input, root, trace)?;
        Ok((rest, Some(nbt)))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, OrEnd(root): OrEnd) -> Verdict {
        match self {
            Some(nbt) => nbt.write(out, root),
            None => kind::END.write(out, ()),
        }
    }
}

/// Checks the tag that fills `bytes`, and gives a view of its root.
#[inline]
pub fn read(bytes: &[u8], root: Root) -> Result<Tag<'_>, Error> {
    Tag::decode_with(bytes, root)
}

/// [`read`], and then [`get`](Compound::get) on the root for each of `keys`.
#[inline]
pub fn find<'a, const N: usize>(
    bytes: &'a [u8],
    root: Root,
    keys: [&str; N],
) -> Result<[Option<Tag<'a>>; N], Error> {
    let compound = read(bytes, root)?.into_compound();
    Ok(keys.map(|key| compound.as_ref()?.get(key)))
}
