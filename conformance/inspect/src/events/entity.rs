//! What is said of entities.

use std::collections::BTreeMap;

use mobwire::wire::EntityId;
use serde::Serialize;
use serde_json::Value;

/// An entity that is alive at the end of its connection.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Entity {
    /// Its id.
    pub entity: EntityId,
    /// The name of its type, or else the number.
    #[serde(rename = "type")]
    pub species: Value,
    /// In blocks.
    pub position: [f64; 3],
    /// In degrees.
    pub yaw: f64,
    /// In degrees.
    pub pitch: f64,
    /// What it rides.
    pub vehicle: Option<EntityId>,
    /// Who rides it.
    pub passengers: Vec<EntityId>,
    /// By slot, each stack's hex.
    pub equipment: BTreeMap<i16, Value>,
    /// The same for people: each slot with its stack.
    #[serde(skip)]
    pub worn: Vec<String>,
}

/// One thing that a packet did to the entities.
#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Change {
    /// It is new, and of this type.
    Spawned(EntityId, Value),
    /// It is here.
    At(EntityId, [f64; 3]),
    /// Its value of this name is this number.
    Value(EntityId, String, f64),
    /// It is gone.
    Removed(EntityId),
    /// They all are.
    Reset {},
}

impl Change {
    /// For an entry of a tracker or of entity data, if it holds a number or a boolean.
    pub(crate) fn value(entity: EntityId, name: String, entry: impl Serialize) -> Option<Self> {
        let number = match &serde_json::to_value(entry).ok()?["value"] {
            Value::Bool(flag) => f64::from(*flag),
            other => other.as_f64()?,
        };
        Some(Self::Value(entity, name, number))
    }
}

/// The name of a type with its namespace, or else its number.
pub(crate) fn species(name: Option<&str>, number: i32) -> Value {
    match name {
        Some(name) if name.contains(':') => name.into(),
        Some(name) => format!("minecraft:{name}").into(),
        None => number.into(),
    }
}
