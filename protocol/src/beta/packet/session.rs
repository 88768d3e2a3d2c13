//! Packets that open, keep and close a connection.

use crate::beta::Dialect;
use crate::wire::{Blob, EntityId, I16, Text, Utf16};
use crate::{Layout, model};

/// Shows that the sender is still there.
#[model]
#[derive(Copy, Layout)]
pub struct KeepAlive {}

/// The client's first packet.
#[model]
#[derive(Layout)]
#[wire(form(dialect: Dialect))]
pub struct HandshakeRequest<'a> {
    /// The player's name, or the marker by which a client says that it has OSL.
    #[wire(form = dialect.handshake_form())]
    pub username: Text<'a>,
}

/// The server's answer to [`HandshakeRequest`].
#[model]
#[derive(Layout)]
#[wire(form(dialect: Dialect))]
pub struct HandshakeResponse<'a> {
    /// `-` when offline; otherwise a number in hex for the account check.
    #[wire(form = dialect.handshake_form())]
    pub server_id: Text<'a>,
}

/// Asks to join.
#[model]
#[derive(Layout)]
pub struct LoginRequest<'a> {
    /// [`PROTOCOL`](crate::beta::PROTOCOL), or the server disconnects.
    pub protocol_version: i32,
    /// The player's name.
    #[wire(form = Utf16(16))]
    pub username: Text<'a>,
    /// Ignored by the server.
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub seed: i64,
    /// Ignored by the server.
    pub dimension: i8,
}

/// Lets the player in.
#[model]
#[derive(Layout)]
pub struct LoginResponse<'a> {
    /// The player's own entity.
    pub entity_id: EntityId,
    /// Empty.
    #[wire(form = Utf16(16))]
    pub username: Text<'a>,
    /// The world's seed.
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub seed: i64,
    /// 0, or -1 for the Nether.
    pub dimension: i8,
}

/// A line of chat.
#[model]
#[derive(Layout)]
pub struct Chat<'a> {
    /// The vanilla server kicks a client for over 100 units, though it reads more.
    #[wire(form = Utf16(119))]
    pub message: Text<'a>,
}

/// Packet 250, which OSL adds: a mod's message on a named channel.
///
/// The reader checks neither part. Older OSL versions fail on 0 and on 32,767 bytes of data.
#[model]
#[derive(Layout)]
pub struct CustomPayload<'a> {
    /// Spelt `namespace|path` here, with a pipe for the colon.
    #[wire(form = Self::CHANNEL_FORM)]
    pub channel: Text<'a>,
    /// The message.
    #[wire(form = I16)]
    pub data: Blob<'a>,
}

impl CustomPayload<'_> {
    pub(crate) const CHANNEL_FORM: Utf16 = Utf16(255);
}

/// Ends the connection.
#[model]
#[derive(Layout)]
pub struct Disconnect<'a> {
    /// Shown to the player.
    #[wire(form = Utf16(100))]
    pub reason: Text<'a>,
}
