//! Values as JSON text.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::refusal::Refusal;

/// A value as JSON text.
pub type Json = Box<RawValue>;

pub(crate) fn to_json(value: &impl Serialize) -> Result<Json, Refusal> {
    serde_json::value::to_raw_value(value).map_err(Refusal::value)
}

pub(crate) fn from_json<'de, T: Deserialize<'de>>(json: &'de str) -> Result<T, Refusal> {
    // Tracking the path allocates for every key, so only a refused value is read that way.
    serde_json::from_str(json).map_err(|error| {
        match serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(
            json,
        )) {
            Err(located) => Refusal::value(located),
            Ok(_) => Refusal::value(error),
        }
    })
}
