//! Input that is made to exhaust a peer is refused with its cause, under a cap on memory.

use std::io::Read;

use flate2::{Compression, read::ZlibEncoder};
use mobwire::beta::packet::SpawnMob;
use mobwire::beta::tracker::{Entry, Tracker, Value};
use mobwire::beta::{Angle, DEFAULT_PACKET_LIMIT, Decoder, Dialect, Fixed};
use mobwire::modern::{EntityData, Protocol, frame};
use mobwire::osl::{Channel, Connection, Listeners};
use mobwire::retroapi::{Mirror, Registry};
use mobwire::wire::nbt::{self, Root};
use mobwire::wire::{Blob, EntityId, Slot, VarInt};
use mobwire::{Decode, Encode};

use super::{peak, workloads::empty_compounds};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

#[track_caller]
fn assert_refused<E: ToString>(cap: usize, attack: impl FnOnce() -> Option<E>, words: &str) {
    let mut refusal = None;
    let held = peak(|| refusal = attack());
    assert_eq!(refusal.expect("a refusal").to_string(), words);
    assert!(held <= cap, "{held} bytes were held, of {cap}");
}

/// Gives a decoder ever more of `stream`, until it is refused.
fn trickle(stream: &[u8]) -> Option<mobwire::Error> {
    let mut decoder = Decoder::clientbound(Dialect::RetroApi);
    (0..stream.len())
        .step_by(1460)
        .find_map(|end| decoder.boundary(&stream[..end]).err())
}

#[test]
fn a_beta_packet_that_never_ends() {
    let tracker = [
        &[0x28, 0, 0, 0, 1][..],
        &vec![0x40; DEFAULT_PACKET_LIMIT + 2 * KIB],
    ]
    .concat();
    assert_refused(
        0,
        || trickle(&tracker),
        "entity_metadata at byte 0: 4194305 bytes or more, limit 4194304",
    );
    let entries = b"\x04\0\0\0\0\0\0\0\0\0\0".repeat(DEFAULT_PACKET_LIMIT / 10);
    let components = [&b"\x67\0\0\0\xff\xff\x01\x0a\0\0"[..], &entries].concat();
    assert_refused(
        0,
        || trickle(&components),
        "set_slot at byte 0: 4194310 bytes or more, limit 4194304",
    );
}

#[test]
fn entity_data_that_never_ends() {
    let body = [vec![1], [16, 8, 1].repeat(2 * MIB / 3)].concat();
    let words = "entity_data.end at byte 2097151: the input ends at least 1 byte early";
    assert_refused(
        0,
        || EntityData::decode_with(&body, Protocol::V767).err(),
        words,
    );
}

#[test]
fn nbt_that_only_gets_deeper() {
    let compounds = b"\x0a\0\0".repeat(MIB);
    let words = "nbt at byte 1539: 513 levels of NBT, limit 512";
    assert_refused(0, || nbt::read(&compounds, Root::NAMED).err(), words);
    let lists = [vec![9], b"\x09\0\0\0\x01".repeat(MIB)].concat();
    let words = "nbt at byte 2566: 513 levels of NBT, limit 512";
    assert_refused(0, || nbt::read(&lists, Root::NAMELESS_ANY).err(), words);
}

#[test]
fn a_huge_nbt_list_of_empty_elements() {
    for (element, cause) in [
        (0, "an NBT list of End tags is not empty"),
        (10, "the input ends at least 2147483646 bytes early"),
    ] {
        let tag = [9, element, 0x7f, 0xff, 0xff, 0xff, 0];
        assert_refused(
            0,
            || nbt::read(&tag, Root::NAMELESS_ANY).err(),
            &format!("nbt at byte 1: {cause}"),
        );
    }
    let tag = empty_compounds(MIB);
    let words = "nbt at byte 0: 54526101 bytes of NBT memory, limit 2097152";
    assert_refused(0, || nbt::read(&tag, Root::NAMED.budgeted()).err(), words);
}

#[test]
fn a_compression_bomb() {
    let mut bomb = Vec::new();
    let zeros = std::io::repeat(0).take(16 * MIB as u64);
    ZlibEncoder::new(zeros, Compression::default())
        .read_to_end(&mut bomb)
        .unwrap();
    let too_long = "the data inflates to more than its declared size";
    // The inflater's own window and tables are in each cap but the first.
    for (declared, cap, words) in [
        (
            16 * MIB,
            0,
            "frame.inflated_size at byte 2: 16777216 bytes, limit 8388608".into(),
        ),
        (256, 64 * KIB, format!("frame.data at byte 4: {too_long}")),
        (
            8 * MIB,
            8 * MIB + 64 * KIB,
            format!("frame.data at byte 6: {too_long}"),
        ),
    ] {
        let content = [&(declared as i32).to_vec_with(VarInt).unwrap()[..], &bomb].concat();
        let sent = Blob::from(content).to_vec_with(VarInt).unwrap();
        assert_refused(
            cap,
            || {
                frame::Decoder::new()
                    .decode(&mut &sent[..], Some(256))
                    .err()
            },
            &words,
        );
    }
}

#[test]
fn a_peer_that_never_answers_while_the_smallest_sends_pile_up() {
    let pile_up = || {
        let mut client = Connection::client(&Listeners::new());
        (0..MIB).find_map(|_| {
            client
                .send_bytes(&Channel::new("a:b"), &[0], &mut Vec::new())
                .err()
        })
    };
    let words = "the peer has sent no handshake, and the queue is at its limit of 1048576 bytes";
    assert_refused(12 * MIB, pile_up, words);
}

#[test]
fn endless_spawns_of_the_largest_entity() {
    const LIMIT: usize = 1024;
    let text = "a".repeat(64);
    let entry = |slot| Entry {
        slot: Slot(slot),
        value: Value::String((*text).into()),
    };
    let bytes = Tracker::from_iter((0..32).map(entry)).to_vec().unwrap();
    let metadata = Tracker::decode(&bytes).unwrap();
    let spawn_all = || {
        let mut mirror = Mirror::new(Registry::new()).with_limit(LIMIT);
        let ([x, y, z], [yaw, pitch]) = ([Fixed(0); 3], [Angle(0); 2]);
        (0..2 * LIMIT as i32).map(EntityId).find_map(|entity_id| {
            let metadata = metadata.clone();
            mirror
                .apply(
                    &SpawnMob {
                        entity_id,
                        kind: 90,
                        x,
                        y,
                        z,
                        yaw,
                        pitch,
                        metadata,
                    }
                    .into(),
                )
                .err()
        })
    };
    assert_refused(LIMIT * 6 * KIB, spawn_all, "1025 entities, limit 1024");
}
