//! Minecraft Beta 1.7.3, protocol 14: its [packets](packet), the [DataTracker](tracker) and a
//! stream [`Decoder`].
//!
//! The layouts were checked by running the original server's own classes. No game client was run.

#[cfg(feature = "tokio")]
mod codec;
mod detect;
mod dialect;
pub mod foreign;
mod item;
#[cfg(feature = "names")]
pub mod names;
pub mod packet;
mod stream;
pub mod tracker;
mod units;

#[cfg(feature = "tokio")]
pub use codec::Codec;
pub use detect::{Detector, Evidence};
pub use dialect::Dialect;
pub use item::{Item, ItemSlot};
pub use packet::{Clientbound, Serverbound};
pub use stream::{
    Boundaries, DEFAULT_PACKET_LIMIT, Decoder, Flow, Frame, Packets, ToClient, ToServer,
};
pub use units::{Delta, Fixed};

pub use crate::wire::{Angle, Speed, Velocity};

/// The version number in a [`LoginRequest`](packet::LoginRequest).
pub const PROTOCOL: i32 = 14;
