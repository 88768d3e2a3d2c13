//! How the game tells a publisher what an entity is like.

use super::entity::Entity;
use super::writer::{self, Encoded, MAX_PUBLISHED};
use crate::modern::entity_data::{Entry, Value};
use crate::modern::{
    Angle, EntityError, EquipmentSlot, Equipped, ItemStack, Message, Modern, Motion, Protocol,
};
use crate::sync::{Refusal, Replica, Schema, tracking::Agenda};
use crate::wire::Slot;
use crate::{Encode, Error, ErrorKind};

/// Twice the game's border, and within what ranges are measured in.
const FURTHEST: f64 = 60_000_000.0;

/// The most messages that an entity keeps, so that its spawn fits a bundle.
const MOST_KEPT: usize = 256;

/// An entity of a [`Publisher`](super::Publisher), to read and change.
///
/// A call that fails has changed nothing. Setting what it has already costs the tick nothing.
#[derive(Debug)]
pub struct EntityMut<'p> {
    pub(super) entity: &'p mut Entity,
    pub(super) agenda: &'p mut Agenda,
    pub(super) protocols: &'p [Protocol],
}

impl EntityMut<'_> {
    /// Where it is, in blocks.
    pub fn position(&self) -> [f64; 3] {
        self.entity.tracker.actual.position
    }

    /// Its tracked values.
    pub fn values(&self) -> &Replica<Modern> {
        self.entity.details.values.values()
    }

    /// Whether the value in `slot` has changed since the last tick.
    pub fn is_unsent(&self, slot: Slot) -> bool {
        (self.entity.details.values.changed()).any(|entry| entry.index == slot)
    }

    /// Moves it, to within 60,000,000 blocks of the origin.
    #[inline]
    pub fn set_position(&mut self, position: [f64; 3]) -> Result<(), EntityError> {
        check_position(position)?;
        self.set_pose(|tracker| &mut tracker.actual.position, position);
        Ok(())
    }

    /// Turns its body, in degrees. The head has [a yaw of its own](Self::set_head_yaw).
    #[inline]
    pub fn set_rotation(&mut self, yaw: f32, pitch: f32) -> Result<(), EntityError> {
        let angles = (Angle::from_degrees(yaw)?, Angle::from_degrees(pitch)?);
        self.entity.tracker.degrees = [yaw, pitch];
        self.set_pose(|tracker| &mut tracker.actual.yaw, angles.0);
        self.set_pose(|tracker| &mut tracker.actual.pitch, angles.1);
        Ok(())
    }

    /// Turns its head, in degrees.
    #[inline]
    pub fn set_head_yaw(&mut self, yaw: f32) -> Result<(), EntityError> {
        self.set_pose(
            |tracker| &mut tracker.actual.head_yaw,
            Angle::from_degrees(yaw)?,
        );
        Ok(())
    }

    /// Says whether it stands on something. A change sends its position in full.
    #[inline]
    pub fn set_on_ground(&mut self, on_ground: bool) {
        self.set_pose(|tracker| &mut tracker.actual.on_ground, on_ground);
    }

    /// Sets its velocity in blocks a tick, which is sent if its type's tracking says so.
    #[inline]
    pub fn set_velocity(&mut self, velocity: [f64; 3]) -> Result<(), EntityError> {
        Motion::check(velocity)?;
        self.set_pose(|tracker| &mut tracker.actual.velocity, velocity);
        Ok(())
    }

    /// Sets its velocity after a jump or a blast. The next tick sends it and the position, whatever
    /// the tracking.
    pub fn push(&mut self, velocity: [f64; 3]) -> Result<(), EntityError> {
        self.set_velocity(velocity)?;
        self.entity.tracker.is_pushed = true;
        self.entity.book_details(self.agenda);
        Ok(())
    }

    /// Sets its velocity after a hit. The next tick sends it, and to a player's own client too.
    pub fn knock_back(&mut self, velocity: [f64; 3]) -> Result<(), EntityError> {
        self.set_velocity(velocity)?;
        self.entity.tracker.is_knocked = true;
        self.entity.book_details(self.agenda);
        Ok(())
    }

    /// Has its next update give the position in full, unrounded.
    pub fn sync_position(&mut self) {
        self.set_pose(|tracker| &mut tracker.needs_sync, true);
    }

    /// Sets the number in its spawn whose meaning depends on the type, such as an arrow's owner.
    pub fn set_spawn_data(&mut self, data: i32) {
        self.entity.details.spawn_data = data;
    }

    /// Sets one tracked value. It must suit every protocol that the publisher serves.
    pub fn set(&mut self, slot: Slot, value: &Value<'_>) -> Result<(), EntityError> {
        self.check_value(slot, value)?;
        let outcome = self.entity.details.values.set(slot, value);
        self.after_setting(outcome.map(drop))
    }

    /// Sets every tracked value of a schema, or none of them.
    pub fn update(&mut self, values: &impl Schema<Family = Modern>) -> Result<(), EntityError> {
        self.update_at(Slot(0), values)
    }

    /// [`update`](Self::update), for a schema whose slots count from `first`.
    pub fn update_at<S: Schema<Family = Modern>>(
        &mut self,
        first: Slot,
        values: &S,
    ) -> Result<(), EntityError> {
        for field in S::FIELDS {
            let slot = Slot(first.0.saturating_add(field.slot.0));
            (values.get(field.slot)).map_or(Ok(()), |value| self.check_value(slot, &value))?;
        }
        let outcome = self.entity.details.values.update_at(first, values);
        self.after_setting(outcome)
    }

    /// Puts a stack in a slot, or [nothing](ItemStack::EMPTY). It must suit every protocol that the
    /// publisher serves and that has the slot: see [`ItemStack::or`].
    pub fn equip(&mut self, slot: EquipmentSlot, stack: &ItemStack<'_>) -> Result<(), EntityError> {
        slot.check(Protocol::LATEST)?;
        let equipment = &self.entity.details.equipment;
        let place = equipment.binary_search_by_key(&slot, |(held, _)| held.slot);
        if place.map_or(&ItemStack::EMPTY, |index| &equipment[index].0.stack) == stack {
            return Ok(());
        }
        self.check_each(|protocol| match slot.is_in(protocol) {
            true => stack.encoded_len_with(protocol),
            false => Ok(0),
        })?;
        let equipment = &mut self.entity.details.equipment;
        let new = (
            Equipped {
                slot,
                stack: stack.clone().into_owned(),
            },
            true,
        );
        match place {
            Ok(index) => equipment[index] = new,
            Err(index) => equipment.insert(index, new),
        }
        self.entity.book_details(self.agenda);
        Ok(())
    }

    /// Sends a message with the next tick, to those who see it and to a player's own client: an
    /// animation, say, or a mod's payload. `message` gives it for each protocol, or none.
    pub fn send<'m>(
        &mut self,
        message: impl Fn(Protocol) -> Option<Message<'m>>,
    ) -> Result<(), EntityError> {
        let message = Encoded::new(self.protocols, message)?;
        self.entity.details.queued.push(message);
        self.entity.book_details(self.agenda);
        Ok(())
    }

    /// [`send`](Self::send), and to each later viewer with the spawn: its attributes, say. It
    /// replaces the message that is kept under the same name. An entity keeps up to 256.
    pub fn keep<'m>(
        &mut self,
        name: &'static str,
        message: impl Fn(Protocol) -> Option<Message<'m>>,
    ) -> Result<(), EntityError> {
        let others = (self.entity.details.kept.iter()).filter(|kept| kept.0 != name);
        ErrorKind::ensure_at_most(others.count() + 1, MOST_KEPT, "kept messages")?;
        self.send(message)?;
        self.forget(name);
        let details = &mut self.entity.details;
        (details.kept).extend(details.queued.last().map(|message| (name, message.clone())));
        Ok(())
    }

    /// Stops sending a [kept](Self::keep) message to new viewers.
    pub fn forget(&mut self, name: &str) {
        self.entity.details.kept.retain(|kept| kept.0 != name);
    }

    #[inline]
    fn set_pose<T: PartialEq + Copy>(
        &mut self,
        part: impl Fn(&mut super::tracker::Tracker) -> &mut T,
        value: T,
    ) {
        if core::mem::replace(part(&mut self.entity.tracker), value) != value {
            self.entity.book_step(self.agenda);
        }
    }

    fn check_value(&self, slot: Slot, value: &Value<'_>) -> Result<(), EntityError> {
        if self.values().get(slot) == Some(value) {
            return Ok(());
        }
        self.check_sendable(slot, value)
    }

    pub(super) fn check_sendable(&self, slot: Slot, value: &Value<'_>) -> Result<(), EntityError> {
        self.check_each(|protocol| {
            let Some(index) = self.entity.details.numbering.index(slot, protocol) else {
                return Ok(0);
            };
            Entry {
                index,
                value: value.clone(),
            }
            .encoded_len_with(writer::sizing(protocol))
        })
    }

    /// `measure` gives a size on each protocol that is shown this entity.
    fn check_each(
        &self,
        measure: impl Fn(Protocol) -> Result<usize, Error>,
    ) -> Result<(), EntityError> {
        let numbering = &self.entity.details.numbering;
        let mut shown = self
            .protocols
            .iter()
            .filter(|&&protocol| numbering.id(protocol).is_some());
        shown.try_for_each(|&protocol| {
            let size = measure(protocol)
                .map_err(|error| EntityError::Unsendable(protocol, error.into()))?;
            Ok(ErrorKind::ensure_at_most(size, MAX_PUBLISHED, "bytes")?)
        })
    }

    fn after_setting(&mut self, outcome: Result<(), Refusal<Modern>>) -> Result<(), EntityError> {
        let entity = Some(self.entity.id);
        outcome.map_err(|refusal| Refusal { entity, ..refusal })?;
        if self.entity.details.values.has_changed() {
            self.entity.book_details(self.agenda);
        }
        Ok(())
    }
}

#[inline]
pub(super) fn check_position(position: [f64; 3]) -> Result<(), ErrorKind> {
    let is_within = position.iter().all(|axis| axis.abs() <= FURTHEST);
    ErrorKind::ensure(
        is_within,
        "a position is NaN, or more than 60,000,000 blocks out",
    )
}
