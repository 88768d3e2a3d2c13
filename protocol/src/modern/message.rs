//! The one list of the packets that this crate knows, and of the messages in those that it opens.

use core::fmt;

use super::login::*;
use super::{
    BlockEntityData, ChunkData, CustomPayload, DataLimit, EntityData, Protocol, RemoveEntities,
    SetPassengers, Sizer, Sizing, SpawnEntity, State,
};
use crate::wire::Direction::{self, Clientbound, Serverbound};
use crate::wire::FieldRange;
use crate::{Decode, Error};

/// What the form of any message is made from.
#[derive(Clone, Copy)]
pub(super) struct Context<'s> {
    pub(super) direction: Direction,
    pub(super) state: State,
    pub(super) protocol: Option<Protocol>,
    pub(super) sizer: Option<&'s Sizer<'s>>,
}

impl<'s> Context<'s> {
    #[inline]
    fn sizing(self) -> Option<Sizing<'s>> {
        Some(Sizing {
            sizer: self.sizer,
            ..Sizing::new(self.protocol?)
        })
    }
}

/// A row is our name, the type, the game's names with their direction, and the form. A form of
/// `None` needs the protocol, which is not known.
macro_rules! messages {
    (
        |$context:ident|
        opened { $($name:literal $opened:ident($body:ty) [$($way:pat = $game:literal),*] $form:expr,)* }
        passed { $($(#[$doc:meta])* $passed_name:literal $passed:ident [$($passed_way:pat = $passed_game:literal),*],)* }
    ) => {
        /// The body of a packet that this crate opens.
        #[derive(Clone, Debug, PartialEq, Eq, crate::IntoOwned)]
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
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$opened,)* $(Self::$passed,)*];

            pub(super) const COUNT: usize = Self::ALL.len();

            /// This crate's name for it, in snake case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$opened => $name,)*
                    $(Self::$passed => $passed_name,)*
                }
            }

            pub(super) const fn from_game_name(name: &str, direction: Direction) -> Option<Self> {
                match (direction, name.as_bytes()) {
                    $($(($way, $game))|* => Some(Self::$opened),)*
                    $($(($passed_way, $passed_game))|* => Some(Self::$passed),)*
                    _ => None,
                }
            }

            #[inline]
            pub(super) fn open<'a>(self, body: &'a [u8], $context: Context<'a>) -> Result<Option<Message<'a>>, Error> {
                match self {
                    $(Self::$opened => match $form {
                        Some(form) => <$body>::decode_with(body, form).map(|body| Some(Message::$opened(body))),
                        None => Ok(None),
                    })*
                    _ => Ok(None),
                }
            }

            pub(super) fn trace<'a>(self, body: &'a [u8], $context: Context<'a>, visit: &mut dyn FnMut(FieldRange<'_>)) {
                match self {
                    $(Self::$opened => drop($form.map(|form| <$body>::decode_traced(body, form, visit).is_ok())),)*
                    _ => {}
                }
            }
        }

        impl<'a> Message<'a> {
            /// Which packet carries it.
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$opened(_) => Kind::$opened,)*
                }
            }

            /// Appends the body.
            #[cfg(feature = "zlib")]
            pub(super) fn encode(&self, out: &mut alloc::vec::Vec<u8>, $context: Context<'a>) -> Result<(), Error> {
                let reason = "the protocol is not known";
                let unknown = || Error::new(crate::ErrorKind::Invalid { reason }, 0, self.kind().name());
                match self {
                    $(Self::$opened(body) => crate::Encode::encode_with(body, out, $form.ok_or_else(unknown)?),)*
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

const PLAIN: Option<()> = Some(());

messages! {
    |context|
    opened {
        "handshake" Handshake(Handshake<'a>) [_ = b"intention"] PLAIN,
        "status_response" StatusResponse(StatusResponse<'a>) [_ = b"status_response"] PLAIN,
        "login_start" LoginStart(LoginStart<'a>) [Serverbound = b"hello"] context.protocol,
        "encryption_request" EncryptionRequest(EncryptionRequest<'a>) [Clientbound = b"hello"] context.protocol,
        "encryption_response" EncryptionResponse(EncryptionResponse<'a>) [_ = b"key"] PLAIN,
        "set_compression" SetCompression(SetCompression) [_ = b"login_compression"] PLAIN,
        "login_query" LoginQuery(LoginQuery<'a>) [_ = b"custom_query"] PLAIN,
        "login_answer" LoginAnswer(LoginAnswer<'a>) [_ = b"custom_query_answer"] PLAIN,
        "login_success" LoginSuccess(LoginSuccess<'a>) [_ = b"login_finished"] context.protocol,
        "cookie_request" CookieRequest(CookieRequest<'a>) [_ = b"cookie_request"] PLAIN,
        "cookie_response" CookieResponse(CookieResponse<'a>) [_ = b"cookie_response"] PLAIN,
        // Login's is the same in every protocol, so a client of any can be turned away.
        "disconnect" Disconnect(Disconnect<'a>) [_ = b"login_disconnect", _ = b"disconnect"]
            Some((context.protocol.unwrap_or(Protocol::LATEST), context.state)),
        "custom_payload" CustomPayload(CustomPayload<'a>) [_ = b"custom_payload"]
            context.protocol.map(|protocol| DataLimit::of(context.direction, protocol)),

        "spawn_entity" SpawnEntity(SpawnEntity) [_ = b"add_entity"] context.protocol,
        "entity_data" EntityData(EntityData<'a>) [_ = b"set_entity_data"] context.sizing(),
        "set_passengers" SetPassengers(SetPassengers<'a>) [_ = b"set_passengers"] PLAIN,
        "remove_entities" RemoveEntities(RemoveEntities<'a>) [_ = b"remove_entities"] PLAIN,
        "block_entity_data" BlockEntityData(BlockEntityData<'a>) [_ = b"block_entity_data"] context.protocol,
        "chunk_data" ChunkData(ChunkData<'a>) [_ = b"level_chunk_with_light"] context.protocol,
    }
    passed {
        /// The client leaves login for configuration. Empty.
        "login_acknowledged" LoginAcknowledged [_ = b"login_acknowledged"],
        /// Its sender leaves configuration for play. Empty.
        "finish_configuration" FinishConfiguration [_ = b"finish_configuration"],
        /// The server leaves play for configuration. Empty.
        "start_configuration" StartConfiguration [_ = b"start_configuration"],
        /// The client follows it there. Empty.
        "acknowledge_configuration" AcknowledgeConfiguration [_ = b"configuration_acknowledged"],
        /// Opens or closes a run of packets that the client applies in one tick. Empty.
        "bundle_delimiter" BundleDelimiter [_ = b"bundle_delimiter"],
        /// The player enters a world, which the game calls Login.
        "join" Join [_ = b"login"],
        /// The player is reborn or changes dimension.
        "respawn" Respawn [_ = b"respawn"],
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
