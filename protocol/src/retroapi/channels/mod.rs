//! Every channel of RetroAPI 0.4.1 as a typed message.
//!
//! Each type is a [`Message`](crate::osl::Message) in the direction that RetroAPI registers, and in
//! no other. [`Clientbound`] and [`Serverbound`] open any packet 250, whatever its channel:
//!
//! ```
//! use mobwire::beta::packet::CustomPayload;
//! use mobwire::retroapi::channels::{Clientbound, Op, Serverbound};
//!
//! let packet = CustomPayload { channel: "retroapi|op".into(), data: (&[1]).into() };
//! assert_eq!(Clientbound::open(&packet)?, Clientbound::Op(Op { is_op: true }));
//! assert!(Serverbound::open(&packet).is_err());
//!
//! let foreign = CustomPayload { channel: "my_mod|roar".into(), data: (&[7]).into() };
//! assert_eq!(Serverbound::open(&foreign)?, Serverbound::Unknown(foreign.clone()));
//! # Ok::<(), mobwire::Error>(())
//! ```
//!
//! The spawn frames and the handshake were checked by running the original classes. The other
//! layouts were read from RetroAPI's source, and no game has carried them.

/// Ties a type to its channel in the `retroapi` namespace, and to its directions.
macro_rules! channel {
    ($message:ty, $path:literal, $($flow:ident),+) => {
        impl $message {
            /// The channel of this message.
            pub const CHANNEL: $crate::osl::Channel<'static> =
                $crate::osl::Channel::new(concat!("retroapi:", $path));
        }

        $(impl $crate::osl::Message<$crate::beta::$flow> for $message {
            const CHANNEL: $crate::osl::Channel<'static> = Self::CHANNEL;
        })+
    };
}

mod any;
mod opaque;
mod player;
mod registry;
mod roster;
mod settings;
mod world;

pub use any::{Clientbound, Serverbound};
pub use opaque::{ChunkExt, Commands, RichMessage, Suggest};
pub use player::{CreativeGive, Flight, FlightToggle, GiveKind, Op, OpenGui};
pub use registry::{DimSync, IdSync, NamedId};
pub use roster::{CommaJoined, Disabled, Players};
pub use settings::{Config, ConfigEdit, Gamemode, Gamerules, Mode, PlayerMode, Setting};
pub use world::{
    BiomeCell, BlockData, BlockEntityRequest, BlockEntitySync, CommandBlock, CommandBlockMode,
    CubicBiome, Particle, PlaySound, StateSync,
};
