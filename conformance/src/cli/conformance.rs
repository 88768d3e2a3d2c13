//! `mobwire conformance`.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::reports::{FilterArgs, conclude, print, write, write_junit};
use super::values::{DEFAULT_TIMEOUT, parse_seconds};
use super::{Error, Result};
use crate::terminal::{self, escape};
use mobwire_suite::runner::{
    self, Differential, Driver, Implementation, KnownFailures, Pattern, Run, Suite,
};

/// Run the conformance suite on an adapter, or on the built-in codecs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mobwire conformance
  mobwire conformance --filter 'beta/tracker/*' -- java Adapter.java
  mobwire conformance --write-known-failures known.txt -- node adapter.js
  mobwire conformance --known-failures known.txt --junit report.xml -- node adapter.js
  mobwire conformance --differential 1000 --seed 7 --save found -- ./adapter
  mobwire conformance --export vectors")]
pub(super) struct Args {
    /// Run the vector files in this folder in place of the embedded ones
    #[arg(long, value_name = "DIR")]
    vectors: Option<PathBuf>,

    #[command(flatten)]
    filter: FilterArgs,

    /// The time limit for each case, with the adapter's start [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,

    /// Cases that are expected to fail: one name or glob a line, with # before a reason
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,

    /// Create a known-failure list, or bring one up to date and keep its reasons
    #[arg(long, value_name = "FILE")]
    write_known_failures: Option<PathBuf>,

    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    /// Explain every failure, also known and repeated ones
    #[arg(long, short, conflicts_with = "json")]
    verbose: bool,

    /// Print the cases' names, and run nothing
    #[arg(long, conflicts_with = "export")]
    list: bool,

    /// Write the cases and their JSON Schema to a folder, and run nothing
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,

    #[command(flatten)]
    differential: DifferentialArgs,

    /// The adapter: a program that answers one JSON request a line
    #[arg(last = true, help_heading = None)]
    command: Vec<OsString>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Differential mode")]
struct DifferentialArgs {
    /// Also compare with the built-in codecs on COUNT generated and damaged messages a codec
    #[arg(long = "differential", id = "differential", value_name = "COUNT")]
    #[arg(num_args = 0..=1, default_missing_value = "1000")]
    count: Option<u32>,

    /// The same seed gives the same messages
    #[arg(long, default_value_t = 1, requires = "differential")]
    seed: u64,

    /// Write the disagreements, shrunk, to this folder as vector files
    #[arg(long, value_name = "DIR", requires = "differential")]
    save: Option<PathBuf>,
}

impl Args {
    fn differential(&self) -> Differential {
        let DifferentialArgs { count, seed, save } = &self.differential;
        Differential {
            count: *count,
            seed: *seed,
            save: save.clone(),
        }
    }

    pub(super) fn run(self) -> Result {
        let suite = self
            .vectors
            .as_deref()
            .map_or_else(|| Ok(Suite::embedded()), Suite::load)?;
        if self.list || self.export.is_some() {
            return self.list_or_export(&suite);
        }
        let known = self
            .known_failures
            .as_deref()
            .map(KnownFailures::load)
            .transpose()?
            .unwrap_or_default();
        let to_update = self
            .write_known_failures
            .as_deref()
            .filter(|path| path.exists());
        let to_update = to_update.map(KnownFailures::load).transpose()?;

        let filter = self.filter.build();
        let mut run = Run::new(self.implementation()?, &suite, &filter);
        run.stored();
        let findings = self.differential().run(&mut run);
        let report = run.finish(
            &known,
            Box::new(|record| self.repeat(&record.name, record.generated)),
        );

        let outputs = [
            print(&report, self.json, self.verbose),
            write_junit(&report, self.junit.as_deref()),
            write(self.write_known_failures.as_deref(), || {
                Ok(report.update(to_update.as_ref().unwrap_or(&known)))
            }),
            self.differential().save(&findings),
        ];
        conclude(&report, outputs)
    }

    fn list_or_export(&self, suite: &Suite) -> Result {
        let filter = self.filter.build();
        let mut trials = suite
            .trials()
            .filter(|trial| filter.admits(&trial.name()))
            .peekable();
        if trials.peek().is_none() {
            return Err(Error::failed("no case matches the filter"));
        }
        let mut out = terminal::stdout();
        if let Some(folder) = &self.export {
            let count = suite.export(&filter, folder)?;
            writeln!(out, "Wrote {count} cases to {}", escape(folder.display()))?;
        } else {
            for trial in trials {
                let line = match self.json {
                    true => serde_json::json!({ "name": trial.name(), "rule": trial.rule() })
                        .to_string(),
                    false => trial.name(),
                };
                writeln!(out, "{}", escape(line))?;
            }
        }
        Ok(out.flush()?)
    }

    fn implementation(&self) -> Result<Implementation> {
        let Some((program, arguments)) = self.command.split_first() else {
            return Ok(Implementation::BuiltIn);
        };
        let interrupted = || {
            runner::end_adapter();
            std::process::exit(130);
        };
        ctrlc::set_handler(interrupted).map_err(Error::usage)?;
        match Driver::start(program, arguments, self.timeout.unwrap_or(DEFAULT_TIMEOUT)) {
            Ok(driver) => Ok(Implementation::Adapter(Box::new(driver))),
            Err(error) => Err(Error::usage(format_args!(
                "cannot start the adapter {}: {error}",
                program.display()
            ))),
        }
    }

    /// The command that runs one case again.
    fn repeat(&self, name: &str, generated: bool) -> String {
        let mut words: Vec<String> = vec!["mobwire".into(), "conformance".into()];
        if let Some(folder) = &self.vectors {
            words.extend(["--vectors".into(), folder.display().to_string()]);
        }
        if let Some(timeout) = self.timeout {
            words.extend(["--timeout".into(), timeout.as_secs_f64().to_string()]);
        }
        if generated {
            words.extend(self.differential().arguments());
        }
        words.extend(["--filter".into(), Pattern::escape(name)]);
        if !self.command.is_empty() {
            words.push("--".into());
            words.extend(self.command.iter().map(|word| word.display().to_string()));
        }
        shell_words::join(words)
    }
}
