//! A client's entities, followed from the server's packets.

use mobwire::modern::entity_data::Entry;
use mobwire::modern::{Equipped, Follower, Mirror, State, Vec3};
use mobwire::wire::{Blob, Direction, EntityId, Float};
use serde::{Deserialize, Serialize};

use crate::registry::{Context, Machine, Refusal};

pub(super) struct Client {
    /// It stays in play.
    follower: Follower,
    mirror: Mirror,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Received {
    id: i32,
    body: Blob<'static>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Seen {
    entity_id: EntityId,
    entity_type: i32,
    position: Vec3,
    velocity: Vec3,
    yaw: Float,
    pitch: Float,
    head_yaw: Float,
    on_ground: bool,
    passengers: Vec<EntityId>,
    leash_holder: Option<EntityId>,
    equipment: Vec<Equipped<'static>>,
    values: Vec<Entry<'static>>,
}

impl Machine for Client {
    type Action = Received;
    type State = Vec<Seen>;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            follower: Follower::resume(super::protocol(context)?, State::Play, None),
            mirror: Mirror::new(),
        })
    }

    fn apply(&mut self, Received { id, body }: Received) -> bool {
        let packet = { self.follower }.follow(Direction::Clientbound, id, &body);
        packet.is_ok_and(|packet| self.mirror.apply(&packet).is_ok())
    }

    fn state(&self) -> Vec<Seen> {
        let seen = self.mirror.entities().map(|(entity_id, own)| Seen {
            entity_id,
            entity_type: own.entity_type,
            position: own.position.into(),
            velocity: own.velocity.into(),
            yaw: Float(own.yaw),
            pitch: Float(own.pitch),
            head_yaw: Float(own.head_yaw),
            on_ground: own.on_ground,
            passengers: self.mirror.passengers(entity_id).collect(),
            leash_holder: own.leash_holder,
            equipment: own.equipment().cloned().collect(),
            values: own.values.entries().to_vec(),
        });
        seen.collect()
    }
}
