//! RetroAPI's channels, beyond what the vectors say.

use std::collections::BTreeSet;

use mobwire::beta::packet::CustomPayload;
use mobwire::osl::{Channel, Packet250};
use mobwire::retroapi::channels::*;
use mobwire::wire::List;
use mobwire::{Decode, Encode};
use mobwire_vectors::Test;

use crate::support::corruptions;

fn valid_packets() -> Vec<&'static [u8]> {
    let packets = mobwire_vectors::cases("retroapi/packet").filter_map(|case| match &case.test {
        Test::Valid { bytes, .. } => Some(&bytes[..]),
        _ => None,
    });
    packets.collect()
}

#[test]
fn opening_a_payload_agrees_with_decoding_the_whole_packet() {
    for bytes in valid_packets().into_iter().flat_map(corruptions) {
        let packet = CustomPayload::decode_with(&bytes, Packet250).ok();
        let packet = packet.as_ref();
        assert_eq!(
            packet.and_then(|packet| Clientbound::open(packet).ok()),
            Clientbound::decode_with(&bytes, Packet250).ok()
        );
        assert_eq!(
            packet.and_then(|packet| Serverbound::open(packet).ok()),
            Serverbound::decode_with(&bytes, Packet250).ok()
        );
    }
}

#[test]
fn the_vectors_cover_all_24_channels_and_none_allocates() {
    let (mut seen, mut out) = (BTreeSet::new(), Vec::with_capacity(1024));
    for bytes in valid_packets() {
        let mut channel = None;
        out.clear();
        let allocations = allocation_counter::measure(|| {
            if let Ok(message) = Clientbound::decode_with(bytes, Packet250) {
                message.encode_with(&mut out, Packet250).unwrap();
                channel = message.channel();
            } else {
                let message = Serverbound::decode_with(bytes, Packet250).unwrap();
                message.encode_with(&mut out, Packet250).unwrap();
                channel = message.channel();
            }
        });
        assert_eq!((allocations.count_total, &out[..]), (0, bytes));
        seen.extend(channel.filter(|channel| channel.0.parts().0 == "retroapi"));
    }
    assert_eq!(seen.len(), 24);
}

#[test]
fn each_side_announces_the_handshake_and_the_channels_in_use() {
    let client: BTreeSet<_> = Clientbound::announced().collect();
    let server: BTreeSet<_> = Serverbound::announced().collect();
    assert_eq!((client.len(), server.len()), (1 + 21, 1 + 6));
    assert!(!client.contains(&ChunkExt::CHANNEL));
    let both: Vec<_> = client
        .intersection(&server)
        .map(Channel::to_string)
        .collect();
    assert_eq!(
        both,
        [
            "osl:handshake",
            "retroapi:block_entity_sync",
            "retroapi:config",
            "retroapi:flight",
            "retroapi:suggest"
        ]
    );
}

#[test]
fn an_error_names_the_record() {
    let packet = CustomPayload {
        channel: "retroapi|gamerules".into(),
        data: b"\x02\x01a\x01b\x01c\x01\xff".into(),
    };
    let error = Clientbound::open(&packet).unwrap_err();
    assert_eq!(
        error.to_string(),
        "gamerules.rules[1].value at byte 7: text is not UTF-8"
    );
}

#[test]
fn only_one_record_is_a_change() {
    for (count, is_full_set) in [(0, true), (1, false), (2, true)] {
        let rules = vec![
            Setting {
                key: "a".into(),
                value: "b".into()
            };
            count
        ]
        .into();
        let players = vec![
            PlayerMode {
                player: "a".into(),
                mode: Mode::CREATIVE
            };
            count
        ]
        .into();
        assert_eq!(Gamerules { rules }.is_full_set(), is_full_set);
        assert_eq!(Gamemode { players }.is_full_set(), is_full_set);
    }
}

#[test]
fn joined_names_come_apart_again() {
    let names = CommaJoined::join(["give", "tp"]).unwrap();
    assert_eq!(names.0, "give,tp");
    assert!(names.iter().eq(["give", "tp"]));
    assert_eq!(CommaJoined::default().iter().count(), 0);
    assert!(CommaJoined::join(["give,tp"]).is_err());
    assert!(CommaJoined::join(["give", ""]).is_err());
}

#[test]
fn a_command_blocks_mode_is_clamped_on_use() {
    let clamped = [-5, 0, 1, 2, 3].map(|mode| CommandBlockMode(mode).clamped().0);
    assert_eq!(clamped, [0, 0, 1, 2, 2]);
}

#[test]
fn a_count_of_cells_never_wraps() {
    let cells = vec![
        BiomeCell {
            cell_y: 0,
            biome: "".into()
        };
        65_536
    ];
    let message = |cells| CubicBiome {
        chunk_x: 0,
        chunk_z: 0,
        cells: List::new(cells),
    };
    let most = message(&cells[1..]).to_vec().unwrap();
    assert_eq!(CubicBiome::decode(&most).unwrap().cells.len(), 65_535);
    let error = message(&cells).to_vec().unwrap_err();
    assert_eq!(
        error.to_string(),
        "cubic_biome.cells at byte 8: 65536 elements, limit 65535"
    );
}
