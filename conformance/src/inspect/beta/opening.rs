//! Recognises the first packets of a Beta connection.

use mobwire::beta::{Dialect, PROTOCOL, Serverbound};
use mobwire::wire::Direction;

use super::walk::{Step, step};

/// What a stream's first bytes show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::inspect) enum Opening {
    Of(Direction),
    /// A handshake, which has one layout both ways, and so far nothing that tells them apart.
    Handshake,
    Other,
}

pub(in crate::inspect) fn opening(bytes: &[u8]) -> Opening {
    // Ids 1 and 2 have the same layouts in both directions.
    match step(bytes, Dialect::Vanilla) {
        Step::Packet(Serverbound::HandshakeRequest(handshake), length) => {
            let name = handshake.username;
            if name == "-" {
                Opening::Of(Direction::Clientbound)
            } else if name.is_empty() || name.units().skip(1).any(|unit| unit < 0x20) {
                Opening::Other
            } else {
                match step(&bytes[length..], Dialect::Vanilla) {
                    // Only a client says its name.
                    Step::Packet(Serverbound::LoginRequest(login), _)
                        if login.username.is_empty() =>
                    {
                        Opening::Of(Direction::Clientbound)
                    }
                    Step::Packet(Serverbound::LoginRequest(_), _) => {
                        Opening::Of(Direction::Serverbound)
                    }
                    _ => Opening::Handshake,
                }
            }
        }
        // An offline server does not insist on the handshake.
        Step::Packet(Serverbound::LoginRequest(login), _)
            if login.protocol_version == PROTOCOL && !login.username.is_empty() =>
        {
            Opening::Of(Direction::Serverbound)
        }
        _ => Opening::Other,
    }
}
