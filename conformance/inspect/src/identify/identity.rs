//! What a connection has turned out to be.

use mobwire::modern::Follower;

use super::candidates::Candidates;
use super::protocols::Protocols;
use crate::connections::Side;

pub(crate) struct Identity {
    pub(crate) client: Side,
    /// How many of the client's first bytes are a load balancer's, not the game's.
    pub(crate) preamble: usize,
    pub(crate) speech: Speech,
    /// What was chosen, and why.
    pub(crate) description: String,
}

/// The pairs go by direction.
pub(crate) enum Speech {
    Beta {
        is_at_boundary: [bool; 2],
    },
    Modern(Protocols, [Start; 2]),
    /// The game's, but with no packets to read.
    Unframed,
}

/// How a direction of a modern connection begins.
pub(crate) enum Start {
    /// Perhaps within a frame.
    Lost,
    Known(Follower),
    /// With a frame, in one of several protocols.
    Contested(Candidates),
}
