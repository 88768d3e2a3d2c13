//! The known-failure list: one pattern a line, with `#` before a reason.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::differential::GENERATED;
use super::filter::Pattern;
use super::record::{Record, Results, Status};
use super::suite::Suite;
use super::verdict::Verdict;
use crate::error::{Error, Result};
use crate::files;
use crate::input::read_file;
use crate::terminal::escape;

/// The cases that are expected to fail. The default is none.
#[derive(Default)]
pub struct KnownFailures {
    /// With line feeds alone.
    text: String,
    has_crlf: bool,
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
pub(super) struct Obsolete {
    pub line: usize,
    pub pattern: String,
    /// It names no case. Otherwise it names some that pass and none that fails.
    #[serde(skip)]
    pub stale: bool,
}

impl KnownFailures {
    /// Reads a list.
    pub fn load(path: &Path) -> Result<Self> {
        let text = read_file(path).map_err(|error| Error::file(path, error))?;
        let has_crlf = text.contains("\r\n");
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
        Ok(Self {
            text,
            has_crlf,
            entries,
        })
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
                record.is_listed_in_vain |= !may_fail;
                passes |= matches!(record.verdict, Verdict::Pass);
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

    /// Writes this list to `path`, without the entries that a run of `suite` has shown to be
    /// obsolete, and with one for each failure that it lacks. Says what became of each obsolete one.
    pub fn write_updated(
        &self,
        path: &Path,
        results: &Results,
        suite: &Suite,
    ) -> Result<Vec<String>> {
        let verdicts = || results.records.iter().map(|record| &record.verdict);
        if !verdicts().any(is_answer) {
            return Err(Error::file(
                path,
                "not written: no case got an answer, so nothing was tested",
            ));
        }
        if !verdicts().all(Verdict::was_run) {
            return Err(Error::file(
                path,
                "not written: some cases could not be run",
            ));
        }
        let mut records = results.records.clone();
        let obsolete = self.apply(&mut records, &results.unrun);
        let scope = Scope::of(results, suite);
        let (mut removed, mut remarks) = (BTreeSet::new(), Vec::new());
        let lines = Vec::from_iter(self.text.lines());
        for Entry { line, pattern, .. } in &self.entries {
            if obsolete
                .binary_search_by_key(line, |entry| entry.line)
                .is_ok()
            {
                let is_removed = scope.covers(pattern) && removed.insert(*line);
                let fate = if is_removed {
                    "removed"
                } else {
                    "kept, as this run did not judge it"
                };
                remarks.push(format!(
                    "{}: {fate}: {}",
                    path.display(),
                    lines[line - 1].trim()
                ));
            }
        }
        let kept = (1..).zip(lines).filter(|(line, _)| !removed.contains(line));
        let added = records
            .iter()
            .filter(|record| record.status() == Status::Failed)
            .filter_map(|record| {
                let (name, failure) = (Pattern::escape(&record.name), record.verdict.failure()?);
                Some(format!("{name}  # {}", escape(failure)))
            });
        let ending = if self.has_crlf { "\r\n" } else { "\n" };
        let lines = kept.map(|(_, content)| content.to_owned()).chain(added);
        files::replace(path, String::from_iter(lines.map(|line| line + ending)))?;
        Ok(remarks)
    }
}

/// Whether the implementation's own code has spoken.
fn is_answer(verdict: &Verdict) -> bool {
    match verdict {
        Verdict::Pass => true,
        Verdict::Skip(_) => false,
        Verdict::Fail(failure) => failure.cause.is_wrong_answer(),
    }
}

/// What a run can speak for. A list may serve other vectors too, or other seeds.
struct Scope {
    /// Each subject that got an answer, with a slash after it.
    subjects: BTreeSet<String>,
    /// The embedded cases that the run's suite lacks.
    elsewhere: BTreeSet<String>,
    is_embedded: bool,
}

impl Scope {
    fn of(results: &Results, suite: &Suite) -> Self {
        let answered = results
            .records
            .iter()
            .filter(|record| is_answer(&record.verdict));
        let names = |suite: &Suite| BTreeSet::from_iter(suite.trials().map(|trial| trial.name()));
        Self {
            subjects: answered
                .map(|record| format!("{}/", record.subject))
                .collect(),
            elsewhere: &names(&Suite::embedded()) - &names(suite),
            is_embedded: suite.is_embedded(),
        }
    }

    fn covers(&self, pattern: &Pattern) -> bool {
        let (stem, text) = (pattern.stem(), pattern.as_str());
        let is_about = |subject: &String| {
            format!("{stem}/").starts_with(subject) || self.is_embedded && subject.starts_with(stem)
        };
        let names_other_seeds = stem != text && text.contains(GENERATED);
        self.subjects.iter().any(is_about)
            && !names_other_seeds
            && !self.elsewhere.iter().any(|name| pattern.matches(name))
    }
}
