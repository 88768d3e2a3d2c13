//! Tags from Rust values.

use alloc::{string::String, vec::Vec};

use super::writer::{Writer, Written};
use super::{Compound, Elements, Nbt, Root, Tag, TagError, kind};
use crate::wire::{Double, Float, Quiet, Text};

/// A value that can be written as a tag. Only this crate implements it: give a type of your own a
/// method that returns a [`compound`].
///
/// | value | tag |
/// | --- | --- |
/// | `i8`, `u8`, `bool` | byte |
/// | `i16`, `i32`, `i64`, `f32`, `f64` | short, int, long, float, double |
/// | `&str`, `String`, [`Text`] | string |
/// | [`ByteArray`], [`IntArray`], [`LongArray`] | array |
/// | [`list`], [`compound`] | list, compound |
/// | `Option` | its value; for `None`, no entry |
/// | [`Tag`], or an [`Nbt`] with a nameless root | a copy |
pub trait ToTag {
    #[doc(hidden)]
    fn write_tag(&self, writer: &mut Writer<'_>) -> Written;
}

/// Appends a whole tag to `out`. After an error, `out` holds what it held before.
///
/// It refuses what [`read`](super::read) would refuse under the same root.
#[inline]
pub fn write(value: impl ToTag, root: Root, out: &mut Vec<u8>) -> Result<(), TagError> {
    Writer::whole(out, root, &Text::new(""), |writer| value.write_tag(writer))
}

/// A compound of the entries that `fill` puts.
#[inline]
pub fn compound(fill: impl Fn(&mut Entries<'_, '_>)) -> impl ToTag {
    with(move |writer| {
        writer.open_compound()?;
        let fault = None;
        let mut entries = Entries { writer, fault };
        fill(&mut entries);
        match entries.fault {
            Some(error) => Err(error),
            None => Ok(writer.close_compound()),
        }
    })
}

/// A list. Its elements must have one type.
#[inline]
pub fn list(elements: impl IntoIterator<Item: ToTag> + Clone) -> impl ToTag {
    with(move |writer| sequence(writer, kind::LIST, elements.clone()))
}

/// The entries of a [`compound`] that is being written.
pub struct Entries<'w, 'o> {
    writer: &'w mut Writer<'o>,
    fault: Option<TagError>,
}

impl Entries<'_, '_> {
    /// Adds an entry. If it cannot be written, the whole tag is refused. Of a repeated key, readers
    /// take the last.
    #[inline]
    pub fn put<'k>(&mut self, key: impl Into<Text<'k>>, value: impl ToTag) -> &mut Self {
        if self.fault.is_none() {
            let written = self
                .writer
                .entry(&key.into(), |writer| value.write_tag(writer));
            self.fault = written.err();
        }
        self
    }
}

#[inline]
pub(super) fn with(write: impl Fn(&mut Writer<'_>) -> Written) -> impl ToTag {
    struct With<F>(F);

    impl<F: Fn(&mut Writer<'_>) -> Written> ToTag for With<F> {
        #[inline]
        fn write_tag(&self, writer: &mut Writer<'_>) -> Written {
            self.0(writer)
        }
    }

    With(write)
}

#[inline]
fn sequence(
    writer: &mut Writer<'_>,
    kind: u8,
    elements: impl IntoIterator<Item: ToTag>,
) -> Written {
    let mut sequence = writer.open_sequence(kind)?;
    for element in elements {
        writer.element(&mut sequence, |writer| element.write_tag(writer))?;
    }
    Ok(writer.close_sequence(&sequence)?)
}

macro_rules! leaves {
    ($($ty:ty => |$value:ident, $writer:ident| $write:expr;)*) => {$(
        impl ToTag for $ty {
            #[inline]
            fn write_tag(&self, $writer: &mut Writer<'_>) -> Written {
                let $value = self;
                Ok($write?)
            }
        }
    )*};
}

leaves! {
    bool => |value, writer| writer.number(kind::BYTE, *value);
    u8 => |value, writer| writer.number(kind::BYTE, *value);
    i8 => |value, writer| writer.number(kind::BYTE, *value);
    i16 => |value, writer| writer.number(kind::SHORT, *value);
    i32 => |value, writer| writer.number(kind::INT, *value);
    i64 => |value, writer| writer.number(kind::LONG, *value);
    f32 => |value, writer| writer.number(kind::FLOAT, *value);
    f64 => |value, writer| writer.number(kind::DOUBLE, *value);
    Float => |value, writer| writer.number(kind::FLOAT, *value);
    Double => |value, writer| writer.number(kind::DOUBLE, *value);
    str => |text, writer| writer.text(&Text::new(text));
    String => |text, writer| writer.text(&Text::new(text));
    Text<'_> => |text, writer| writer.text(text);
    Compound<'_> => |view, writer| writer.copy(view.bytes, kind::COMPOUND).map(|_| kind::COMPOUND);
}

macro_rules! arrays {
    ($($name:ident of $element:ty, $serde_name:literal, |$array:ident, $writer:ident| $write:expr;)*) => {$(
        #[doc = concat!("Makes a slice or a vector of `", stringify!($element), "` an array, where it would be a list.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = $serde_name))]
        pub struct $name<T = Vec<$element>>(pub T);

        impl<T: AsRef<[$element]>> ToTag for $name<T> {
            #[inline]
            fn write_tag(&self, $writer: &mut Writer<'_>) -> Written {
                let $array = self.0.as_ref();
                $write
            }
        }
    )*};
}

arrays! {
    ByteArray of u8, "mobwire::ByteArray", |bytes, writer| Ok(writer.bytes(bytes)?);
    IntArray of i32, "mobwire::IntArray", |ints, writer| sequence(writer, kind::INT_ARRAY, ints);
    LongArray of i64, "mobwire::LongArray", |longs, writer| sequence(writer, kind::LONG_ARRAY, longs);
}

impl<T: ToTag + ?Sized> ToTag for &T {
    #[inline]
    fn write_tag(&self, writer: &mut Writer<'_>) -> Written {
        (**self).write_tag(writer)
    }
}

impl<T: ToTag> ToTag for Option<T> {
    #[inline]
    fn write_tag(&self, writer: &mut Writer<'_>) -> Written {
        self.as_ref()
            .map_or(Ok(kind::END), |value| value.write_tag(writer))
    }
}

impl ToTag for Elements<'_> {
    fn write_tag(&self, writer: &mut Writer<'_>) -> Written {
        let (mut list, mut rest) = (writer.open_sequence(kind::LIST)?, self.bytes);
        for _ in 0..self.len() {
            writer.element(&mut list, |writer| {
                rest = writer.copy(rest, self.kind)?;
                Ok(self.kind)
            })?;
        }
        Ok(writer.close_sequence(&list)?)
    }
}

impl ToTag for Tag<'_> {
    fn write_tag(&self, writer: &mut Writer<'_>) -> Written {
        match self {
            Self::Byte(value) => value.write_tag(writer),
            Self::Short(value) => value.write_tag(writer),
            Self::Int(value) => value.write_tag(writer),
            Self::Long(value) => value.write_tag(writer),
            Self::Float(value) => value.write_tag(writer),
            Self::Double(value) => value.write_tag(writer),
            Self::ByteArray(bytes) => ByteArray(bytes).write_tag(writer),
            Self::String(text) => text.write_tag(writer),
            Self::List(elements) => elements.write_tag(writer),
            Self::Compound(entries) => entries.write_tag(writer),
            Self::IntArray(ints) => sequence(writer, kind::INT_ARRAY, ints),
            Self::LongArray(longs) => sequence(writer, kind::LONG_ARRAY, longs),
        }
    }
}

impl ToTag for Nbt<'_> {
    fn write_tag(&self, writer: &mut Writer<'_>) -> Written {
        use crate::wire::Trace;

        let tag: Tag<'_> = Quiet.whole(self, Root::NAMELESS_ANY)?;
        tag.write_tag(writer)
    }
}
