//! The networking of the Ornithe Standard Libraries (OSL) on Beta: mod messages on named channels,
//! inside [packet 250](crate::beta::packet::CustomPayload).
//!
//! A [`Message`] ties a type to its channel and direction. A [`Connection`] does the handshake, and
//! sees to it that a message arrives exactly once or that its sender is told.
//!
//! ```
//! use mobwire::beta::{ToClient, packet::CustomPayload};
//! use mobwire::osl::{Channel, Connection, Listeners, MARKER, Message, Packet250, Sent};
//! use mobwire::{Decode, Layout};
//!
//! #[derive(Debug, PartialEq, Layout)]
//! struct Roar {
//!     volume: u8,
//! }
//!
//! impl Message<ToClient> for Roar {
//!     const CHANNEL: Channel<'static> = Channel::new("my_mod:roar");
//! }
//!
//! let mut server = Connection::server(&Listeners::new(), Some(&MARKER));
//! let mut client = Connection::client(&Listeners::new().with::<Roar>()?);
//! let (mut hello, mut answer, mut flushed) = (Vec::new(), Vec::new(), Vec::new());
//!
//! assert_eq!(server.send(&Roar { volume: 7 }, &mut hello)?, Sent::Queued);
//! server.announce(&mut hello);
//! let _ready = client.receive(&CustomPayload::decode_with(&hello, Packet250)?, &mut answer)?;
//! let _ready = server.receive(&CustomPayload::decode_with(&answer, Packet250)?, &mut flushed)?;
//!
//! let packet = CustomPayload::decode_with(&flushed, Packet250)?;
//! assert_eq!(Roar::from_packet(&packet)?, Some(Roar { volume: 7 }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The layouts were checked by running OSL's own classes. The handshake's sequence was read from
//! its source.

mod channel;
mod connection;
mod error;
mod handshake;
mod listeners;
mod message;
mod packer;

pub use channel::{Channel, Packet250};
pub use connection::{
    ClientConnection, Connection, Limits, MARKER, Phase, Received, Sent, ServerConnection, Unsent,
};
pub use error::ConnectionError;
pub use handshake::Handshake;
pub use listeners::Listeners;
pub use message::Message;
pub use packer::MAX_PAYLOAD;
pub(crate) use packer::{check_name_length, pack};
