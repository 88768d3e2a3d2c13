//! The server's two machines.

use mobwire::dragons::{
    Controls, EffectState, Morph, Publisher, Receiver, Serverbound, VisualState,
};
use mobwire::modern::CustomPayload;
use mobwire::wire::{Blob, Float, Tick};
use serde::{Deserialize, Serialize};

use super::{muzzle_bound, sent};
use crate::registry::{Context, Machine, Refusal};

pub(super) struct Publishing {
    publisher: Publisher,
    sent: Option<Blob<'static>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum PublisherAction {
    Morph(Morph),
    Publish {
        now: Tick,
        visual: VisualState,
        effect: EffectState,
    },
    Track {},
    Abilities {
        active: String,
        overlay: String,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sent {
    pub(super) sent: Option<Blob<'static>>,
}

impl Machine for Publishing {
    type Action = PublisherAction;
    type State = Sent;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            publisher: Publisher::new(context.required("host")?),
            sent: None,
        })
    }

    fn apply(&mut self, action: PublisherAction) -> bool {
        self.sent = None;
        match action {
            PublisherAction::Morph(morph) => self.publisher.set_morph(morph),
            PublisherAction::Publish {
                now,
                visual,
                effect,
            } => self.sent = sent(self.publisher.publish(now, visual, effect)),
            PublisherAction::Track {} => {
                self.sent = sent(self.publisher.for_new_tracker().copied());
            }
            PublisherAction::Abilities { active, overlay } => {
                let Ok(message) = self.publisher.publish_abilities(&active, &overlay) else {
                    return false;
                };
                self.sent = sent(message);
            }
        }
        true
    }

    fn state(&self) -> Sent {
        Sent {
            sent: self.sent.clone(),
        }
    }
}

pub(super) struct Receiving(Receiver);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ReceiverAction {
    Morph(Morph),
    Active(bool),
    Receive(CustomPayload<'static>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Believed {
    muzzle: Option<[Float; 3]>,
    controls: Controls,
}

impl Machine for Receiving {
    type Action = ReceiverAction;
    type State = Believed;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self(Receiver::new(muzzle_bound(context)?)))
    }

    fn apply(&mut self, action: ReceiverAction) -> bool {
        match action {
            ReceiverAction::Morph(morph) => self.0.set_morph(morph),
            ReceiverAction::Active(is_active) => self.0.set_active(is_active),
            ReceiverAction::Receive(CustomPayload { channel, data }) => {
                let message = Serverbound::open(&channel, &data).ok().flatten();
                return message.is_some_and(|message| self.0.receive(&message).is_ok());
            }
        }
        true
    }

    fn state(&self) -> Believed {
        Believed {
            muzzle: self.0.muzzle().map(|offset| offset.map(Float)),
            controls: self.0.controls(),
        }
    }
}
