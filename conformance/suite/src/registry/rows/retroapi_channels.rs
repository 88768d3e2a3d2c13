//! RetroAPI's channels other than the spawn frames. Each codec is named after its channel.

use mobwire::osl::Packet250;
use mobwire::retroapi::channels::*;
use mobwire::wire::Direction;

use super::payload::osl_payload;
use crate::registry::{Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![
        osl_payload!("retroapi/block-data", ToClient: BlockData),
        osl_payload!("retroapi/block-entity-sync", ToClient: BlockEntitySync, ToServer: BlockEntityRequest),
        osl_payload!("retroapi/chunk-ext", ToClient: ChunkExt),
        osl_payload!("retroapi/command-block", ToServer: CommandBlock),
        osl_payload!("retroapi/commands", ToClient: Commands),
        osl_payload!("retroapi/config", ToClient: Config, ToServer: ConfigEdit),
        osl_payload!("retroapi/creative-give", ToServer: CreativeGive),
        osl_payload!("retroapi/cubic-biome", ToClient: CubicBiome),
        osl_payload!("retroapi/dim-sync", ToClient: DimSync),
        osl_payload!("retroapi/disabled", ToClient: Disabled),
        osl_payload!("retroapi/flight", ToClient: Flight, ToServer: FlightToggle),
        osl_payload!("retroapi/gamemode", ToClient: Gamemode),
        osl_payload!("retroapi/gamerules", ToClient: Gamerules),
        osl_payload!("retroapi/id-sync", ToClient: IdSync),
        osl_payload!("retroapi/message", ToClient: RichMessage),
        osl_payload!("retroapi/op", ToClient: Op),
        osl_payload!("retroapi/open-gui", ToClient: OpenGui),
        Row::codec("retroapi/packet", |context| {
            Ok(match context.direction()? {
                Direction::Clientbound => codec!(Clientbound, Packet250),
                Direction::Serverbound => codec!(Serverbound, Packet250),
            })
        }),
        osl_payload!("retroapi/particle", ToClient: Particle),
        osl_payload!("retroapi/play-sound", ToClient: PlaySound),
        osl_payload!("retroapi/players", ToClient: Players),
        osl_payload!("retroapi/state-sync", ToClient: StateSync),
        osl_payload!("retroapi/suggest", ToClient: Suggest, ToServer: Suggest),
    ]
}
