//! Both ends of an EnderFall block.

use std::collections::BTreeMap;

use mobwire::enderfall::{
    Contents, Playing, Published, Publisher, Replica, ShownStack, Snapshot, Storage, Tank,
};
use mobwire::wire::nbt::Root;
use mobwire::wire::{Blob, Slot, Tick};
use serde::{Deserialize, Serialize};

use super::super::tracked::Receive;
use super::{root, spec};
use crate::registry::{Context, Machine, Refusal};

pub(super) struct Client {
    replica: Replica,
    /// Stands for an item decoder that fails.
    refused_stacks: Vec<Blob<'static>>,
}

impl Machine for Client {
    type Action = Receive;
    type State = Option<Snapshot<'static>>;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            replica: Replica::new(spec(context)?, root(context)?),
            refused_stacks: context.optional("refused_stacks")?.unwrap_or_default(),
        })
    }

    fn apply(&mut self, Receive::Receive(tag): Receive) -> bool {
        let decode = |_, stack: &[u8]| {
            if self.refused_stacks.contains(&stack.into()) {
                Err(())
            } else {
                Ok(())
            }
        };
        self.replica.receive_with(&tag, decode).is_ok()
    }

    fn state(&self) -> Self::State {
        self.replica.snapshot().map(Snapshot::into_owned)
    }
}

pub(super) struct Server {
    publisher: Publisher,
    root: Root,
    block: Block,
    /// What the last action did.
    outcome: Outcome,
}

#[derive(Default)]
struct Block {
    /// `None` is a stack that cannot be encoded.
    stacks: BTreeMap<Slot, Option<Blob<'static>>>,
    tanks: BTreeMap<String, Option<Contents<'static>>>,
}

impl Storage for Block {
    type Error = ();

    fn write_stack(&self, slot: Slot, out: &mut Vec<u8>) -> Result<(), ()> {
        if let Some(stack) = self.stacks.get(&slot) {
            out.extend_from_slice(stack.as_ref().ok_or(())?);
        }
        Ok(())
    }

    fn tank(&self, name: &str) -> Option<Contents<'_>> {
        self.tanks.get(name)?.clone()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    SetStack(ShownStack<'static>),
    SetUnencodableStack { slot: Slot },
    SetTank(Tank<'static>),
    Play { name: String, tick: Tick },
    Stop { tick: Tick },
    OpenMenu { tick: Tick },
    CloseMenu { tick: Tick },
    Publish {},
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Outcome {
    notified: bool,
    sent: Option<Blob<'static>>,
    reported: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    animation: Option<Playing<'static>>,
    viewers: usize,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Deserialize)]
struct Menu {
    opening: String,
    closing: String,
}

impl Machine for Server {
    type Action = Action;
    type State = State;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        let mut publisher = Publisher::new(spec(context)?);
        if let Some(Menu { opening, closing }) = context.optional("menu")? {
            let named = publisher
                .controller_mut()
                .set_menu_animations(&opening, &closing);
            named.map_err(|kind| Refusal::Context(format!("context.menu: {kind}")))?;
        }
        Ok(Self {
            publisher,
            root: root(context)?,
            block: Block::default(),
            outcome: Outcome::default(),
        })
    }

    fn apply(&mut self, action: Action) -> bool {
        self.outcome = Outcome::default();
        let (block, controller) = (&mut self.block, self.publisher.controller_mut());
        let notified = match action {
            Action::Play { name, tick } => controller.play(&name, tick),
            Action::Stop { tick } => controller.stop(tick),
            Action::OpenMenu { tick } => controller.open_menu(tick),
            Action::CloseMenu { tick } => controller.close_menu(tick),
            Action::SetStack(ShownStack { slot, stack }) => {
                block.stacks.insert(slot, Some(stack));
                Ok(false)
            }
            Action::SetUnencodableStack { slot } => {
                block.stacks.insert(slot, None);
                Ok(false)
            }
            Action::SetTank(Tank { name, contents }) => {
                block.tanks.insert(name.into(), contents);
                Ok(false)
            }
            Action::Publish {} => {
                let mut tag = Vec::new();
                let published = self.publisher.publish(block, self.root, &mut tag);
                self.outcome.reported = matches!(published, Published::Blanked(_));
                self.outcome.sent = Some(tag.into());
                Ok(false)
            }
        };
        self.outcome.notified = notified == Ok(true);
        notified.is_ok()
    }

    fn state(&self) -> State {
        let controller = self.publisher.controller();
        State {
            animation: controller.animation().0.map(Playing::into_owned),
            viewers: controller.viewers(),
            outcome: self.outcome.clone(),
        }
    }
}
