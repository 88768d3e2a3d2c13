//! How a subcommand ends early, and the exit status that follows.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::registry::Refusal;

/// What a subcommand returns.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Why a subcommand ended. A message is one line, and is escaped when it is printed.
#[derive(Debug)]
pub enum Error {
    /// Status 1: a case failed, or the input does not decode.
    Failed(String),
    /// Status 1, and the output has already said why.
    Reported,
    /// Status 2: wrong usage, or a file that can't be read or written.
    Usage(String),
    /// Status 0, quietly: whoever read the output has stopped reading.
    ClosedPipe,
}

impl Error {
    /// An [`Error::Failed`].
    pub fn failed(message: impl Display) -> Self {
        Self::Failed(message.to_string())
    }

    /// An [`Error::Usage`].
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    /// An [`Error::Usage`] that names the file at fault.
    pub fn file(path: &Path, cause: impl Display) -> Self {
        Self::Usage(format!("{}: {cause}", path.display()))
    }

    /// What to print, if anything.
    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Failed(message) | Self::Usage(message) => Some(message),
            Self::Reported | Self::ClosedPipe => None,
        }
    }

    /// The exit status.
    pub fn status(&self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::Failed(_) | Self::Reported => 1,
            Self::Usage(_) => 2,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message().unwrap_or("the command ended early"))
    }
}

impl std::error::Error for Error {}

/// For standard input and output. A socket's broken pipe is no reason to end quietly, and a
/// file's error needs its name: see [`Error::file`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::usage(error),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Context(_) => Self::usage(refusal),
            _ => Self::failed(refusal),
        }
    }
}

/// Says that there is no `what` of this name, and which of the `known` names is nearest.
pub fn nearest<'k>(what: &str, name: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    // Cut short, since the distance takes the product of the lengths.
    let plain = |name: &str| format!("{name:.64}").to_lowercase();
    let likeness = |known: &str| strsim::jaro_winkler(&plain(name), &plain(known));
    let known = known.into_iter().map(|known| (likeness(known), known));
    match known.reduce(|best, next| if next.0 > best.0 { next } else { best }) {
        Some((_, best)) => format!("unknown {what} `{name:.64}`; the nearest is `{best}`"),
        None => format!("unknown {what} `{name:.64}`"),
    }
}
