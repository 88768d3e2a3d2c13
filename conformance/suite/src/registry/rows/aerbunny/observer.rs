//! The machine `aerbunny/observer`.

use std::error::Error;

use mobwire::Decode;
use mobwire::aerbunny::{Aerbunny, Observer};
use mobwire::beta::{Clientbound, Dialect, packet::LoginResponse};
use mobwire::retroapi::Mirror;
use mobwire::wire::{Blob, Float, Text};
use serde::{Deserialize, Serialize};

use super::{BUNNY, Glider, PLAYER};
use crate::registry::{Context, Machine, Refusal};

pub(super) struct Observing {
    mirror: Mirror,
    bunny: Observer,
    state: State,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(super) enum Action {
    Receive(Blob<'static>),
    Tick {},
    Frame {},
    Predict { jumping: bool, carrier: Glider },
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    puffiness: Float,
    tilt: Float,
    bursts: u32,
    carrier: Option<Glider>,
    jumps: Vec<bool>,
}

impl Machine for Observing {
    type Action = Action;
    type State = State;

    fn new(_: Context<'_>) -> Result<Self, Refusal> {
        let mut mirror = Mirror::new(super::registry().map_err(Refusal::value)?);
        let login = LoginResponse {
            entity_id: PLAYER,
            username: Text::default(),
            seed: 0,
            dimension: 0,
        };
        mirror.apply(&login.into()).map_err(Refusal::value)?;
        Ok(Self {
            mirror,
            bunny: Observer::new(BUNNY),
            state: State::default(),
        })
    }

    fn apply(&mut self, action: Action) -> bool {
        self.try_apply(action).is_ok()
    }

    fn state(&self) -> State {
        State {
            puffiness: self.bunny.puffiness().into(),
            tilt: self.bunny.tilt().into(),
            ..self.state.clone()
        }
    }
}

impl Observing {
    fn try_apply(&mut self, action: Action) -> Result<(), Box<dyn Error>> {
        match action {
            Action::Receive(bytes) => {
                self.mirror
                    .apply(&Clientbound::decode_with(&bytes, Dialect::RetroApi)?)?;
            }
            Action::Tick {} => self.state.bursts += u32::from(self.bunny.tick(&self.synced()?)),
            Action::Frame {} => self.bunny.frame(&self.synced()?),
            Action::Predict {
                jumping,
                mut carrier,
            } => {
                let prediction =
                    carrier.lend(|lent| self.bunny.predict(&self.mirror, lent, jumping));
                let prediction = prediction.ok_or("the player does not carry the bunny")?;
                self.state.carrier = Some(carrier);
                self.state.bursts += u32::from(prediction.is_boosted);
                self.state.jumps.push(prediction.jump.jumping);
            }
        }
        Ok(())
    }

    fn synced(&self) -> Result<Aerbunny, Box<dyn Error>> {
        Ok(self
            .mirror
            .get(BUNNY)
            .ok_or("there is no bunny")?
            .values
            .read()?)
    }
}
