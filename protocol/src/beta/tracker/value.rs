//! The seven types of tracked value.

use core::fmt;

use crate::beta::Item;
use crate::wire::{Float, Parsed, Sink, Text, Trace, Utf16, Verdict};
use crate::{ErrorKind, Layout, model};

macro_rules! values {
    ($($(#[$doc:meta])* $id:literal $name:literal $variant:ident($ty:ty) = $form:expr,)*) => {
        /// A tracked value.
        #[model]
        #[cfg_attr(feature = "serde", serde(tag = "type", content = "value"))]
        #[repr(u8)]
        pub enum Value<'a> {
            $($(#[$doc])* $variant($ty) = $id,)*
        }

        /// The type of a [`Value`]. It is also the form in which one is read.
        #[model]
        #[derive(Copy, Hash)]
        pub enum ValueType {
            $($(#[$doc])* $variant = $id,)*
        }

        impl ValueType {
            #[inline(always)]
            pub(super) fn from_id(id: u8) -> Option<Self> {
                match id {
                    $($id => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The name in JSON and in errors.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl Value<'_> {
            /// The value's type.
            #[inline]
            pub fn value_type(&self) -> ValueType {
                match self {
                    $(Self::$variant(_) => ValueType::$variant,)*
                }
            }
        }

        impl<'a> Value<'a> {
            /// Writes `header` and the field `value`, as one append if its size is fixed.
            #[inline(always)]
            pub(super) fn write_after(&self, header: u8, out: &mut impl Sink) -> Verdict {
                match self {
                    $(Self::$variant(value) => {
                        let size = <$ty>::fixed_size($form).map(|size| 1 + size);
                        out.batch(size, |out| write_entry(header, value, $form, out))
                            .unwrap_or_else(|| write_entry(header, value, $form, out))
                    })*
                }
            }
        }

        impl<'a> Layout<'a, ValueType> for Value<'a> {
            #[inline(always)]
            fn parse(input: &'a [u8], value_type: ValueType, trace: &mut impl Trace) -> Parsed<'a, Self> {
                Self::parse_then(input, value_type, trace, |rest, value| Ok((rest, value)), Err)
            }

            #[inline(always)]
            fn parse_then<R>(
                input: &'a [u8],
                value_type: ValueType,
                trace: &mut impl Trace,
                done: impl FnOnce(&'a [u8], Self) -> R,
                fail: impl FnOnce(nom::Err<ErrorKind>) -> R,
            ) -> R {
                match value_type {
                    $(ValueType::$variant => match trace.field("value", input, $form) {
                        Ok((rest, value)) => done(rest, Self::$variant(value)),
                        Err(error) => fail(error),
                    },)*
                }
            }

            fn write(&self, out: &mut impl Sink, value_type: ValueType) -> Verdict {
                ErrorKind::ensure_equal(self.value_type() as u8, value_type as u8)?;
                match self {
                    $(Self::$variant(value) => value.write(out, $form),)*
                }
            }
        }

        $(impl<'a> From<$ty> for Value<'a> {
            #[inline]
            fn from(value: $ty) -> Self {
                Self::$variant(value)
            }
        })*
    };
}

values! {
    /// A signed byte.
    0 "byte" Byte(i8) = (),
    /// A signed short.
    1 "short" Short(i16) = (),
    /// A signed int.
    2 "int" Int(i32) = (),
    /// A float. The game's writer flattens every NaN, so mods put float bits in an int instead.
    3 "float" Float(Float) = (),
    /// Up to 64 UTF-16 units.
    4 "string" String(Text<'a>) = Utf16(64),
    /// A stack, always five bytes: id -1 is no marker of an empty one here.
    5 "item" Item(Item) = (),
    /// A block's position.
    6 "position" Position(Position) = (),
}

#[inline]
fn write_entry<'a, F: Copy>(
    header: u8,
    value: &impl Layout<'a, F>,
    form: F,
    out: &mut impl Sink,
) -> Verdict {
    header.write(out, ())?;
    out.field("value", value, form)
}

impl Value<'_> {
    /// The same value, with any text borrowed from this one.
    #[inline]
    pub fn reborrow(&self) -> Value<'_> {
        match self {
            Self::String(text) => Value::String(text.reborrow()),
            other => other.clone(),
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A block's position.
#[model]
#[derive(Copy, Default, Layout)]
pub struct Position {
    /// East.
    pub x: i32,
    /// Up.
    pub y: i32,
    /// South.
    pub z: i32,
}
