//! Minecraft 1.20.1 and later: the packets that carry entities, block entities and mods' messages.
//!
//! | you have | use |
//! | --- | --- |
//! | a packet's body, from any library | [`EntityData`], [`BlockEntityData`], [`ChunkData`], [`CustomPayload`] and the rest, through `decode_with` |
//! | ids and bodies | a [`Follower`], which knows the connection's state and so what each id means |
//! | socket bytes | a `Connection` (feature `zlib`), or a `Codec` (with `tokio` too) |
//!
//! Ids and layouts move between versions, so the [`Protocol`] is always explicit. The layouts were
//! read from the game's code and from other implementations. No game was run.

mod block_entity;
mod bound;
mod chunk;
#[cfg(all(feature = "tokio", feature = "zlib"))]
mod codec;
#[cfg(feature = "zlib")]
mod connection;
pub mod entity_data;
mod follower;
mod forms;
#[cfg(feature = "zlib")]
pub mod frame;
pub mod item;
mod layouts;
mod lifetime;
mod login;
mod message;
mod motion;
mod packet;
mod payload;
mod sizing;
pub mod text;
mod units;
mod version;

pub use block_entity::BlockEntityData;
pub use chunk::{ChunkBlockEntity, ChunkData};
#[cfg(all(feature = "tokio", feature = "zlib"))]
pub use codec::{Codec, OwnedPacket};
#[cfg(feature = "zlib")]
pub use connection::{Connection, is_legacy_ping};
pub use entity_data::{EntityData, Modern};
pub use follower::{Follower, State};
pub use item::ItemStack;
pub use lifetime::{RemoveEntities, SetPassengers, SpawnEntity};
pub use login::{
    CookieRequest, CookieResponse, Disconnect, EncryptionRequest, EncryptionResponse, Handshake,
    Intent, LoginAnswer, LoginQuery, LoginStart, LoginSuccess, Property, SetCompression,
    StatusResponse,
};
pub use message::{Kind, Message};
pub use motion::{Angle, Motion, PackedVelocity};
pub use packet::Packet;
pub use payload::{CustomPayload, DataLimit, Discriminator, ForgeMessage};
pub use sizing::{Opaque, Sizer, Sizing};
pub use text::Component;
pub use units::{BlockPos, Uuid};
pub use version::{Feature, Protocol};

/// The most bytes that the game lets a packet have, with its id and once inflated.
pub const MAX_PACKET_SIZE: usize = 8 << 20;
