//! The packets of status and login, and those that end a connection or ask for a cookie.

use alloc::borrow::Cow;

use crate::modern::forms::{Implied, Maybe};
use crate::modern::units::STRING;
use crate::modern::{Component, Feature, Protocol, State, Uuid};
use crate::wire::{
    AtMost, Blob, Counted, Flagged, Identifier, IdentifierRules, List, Rest, Utf8, VarInt,
};
use crate::{ErrorKind, Layout, model};

pub(super) const PLAYER_NAME: Utf8 = Utf8::at_most(16);
const QUERY_DATA: AtMost<Rest> = AtMost(1_048_576, Rest);

/// The first packet of a connection.
#[model]
#[derive(Layout)]
pub struct Handshake<'a> {
    /// The client's protocol number. A status request may give any.
    #[wire(form = VarInt)]
    pub protocol: i32,
    /// The address that the player typed. Forge and proxies append to it, so any string passes.
    #[wire(form = STRING)]
    pub host: Cow<'a, str>,
    /// The port that the player typed.
    pub port: u16,
    /// What the client wants.
    pub intent: Intent,
}

/// Why a client connects. In JSON it is its number.
#[model]
#[derive(Copy, Hash, Layout)]
pub struct Intent(#[wire(form = VarInt, check = ErrorKind::ensure_within(*_0, 1, 3))] pub i32);

impl Intent {
    /// To list the server.
    pub const STATUS: Self = Self(1);
    /// To play.
    pub const LOGIN: Self = Self(2);
    /// To play, sent by another server. From protocol 766.
    pub const TRANSFER: Self = Self(3);
}

/// The client asks for a [`StatusResponse`].
#[model]
#[derive(Copy, Layout)]
pub struct StatusRequest;

/// What a server shows in the list.
#[model]
#[derive(Layout)]
pub struct StatusResponse<'a> {
    /// Its version, players and description.
    #[wire(form = STRING)]
    pub json: Cow<'a, str>,
}

/// The client's first packet in login.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct LoginStart<'a> {
    /// The player's name: up to 16 UTF-16 units.
    #[wire(form = PLAYER_NAME)]
    pub name: Cow<'a, str>,
    /// The player's UUID. Only protocol 763 may leave it out.
    #[wire(form = Maybe::flagged_or_present(!protocol.has(Feature::LOGIN_UUID), ()))]
    pub uuid: Option<Uuid>,
}

/// The server asks for encryption. What it sends after this is ciphertext.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct EncryptionRequest<'a> {
    /// Usually empty.
    #[wire(form = Utf8::at_most(20))]
    pub server_id: Cow<'a, str>,
    /// An RSA key, as X.509 DER.
    #[wire(form = VarInt)]
    pub public_key: Blob<'a>,
    /// What the client must send back.
    #[wire(form = VarInt)]
    pub challenge: Blob<'a>,
    /// Whether the client must tell the session server that it joins. Always so before protocol 766.
    #[wire(form = Implied::unless(protocol.has(Feature::OPTIONAL_AUTHENTICATION), true))]
    pub authenticate: bool,
}

/// The client's answer. What it sends after this is ciphertext.
#[model]
#[derive(Layout)]
pub struct EncryptionResponse<'a> {
    /// The shared secret, encrypted to the server's key.
    #[wire(form = VarInt)]
    pub secret: Blob<'a>,
    /// The challenge, likewise.
    #[wire(form = VarInt)]
    pub challenge: Blob<'a>,
}

/// Both directions use compressed framing after this packet.
#[model]
#[derive(Copy, Layout)]
pub struct SetCompression {
    /// The size from which a packet is compressed. A negative one turns compression off.
    #[wire(form = VarInt)]
    pub threshold: i32,
}

/// A mod's or a proxy's question during login.
#[model]
#[derive(Layout)]
pub struct LoginQuery<'a> {
    /// The answer repeats it.
    #[wire(form = VarInt)]
    pub transaction: i32,
    /// Whose question it is.
    #[wire(form = IdentifierRules::Game)]
    pub channel: Identifier<'a>,
    /// Up to 1,048,576 bytes.
    #[wire(form = QUERY_DATA)]
    pub data: Blob<'a>,
}

/// The client's answer to a [`LoginQuery`].
#[model]
#[derive(Layout)]
pub struct LoginAnswer<'a> {
    /// That of the question.
    #[wire(form = VarInt)]
    pub transaction: i32,
    /// None if the client does not know the channel.
    #[wire(form = Flagged(QUERY_DATA))]
    pub data: Option<Blob<'a>>,
}

/// The server leaves login.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct LoginSuccess<'a> {
    /// The player's UUID.
    pub uuid: Uuid,
    /// The player's name.
    #[wire(form = PLAYER_NAME)]
    pub name: Cow<'a, str>,
    /// The player's skin and the like.
    #[wire(form = Counted(VarInt, ()))]
    pub properties: List<'a, Property<'a>>,
    /// Whether the client leaves at a faulty packet. Only protocols 766 and 767 can be told not to.
    #[wire(form = Implied::unless(
        protocol.has(Feature::STRICT_ERRORS_FLAG) && !protocol.has(Feature::ALWAYS_STRICT),
        true,
    ))]
    pub strict_errors: bool,
    /// From protocol 776, and zero before.
    #[wire(form = Implied::unless(protocol.has(Feature::SESSION_ID), Uuid::default()))]
    pub session_id: Uuid,
}

impl<'a> LoginSuccess<'a> {
    /// For a player with no skin and no session, as in offline mode.
    pub fn new(uuid: Uuid, name: impl Into<Cow<'a, str>>) -> Self {
        Self {
            uuid,
            name: name.into(),
            properties: List::default(),
            strict_errors: true,
            session_id: Uuid::default(),
        }
    }
}

/// The client leaves login for configuration. From protocol 764.
#[model]
#[derive(Copy, Layout)]
pub struct LoginAcknowledged;

/// A part of a player's profile.
#[model]
#[derive(Layout)]
pub struct Property<'a> {
    /// Such as `textures`.
    #[wire(form = STRING)]
    pub name: Cow<'a, str>,
    /// Usually Base64.
    #[wire(form = STRING)]
    pub value: Cow<'a, str>,
    /// The session server's.
    #[wire(form = Flagged(STRING))]
    pub signature: Option<Cow<'a, str>>,
}

/// The server asks for what it, or another, has stored on the client. From protocol 766.
#[model]
#[derive(Layout)]
pub struct CookieRequest<'a> {
    /// The cookie's name.
    #[wire(form = IdentifierRules::Game)]
    pub key: Identifier<'a>,
}

/// The client's answer to a [`CookieRequest`].
#[model]
#[derive(Layout)]
pub struct CookieResponse<'a> {
    /// The cookie's name.
    #[wire(form = IdentifierRules::Game)]
    pub key: Identifier<'a>,
    /// Up to 5,120 bytes, if the client has it.
    #[wire(form = Flagged(AtMost(5120, VarInt)))]
    pub data: Option<Blob<'a>>,
}

/// The server ends the connection. Its form is the [`Protocol`] and the [`State`].
#[model]
#[derive(Layout)]
#[wire(form(sent_in: (Protocol, State)))]
pub struct Disconnect<'a> {
    /// What the player is shown. In login it is JSON on every protocol.
    #[wire(form = if sent_in.1 == State::Login { Protocol::V763 } else { sent_in.0 })]
    pub reason: Component<'a>,
}
