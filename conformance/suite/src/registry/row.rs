//! One codec, function or machine, behind JSON.

use std::sync::Arc;

use mobwire::modern;
use mobwire::wire::{Direction, Identifier};
use mobwire_vectors::Kind;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec::Codec;
use super::context::Context;
use super::json::{Json, from_json, to_json};
use super::machine::{self, Machine};
use super::refusal::Refusal;
use super::watch::{Era, Watch};
use crate::mods::Mods;

/// A codec, function or machine.
#[derive(Clone)]
pub struct Row {
    name: Arc<str>,
    role: Role,
    pub(super) routes: Vec<Route>,
    /// The mod files of its registry, which size their own data in any row's messages.
    pub(crate) mods: Option<Mods>,
    is_opaque: bool,
    watch: Option<fn() -> Box<dyn Watch>>,
}

#[derive(Clone)]
enum Role {
    Codec(Arc<Bind>),
    Function(Arc<Compute>, Normalize),
    Machine(Arc<InContext>, Arc<InContext>),
}

type Bind = dyn Fn(Context<'_>) -> Result<Codec, Refusal> + Send + Sync;
type Compute = dyn Fn(&str) -> Result<Json, Refusal> + Send + Sync;
type InContext = dyn Fn(Context<'_>, &str) -> Result<Json, Refusal> + Send + Sync;
type Normalize = fn(&str) -> Result<Json, Refusal>;

/// Where a codec's messages travel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// As the data of a custom payload.
    Channel(Era, Direction, Identifier<'static>),
    /// The same, on this path in any namespace: each mod that copies the message uses its own.
    Path(Era, Direction, &'static str),
    /// As the body of a packet of 1.20.1 and later.
    Packet(modern::Kind),
}

impl Row {
    /// A codec, which `bind` sets up for a context.
    pub fn codec(
        name: &str,
        bind: impl Fn(Context<'_>) -> Result<Codec, Refusal> + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, Role::Codec(Arc::new(bind)))
    }

    /// A function from a case's `input` to its `value`.
    pub fn function<I: DeserializeOwned, O: Serialize + DeserializeOwned>(
        name: &str,
        function: impl Fn(I) -> Result<O, Refusal> + Send + Sync + 'static,
    ) -> Self {
        let compute = move |input: &str| to_json(&function(from_json(input)?)?);
        Self::new(name, Role::Function(Arc::new(compute), normalize::<O>))
    }

    /// A state machine.
    pub fn machine<M: Machine + 'static>(name: &str) -> Self {
        Self::replaying(name, machine::run::<M>, |_, state| {
            normalize::<M::State>(state)
        })
    }

    /// A machine whose state has no Rust type.
    pub(crate) fn replaying(
        name: &str,
        replay: impl Fn(Context<'_>, &str) -> Result<Json, Refusal> + Send + Sync + 'static,
        normalize: impl Fn(Context<'_>, &str) -> Result<Json, Refusal> + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, Role::Machine(Arc::new(replay), Arc::new(normalize)))
    }

    fn new(name: &str, role: Role) -> Self {
        Self {
            name: name.into(),
            role,
            routes: Vec::new(),
            mods: None,
            is_opaque: false,
            watch: None,
        }
    }

    /// Adds a place where this codec's messages travel.
    pub fn on(mut self, route: Route) -> Self {
        self.routes.push(route);
        self
    }

    /// Says that this codec's messages are the bodies of a modern packet.
    pub fn in_packet(self, kind: modern::Kind) -> Self {
        self.on(Route::Packet(kind))
    }

    /// Says that this row carries other people's bytes unread. They must then come back as they
    /// are, even where they spell NBT.
    pub fn opaque(self) -> Self {
        Self {
            is_opaque: true,
            ..self
        }
    }

    /// Has the inspector run a `W` over each connection.
    pub fn watched<W: Watch + Default + 'static>(self) -> Self {
        Self {
            watch: Some(|| Box::new(W::default())),
            ..self
        }
    }

    /// A new one of the kind that [`watched`](Self::watched) named.
    pub fn watch(&self) -> Option<Box<dyn Watch>> {
        self.watch.map(|new| new())
    }

    /// The name that vector files and requests use, such as `beta/tracker`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether this is a codec, a function or a machine.
    pub fn kind(&self) -> Kind {
        match self.role {
            Role::Codec(_) => Kind::Codec,
            Role::Function(..) => Kind::Function,
            Role::Machine(..) => Kind::Machine,
        }
    }

    /// Where this codec's messages travel.
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// See [`opaque`](Self::opaque).
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// This codec, set up for `context`.
    pub fn bind(&self, context: Context<'_>) -> Result<Codec, Refusal> {
        match &self.role {
            Role::Codec(bind) => bind(self.inform(context)).map(|mut codec| {
                codec.is_opaque = self.is_opaque;
                codec
            }),
            _ => Err(self.is_not(Kind::Codec)),
        }
    }

    /// This function's value for the JSON `input`.
    pub fn compute(&self, input: &str) -> Result<Json, Refusal> {
        match &self.role {
            Role::Function(compute, _) => compute(input),
            _ => Err(self.is_not(Kind::Function)),
        }
    }

    /// The outcomes of a JSON array of `actions` on a new machine, as `[{"accepted", "state"}]`.
    pub fn replay(&self, context: Context<'_>, actions: &str) -> Result<Json, Refusal> {
        match &self.role {
            Role::Machine(replay, _) => replay(self.inform(context), actions),
            _ => Err(self.is_not(Kind::Machine)),
        }
    }

    /// Reads a value, or a machine's state, into the row's own types and writes it again. Two
    /// spellings of one value, such as `1.15` and `"0x3f933333"`, come out as the same text.
    pub fn normalize(&self, context: Context<'_>, json: &str) -> Result<Json, Refusal> {
        match &self.role {
            Role::Codec(_) => self.bind(context)?.normalize(json),
            Role::Function(_, normalize) => normalize(json),
            Role::Machine(_, normalize) => normalize(context, json),
        }
    }

    fn inform<'c>(&'c self, context: Context<'c>) -> Context<'c> {
        let mods = self.mods.as_ref();
        Context { mods, ..context }
    }

    fn is_not(&self, kind: Kind) -> Refusal {
        Refusal::Context(format!("{} is a {}, not a {kind}", self.name, self.kind()))
    }
}

fn normalize<T: Serialize + DeserializeOwned>(json: &str) -> Result<Json, Refusal> {
    to_json(&from_json::<T>(json)?)
}
