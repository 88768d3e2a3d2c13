//! A mod's own serializers, as the fields of a schema.

use alloc::vec::Vec;

use super::{Custom, Modern, Value, ValueType};
use crate::ErrorKind;
use crate::modern::Opaque;
use crate::sync::Schema;
use crate::wire::{FieldLayout, Quiet};

/// The [`Sizer`](crate::modern::Sizer) for the serializers that the fields of `S` name. Entity data
/// that holds their values needs it, to be decoded and to be encoded.
///
/// ```
/// use mobwire::modern::{EntityData, Modern, Protocol, Sizing, entity_data::sizer};
/// use mobwire::{Decode, Layout, sync::Schema};
///
/// #[derive(Debug, Default, PartialEq, Layout)]
/// struct Collar {
///     name: String,
/// }
///
/// #[derive(Default, Schema)]
/// #[schema(Modern)]
/// struct Hound {
///     #[slot(16, serializer = 256)]
///     collar: Option<Collar>,
/// }
///
/// let sizing = Sizing::new(Protocol::V767).with_sizer(&sizer::<Hound>);
/// let mut hound = Hound::default();
/// hound.apply(&EntityData::decode_with(b"\x07\x10\x80\x02\x01\x03Rex\xff", sizing)?)?;
/// assert_eq!(hound.collar, Some(Collar { name: "Rex".into() }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn sizer<S: Schema<Family = Modern>>(opaque: Opaque, input: &[u8]) -> Option<usize> {
    match opaque {
        Opaque::Serializer(id) => S::measure(ValueType::Custom(id), input),
        _ => None,
    }
}

/// The id and the layout of a derived schema's field.
#[doc(hidden)]
pub struct Serializer<L>(pub i32, pub L);

impl<L> Serializer<L> {
    pub fn write<'a, T>(self, field: &T) -> Result<Value<'static>, ErrorKind>
    where
        L: FieldLayout<'a, T>,
    {
        let mut bytes = Vec::new();
        self.1.write(field, &mut bytes)?;
        let (serializer, bytes) = (self.0, bytes.into());
        Ok(Value::Custom(Custom { serializer, bytes }))
    }

    pub fn read<'a, T>(self, value: &'a Value<'_>) -> Result<T, ErrorKind>
    where
        L: FieldLayout<'a, T>,
    {
        let Value::Custom(Custom { serializer, bytes }) = value else {
            let reason = "the value is of another type";
            return Err(ErrorKind::Invalid { reason });
        };
        ErrorKind::ensure_equal(*serializer, self.0)?;
        match self.1.parse(bytes, &mut Quiet)? {
            ([], field) => Ok(field),
            (rest, _) => Err(ErrorKind::TrailingBytes { count: rest.len() }),
        }
    }

    pub fn measure<'a, T>(self, input: &'a [u8]) -> Option<usize>
    where
        L: FieldLayout<'a, T>,
    {
        let (rest, _) = self.1.parse(input, &mut Quiet).ok()?;
        Some(input.len() - rest.len())
    }
}
