//! What a decoder must know beyond the bytes.

use mobwire::beta::Dialect;
use mobwire::wire::Direction;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::refusal::Refusal;
use crate::mods::Mods;

/// The `context` of a case or a request. A row reads the keys that it needs and ignores the rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    pub(super) json: Option<&'a Value>,
    /// The mod files of the row's registry.
    pub(super) mods: Option<&'a Mods>,
}

impl<'a> Context<'a> {
    /// Wraps a JSON object, or the lack of one.
    pub fn new(json: Option<&'a Value>) -> Self {
        Self { json, mods: None }
    }

    /// The `direction`: clientbound if left out.
    pub fn direction(self) -> Result<Direction, Refusal> {
        Ok(self
            .optional("direction")?
            .unwrap_or(Direction::Clientbound))
    }

    /// The `dialect`: vanilla if left out.
    pub fn dialect(self) -> Result<Dialect, Refusal> {
        Ok(self.optional("dialect")?.unwrap_or(Dialect::Vanilla))
    }

    /// The value of a key that may be left out.
    pub fn optional<T: DeserializeOwned>(self, key: &str) -> Result<Option<T>, Refusal> {
        match self.json {
            None | Some(Value::Null) => Ok(None),
            Some(Value::Object(keys)) => Option::deserialize(keys.get(key).unwrap_or(&Value::Null))
                .map_err(|error| Refusal::Context(format!("context.{key}: {error}"))),
            Some(_) => Err(Refusal::Context("the context is not a JSON object".into())),
        }
    }

    /// The value of a key that has no safe default.
    pub fn required<T: DeserializeOwned>(self, key: &str) -> Result<T, Refusal> {
        self.optional(key)?
            .ok_or_else(|| Refusal::Context(format!("the context needs `{key}`")))
    }
}
