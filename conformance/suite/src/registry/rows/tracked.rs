//! The store and the replica of tracked values, for any family.

use mobwire::sync::{Family, Replica, Store};
use mobwire::wire::Blob;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::registry::{Context, Machine, Refusal};

/// How a family's lists stand on the wire.
pub(super) trait Lists: Sized {
    type Family: Family<Entry<'static>: Serialize + DeserializeOwned>;

    fn new(context: Context<'_>) -> Result<Self, Refusal>;

    /// Decodes `bytes` and applies them. Says whether both steps passed.
    fn receive(&self, replica: &mut Replica<Self::Family>, bytes: &[u8]) -> bool;
}

type Entry<L> = <<L as Lists>::Family as Family>::Entry<'static>;

/// A store with the slots and defaults of the context's `declared`.
fn declared<L: Lists>(context: Context<'_>) -> Result<Store<L::Family>, Refusal> {
    let mut store = Store::new();
    for entry in context
        .optional::<Vec<Entry<L>>>("declared")?
        .unwrap_or_default()
    {
        let (slot, default) = L::Family::parts(&entry);
        let declared = store.declare(slot, default);
        declared.map_err(|refusal| Refusal::Context(format!("context.declared: {refusal}")))?;
    }
    Ok(store)
}

pub(super) struct Observer<L: Lists> {
    lists: L,
    replica: Replica<L::Family>,
}

/// The one action of a replica that only listens.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Receive {
    Receive(Blob<'static>),
}

impl<L: Lists> Machine for Observer<L> {
    type Action = Receive;
    type State = Vec<Entry<L>>;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            lists: L::new(context)?,
            replica: declared::<L>(context)?.values().clone(),
        })
    }

    fn apply(&mut self, Receive::Receive(bytes): Receive) -> bool {
        self.lists.receive(&mut self.replica, &bytes)
    }

    fn state(&self) -> Self::State {
        self.replica.entries().to_vec()
    }
}

pub(super) struct Authority<L: Lists> {
    store: Store<L::Family>,
    sent: Option<Vec<Entry<L>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StoreAction<E> {
    Declare(E),
    Set(E),
    Send(Selection),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Selection {
    All,
    Changed,
    NonDefault,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoreState<E> {
    values: Vec<E>,
    has_changed: bool,
    sent: Option<Vec<E>>,
}

impl<L: Lists> Machine for Authority<L> {
    type Action = StoreAction<Entry<L>>;
    type State = StoreState<Entry<L>>;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            store: declared::<L>(context)?,
            sent: None,
        })
    }

    fn apply(&mut self, action: Self::Action) -> bool {
        self.sent = None;
        match &action {
            StoreAction::Declare(entry) => {
                let (slot, default) = L::Family::parts(entry);
                return self.store.declare(slot, default).is_ok();
            }
            StoreAction::Set(entry) => {
                let (slot, value) = L::Family::parts(entry);
                return self.store.set(slot, value).is_ok();
            }
            StoreAction::Send(Selection::All) => self.sent = Some(self.store.all().to_vec()),
            StoreAction::Send(Selection::Changed) => {
                let sent = (self.store).send_changed(|entries| Ok::<_, ()>(entries.to_vec()));
                self.sent = sent.ok();
            }
            StoreAction::Send(Selection::NonDefault) => {
                self.sent = Some(self.store.non_default().cloned().collect())
            }
        }
        true
    }

    fn state(&self) -> Self::State {
        StoreState {
            values: self.store.all().to_vec(),
            has_changed: self.store.has_changed(),
            sent: self.sent.clone(),
        }
    }
}
