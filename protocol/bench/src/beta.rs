//! Beta streams.

use std::hint::black_box;

use bytes::BytesMut;
use mobwire::Encode;
use mobwire::beta::packet::EntityMetadata;
use mobwire::beta::tracker::{Entry, Tracker, Value};
use mobwire::beta::{Clientbound, Codec, Decoder, Dialect, ToClient};
use mobwire::wire::{EntityId, Slot};
use mobwire_vectors::captures::BETA_VANILLA;
use tokio_util::codec::Decoder as _;

use crate::bare;
use crate::race::{Goal, Table, Work, sum};

/// The recording's entity packets drawn at random, too many for a branch predictor to learn.
pub fn shuffled() -> Vec<u8> {
    let (packets, mut random) = (entity_packets(), fastrand::Rng::with_seed(1));
    let drawn = (0..200_000).flat_map(|_| packets[random.usize(..packets.len())]);
    drawn.copied().collect()
}

/// Packets 0x28 with one to four slots, mostly bytes and ints.
fn trackers() -> Vec<Clientbound<'static>> {
    let random = &mut fastrand::Rng::with_seed(7);
    let packet = |id| {
        let entries = (0..random.u8(1..=4)).map(|slot| Entry {
            slot: Slot(16 + slot),
            value: match random.u8(..8) {
                0..4 => Value::Byte(random.i8(..)),
                4..7 => Value::Int(random.i32(..)),
                _ => Value::Short(random.i16(..)),
            },
        });
        let (entity_id, metadata) = (EntityId(id), entries.collect());
        Clientbound::from(EntityMetadata {
            entity_id,
            metadata,
        })
    };
    (0..50_000).map(packet).collect()
}

fn split(mut stream: &[u8], dialect: Dialect) -> Vec<&[u8]> {
    let mut decoder = Decoder::clientbound(dialect);
    std::iter::from_fn(|| stream.split_off(..decoder.boundary(stream).unwrap()?)).collect()
}

fn entity_packets() -> Vec<&'static [u8]> {
    let mut packets = split(BETA_VANILLA.clientbound, Dialect::Vanilla);
    packets.retain(|packet| bare::ENTITY_PACKETS.contains(&packet[0]));
    packets
}

pub fn run(table: &Table) {
    time(table, "entity packets", &decode_all(&shuffled()));
    time(table, "only trackers", &trackers());
}

fn time(table: &Table, name: &str, packets: &[Clientbound<'_>]) {
    let (dialect, count) = (black_box(Dialect::Vanilla), packets.len());
    let (bytes, out, buffer) = (&mut Vec::new(), &mut Vec::new(), &mut BytesMut::new());
    encode_all(packets, dialect, bytes);
    let (decoder, codec) = (
        &mut Decoder::clientbound(dialect),
        &mut Codec::client(dialect),
    );
    let floor = &mut || bare::read_all(black_box(bytes));
    let title = |call| format!("Beta packet, {call}: {name}");
    let mut read = |call, ours: Work| {
        let bare = ("bare parser", &mut *floor as Work);
        table.race(&title(call), count, Goal::Within(1.15), ours, bare);
    };
    read("`Decoder::decode`", &mut || take_all(decoder, bytes));
    read("`Decoder::packets`", &mut || read_all(decoder, bytes));
    read("the tokio codec", &mut || frame_all(codec, bytes, buffer));
    let mut beside = |call, ours: Work| {
        let bare = ("bare parser's decode", count, &mut *floor as Work);
        table.beside(&title(call), Goal::None, (count, ours), bare);
    };
    beside("boundary only", &mut || count_boundaries(decoder, bytes));
    beside("encoded", &mut || encode_all(packets, dialect, out));
}

#[inline(never)]
fn read_all(decoder: &mut Decoder<ToClient>, input: &[u8]) -> u64 {
    let (mut packets, mut total) = (decoder.packets(input), 0);
    while let Some(packet) = packets.next().unwrap() {
        total = sum!(total, fields(packet));
    }
    assert!(packets.rest().is_empty());
    total
}

#[inline(never)]
fn take_all(decoder: &mut Decoder<ToClient>, mut input: &[u8]) -> u64 {
    let mut total = 0;
    while let Some(packet) = decoder.decode(&mut input).unwrap() {
        total = sum!(total, fields(&packet));
    }
    total
}

#[inline(always)]
pub fn fields(packet: &Clientbound<'_>) -> u64 {
    use Clientbound as C;
    match packet {
        C::EntityVelocity(p) => sum!(
            p.entity_id.0,
            p.velocity_x.0,
            p.velocity_y.0,
            p.velocity_z.0
        ),
        C::DestroyEntity(p) => sum!(p.entity_id.0),
        C::EntityIdle(p) => sum!(p.entity_id.0),
        C::EntityMove(p) => sum!(p.entity_id.0, p.dx.0, p.dy.0, p.dz.0),
        C::EntityLook(p) => sum!(p.entity_id.0, p.yaw.0, p.pitch.0),
        C::EntityMoveLook(p) => sum!(p.entity_id.0, p.dx.0, p.dy.0, p.dz.0, p.yaw.0, p.pitch.0),
        C::EntityTeleport(p) => sum!(p.entity_id.0, p.x.0, p.y.0, p.z.0, p.yaw.0, p.pitch.0),
        C::EntityStatus(p) => sum!(p.entity_id.0, p.status),
        C::AttachEntity(p) => sum!(p.entity_id.0, p.vehicle_id.0),
        C::EntityMetadata(p) => sum!(p.entity_id.0, tracker(&p.metadata)),
        other => {
            black_box(other);
            0
        }
    }
}

#[inline(always)]
fn tracker(tracker: &Tracker<'_>) -> u64 {
    let mut total = 0;
    for Entry { slot, value } in tracker {
        let value = match value {
            Value::Byte(value) => sum!(value),
            Value::Short(value) => sum!(value),
            Value::Int(value) => sum!(value),
            Value::Float(value) => sum!(value.0.to_bits().cast_signed()),
            Value::String(text) => text.units().map(u64::from).sum(),
            Value::Item(item) => sum!(item.id, item.count, item.damage),
            Value::Position(at) => sum!(at.x, at.y, at.z),
        };
        total = sum!(total, slot.0, value);
    }
    total
}

#[inline(never)]
fn count_boundaries(decoder: &mut Decoder<ToClient>, input: &[u8]) -> u64 {
    let (mut boundaries, mut count) = (decoder.boundaries(input), 0);
    while boundaries.next().unwrap().is_some() {
        count += 1;
    }
    assert!(boundaries.rest().is_empty());
    count
}

pub fn decode_all(mut input: &[u8]) -> Vec<Clientbound<'_>> {
    let mut decoder = Decoder::clientbound(Dialect::Vanilla);
    std::iter::from_fn(|| decoder.decode(&mut input).unwrap()).collect()
}

#[inline(never)]
fn encode_all(packets: &[Clientbound<'_>], dialect: Dialect, out: &mut Vec<u8>) -> u64 {
    out.clear();
    for packet in packets {
        packet.encode_with(out, dialect).unwrap();
    }
    out.len() as u64
}

/// Feeds the stream in the pieces that `Framed` reads.
#[inline(never)]
fn frame_all(codec: &mut Codec<ToClient>, stream: &[u8], buffer: &mut BytesMut) -> u64 {
    let mut total = 0;
    for piece in stream.chunks(8192) {
        buffer.extend_from_slice(piece);
        while let Some(frame) = codec.decode(buffer).unwrap() {
            total = sum!(total, fields(&frame.packet()));
        }
    }
    total
}
