//! A client's two machines.

use mobwire::dragons::{
    Abilities, Clientbound, Controls, EffectState, Layer, Morph, MuzzleReporter, Replica, Revision,
    Running, VisualState,
};
use mobwire::modern::CustomPayload;
use mobwire::wire::{Blob, Float, Tick};
use serde::{Deserialize, Serialize};

use super::{muzzle_bound, sent, server::Sent};
use crate::registry::{Context, Machine, Refusal};

pub(super) struct Showing {
    replica: Replica,
    game: Game,
}

/// Stands in for the game: an ability runs until a step or the replica ends it.
#[derive(Default)]
struct Game([Option<Ability>; 2]);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ability {
    name: String,
    registered: bool,
    ticks_left: Option<u32>,
}

impl Abilities for Game {
    fn running(&self, layer: Layer) -> Option<Running<'_>> {
        self.0[layer as usize].as_ref().map(|ability| Running {
            name: &ability.name,
            is_registered: ability.registered,
            ticks_left: ability.ticks_left,
        })
    }

    fn end(&mut self, layer: Layer) {
        self.0[layer as usize] = None;
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum ReplicaAction {
    Morph(Morph),
    Detach {},
    Receive(CustomPayload<'static>),
    Run {
        layer: Layer,
        ability: Option<Ability>,
    },
    Hold(Controls),
    Tick(u8),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Shown {
    morph: Option<Morph>,
    visual: Option<VisualState>,
    effect: EffectState,
    waiting: Option<Revision>,
    active: Option<ShownAbility>,
    overlay: Option<ShownAbility>,
    controls: Controls,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ShownAbility {
    name: String,
    wait: Option<u32>,
}

impl Machine for Showing {
    type Action = ReplicaAction;
    type State = Shown;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            replica: Replica::new(context.required("host")?, context.required("role")?),
            game: Game::default(),
        })
    }

    fn apply(&mut self, action: ReplicaAction) -> bool {
        let Self { replica, game } = self;
        match action {
            ReplicaAction::Morph(morph) => replica.set_morph(morph, game),
            ReplicaAction::Detach {} => replica.detach(game),
            ReplicaAction::Run { layer, ability } => game.0[layer as usize] = ability,
            ReplicaAction::Hold(controls) => *replica.controls_mut() = controls,
            ReplicaAction::Tick(count) => (0..count).for_each(|_| replica.tick(game)),
            ReplicaAction::Receive(CustomPayload { channel, data }) => {
                return match Clientbound::open(&channel, &data) {
                    Ok(Some(Clientbound::MorphState(state))) => {
                        replica.receive_state(&state).is_ok()
                    }
                    Ok(Some(Clientbound::AbilityState(names))) => {
                        replica.receive_abilities(&names, game).is_ok()
                    }
                    Ok(None) | Err(_) => false,
                };
            }
        }
        true
    }

    fn state(&self) -> Shown {
        let [active, overlay] = Layer::ALL.map(|layer| {
            self.game.running(layer).map(|ability| ShownAbility {
                name: ability.name.into(),
                wait: self.replica.wait(layer),
            })
        });
        Shown {
            morph: self.replica.morph(),
            visual: self.replica.visual().copied(),
            effect: *self.replica.effect(),
            waiting: self.replica.waiting().map(|state| state.revision),
            active,
            overlay,
            controls: self.replica.controls(),
        }
    }
}

pub(super) struct Reporting {
    reporter: MuzzleReporter,
    sent: Option<Blob<'static>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum ReporterAction {
    Sample {
        now: Tick,
        revision: Revision,
        offset: Option<[Float; 3]>,
    },
}

impl Machine for Reporting {
    type Action = ReporterAction;
    type State = Sent;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            reporter: MuzzleReporter::new(muzzle_bound(context)?),
            sent: None,
        })
    }

    fn apply(&mut self, action: ReporterAction) -> bool {
        let ReporterAction::Sample {
            now,
            revision,
            offset,
        } = action;
        let offset = offset.map(|offset| offset.map(f32::from));
        let report = self.reporter.sample(now, revision, offset);
        self.sent = sent(report.unwrap_or_default());
        report.is_ok()
    }

    fn state(&self) -> Sent {
        Sent {
            sent: self.sent.clone(),
        }
    }
}
