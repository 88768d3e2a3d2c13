//! Packets with their ids, and the messages in those that this crate opens.

use alloc::borrow::Cow;
use core::fmt;

use super::{
    BlockEntityData, ChunkData, CustomPayload, EntityData, Protocol, RemoveEntities, SetPassengers,
    SpawnEntity, State, units::STRING,
};
use crate::wire::{Direction, VarInt};
use crate::{Decode, Error, ErrorKind, Layout, model};

/// One packet of a connection, with what a [`Follower`](super::Follower) knows of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packet<'a> {
    /// Which way it travels.
    pub direction: Direction,
    /// The state in which it was sent.
    pub state: State,
    /// The connection's protocol, once it is known.
    pub protocol: Option<Protocol>,
    /// Its id.
    pub id: i32,
    /// What that id means, if it is one that this crate knows.
    pub kind: Option<Kind>,
    /// What follows the id, inflated and unread.
    pub body: &'a [u8],
}

impl<'a> Packet<'a> {
    /// Decodes the body, or gives `None` for a packet that this crate passes over. An error's
    /// offset counts from the start of the body, and the connection can go on after it.
    #[inline]
    pub fn message(&self) -> Result<Option<Message<'a>>, Error> {
        self.kind.map_or(Ok(None), |kind| kind.open(self))
    }
}

macro_rules! messages {
    (
        |$direction:ident, $protocol:ident|
        opened { $($name:literal $opened:ident($body:ty) = $form:expr,)* }
        passed { $($(#[$doc:meta])* $passed_name:literal $passed:ident,)* }
    ) => {
        /// The body of a packet that this crate opens.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
        #[non_exhaustive]
        pub enum Message<'a> {
            $(#[doc = concat!("See [`", stringify!($opened), "`].")] $opened($body),)*
        }

        /// A packet that this crate opens, or whose id matters to a follower or a tracker.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = concat!("Holds a [`", stringify!($opened), "`].")] $opened,)*
            $($(#[$doc])* $passed,)*
        }

        impl Kind {
            pub(super) const COUNT: usize = [$($name,)* $($passed_name,)*].len();

            /// The name in snake case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$opened => $name,)*
                    $(Self::$passed => $passed_name,)*
                }
            }

            #[inline]
            fn open<'a>(self, packet: &Packet<'a>) -> Result<Option<Message<'a>>, Error> {
                let $direction = packet.direction;
                let $protocol = || packet.protocol.ok_or_else(|| Error::new(NO_PROTOCOL, 0, self.name()));
                match self {
                    $(Self::$opened => <$body>::decode_with(packet.body, $form).map(|body| Some(Message::$opened(body))),)*
                    _ => Ok(None),
                }
            }
        }

        impl Message<'_> {
            /// Which packet carries it.
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$opened(_) => Kind::$opened,)*
                }
            }

            /// Appends the body.
            #[cfg(feature = "zlib")]
            pub(super) fn encode(
                &self,
                out: &mut alloc::vec::Vec<u8>,
                $direction: Direction,
                protocol: Option<Protocol>,
            ) -> Result<(), Error> {
                let $protocol = || protocol.ok_or_else(|| Error::new(NO_PROTOCOL, 0, self.kind().name()));
                match self {
                    $(Self::$opened(body) => crate::Encode::encode_with(body, out, $form),)*
                }
            }
        }

        $(impl<'a> From<$body> for Message<'a> {
            #[inline]
            fn from(body: $body) -> Self {
                Self::$opened(body)
            }
        })*
    };
}

const NO_PROTOCOL: ErrorKind = ErrorKind::Invalid {
    reason: "the protocol is not known",
};

messages! {
    |direction, protocol|
    opened {
        "handshake" Handshake(Handshake<'a>) = (),
        "set_compression" SetCompression(SetCompression) = (),
        "spawn_entity" SpawnEntity(SpawnEntity) = protocol()?,
        "entity_data" EntityData(EntityData<'a>) = protocol()?,
        "set_passengers" SetPassengers(SetPassengers<'a>) = (),
        "remove_entities" RemoveEntities(RemoveEntities<'a>) = (),
        "block_entity_data" BlockEntityData(BlockEntityData<'a>) = protocol()?,
        "chunk_data" ChunkData(ChunkData<'a>) = protocol()?,
        "custom_payload" CustomPayload(CustomPayload<'a>) = direction,
    }
    passed {
        /// The client's first packet in login.
        "login_start" LoginStart,
        /// What the server sends after this is ciphertext.
        "encryption_request" EncryptionRequest,
        /// What the client sends after this is ciphertext.
        "encryption_response" EncryptionResponse,
        /// A mod's question during login.
        "login_query" LoginQuery,
        /// The client's answer to one.
        "login_answer" LoginAnswer,
        /// The server leaves login.
        "login_success" LoginSuccess,
        /// The client leaves login for configuration. Empty.
        "login_acknowledged" LoginAcknowledged,
        /// The server ends the connection during login or configuration.
        "disconnect" Disconnect,
        /// Its sender leaves configuration for play. Empty.
        "finish_configuration" FinishConfiguration,
        /// The server leaves play for configuration. Empty.
        "start_configuration" StartConfiguration,
        /// The client follows it there. Empty.
        "acknowledge_configuration" AcknowledgeConfiguration,
        /// Opens or closes a run of packets that the client applies in one tick. Empty.
        "bundle_delimiter" BundleDelimiter,
        /// The player enters a world, which the game calls Login.
        "join" Join,
        /// The player is reborn or changes dimension.
        "respawn" Respawn,
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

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
    /// To play, sent by another server. Not in protocol 763.
    pub const TRANSFER: Self = Self(3);
}

/// Both directions use compressed framing after this packet.
#[model]
#[derive(Copy, Layout)]
pub struct SetCompression {
    /// The size from which a packet is compressed. A negative one turns compression off.
    #[wire(form = VarInt)]
    pub threshold: i32,
}
