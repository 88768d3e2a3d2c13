//! Minecraft 1.20.1 and later: the packets that carry entities, block entities and mods' messages.
//!
//! | you have | use |
//! | --- | --- |
//! | a packet's body, from any library | [`EntityData`], [`BlockEntityData`], [`ChunkData`], [`CustomPayload`] and the rest, through `decode_with` |
//! | ids and bodies | a [`Follower`], which knows the connection's state and so what each id means |
//! | socket bytes | a `Connection` (feature `zlib`), or a `Socket` (with `tokio` too) |
//! | a server's packets, and want its entities | a [`Mirror`] |
//! | entities, and want packets for their viewers | a [`Publisher`] |
//!
//! Ids and layouts move between versions, so the [`Protocol`] is always explicit. The layouts were
//! read from the game's code and from other implementations. No game was run.

mod block_entity;
mod block_update;
mod bound;
mod chunk;
#[cfg(feature = "encryption")]
mod cipher;
#[cfg(feature = "zlib")]
mod connection;
mod entity;
pub mod entity_data;
mod error;
mod follower;
mod forms;
#[cfg(feature = "zlib")]
pub mod frame;
pub mod item;
mod key;
mod layouts;
mod message;
mod mirror;
mod packet;
mod payload;
mod publisher;
#[cfg(feature = "names")]
mod registries;
mod riding;
mod session;
mod sizing;
mod stored;
pub mod text;
mod units;
mod version;

pub use block_entity::BlockEntityData;
pub use block_update::{BlockUpdate, PackedBlock, SectionUpdate};
pub use chunk::{ChunkBlockEntity, ChunkData, ForgetChunk};
#[cfg(feature = "encryption")]
pub use cipher::Cipher;
#[cfg(all(feature = "tokio", feature = "zlib"))]
pub use connection::{Codec, Outgoing, OwnedPacket, ReadHalf, Sending, Socket, WriteHalf};
#[cfg(feature = "zlib")]
pub use connection::{Connection, is_legacy_ping};
pub use entity::*;
pub use entity_data::{EntityData, Modern};
pub use error::EntityError;
pub use follower::{Follower, State};
pub use item::ItemStack;
pub use key::RegistryKey;
pub use message::{Kind, Message};
pub use mirror::{DEFAULT_ENTITY_LIMIT, Event, MAX_BUNDLE, Mirror, Mirrored};
pub use packet::Packet;
pub use payload::{CustomPayload, DataLimit, Discriminator, ForgeMessage};
pub use publisher::{EntityMut, EntityType, MAX_PUBLISHED, Publisher, Tracking};
#[cfg(feature = "names")]
pub use registries::{Registries, Registry};
pub use session::*;
pub use sizing::{Opaque, Sizer, Sizing};
pub use text::Component;
pub use units::{BlockPos, Uuid};
pub use version::{Feature, Protocol};

/// The most bytes that the game lets a packet have, with its id and once inflated.
pub const MAX_PACKET_SIZE: usize = 8 << 20;
