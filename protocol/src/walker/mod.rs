//! The Creepy Walker (Forge): a monster that stands, sneaks or crawls, and has no packet of its own.
//! Its stance travels as [modern entity data](crate::modern).
//!
//! [`Walker`] is the schema. The server's [`Publisher`] switches stances, and a client's [`Observer`]
//! turns the switches into clips. The module uses only the public API, so it is also the worked
//! example of a modern mod.
//!
//! ```
//! use mobwire::modern::{EntityData, Protocol, entity_data::FIRST_MOB_INDEX};
//! use mobwire::walker::{Clip, Observer, Publisher, Stance};
//! use mobwire::wire::{EntityId, Tick};
//! use mobwire::{Decode, Encode, sync::Store};
//!
//! let mut server = Publisher::new(FIRST_MOB_INDEX, Store::new())?;
//! server.request(Tick(0), Stance::Crawling);
//! let body = server
//!     .send_changed(|entries| EntityData::new(EntityId(7), entries).to_vec_with(Protocol::V763))?;
//!
//! let mut client = Observer::new(FIRST_MOB_INDEX);
//! client.apply(&EntityData::decode_with(&body, Protocol::V763)?)?;
//! assert_eq!(client.stance(), Stance::Crawling);
//! assert_eq!(client.transition().unwrap().clip, Clip::StandToSneak);
//! (0..Clip::TICKS).for_each(|_| client.tick());
//! assert_eq!(client.transition().unwrap().clip, Clip::SneakToCrawl);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # A reconstruction
//!
//! The mod's source is not public, and no original program has read or written these values. Its
//! description gives ten accessors, booleans and one int, for the stance, the previous stance and a
//! change code; and the heights, the cooldown and the lengths of the clips.
//!
//! - **Inferred:** that the server holds a code until it has gone out once; that each clip of a skip
//!   takes 8 of its 16 or so ticks.
//! - **Ours:** the order of the accessors, the codes, the defaults, and the accessors `emerging` and
//!   `dying`.

mod observer;
mod publisher;
mod schema;
mod stance;

pub use observer::{Observer, Refusal, Transition};
pub use publisher::Publisher;
pub use schema::Walker;
pub use stance::{Change, Clip, Stance};
