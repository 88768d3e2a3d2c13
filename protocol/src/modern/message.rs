//! The one list of the packets that this crate opens.

use core::fmt;

use super::entity::*;
use super::session::*;
use super::{
    BlockEntityData, BlockUpdate, ChunkData, CustomPayload, DataLimit, EntityData, ForgetChunk,
    Protocol, SectionUpdate, Sizer, Sizing, State,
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

/// What a [`Message`] holds, for code that knows the type.
pub(super) trait Body<'a>: Sized {
    const KIND: Kind;

    fn decode_body(body: &'a [u8], context: Context<'a>) -> Result<Self, Error>;

    fn encode_body(&self, out: &mut alloc::vec::Vec<u8>, context: Context<'a>)
    -> Result<(), Error>;
}

#[cold]
fn no_protocol(name: &'static str) -> Error {
    let reason = "the protocol is not known";
    Error::new(crate::ErrorKind::Invalid { reason }, 0, name)
}

/// A row is our name, the type, the game's names with their direction, and the form. A form of
/// `None` needs the protocol, which is not known.
macro_rules! messages {
    (
        |$context:ident|
        $($name:literal $opened:ident($body:ty) [$($way:pat = $game:literal),*] $form:expr,)*
    ) => {
        /// The body of a packet that this crate opens.
        #[derive(Clone, Debug, PartialEq, Eq, crate::IntoOwned)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
        #[non_exhaustive]
        pub enum Message<'a> {
            $(#[doc = concat!("See [`", stringify!($opened), "`].")] $opened($body),)*
        }

        /// A packet that this crate opens.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = concat!("Holds a [`", stringify!($opened), "`].")] $opened,)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$opened,)*];

            pub(super) const COUNT: usize = Self::ALL.len();

            /// This crate's name for it, in snake case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$opened => $name,)*
                }
            }

            pub(super) const fn from_game_name(name: &str, direction: Direction) -> Option<Self> {
                match (direction, name.as_bytes()) {
                    $($(($way, $game))|* => Some(Self::$opened),)*
                    _ => None,
                }
            }

            pub(super) fn open<'a>(self, body: &'a [u8], $context: Context<'a>) -> Result<Option<Message<'a>>, Error> {
                match self {
                    $(Self::$opened => match $form {
                        Some(form) => <$body>::decode_with(body, form).map(|body| Some(Message::$opened(body))),
                        None => Ok(None),
                    })*
                }
            }

            pub(super) fn trace<'a>(self, body: &'a [u8], $context: Context<'a>, visit: &mut dyn FnMut(FieldRange<'_>)) {
                match self {
                    $(Self::$opened => drop($form.map(|form| <$body>::decode_traced(body, form, visit).is_ok())),)*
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
            pub(super) fn encode(&self, out: &mut alloc::vec::Vec<u8>, $context: Context<'a>) -> Result<(), Error> {
                match self {
                    $(Self::$opened(body) => body.encode_body(out, $context),)*
                }
            }
        }

        $(impl<'a> Body<'a> for $body {
            const KIND: Kind = Kind::$opened;

            #[inline]
            fn decode_body(body: &'a [u8], $context: Context<'a>) -> Result<Self, Error> {
                let _ = $context;
                Self::decode_with(body, $form.ok_or_else(|| no_protocol($name))?)
            }

            #[inline]
            fn encode_body(&self, out: &mut alloc::vec::Vec<u8>, $context: Context<'a>) -> Result<(), Error> {
                let _ = $context;
                crate::Encode::encode_with(self, out, $form.ok_or_else(|| no_protocol($name))?)
            }
        })*

        $(#[cfg(all(feature = "tokio", feature = "zlib"))]
        impl<'a> super::Outgoing for $body {
            #[inline]
            fn write_to(self, connection: &mut super::Connection, direction: Direction, out: &mut bytes::BytesMut) -> Result<(), Error> {
                connection.encode(direction, &self.into(), out)
            }
        })*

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
    "handshake" Handshake(Handshake<'a>) [_ = b"intention"] PLAIN,
    "status_request" StatusRequest(StatusRequest) [_ = b"status_request"] PLAIN,
    "status_response" StatusResponse(StatusResponse<'a>) [_ = b"status_response"] PLAIN,
    "login_start" LoginStart(LoginStart<'a>) [Serverbound = b"hello"] context.protocol,
    "encryption_request" EncryptionRequest(EncryptionRequest<'a>) [Clientbound = b"hello"] context.protocol,
    "encryption_response" EncryptionResponse(EncryptionResponse<'a>) [_ = b"key"] PLAIN,
    "set_compression" SetCompression(SetCompression) [_ = b"login_compression"] PLAIN,
    "login_query" LoginQuery(LoginQuery<'a>) [_ = b"custom_query"] PLAIN,
    "login_answer" LoginAnswer(LoginAnswer<'a>) [_ = b"custom_query_answer"] PLAIN,
    "login_success" LoginSuccess(LoginSuccess<'a>) [_ = b"login_finished"] context.protocol,
    "login_acknowledged" LoginAcknowledged(LoginAcknowledged) [_ = b"login_acknowledged"] PLAIN,
    "cookie_request" CookieRequest(CookieRequest<'a>) [_ = b"cookie_request"] PLAIN,
    "cookie_response" CookieResponse(CookieResponse<'a>) [_ = b"cookie_response"] PLAIN,
    // Login's is the same in every protocol, so a client of any can be turned away.
    "disconnect" Disconnect(Disconnect<'a>) [_ = b"login_disconnect", _ = b"disconnect"]
        Some((context.protocol.unwrap_or(Protocol::LATEST), context.state)),
    "custom_payload" CustomPayload(CustomPayload<'a>) [_ = b"custom_payload"]
        context.protocol.map(|protocol| DataLimit::of(context.direction, protocol)),

    "client_information" ClientInformation(ClientInformation<'a>) [_ = b"client_information"] context.protocol,
    "known_packs" KnownPacks(KnownPacks<'a>) [_ = b"select_known_packs"] PLAIN,
    "registry_data" RegistryData(RegistryData<'a>) [_ = b"registry_data"] context.protocol,
    "resource_pack" ResourcePack(ResourcePack<'a>) [Clientbound = b"resource_pack", _ = b"resource_pack_push"] context.protocol,
    "resource_pack_response" ResourcePackResponse(ResourcePackResponse) [Serverbound = b"resource_pack"] context.protocol,
    "code_of_conduct" CodeOfConduct(CodeOfConduct<'a>) [_ = b"code_of_conduct"] PLAIN,
    "accept_code_of_conduct" AcceptCodeOfConduct(AcceptCodeOfConduct) [_ = b"accept_code_of_conduct"] PLAIN,
    "finish_configuration" FinishConfiguration(FinishConfiguration) [_ = b"finish_configuration"] PLAIN,
    "start_configuration" StartConfiguration(StartConfiguration) [_ = b"start_configuration"] PLAIN,
    "acknowledge_configuration" AcknowledgeConfiguration(AcknowledgeConfiguration) [_ = b"configuration_acknowledged"] PLAIN,

    "keep_alive" KeepAlive(KeepAlive) [_ = b"keep_alive"] PLAIN,
    "ping" Ping(Ping) [_ = b"ping"] PLAIN,
    "pong" Pong(Pong) [_ = b"pong"] PLAIN,
    "ping_request" PingRequest(PingRequest) [_ = b"ping_request"] PLAIN,
    "ping_response" PingResponse(PingResponse) [_ = b"pong_response"] PLAIN,
    "chunk_batch_finished" ChunkBatchFinished(ChunkBatchFinished) [_ = b"chunk_batch_finished"] PLAIN,
    "chunk_batch_received" ChunkBatchReceived(ChunkBatchReceived) [_ = b"chunk_batch_received"] PLAIN,
    "player_position" PlayerPosition(PlayerPosition) [_ = b"player_position"] context.protocol,
    "accept_teleport" AcceptTeleport(AcceptTeleport) [_ = b"accept_teleportation"] context.protocol,
    "join" Join(Join<'a>) [_ = b"login"] context.protocol,
    "respawn" Respawn(Respawn<'a>) [_ = b"respawn"] context.protocol,
    "bundle_delimiter" BundleDelimiter(BundleDelimiter) [_ = b"bundle_delimiter"] PLAIN,
    "player_info" PlayerInfo(PlayerInfo<'a>) [_ = b"player_info_update"] context.protocol,
    "remove_players" RemovePlayers(RemovePlayers<'a>) [_ = b"player_info_remove"] PLAIN,

    // `is_about_entities` takes these to be in one run.
    "spawn_entity" SpawnEntity(SpawnEntity) [_ = b"add_entity"] context.protocol,
    "spawn_orb" SpawnOrb(SpawnOrb) [_ = b"add_experience_orb"] PLAIN,
    "spawn_player" SpawnPlayer(SpawnPlayer) [_ = b"add_player"] PLAIN,
    "move_entity" MoveEntity(MoveEntity<'a>) [_ = b"move_entity_pos"] context.protocol,
    "move_rotate_entity" MoveRotateEntity(MoveRotateEntity<'a>) [_ = b"move_entity_pos_rot"] context.protocol,
    "rotate_entity" RotateEntity(RotateEntity) [_ = b"move_entity_rot"] context.protocol,
    "rotate_head" RotateHead(RotateHead) [_ = b"rotate_head"] PLAIN,
    "teleport_entity" TeleportEntity(TeleportEntity) [_ = b"teleport_entity"] context.protocol,
    "sync_position" SyncPosition(SyncPosition<'a>) [_ = b"entity_position_sync"] context.protocol,
    "move_minecart" MoveMinecart(MoveMinecart<'a>) [_ = b"move_minecart_along_track"] PLAIN,
    "set_velocity" SetVelocity(SetVelocity) [_ = b"set_entity_motion"] context.protocol,
    "entity_data" EntityData(EntityData<'a>) [_ = b"set_entity_data"] context.sizing(),
    "set_equipment" SetEquipment(SetEquipment<'a>) [_ = b"set_equipment"] context.sizing(),
    "update_attributes" UpdateAttributes(UpdateAttributes<'a>) [_ = b"update_attributes"] context.protocol,
    "set_passengers" SetPassengers(SetPassengers<'a>) [_ = b"set_passengers"] PLAIN,
    "set_leash" SetLeash(SetLeash) [_ = b"set_entity_link"] PLAIN,
    "entity_event" EntityEvent(EntityEvent) [_ = b"entity_event"] PLAIN,
    "animate" Animate(Animate) [_ = b"animate"] context.protocol,
    "swing" Swing(Swing) [_ = b"swing_animation"] PLAIN,
    "damage_event" DamageEvent(DamageEvent) [_ = b"damage_event"] PLAIN,
    "hurt_animation" HurtAnimation(HurtAnimation) [_ = b"hurt_animation"] PLAIN,
    "take_item" TakeItem(TakeItem) [_ = b"take_item_entity"] PLAIN,
    "remove_entities" RemoveEntities(RemoveEntities<'a>) [_ = b"remove_entities"] PLAIN,

    "block_entity_data" BlockEntityData(BlockEntityData<'a>) [_ = b"block_entity_data"] context.protocol,
    "chunk_data" ChunkData(ChunkData<'a>) [_ = b"level_chunk_with_light"] context.protocol,
    "forget_chunk" ForgetChunk(ForgetChunk) [_ = b"forget_level_chunk"] context.protocol,
    "block_update" BlockUpdate(BlockUpdate) [_ = b"block_update"] PLAIN,
    "section_update" SectionUpdate(SectionUpdate<'a>) [_ = b"section_blocks_update"] PLAIN,
}

impl Kind {
    /// Whether it is one of those that spawn, change or remove entities.
    #[inline]
    pub const fn is_about_entities(self) -> bool {
        Self::SpawnEntity as u8 <= self as u8 && self as u8 <= Self::RemoveEntities as u8
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
