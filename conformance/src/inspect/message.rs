//! A decoded message of any type, as the report needs it.

use mobwire::{Decode, Error, Layout};
use serde::Serialize;

use super::readable::Readable;
use crate::table::Field;

/// A packet or a payload: its bytes, and its value or the reason why it has none.
pub(super) trait Message {
    /// Its name in the codec table, or `None` if it is not in there.
    fn codec(&self) -> Option<&'static str>;
    fn bytes(&self) -> &[u8];
    fn error(&self) -> Option<&Error>;
    /// As far as it decodes.
    fn fields(&self) -> Vec<Field>;
    /// Writes `null` after an error.
    fn write_json(&self, out: &mut Vec<u8>) -> serde_json::Result<()>;
    /// Writes nothing after an error.
    fn write_readable(&self, out: &mut Readable);
}

pub(super) struct Decoded<'a, T, F> {
    codec: Option<&'static str>,
    bytes: &'a [u8],
    form: F,
    pub(super) value: Result<T, Error>,
}

impl<'a, T: Layout<'a, F>, F: Copy> Decoded<'a, T, F> {
    #[inline]
    pub(super) fn new(codec: impl Into<Option<&'static str>>, bytes: &'a [u8], form: F) -> Self {
        Self {
            codec: codec.into(),
            bytes,
            form,
            value: T::decode_with(bytes, form),
        }
    }
}

impl<'a, T: Layout<'a, F> + Serialize, F: Copy> Message for Decoded<'a, T, F> {
    fn codec(&self) -> Option<&'static str> {
        self.codec
    }

    fn bytes(&self) -> &[u8] {
        self.bytes
    }

    fn error(&self) -> Option<&Error> {
        self.value.as_ref().err()
    }

    fn fields(&self) -> Vec<Field> {
        let mut fields = Vec::new();
        // A refusal only ends the list early.
        let _ = T::decode_traced(self.bytes, self.form, &mut |field| {
            fields.push(field.into())
        });
        fields
    }

    fn write_json(&self, out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &self.value.as_ref().ok())
    }

    fn write_readable(&self, out: &mut Readable) {
        if let Ok(value) = &self.value {
            out.push(value);
        }
    }
}

/// Decodes `data` as the first of the listed types that travels in this direction, and whose
/// `CHANNEL` passes `is_channel`.
macro_rules! open_payload {
    ($data:expr, $is_channel:expr, $direction:expr, { $($($way:ident)|+: $type:ident = $codec:literal,)* }) => {{
        let is_channel = $is_channel;
        $(if matches!($direction, $(mobwire::wire::Direction::$way)|+) && is_channel(&$type::CHANNEL) {
            return Some(Box::new($crate::inspect::message::Decoded::<$type, _>::new($codec, $data, ())));
        })*
        None
    }};
}
pub(super) use open_payload;
