//! What the server believes of one host's client.

use super::{Controls, KeyAction, Morph, MuzzleBound, Refusal, Serverbound};

/// The muzzle and the keys of one host, as far as its client may be believed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Receiver {
    bound: MuzzleBound,
    morph: Option<Morph>,
    is_active: bool,
    muzzle: Option<[f32; 3]>,
    controls: Controls,
}

impl Receiver {
    /// One for a host that has not morphed.
    pub fn new(bound: MuzzleBound) -> Self {
        Self {
            bound,
            ..Self::default()
        }
    }

    /// Follows a change of form, which forgets the muzzle and lets go of every key.
    pub fn set_morph(&mut self, morph: Morph) {
        if self.morph.replace(morph) != Some(morph) {
            self.muzzle = None;
            self.controls = Controls::default();
        }
    }

    /// Says whether the morph is in its active phase: fully formed, and not yet changing back.
    /// Leaving it lets go of every key, since the client can no longer say that it has.
    pub fn set_active(&mut self, is_active: bool) {
        self.is_active = is_active;
        if !is_active {
            self.controls = Controls::default();
        }
    }

    /// Takes a message from the host's client. Start or stop an ability only if its key passes.
    pub fn receive(&mut self, message: &Serverbound) -> Result<(), Refusal> {
        self.check(message)?;
        match message {
            Serverbound::Muzzle(muzzle) => self.muzzle = Some(muzzle.offset()),
            Serverbound::AbilityUse(key) => self.controls.record(key),
            Serverbound::InputState(input) => self.controls.input = *input,
        }
        Ok(())
    }

    fn check(&self, message: &Serverbound) -> Result<(), Refusal> {
        match message {
            Serverbound::Muzzle(muzzle) => {
                Refusal::ensure_current(self.morph, muzzle.revision)?;
                self.bound.check(muzzle.offset())
            }
            Serverbound::AbilityUse(key) if key.action == KeyAction::Release => Ok(()),
            Serverbound::AbilityUse(key) if key.action == KeyAction::Repeat => Err(Refusal::Repeat),
            _ if self.is_active => Ok(()),
            _ => Err(Refusal::NotActive),
        }
    }

    /// The last offset reported for this morph, however long ago.
    pub fn muzzle(&self) -> Option<[f32; 3]> {
        self.muzzle
    }

    /// The keys that are down.
    pub fn controls(&self) -> Controls {
        self.controls
    }
}
