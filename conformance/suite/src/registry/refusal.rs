//! Why a row said no.

use std::fmt;

/// Why a row refused a request.
#[derive(Debug)]
pub enum Refusal {
    /// The context lacks a key or holds a wrong one, so the input was not looked at.
    Context(String),
    /// The JSON is no value of the row's types, or the function has no result for it.
    Value(String),
    /// The bytes do not decode, or the value does not encode.
    Wire(Box<mobwire::Error>),
}

impl Refusal {
    /// A [`Refusal::Value`].
    pub fn value(message: impl fmt::Display) -> Self {
        Self::Value(message.to_string())
    }

    /// Where in the message the fault lies, if it lies in a message.
    pub fn offset(&self) -> Option<usize> {
        match self {
            Self::Wire(error) => Some(error.offset()),
            Self::Context(_) | Self::Value(_) => None,
        }
    }
}

impl From<mobwire::Error> for Refusal {
    fn from(error: mobwire::Error) -> Self {
        Self::Wire(Box::new(error))
    }
}

impl From<mobwire::ErrorKind> for Refusal {
    fn from(kind: mobwire::ErrorKind) -> Self {
        Self::value(kind)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Context(message) | Self::Value(message) => f.write_str(message),
            Self::Wire(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Refusal {}
