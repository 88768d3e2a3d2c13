//! Why a connection refused a message.

use core::fmt;

use super::Channel;
use crate::Error;

/// A [`Connection`](super::Connection) refused to send or take a message. Nothing has changed, and
/// nothing was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConnectionError {
    /// The message, its size or its channel's name breaks the format or a limit.
    Wire(Error),
    /// The client did not send the marker, so it cannot read packet 250.
    VanillaClient,
    /// The peer's handshake does not list this channel.
    NotListening(Channel<'static>),
    /// Too much waits for the peer's handshake already.
    QueueFull {
        /// [`Limits::queued_bytes`](super::Limits::queued_bytes).
        limit: usize,
    },
    /// The client's handshake came before the server's.
    OutOfTurn,
    /// Only the connection itself sends on the handshake's channel.
    ReservedChannel,
}

impl From<Error> for ConnectionError {
    fn from(error: Error) -> Self {
        Self::Wire(error)
    }
}

impl fmt::Display for ConnectionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wire(error) => error.fmt(f),
            Self::VanillaClient => f.write_str("the client did not send OSL's marker"),
            Self::NotListening(channel) => write!(f, "the peer does not listen on {channel}"),
            Self::QueueFull { limit } => write!(
                f,
                "the peer has sent no handshake, and the queue is at its limit of {limit} bytes"
            ),
            Self::OutOfTurn => f.write_str("the client's handshake came before the server's"),
            Self::ReservedChannel => f.write_str("only the connection sends on osl:handshake"),
        }
    }
}

impl core::error::Error for ConnectionError {}
