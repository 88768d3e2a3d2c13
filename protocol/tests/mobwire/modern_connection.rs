//! Frames, the follower and the tokio codec.

use std::collections::BTreeMap;

use bytes::BytesMut;
use flate2::{Decompress, FlushDecompress, Status};
use mobwire::dragons::{self, MorphState};
use mobwire::enderfall::{Received, Replica, Spec, UpdateTag};
use mobwire::modern::frame::{Decoder, Encoder, Limits};
use mobwire::modern::{
    BlockEntityData, BlockPos, ChunkBlockEntity, ChunkData, Codec, Connection, CustomPayload,
    Follower, Handshake, Intent, Message, Protocol, RemoveEntities, SetCompression, State,
};
use mobwire::wire::Direction::{self, Clientbound, Serverbound};
use mobwire::wire::nbt::{Nbt, Root};
use mobwire::wire::{Length, VarInt};
use mobwire::{Decode, Encode, ErrorKind};
use mobwire_vectors::Test;
use mobwire_vectors::captures::{Capture, MODERN_763, MODERN_767};
use serde_json::json;
use tokio_util::codec::{Decoder as _, Encoder as _};

use crate::support::{below, corruptions, for_seeds};

const CAPTURES: [(Capture, Protocol); 2] =
    [(MODERN_763, Protocol::V763), (MODERN_767, Protocol::V767)];

type Seen = Vec<(State, i32, Vec<u8>)>;

fn in_play(protocol: Protocol, threshold: Option<usize>) -> Connection {
    Follower::resume(protocol, State::Play, threshold).into()
}

/// Follows `stream` to its end as it arrives in pieces, and opens every packet.
fn follow(
    connection: &mut Connection,
    direction: Direction,
    stream: &[u8],
    mut piece: impl FnMut() -> usize,
) -> Seen {
    let (mut seen, mut start, mut arrived) = (Vec::new(), 0, 0);
    while arrived < stream.len() {
        arrived = stream.len().min(arrived + piece());
        let mut input = &stream[start..arrived];
        while let Some(packet) = connection.decode(direction, &mut input).unwrap() {
            packet.message().unwrap();
            seen.push((packet.state, packet.id, packet.body.to_vec()));
        }
        start = arrived - input.len();
    }
    assert_eq!(start, stream.len());
    seen
}

/// The client's first two packets come before everything that the server sends.
fn both_directions(capture: Capture, mut piece: impl FnMut() -> usize) -> [Seen; 2] {
    let frame_end = |start| {
        start
            + Decoder::new()
                .boundary(&capture.serverbound[start..])
                .unwrap()
                .unwrap()
    };
    let (opening, later) = capture.serverbound.split_at(frame_end(frame_end(0)));
    let connection = &mut Connection::new();
    let mut serverbound = follow(connection, Serverbound, opening, &mut piece);
    let clientbound = follow(connection, Clientbound, capture.clientbound, &mut piece);
    serverbound.extend(follow(connection, Serverbound, later, &mut piece));
    [clientbound, serverbound]
}

#[test]
fn the_captures_follow_to_their_counts_however_they_are_split() {
    for (capture, _) in CAPTURES {
        let whole = both_directions(capture, || 1 << 20);
        for (seen, direction) in whole.iter().zip(["clientbound", "serverbound"]) {
            let mut by_id = BTreeMap::new();
            for (_, id, _) in seen.iter().filter(|(state, ..)| *state == State::Play) {
                *by_id.entry(format!("{id:#04x}")).or_insert(0) += 1;
            }
            let record = &capture.record()[direction];
            assert_eq!(
                (&json!(seen.len()), &json!(by_id)),
                (&record["packets"], &record["play_by_id"])
            );
        }
        assert!(whole == both_directions(capture, || 1));
        for_seeds(5, |random| {
            assert!(whole == both_directions(capture, || 1 + below(random, 3000)))
        });
    }
}

#[test]
fn one_direction_alone_gives_the_same_packets() {
    for (capture, protocol) in CAPTURES {
        let [clientbound, serverbound] = both_directions(capture, || 1 << 20);
        let listener = &mut Follower::resume(protocol, State::Login, None).into();
        assert!(clientbound == follow(listener, Clientbound, capture.clientbound, || 7));
        let listener = &mut Connection::new().inferring();
        assert!(serverbound == follow(listener, Serverbound, capture.serverbound, || 7));
    }
}

#[test]
fn an_observer_infers_whether_compression_is_on() {
    for (capture, protocol) in CAPTURES {
        let [clientbound, serverbound] = both_directions(capture, || 1 << 20);
        for threshold in [None, Some(0), Some(256)] {
            let framed = |packets: &[(State, i32, Vec<u8>)], plain: usize| {
                let (mut stream, mut encoder) = (Vec::new(), Encoder::new());
                for (index, (_, id, body)) in packets.iter().enumerate() {
                    encoder
                        .encode(*id, body, threshold.filter(|_| index >= plain), &mut stream)
                        .unwrap();
                }
                stream
            };
            let listener = &mut Connection::new().inferring();
            assert!(serverbound == follow(listener, Serverbound, &framed(&serverbound, 2), || 99));
            for start in clientbound.len() - 40..clientbound.len() - 20 {
                let (late, listener) = (
                    &clientbound[start..],
                    &mut in_play(protocol, None).inferring(),
                );
                assert!(late == follow(listener, Clientbound, &framed(late, 0), || 99));
            }
        }
    }
}

#[test]
fn every_opened_packet_of_the_captures_encodes_back() {
    for (capture, protocol) in CAPTURES {
        let mut reader = Connection::from(Follower::resume(protocol, State::Login, None));
        let (mut input, mut opened) = (capture.clientbound, 0);
        while let Some(packet) = reader.decode(Clientbound, &mut input).unwrap() {
            let Some(message) = packet.message().unwrap() else {
                continue;
            };
            let mut sent = Vec::new();
            let mut writer = Connection::from(Follower::resume(protocol, packet.state, None));
            writer.encode(Clientbound, &message, &mut sent).unwrap();
            let mut decoder = Decoder::new();
            let frame = decoder.decode(&mut &sent[..], None).unwrap().unwrap();
            assert_eq!((frame.id, frame.body), (packet.id, packet.body));
            opened += 1;
        }
        assert!(opened > 280, "{opened}");
    }
}

#[test]
fn decoding_allocates_nothing_once_the_inflater_exists() {
    for (capture, protocol) in CAPTURES {
        let (mut decoder, mut values) = (Decoder::new(), 0);
        let mut pass = || {
            let mut follower = Follower::resume(protocol, State::Login, None);
            let mut input = capture.clientbound;
            while let Some(frame) = decoder.decode(&mut input, follower.threshold()).unwrap() {
                values += match follower
                    .follow(Clientbound, frame.id, frame.body)
                    .unwrap()
                    .message()
                {
                    Ok(Some(Message::EntityData(data))) => data.entries.iter().count(),
                    Ok(Some(Message::ChunkData(chunk))) => chunk.placed().count(),
                    other => other.map(|_| 0).unwrap(),
                };
            }
        };
        pass();
        assert_eq!(allocation_counter::measure(pass).count_total, 0);
        assert!(values > 300);
    }
}

fn valid_bytes(codec: &str, mut is_wanted: impl FnMut(&str) -> bool) -> &'static [u8] {
    let mut cases = mobwire_vectors::cases(codec).filter(|case| is_wanted(&case.id));
    let bytes = cases.find_map(|case| match &case.test {
        Test::Valid { bytes, .. } => Some(bytes),
        _ => None,
    });
    bytes.unwrap()
}

#[test]
fn a_snapshot_and_a_dragon_state_pass_through_compressed_frames() {
    let spec = Spec::new([0, 2], [("reservoir", 81_000)], ["close", "open"]).unwrap();
    let original = valid_bytes("enderfall/snapshot", |id| id == "workbench-763");
    let update = UpdateTag::decode_with(original, (&spec, Root::NAMED)).unwrap();
    let state = MorphState::decode(valid_bytes("dragons/morph-state", |_| true)).unwrap();
    let (position, data) = (
        BlockPos {
            x: -3,
            y: 64,
            z: 17,
        },
        state.to_vec().unwrap(),
    );

    for &protocol in Protocol::ALL {
        let tag = update.to_vec_with((&spec, Root::from(protocol))).unwrap();
        let nbt = Some(Nbt::new(&tag));
        let heightmaps = match protocol.number() {
            763 => vec![10, 0, 0, 0],
            ..770 => vec![10, 0],
            _ => vec![0],
        };
        let in_chunk = ChunkBlockEntity {
            xz: 0xd1,
            y: 64,
            block_entity_type: 9,
            nbt: nbt.clone(),
        };
        let chunk = ChunkData {
            x: -1,
            z: 1,
            heightmaps: heightmaps.into(),
            sections: vec![0; 5000].into(),
            block_entities: vec![in_chunk].into(),
            light: vec![0; 6].into(),
        };
        let messages: [Message<'_>; 3] = [
            chunk.into(),
            BlockEntityData {
                position,
                block_entity_type: 9,
                nbt,
            }
            .into(),
            CustomPayload {
                channel: MorphState::CHANNEL,
                data: (&data).into(),
            }
            .into(),
        ];
        let (mut server, mut client) = (in_play(protocol, Some(64)), in_play(protocol, Some(64)));
        for message in messages {
            let mut sent = Vec::new();
            server.encode(Clientbound, &message, &mut sent).unwrap();
            let (packet, frame) = client
                .decode_framed(Clientbound, &mut &sent[..])
                .unwrap()
                .unwrap();
            assert!(frame.is_compressed);
            let block = match packet.message().unwrap().unwrap() {
                Message::ChunkData(chunk) => chunk.placed().next().unwrap(),
                Message::BlockEntityData(block) => block,
                Message::CustomPayload(payload) => {
                    let opened = dragons::Clientbound::open(&payload.channel, &payload.data);
                    assert_eq!(opened, Ok(Some(dragons::Clientbound::MorphState(state))));
                    continue;
                }
                other => panic!("{other:?}"),
            };
            let mut replica = Replica::new(spec.clone(), protocol);
            assert_eq!(replica.receive(&block.nbt.unwrap()), Ok(Received::Replaced));
            assert_eq!(
                (block.position, replica.snapshot()),
                (position, update.0.clone())
            );
        }
    }
}

#[test]
fn the_limits_hold_on_both_sides_and_a_refusal_writes_nothing() {
    let (mut encoder, mut decoder) = (Encoder::new(), Decoder::new());
    for (threshold, most) in [
        (None, 2_097_151),
        (Some(usize::MAX), 2_097_150),
        (Some(0), 8_388_608),
    ] {
        let (body, mut sent) = (vec![0; most], Vec::new());
        let error = encoder.encode(1, &body, threshold, &mut sent).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::TooLarge { .. }) && sent.is_empty());
        encoder.encode(1, &body[1..], threshold, &mut sent).unwrap();
        let frame = decoder.decode(&mut &sent[..], threshold).unwrap().unwrap();
        assert_eq!(frame.body.len(), most - 1);
    }
}

#[test]
fn data_that_does_not_compress_is_framed_whole() {
    let (mut encoder, mut decoder) = (Encoder::new(), Decoder::new());
    for_seeds(18, |random| {
        let body: Vec<_> = (0..1 << below(random, 18))
            .map(|_| below(random, 256) as u8)
            .collect();
        let mut sent = Vec::new();
        encoder.encode(300, &body, Some(0), &mut sent).unwrap();
        assert!(
            decoder
                .decode(&mut &sent[..], Some(0))
                .unwrap()
                .unwrap()
                .body
                == body
        );
    });
}

/// The game inflates with zlib, of which zlib-rs is a port.
#[test]
fn damaged_data_gets_the_verdict_of_another_inflater() {
    let (mut encoder, mut decoder, mut accepted) = (Encoder::new(), Decoder::new(), 0);
    for_seeds(12, |random| {
        // From one letter to all of them, which gives each type of deflate block.
        let letters = 1 << below(random, 9);
        let body: Vec<_> = (0..199).map(|_| below(random, letters) as u8).collect();
        let mut sent = Vec::new();
        encoder.encode(5, &body, Some(0), &mut sent).unwrap();
        let (_, content) = VarInt.parse_bytes(&sent).unwrap();
        let (size, data) = content.split_at(2);

        for data in corruptions(data).chain([data.to_vec()]) {
            let (mut inflater, mut packet) = (Decompress::new(true), [0; 201]);
            let status = inflater.decompress(&data, &mut packet, FlushDecompress::Finish);
            let is_whole = matches!(status, Ok(Status::StreamEnd))
                && (inflater.total_in(), inflater.total_out()) == (data.len() as u64, 200);

            let mut frame = Vec::new();
            VarInt
                .write_bytes(&[size, &data].concat(), &mut frame)
                .unwrap();
            let read = decoder.decode(&mut &frame[..], Some(0)).ok().flatten();
            assert_eq!(
                read.map(|frame| frame.body),
                is_whole.then_some(&packet[1..200])
            );
            accepted += usize::from(is_whole && packet[1..200] == body);
        }
    });
    assert!(accepted >= 12);
}

#[test]
fn a_size_is_refused_before_memory_is_committed() {
    let refusal = |limits, mut input: &[u8]| {
        let (mut decoder, mut error) = (Decoder::with_limits(limits), None);
        let used =
            allocation_counter::measure(|| error = decoder.decode(&mut input, Some(0)).err());
        assert_eq!(used.count_total, 0);
        error.unwrap().to_string()
    };
    let small = Limits {
        frame: 127,
        inflated: 127,
    };
    assert_eq!(
        refusal(small, &[0x80, 1]),
        "frame.length at byte 0: 128 bytes, limit 127"
    );
    assert_eq!(
        refusal(small, &[3, 0x80, 1, 0x78]),
        "frame.inflated_size at byte 1: 128 bytes, limit 127"
    );
    assert_eq!(
        refusal(Limits::default(), &[6, 0x80, 0x80, 0x80, 4, 0x78, 0x9c]),
        "frame.data at byte 5: the data inflates to less than its declared size"
    );
}

#[test]
fn a_stream_may_end_only_between_frames() {
    let ends = [&[][..], &[1, 7], &[2, 7], &[0x80]];
    let verdicts = ends.map(|rest| Decoder::new().finish(rest).is_ok());
    assert_eq!(verdicts, [true, true, false, false]);
}

#[test]
fn a_refused_frame_stays_in_the_input_and_harms_no_later_one() {
    let (mut good, body) = (Vec::new(), [7; 300]);
    Encoder::new()
        .encode(5, &body, Some(256), &mut good)
        .unwrap();
    let (mut decoder, mut refused) = (Decoder::new(), 0);
    for damaged in corruptions(&good).filter(|damaged| damaged.first() != Some(&0)) {
        let mut input = &damaged[..];
        if decoder.decode(&mut input, Some(256)).is_err() {
            assert_eq!(input, damaged);
            refused += 1;
        }
        assert_eq!(
            decoder
                .decode(&mut &good[..], Some(256))
                .unwrap()
                .unwrap()
                .body,
            body
        );
    }
    assert!(refused > 100);
}

#[test]
fn two_codecs_log_in_and_stop_at_encryption() {
    let (mut client, mut server, mut wire) = (Codec::client(), Codec::server(), BytesMut::new());
    let hello = Handshake {
        protocol: 763,
        host: "localhost".into(),
        port: 25565,
        intent: Intent::LOGIN,
    };
    client.encode(Message::from(hello), &mut wire).unwrap();
    server.decode(&mut wire).unwrap().unwrap();
    let removal = |count| {
        Message::from(RemoveEntities {
            entity_ids: vec![Default::default(); count].into(),
        })
    };
    assert!(server.encode(removal(1), &mut wire).is_err() && wire.is_empty());

    server.encode((1, &[0][..]), &mut wire).unwrap();
    let compression = Message::from(SetCompression { threshold: 64 });
    let error = server.encode(compression.clone(), &mut wire).unwrap_err();
    assert!(error.to_string().contains("its secret has not been given"));
    server.connection_mut().assume_decrypted();
    server.encode(compression, &mut wire).unwrap();
    server.encode((2, &[0][..]), &mut wire).unwrap();
    for count in [1, 1000] {
        server.encode(removal(count), &mut wire).unwrap();
    }
    wire.extend([9, 0]);

    client.decode(&mut wire).unwrap().unwrap();
    assert!(client.decode(&mut wire).is_err());
    client.connection_mut().assume_decrypted();
    let packets: Vec<_> = std::iter::from_fn(|| client.decode(&mut wire).unwrap()).collect();
    assert_eq!(packets[2].packet().message(), Ok(Some(removal(1))));
    assert_eq!(packets[3].packet().message(), Ok(Some(removal(1000))));
    let error = client.decode_eof(&mut wire).unwrap_err();
    assert_eq!(
        error.to_string(),
        "frame at byte 0: the input ends at least 8 bytes early"
    );
}
