//! RetroAPI 0.4.1, which gives Beta mods their own entities over [OSL](crate::osl).
//!
//! Both ends list their types in a [`Registry`]. The server's [`Publisher`] turns what its entities
//! are like into each viewer's packets, and the client's [`Mirror`] turns those back into entities.
//!
//! ```
//! use mobwire::beta::{Decoder, Dialect, tracker::Beta};
//! use mobwire::retroapi::{EntityType, Kind, Mirror, Pose, Publisher, Registry};
//! use mobwire::{sync::Schema, wire::EntityId};
//! # use mobwire::{Decode, beta::packet::CustomPayload, osl::*, retroapi::SpawnMob};
//! # let mut connection = Connection::server(&Listeners::new(), Some(&MARKER));
//! # let mut client = Connection::client(&Listeners::new().with::<SpawnMob>()?);
//! # let (mut hello, mut answer) = (Vec::new(), Vec::new());
//! # connection.announce(&mut hello);
//! # let _ = client.receive(&CustomPayload::decode_with(&hello, Packet250)?, &mut answer)?;
//! # let _ = connection.receive(&CustomPayload::decode_with(&answer, Packet250)?, &mut hello)?;
//!
//! #[derive(Debug, Default, PartialEq, Schema)]
//! #[schema(Beta)]
//! struct Moa {
//!     #[slot(16)]
//!     saddled: bool,
//! }
//!
//! let mut registry = Registry::new();
//! registry.register(EntityType::new("my_mod:moa", Kind::Mob).with_values(&Moa::default())?)?;
//! let (player, moa, here) = (EntityId(1), EntityId(2), Pose::at([0.5, 64.0, 0.5])?);
//!
//! // The server, once the player's OSL `connection` is ready.
//! let mut publisher = Publisher::new(registry.clone());
//! publisher.add_viewer(player, here)?;
//! publisher.release_spawns(player, &connection)?;
//! publisher.spawn(moa, "my_mod:moa", here)?.update(&Moa { saddled: true })?;
//! let mut sent = Vec::new();
//! publisher.tick(|_viewer, packets| packets.write_to(&mut sent));
//!
//! // The client.
//! let mut mirror = Mirror::new(registry);
//! let (mut decoder, mut input) = (Decoder::clientbound(Dialect::RetroApi), &sent[..]);
//! while let Some(packet) = decoder.decode(&mut input)? {
//!     mirror.apply(&packet)?;
//! }
//! assert_eq!(mirror.get(moa).unwrap().values.read::<Moa>()?, Moa { saddled: true });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The spawn frames were checked by running RetroAPI's own classes. The rules of tracking were read
//! from its source and the game's.

pub mod channels;
mod error;
mod mirror;
mod pose;
mod publisher;
mod registry;
mod spawn;

pub use error::EntityError;
pub use mirror::{Change, DEFAULT_ENTITY_LIMIT, Mirror, Mirrored, Species};
pub use pose::Pose;
pub use publisher::{DEFAULT_MAX_DISTANCE, EntityMut, MAX_EXTRA, Publisher};
pub use registry::{EntityType, Kind, Registry, Tracking};
pub use spawn::{SpawnEntity, SpawnMob};

pub use crate::sync::Delivery;
