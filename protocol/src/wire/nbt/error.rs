//! Why a value could not become a tag, or a tag a value.

use alloc::{boxed::Box, format, string::String};
use core::fmt;

use super::snbt::Key;
use crate::wire::{ErrorKind, Text};

/// A refusal to write a tag, or to read one into a type.
///
/// It prints as ``Items[2].count at byte 131: invalid type: string "x", expected i32``.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TagError(Box<Fault>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Fault {
    path: String,
    offset: Option<usize>,
    cause: Result<ErrorKind, String>,
}

impl TagError {
    #[cold]
    fn new(cause: Result<ErrorKind, String>) -> Self {
        Self(Box::new(Fault {
            path: String::new(),
            offset: None,
            cause,
        }))
    }

    /// Where in the tag, as the game's commands spell it: `Items[2].components."minecraft:damage"`.
    /// It is empty for the root.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// Where that value starts in the bytes that were being read.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The rule of NBT that is broken; or `None`, if the tag and the type do not fit each other.
    pub fn kind(&self) -> Option<ErrorKind> {
        self.0.cause.as_ref().ok().copied()
    }

    /// For a [`Layout`](crate::Layout), whose errors hold no text.
    pub(crate) fn into_kind(self) -> ErrorKind {
        self.kind().unwrap_or(ErrorKind::Invalid {
            reason: "the value cannot be written as NBT",
        })
    }

    #[cold]
    pub(super) fn under_key(self, key: &Text<'_>) -> Self {
        self.under(format_args!("{}", Key::in_path(key)))
    }

    #[cold]
    pub(super) fn under_index(self, index: usize) -> Self {
        self.under(format_args!("[{index}]"))
    }

    fn under(mut self, step: fmt::Arguments<'_>) -> Self {
        let below = &self.0.path;
        let needs_dot = !below.is_empty() && !below.starts_with('[');
        self.0.path = format!("{step}{}{below}", if needs_dot { "." } else { "" });
        self
    }

    /// The innermost value's offset is the one that stays.
    #[cfg(feature = "serde")]
    pub(super) fn at(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }
}

impl From<ErrorKind> for TagError {
    #[inline]
    fn from(kind: ErrorKind) -> Self {
        Self::new(Ok(kind))
    }
}

impl fmt::Display for TagError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.path().is_empty() {
            "the root"
        } else {
            self.path()
        })?;
        if let Some(offset) = self.offset() {
            write!(f, " at byte {offset}")?;
        }
        match &self.0.cause {
            Ok(kind) => write!(f, ": {kind}"),
            Err(message) => write!(f, ": {message}"),
        }
    }
}

impl core::error::Error for TagError {}

#[cfg(feature = "serde")]
impl serde::de::Error for TagError {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        // serde quotes an unknown key or variant as it came.
        let mut safe = String::new();
        for letter in format!("{message}").chars() {
            if letter.is_control() {
                safe.extend(letter.escape_debug());
            } else {
                safe.push(letter);
            }
        }
        Self::new(Err(safe))
    }
}

#[cfg(feature = "serde")]
impl serde::ser::Error for TagError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        serde::de::Error::custom(message)
    }
}
