//! What the user knows better.

use std::fmt;

use mobwire::beta::Dialect;
use mobwire::modern::Protocol;
use mobwire::wire::Direction;

use super::protocols::Protocols;
use super::secret::Secret;

/// What is given, and so is not worked out from the traffic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// Which way a raw stream went.
    pub direction: Option<Direction>,
    /// That of Beta connections.
    pub dialect: Option<Dialect>,
    /// That of all connections. It overrules a handshake.
    pub protocol: Option<Version>,
    /// That of every connection that turns on encryption.
    pub secret: Option<Secret>,
}

impl Overrides {
    pub(super) fn insists_on_beta(&self) -> bool {
        (self.protocol).map_or(self.dialect.is_some(), |version| version == Version::Beta)
    }

    pub(crate) fn modern(&self) -> Option<Protocol> {
        match self.protocol? {
            Version::Modern(protocol) => Some(protocol),
            Version::Beta => None,
        }
    }

    /// The modern protocols that are not ruled out.
    pub(super) fn protocols(&self) -> Protocols {
        match self.protocol {
            Some(_) => self.modern().into_iter().collect(),
            None => Protocols::all(),
        }
    }
}

/// A protocol number that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// Beta 1.7.3.
    Beta,
    /// 1.20.1 or later.
    Modern(Protocol),
}

impl Version {
    /// Oldest first.
    pub fn all() -> impl Iterator<Item = Self> {
        let modern = Protocol::ALL.iter().copied().map(Self::Modern);
        [Self::Beta].into_iter().chain(modern)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Beta => mobwire::beta::PROTOCOL.fmt(f),
            Self::Modern(protocol) => protocol.fmt(f),
        }
    }
}
