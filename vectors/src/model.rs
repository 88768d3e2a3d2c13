//! What a vector file holds, once it has been checked.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The cases of one file. Read one with [`str::parse`]; [`Display`](fmt::Display) writes it as
/// JSON, one case a line.
#[derive(Clone, Debug, PartialEq)]
pub struct VectorFile {
    /// What sort of thing the file tests.
    pub kind: Kind,
    /// The name of that codec, function or machine, such as `beta/tracker`.
    pub subject: String,
    /// Which program wrote or judged the cases, or that none did.
    pub origin: String,
    /// The values are only a part of the input, so nothing is encoded.
    pub decode_only: bool,
    /// The cases, in the file's order.
    pub cases: Vec<Case>,
}

/// The three sorts of thing that the suite tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Turns bytes into a value and back.
    Codec,
    /// Turns an input into a value.
    Function,
    /// Keeps state across actions.
    Machine,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One case.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Its name within its subject.
    pub id: String,
    /// The rule that it tests, in a sentence.
    pub about: Option<String>,
    /// What a decoder must know beyond the bytes: the case's own context, or else the file's.
    pub context: Option<Value>,
    /// What an implementation must do.
    pub test: Test,
}

/// What an implementation must do to pass a [`Case`].
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// Decode `bytes` to `value`, and encode `value` to `bytes` or `canonical`.
    Valid {
        /// The message.
        bytes: Vec<u8>,
        /// Its value. With none, what was decoded must encode back.
        value: Option<Value>,
        /// What the original writer produces, where that differs from `bytes`.
        canonical: Option<Vec<u8>>,
    },
    /// Refuse `bytes`.
    Invalid {
        /// What no reader accepts.
        bytes: Vec<u8>,
    },
    /// Accept or refuse `bytes`, but do not crash.
    Either {
        /// What the original reader takes only by dropping or altering data.
        bytes: Vec<u8>,
    },
    /// Refuse to encode `value`.
    Unencodable {
        /// What no reader would read back.
        value: Value,
    },
    /// Compute `value` from `input`.
    Compute {
        /// The function's argument.
        input: Value,
        /// Its result. With none, any result or a refusal passes.
        value: Option<Value>,
    },
    /// Take a new machine through `steps`.
    Replay {
        /// The actions, each with its outcome.
        steps: Vec<Step>,
    },
}

/// A case's `result`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expected {
    /// What real peers exchange.
    Valid,
    /// What a reader must refuse.
    Invalid,
    /// What may be accepted or refused.
    Either,
    /// What a writer must refuse.
    Unencodable,
}

impl Expected {
    /// Every result.
    pub const ALL: [Self; 4] = [Self::Valid, Self::Invalid, Self::Either, Self::Unencodable];
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Test {
    /// The `result`. A machine's case has none in its file: it is invalid if a step is refused.
    pub fn expected(&self) -> Expected {
        match self {
            Self::Valid { .. } | Self::Compute { value: Some(_), .. } => Expected::Valid,
            Self::Replay { steps } if steps.iter().all(|step| step.outcome.accepted) => {
                Expected::Valid
            }
            Self::Invalid { .. } | Self::Replay { .. } => Expected::Invalid,
            Self::Either { .. } | Self::Compute { value: None, .. } => Expected::Either,
            Self::Unencodable { .. } => Expected::Unencodable,
        }
    }

    /// The bytes to decode, if this is a test of decoding.
    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Valid { bytes, .. } | Self::Invalid { bytes } | Self::Either { bytes } => {
                Some(bytes)
            }
            Self::Unencodable { .. } | Self::Compute { .. } | Self::Replay { .. } => None,
        }
    }
}

/// An action on a machine, and what must come of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The action: `do` in the file.
    #[serde(rename = "do")]
    pub action: Value,
    /// What must come of it.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// What came of an action on a machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Whether the machine accepted the action.
    pub accepted: bool,
    /// The whole visible state after it.
    #[serde(deserialize_with = "Value::deserialize")]
    pub state: Value,
}
