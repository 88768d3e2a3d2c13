//! A field's path as text, held inline so that an error needs no allocation.

use core::fmt::{self, Write};

use super::trace::Step;

/// Keeps [`Error`](super::Error) under 128 bytes. A longer path loses its innermost parts.
const CAPACITY: usize = 79;

#[derive(Clone, Copy)]
pub(super) struct Path {
    text: [u8; CAPACITY],
    len: u8,
}

impl Path {
    pub(super) fn as_str(&self) -> &str {
        str::from_utf8(&self.text[..self.len()]).unwrap_or_default()
    }

    pub(super) fn len(&self) -> usize {
        self.len.into()
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.len = self.len().min(len) as u8;
    }

    pub(super) fn named(name: &'static str) -> Self {
        let mut path = Self::default();
        path.push(Step::Name(name));
        path
    }

    /// Returns the length to [`truncate`](Self::truncate) to on leaving the step.
    pub(super) fn push(&mut self, step: Step) -> usize {
        let before = self.len();
        let written = match step {
            Step::Name(name) if before == 0 || name.is_empty() => self.write_str(name),
            Step::Name(name) => self.write_str(".").and_then(|()| self.write_str(name)),
            Step::Index(index) => write!(self, "[{index}]"),
        };
        if written.is_err() {
            self.truncate(before);
        }
        before
    }
}

impl Write for Path {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        let (start, end) = (self.len(), self.len() + part.len());
        self.text
            .get_mut(start..end)
            .ok_or(fmt::Error)?
            .copy_from_slice(part.as_bytes());
        self.len = end as u8;
        Ok(())
    }
}

impl Default for Path {
    fn default() -> Self {
        Self {
            text: [0; CAPACITY],
            len: 0,
        }
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Path {}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
