//! `mobwire conformance`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use mobwire_suite::files;
use mobwire_suite::registry::Registry;
use mobwire_suite::runner::{
    self, Differential, Filter, Implementation, KnownFailures, Mode, Pattern, Plan, Record,
    Results, Suite,
};
use mobwire_suite::terminal::{self, escape};
use mobwire_vectors::Expected;

use super::mods::ModArgs;
use super::reports::{Finished, ReportArgs, flag};
use super::values::{DEFAULT_TIMEOUT, one_of, parse_seconds};
use super::{Error, Result};

/// Run the conformance suite on an adapter, or on the built-in codecs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mobwire conformance
  mobwire conformance --filter 'beta/tracker/*' -- java Adapter.java
  mobwire conformance --mod mymod.toml -- java Adapter.java
  mobwire conformance --result valid -- node adapter.js
  mobwire conformance --write-known-failures known.txt -- node adapter.js
  mobwire conformance --known-failures known.txt --junit report.xml -- node adapter.js
  mobwire conformance --differential 1000 --seed 7 --save found -- ./adapter
  mobwire conformance --export vectors")]
pub(super) struct Args {
    /// Run the vector files in this folder in place of the embedded ones
    #[arg(long, value_name = "DIR")]
    vectors: Option<PathBuf>,

    #[command(flatten)]
    mods: ModArgs,

    #[command(flatten)]
    reports: ReportArgs,

    /// Only the cases with this result: valid to test interoperability, the others for strictness
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of(Expected::ALL))]
    result: Vec<Expected>,

    /// The time limit for each case, with the adapter's start [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,

    /// Create a known-failure list, or bring one up to date and keep its reasons
    #[arg(long, value_name = "FILE")]
    write_known_failures: Option<PathBuf>,

    /// Explain every failure, also known and repeated ones
    #[arg(long, short, conflicts_with = "json")]
    verbose: bool,

    /// Write the cases and their JSON Schema to a folder, and run nothing
    #[arg(long, value_name = "DIR", conflicts_with = "list")]
    export: Option<PathBuf>,

    /// Also compare with the built-in codecs on COUNT generated and damaged messages a codec
    #[arg(long, value_name = "COUNT", num_args = 0..=1, default_missing_value = "1000", help_heading = DIFFERENTIAL)]
    differential: Option<u32>,

    /// The same seed gives the same messages
    #[arg(long, default_value_t = 1, requires = "differential", help_heading = DIFFERENTIAL)]
    seed: u64,

    /// Write the disagreements, shrunk, to this folder as vector files
    #[arg(long, value_name = "DIR", requires = "differential", help_heading = DIFFERENTIAL)]
    save: Option<PathBuf>,

    /// The adapter: a program that answers one JSON request a line
    #[arg(last = true)]
    command: Vec<OsString>,
}

const DIFFERENTIAL: &str = "Differential mode";

impl Args {
    pub(super) fn run(self) -> Result {
        let suite = self.suite();
        if self.reports.list || self.export.is_some() {
            let (registry, suite) = suite?;
            return self.list_or_export(registry, &suite);
        }
        let vectors = self.vectors.iter().flat_map(|root| Suite::paths(root));
        let inputs = Vec::from_iter(
            vectors
                .chain(self.mods.files.clone())
                .chain(self.command.iter().map(PathBuf::from)),
        );
        let outputs = self.write_known_failures.iter().chain(&self.reports.junit);
        files::ensure_apart(
            &Vec::from_iter(inputs.iter().map(PathBuf::as_path)),
            &Vec::from_iter(outputs.map(PathBuf::as_path)),
        )?;
        let repeat = |record: &Record| self.repeat(record);
        self.reports.report(Mode::Suite, self.verbose, repeat, || {
            suite.and_then(|(registry, suite)| self.test(registry, &suite))
        })
    }

    fn suite(&self) -> Result<(&'static Registry, Suite)> {
        let registry = self.mods.registry()?;
        let suite = match &self.vectors {
            Some(root) => Suite::load(root)?,
            None if registry.mods().is_some() => Suite::of_mods(registry)?,
            None => Suite::embedded(),
        };
        Ok((registry, suite))
    }

    fn filter(&self) -> Filter {
        Filter {
            results: self.result.clone(),
            ..self.reports.filter()
        }
    }

    fn list_or_export(&self, registry: &Registry, suite: &Suite) -> Result {
        let filter = &self.filter();
        let chosen = Plan {
            registry,
            suite,
            filter,
            differential: None,
        }
        .chosen()?;
        let Some(folder) = &self.export else {
            return self.reports.print_list(
                chosen.iter().map(|trial| (trial.name(), trial.rule())),
                None,
            );
        };
        let count = suite.export(filter, folder)?;
        Ok(writeln!(
            io::stdout(),
            "Wrote {count} cases to {}",
            escape(folder.display())
        )?)
    }

    fn test(&self, registry: &Registry, suite: &Suite) -> Result<Finished> {
        let (filter, seed) = (&self.filter(), self.seed);
        let differential = self.differential.map(|count| Differential { count, seed });
        let plan = Plan {
            registry,
            suite,
            filter,
            differential,
        };
        // What can be refused is refused before the adapter starts.
        plan.chosen()?;
        self.list_to_update()?;
        let results = plan.run(self.implementation(registry)?)?;
        let saved = differential.zip(self.save.as_deref());
        let written = [
            self.update_list(&results, suite),
            saved.map_or(Ok(()), |(differential, folder)| {
                differential.save(&results.findings, folder)
            }),
        ];
        Ok((
            results,
            written.into_iter().filter_map(Result::err).collect(),
        ))
    }

    fn implementation<'a>(&self, registry: &'a Registry) -> Result<Implementation<'a>> {
        let Some((program, arguments)) = self.command.split_first() else {
            // clap takes a `--` with nothing after it for none, but it is a variable that was not set.
            return match std::env::args_os().any(|word| word == "--") {
                true => Err(Error::usage(
                    "no adapter follows `--`; leave that out to test the built-in codecs",
                )),
                false => Ok(Implementation::in_process(registry)),
            };
        };
        let interrupted = || {
            runner::end_adapters();
            std::process::exit(130);
        };
        ctrlc::set_handler(interrupted).map_err(Error::usage)?;
        Implementation::adapter(program, arguments, self.timeout.unwrap_or(DEFAULT_TIMEOUT))
    }

    fn list_to_update(&self) -> Result<KnownFailures> {
        let existing = self
            .write_known_failures
            .as_deref()
            .filter(|path| path.is_file());
        existing.map_or_else(|| self.reports.known(), KnownFailures::load)
    }

    /// The list is read again, since it may have been edited during the run.
    fn update_list(&self, results: &Results, suite: &Suite) -> Result {
        if let Some(path) = &self.write_known_failures {
            let remarks = self.list_to_update()?.write_updated(path, results, suite)?;
            remarks.iter().map(escape).for_each(terminal::diagnose);
        }
        Ok(())
    }

    /// The command that runs one case again.
    fn repeat(&self, record: &Record) -> String {
        let differential = self.differential.filter(|_| record.generated);
        let words = ["mobwire", "conformance"]
            .map(String::from)
            .into_iter()
            .chain(self.mods.words())
            .chain(flag(
                "--vectors",
                self.vectors.as_deref().map(Path::display),
            ))
            .chain(flag(
                "--timeout",
                self.timeout.as_ref().map(Duration::as_secs_f64),
            ))
            .chain(flag("--differential", differential))
            .chain(flag("--seed", differential.map(|_| self.seed)))
            .chain(flag("--filter", Some(Pattern::escape(&record.name))))
            .chain(self.command.first().map(|_| "--".into()))
            .chain(self.command.iter().map(|word| word.display().to_string()));
        shell_words::join(words)
    }
}
