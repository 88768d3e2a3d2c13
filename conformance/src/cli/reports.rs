//! Where the report of `conformance` or `check` goes, and the exit status that follows.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::{Error, Result};
use crate::terminal;
use mobwire_suite::runner::report::Report;
use mobwire_suite::runner::{Filter, Pattern};

#[derive(clap::Args)]
pub(super) struct FilterArgs {
    /// Only the cases whose name, SUBJECT/ID, matches; may be repeated
    #[arg(long = "filter", value_name = "GLOB")]
    include: Vec<Pattern>,

    /// Leave out the cases whose name matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Pattern>,
}

impl FilterArgs {
    pub(super) fn build(&self) -> Filter {
        Filter {
            include: self.include.clone(),
            exclude: self.exclude.clone(),
        }
    }
}

pub(super) fn print(report: &Report<'_>, json: bool, verbose: bool) -> Result {
    let mut out = terminal::stdout();
    match json {
        true => report.write_json(&mut out)?,
        false => report.write_text(&mut out, verbose)?,
    }
    Ok(out.flush()?)
}

pub(super) fn write_junit(report: &Report<'_>, path: Option<&Path>) -> Result {
    write(path, || report.to_junit().map_err(Error::usage))
}

pub(super) fn write(path: Option<&Path>, text: impl FnOnce() -> Result<String>) -> Result {
    let Some(path) = path else { return Ok(()) };
    let text = text()?;
    let created = path.parent().map_or(Ok(()), fs::create_dir_all);
    created
        .and_then(|()| fs::write(path, text))
        .map_err(|error| Error::file(path, error))
}

/// Each of `outputs` has been tried, so that one bad path does not cost a long run its others.
pub(super) fn conclude(report: &Report<'_>, outputs: impl IntoIterator<Item = Result>) -> Result {
    // A reader that stops early must not turn a failed run into a success.
    outputs
        .into_iter()
        .filter(|output| !matches!(output, Err(Error::ClosedPipe)))
        .collect::<Result>()?;
    if report.is_success() {
        Ok(())
    } else {
        Err(Error::Reported)
    }
}
