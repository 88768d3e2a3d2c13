//! The machine `aerbunny/authority`.

use std::error::Error;

use mobwire::Decode;
use mobwire::aerbunny::{Aerbunny, Authority, Body, Jump};
use mobwire::beta::{Clientbound, Dialect, packet::AttachEntity};
use mobwire::retroapi::{Pose, Publisher, SpawnMob};
use mobwire::sync::Schema;
use mobwire::wire::{Blob, Double, EntityId};
use serde::{Deserialize, Serialize};

use super::{BUNNY, Glider, PLAYER};
use crate::registry::rows::osl::connection::{ready_server, split};
use crate::registry::{Context, Machine, Refusal};

/// A player whom something else rides.
const OCCUPIED: EntityId = EntityId(4);
const OTHER_RIDER: EntityId = EntityId(5);

pub(super) struct Serving {
    publisher: Publisher,
    bunny: Authority,
    state: State,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(super) enum Action {
    Interact {
        player: EntityId,
    },
    Dismount {},
    Jump {
        sender: EntityId,
        data: Blob<'static>,
    },
    Tick {
        on_ground: bool,
        grabbed: bool,
        vertical_velocity: Double,
        carrier: Option<Glider>,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    carried_by: Option<EntityId>,
    jump_held: bool,
    values: Aerbunny,
    carrier: Option<Glider>,
    boosted: bool,
    attached: Vec<Attachment>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Attachment {
    to: EntityId,
    vehicle_id: EntityId,
}

impl Machine for Serving {
    type Action = Action;
    type State = State;

    fn new(_: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            publisher: world().map_err(Refusal::value)?,
            bunny: Authority::new(BUNNY),
            state: State::default(),
        })
    }

    fn apply(&mut self, action: Action) -> bool {
        self.try_apply(action).unwrap_or(false)
    }

    fn state(&self) -> State {
        State {
            carried_by: self.bunny.carrier(&self.publisher),
            jump_held: self.bunny.is_jump_held(&self.publisher),
            ..self.state.clone()
        }
    }
}

impl Serving {
    fn try_apply(&mut self, action: Action) -> Result<bool, Box<dyn Error>> {
        let (bunny, publisher) = (&mut self.bunny, &mut self.publisher);
        match action {
            Action::Interact { player } => _ = bunny.interact(publisher, player)?,
            Action::Dismount {} => bunny.dismount(publisher)?,
            Action::Jump { sender, data } => {
                return Ok(bunny.receive_jump(publisher, sender, Jump::decode(&data)?));
            }
            Action::Tick {
                on_ground,
                grabbed,
                vertical_velocity,
                mut carrier,
            } => {
                let body = Body {
                    on_ground,
                    grabbed,
                    vertical_velocity: vertical_velocity.0,
                    ..Body::default()
                };
                self.state.boosted = match &mut carrier {
                    Some(carrier) => carrier.lend(|lent| bunny.tick(publisher, body, Some(lent))),
                    None => bunny.tick(publisher, body, None),
                }?;
                self.state.carrier = carrier;
                self.state.values.apply(publisher.entity(BUNNY)?.values())?;
                self.publish();
            }
        }
        Ok(true)
    }

    fn publish(&mut self) {
        self.state.attached.clear();
        self.publisher.tick(|to, packets| {
            for packet in packets.flat_map(|run| split(&run)) {
                if let Ok(Clientbound::AttachEntity(AttachEntity {
                    entity_id: BUNNY,
                    vehicle_id,
                })) = Clientbound::decode_with(&packet, Dialect::Vanilla)
                {
                    self.state.attached.push(Attachment { to, vehicle_id });
                }
            }
        });
    }
}

/// A bunny that players 2, 3 and 4 have been shown.
fn world() -> Result<Publisher, Box<dyn Error>> {
    let (mut publisher, here) = (Publisher::new(super::registry()?), Pose::default());
    let connection = ready_server(&[SpawnMob::CHANNEL])?;
    publisher.spawn(BUNNY, Aerbunny::HANDLER, here)?;
    (publisher.spawn(OTHER_RIDER, Aerbunny::HANDLER, here)?).set_vehicle(Some(OCCUPIED))?;
    for player in (PLAYER.0..=OCCUPIED.0).map(EntityId) {
        publisher.add_viewer(player, here)?;
        publisher.release_spawns(player, &connection)?;
    }
    publisher.tick(|_, _spawns| {});
    Ok(publisher)
}
