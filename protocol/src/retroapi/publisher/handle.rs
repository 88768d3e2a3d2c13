//! How the game tells a publisher what an entity is like.

use alloc::borrow::ToOwned;

use super::{entity::Entity, riders::Riders};
use crate::ErrorKind;
use crate::beta::Velocity;
use crate::beta::tracker::{Beta, Value};
use crate::retroapi::{EntityError, Kind, Pose};
use crate::sync::{Refusal, Replica, Schema, tracking::Agenda};
use crate::wire::{EntityId, Slot};

/// The most bytes of a mod's own data in a spawn frame. With them, the frame fits a packet whatever
/// the handler and the tracked values are.
pub const MAX_EXTRA: usize = 28_000;

/// An entity of a [`Publisher`](super::Publisher), to read and change. Setting what it has already
/// costs the tick nothing.
#[derive(Debug)]
pub struct EntityMut<'p> {
    pub(super) entity: &'p mut Entity,
    pub(super) agenda: &'p mut Agenda,
    pub(super) riders: &'p mut Riders,
}

impl EntityMut<'_> {
    /// Where it is.
    pub fn pose(&self) -> Pose {
        self.entity.actual.pose
    }

    /// Its tracked values.
    pub fn values(&self) -> &Replica<Beta> {
        self.entity.values.values()
    }

    /// Moves and turns it.
    #[inline]
    pub fn set_pose(&mut self, pose: Pose) {
        if core::mem::replace(&mut self.entity.actual.pose, pose) != pose {
            self.entity.book_update(self.agenda);
        }
    }

    /// Sets its velocity, which is sent if its type's [`Tracking`](crate::retroapi::Tracking) says so.
    #[inline]
    pub fn set_velocity(&mut self, velocity: Velocity) {
        let before = core::mem::replace(&mut self.entity.actual.velocity, velocity);
        if before != velocity && self.entity.tracking.send_velocity {
            self.entity.book_update(self.agenda);
        }
    }

    /// Sets its velocity after a hit. The next tick sends it, whatever the tracking.
    pub fn knock_back(&mut self, velocity: Velocity) {
        self.entity.actual.velocity = velocity;
        if !core::mem::replace(&mut self.entity.was_knocked, true) {
            self.agenda.book(self.agenda.now(), self.entity.id);
        }
    }

    /// Sets every tracked value of a schema, or none of them.
    #[inline]
    pub fn update(&mut self, values: &impl Schema<Family = Beta>) -> Result<(), EntityError> {
        let outcome = self.entity.values.update(values);
        self.after_setting(outcome)
    }

    /// Sets one tracked value.
    #[inline]
    pub fn set(&mut self, slot: Slot, value: &Value<'_>) -> Result<(), EntityError> {
        let outcome = self.entity.values.set(slot, value);
        self.after_setting(outcome.map(drop))
    }

    /// Mounts it on a player or any other entity, or dismounts it. The next tick tells each viewer
    /// once, the vehicle's own client too. As in the game, it displaces the vehicle's rider.
    /// Naming the vehicle that it rides already changes nothing.
    pub fn set_vehicle(&mut self, vehicle: Option<EntityId>) -> Result<(), EntityError> {
        ErrorKind::ensure(
            vehicle.is_none_or(|vehicle| vehicle.0 >= 0 && vehicle != self.entity.id),
            "a vehicle's id is negative, or its rider's own",
        )?;
        match vehicle {
            Some(vehicle) => self.riders.mount(self.entity.id, vehicle),
            None => self.riders.dismount(self.entity.id),
        }
        Ok(())
    }

    /// Names the owner in a non-living entity's spawn frames, which then carry its velocity too.
    /// One that could have an owner and has none names itself.
    pub fn set_owner(&mut self, owner: EntityId) -> Result<(), EntityError> {
        ErrorKind::ensure(self.entity.kind == Kind::NonLiving, "a mob has no owner")?;
        ErrorKind::ensure(owner.0 > 0, "an owner's id is not above 0")?;
        self.entity.owner = owner;
        Ok(())
    }

    /// Sets the mod's own data in its spawn frames, up to [`MAX_EXTRA`] bytes.
    pub fn set_extra(&mut self, extra: &[u8]) -> Result<(), EntityError> {
        ErrorKind::ensure_at_most(extra.len(), MAX_EXTRA, "bytes of extra spawn data")?;
        extra.clone_into(&mut self.entity.extra);
        Ok(())
    }

    #[inline]
    fn after_setting(&mut self, outcome: Result<(), Refusal<Beta>>) -> Result<(), EntityError> {
        let entity = Some(self.entity.id);
        outcome.map_err(|refusal| Refusal { entity, ..refusal })?;
        if self.entity.values.has_changed() {
            self.entity.book_update(self.agenda);
        }
        Ok(())
    }
}
