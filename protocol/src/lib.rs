//! Zero-copy codecs and state machines for the way Minecraft mods keep entities and visuals in step
//! between server and client, on Beta 1.7.3 and on 1.20.1 and later.
//!
//! There are no sockets and no clock here: bytes and ticks go in; values, events and bytes come out.
//! Every message is a [`Layout`], read with [`Decode`] and written with [`Encode`]. Decoding borrows
//! from the input and allocates nothing; [`IntoOwned`] copies a value that must be kept. A refused encode leaves its buffer as it was, and a refused
//! update leaves its replica as it was.
//!
//! ```
//! use mobwire::aerbunny::{Aerbunny, State};
//! use mobwire::beta::tracker::Tracker;
//! use mobwire::{Decode, sync::Schema};
//!
//! let mut bunny = Aerbunny::default();
//! bunny.apply(&Tracker::decode(&[0x10, 0x02, 0x51, 0x3f, 0x80, 0, 0, 0x7f])?)?;
//! assert_eq!((bunny.state, bunny.puffiness.get()), (State::RIDING_PLAYER, 1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | start at |
//! | --- | --- |
//! | read or write a Beta connection | [`beta::Decoder`], [`beta::packet`] |
//! | send a Beta mod's messages and entities | [`osl::Connection`], [`retroapi::Publisher`], [`retroapi::Mirror`] |
//! | read or write 1.20.1 and later | [`modern`] |
//! | keep an entity's tracked values, on either | [`sync`] |
//! | declare a message of your own | [`Layout`], [`wire`] |
//! | follow one of the four mods | [`aerbunny`], [`enderfall`], [`walker`], [`dragons`] |
//!
//! | feature | adds |
//! | --- | --- |
//! | `std` (default) | `Error` into `io::Error`. Without it the crate needs only `alloc`. |
//! | `zlib` | Modern frames and connections, with compression. |
//! | `encryption` | AES-128-CFB8 on a modern connection. |
//! | `tokio` | tokio-util codecs: Beta's, and with `zlib` the modern one and its `Socket`. |
//! | `names` | The game's names for packets, items, entity types and their fields, and a modded server's. |
//! | `serde` | The conformance suite's JSON values, for self-describing formats. |
//! | `arbitrary` | Generated messages, for fuzzing. |
//!
//! Nothing here was tried against a running game. [`walker`] and [`dragons`] are reconstructions.

#![no_std]

extern crate alloc;
// Lets the derives name `::mobwire` in this crate as they do in any other.
extern crate self as mobwire;
#[cfg(feature = "std")]
extern crate std;

pub mod aerbunny;
pub mod beta;
pub mod dragons;
pub mod enderfall;
pub mod modern;
pub mod osl;
pub mod retroapi;
pub mod sync;
pub mod walker;
pub mod wire;

use mobwire_derive::model;
pub use mobwire_derive::{IntoOwned, Layout};
pub use wire::{Decode, Encode, Error, ErrorKind, IntoOwned, Layout};

/// The pages whose Rust examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/guide-client.md")]
#[doc = include_str!("../../docs/guide-mirror.md")]
#[doc = include_str!("../../docs/guide-own-types.md")]
#[doc = include_str!("../../docs/guide-publisher.md")]
#[doc = include_str!("../../docs/guide-server.md")]
#[doc = include_str!("../../docs/nbt.md")]
#[doc = include_str!("../../docs/formats/retroapi-channels.md")]
#[doc = include_str!("../../docs/formats/modern-items.md")]
mod manual {}
