//! The Aerbunny of RetroAPI's guide: a mob that a player carries, and glides with.
//!
//! The server runs an [`Authority`] for each bunny, and a remote client an [`Observer`].
//!
//! ```
//! use mobwire::aerbunny::{Aerbunny, Authority, Body, Carrier, Jump, Observer};
//! use mobwire::retroapi::{Pose, Publisher, Registry};
//! use mobwire::{sync::Schema, wire::EntityId};
//!
//! let mut registry = Registry::new();
//! registry.register(Aerbunny::entity_type(Aerbunny::HANDLER))?;
//! let mut publisher = Publisher::new(registry);
//! let (player, id) = (EntityId(1), EntityId(2));
//! publisher.spawn(id, Aerbunny::HANDLER, Pose::default())?;
//!
//! let mut bunny = Authority::new(id);
//! bunny.interact(&mut publisher, player)?;
//! bunny.receive_jump(&publisher, player, Jump { jumping: true });
//! let mut falling = Carrier { vertical_velocity: -0.5, ..Carrier::default() };
//! bunny.tick(&mut publisher, Body::default(), Some(&mut falling))?;
//! assert_eq!(falling.vertical_velocity, 0.125);
//!
//! let mut synced = Aerbunny::default();
//! synced.apply(publisher.entity(id)?.values())?;
//! assert!(Observer::new(id).tick(&synced), "the boost shows as a burst");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Its layouts are exact, and its rules were read from the guide's source. The module uses only the
//! public API, so it is also the worked example of a Beta mod.

mod authority;
mod glide;
mod jump;
mod observer;
mod schema;

pub use authority::{Authority, Body};
pub use glide::Carrier;
pub use jump::Jump;
pub use observer::{Observer, Prediction};
pub use schema::{Aerbunny, State};
