//! Both ends of the dragon morph bridge, under a morph that keeps changing.

use std::fmt::Display;

use mobwire::dragons::{
    AbilityUse, Controls, FormType, InputState, KeyAction, Morph, MorphState, Muzzle, NoAbilities,
    Receiver, Replica, Revision, Role, Serverbound,
};
use mobwire::wire::{EntityId, Float};
use mobwire::{Decode, Encode};

use super::{Pair, transact};
use crate::invariants::is_accepted;
use crate::mutate::Dice;

const HOST: EntityId = EntityId(0);

/// The next revision, in one of two forms.
fn next_morph(morph: Morph, dice: &mut Dice<'_>) -> Morph {
    Morph::dragon(
        Revision(morph.revision.0 + 1),
        FormType(dice.below(2) as i32),
    )
}

/// The revision of `morph`, or one beside it.
fn near(morph: Morph, dice: &mut Dice<'_>) -> Revision {
    Revision(morph.revision.0 + dice.pick(&[0, 0, 1, -1]))
}

pub(super) struct Client {
    replica: Replica,
    role: Role,
    morph: Morph,
    /// The state that is shown, and the one that waits.
    model: [Option<MorphState>; 2],
}

impl Pair for Client {
    fn new(dice: &mut Dice<'_>) -> Self {
        let role = *dice.pick(&[Role::Observer, Role::Owner]);
        let (mut replica, morph) = (Replica::new(HOST, role), Morph::other(Revision(0)));
        replica.set_morph(morph, &mut NoAbilities);
        Self {
            replica,
            role,
            morph,
            model: [None; 2],
        }
    }

    fn update(&mut self, dice: &mut Dice<'_>) -> Option<Vec<u8>> {
        if dice.one_in(4) {
            self.morph = next_morph(self.morph, dice);
            self.replica.set_morph(self.morph, &mut NoAbilities);
            let [_, waiting] = self.model;
            self.model = [
                waiting.filter(|state| state.morph() == self.morph),
                waiting.filter(|state| state.revision > self.morph.revision),
            ];
        }
        let (revision, form_type) = (near(self.morph, dice), FormType(dice.below(2) as i32));
        MorphState {
            host: HOST,
            revision,
            form_type,
            ..dice.maybe()?
        }
        .to_vec()
        .ok()
    }

    fn receive(&mut self, bytes: &[u8]) -> (bool, bool) {
        let Ok(state) = MorphState::decode(bytes) else {
            return (false, false);
        };
        let modelled = transact(&mut self.model, |model| {
            let is_early = state.revision > self.morph.revision;
            model[usize::from(is_early)] = Some(state);
            (state.host == HOST && (is_early || state.morph() == self.morph)).then_some(())
        });
        (is_accepted(&self.replica.receive_state(&state)), modelled)
    }

    fn assert_agree(&self, case: &dyn Display) {
        let [shown, waiting] = self.model;
        let visual = shown
            .filter(|_| self.role == Role::Observer)
            .map(|state| state.visual);
        let effect = shown.map(|state| state.effect).unwrap_or_default();
        let replica = &self.replica;
        assert_eq!(
            (replica.visual(), replica.effect(), replica.waiting()),
            (visual.as_ref(), &effect, waiting.as_ref()),
            "{case}"
        );
    }
}

/// An update is a byte that stands for the channel, and the data.
pub(super) struct Server {
    receiver: Receiver,
    morph: Morph,
    is_active: bool,
    model: (Option<[f32; 3]>, Controls),
}

impl Pair for Server {
    fn new(_: &mut Dice<'_>) -> Self {
        let morph = Morph::other(Revision(0));
        Self {
            receiver: Receiver::default(),
            morph,
            is_active: false,
            model: Default::default(),
        }
    }

    fn update(&mut self, dice: &mut Dice<'_>) -> Option<Vec<u8>> {
        if dice.one_in(8) {
            (self.morph, self.is_active) = (next_morph(self.morph, dice), !dice.one_in(4));
            self.receiver.set_morph(self.morph);
            self.receiver.set_active(self.is_active);
            self.model = Default::default();
        }
        let mut bytes = vec![dice.below(3) as u8];
        let message = match bytes[0] {
            0 => {
                let [x, y, z] = dice
                    .any::<[i8; 3]>()
                    .map(|quarters| Float(f32::from(quarters) / 4.0));
                Serverbound::Muzzle(Muzzle {
                    revision: near(self.morph, dice),
                    x,
                    y,
                    z,
                })
            }
            1 => Serverbound::AbilityUse(dice.maybe()?),
            _ => Serverbound::InputState(dice.any()),
        };
        message.encode(&mut bytes).ok().map(|()| bytes)
    }

    fn receive(&mut self, bytes: &[u8]) -> (bool, bool) {
        let channels = [Muzzle::CHANNEL, AbilityUse::CHANNEL, InputState::CHANNEL];
        let opened = bytes.split_first().and_then(|(&channel, data)| {
            Serverbound::open(channels.get(usize::from(channel))?, data).ok()?
        });
        let Some(message) = opened else {
            return (false, false);
        };
        let modelled = transact(&mut self.model, |(muzzle, controls)| {
            let is_believed = match &message {
                Serverbound::Muzzle(report) => {
                    let squares = muzzle
                        .insert(report.offset())
                        .map(|axis| f64::from(axis).powi(2));
                    let is_current =
                        self.morph.form_type.is_some() && report.revision == self.morph.revision;
                    is_current && squares.iter().sum::<f64>() <= 32.0 * 32.0
                }
                Serverbound::AbilityUse(key) => {
                    controls.record(key);
                    key.action == KeyAction::Release
                        || key.action == KeyAction::Press && self.is_active
                }
                Serverbound::InputState(input) => {
                    controls.input = *input;
                    self.is_active
                }
            };
            is_believed.then_some(())
        });
        (is_accepted(&self.receiver.receive(&message)), modelled)
    }

    fn assert_agree(&self, case: &dyn Display) {
        assert_eq!(
            (self.receiver.muzzle(), self.receiver.controls()),
            self.model,
            "{case}"
        );
    }
}
