//! Changing a message through its JSON value, which keeps its counts and lengths right.

use serde_json::Value;

use crate::registry::Codec;

/// A decoded message.
pub(super) struct Editor<'a> {
    codec: &'a Codec,
    value: Value,
}

impl<'a> Editor<'a> {
    pub(super) fn new(codec: &'a Codec, bytes: &[u8]) -> Option<Self> {
        let value = codec.decode(bytes).ok()?.get().parse().ok()?;
        Some(Self { codec, value })
    }

    /// The JSON pointer of every part of the value, outer parts first.
    pub(super) fn pointers(&self) -> Vec<String> {
        let mut pointers = vec![String::new()];
        let mut next = 0;
        while let Some(pointer) = pointers.get(next).cloned() {
            match self.part(&pointer) {
                Value::Array(items) => {
                    pointers.extend((0..items.len()).map(|index| format!("{pointer}/{index}")))
                }
                Value::Object(keys) => {
                    pointers.extend(keys.keys().map(|key| format!("{pointer}/{key}")))
                }
                _ => {}
            }
            next += 1;
        }
        pointers
    }

    pub(super) fn part(&self, pointer: &str) -> &Value {
        self.value.pointer(pointer).unwrap_or(&Value::Null)
    }

    /// The message with one part replaced, if that can be encoded.
    pub(super) fn with(&self, pointer: &str, part: Value) -> Option<Vec<u8>> {
        let mut value = self.value.clone();
        *value.pointer_mut(pointer)? = part;
        self.codec.encode(&value.to_string()).ok()
    }
}
