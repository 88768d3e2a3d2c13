//! Zero-copy codecs and state machines for the way Minecraft mods keep entities and visuals in step
//! between server and client.
//!
//! There are no sockets and no clock here: bytes and ticks go in; values, events and bytes come out.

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

pub use mobwire_derive::Layout;
use mobwire_derive::model;
pub use wire::{Decode, Encode, Error, ErrorKind, Layout};
