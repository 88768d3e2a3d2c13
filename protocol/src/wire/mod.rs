//! What every format is made of: the [`Layout`] trait, errors, numbers, text, lists and NBT.
//!
//! A *form* is a small value that says how a type stands on the wire. `()` is the plain one:
//! big-endian for a number, field after field for a struct.
//!
//! | type | forms |
//! | --- | --- |
//! | integers, `bool`, [`Float`], [`Double`], [`EntityId`] | `()`; [`VarInt`] for `i32`, `i64` and [`EntityId`] |
//! | [`Blob`] | any [`Length`]: [`U8`], [`I16`], [`U16`], [`I32`], [`VarInt`], [`Exactly`], [`Rest`], [`AtMost`] |
//! | [`List`] | any [`Length`], [`Counted`], [`Until`] |
//! | [`Text`] | [`Utf16`], [`ModifiedUtf8`] |
//! | `Cow<str>` | [`Utf8`] |
//! | [`Identifier`] | [`IdentifierRules`] |
//! | `Option<T>` | [`When`], [`Flagged`] |
//! | `[T; N]` | [`Each`] |
//! | [`Nbt`](nbt::Nbt) | [`Root`](nbt::Root); [`OrEnd`](nbt::OrEnd) for an optional one |

mod blob;
mod depth;
mod error;
mod identifier;
mod ids;
#[cfg(feature = "serde")]
pub mod json;
mod layout;
mod length;
mod list;
pub(crate) mod motion;
mod mutf8;
pub mod nbt;
mod number;
mod option;
mod parser;
mod path;
pub(crate) mod resume;
pub mod shape;
mod sink;
mod string;
mod text;
pub(crate) mod trace;
#[cfg(feature = "serde")]
mod unit;
mod varint;

pub use blob::Blob;
pub use depth::MAX_LIST_DEPTH;
pub use error::{Error, ErrorKind};
pub use identifier::{Identifier, IdentifierRules};
pub use ids::{Direction, EntityId, Slot, Tick};
pub(crate) use layout::finish;
pub use layout::{
    Decode, Encode, Layout, Parsed, Plain, Tagged, Verdict, apart, here, take, total_size,
};
pub use length::{AtMost, Exactly, I16, I32, Length, Rest, U8, U16};
pub use list::{Counted, Each, Iter, List, Until};
pub use motion::{Angle, Speed, Velocity};
pub use number::{Double, Float};
pub use option::{Flagged, When};
pub use parser::{parser, parser_with, run_parser};
pub use sink::{Buffer, Sink};
pub use string::Utf8;
pub use text::{ModifiedUtf8, Text, Utf16};
pub use trace::{FieldRange, Quiet, Trace};
#[cfg(feature = "serde")]
pub use unit::Unit;
pub use varint::VarInt;

/// The parser library whose `IResult` [`Parsed`] is, for layouts written by hand and for
/// [`parser()`].
pub use nom;
