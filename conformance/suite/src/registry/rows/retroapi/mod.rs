//! RetroAPI.

mod mirror;
mod publisher;

use mobwire::beta::tracker::Tracker;
use mobwire::retroapi::{EntityError, EntityType, Kind, Registry, SpawnEntity, SpawnMob, Tracking};
use mobwire::wire::Direction;
use serde::Deserialize;

use crate::registry::{Context, Era, Refusal, Route, Row, codec};

pub(super) fn rows() -> Vec<Row> {
    let route = |channel| Route::Channel(Era::Beta, Direction::Clientbound, channel);
    vec![
        Row::codec("retroapi/spawn-entity", |_| Ok(codec!(SpawnEntity)))
            .on(route(SpawnEntity::CHANNEL.0)),
        Row::codec("retroapi/spawn-mob", |_| Ok(codec!(SpawnMob))).on(route(SpawnMob::CHANNEL.0)),
        Row::machine::<mirror::Mirroring>("retroapi/mirror"),
        Row::machine::<publisher::Publishing>("retroapi/publisher"),
    ]
}

/// One of the context's `types`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Registration {
    handler: String,
    kind: Kind,
    #[serde(default)]
    tracking: Tracking,
    #[serde(default)]
    values: Tracker<'static>,
}

impl Registration {
    fn add_to(self, registry: &mut Registry) -> Result<(), EntityError> {
        let mut added = EntityType::new(&self.handler, self.kind).with_tracking(self.tracking);
        for entry in &self.values {
            added.defaults.declare(entry.slot, &entry.value)?;
        }
        registry.register(added)
    }
}

fn registry(context: Context<'_>) -> Result<Registry, Refusal> {
    let mut registry = Registry::new();
    for registration in context.required::<Vec<Registration>>("types")? {
        (registration.add_to(&mut registry))
            .map_err(|error| Refusal::Context(format!("context.types: {error}")))?;
    }
    Ok(registry)
}
