//! The outcome of a run, as text, JSON or JUnit XML.

mod checklist;
mod json;
mod junit;
mod text;

use std::collections::BTreeMap;

use serde::Serialize;

use super::known::{KnownFailures, Obsolete};
use super::record::{Mode, Record, Results, Status};
use super::verdict::Failure;
use crate::terminal::escape;

/// A run's results, under a known-failure list.
pub struct Report<'a> {
    results: Results,
    obsolete: Vec<Obsolete>,
    errors: Vec<String>,
    repeat: Box<dyn Fn(&Record) -> String + 'a>,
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
        *match record.status() {
            Status::Passed => &mut self.passed,
            Status::Failed => &mut self.failed,
            Status::Skipped => &mut self.skipped,
            Status::KnownFailure => &mut self.known_failures,
            Status::UnexpectedPass => &mut self.unexpected_passes,
        } += 1;
    }
}

impl<'a> Report<'a> {
    /// Applies `known`. `repeat` gives the command that runs one case again.
    pub fn new(
        mut results: Results,
        known: &KnownFailures,
        repeat: impl Fn(&Record) -> String + 'a,
    ) -> Self {
        let obsolete = known.apply(&mut results.records, &results.unrun);
        Self {
            results,
            obsolete,
            errors: Vec::new(),
            repeat: Box::new(repeat),
        }
    }

    /// Fails the run for something outside its cases, such as a file that could not be written.
    pub fn add_error(&mut self, error: impl ToString) {
        self.errors.push(error.to_string());
    }

    /// Something passed, nothing failed unless it was known to, and the list of those is current.
    pub fn is_success(&self) -> bool {
        let totals = self.totals();
        totals.passed > 0
            && totals.failed == 0
            && self.obsolete.is_empty()
            && self.errors.is_empty()
    }

    /// Why the run fails, if no case and no entry of the list says so.
    fn complaints(&self) -> Vec<&str> {
        let Counts {
            passed,
            failed,
            unexpected_passes,
            ..
        } = self.totals();
        let is_idle = passed + unexpected_passes + failed == 0 && self.errors.is_empty();
        let idle = is_idle.then_some("Nothing passed, so the run is not a success.");
        self.errors.iter().map(String::as_str).chain(idle).collect()
    }

    fn totals(&self) -> Counts {
        let mut totals = Counts::default();
        self.results
            .records
            .iter()
            .for_each(|record| totals.add(record));
        totals
    }

    fn by_subject(&self) -> BTreeMap<&str, (Counts, Vec<&Record>)> {
        let mut subjects = BTreeMap::<_, (Counts, Vec<_>)>::new();
        for record in &self.results.records {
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
