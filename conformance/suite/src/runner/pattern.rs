//! Choosing cases by name.

use std::str::FromStr;

use globset::{GlobBuilder, GlobSet};

/// A glob over case names (`beta/tracker/slot-*`), in which `*` also crosses slashes. One that
/// matches a family or a subject (`beta`, `*/jump`) takes all of its cases.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    /// Left out for a plain name, since a long list would spend seconds compiling them.
    globs: Option<GlobSet>,
}

impl Pattern {
    pub fn matches(&self, name: &str) -> bool {
        match &self.globs {
            Some(globs) => globs.is_match(name),
            None => name
                .strip_prefix(&self.text)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The text of a pattern that matches `name`, whatever characters it holds.
    pub fn escape(name: &str) -> String {
        let special = |c: char| c.is_whitespace() || "*?[]{}#\\".contains(c);
        name.chars()
            .flat_map(|c| special(c).then_some('\\').into_iter().chain([c]))
            .collect()
    }
}

impl FromStr for Pattern {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim_end_matches('/');
        let glob = |text: &str| GlobBuilder::new(text).backslash_escape(true).build();
        let globs = match text.contains(['*', '?', '[', '{', '\\']) {
            true => Some(GlobSet::new([glob(text)?, glob(&format!("{text}/*"))?])?),
            false => None,
        };
        Ok(Self {
            text: text.into(),
            globs,
        })
    }
}

/// Which cases to run.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub include: Vec<Pattern>,
    pub exclude: Vec<Pattern>,
}

impl Filter {
    pub fn admits(&self, name: &str) -> bool {
        let any = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(name));
        (self.include.is_empty() || any(&self.include)) && !any(&self.exclude)
    }
}
