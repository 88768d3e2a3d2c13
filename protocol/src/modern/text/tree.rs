//! What the JSON and the NBT of a component have in common.

use alloc::{borrow::Cow, format, string::ToString, vec::Vec};

use crate::wire::nbt::Tag;

pub(super) enum Tree<'a> {
    /// A string, or a number or a boolean as it is shown.
    Leaf(Cow<'a, str>),
    List(Vec<Self>),
    Map(Vec<(Cow<'a, str>, Self)>),
}

impl<'a> Tree<'a> {
    pub(super) fn of(tag: Tag<'a>) -> Self {
        let number = |number: i64| Self::Leaf(number.to_string().into());
        match tag {
            Tag::String(text) => Self::Leaf(text.into_str()),
            Tag::Float(value) => Self::Leaf(format!("{:?}", value.0).into()),
            Tag::Double(value) => Self::Leaf(format!("{:?}", value.0).into()),
            Tag::List(elements) => Self::List(
                elements
                    .map(|element| Self::of(element).unwrapped())
                    .collect(),
            ),
            Tag::Compound(entries) => Self::Map(
                entries
                    .map(|(key, tag)| (key.into_str(), Self::of(tag)))
                    .collect(),
            ),
            // The game writes arguments that are all of one integer type as an array.
            Tag::ByteArray(bytes) => Self::List(
                bytes
                    .iter()
                    .map(|byte| number(byte.cast_signed().into()))
                    .collect(),
            ),
            Tag::IntArray(ints) => Self::List(ints.iter().map(|int| number(int.into())).collect()),
            Tag::LongArray(longs) => Self::List(longs.iter().map(number).collect()),
            integer => number(integer.integer().unwrap_or_default()),
        }
    }

    /// An element of a list of several types stands in `{"": element}`.
    fn unwrapped(self) -> Self {
        match self {
            Self::Map(mut entries) if entries.len() == 1 && entries[0].0.is_empty() => {
                entries.remove(0).1
            }
            other => other,
        }
    }
}
