//! RetroAPI's channels other than the spawn frames. Each codec is named after its channel.

use mobwire::beta::{Flow, ToClient, ToServer};
use mobwire::osl::Packet250;
use mobwire::retroapi::channels::*;
use mobwire::wire::Direction;

use crate::registry::{Context, Refusal, Row, codec};

macro_rules! one_way {
    ($name:literal, $flow:ty, $message:ty) => {
        Row::codec($name, |context| {
            ensure_direction::<$flow>(context).map(|()| codec!($message))
        })
    };
}

macro_rules! both_ways {
    ($name:literal, $clientbound:ty, $serverbound:ty $(, $form:expr)?) => {
        Row::codec($name, |context| {
            Ok(match context.direction()? {
                Direction::Clientbound => codec!($clientbound $(, $form)?),
                Direction::Serverbound => codec!($serverbound $(, $form)?),
            })
        })
    };
}

pub(super) fn rows() -> Vec<Row> {
    vec![
        one_way!("retroapi/block-data", ToClient, BlockData),
        both_ways!(
            "retroapi/block-entity-sync",
            BlockEntitySync,
            BlockEntityRequest
        ),
        one_way!("retroapi/chunk-ext", ToClient, ChunkExt),
        one_way!("retroapi/command-block", ToServer, CommandBlock),
        one_way!("retroapi/commands", ToClient, Commands),
        both_ways!("retroapi/config", Config, ConfigEdit),
        one_way!("retroapi/creative-give", ToServer, CreativeGive),
        one_way!("retroapi/cubic-biome", ToClient, CubicBiome),
        one_way!("retroapi/dim-sync", ToClient, DimSync),
        one_way!("retroapi/disabled", ToClient, Disabled),
        both_ways!("retroapi/flight", Flight, FlightToggle),
        one_way!("retroapi/gamemode", ToClient, Gamemode),
        one_way!("retroapi/gamerules", ToClient, Gamerules),
        one_way!("retroapi/id-sync", ToClient, IdSync),
        one_way!("retroapi/message", ToClient, RichMessage),
        one_way!("retroapi/op", ToClient, Op),
        one_way!("retroapi/open-gui", ToClient, OpenGui),
        both_ways!("retroapi/packet", Clientbound, Serverbound, Packet250),
        one_way!("retroapi/particle", ToClient, Particle),
        one_way!("retroapi/play-sound", ToClient, PlaySound),
        one_way!("retroapi/players", ToClient, Players),
        one_way!("retroapi/state-sync", ToClient, StateSync),
        Row::codec("retroapi/suggest", |_| Ok(codec!(Suggest))),
    ]
}

/// The direction may be left out, since there is only one.
fn ensure_direction<F: Flow>(context: Context<'_>) -> Result<(), Refusal> {
    match context.optional::<Direction>("direction")? {
        Some(direction) if direction != F::DIRECTION => Err(Refusal::Context(format!(
            "this message is {}, not {direction}",
            F::DIRECTION
        ))),
        _ => Ok(()),
    }
}
