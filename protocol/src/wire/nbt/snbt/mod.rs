//! SNBT, the text that the game's commands take and show.

mod number;
mod parse;
mod print;
pub(crate) mod quoted;

use core::fmt;

pub(super) use print::Key;

use super::{Nbt, Root, read};
use crate::wire::{Error, ErrorKind, Layout, ModifiedUtf8, Quiet, Text};

impl Nbt<'static> {
    /// Parses SNBT, in the syntax of any version of the game.
    ///
    /// ```
    /// use mobwire::wire::nbt::{Nbt, Root};
    ///
    /// let tag = Nbt::from_snbt("{Count: 1b, Pos: [0.5d, 64.0d], Mask: 0xff}", Root::NAMED)?;
    /// assert_eq!(tag.snbt(Root::NAMED)?.to_string(), "{Count:1b,Pos:[0.5d,64.0d],Mask:255}");
    ///
    /// let error = Nbt::from_snbt("{\n  Count: 300b\n}", Root::NAMED).unwrap_err();
    /// assert_eq!(error.to_string(), "line 2, column 10: the number does not fit its type");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_snbt(text: &str, root: Root) -> Result<Self, SnbtError> {
        match parse::whole(text, root) {
            Ok(bytes) => Ok(Self(bytes.into())),
            Err(fault) => Err(SnbtError::new(text, fault)),
        }
    }
}

impl Nbt<'_> {
    /// Checks the tag, and gives what prints it as SNBT: on several lines for `{:#}`.
    ///
    /// A root that has a name is printed as `name:{…}`, which the game has no syntax for.
    pub fn snbt(&self, root: Root) -> Result<impl fmt::Display, Error> {
        let tag = read(self, root)?;
        // The game skips a name unread, so one that is not text means nothing.
        let name = Text::parse(&self[1..], ModifiedUtf8, &mut Quiet).ok();
        let name = name.filter(|(_, name)| root.has_name() && !name.is_empty());
        Ok(fmt::from_fn(move |f| {
            if let Some((_, name)) = &name {
                print::key(name, f)?;
            }
            fmt::Display::fmt(&tag, f)
        }))
    }
}

/// Why text is not SNBT, and where. It prints as `line 2, column 10: expected a value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SnbtError {
    kind: ErrorKind,
    offset: usize,
    line: usize,
    column: usize,
}

impl SnbtError {
    fn new(text: &str, Fault { left, kind }: Fault) -> Self {
        let before = &text[..text.len() - left.unwrap_or(text.len())];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            kind,
            offset: before.len(),
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }

    /// What was wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// In bytes from the start of the text.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// In characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

impl fmt::Display for SnbtError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "line {}, column {}: {}",
            self.line, self.column, self.kind
        )
    }
}

impl core::error::Error for SnbtError {}

/// A parser's error.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault {
    /// How many bytes of text follow its place, if it has one yet.
    left: Option<usize>,
    pub(crate) kind: ErrorKind,
}

impl Fault {
    pub(crate) fn new(at: &str, reason: &'static str) -> Self {
        Self::from(ErrorKind::Invalid { reason }).or_at(at)
    }

    fn or_at(mut self, at: &str) -> Self {
        self.left.get_or_insert(at.len());
        self
    }
}

impl From<ErrorKind> for Fault {
    fn from(kind: ErrorKind) -> Self {
        Self { left: None, kind }
    }
}

/// Whether `letter` may stand in a key or a string with no quotes.
fn is_bare(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-' | '.' | '+')
}
