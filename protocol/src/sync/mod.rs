//! What the state machines share.
//!
//! An entity's tracked values follow the same rules on Beta and on modern versions; a [`Family`]
//! says which. The authority keeps them in a [`Store`]. An observer keeps them in a struct that
//! derives [`Schema`] or, if it does not know the entity's type, in a [`Replica`]. Both apply a
//! list whole or not at all.
//!
//! ```
//! use mobwire::beta::tracker::{Beta, Tracker};
//! use mobwire::sync::{Schema, Store};
//! use mobwire::wire::Text;
//! use mobwire::{Decode, Encode};
//!
//! #[derive(Debug, Default, PartialEq, Schema)]
//! #[schema(Beta)]
//! struct Wolf {
//!     #[slot(17)]
//!     owner: Text<'static>,
//!     #[slot(18)]
//!     health: i32,
//! }
//!
//! let mut wolf = Wolf { owner: "Ada".into(), health: 20 };
//! let mut store = Store::from_schema(&wolf)?;
//! let mut seen = Wolf::default();
//! store.send_changed(|entries| seen.apply(&Tracker::new(entries)))?;
//!
//! wolf.health = 8;
//! store.update(&wolf)?;
//! let bytes = store.send_changed(|entries| Tracker::new(entries).to_vec())?;
//! assert_eq!(bytes, [0x52, 0, 0, 0, 8, 0x7f]);
//! seen.apply(&Tracker::decode(&bytes)?)?;
//! assert_eq!(seen, wolf);
//!
//! // Health 1, and then a byte where the owner belongs.
//! let refusal = seen.apply(&Tracker::decode(&[0x52, 0, 0, 0, 1, 0x11, 0, 0x7f])?).unwrap_err();
//! assert_eq!(refusal.to_string(), "slot 17: found byte, expected string");
//! assert_eq!(seen.health, 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cadence;
mod entity_map;
mod family;
mod refusal;
mod replica;
mod schema;
mod store;
pub(crate) mod tracking;

pub use cadence::Cadence;
pub(crate) use entity_map::EntityMap;
pub use family::{Family, SlotValue, Update};
pub use mobwire_derive::Schema;
pub use refusal::{Cause, Refusal};
pub use replica::Replica;
pub use schema::{Schema, SchemaField};
pub use store::Store;
pub use tracking::Delivery;
