//! Choosing cases by name and by result.

use std::str::FromStr;

use globset::{GlobBuilder, GlobSet};
use mobwire_vectors::Expected;

use super::judge::Trial;
use crate::error::{self, Error};

const SPECIAL: [char; 5] = ['*', '?', '[', '{', '\\'];

/// A glob over case names (`beta/tracker/slot-*`), in which `*` also crosses slashes. One that
/// matches a family or a subject (`beta`, `*/jump`) takes all of its cases.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    /// Left out for a plain name, since a long list would spend seconds compiling them.
    globs: Option<GlobSet>,
}

impl Pattern {
    /// Whether it takes the case of this name.
    pub fn matches(&self, name: &str) -> bool {
        match &self.globs {
            Some(globs) => globs.is_match(name),
            None => name
                .strip_prefix(&self.text)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
        }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.text
    }

    /// What every name that it matches starts with.
    pub(super) fn stem(&self) -> &str {
        self.text.split(SPECIAL).next().unwrap_or_default()
    }

    /// The text of a pattern that matches `name`, on one line whatever characters that holds.
    pub fn escape(name: &str) -> String {
        let escape = |c: char| match c {
            _ if c.is_whitespace() || c.is_control() => "?".repeat(c.len_utf8()),
            '*' | '?' | '[' | ']' | '{' | '}' | '#' | '\\' => format!("\\{c}"),
            _ => c.into(),
        };
        name.chars().map(escape).collect()
    }
}

impl FromStr for Pattern {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim_end_matches('/');
        let glob = |text: &str| GlobBuilder::new(text).backslash_escape(true).build();
        let globs = match text.contains(SPECIAL) {
            true => Some(GlobSet::new([glob(text)?, glob(&format!("{text}/*"))?])?),
            false => None,
        };
        Ok(Self {
            text: text.into(),
            globs,
        })
    }
}

/// Which cases to run. The default takes all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Unless it is empty, only cases that match one of these.
    pub include: Vec<Pattern>,
    /// No case that matches one of these.
    pub exclude: Vec<Pattern>,
    /// Unless it is empty, only cases with one of these results.
    pub results: Vec<Expected>,
}

impl Filter {
    /// Whether it takes a case or a live check of this name.
    pub fn admits(&self, name: &str) -> bool {
        let any = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(name));
        (self.include.is_empty() || any(&self.include)) && !any(&self.exclude)
    }

    pub(super) fn admits_trial(&self, trial: &Trial<'_>) -> bool {
        (self.results.is_empty() || self.results.contains(&trial.case.test.expected()))
            && self.admits(&trial.name())
    }

    /// Refuses a pattern of `include` that matches none of `names`: beside one that does, a
    /// misspelt one would go unnoticed.
    pub(crate) fn ensure_matches<I>(&self, names: impl Fn() -> I) -> error::Result
    where
        I: Iterator<Item: AsRef<str>>,
    {
        let is_idle = |pattern: &&Pattern| !names().any(|name| pattern.matches(name.as_ref()));
        self.include
            .iter()
            .find(is_idle)
            .map_or(Ok(()), |Pattern { text, .. }| {
                Err(Error::usage(format_args!(
                    "the filter {text:?} matches nothing; --list shows the names"
                )))
            })
    }
}
