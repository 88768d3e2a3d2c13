//! A run in progress.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::driver::Implementation;
use super::judge::Trial;
use super::record::{Record, Results, Status};
use super::verdict::{Failure, Verdict};
use crate::registry::Registry;
use crate::terminal::escape;

/// It shows only on a terminal, and leaves nothing behind.
pub(crate) fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {prefix:.red} {wide_msg}");
    let progress = ProgressBar::new(0).with_style(style.expect("the template is fixed"));
    progress.with_finish(ProgressFinish::AndClear)
}

pub(super) struct Run<'a> {
    pub(super) registry: &'a Registry,
    pub(super) implementation: Implementation<'a>,
    pub(super) results: Results,
    pub(super) progress: ProgressBar,
    failures: usize,
    start: Instant,
}

impl<'a> Run<'a> {
    pub(super) fn new(registry: &'a Registry, implementation: Implementation<'a>) -> Self {
        Self {
            registry,
            implementation,
            results: Results::default(),
            progress: progress_bar(),
            failures: 0,
            start: Instant::now(),
        }
    }

    /// Whether cases of `subject` have run, and every one was skipped.
    pub(super) fn has_only_skipped(&self, subject: &str) -> bool {
        let records = self.results.records.iter();
        let mut records = records
            .filter(|record| record.subject == subject)
            .peekable();
        records.peek().is_some() && records.all(|record| record.status() == Status::Skipped)
    }

    pub(super) fn attempt(&mut self, trial: Trial<'_>) -> (Verdict, Duration) {
        if !self.progress.is_hidden() {
            self.progress.set_message(escape(trial.name()).to_string());
        }
        let start = Instant::now();
        let verdict = self.implementation.run(trial, self.registry);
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
        let (name, subject, rule) = (trial.name(), trial.subject.into(), trial.rule());
        self.results
            .records
            .push_mut(Record::new(name, subject, rule, verdict, time))
    }

    fn blame_latest(&mut self, fault: Option<Failure>) {
        if let (Some(fault), Some(record)) = (fault, self.results.records.last_mut())
            && record.verdict.failure().is_none()
        {
            record.verdict = fault.into();
        }
    }

    /// Ends the adapter.
    pub(super) fn finish(mut self) -> Results {
        let fault = self.implementation.finish();
        self.blame_latest(fault);
        Results {
            time: self.start.elapsed(),
            ..self.results
        }
    }
}
