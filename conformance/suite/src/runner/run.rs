//! One run of the suite, from the first case to its report.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::judge::Trial;
use super::report::{Kind, Report};
use super::verdict::{Failure, Verdict};
use super::{Filter, Implementation, KnownFailures, Suite};

/// How a case counts, once the known-failure list has been applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
    KnownFailure,
    UnexpectedPass,
}

/// A case that has run.
#[derive(Clone)]
pub struct Record {
    pub name: String,
    pub subject: String,
    pub rule: String,
    pub verdict: Verdict,
    pub status: Status,
    /// The known-failure list's reason, if the list names the case.
    pub listed: Option<String>,
    /// It comes from the differential mode.
    pub generated: bool,
    /// For a generated case that failed: its line for a vector file.
    pub vector: Option<String>,
    pub time: Duration,
}

impl Record {
    pub fn new(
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
            status: status(&verdict),
            verdict,
            listed: None,
            generated: false,
            vector: None,
            time,
        }
    }

    /// The record as it stood before any known-failure list was applied.
    pub(super) fn unlisted(&self) -> Self {
        Self {
            status: status(&self.verdict),
            listed: None,
            ..self.clone()
        }
    }
}

fn status(verdict: &Verdict) -> Status {
    match verdict {
        Verdict::Pass => Status::Passed,
        Verdict::Skip(_) => Status::Skipped,
        Verdict::Fail(_) => Status::Failed,
    }
}

/// It shows only on a terminal, and leaves nothing behind.
pub fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {prefix:.red} {wide_msg}");
    let progress = ProgressBar::new(0).with_style(style.expect("the template is fixed"));
    progress.with_finish(ProgressFinish::AndClear)
}

pub struct Run<'a> {
    pub(super) implementation: Implementation,
    pub(super) suite: &'a Suite,
    pub(super) records: Vec<Record>,
    pub(super) progress: ProgressBar,
    filter: &'a Filter,
    /// The names of the cases that were left out.
    unrun: Vec<String>,
    failures: usize,
    start: Instant,
}

impl<'a> Run<'a> {
    pub fn new(implementation: Implementation, suite: &'a Suite, filter: &'a Filter) -> Self {
        let progress = progress_bar();
        let start = Instant::now();
        Self {
            implementation,
            suite,
            records: Vec::new(),
            progress,
            filter,
            unrun: Vec::new(),
            failures: 0,
            start,
        }
    }

    /// Runs the suite's stored cases.
    pub fn stored(&mut self) {
        let trials: Vec<_> = self
            .suite
            .trials()
            .filter(|trial| self.admits(trial.name()))
            .collect();
        self.progress.inc_length(trials.len() as u64);
        for trial in trials {
            let (verdict, time) = self.attempt(trial);
            self.record(trial, verdict, time);
        }
    }

    /// Whether the case is to run. If not, it is noted as left out.
    pub(super) fn admits(&mut self, name: String) -> bool {
        let admitted = self.filter.admits(&name);
        if !admitted {
            self.leave_out(name);
        }
        admitted
    }

    /// Whether cases of `subject` have run, and every one was skipped.
    pub(super) fn has_only_skipped(&self, subject: &str) -> bool {
        let mut records = self
            .records
            .iter()
            .filter(|record| record.subject == subject)
            .peekable();
        records.peek().is_some() && records.all(|record| record.status == Status::Skipped)
    }

    pub(super) fn leave_out(&mut self, name: String) {
        self.unrun.push(name);
    }

    pub(super) fn attempt(&mut self, trial: Trial<'_>) -> (Verdict, Duration) {
        if !self.progress.is_hidden() {
            self.progress
                .set_message(crate::terminal::escape(trial.name()).to_string());
        }
        let start = Instant::now();
        let verdict = self.implementation.run(trial);
        let fault = self.implementation.take_late_fault();
        self.blame_latest(fault);
        (verdict, start.elapsed())
    }

    pub(super) fn record(
        &mut self,
        trial: Trial<'_>,
        verdict: Verdict,
        time: Duration,
    ) -> &mut Record {
        if verdict.failure().is_some() {
            self.failures += 1;
            self.progress
                .set_prefix(format!("{} failing", self.failures));
        }
        self.progress.inc(1);
        let (name, subject, rule) = (trial.name(), trial.subject.into(), trial.rule());
        self.records
            .push_mut(Record::new(name, subject, rule, verdict, time))
    }

    fn blame_latest(&mut self, fault: Option<Failure>) {
        if let (Some(fault), Some(record)) = (fault, self.records.last_mut())
            && record.verdict.failure().is_none()
        {
            (record.verdict, record.status) = (fault.into(), Status::Failed);
        }
    }

    /// Ends the adapter, and applies `known`. `repeat` gives the command that runs one case again.
    pub fn finish(
        mut self,
        known: &KnownFailures,
        repeat: Box<dyn Fn(&Record) -> String + 'a>,
    ) -> Report<'a> {
        let fault = self.implementation.finish();
        self.blame_latest(fault);
        let time = self.start.elapsed();
        Report::new(Kind::Suite, self.records, self.unrun, known, repeat, time)
    }
}
