//! The machine `retroapi/mirror`.

use mobwire::Decode;
use mobwire::beta::{Clientbound, Dialect, Velocity, tracker::Entry};
use mobwire::retroapi::{DEFAULT_ENTITY_LIMIT, Mirror, Mirrored, Pose, Species};
use mobwire::wire::{Blob, EntityId};
use serde::{Deserialize, Serialize};

use crate::registry::{Context, Machine, Refusal};

pub(super) struct Mirroring {
    mirror: Mirror,
    dialect: Dialect,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    Receive(Blob<'static>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entity {
    id: EntityId,
    species: String,
    pose: Pose,
    velocity: Velocity,
    owner: Option<EntityId>,
    vehicle: Option<EntityId>,
    values: Vec<Entry<'static>>,
}

impl Machine for Mirroring {
    type Action = Action;
    type State = Vec<Entity>;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        let limit = context.optional("limit")?.unwrap_or(DEFAULT_ENTITY_LIMIT);
        Ok(Self {
            mirror: Mirror::new(super::registry(context)?).with_limit(limit),
            dialect: context.dialect()?,
        })
    }

    fn apply(&mut self, Action::Receive(bytes): Action) -> bool {
        Clientbound::decode_with(&bytes, self.dialect)
            .is_ok_and(|packet| self.mirror.apply(&packet).is_ok())
    }

    fn state(&self) -> Vec<Entity> {
        self.mirror.entities().map(describe).collect()
    }
}

fn describe((id, entity): (EntityId, &Mirrored)) -> Entity {
    Entity {
        id,
        species: match &entity.species {
            Species::Modded(handler) => handler.to_string(),
            Species::Player => "player".into(),
            Species::Item => "item".into(),
            Species::Object(kind) => format!("object {kind}"),
            Species::Mob(kind) => format!("mob {kind}"),
            Species::Painting => "painting".into(),
        },
        pose: entity.pose,
        velocity: entity.velocity,
        owner: entity.owner,
        vehicle: entity.vehicle,
        values: entity.values.entries().to_vec(),
    }
}
