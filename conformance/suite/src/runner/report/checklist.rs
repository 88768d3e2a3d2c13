//! The live checks' report for people: every rule, with what came of it.

use std::io::{self, Write};

use super::Report;
use crate::runner::record::Status;
use crate::runner::verdict::Verdict;
use crate::terminal::{BAD, FAINT, GOOD, STRONG, WARN, escape};

impl Report<'_> {
    pub(super) fn write_checklist(&self, out: &mut impl Write) -> io::Result<()> {
        let names = self.results.records.iter().map(|record| record.name.len());
        let width = names.max().unwrap_or(0);
        for record in &self.results.records {
            let (style, word) = match record.status() {
                Status::Passed | Status::UnexpectedPass => (GOOD, "pass"),
                Status::Failed => (BAD, "FAIL"),
                Status::Skipped => (WARN, "skip"),
                Status::KnownFailure => (WARN, "known"),
            };
            write!(out, "{style}{word:5}{style:#} {:width$}  ", record.name)?;
            match (&record.verdict, &record.listed) {
                (Verdict::Skip(why), _) => writeln!(out, "{FAINT}{}{FAINT:#}", escape(why))?,
                (Verdict::Fail(_), Some(reason)) => writeln!(out, "{}", escape(reason))?,
                _ => writeln!(out, "{}", record.rule)?,
            }
        }
        writeln!(out)?;
        for record in self
            .results
            .records
            .iter()
            .filter(|it| it.status() == Status::Failed)
        {
            if let Some(failure) = record.verdict.failure() {
                writeln!(out, "{BAD}FAIL{BAD:#} {STRONG}{}{STRONG:#}", record.name)?;
                writeln!(out, "{}", self.explain(record, failure))?;
            }
        }
        for entry in &self.obsolete {
            writeln!(out, "{BAD}OBSOLETE{BAD:#} {}", entry.describe())?;
        }
        self.write_outcome(out)
    }
}
