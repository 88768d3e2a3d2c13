//! A problem in the traffic.

use std::fmt;

use mobwire::Error;
use mobwire::wire::Direction;
use serde::Serialize;

use super::Context;
use crate::inspect::message::Message;
use crate::inspect::stream::Earlier;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::inspect) enum Severity {
    /// Bytes that do not decode, or that are missing.
    Error,
    /// Bytes that decode, but that a real peer would drop or stumble over.
    Warning,
}

pub(in crate::inspect) struct Finding<'a> {
    pub(in crate::inspect) severity: Severity,
    /// The offset is that of the packet. `None` for a problem with the file.
    pub(in crate::inspect) place: Option<(Direction, u64)>,
    pub(in crate::inspect) message: String,
    /// The path of the faulty field.
    pub(in crate::inspect) field: Option<&'a str>,
    /// Where the message that failed starts in the stream, unless it was compressed.
    pub(in crate::inspect) message_offset: Option<u64>,
    pub(in crate::inspect) hint: Option<String>,
    pub(in crate::inspect) before: &'a [Earlier],
    pub(in crate::inspect) undecoded: Option<(&'a dyn Message, Context)>,
}

impl<'a> Finding<'a> {
    pub(super) fn new(
        severity: Severity,
        place: Option<(Direction, u64)>,
        message: String,
    ) -> Self {
        Self {
            severity,
            place,
            message,
            field: None,
            message_offset: None,
            hint: None,
            before: &[],
            undecoded: None,
        }
    }

    pub(in crate::inspect) fn error(direction: Direction, offset: u64, message: String) -> Self {
        Self::new(Severity::Error, Some((direction, offset)), message)
    }

    pub(in crate::inspect) fn warning(direction: Direction, offset: u64, message: String) -> Self {
        Self::new(Severity::Warning, Some((direction, offset)), message)
    }

    /// A message in the packet at `offset` does not decode.
    pub(in crate::inspect) fn fault(
        direction: Direction,
        offset: u64,
        message_offset: Option<u64>,
        error: &'a Error,
    ) -> Self {
        let (field, kind) = (error.field(), error.kind());
        let message = match message_offset.map(|start| start + error.offset() as u64) {
            Some(_) if field.is_empty() => kind.to_string(),
            Some(at) => format!("{field} at byte {at}: {kind}"),
            None => format!("once inflated, {error}"),
        };
        Self {
            field: Some(field).filter(|field| !field.is_empty()),
            message_offset,
            ..Self::error(direction, offset, message)
        }
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((direction, offset)) = self.place {
            write!(f, "{direction} byte {offset}: ")?;
        }
        f.write_str(&self.message)
    }
}
