//! The modern protocols that a connection may be in.

use std::fmt;

use mobwire::modern::Protocol;

/// A set, by [`Protocol::index`]. It is empty for a version that the library lacks.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Protocols(u64);

impl Protocols {
    pub(crate) fn all() -> Self {
        Protocol::ALL.iter().copied().collect()
    }

    pub(crate) fn contains(self, protocol: Protocol) -> bool {
        self.0 >> protocol.index() & 1 == 1
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Oldest first.
    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = Protocol> {
        (Protocol::ALL.iter().copied()).filter(move |&protocol| self.contains(protocol))
    }

    /// Its member, if it has just one.
    pub(crate) fn only(self) -> Option<Protocol> {
        self.iter().next().filter(|_| self.0.is_power_of_two())
    }
}

impl FromIterator<Protocol> for Protocols {
    fn from_iter<I: IntoIterator<Item = Protocol>>(protocols: I) -> Self {
        Self((protocols.into_iter()).fold(0, |set, protocol| set | 1 << protocol.index()))
    }
}

impl fmt::Display for Protocols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(only) = self.only() {
            return write!(f, "Minecraft {} (protocol {only})", only.game_version());
        }
        let named = |protocol: Protocol| format!("{protocol} ({})", protocol.game_version());
        match &Vec::from_iter(self.iter().map(named))[..] {
            [] => f.write_str("an unknown version of Minecraft"),
            [others @ .., last] => {
                write!(
                    f,
                    "Minecraft, where protocols {} and {last} would all fit",
                    others.join(", ")
                )
            }
        }
    }
}
