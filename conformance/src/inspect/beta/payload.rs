//! The messages on the channels that mobwire knows.

use mobwire::aerbunny::Jump;
use mobwire::osl::Handshake;
use mobwire::retroapi::channels::*;
use mobwire::retroapi::{SpawnEntity, SpawnMob};
use mobwire::wire::{Direction, Identifier};

use crate::inspect::message::{Message, open_payload};

pub(super) fn open<'a>(
    direction: Direction,
    channel: &Identifier,
    data: &'a [u8],
) -> Option<Box<dyn Message + 'a>> {
    open_payload!(data, |known: &mobwire::osl::Channel| {
        // Each mod that has an Aerbunny uses its own namespace.
        known.0 == *channel || *known == Jump::CHANNEL && known.0.parts().1 == channel.parts().1
    }, direction, {
        Clientbound | Serverbound: Handshake = "osl/handshake",
        Serverbound: Jump = "aerbunny/jump",
        Clientbound: SpawnEntity = "retroapi/spawn-entity",
        Clientbound: SpawnMob = "retroapi/spawn-mob",
        Clientbound: BlockData = "retroapi/block-data",
        Clientbound: BlockEntitySync = "retroapi/block-entity-sync",
        Serverbound: BlockEntityRequest = "retroapi/block-entity-sync",
        Clientbound: ChunkExt = "retroapi/chunk-ext",
        Serverbound: CommandBlock = "retroapi/command-block",
        Clientbound: Commands = "retroapi/commands",
        Clientbound: Config = "retroapi/config",
        Serverbound: ConfigEdit = "retroapi/config",
        Serverbound: CreativeGive = "retroapi/creative-give",
        Clientbound: CubicBiome = "retroapi/cubic-biome",
        Clientbound: DimSync = "retroapi/dim-sync",
        Clientbound: Disabled = "retroapi/disabled",
        Clientbound: Flight = "retroapi/flight",
        Serverbound: FlightToggle = "retroapi/flight",
        Clientbound: Gamemode = "retroapi/gamemode",
        Clientbound: Gamerules = "retroapi/gamerules",
        Clientbound: IdSync = "retroapi/id-sync",
        Clientbound: RichMessage = "retroapi/message",
        Clientbound: Op = "retroapi/op",
        Clientbound: OpenGui = "retroapi/open-gui",
        Clientbound: Particle = "retroapi/particle",
        Clientbound: PlaySound = "retroapi/play-sound",
        Clientbound: Players = "retroapi/players",
        Clientbound: StateSync = "retroapi/state-sync",
        Clientbound | Serverbound: Suggest = "retroapi/suggest",
    })
}

#[cfg(test)]
mod tests {
    use mobwire_vectors::Kind;

    use super::*;
    use crate::table::Registry;

    #[test]
    fn every_channel_of_the_library_opens_under_a_codec_of_the_table() {
        let clientbound = Clientbound::announced().map(|it| (Direction::Clientbound, it));
        let serverbound = Serverbound::announced().map(|it| (Direction::Serverbound, it));
        for (direction, channel) in clientbound.chain(serverbound) {
            let codec = open(direction, &channel.0, &[]).and_then(|payload| payload.codec());
            let row = codec.and_then(|name| Registry::built_in().find(Kind::Codec, name));
            assert!(row.is_some(), "{direction} {channel}");
        }
    }
}
