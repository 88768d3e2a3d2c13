//! One published entity: what it is like, what its viewers were told, and the packets in between.

use alloc::{sync::Arc, vec::Vec};
use core::convert::Infallible;

use crate::beta::packet::{
    DestroyEntity, EntityLook, EntityMetadata, EntityMove, EntityMoveLook, EntityTeleport,
    EntityVelocity,
};
use crate::beta::tracker::{Beta, Tracker};
use crate::beta::{Angle, Clientbound, Delta, Dialect, Speed, ToClient, Velocity};
use crate::osl::{Message, pack};
use crate::retroapi::{EntityType, Kind, Pose, SpawnEntity, SpawnMob, Tracking};
use crate::sync::Store;
use crate::sync::tracking::{self, Agenda, Place, Schedule, Tracked};
use crate::wire::{Blob, EntityId};
use crate::{Encode, Layout};

/// One lane serves all: none of these packets differs between dialects.
type Post<'o> = tracking::Post<'o, ()>;

const CHECKED: &str = "every value was checked when it was set";

/// After more ticks than this, the next update is a teleport: clients simulate, and drift.
const TELEPORT_TICKS: u64 = 400;

/// The least turn that is sent, in 1/256 turn.
const LEAST_TURN: u8 = 8;

/// A change of velocity is sent if it is above this, 0.02 blocks a tick.
const VELOCITY_SLACK: i64 = 160;

/// The part of an entity's state that reaches its viewers late, or only roughly.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub(super) pose: Pose,
    pub(super) velocity: Velocity,
}

#[derive(Clone, Debug)]
pub(super) struct Entity {
    pub(super) id: EntityId,
    pub(super) kind: Kind,
    pub(super) tracking: Tracking,
    handler: Arc<str>,
    pub(super) values: Store<Beta>,
    pub(super) owner: EntityId,
    pub(super) extra: Vec<u8>,
    pub(super) actual: Motion,
    /// What every viewer believes. A new one is told the same, so that one update serves all.
    told: Motion,
    pub(super) was_knocked: bool,
    schedule: Schedule,
    teleported: u64,
    /// The tick for which it is on the agenda in case a teleport is due.
    alarm: u64,
}

impl Tracked for Entity {
    const IS_RANGE_ROUND: bool = false;
    type Lane = ();
    /// The frames that it takes: none while its spawns are held.
    type Viewer = Vec<Kind>;

    #[inline]
    fn place(&self) -> Place {
        self.told.pose.place()
    }

    #[inline]
    fn is_shown_to(&self, kinds: &Vec<Kind>) -> bool {
        kinds.contains(&self.kind)
    }

    fn write_removal(&self, out: &mut Post<'_>) {
        send(out, DestroyEntity { entity_id: self.id });
    }
}

impl Entity {
    pub(super) fn new(id: EntityId, of: &EntityType, pose: Pose, now: u64) -> Self {
        let motion = Motion {
            pose,
            ..Motion::default()
        };
        Self {
            id,
            kind: of.kind,
            tracking: of.tracking,
            handler: of.handler.clone(),
            values: of.defaults.clone(),
            owner: EntityId(0),
            extra: Vec::new(),
            actual: motion,
            told: motion,
            was_knocked: false,
            schedule: Schedule::new(now, of.tracking.period),
            teleported: now,
            alarm: now,
        }
    }

    /// Puts it on the agenda for its next period tick.
    #[inline]
    pub(super) fn book_update(&mut self, agenda: &mut Agenda) {
        self.schedule.book(self.id, agenda);
    }

    /// Writes what its viewers need on this tick, a change of vehicle apart.
    pub(super) fn write_update(&mut self, agenda: &mut Agenda, out: &mut Post<'_>) {
        let now = agenda.now();
        if now == self.schedule.first {
            self.told = self.actual;
        }

        if self.schedule.next_from(now) == now {
            if self.tracking.send_velocity && self.velocity_has_changed() {
                self.tell_velocity(out);
            }
            self.tell_pose(now, out);
            if self.values.has_changed() {
                let Ok(()) = self.values.send_changed(|entries| {
                    let (entity_id, metadata) = (self.id, Tracker::new(entries));
                    send(
                        out,
                        EntityMetadata {
                            entity_id,
                            metadata,
                        },
                    );
                    Ok::<(), Infallible>(())
                });
            }
        }
        if core::mem::take(&mut self.was_knocked) {
            self.tell_velocity(out);
        }
        if self.alarm == now {
            self.alarm = self
                .schedule
                .next_from(self.teleported + TELEPORT_TICKS + 1);
            agenda.book(self.alarm, self.id);
        }
    }

    /// Writes what a new viewer needs, its vehicle apart.
    pub(super) fn write_spawn(&self, out: &mut Post<'_>) {
        let Pose {
            x,
            y,
            z,
            yaw,
            pitch,
        } = self.told.pose;
        let (handler, entity_id) = ((&*self.handler).into(), self.id);
        let (tracker, extra) = (Tracker::new(self.values.all()), Blob::new(&self.extra));
        match self.kind {
            Kind::Mob => send_message(
                out,
                &SpawnMob {
                    handler,
                    entity_id,
                    x,
                    y,
                    z,
                    yaw,
                    pitch,
                    tracker,
                    extra,
                },
            ),
            Kind::NonLiving => {
                send_message(
                    out,
                    &SpawnEntity {
                        handler,
                        entity_id,
                        x,
                        y,
                        z,
                        owner_id: self.owner,
                        velocity: (self.owner.0 > 0).then_some(self.actual.velocity),
                        tracker: Some(tracker),
                        extra,
                    },
                );
                // This frame has no angles.
                if (yaw, pitch) != Default::default() {
                    self.write_look(out);
                }
            }
        }
        if self.tracking.send_velocity {
            self.write_velocity(out);
        }
    }

    fn velocity_has_changed(&self) -> bool {
        let (actual, told) = (self.actual.velocity, self.told.velocity);
        let squared = |one: Speed, other: Speed| (i64::from(one.0) - i64::from(other.0)).pow(2);
        let gap = squared(actual.x, told.x) + squared(actual.y, told.y) + squared(actual.z, told.z);
        gap > VELOCITY_SLACK.pow(2) || (gap > 0 && actual == Velocity::default())
    }

    fn tell_velocity(&mut self, out: &mut Post<'_>) {
        self.told.velocity = self.actual.velocity;
        self.write_velocity(out);
    }

    fn write_velocity(&self, out: &mut Post<'_>) {
        send(
            out,
            EntityVelocity {
                entity_id: self.id,
                velocity_x: self.told.velocity.x,
                velocity_y: self.told.velocity.y,
                velocity_z: self.told.velocity.z,
            },
        );
    }

    fn write_look(&self, out: &mut Post<'_>) {
        send(
            out,
            EntityLook {
                entity_id: self.id,
                yaw: self.told.pose.yaw,
                pitch: self.told.pose.pitch,
            },
        );
    }

    fn tell_pose(&mut self, now: u64, out: &mut Post<'_>) {
        let (entity_id, from, to) = (self.id, self.told.pose, self.actual.pose);
        let (yaw, pitch) = (to.yaw, to.pitch);
        self.told.pose = to;
        let is_overdue = now - self.teleported > TELEPORT_TICKS;
        let deltas = [(from.x, to.x), (from.y, to.y), (from.z, to.z)].map(|(a, b)| a.delta_to(b));
        let ([Some(dx), Some(dy), Some(dz)], false) = (deltas, is_overdue) else {
            self.teleported = now;
            return send(
                out,
                EntityTeleport {
                    entity_id,
                    x: to.x,
                    y: to.y,
                    z: to.z,
                    yaw,
                    pitch,
                },
            );
        };
        let differs = |a: Angle, b: Angle| a.0.wrapping_sub(b.0).unsigned_abs() >= LEAST_TURN;
        let has_turned = differs(from.yaw, yaw) || differs(from.pitch, pitch);
        if !has_turned {
            self.told.pose = to.turned(from.yaw, from.pitch);
        }
        match ([dx, dy, dz] != [Delta(0); 3], has_turned) {
            (true, true) => send(
                out,
                EntityMoveLook {
                    entity_id,
                    dx,
                    dy,
                    dz,
                    yaw,
                    pitch,
                },
            ),
            (true, false) => send(
                out,
                EntityMove {
                    entity_id,
                    dx,
                    dy,
                    dz,
                },
            ),
            (false, true) => self.write_look(out),
            (false, false) => {}
        }
    }
}

#[inline]
pub(super) fn send<'a>(out: &mut Post<'_>, packet: impl Into<Clientbound<'a>>) {
    let packet = packet.into();
    out.write(|(), bytes| (packet.encode_with(bytes, Dialect::Vanilla)).expect(CHECKED));
}

fn send_message<'a, M: Message<ToClient> + Layout<'a>>(out: &mut Post<'_>, message: &M) {
    out.write(|(), bytes| pack(&M::CHANNEL, message, (), bytes).expect(CHECKED));
}
