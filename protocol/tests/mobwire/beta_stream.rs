//! Beta streams: the recordings however they are split, and packets that never end.

use std::collections::BTreeMap;

use bytes::{Bytes, BytesMut};
use mobwire::beta::packet::{Chat, KeepAlive};
use mobwire::beta::{Clientbound, Codec, Decoder, Dialect, Flow, Serverbound, ToClient, ToServer};
use mobwire::wire::{Direction, Tagged};
use mobwire::{Decode, Encode, Error, ErrorKind};
use mobwire_vectors::Test;
use mobwire_vectors::captures::{BETA_RETROAPI, BETA_VANILLA, Capture};
use serde_json::{Value, json};
use tokio_util::codec;

use crate::support::{below, for_seeds};

const CAPTURES: [(Capture, Dialect); 2] = [
    (BETA_VANILLA, Dialect::Vanilla),
    (BETA_RETROAPI, Dialect::RetroApi),
];

/// Feeds `stream` in pieces, showing `visit` each packet. Gives the bytes consumed and the verdict.
fn feed<'a, F: Flow>(
    mut decoder: Decoder<F>,
    stream: &'a [u8],
    mut piece: impl FnMut() -> usize,
    mut visit: impl FnMut(&F::Packet<'a>),
) -> (usize, Result<(), Error>) {
    let (mut start, mut end) = (0, 0);
    while end < stream.len() {
        end = stream.len().min(end.saturating_add(piece()));
        let mut packets = decoder.packets(&stream[start..end]);
        let verdict = loop {
            match packets.next() {
                Ok(Some(packet)) => visit(packet),
                other => break other.map(drop),
            }
        };
        start = end - packets.rest().len();
        if verdict.is_err() {
            return (start, verdict);
        }
    }
    (start, decoder.finish(&stream[start..]))
}

fn check_recording<F: Flow>(
    stream: &[u8],
    dialect: Dialect,
    record: &Value,
    piece: impl FnMut() -> usize,
) {
    let (mut by_id, mut again) = (BTreeMap::<String, usize>::new(), Vec::new());
    let outcome = feed(Decoder::<F>::new(dialect), stream, piece, |packet| {
        *by_id.entry(format!("{:#04x}", packet.id())).or_default() += 1;
        packet.encode_with(&mut again, dialect).unwrap();
    });
    assert_eq!(outcome, (stream.len(), Ok(())));
    assert_eq!(json!(by_id), record["by_id"]);
    assert!(again == stream, "the stream does not encode back");
}

fn check_recordings(mut piece: impl FnMut() -> usize) {
    for (capture, dialect) in CAPTURES {
        let record = capture.record();
        check_recording::<ToClient>(
            capture.clientbound,
            dialect,
            &record["clientbound"],
            &mut piece,
        );
        check_recording::<ToServer>(
            capture.serverbound,
            dialect,
            &record["serverbound"],
            &mut piece,
        );
    }
}

#[test]
fn recordings_decode_whole() {
    check_recordings(|| usize::MAX);
}

#[test]
fn recordings_decode_a_byte_at_a_time() {
    check_recordings(|| 1);
}

#[test]
fn recordings_decode_in_random_pieces() {
    for_seeds(4, |random| {
        check_recordings(|| {
            let scale = 1 << below(random, 13);
            1 + below(random, scale)
        });
    });
}

#[test]
fn decoding_the_recordings_allocates_nothing() {
    for (capture, dialect) in CAPTURES {
        for piece in [usize::MAX, 7] {
            let (mut entries, mut packets) = (0, 0);
            let heap = allocation_counter::measure(|| {
                let (_, verdict) = feed(
                    Decoder::clientbound(dialect),
                    capture.clientbound,
                    || piece,
                    |packet| {
                        if let Clientbound::EntityMetadata(update) = packet {
                            entries += update.metadata.iter().count();
                        }
                    },
                );
                verdict.unwrap();
                feed(
                    Decoder::serverbound(),
                    capture.serverbound,
                    || piece,
                    |_| packets += 1,
                )
                .1
                .unwrap();
            });
            assert_eq!(heap.count_total, 0);
            assert!(entries > 0 && packets > 0);
        }
    }
}

#[test]
fn the_recordings_are_cut_apart_with_no_allocation() {
    for (capture, dialect) in CAPTURES {
        let (mut decoder, mut count) = (Decoder::clientbound(dialect), 0);
        let mut boundaries = decoder.boundaries(capture.clientbound);
        let heap = allocation_counter::measure(|| {
            while let Some(bytes) = boundaries.next().unwrap() {
                Clientbound::decode_with(bytes, dialect).unwrap();
                count += 1;
            }
        });
        assert_eq!((heap.count_total, boundaries.rest()), (0, &[][..]));
        assert_eq!(capture.record()["clientbound"]["packets"], count);
    }
}

#[test]
fn encoding_into_a_reserved_buffer_allocates_nothing() {
    let (stream, dialect) = (BETA_RETROAPI.clientbound, Dialect::RetroApi);
    let mut out = BytesMut::with_capacity(stream.len());
    let encode = |packet: &Clientbound<'_>| packet.encode_with(&mut out, dialect).unwrap();
    let heap = allocation_counter::measure(|| {
        feed(Decoder::clientbound(dialect), stream, || usize::MAX, encode)
            .1
            .unwrap()
    });
    assert_eq!((heap.count_total, out.len()), (0, stream.len()));
}

/// The resumed scan against the plain decoder, on valid and invalid packets alike.
#[test]
fn every_vector_gets_one_verdict_however_it_is_split() {
    fn compare<F: Flow>(id: &str, bytes: &[u8], dialect: Dialect, is_valid: bool) {
        for limit in [usize::MAX, bytes.len(), bytes.len().saturating_sub(1), 9] {
            let run = |piece| {
                let mut seen = Vec::new();
                let decoder = Decoder::<F>::with_limit(dialect, limit);
                let outcome = feed(
                    decoder,
                    bytes,
                    || piece,
                    |packet| seen.push(format!("{packet:?}")),
                );
                (outcome, seen)
            };
            let whole = run(usize::MAX);
            assert_eq!(
                (run(1), run(3)),
                (whole.clone(), whole.clone()),
                "{id}, limit {limit}"
            );
            if is_valid {
                assert_eq!(
                    whole.0.1.is_ok(),
                    bytes.len() <= limit.max(1),
                    "{id}, limit {limit}"
                );
            }
        }
    }
    for case in mobwire_vectors::cases("beta/packet") {
        let (Some(bytes), Some(context)) = (case.test.bytes(), &case.context) else {
            continue;
        };
        let dialect = serde_json::from_value(context["dialect"].clone()).unwrap();
        let is_valid = matches!(case.test, Test::Valid { .. });
        match serde_json::from_value(context["direction"].clone()).unwrap() {
            Direction::Clientbound => compare::<ToClient>(&case.id, bytes, dialect, is_valid),
            Direction::Serverbound => compare::<ToServer>(&case.id, bytes, dialect, is_valid),
        }
    }
}

/// Checked afresh for each byte, any of these would take hours.
#[test]
fn large_packets_arrive_a_byte_at_a_time() {
    let tracker = [&[0x28, 0, 0, 0, 1][..], &[0x10; 400_000], &[0x7f]].concat();
    let compounds = [
        &b"\x01\x0a\0\0\x09\0\0\x0a\0\x01\0\0"[..],
        &b"\x01\0\0\x05\0".repeat(0x10000),
        &[0],
    ]
    .concat();
    let window = [
        &[0x68, 0, 0x7f, 0xff][..],
        &[0xff; 2 * 0x7fff],
        &[0; 0x7ffe],
        &compounds,
    ]
    .concat();
    let sections = [&[0x33][..], &[0; 21], &[0xff; 2], &[0; 6 * 0xffff]].concat();
    for packet in [tracker, window, sections] {
        let mut count = 0;
        let outcome = feed(
            Decoder::clientbound(Dialect::RetroApi),
            &packet,
            || 1,
            |_| count += 1,
        );
        assert_eq!((outcome, count), ((packet.len(), Ok(())), 1));
    }
}

#[test]
fn a_length_past_the_limit_is_refused_before_its_bytes_arrive() {
    let header = [&[0x33][..], &[0; 13], &[0x7f, 0xff, 0xff, 0xff]].concat();
    let error = Decoder::clientbound(Dialect::Vanilla)
        .boundary(&header)
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "chunk_data at byte 0: 2147483665 bytes or more, limit 4194304"
    );
}

#[test]
fn an_error_names_the_packet_and_the_field() {
    let stream = [
        &[0, 0x28, 0, 0, 0, 1, 0x00, 0x05, 0x91, 0, 65][..],
        &[0; 200],
    ]
    .concat();
    let (consumed, verdict) = feed(
        Decoder::clientbound(Dialect::Vanilla),
        &stream,
        || 1,
        |_| {},
    );
    assert_eq!(consumed, 1);
    let message = "entity_metadata.metadata[1].value at byte 8: 65 UTF-16 units, limit 64";
    assert_eq!(verdict.unwrap_err().to_string(), message);
}

#[test]
fn the_codec_carries_packets_both_ways() {
    let (mut client, mut server) = (
        Codec::client(Dialect::Vanilla),
        Codec::server(Dialect::Vanilla),
    );
    let mut wire = BytesMut::new();
    let chat = Chat {
        message: "hello".into(),
    };
    codec::Encoder::encode(&mut client, Serverbound::from(chat.clone()), &mut wire).unwrap();
    let frame = codec::Decoder::decode(&mut server, &mut wire)
        .unwrap()
        .unwrap();
    assert_eq!((frame.id(), frame.packet()), (3, chat.clone().into()));

    codec::Encoder::encode(&mut server, frame.into_bytes(), &mut wire).unwrap();
    codec::Encoder::encode(&mut server, Clientbound::from(KeepAlive {}), &mut wire).unwrap();
    codec::Encoder::encode(&mut server, Bytes::from_static(&[0x1d, 0]), &mut wire).unwrap();
    let mut next = || codec::Decoder::decode_eof(&mut client, &mut wire);
    assert_eq!(next().unwrap().unwrap().packet(), chat.into());
    assert_eq!(next().unwrap().unwrap().bytes()[..], [0]);
    let cut = next().unwrap_err().downcast::<Error>().unwrap();
    assert_eq!(
        (cut.field(), cut.kind()),
        (
            "destroy_entity.entity_id",
            ErrorKind::Truncated { missing: 3 }
        )
    );
}

#[test]
fn a_frame_holds_its_own_packet_whatever_its_length_and_whatever_follows() {
    for letters in 0..20 {
        let message = "a".repeat(letters).into();
        let packet = Clientbound::from(Chat { message });
        let bytes = packet.to_vec_with(Dialect::Vanilla).unwrap();
        let [alone, followed] = [0, 64].map(|more| {
            let mut buffer = BytesMut::from(&[&bytes[..], &vec![0; more]].concat()[..]);
            let frame = Decoder::clientbound(Dialect::Vanilla).split(&mut buffer);
            assert_eq!(buffer.len(), more);
            frame.unwrap().unwrap()
        });
        assert_eq!(alone, followed);
        assert_eq!((followed.bytes(), followed.packet()), (&bytes[..], packet));
        assert_eq!(followed.into_bytes(), bytes);
    }
}
