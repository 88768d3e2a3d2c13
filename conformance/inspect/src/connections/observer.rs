//! What is told of a connection.

use std::net::SocketAddr;
use std::time::Duration;

/// One end of a connection. It indexes pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    /// The end that was seen first, which need not be the client.
    First,
    Second,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::First, Self::Second];

    pub(crate) fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// The two ends of a connection.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Peers {
    /// By [`Side`].
    pub(crate) addresses: [SocketAddr; 2],
    /// Whether the connection's opening was seen, so that each stream is known from its first byte.
    pub(crate) from_start: bool,
}

/// The next part of what one side sent.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece<B> {
    Bytes(B),
    Gap(Gap),
    /// The sender closed its half of the connection.
    End,
}

impl<B> Piece<B> {
    pub(crate) fn map<'a, C>(&'a self, convert: impl FnOnce(&'a B) -> C) -> Piece<C> {
        match self {
            Self::Bytes(bytes) => Piece::Bytes(convert(bytes)),
            Self::Gap(gap) => Piece::Gap(*gap),
            Self::End => Piece::End,
        }
    }
}

/// Bytes that were sent and that the observer will never see.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub(crate) length: u64,
    /// Completes the sentence "N bytes …".
    pub(crate) cause: &'static str,
}

/// How much an observer cares for a connection, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interest {
    /// Its segments are dropped unread.
    None,
    Undecided,
    Followed,
}

/// Receives connections, each in the order in which its bytes were sent.
pub(crate) trait Observer {
    type Connection;

    fn open(&mut self, peers: Peers) -> Self::Connection;

    fn receive(
        &mut self,
        connection: &mut Self::Connection,
        from: Side,
        time: Duration,
        piece: Piece<&[u8]>,
    );

    fn close(&mut self, connection: Self::Connection);

    fn interest(connection: &Self::Connection) -> Interest;
}
