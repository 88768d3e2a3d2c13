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
mod chunk;
#[cfg(all(feature = "tokio", feature = "zlib"))]
mod codec;
mod component;
#[cfg(feature = "zlib")]
mod connection;
pub mod entity_data;
mod follower;
#[cfg(feature = "zlib")]
pub mod frame;
mod ids;
mod lifetime;
mod motion;
mod packet;
mod payload;
mod protocol;
mod shape;
mod sizing;
mod tables;
mod units;

pub use block_entity::BlockEntityData;
pub use chunk::{ChunkBlockEntity, ChunkData};
#[cfg(all(feature = "tokio", feature = "zlib"))]
pub use codec::{Codec, OwnedPacket};
pub use component::Component;
#[cfg(feature = "zlib")]
pub use connection::Connection;
pub use entity_data::{EntityData, Modern};
pub use follower::{Follower, State};
pub use lifetime::{RemoveEntities, SetPassengers, SpawnEntity};
pub use motion::{Motion, PackedVelocity};
pub use packet::{Handshake, Intent, Kind, Message, Packet, SetCompression};
pub use payload::{CustomPayload, DataLimit, Discriminator, ForgeMessage};
pub use protocol::Protocol;
pub use sizing::{Opaque, Sizer, Sizing};
pub use units::{BlockPos, Uuid};
