//! A mod's message, read by its row of the registry.

use mobwire::Error;
use mobwire::wire::FieldRange;
use mobwire_suite::registry::{Codec, Context, Refusal, Row};
use serde_json::Value;

use crate::events::{Message, Readable};

pub(super) struct Payload<'a> {
    row: &'a Row,
    context: Value,
    codec: Codec,
    bytes: &'a [u8],
    error: Option<Box<Error>>,
}

impl<'a> Payload<'a> {
    /// `None` if the row cannot judge bytes in this context.
    pub(super) fn open(row: &'a Row, context: Value, bytes: &'a [u8]) -> Option<Self> {
        let codec = row.bind(Context::new(Some(&context))).ok()?;
        let error = match codec.lend(bytes, |_| ()) {
            Ok(()) => None,
            Err(Refusal::Wire(error)) => Some(error),
            Err(_) => return None,
        };
        Some(Self {
            row,
            context,
            codec,
            bytes,
            error,
        })
    }
}

impl Message for Payload<'_> {
    fn codec(&self) -> Option<&str> {
        Some(self.row.name())
    }

    fn context(&self) -> Value {
        self.context.clone()
    }

    fn bytes(&self) -> &[u8] {
        self.bytes
    }

    fn error(&self) -> Option<&Error> {
        self.error.as_deref()
    }

    fn trace(&self, visit: &mut dyn FnMut(FieldRange<'_>)) {
        self.codec.trace(self.bytes, visit);
    }

    fn write_json(&self, out: &mut Vec<u8>) -> serde_json::Result<()> {
        let written = self
            .codec
            .lend(self.bytes, |value| serde_json::to_writer(&mut *out, value));
        written.unwrap_or_else(|_| serde_json::to_writer(out, &()))
    }

    fn walk(&self, readable: &mut Readable) {
        // The refusal is known already.
        let _ = self.codec.lend(self.bytes, |value| readable.push(value));
    }
}
