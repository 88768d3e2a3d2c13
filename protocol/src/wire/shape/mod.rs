//! Layouts held as data, for formats that are too many to derive or not known until run time.
//!
//! A [`Shape`] describes a value. [`Shape::parse`] checks bytes against it without allocating, names
//! each field to the [`Trace`](super::Trace), and gives [`Data`], from which the values are read.
//!
//! ```
//! use mobwire::wire::shape::{Field, Shape, Unversioned, Value};
//! use mobwire::wire::Quiet;
//!
//! const ROAR: Shape = Shape::Struct(&[
//!     Field::new("volume", Shape::VAR_INT),
//!     Field::new("pitches", Shape::List(4, &Shape::Float)),
//! ]);
//!
//! let (_, roar) = ROAR.parse(&[3, 1, 0x3f, 0x80, 0, 0], Unversioned, &mut Quiet).unwrap();
//! assert_eq!(roar.get("volume").unwrap().value(), Value::Int(3));
//! assert_eq!(roar.get("pitches").unwrap().parts().count(), 1);
//! assert!(ROAR.parse(&[3, 5], Unversioned, &mut Quiet).is_err());
//! ```

mod check;
mod data;
#[cfg(feature = "arbitrary")]
mod generate;
mod integer;
mod read;

pub use data::{Data, Parts, Value};
pub use integer::{Condition, Link, Width};

use super::nbt::Root;
use super::{ErrorKind, Utf8};

/// How many [`Registered`](Shape::Registered) and [`Recursive`](Shape::Recursive) values may lie
/// inside one another.
pub const MAX_DEPTH: usize = 128;

/// How a value stands on the wire.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Shape<'s> {
    /// A byte, true unless zero.
    Bool,
    /// A signed byte in this range.
    I8(Range),
    /// A VarInt in this range.
    VarInt(Range),
    /// A big-endian int.
    I32,
    /// A big-endian long.
    I64,
    /// Any other integer, from this least to this greatest value.
    Integer(Width, i64, i64),
    /// A float.
    Float,
    /// A double.
    Double,
    /// This many bytes.
    Bytes(usize),
    /// A VarInt count of units of this many bytes, given as one run of bytes.
    Units(usize),
    /// A count of bytes up to this limit, and those bytes.
    Blob(Width, usize),
    /// All that is left.
    Rest,
    /// A string.
    String(Utf8),
    /// Beta's string of up to this many units, given as its bytes with their count.
    Utf16(usize),
    /// Java's `writeUTF`, given likewise.
    ModifiedUtf8,
    /// One of the game's identifiers.
    Identifier,
    /// A tag.
    Nbt(Root),
    /// A tag, or a lone zero byte for none.
    NbtOrEnd(Root),
    /// Fields in a row.
    Struct(&'s [Field<'s>]),
    /// Fields in a row, of which some are sent only if an earlier one says so.
    Linked(&'s [Link<'s>]),
    /// No bytes, and no value.
    Absent,
    /// A VarInt count up to this limit, and that many elements of a byte or more each.
    List(usize, &'s Self),
    /// The same, with another kind of count.
    Counted(Width, usize, &'s Self),
    /// This many elements, with no count.
    Array(usize, &'s Self),
    /// Two VarInt counts, and then the elements of both lists. A field's shape is its elements'.
    TwoLists(&'s [Field<'s>; 2]),
    /// A boolean, and the value if it is true.
    Optional(&'s Self),
    /// A value that starts with a VarInt. If that is not above zero, it stands alone for none.
    IfPositive(&'s Self),
    /// A boolean, and the first field if it is true or else the second.
    Either(&'s [Field<'s>; 2]),
    /// A VarInt that picks a field by its place.
    Switch(&'s [Field<'s>]),
    /// The same, where an unknown place is read as the first.
    SwitchOrFirst(&'s [Field<'s>]),
    /// An integer that picks a field by the id beside it. The ids ascend.
    Tagged(Width, &'s [(i32, Field<'s>)]),
    /// An identifier that picks a field by its name.
    NamedSwitch(&'s [Field<'s>]),
    /// A VarInt id in a catalogue, and the field that the [`Scope`] gives for it.
    Registered(Catalog),
    /// A VarInt: a registry id plus one, or zero and then the value.
    Holder(&'s Self),
    /// A VarInt: a count plus one and that many registry ids, or zero and the name of a tag.
    HolderSet,
    /// The first shape from this version on, and the second before it.
    Since(u16, &'s Self, &'s Self),
    /// A shape that holds this one. Every cycle must pass through one, so that depth is counted.
    Recursive(&'s Self),
}

impl Shape<'_> {
    /// Any VarInt.
    pub const VAR_INT: Self = Self::VarInt(Range::new(i32::MIN, i32::MAX));
    /// An id in a registry, which mods and data packs may lengthen.
    pub const REGISTRY_ID: Self = Self::VarInt(Range::new(0, i32::MAX));
}

/// The values that an integer may have.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    min: i32,
    max: i32,
    /// What a real reader does with another value, if it does not refuse it.
    loss: Option<&'static &'static str>,
}

impl Range {
    /// From `min` to `max`, both included.
    pub const fn new(min: i32, max: i32) -> Self {
        Self {
            min,
            max,
            loss: None,
        }
    }

    /// Says that a real reader goes on after another value, which is then [`ErrorKind::Lossy`].
    pub const fn or_lossy(self, reason: &'static &'static str) -> Self {
        Self {
            loss: Some(reason),
            ..self
        }
    }

    #[inline]
    fn check(&self, found: i32) -> Result<i32, ErrorKind> {
        let verdict = ErrorKind::ensure_within(found, self.min, self.max);
        let lossy = |&reason| ErrorKind::Lossy { reason };
        verdict.map_err(|kind| self.loss.map_or(kind, lossy))?;
        Ok(found)
    }
}

/// A named part of a [`Shape`].
#[derive(Clone, Copy, Debug)]
pub struct Field<'s> {
    /// Its name in errors, byte ranges and [`Data`].
    pub name: &'s str,
    /// Its layout.
    pub shape: Shape<'s>,
    versions: (u16, u16),
}

impl<'s> Field<'s> {
    /// One that every version has.
    pub const fn new(name: &'s str, shape: Shape<'s>) -> Self {
        Self {
            name,
            shape,
            versions: (0, u16::MAX),
        }
    }

    /// Leaves it out of its struct before this version.
    pub const fn from(mut self, version: u16) -> Self {
        self.versions.0 = version;
        self
    }

    /// Leaves it out of its struct after this version.
    pub const fn to(mut self, version: u16) -> Self {
        self.versions.1 = version;
        self
    }

    #[inline]
    fn is_in(&self, version: u16) -> bool {
        (self.versions.0..=self.versions.1).contains(&version)
    }
}

/// A table of layouts by id, which a [`Scope`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Catalog {
    /// The types of an item stack's components.
    Components,
    /// The types of particle.
    Particles,
}

/// What a [`Scope`] knows of a type in a [`Catalog`].
#[derive(Clone, Copy, Debug)]
pub enum Entry<'s> {
    /// Its name and its layout.
    Known(&'s Field<'s>),
    /// Only that this value takes so many bytes. It has no name.
    Opaque(usize),
}

/// What a [`Shape`] needs to know beyond the bytes.
pub trait Scope<'s>: Copy {
    /// The version of the protocol.
    fn version(&self) -> u16;

    /// What is known of the value at the front of `input`, whose type has this id.
    fn entry(&self, catalog: Catalog, id: i32, input: &[u8]) -> Result<Entry<'s>, ErrorKind>;
}

/// The [`Scope`] of shapes that need none: the newest version, and empty catalogues.
#[derive(Clone, Copy, Debug)]
pub struct Unversioned;

impl<'s> Scope<'s> for Unversioned {
    fn version(&self) -> u16 {
        u16::MAX
    }

    fn entry(&self, _: Catalog, id: i32, _: &[u8]) -> Result<Entry<'s>, ErrorKind> {
        Err(ErrorKind::unknown("type", id))
    }
}

/// `name: shape`, with `from 770` or `to 769` after the name of a field that some versions lack.
macro_rules! fields {
    ($($name:ident $(from $first:literal)? $(to $last:literal)?: $shape:expr),* $(,)?) => {
        &[$(
            $crate::wire::shape::Field::new(stringify!($name), $shape)$(.from($first))?$(.to($last))?
        ),*]
    };
}

/// A [`Shape::Struct`] of [`fields`].
macro_rules! record {
    ($($fields:tt)*) => {
        $crate::wire::shape::Shape::Struct($crate::wire::shape::fields!($($fields)*))
    };
}

pub(crate) use {fields, record};
