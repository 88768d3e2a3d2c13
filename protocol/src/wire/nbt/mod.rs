//! NBT: checked in one pass, on a bounded stack and with no allocation, and then read in place.
//!
//! [`Nbt`] carries a tag through a packet untouched. [`read`] and [`find`] look inside.
//!
//! ```
//! use mobwire::wire::nbt::{self, Root, Tag};
//!
//! let bytes = b"\x0a\x01\x00\x04lamp\x01\x00";
//! let [lamp, fuel] = nbt::find(bytes, Root::NAMELESS, ["lamp", "fuel"])?;
//! assert!(matches!(lamp, Some(Tag::Byte(1))));
//! assert!(fuel.is_none());
//! # Ok::<(), mobwire::Error>(())
//! ```

#[cfg(feature = "arbitrary")]
mod generate;
mod memo;
mod skim;
mod step;
mod view;
mod walk;

use core::ops::Deref;

pub use view::{Compound, Elements, RootEntry, Tag};
pub(crate) use walk::Walk;

use super::{
    Blob, Decode, Error, ErrorKind, Layout, Length, ModifiedUtf8, Parsed, Quiet, Sink, Text, Trace,
    U16, Verdict, finish, layout::explain, mutf8,
};

/// The deepest that a compound or a list may lie, with the root at 0.
pub const MAX_DEPTH: usize = 512;

/// The most memory that the game lets a [budgeted](Root::budgeted) tag take, by its own estimate.
pub const MEMORY_BUDGET: usize = 2_097_152;

/// The type bytes.
mod kind {
    pub(super) const END: u8 = 0;
    pub(super) const BYTE: u8 = 1;
    pub(super) const SHORT: u8 = 2;
    pub(super) const INT: u8 = 3;
    pub(super) const LONG: u8 = 4;
    pub(super) const FLOAT: u8 = 5;
    pub(super) const DOUBLE: u8 = 6;
    pub(super) const BYTE_ARRAY: u8 = 7;
    pub(super) const STRING: u8 = 8;
    pub(super) const LIST: u8 = 9;
    pub(super) const COMPOUND: u8 = 10;
    pub(super) const INT_ARRAY: u8 = 11;
    pub(super) const LONG_ARRAY: u8 = 12;
}

/// The form of a whole tag: how its root begins, and what the reader takes below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    flavour: Flavour,
    budgeted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flavour {
    Beta,
    Named,
    Nameless,
    NamelessAny,
}

impl Root {
    /// Beta 1.7.3: a named compound, with no int or long arrays in it.
    pub const BETA: Self = Self {
        flavour: Flavour::Beta,
        budgeted: false,
    };
    /// Up to 1.20.1: a compound whose name is skipped unread.
    pub const NAMED: Self = Self {
        flavour: Flavour::Named,
        budgeted: false,
    };
    /// From 1.20.2: a compound with no name.
    pub const NAMELESS: Self = Self {
        flavour: Flavour::Nameless,
        budgeted: false,
    };
    /// A tag of any type with no name, as text components are from 1.20.3.
    pub const NAMELESS_ANY: Self = Self {
        flavour: Flavour::NamelessAny,
        budgeted: false,
    };

    /// The same root, where the game also applies its [`MEMORY_BUDGET`].
    pub const fn budgeted(self) -> Self {
        Self {
            budgeted: true,
            ..self
        }
    }

    /// Reads up to the root's payload, and gives its type.
    #[inline(always)]
    fn parse_header(self, input: &[u8]) -> Parsed<'_, u8> {
        let (input, found) = u8::parse(input, (), &mut Quiet)?;
        if self.flavour != Flavour::NamelessAny {
            ErrorKind::ensure(found == kind::COMPOUND, "the NBT root is not a compound")?;
        }
        let input = match self.flavour {
            Flavour::Beta => mutf8::parse(input)?.0,
            Flavour::Named => U16.parse_bytes(input)?.0,
            Flavour::Nameless | Flavour::NamelessAny => input,
        };
        Ok((input, found))
    }

    /// Writes the start of a compound root, with an empty name if it takes one.
    pub(crate) fn write_header(self, out: &mut impl Sink) {
        out.put(&[kind::COMPOUND]);
        if matches!(self.flavour, Flavour::Beta | Flavour::Named) {
            out.put(&[0, 0]);
        }
    }

    /// Checks the tag at the front of `input`, and shows `visit` each entry of a compound root on
    /// the way. An entry may be shown before a later fault is found, so keep nothing from a failure.
    #[inline(always)]
    pub fn parse_visiting<'a>(
        self,
        input: &'a [u8],
        trace: &mut impl Trace,
        visit: impl FnMut(RootEntry<'a>),
    ) -> Parsed<'a, Nbt<'a>> {
        let (payload, kind) = self.parse_header(input)?;
        let (rest, ()) = walk::check(payload, kind, self, trace, visit)?;
        Ok((rest, Nbt::new(&input[..input.len() - rest.len()])))
    }
}

/// The bytes of a whole tag, from its type byte on. In JSON they are hex.
///
/// They are checked against the [`Root`] when decoded, and again when encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Nbt<'a>(pub Blob<'a>);

impl<'a> Nbt<'a> {
    /// Borrows `bytes`.
    #[inline]
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(Blob::new(bytes))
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
        root.parse_visiting(input, trace, |_| {})
    }

    fn write(&self, out: &mut impl Sink, root: Root) -> Verdict {
        Quiet.whole::<Nbt<'_>, _>(self, root)?;
        out.put(self);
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

/// Writes the start of a compound's entry that is a byte array. Its length comes next.
pub(crate) fn write_byte_array_key(key: &str, out: &mut impl Sink) -> Verdict {
    out.put(&[kind::BYTE_ARRAY]);
    Text::new(key).write(out, ModifiedUtf8)
}

/// Writes the end of a compound.
pub(crate) fn write_end(out: &mut impl Sink) {
    out.put(&[kind::END]);
}

/// Checks the tag that fills `bytes`, and gives a view of its root.
pub fn read(bytes: &[u8], root: Root) -> Result<Tag<'_>, Error> {
    Nbt::decode_with(bytes, root)?;
    let tag = root
        .parse_header(bytes)
        .ok()
        .and_then(|(payload, kind)| Tag::at(kind, payload));
    tag.ok_or_else(|| explain::<Nbt<'_>, _>(bytes, root))
}

/// Checks the tag that fills `bytes` and, in the same pass, looks up `keys` in its root compound.
/// Of a repeated key the last counts, as in the game.
#[inline]
pub fn find<'a, const N: usize>(
    bytes: &'a [u8],
    root: Root,
    keys: [&str; N],
) -> Result<[Option<Tag<'a>>; N], Error> {
    let mut found = [(kind::END, &[][..]); N];
    // The closure has its own keys, so that the compiler can see them as constants.
    let places = &mut found;
    let visit = move |entry: RootEntry<'a>| {
        for (found, key) in places.iter_mut().zip(keys) {
            if entry.has_key(key) {
                *found = (entry.kind, entry.payload);
            }
        }
    };
    finish::<Nbt<'_>, _, _>(root.parse_visiting(bytes, &mut Quiet, visit), bytes, root)?;
    let mut tags = [const { None }; N];
    for (tag, &(kind, payload)) in tags.iter_mut().zip(&found) {
        *tag = Tag::at(kind, payload);
    }
    Ok(tags)
}
