//! What `conformance` and `check` share: choosing cases, the reports, and the exit status.

use std::io::Write;
use std::path::{Path, PathBuf};

use mobwire_suite::runner::{Filter, KnownFailures, Mode, Pattern, Record, Report, Results};
use mobwire_suite::{files, terminal};

use super::{Error, Result};

#[derive(clap::Args)]
pub(super) struct ReportArgs {
    /// Only what matches, by the names that --list shows; may be repeated
    #[arg(long = "filter", value_name = "GLOB")]
    include: Vec<Pattern>,

    /// Leave out what matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Pattern>,

    /// What is expected to fail: one name or glob a line, with # before a reason
    #[arg(long, value_name = "FILE")]
    pub(super) known_failures: Option<PathBuf>,

    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub(super) junit: Option<PathBuf>,

    /// Print the report as JSON
    #[arg(long)]
    pub(super) json: bool,

    /// Print the names, and run nothing
    #[arg(long)]
    pub(super) list: bool,
}

/// A run, and the errors in writing its files. They must not cost a long run its report.
pub(super) type Finished = (Results, Vec<Error>);

impl ReportArgs {
    pub(super) fn filter(&self) -> Filter {
        let (include, exclude) = (self.include.clone(), self.exclude.clone());
        Filter {
            include,
            exclude,
            results: Vec::new(),
        }
    }

    pub(super) fn known(&self) -> Result<KnownFailures> {
        self.known_failures
            .as_deref()
            .map_or(Ok(KnownFailures::default()), KnownFailures::load)
    }

    /// Does `run`, and writes the reports. `repeat` gives the command that runs one case again.
    pub(super) fn report(
        &self,
        mode: Mode,
        verbose: bool,
        repeat: impl Fn(&Record) -> String,
        run: impl FnOnce() -> Result<Finished>,
    ) -> Result {
        let junit = self.junit.as_deref();
        files::ensure_apart(self.known_failures.as_deref().as_slice(), junit.as_slice())?;
        let finished = self.known().and_then(|known| Ok((known, run()?)));
        let has_run = finished.is_ok();
        // An earlier run's XML must not stand for one that never started.
        let (known, (results, mut errors)) = finished.unwrap_or_else(|error| {
            let results = Results {
                mode,
                tested: "nothing".into(),
                ..Results::default()
            };
            (KnownFailures::default(), (results, vec![error]))
        });
        let mut report = Report::new(results, &known, repeat);
        errors.iter().for_each(|error| report.add_error(error));
        if let Some(Err(error)) = junit.map(|path| write_junit(&report, path)) {
            report.add_error(errors.push_mut(error));
        }
        // A reader that stops early must not turn a failed run into a success.
        if has_run && let Err(error @ Error::Usage(_)) = self.print(&report, verbose) {
            errors.push(error);
        }
        let last = errors
            .pop()
            .or((!report.is_success()).then_some(Error::Reported));
        errors
            .iter()
            .filter_map(Error::message)
            .for_each(terminal::diagnose_error);
        last.map_or(Ok(()), Err)
    }

    fn print(&self, report: &Report<'_>, verbose: bool) -> Result {
        let mut out = terminal::stdout();
        match self.json {
            true => report.write_json(&mut out)?,
            false => report.write_text(&mut out, verbose)?,
        }
        Ok(out.flush()?)
    }

    /// Prints `--list`. In text, a rule stands beside its name if there is a `width` for that.
    pub(super) fn print_list(
        &self,
        rules: impl Iterator<Item = (String, String)>,
        width: Option<usize>,
    ) -> Result {
        let mut out = terminal::stdout();
        for (name, rule) in rules {
            let line = match width {
                _ if self.json => serde_json::json!({ "name": name, "rule": rule }).to_string(),
                Some(width) => format!("{name:width$}  {rule}"),
                None => name,
            };
            writeln!(out, "{}", terminal::escape(line))?;
        }
        Ok(out.flush()?)
    }
}

fn write_junit(report: &Report<'_>, path: &Path) -> Result {
    files::replace(path, report.to_junit().map_err(Error::usage)?)
}

/// A flag and its value, if it was given, for a command that repeats a case.
pub(super) fn flag(name: &str, value: Option<impl ToString>) -> impl Iterator<Item = String> {
    value
        .map(|value| [name.into(), value.to_string()])
        .into_iter()
        .flatten()
}
