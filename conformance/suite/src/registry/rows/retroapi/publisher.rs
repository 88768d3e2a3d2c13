//! The machine `retroapi/publisher`.

use std::collections::BTreeSet;
use std::error::Error;

use mobwire::beta::{Velocity, tracker::Entry};
use mobwire::osl::Channel;
use mobwire::retroapi::{DEFAULT_MAX_DISTANCE, Pose, Publisher};
use mobwire::wire::{Blob, EntityId};
use serde::{Deserialize, Serialize};

use crate::registry::rows::osl::connection::{ready_server, split};
use crate::registry::{Context, Machine, Refusal};

pub(super) struct Publishing {
    publisher: Publisher,
    viewers: BTreeSet<EntityId>,
    ticks: u32,
    sent: Vec<Delivery>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(super) enum Action {
    Spawn {
        id: EntityId,
        handler: String,
        pose: Pose,
    },
    Remove {
        id: EntityId,
    },
    SetPose {
        id: EntityId,
        pose: Pose,
    },
    SetVelocity {
        id: EntityId,
        velocity: Velocity,
    },
    KnockBack {
        id: EntityId,
        velocity: Velocity,
    },
    SetValue {
        id: EntityId,
        entry: Entry<'static>,
    },
    SetVehicle {
        id: EntityId,
        vehicle: Option<EntityId>,
    },
    SetOwner {
        id: EntityId,
        owner: EntityId,
    },
    SetExtra {
        id: EntityId,
        extra: Blob<'static>,
    },
    AddViewer {
        id: EntityId,
        pose: Pose,
    },
    ReleaseSpawns {
        id: EntityId,
        channels: Vec<Channel<'static>>,
    },
    MoveViewer {
        id: EntityId,
        pose: Pose,
    },
    RemoveViewer {
        id: EntityId,
    },
    Tick(u16),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    viewers: Vec<Sight>,
    sent: Vec<Delivery>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sight {
    id: EntityId,
    sees: Vec<EntityId>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Delivery {
    tick: u32,
    viewer: EntityId,
    packets: Vec<Blob<'static>>,
}

impl Machine for Publishing {
    type Action = Action;
    type State = State;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        let cap = (context.optional("max_distance")?).unwrap_or(DEFAULT_MAX_DISTANCE);
        Ok(Self {
            publisher: Publisher::new(super::registry(context)?).with_max_distance(cap),
            viewers: BTreeSet::new(),
            ticks: 0,
            sent: Vec::new(),
        })
    }

    fn apply(&mut self, action: Action) -> bool {
        self.try_apply(action).is_ok()
    }

    fn state(&self) -> State {
        let sight = |&id| Sight {
            id,
            sees: self.publisher.seen_by(id).collect(),
        };
        State {
            viewers: self.viewers.iter().map(sight).collect(),
            sent: self.sent.clone(),
        }
    }
}

impl Publishing {
    fn try_apply(&mut self, action: Action) -> Result<(), Box<dyn Error>> {
        let publisher = &mut self.publisher;
        match action {
            Action::Spawn { id, handler, pose } => _ = publisher.spawn(id, &handler, pose)?,
            Action::Remove { id } => publisher.remove(id)?,
            Action::SetPose { id, pose } => publisher.entity(id)?.set_pose(pose),
            Action::SetVelocity { id, velocity } => publisher.entity(id)?.set_velocity(velocity),
            Action::KnockBack { id, velocity } => publisher.entity(id)?.knock_back(velocity),
            Action::SetValue { id, entry } => {
                publisher.entity(id)?.set(entry.slot, &entry.value)?
            }
            Action::SetVehicle { id, vehicle } => publisher.entity(id)?.set_vehicle(vehicle)?,
            Action::SetOwner { id, owner } => publisher.entity(id)?.set_owner(owner)?,
            Action::SetExtra { id, extra } => publisher.entity(id)?.set_extra(&extra)?,
            Action::AddViewer { id, pose } => {
                publisher.add_viewer(id, pose)?;
                self.viewers.insert(id);
            }
            Action::ReleaseSpawns { id, channels } => {
                publisher.release_spawns(id, &ready_server(&channels)?)?;
            }
            Action::MoveViewer { id, pose } => publisher.move_viewer(id, pose)?,
            Action::RemoveViewer { id } => {
                publisher.remove_viewer(id)?;
                self.viewers.remove(&id);
            }
            Action::Tick(count) => {
                self.sent.clear();
                (0..count).for_each(|_| self.tick());
            }
        }
        Ok(())
    }

    fn tick(&mut self) {
        self.publisher.tick(|viewer, packets| {
            self.sent.push(Delivery {
                tick: self.ticks,
                viewer,
                packets: packets.flat_map(|run| split(&run)).collect(),
            });
        });
        self.ticks += 1;
    }
}
