//! The report for people: failures, a table of subjects, and the outcome.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::Style;

use super::{Counts, Mode, Report};
use crate::runner::record::{Record, Status};
use crate::runner::verdict::{Cause, Verdict};
use crate::terminal::{BAD, FAINT, GOOD, STRONG, WARN, escape};

/// How often the very same crash, hang or stray output is explained in full.
const EXPLAINED_ALIKE: usize = 10;

impl Report<'_> {
    /// The report for people. With `verbose`, known and repeated failures are explained like any other.
    pub fn write_text(&self, out: &mut impl Write, verbose: bool) -> io::Result<()> {
        if self.results.mode == Mode::Live {
            return self.write_checklist(out);
        }
        let mut alike = BTreeMap::<_, usize>::new();
        for record in &self.results.records {
            let Some(failure) = record
                .verdict
                .failure()
                .filter(|failure| failure.cause != Cause::NotRun)
            else {
                continue;
            };
            let name = escape(&record.name);
            // An adapter that cannot start fails every case in the same words.
            if record.status() == Status::Failed && !failure.cause.is_wrong_answer() && !verbose {
                let count = alike
                    .entry((&failure.message, &failure.stderr))
                    .or_default();
                *count += 1;
                if *count > EXPLAINED_ALIKE {
                    writeln!(out, "{BAD}FAIL{BAD:#} {name}  {}, as above", failure.cause)?;
                    continue;
                }
            }
            match (record.status(), &record.listed) {
                (Status::Failed, _) => writeln!(out, "{BAD}FAIL{BAD:#} {STRONG}{name}{STRONG:#}")?,
                (_, Some(reason)) if verbose => {
                    writeln!(out, "{WARN}KNOWN{WARN:#} {name}  {}", escape(reason))?
                }
                _ => continue,
            }
            writeln!(out, "{}", self.explain(record, failure))?;
        }
        self.write_table(out)?;
        self.write_notes(out)?;
        self.write_outcome(out)
    }

    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let subjects = self.by_subject();
        let rows: Vec<_> = subjects
            .iter()
            // An adapter for one codec would have its line buried among those that it skips.
            .filter(|(_, (counts, records))| counts.skipped < records.len())
            .map(|(name, (counts, _))| (escape(name).to_string(), counts))
            .collect();
        if rows.is_empty() {
            return Ok(());
        }
        let width = rows
            .iter()
            .map(|(name, _)| name.chars().count())
            .max()
            .unwrap_or(0)
            .min(60);
        writeln!(
            out,
            "{STRONG}{:width$}  passed  failed   known skipped{STRONG:#}",
            ""
        )?;
        for (name, counts) in rows {
            write!(out, "{name:width$}")?;
            let passed = counts.passed + counts.unexpected_passes;
            for (count, style) in [
                (passed, GOOD),
                (counts.failed, BAD),
                (counts.known_failures, WARN),
                (counts.skipped, WARN),
            ] {
                let style: Style = if count == 0 { FAINT } else { style };
                write!(out, "{style}{count:>8}{style:#}")?;
            }
            writeln!(out)?;
        }
        writeln!(out)
    }

    fn write_notes(&self, out: &mut impl Write) -> io::Result<()> {
        let mut notes = BTreeMap::<_, usize>::new();
        for note in self.results.records.iter().filter_map(note) {
            *notes.entry(note).or_default() += 1;
        }
        for ((label, text), count) in &notes {
            writeln!(out, "{WARN}{count:>5} {label}:{WARN:#} {}", escape(text))?;
        }
        for record in self
            .results
            .records
            .iter()
            .filter(|record| record.status() == Status::UnexpectedPass)
        {
            writeln!(out, "{BAD}UNEXPECTED PASS{BAD:#} {}", escape(&record.name))?;
        }
        for entry in &self.obsolete {
            writeln!(out, "{BAD}OBSOLETE{BAD:#} {}", entry.describe())?;
        }
        if !notes.is_empty() || !self.obsolete.is_empty() {
            writeln!(out)?;
        }
        Ok(())
    }

    pub(super) fn write_outcome(&self, out: &mut impl Write) -> io::Result<()> {
        let Counts {
            passed,
            failed,
            skipped,
            known_failures,
            unexpected_passes,
        } = self.totals();
        let (style, word) = if self.is_success() {
            (GOOD, "ok")
        } else {
            (BAD, "FAILED")
        };
        for note in &self.results.notes {
            writeln!(out, "{WARN}note:{WARN:#} {}", escape(note))?;
        }
        writeln!(out, "tested: {}", escape(&self.results.tested))?;
        write!(
            out,
            "{style}{word}{style:#}: {passed} passed, {failed} failed, {skipped} skipped"
        )?;
        for (count, label) in [
            (known_failures, "known to fail"),
            (unexpected_passes, "passed unexpectedly"),
        ] {
            if count > 0 {
                write!(out, ", {count} {label}")?;
            }
        }
        writeln!(out, " in {:.2} s", self.results.time.as_secs_f64())?;
        for complaint in self.complaints() {
            writeln!(out, "{}", escape(complaint))?;
        }
        Ok(())
    }
}

/// What is worth saying of a case only once for all that are like it.
fn note(record: &Record) -> Option<(&'static str, &str)> {
    match (&record.verdict, record.status(), &record.listed) {
        (Verdict::Skip(why), ..) => Some(("skipped", why)),
        (Verdict::Fail(failure), ..) if failure.cause == Cause::NotRun => {
            Some(("failed", &failure.message))
        }
        (_, Status::Passed, Some(reason)) => Some((
            "passed under a known-failure pattern that others fail",
            reason,
        )),
        _ => None,
    }
}
