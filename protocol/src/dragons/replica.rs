//! A client's copy of one host's dragon.

use super::correction::Correction;
use super::{
    Abilities, AbilityState, Controls, EffectState, Layer, Morph, MorphState, Refusal, VisualState,
};
use crate::{IntoOwned, wire::EntityId};

/// Whose dragon a [`Replica`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Role {
    /// The client's own. It moves the dragon itself, and takes only the [`EffectState`].
    Owner,
    /// Another player's.
    Observer,
}

/// What became of an accepted [`MorphState`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Received {
    /// It is shown.
    Applied,
    /// It is about a morph that the client has not heard of yet, and waits for that.
    Waiting,
}

/// What a client believes of one host's dragon. A refused message changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replica {
    host: EntityId,
    role: Role,
    morph: Option<Morph>,
    visual: Option<VisualState>,
    effect: EffectState,
    waiting: Option<MorphState>,
    /// In the order of [`Layer::ALL`].
    corrections: [Correction; 2],
    controls: Controls,
}

impl Replica {
    /// One that has not heard of the host's morph.
    pub fn new(host: EntityId, role: Role) -> Self {
        Self {
            host,
            role,
            morph: None,
            visual: None,
            effect: EffectState::default(),
            waiting: None,
            corrections: Layer::ALL.map(Correction::new),
            controls: Controls::default(),
        }
    }

    /// Follows a change of form. The old dragon is [detached](Self::detach), and a new one starts
    /// blank, or from the state that was waiting for it.
    pub fn set_morph(&mut self, morph: Morph, abilities: &mut impl Abilities) {
        if self.morph == Some(morph) {
            return;
        }
        self.detach(abilities);
        self.morph = Some(morph);
        if morph.form_type.is_some() {
            self.effect = EffectState::default();
        }
        let overtaken = self
            .waiting
            .take_if(|state| state.revision <= morph.revision);
        if let Some(state) = overtaken.filter(|state| state.morph() == morph) {
            self.show(&state);
        }
    }

    /// Takes the dragon off its host, if there is one. Its abilities end, every key is let go, and the
    /// breath and storm flags are cleared, whether or not this client saw them start.
    pub fn detach(&mut self, abilities: &mut impl Abilities) {
        let worn = self.morph.as_mut().and_then(|morph| morph.form_type.take());
        if worn.is_none() {
            return;
        }
        for correction in &mut self.corrections {
            correction.end_now(abilities);
        }
        self.controls = Controls::default();
        self.visual = None;
        self.effect = EffectState {
            breathing: false,
            storm_air_cast: false,
            storm_aura: false,
            ..self.effect
        };
    }

    /// Shows a state of the current morph. One of a later morph waits for it, in place of any that
    /// was waiting.
    pub fn receive_state(&mut self, state: &MorphState) -> Result<Received, Refusal> {
        self.ensure_host(state.host)?;
        if self
            .morph
            .is_none_or(|morph| state.revision > morph.revision)
        {
            self.waiting = Some(*state);
            return Ok(Received::Waiting);
        }
        Refusal::ensure_current(self.morph, state.revision)?;
        if self.morph != Some(state.morph()) {
            return Err(Refusal::OtherForm);
        }
        self.show(state);
        Ok(Received::Applied)
    }

    /// Deals with each registered ability that the server is not running. One with over 40 ticks
    /// left, or no end, is ended now. Any other gets its remaining ticks and 10 more.
    ///
    /// A message about any but the current morph is refused, and never waits.
    pub fn receive_abilities(
        &mut self,
        message: &AbilityState<'_>,
        abilities: &mut impl Abilities,
    ) -> Result<(), Refusal> {
        self.ensure_host(message.host)?;
        Refusal::ensure_current(self.morph, message.revision)?;
        for (correction, layer) in self.corrections.iter_mut().zip(Layer::ALL) {
            correction.compare(message.name(layer), abilities);
        }
        Ok(())
    }

    /// Call it each tick, after the abilities' own. It ends those whose [wait](Self::wait) runs out.
    pub fn tick(&mut self, abilities: &mut impl Abilities) {
        for correction in &mut self.corrections {
            correction.tick(abilities);
        }
    }

    /// The host's form, once the client has heard of it.
    pub fn morph(&self) -> Option<Morph> {
        self.morph
    }

    /// The dragon's movement, once it has come. An owner never has it.
    pub fn visual(&self) -> Option<&VisualState> {
        self.visual.as_ref()
    }

    /// The dragon's breath and storm.
    pub fn effect(&self) -> &EffectState {
        &self.effect
    }

    /// The state that waits for a later morph.
    pub fn waiting(&self) -> Option<&MorphState> {
        self.waiting.as_ref()
    }

    /// The ticks until the stray ability on `layer` is ended, if there is one.
    pub fn wait(&self, layer: Layer) -> Option<u32> {
        self.corrections[layer as usize].wait()
    }

    /// The keys that an owner holds.
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// Where an owner notes its keys, so that a detach lets go of them.
    pub fn controls_mut(&mut self) -> &mut Controls {
        &mut self.controls
    }

    fn show(&mut self, state: &MorphState) {
        self.visual = (self.role == Role::Observer).then_some(state.visual);
        self.effect = state.effect;
    }

    fn ensure_host(&self, found: EntityId) -> Result<(), Refusal> {
        if found == self.host {
            return Ok(());
        }
        Err(Refusal::OtherHost {
            found,
            expected: self.host,
        })
    }
}
