//! The known-failure list: one pattern a line, with `#` before a reason.

use std::path::Path;

use serde::Serialize;

use super::Pattern;
use super::differential::GENERATED;
use super::run::{Record, Status};
use super::verdict::Cause;
use crate::error::{Error, Result};
use crate::input::read_file;
use crate::terminal::escape;

#[derive(Default)]
pub struct KnownFailures {
    text: String,
    entries: Vec<Entry>,
}

struct Entry {
    /// Counted from 1.
    line: usize,
    pattern: Pattern,
    reason: String,
}

/// An entry that no longer describes the implementation, and so fails the run.
#[derive(Serialize)]
pub(crate) struct Obsolete {
    pub line: usize,
    pub pattern: String,
    /// It names no case. Otherwise it names some that pass and none that fails.
    #[serde(skip)]
    pub stale: bool,
}

impl KnownFailures {
    pub fn load(path: &Path) -> Result<Self> {
        let text = read_file(path).map_err(|error| Error::file(path, error))?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut entries = Vec::new();
        // The comment above a group of entries is the reason for each that has none of its own.
        let (mut heading, mut heading_ended) = (String::new(), false);
        for (line, content) in (1..).zip(text.lines()) {
            let comment = content
                .match_indices('#')
                .find(|&(at, _)| !content[..at].ends_with('\\'));
            let (pattern, comment) = content.split_at(comment.map_or(content.len(), |(at, _)| at));
            let (pattern, comment) = (pattern.trim(), comment.trim_start_matches('#').trim());
            if pattern.is_empty() {
                if heading_ended || content.trim().is_empty() {
                    heading.clear();
                }
                heading = format!("{heading} {comment}").trim().into();
            } else {
                let fault = |why: &dyn std::fmt::Display| {
                    Error::file(path, format_args!("line {line}: {why}"))
                };
                if pattern
                    .match_indices(char::is_whitespace)
                    .any(|(at, _)| !pattern[..at].ends_with('\\'))
                {
                    return Err(fault(&"a line holds one pattern; put # before a reason"));
                }
                let reason = if comment.is_empty() {
                    heading.clone()
                } else {
                    comment.into()
                };
                entries.push(Entry {
                    line,
                    pattern: pattern.parse().map_err(|error| fault(&error))?,
                    reason,
                });
            }
            heading_ended = !pattern.is_empty();
        }
        Ok(Self { text, entries })
    }

    /// Marks the records that the list names, and returns its obsolete entries. `unrun` names
    /// the cases that a filter left out, any of which may still fail.
    pub(super) fn apply(&self, records: &mut [Record], unrun: &[String]) -> Vec<Obsolete> {
        let mut obsolete = Vec::new();
        for entry in &self.entries {
            let mut named: Vec<_> = records
                .iter_mut()
                .filter(|record| entry.pattern.matches(&record.name))
                .collect();
            let may_fail = named
                .iter()
                .any(|record| record.verdict.failure().is_some())
                || unrun.iter().any(|name| entry.pattern.matches(name));
            // Generated cases exist only in differential runs with their seed.
            if named.is_empty() && entry.pattern.as_str().contains(GENERATED) {
                continue;
            }
            let mut passes = false;
            for record in &mut named {
                record.status = match record.status {
                    Status::Failed => Status::KnownFailure,
                    Status::Passed | Status::UnexpectedPass if !may_fail => Status::UnexpectedPass,
                    other => other,
                };
                passes |= record.status == Status::UnexpectedPass;
                record.listed.get_or_insert_with(|| entry.reason.clone());
            }
            if !may_fail && (passes || named.is_empty()) {
                obsolete.push(Obsolete {
                    line: entry.line,
                    pattern: entry.pattern.as_str().into(),
                    stale: !passes,
                });
            }
        }
        obsolete
    }

    /// The list without its obsolete entries, and with one for each failure that it lacks.
    /// Comments stay as they are.
    pub(super) fn updated(&self, records: &[Record], unrun: &[String]) -> String {
        // An adapter that never answered has shown nothing about single cases.
        if records.iter().any(|record| {
            record
                .verdict
                .failure()
                .is_some_and(|failure| failure.cause == Cause::NotRun)
        }) {
            return self.text.clone();
        }
        let mut records: Vec<Record> = records.iter().map(Record::unlisted).collect();
        let obsolete = self.apply(&mut records, unrun);
        let kept = (1..)
            .zip(self.text.lines())
            .filter(|(line, _)| obsolete.iter().all(|entry| entry.line != *line));
        let kept = kept.map(|(_, content)| format!("{content}\n"));
        let added = records
            .iter()
            .filter(|record| record.status == Status::Failed)
            .filter_map(|record| {
                let failure = record.verdict.failure()?;
                Some(format!(
                    "{}  # {}\n",
                    Pattern::escape(&record.name),
                    escape(failure)
                ))
            });
        kept.chain(added).collect()
    }
}
