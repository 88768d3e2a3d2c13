//! What the server sends about one host.

use alloc::{borrow::ToOwned, string::String};

use super::{AbilityState, EffectState, Morph, MorphState, VisualState};
use crate::modern::{CustomPayload, EntityError, EntityMut};
use crate::sync::Cadence;
use crate::wire::{EntityId, Tick};
use crate::{Encode, Error};

/// Decides when a host's state and abilities go out. Each message is for the host and for all who
/// track it. Nothing goes out while the host is no dragon.
#[derive(Clone, Debug)]
pub struct Publisher {
    host: EntityId,
    morph: Option<Morph>,
    state: Cadence<MorphState>,
    /// The names last sent.
    active: String,
    overlay: String,
}

impl Publisher {
    /// The ticks after which an unchanged state goes out again.
    pub const REPEAT: u32 = 20;

    /// One for a host that is not yet a dragon.
    pub const fn new(host: EntityId) -> Self {
        Self {
            host,
            morph: None,
            state: Cadence::on_change().repeated_after(Self::REPEAT),
            active: String::new(),
            overlay: String::new(),
        }
    }

    /// Follows a change of form. A new dragon has sent nothing and runs no ability.
    pub fn set_morph(&mut self, morph: Morph) {
        if self.morph.replace(morph) != Some(morph) {
            self.state.reset();
            self.active.clear();
            self.overlay.clear();
        }
    }

    /// Call it each tick. Gives the state if any bit of it has changed, or if the last went out
    /// [`REPEAT`](Self::REPEAT) ticks ago.
    #[must_use = "the state counts as sent"]
    pub fn publish(
        &mut self,
        now: Tick,
        visual: VisualState,
        effect: EffectState,
    ) -> Option<MorphState> {
        let morph = self.morph?;
        let state = MorphState {
            host: self.host,
            revision: morph.revision,
            form_type: morph.form_type?,
            visual,
            effect,
        };
        self.state.offer(now, state).then_some(state)
    }

    /// [`publish`](Self::publish), through the host's entity in a modern
    /// [`Publisher`](crate::modern::Publisher). That sends the state to the host and to all who track
    /// it, and keeps it for those who come later.
    pub fn publish_to(
        &mut self,
        host: &mut EntityMut<'_>,
        now: Tick,
        visual: VisualState,
        effect: EffectState,
    ) -> Result<(), EntityError> {
        const KEPT_AS: &str = "dragon morph";
        let Some(state) = self.publish(now, visual, effect) else {
            if self.for_new_tracker().is_none() {
                host.forget(KEPT_AS);
            }
            return Ok(());
        };
        let (channel, data) = (MorphState::CHANNEL, state.to_vec()?.into());
        let payload = CustomPayload { channel, data };
        host.keep(KEPT_AS, |_| Some(payload.clone().into()))
    }

    /// What a player who starts to track the host is sent at once. It gets no [`AbilityState`].
    pub fn for_new_tracker(&self) -> Option<&MorphState> {
        self.state.last()
    }

    /// Gives the names of the running abilities if either has changed. Empty means none. A name that
    /// could not be sent is an error, and changes nothing.
    pub fn publish_abilities<'a>(
        &mut self,
        active: &'a str,
        overlay: &'a str,
    ) -> Result<Option<AbilityState<'a>>, Error> {
        let has_changed = self.active != active || self.overlay != overlay;
        let dragon = self.morph.filter(|morph| morph.form_type.is_some());
        let Some(morph) = dragon.filter(|_| has_changed) else {
            return Ok(None);
        };
        let message = AbilityState {
            host: self.host,
            revision: morph.revision,
            active: active.into(),
            overlay: overlay.into(),
        };
        message.encoded_len()?;
        active.clone_into(&mut self.active);
        overlay.clone_into(&mut self.overlay);
        Ok(Some(message))
    }
}
