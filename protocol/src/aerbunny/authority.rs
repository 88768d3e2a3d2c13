//! A bunny on the server.

use super::glide::{Carrier, deflated};
use super::{Aerbunny, Jump, State};
use crate::beta::tracker::{EntityFlags, FloatBits};
use crate::retroapi::{EntityError, Publisher};
use crate::wire::EntityId;

/// The server's rules for one bunny that has been spawned in a [`Publisher`]. See the
/// [module](super) for an example.
///
/// The publisher knows who carries it, and sends `attach_entity` to the carrier as to every other
/// viewer.
#[derive(Clone, Debug, PartialEq)]
pub struct Authority {
    id: EntityId,
    puffiness: f32,
    /// Whose last message said that the key is down.
    jump_held_by: Option<EntityId>,
}

/// What the game has made of a bunny on this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    /// The engine's flags.
    pub flags: EntityFlags,
    /// Whether it stands on something.
    pub on_ground: bool,
    /// Whether it was picked up without coming to ride, and has not landed since.
    pub grabbed: bool,
    /// In blocks a tick, upwards.
    pub vertical_velocity: f64,
}

impl Authority {
    /// The rules for the entity `id`.
    pub const fn new(id: EntityId) -> Self {
        Self {
            id,
            puffiness: 0.0,
            jump_held_by: None,
        }
    }

    /// The bunny's entity.
    pub fn id(&self) -> EntityId {
        self.id
    }

    /// The player who carries it.
    pub fn carrier(&self, publisher: &Publisher) -> Option<EntityId> {
        publisher.vehicle(self.id)
    }

    /// Whether its carrier holds the jump key.
    pub fn is_jump_held(&self, publisher: &Publisher) -> bool {
        self.jump_held_by.is_some() && self.jump_held_by == self.carrier(publisher)
    }

    /// A player has clicked the bunny. Says whether it now rides that player. As in the game, it
    /// displaces whatever rode the player, and a second click puts it down.
    pub fn interact(
        &mut self,
        publisher: &mut Publisher,
        player: EntityId,
    ) -> Result<bool, EntityError> {
        let mounts = self.carrier(publisher) != Some(player);
        self.set_carrier(publisher, mounts.then_some(player))?;
        Ok(mounts)
    }

    /// Ends the ride, as when the carrier dies. A carrier who leaves the publisher needs no call.
    pub fn dismount(&mut self, publisher: &mut Publisher) -> Result<(), EntityError> {
        self.set_carrier(publisher, None)
    }

    /// Takes a jump message, and says whether it counts: only the carrier's does. The key stays as
    /// it is until the next message, or the end of the ride.
    pub fn receive_jump(&mut self, publisher: &Publisher, sender: EntityId, jump: Jump) -> bool {
        let counts = self.carrier(publisher) == Some(sender);
        if counts {
            self.jump_held_by = jump.jumping.then_some(sender);
        }
        counts
    }

    /// Runs the bunny's tick, before the publisher's: glides its carrier, lowers the puffiness and
    /// sets the tracked values. Says whether there was a boost.
    ///
    /// `carrier` is the player named by [`carrier`](Self::carrier); without one it is left alone.
    pub fn tick(
        &mut self,
        publisher: &mut Publisher,
        body: Body,
        carrier: Option<&mut Carrier>,
    ) -> Result<bool, EntityError> {
        let is_carried = self.carrier(publisher).is_some();
        let carrier = carrier.filter(|carrier| is_carried && !carrier.in_water);
        // On copies, so that a refusal below changes nothing.
        let (mut glided, mut puffiness) = (carrier.as_deref().copied(), self.puffiness);
        let is_boosted = (glided.as_mut())
            .is_some_and(|carrier| carrier.glide(self.is_jump_held(publisher), &mut puffiness));
        puffiness = deflated(puffiness);

        let mut state = State::empty();
        state.set(State::ON_GROUND, body.on_ground);
        state.set(State::RIDING_PLAYER, is_carried);
        state.set(State::GRABBED, body.grabbed);
        publisher.entity(self.id)?.update(&Aerbunny {
            flags: body.flags,
            state,
            puffiness: FloatBits::new(puffiness),
            vertical_velocity: FloatBits::new(body.vertical_velocity as f32),
        })?;

        self.puffiness = puffiness;
        if let Some((carrier, glided)) = carrier.zip(glided) {
            *carrier = glided;
        }
        Ok(is_boosted)
    }

    fn set_carrier(
        &mut self,
        publisher: &mut Publisher,
        carrier: Option<EntityId>,
    ) -> Result<(), EntityError> {
        publisher.entity(self.id)?.set_vehicle(carrier)?;
        self.jump_held_by = None;
        Ok(())
    }
}
