//! The report for scripts.

use std::io::{self, Write};

use serde::Serialize;

use super::{Counts, Mode, Report};
use crate::runner::known::Obsolete;
use crate::runner::record::{Record, Status};
use crate::runner::verdict::{Failure, Verdict};
use crate::terminal::escape;

#[derive(Serialize)]
struct Document<'a> {
    success: bool,
    tested: &'a str,
    notes: &'a [String],
    errors: Vec<&'a str>,
    #[serde(flatten)]
    totals: Counts,
    stale_entries: Vec<&'a Obsolete>,
    passing_entries: Vec<&'a Obsolete>,
    subjects: Vec<Subject<'a>>,
    cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Subject<'a> {
    name: &'a str,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    subject: &'a str,
    status: Status,
    /// Why it was skipped, or why it is known to fail.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(flatten)]
    details: Option<Details<'a>>,
}

#[derive(Serialize)]
struct Details<'a> {
    #[serde(flatten)]
    failure: &'a Failure,
    #[serde(skip_serializing_if = "Option::is_none")]
    vector: Option<serde_json::Value>,
    repeat: String,
}

impl Report<'_> {
    /// The report as one line of JSON.
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let (stale_entries, passing_entries) = self.obsolete.iter().partition(|entry| entry.stale);
        let document = Document {
            success: self.is_success(),
            tested: &self.results.tested,
            notes: &self.results.notes,
            errors: self.complaints(),
            totals: self.totals(),
            stale_entries,
            passing_entries,
            subjects: self
                .by_subject()
                .into_iter()
                .map(|(name, (counts, _))| Subject { name, counts })
                .collect(),
            cases: self
                .results
                .records
                .iter()
                .map(|record| self.case(record))
                .collect(),
        };
        writeln!(out, "{}", escape(serde_json::to_string(&document)?))
    }

    fn case<'a>(&self, record: &'a Record) -> Case<'a> {
        let reason = match &record.verdict {
            Verdict::Skip(why) => Some(why.as_str()),
            _ => record.listed.as_deref(),
        };
        let details = record.verdict.failure().map(|failure| Details {
            failure,
            vector: record.vector.as_ref().and_then(|line| line.parse().ok()),
            repeat: (self.repeat)(record),
        });
        Case {
            name: &record.name,
            subject: &record.subject,
            status: record.status(),
            reason,
            rule: (details.is_some() || self.results.mode == Mode::Live).then_some(&record.rule),
            details,
        }
    }
}
