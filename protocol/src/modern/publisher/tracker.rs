//! When an entity's viewers are told where it is: the game's `ServerEntity`.

use super::Tracking;
use super::writer::Out;
use crate::modern::{
    Angle, Delta, Feature, Motion, MoveEntity, MoveRotateEntity, Relative, RotateEntity,
    RotateHead, Route, SetVelocity, SyncPosition, TeleportEntity, Vec3,
};
use crate::sync::tracking::{Agenda, Schedule};
use crate::wire::{EntityId, Float};

/// After more steps than this the position goes out in full, since clients simulate, and drift.
const SYNC_STEPS: u64 = 400;

/// On each multiple of this many ticks, a move goes out however small it is.
const MOVE_TICKS: u64 = 60;

/// The squares of the least move and the least change of velocity that are sent.
const LEAST_MOVE: f64 = 1.0 / 131_072.0;
const LEAST_PUSH: f64 = 1e-7;

/// The part of an entity's state that reaches its viewers late, or only roughly.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pose {
    pub(super) position: [f64; 3],
    pub(super) velocity: [f64; 3],
    pub(super) yaw: Angle,
    pub(super) pitch: Angle,
    pub(super) head_yaw: Angle,
    pub(super) on_ground: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Tracker {
    pub(super) actual: Pose,
    /// The yaw and the pitch, unrounded.
    pub(super) degrees: [f32; 2],
    /// What every viewer believes. A new one is told the same, so that one update serves all.
    pub(super) told: Pose,
    pub(super) is_passenger: bool,
    pub(super) is_pushed: bool,
    pub(super) is_knocked: bool,
    pub(super) needs_sync: bool,
    pub(super) schedule: Schedule,
    pub(super) sends_velocity: bool,
    interval: u64,
    /// The steps since the position last went out in full, of the ticks before `counted`.
    steps: u64,
    counted: u64,
    /// The tick for which it is on the agenda even if nothing changes.
    alarm: u64,
}

/// What one tick sends of a pose. The values are those that are now told.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct News {
    velocity: bool,
    position: Option<Position>,
    turn: bool,
    head: bool,
    pub(super) knock: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Full,
    By(Delta),
}

impl Tracker {
    pub(super) fn new(position: [f64; 3], tracking: Tracking, now: u64) -> Self {
        let pose = Pose {
            position,
            ..Pose::default()
        };
        Self {
            actual: pose,
            degrees: [0.0; 2],
            told: pose,
            is_passenger: false,
            is_pushed: false,
            is_knocked: false,
            needs_sync: false,
            schedule: Schedule::new(now, tracking.interval),
            sends_velocity: tracking.sends_velocity,
            interval: tracking.interval.into(),
            steps: 0,
            counted: now,
            alarm: now,
        }
    }

    /// Works out a tick. It is not called for one on which nothing could be sent.
    #[inline]
    pub(super) fn tick(&mut self, id: EntityId, has_new_values: bool, agenda: &mut Agenda) -> News {
        let (now, mut news) = (agenda.now(), News::default());
        if now < self.counted {
            return news;
        }
        if now == self.schedule.first {
            self.told = self.actual;
        }
        let next = self.schedule.next_from(now);
        self.count_steps_before(now);
        self.counted = now + 1;
        if next == now || self.is_pushed || has_new_values {
            news = self.step(now - self.schedule.first);
        }
        news.knock = core::mem::take(&mut self.is_knocked);
        self.set_alarm(
            id,
            if next == now {
                now + self.interval
            } else {
                next
            },
            agenda,
        );
        news
    }

    /// Adds the steps of the ticks on which it was not looked at.
    #[inline]
    pub(super) fn count_steps_before(&mut self, tick: u64) {
        if tick > self.counted && !self.is_passenger {
            let due_before = |tick: u64| (tick - self.schedule.first).div_ceil(self.interval);
            self.steps += due_before(tick) - due_before(self.counted);
        }
        self.counted = self.counted.max(tick);
    }

    #[inline]
    fn step(&mut self, age: u64) -> News {
        let (actual, told) = (&self.actual, &mut self.told);
        let mut news = News {
            turn: (actual.yaw, actual.pitch) != (told.yaw, told.pitch),
            head: actual.head_yaw != told.head_yaw,
            ..News::default()
        };
        (told.yaw, told.pitch, told.head_yaw) = (actual.yaw, actual.pitch, actual.head_yaw);
        let is_pushed = core::mem::take(&mut self.is_pushed);
        if self.is_passenger {
            (told.position, self.needs_sync) = (actual.position, true);
            return news;
        }

        self.steps += 1;
        let is_due =
            self.needs_sync || self.steps > SYNC_STEPS || actual.on_ground != told.on_ground;
        let has_moved = squared_gap(told.position, actual.position) >= LEAST_MOVE;
        news.position = match Delta::between(told.position, actual.position).filter(|_| !is_due) {
            Some(delta) => {
                (has_moved || age.is_multiple_of(MOVE_TICKS)).then_some(Position::By(delta))
            }
            None => {
                (self.steps, self.needs_sync, told.on_ground) = (0, false, actual.on_ground);
                Some(Position::Full)
            }
        };
        if news.position.is_some() {
            told.position = actual.position;
        }

        let push = squared_gap(told.velocity, actual.velocity);
        news.velocity = (self.sends_velocity || is_pushed)
            && (push > LEAST_PUSH || push > 0.0 && actual.velocity == [0.0; 3]);
        if news.velocity {
            told.velocity = actual.velocity;
        }
        news
    }

    /// Books the first tick that sends something unasked. `next` is its next step.
    #[inline]
    fn set_alarm(&mut self, id: EntityId, next: u64, agenda: &mut Agenda) {
        let sync = match self.is_passenger {
            true => u64::MAX,
            false => next + SYNC_STEPS.saturating_sub(self.steps) * self.interval,
        };
        if self.alarm > agenda.now() && self.alarm <= sync {
            return;
        }
        let mut steps = (next..sync).step_by(self.interval as usize);
        let forced_move =
            steps.find(|tick| (tick - self.schedule.first).is_multiple_of(MOVE_TICKS));
        self.alarm = forced_move.unwrap_or(sync);
        agenda.book(self.alarm, id);
    }

    /// The packets that come before the entity's values.
    #[inline]
    pub(super) fn write_pose(&self, entity_id: EntityId, news: News, out: &mut Out<'_>) {
        if news.velocity {
            write_velocity(entity_id, self.told.velocity, out);
        }
        let (Pose { yaw, pitch, .. }, on_ground) = (self.told, self.actual.on_ground);
        match (news.position, news.turn) {
            (Some(Position::Full), _) => self.write_in_full(entity_id, out),
            (Some(Position::By(delta)), true) => {
                out.send(&MoveRotateEntity {
                    entity_id,
                    path: delta.into(),
                    yaw,
                    pitch,
                    on_ground,
                });
            }
            (Some(Position::By(delta)), false) => {
                out.send(&MoveEntity {
                    entity_id,
                    path: delta.into(),
                    on_ground,
                });
            }
            (None, true) => out.send(&RotateEntity {
                entity_id,
                yaw,
                pitch,
                on_ground,
            }),
            (None, false) => {}
        }
    }

    /// Those that come after them.
    #[inline]
    pub(super) fn write_rest(&self, entity_id: EntityId, news: News, out: &mut Out<'_>) {
        if news.head {
            let head_yaw = self.told.head_yaw;
            out.send(&RotateHead {
                entity_id,
                head_yaw,
            });
        }
        if news.knock {
            write_velocity(entity_id, self.actual.velocity, out);
        }
    }

    fn write_in_full(&self, entity_id: EntityId, out: &mut Out<'_>) {
        let Pose {
            position,
            yaw,
            pitch,
            on_ground,
            ..
        } = self.told;
        if !out.protocol.has(Feature::POSITION_SYNC) {
            return out.send(&TeleportEntity {
                entity_id,
                position: position.into(),
                velocity: Vec3::ZERO,
                yaw: Float(yaw.to_degrees()),
                pitch: Float(pitch.to_degrees()),
                relative: Relative::empty(),
                on_ground,
            });
        }
        let has_velocity = !out.protocol.has(Feature::PATHS);
        out.send(&SyncPosition {
            entity_id,
            route: Route::Straight(position.into()),
            velocity: if has_velocity {
                self.actual.velocity.into()
            } else {
                Vec3::ZERO
            },
            yaw: Float(self.degrees[0]),
            pitch: Float(self.degrees[1]),
            on_ground,
        });
    }
}

pub(super) fn motion(velocity: [f64; 3], out: &Out<'_>) -> Motion {
    Motion::from_blocks_per_tick(velocity, out.protocol).expect("it was checked when it was set")
}

pub(super) fn write_velocity(entity_id: EntityId, velocity: [f64; 3], out: &mut Out<'_>) {
    let velocity = motion(velocity, out);
    out.send(&SetVelocity {
        entity_id,
        velocity,
    });
}

#[inline]
fn squared_gap(one: [f64; 3], other: [f64; 3]) -> f64 {
    let [x, y, z] = [0, 1, 2].map(|axis| one[axis] - other[axis]);
    x * x + y * y + z * z
}
