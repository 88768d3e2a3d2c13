//! The networking of the Ornithe Standard Libraries (OSL) on Beta: mod messages on named channels,
//! inside [packet 250](crate::beta::packet::CustomPayload).
//!
//! The layouts were checked by running OSL's own classes.

mod channel;
mod handshake;
mod message;

pub use channel::{Channel, Packet250};
pub use handshake::Handshake;
pub use message::Message;
