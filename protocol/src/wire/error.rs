//! Why bytes or a value were refused, and where.

use core::fmt;

use nom::Needed;

use super::{Verdict, path::Path};

/// A refusal to decode or encode: its [kind](Self::kind), [offset](Self::offset) and
/// [field](Self::field).
///
/// It prints as `spawn_mob.tracker[1].value at byte 41: 65 UTF-16 units, limit 64`, holds no text
/// from the wire, and is built without allocating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    offset: usize,
    field: Path,
}

impl Error {
    /// An error from code that follows no [`Layout`](super::Layout), such as a framing layer.
    pub fn new(kind: ErrorKind, offset: usize, field: &'static str) -> Self {
        Self::at(kind, offset, Path::named(field))
    }

    pub(super) fn at(kind: ErrorKind, offset: usize, field: Path) -> Self {
        Self {
            kind,
            offset,
            field,
        }
    }

    /// What was wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where the faulty field starts, in bytes from the start of the message.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The path of the faulty field, such as `spawn_mob.tracker[1].value`.
    pub fn field(&self) -> &str {
        self.field.as_str()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.field().is_empty() {
            write!(f, "{} ", self.field())?;
        }
        write!(f, "at byte {}: {}", self.offset, self.kind)
    }
}

impl core::error::Error for Error {}

#[cfg(feature = "std")]
impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        let kind = match error.kind {
            ErrorKind::Truncated { .. } => std::io::ErrorKind::UnexpectedEof,
            _ => std::io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}

/// What was wrong, with the limit or the expected value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input ends inside the message.
    Truncated {
        /// The least number of further bytes that could complete it.
        missing: usize,
    },
    /// Bytes are left after the message.
    TrailingBytes {
        /// How many.
        count: usize,
    },
    /// A size is past its limit.
    TooLarge {
        /// What is counted, such as `"bytes"`.
        unit: &'static str,
        /// The size.
        found: u64,
        /// The largest size allowed.
        limit: u32,
    },
    /// A length or a count is below zero.
    NegativeLength {
        /// The length.
        found: i32,
    },
    /// An id or a type has no meaning here.
    Unknown {
        /// What kind of id, such as `"clientbound packet id"`.
        what: &'static str,
        /// The id.
        found: i64,
    },
    /// A value has no length on the wire, and its layout is not known.
    Unsized {
        /// What kind of id decides the layout, such as `"serializer"`.
        what: &'static str,
        /// The id.
        found: i32,
    },
    /// Bytes whose meaning depends on the protocol were to be sent on another.
    OtherProtocol {
        /// The protocol that they were read or built for.
        made_for: u16,
        /// The protocol that they were to be sent on.
        sent_on: u16,
    },
    /// A number is not the one that the format or an earlier field calls for.
    Mismatch {
        /// The number.
        found: i64,
        /// What it should be.
        expected: i64,
    },
    /// A number is outside its range.
    OutOfRange {
        /// The number.
        found: i64,
        /// The lowest allowed.
        min: i64,
        /// The highest allowed.
        max: i64,
    },
    /// A rule of the format is broken.
    Invalid {
        /// The fault, in words.
        reason: &'static str,
    },
    /// A real reader would go on, but only by dropping or altering data.
    Lossy {
        /// The fault, in words.
        reason: &'static str,
    },
}

impl ErrorKind {
    /// [`Unknown`](Self::Unknown), from an id of any width.
    #[inline]
    pub fn unknown(what: &'static str, found: impl Into<i64>) -> Self {
        Self::Unknown {
            what,
            found: found.into(),
        }
    }

    /// Passes if `holds`; else [`Invalid`](Self::Invalid).
    #[inline]
    pub fn ensure(holds: bool, reason: &'static str) -> Verdict {
        if holds {
            Ok(())
        } else {
            Err(Self::Invalid { reason })
        }
    }

    /// Passes if `found` is at most `limit`; else [`TooLarge`](Self::TooLarge).
    #[inline]
    pub fn ensure_at_most(found: usize, limit: usize, unit: &'static str) -> Verdict {
        if found <= limit {
            return Ok(());
        }
        let limit = u32::try_from(limit).unwrap_or(u32::MAX);
        Err(Self::TooLarge {
            unit,
            found: found as u64,
            limit,
        })
    }

    /// Passes if the two are equal; else [`Mismatch`](Self::Mismatch).
    #[inline]
    pub fn ensure_equal<T: Into<i64>>(found: T, expected: T) -> Verdict {
        let (found, expected) = (found.into(), expected.into());
        if found == expected {
            Ok(())
        } else {
            Err(Self::Mismatch { found, expected })
        }
    }

    /// Passes if `found` is in `min..=max`; else [`OutOfRange`](Self::OutOfRange).
    #[inline]
    pub fn ensure_within<T: Into<i64>>(found: T, min: T, max: T) -> Verdict {
        let (found, min, max) = (found.into(), min.into(), max.into());
        if (min..=max).contains(&found) {
            Ok(())
        } else {
            Err(Self::OutOfRange { found, min, max })
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        match *self {
            Self::Truncated { missing } => {
                write!(
                    f,
                    "the input ends at least {missing} byte{} early",
                    plural(missing)
                )
            }
            Self::TrailingBytes { count } => write!(f, "{count} byte{} left over", plural(count)),
            Self::TooLarge { unit, found, limit } => write!(f, "{found} {unit}, limit {limit}"),
            Self::NegativeLength { found } => write!(f, "negative length {found}"),
            Self::Unknown { what, found } if found < 0 => write!(f, "unknown {what} {found}"),
            Self::Unknown { what, found } => write!(f, "unknown {what} {found} ({found:#04x})"),
            Self::Unsized { what, found } => {
                write!(f, "the data of {what} {found} cannot be sized")
            }
            Self::OtherProtocol { made_for, sent_on } => {
                write!(
                    f,
                    "bytes of protocol {made_for} would mean something else in {sent_on}"
                )
            }
            Self::Mismatch { found, expected } => write!(f, "found {found}, expected {expected}"),
            Self::OutOfRange { found, min, max } => {
                write!(f, "found {found}, expected {min} to {max}")
            }
            Self::Invalid { reason } | Self::Lossy { reason } => f.write_str(reason),
        }
    }
}

impl core::error::Error for ErrorKind {}

/// Lets `?` end a parser.
impl From<ErrorKind> for nom::Err<ErrorKind> {
    #[inline]
    fn from(kind: ErrorKind) -> Self {
        Self::Error(kind)
    }
}

/// For input that is known to be whole, where wanting more is a fault.
impl From<nom::Err<ErrorKind>> for ErrorKind {
    #[inline]
    fn from(error: nom::Err<ErrorKind>) -> Self {
        match error {
            nom::Err::Incomplete(Needed::Size(size)) => Self::Truncated {
                missing: size.get(),
            },
            nom::Err::Incomplete(Needed::Unknown) => Self::Truncated { missing: 1 },
            nom::Err::Error(kind) | nom::Err::Failure(kind) => kind,
        }
    }
}

impl nom::error::ParseError<&[u8]> for ErrorKind {
    fn from_error_kind(_: &[u8], _: nom::error::ErrorKind) -> Self {
        Self::Invalid {
            reason: "the bytes do not match the layout",
        }
    }

    fn append(_: &[u8], _: nom::error::ErrorKind, inner: Self) -> Self {
        inner
    }
}
