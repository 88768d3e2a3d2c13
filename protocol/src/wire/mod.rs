//! What every format is made of: the [`Layout`] trait, errors, numbers, text, lists and NBT.
//!
//! A *form* is a small value that says how a type stands on the wire. A field that names none has
//! the form `()`, which is the game's usual one from 1.20.1 on.
//!
//! | type | with no form | other forms |
//! | --- | --- | --- |
//! | numbers, `bool`, [`Float`], [`Double`], [`EntityId`] | big-endian | [`VarInt`], for 32 and 64 bits |
//! | `String`, `Cow<str>`, `&str` | UTF-8 of up to 32,767 units | [`Utf8`]; for `String` also [`Utf16`], [`ModifiedUtf8`] |
//! | [`Blob`], `&[u8]` | a VarInt length | any [`Length`]: [`U8`], [`I16`], [`U16`], [`I32`], [`Exactly`], [`Rest`], [`AtMost`] |
//! | `Vec<T>`, [`List`] | a VarInt count | any [`Length`]; [`Counted`], to give the elements a form; for a list also [`Until`] |
//! | `BTreeMap`, `HashMap` | a VarInt count, and each key and value | any [`Length`]; `Counted(length, (key_form, value_form))` |
//! | `Option<T>` | a boolean, and the value if it is true | [`Flagged`], [`When`] |
//! | `[T; N]` | each element | [`Each`] |
//! | tuples of up to six | each part | a tuple of forms |
//! | `Box<T>` | as `T` | those of `T` |
//! | [`Identifier`] | the game's rules | [`IdentifierRules`] |
//! | [`Text`] | | [`Utf16`], [`ModifiedUtf8`] |
//! | [`Nbt`](nbt::Nbt) | | [`Root`](nbt::Root); [`OrEnd`](nbt::OrEnd) for an optional one |
//!
//! `String`, `Vec`, maps and `Box` allocate as they are decoded. The rest borrow from the input.

// First, for its macro.
#[macro_use]
mod form;

mod blob;
mod collections;
mod compound;
mod depth;
mod elements;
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
mod owned;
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
pub use compound::Each;
pub use depth::MAX_NESTING;
pub use error::{Error, ErrorKind};
pub use form::{FieldLayout, Form};
pub use identifier::{Identifier, IdentifierRules};
pub use ids::{Direction, EntityId, Slot, Tick};
pub(crate) use layout::take_value;
pub use layout::{
    Decode, Encode, Layout, Parsed, Plain, Tagged, Verdict, apart, here, take, total_size,
};
pub use length::{AtMost, Exactly, I16, I32, Length, Rest, U8, U16};
pub use list::{Counted, Iter, List, Until};
pub use motion::{Angle, Speed, Velocity};
pub use number::{Double, Float};
pub use option::{Flagged, When};
pub use owned::IntoOwned;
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
