//! Text components: names, lore and messages, built once and sent on any protocol.
//!
//! ```
//! use mobwire::modern::text::Color;
//! use mobwire::modern::{Component, Protocol};
//! use mobwire::{Decode, Encode};
//!
//! let name = Component::text("Ada").color(Color::Gold).child(" the Golem").build()?;
//! for protocol in [Protocol::V763, Protocol::V777] {
//!     let bytes = name.to_vec_with(protocol)?;
//!     assert_eq!(Component::decode_with(&bytes, protocol)?.plain_text()?, "Ada the Golem");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod color;
mod component;
mod json;
mod plain;
mod tree;

pub use builder::Builder;
pub use color::Color;
pub use component::Component;
