//! What came of one case.

use std::fmt::{self, Display};

use serde::Serialize;

/// What came of one case.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// It passed.
    Pass,
    /// Not implemented, for this reason.
    Skip(String),
    /// It failed.
    Fail(Failure),
}

impl Verdict {
    /// Whether the case was put to the implementation at all.
    pub(super) fn was_run(&self) -> bool {
        self.failure()
            .is_none_or(|failure| failure.cause != Cause::NotRun)
    }

    /// Why it failed, if it did.
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Fail(failure) => Some(failure),
            Self::Pass | Self::Skip(_) => None,
        }
    }
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Self {
        Self::Fail(failure)
    }
}

/// Why a case failed.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    /// The sort of fault.
    pub cause: Cause,
    /// The fault, in words.
    pub message: String,
    /// Where the reply departs from the case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Box<Difference>>,
    /// The end of what the adapter wrote to standard error during the case.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

impl Failure {
    pub(crate) fn new(cause: Cause, message: impl Display) -> Self {
        Self {
            cause,
            message: message.to_string(),
            difference: None,
            stderr: String::new(),
        }
    }

    pub(crate) fn with(self, difference: Option<Difference>) -> Self {
        Self {
            difference: difference.map(Box::new),
            ..self
        }
    }
}

/// The failure on one line.
impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match self.difference.as_deref() {
            Some(Difference {
                at,
                expected,
                actual,
            }) => write!(f, "; at {at}: expected {expected}, actual {actual}"),
            None => Ok(()),
        }
    }
}

/// The sorts of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// Another value or state.
    WrongValue,
    /// Another encoding.
    WrongBytes,
    /// What must be accepted was refused.
    Refused,
    /// What must be refused was accepted.
    Accepted,
    /// The adapter ended without a reply.
    Crash,
    /// No reply came in time.
    Timeout,
    /// Something other than one reply came.
    StrayOutput,
    /// The adapter could not be started again, or never answered anything and was given up on.
    NotRun,
}

impl Cause {
    /// Whether the adapter kept to the protocol, and only its answer was wrong.
    pub(crate) fn is_wrong_answer(self) -> bool {
        matches!(
            self,
            Self::WrongValue | Self::WrongBytes | Self::Refused | Self::Accepted
        )
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The first field or byte at which a reply departs from the case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// Its path or offset.
    pub at: String,
    /// What the case has there.
    pub expected: String,
    /// What the reply has.
    pub actual: String,
}

/// The start of a text that may be of any length.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(200) {
        Some((end, _)) => format!("{}… ({} bytes)", &text[..end], text.len()),
        None => text.into(),
    }
}
