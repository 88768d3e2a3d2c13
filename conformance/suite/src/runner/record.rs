//! What a run found.

use std::time::Duration;

use mobwire_vectors::VectorFile;
use serde::Serialize;

use super::verdict::Verdict;

/// What was run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Vectors, and perhaps generated cases.
    #[default]
    Suite,
    /// The live checks. They are few, so each is shown with its rule.
    Live,
}

/// A finished run.
#[derive(Clone, Default)]
pub struct Results {
    /// What was run.
    pub mode: Mode,
    /// On what, in words.
    pub tested: String,
    /// The cases that ran.
    pub records: Vec<Record>,
    /// The names of those that were left out.
    pub unrun: Vec<String>,
    /// What a reader should know of the run as a whole.
    pub notes: Vec<String>,
    /// The differential mode's disagreements, a file for each codec.
    pub findings: Vec<VectorFile>,
    /// How long it took.
    pub time: Duration,
}

/// How a case counts, once the known-failure list has been applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It passed.
    Passed,
    /// It failed, and fails the run.
    Failed,
    /// It is not implemented, or does not apply.
    Skipped,
    /// It failed, as the list says.
    KnownFailure,
    /// It passed, though the list says otherwise. That fails the run.
    UnexpectedPass,
}

/// A case that has run.
#[derive(Clone)]
pub struct Record {
    /// `SUBJECT/ID`.
    pub name: String,
    /// Its codec, function or machine, or the group of a live check.
    pub subject: String,
    /// What it demands.
    pub rule: String,
    /// What came of it.
    pub verdict: Verdict,
    /// The known-failure list's reason, if the list names the case.
    pub listed: Option<String>,
    /// Whether an entry of that list names it, and no case that fails.
    pub(super) is_listed_in_vain: bool,
    /// It comes from the differential mode.
    pub generated: bool,
    /// For a generated case that failed: its line for a vector file.
    pub vector: Option<String>,
    /// How long it took.
    pub time: Duration,
}

impl Record {
    pub(crate) fn new(
        name: String,
        subject: String,
        rule: String,
        verdict: Verdict,
        time: Duration,
    ) -> Self {
        Self {
            name,
            subject,
            rule,
            verdict,
            listed: None,
            is_listed_in_vain: false,
            generated: false,
            vector: None,
            time,
        }
    }

    /// How it counts. No list excuses a case that was never put to the adapter.
    pub fn status(&self) -> Status {
        match &self.verdict {
            Verdict::Pass if self.is_listed_in_vain => Status::UnexpectedPass,
            Verdict::Pass => Status::Passed,
            Verdict::Skip(_) => Status::Skipped,
            Verdict::Fail(_) if self.listed.is_some() && self.verdict.was_run() => {
                Status::KnownFailure
            }
            Verdict::Fail(_) => Status::Failed,
        }
    }
}
