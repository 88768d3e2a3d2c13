//! What to run.

use super::differential::Differential;
use super::driver::Implementation;
use super::filter::Filter;
use super::judge::Trial;
use super::record::Results;
use super::run::Run;
use super::suite::Suite;
use crate::error::{Error, Result};
use crate::registry::Registry;

/// The cases of a run, and what judges the answers.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// Its types tell whether two values are the same, and its codecs judge generated messages.
    pub registry: &'a Registry,
    /// The stored cases.
    pub suite: &'a Suite,
    /// Which cases to run, stored or generated.
    pub filter: &'a Filter,
    /// How many further cases to generate.
    pub differential: Option<Differential>,
}

impl<'a> Plan<'a> {
    /// The stored cases that the filter admits. It is an error if something that was asked for
    /// would not be tested.
    pub fn chosen(self) -> Result<Vec<Trial<'a>>> {
        let generated = || self.differential.iter().flat_map(|it| it.names(self.suite));
        let stored = || self.suite.trials().map(|trial| trial.name());
        self.filter.ensure_matches(|| stored().chain(generated()))?;
        let chosen = Vec::from_iter(
            self.suite
                .trials()
                .filter(|trial| self.filter.admits_trial(trial)),
        );
        match self.differential.filter(|it| it.count > 0) {
            Some(_) if !generated().any(|name| self.filter.admits(&name)) => Err(Error::usage(
                "the differential mode has nothing to generate: choose a whole codec that has a case with `hex`",
            )),
            None if chosen.is_empty() => {
                Err(Error::usage("no case is chosen; --list shows their names"))
            }
            _ => Ok(chosen),
        }
    }

    /// Puts each chosen case to `implementation`.
    pub fn run(self, implementation: Implementation<'a>) -> Result<Results> {
        let chosen = self.chosen()?;
        let mut run = Run::new(self.registry, implementation);
        run.results.tested = format!("{}, on {}", run.implementation, self.suite);
        let left_out = self
            .suite
            .trials()
            .filter(|trial| !self.filter.admits_trial(trial));
        run.results.unrun.extend(left_out.map(|trial| trial.name()));
        run.progress.inc_length(chosen.len() as u64);
        for trial in chosen {
            let (verdict, time) = run.attempt(trial);
            run.record(trial, verdict, time);
            run.progress.inc(1);
        }
        if let Some(differential) = self.differential {
            differential.run(self.suite, self.filter, &mut run);
        }
        Ok(run.finish())
    }
}
