//! The one table of codecs, functions and machines, each behind JSON.
//!
//! It serves the runner, the adapter, `decode`, `encode` and the fuzz targets. A new codec,
//! function or machine is one line in its family's module under `rows/`.

mod codec;
mod context;
mod machine;
mod refusal;
mod rows;

use std::sync::LazyLock;

use mobwire_vectors::Kind;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use codec::{Codec, Field};
pub(crate) use codec::{Source, codec};
pub use context::Context;
pub use machine::Machine;
pub use refusal::Refusal;

/// A value as JSON text.
pub type Json = Box<RawValue>;

/// Every row, sorted by name.
pub fn rows() -> &'static [Row] {
    static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
        let mut rows = rows::all();
        rows.sort_by_key(|row| row.name);
        rows
    });
    &ROWS
}

/// The row of this kind and name.
pub fn find(kind: Kind, name: &str) -> Option<&'static Row> {
    rows()
        .iter()
        .find(|row| row.name == name && row.kind() == kind)
}

/// A codec, function or machine.
pub struct Row {
    name: &'static str,
    role: Role,
}

enum Role {
    Codec(Bind),
    Function {
        compute: Compute,
        normalize: Normalize,
    },
    Machine {
        replay: Replay,
        normalize: Normalize,
    },
}

type Bind = fn(Context<'_>) -> Result<Codec, Refusal>;
type Compute = Box<dyn Fn(&str) -> Result<Json, Refusal> + Send + Sync>;
type Replay = fn(Context<'_>, &str) -> Result<Json, Refusal>;
type Normalize = fn(&str) -> Result<Json, Refusal>;

impl Row {
    /// A codec, which `bind` sets up for a context.
    pub fn codec(name: &'static str, bind: Bind) -> Self {
        Self {
            name,
            role: Role::Codec(bind),
        }
    }

    /// A function from a case's `input` to its `value`.
    pub fn function<I, O>(name: &'static str, function: fn(I) -> Result<O, Refusal>) -> Self
    where
        I: DeserializeOwned + 'static,
        O: Serialize + DeserializeOwned + 'static,
    {
        let compute = Box::new(move |input: &str| to_json(&function(from_json(input)?)?));
        Self {
            name,
            role: Role::Function {
                compute,
                normalize: normalize::<O>,
            },
        }
    }

    /// A state machine.
    pub fn machine<M: Machine>(name: &'static str) -> Self {
        Self {
            name,
            role: Role::Machine {
                replay: machine::replay::<M>,
                normalize: normalize::<M::State>,
            },
        }
    }

    /// The name that vector files and requests use, such as `beta/tracker`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether this is a codec, a function or a machine.
    pub fn kind(&self) -> Kind {
        match self.role {
            Role::Codec(_) => Kind::Codec,
            Role::Function { .. } => Kind::Function,
            Role::Machine { .. } => Kind::Machine,
        }
    }

    /// This codec, set up for `context`.
    pub fn bind(&self, context: Context<'_>) -> Result<Codec, Refusal> {
        match &self.role {
            Role::Codec(bind) => bind(context),
            _ => Err(self.is_not(Kind::Codec)),
        }
    }

    /// This function's value for the JSON `input`.
    pub fn compute(&self, input: &str) -> Result<Json, Refusal> {
        match &self.role {
            Role::Function { compute, .. } => compute(input),
            _ => Err(self.is_not(Kind::Function)),
        }
    }

    /// The outcomes of a JSON array of `actions` on a new machine, as `[{"accepted", "state"}]`.
    pub fn replay(&self, context: Context<'_>, actions: &str) -> Result<Json, Refusal> {
        match &self.role {
            Role::Machine { replay, .. } => replay(context, actions),
            _ => Err(self.is_not(Kind::Machine)),
        }
    }

    /// Reads a value, or a machine's state, into the row's own types and writes it again. Two
    /// spellings of one value, such as `1.15` and `"0x3f933333"`, come out as the same text.
    pub fn normalize(&self, context: Context<'_>, json: &str) -> Result<Json, Refusal> {
        match &self.role {
            Role::Codec(bind) => bind(context)?.normalize(json),
            Role::Function { normalize, .. } | Role::Machine { normalize, .. } => normalize(json),
        }
    }

    fn is_not(&self, kind: Kind) -> Refusal {
        Refusal::Context(format!("{} is a {}, not a {kind}", self.name, self.kind()))
    }
}

fn normalize<T: Serialize + DeserializeOwned>(json: &str) -> Result<Json, Refusal> {
    to_json(&from_json::<T>(json)?)
}

fn to_json(value: &impl Serialize) -> Result<Json, Refusal> {
    serde_json::value::to_raw_value(value).map_err(Refusal::value)
}

fn from_json<'de, T: Deserialize<'de>>(json: &'de str) -> Result<T, Refusal> {
    // Tracking the path allocates for every key, so only a refused value is read that way.
    serde_json::from_str(json).map_err(|error| {
        match serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(
            json,
        )) {
            Err(located) => Refusal::value(located),
            Ok(_) => Refusal::value(error),
        }
    })
}
