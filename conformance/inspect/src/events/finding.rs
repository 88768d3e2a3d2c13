//! A problem in the traffic.

use std::fmt;

use mobwire::Error;
use mobwire::wire::Direction;

use super::message::Message;

/// How bad a [`Finding`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Bytes that do not decode, or that are missing.
    #[default]
    Error,
    /// Bytes that decode, but that a real peer would drop or stumble over.
    Warning,
}

/// A problem, and what helps to find its cause.
#[derive(Default)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// How bad it is.
    pub severity: Severity,
    /// The direction and the packet's offset. `None` for a problem with the file.
    pub place: Option<(Direction, u64)>,
    /// The problem, in words.
    pub message: String,
    /// The path of the faulty field.
    pub field: Option<&'a str>,
    /// What to try, or a likely cause.
    pub hint: Option<String>,
    /// The last few packets. Without framing a fault usually lies in one of them, not where it shows.
    pub before: &'a [Earlier],
    /// The message that does not decode.
    pub undecoded: Option<&'a dyn Message>,
    /// Where that starts in the stream, unless it was compressed.
    pub message_offset: Option<u64>,
}

/// A packet before a [`Finding`].
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Earlier {
    /// Its place in the stream.
    pub offset: u64,
    /// Its name.
    pub packet: Option<&'static str>,
    /// As sent.
    pub length: usize,
    /// More than 1 only for keep-alives in a row.
    pub count: usize,
}

impl<'a> Finding<'a> {
    pub(crate) fn new(
        severity: Severity,
        place: impl Into<Option<(Direction, u64)>>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            severity,
            place: place.into(),
            message: message.into(),
            ..Self::default()
        }
    }

    /// A message in the packet at `place` does not decode.
    pub(crate) fn fault(
        place: (Direction, u64),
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
            ..Self::new(Severity::Error, place, message)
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
