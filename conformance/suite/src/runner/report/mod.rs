//! The outcome of a run, as text, JSON or JUnit XML.

mod checklist;
mod json;
mod junit;
mod text;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::KnownFailures;
use super::known::Obsolete;
use super::run::{Record, Status};
use super::verdict::Failure;
use crate::terminal::escape;

/// What was run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Suite,
    /// The live checks. They are few, so each is shown with its rule.
    Live,
}

impl Kind {
    fn command(self) -> &'static str {
        match self {
            Self::Suite => "mobwire conformance",
            Self::Live => "mobwire check",
        }
    }
}

pub struct Report<'a> {
    kind: Kind,
    pub(super) records: Vec<Record>,
    pub(super) unrun: Vec<String>,
    pub(super) obsolete: Vec<Obsolete>,
    pub(super) repeat: Box<dyn Fn(&Record) -> String + 'a>,
    pub(super) time: Duration,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Counts {
    passed: usize,
    failed: usize,
    skipped: usize,
    known_failures: usize,
    unexpected_passes: usize,
}

impl Counts {
    fn add(&mut self, record: &Record) {
        *match record.status {
            Status::Passed => &mut self.passed,
            Status::Failed => &mut self.failed,
            Status::Skipped => &mut self.skipped,
            Status::KnownFailure => &mut self.known_failures,
            Status::UnexpectedPass => &mut self.unexpected_passes,
        } += 1;
    }
}

impl<'a> Report<'a> {
    /// Applies `known`. `unrun` names the cases that were left out, and `repeat` gives the command
    /// that runs one again.
    pub fn new(
        kind: Kind,
        mut records: Vec<Record>,
        unrun: Vec<String>,
        known: &KnownFailures,
        repeat: Box<dyn Fn(&Record) -> String + 'a>,
        time: Duration,
    ) -> Self {
        Self {
            kind,
            obsolete: known.apply(&mut records, &unrun),
            records,
            unrun,
            repeat,
            time,
        }
    }

    /// Something passed, nothing failed unless it was known to, and the list of those is current.
    pub fn is_success(&self) -> bool {
        let totals = self.totals();
        totals.passed > 0 && totals.failed == 0 && self.obsolete.is_empty()
    }

    /// The text of `list`, brought up to date with this run.
    pub fn update(&self, list: &KnownFailures) -> String {
        list.updated(&self.records, &self.unrun)
    }

    fn totals(&self) -> Counts {
        let mut totals = Counts::default();
        self.records.iter().for_each(|record| totals.add(record));
        totals
    }

    fn by_subject(&self) -> BTreeMap<&str, (Counts, Vec<&Record>)> {
        let mut subjects = BTreeMap::<_, (Counts, Vec<_>)>::new();
        for record in &self.records {
            let (counts, records) = subjects.entry(record.subject.as_str()).or_default();
            counts.add(record);
            records.push(record);
        }
        subjects
    }

    /// All that is known of a failure, as labelled lines that are safe to show.
    fn explain(&self, record: &Record, failure: &Failure) -> String {
        let mut lines = vec![
            ("rule", record.rule.as_str()),
            ("problem", &failure.message),
        ];
        if let Some(difference) = &failure.difference {
            lines.extend([
                ("at", &*difference.at),
                ("expected", &difference.expected),
                ("actual", &difference.actual),
            ]);
        }
        lines.extend(failure.stderr.lines().map(|line| ("stderr", line)));
        lines.extend(record.vector.as_deref().map(|vector| ("vector", vector)));
        let repeat = (self.repeat)(record);
        lines.push(("repeat", &repeat));
        lines
            .iter()
            .map(|(label, text)| format!("  {label:<9}{}\n", escape(text.replace('\t', "    "))))
            .collect()
    }
}

impl Obsolete {
    fn describe(&self) -> String {
        let why = match self.stale {
            true => "is stale: it matches no case",
            false => "no longer fails",
        };
        format!(
            "line {} of the known failures, {}, {why}; remove it",
            self.line,
            escape(&self.pattern)
        )
    }
}
