//! Beta streams.

use std::hint::black_box;

use bytes::BytesMut;
use mobwire::Encode;
use mobwire::beta::packet::EntityMetadata;
use mobwire::beta::tracker::{Entry, Tracker, Value};
use mobwire::beta::{Clientbound, Decoder, Dialect, ToClient};
use mobwire::wire::{EntityId, Slot};
use mobwire_vectors::captures::{BETA_RETROAPI, BETA_VANILLA};

use crate::bare;
use crate::race::{Goal, Table, sum};

/// Entity packets, one after another.
pub struct Stream {
    pub bytes: Vec<u8>,
    pub packets: usize,
}

impl Stream {
    fn of<'p>(packets: impl IntoIterator<Item = &'p [u8]>) -> Self {
        let packets: Vec<_> = packets.into_iter().collect();
        Self {
            bytes: packets.concat(),
            packets: packets.len(),
        }
    }

    /// The entity packets of the recording, in their order.
    pub fn recorded() -> Self {
        Self::of(entity_packets())
    }

    /// The same packets drawn at random, too many for a branch predictor to learn.
    pub fn shuffled() -> Self {
        let (packets, mut random) = (entity_packets(), fastrand::Rng::with_seed(1));
        Self::of((0..200_000).map(|_| packets[random.usize(..packets.len())]))
    }

    fn trackers() -> Self {
        let values = [
            (0, Value::Byte(4)),
            (16, Value::Byte(2)),
            (17, Value::Int(7)),
            (18, Value::Int(-9)),
        ];
        let entries = values.map(|(slot, value)| Entry {
            slot: Slot(slot),
            value,
        });
        let packet = EntityMetadata {
            entity_id: EntityId(1234),
            metadata: Tracker::new(&entries),
        };
        let bytes = Clientbound::from(packet)
            .to_vec_with(Dialect::Vanilla)
            .unwrap();
        Self::of([&bytes[..]; 1000])
    }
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
    let decoder = &mut Decoder::clientbound(black_box(Dialect::Vanilla));
    let streams = [
        ("recorded", Stream::recorded()),
        ("shuffled", Stream::shuffled()),
        ("0x28 with 4 slots", Stream::trackers()),
    ];
    for (name, Stream { bytes, packets }) in &streams {
        let floor = &mut || bare::read_all(black_box(bytes));
        table.race(
            &format!("Beta packet, every field read: {name}"),
            *packets,
            Goal::Within(1.15),
            &mut || read_all(decoder, black_box(bytes)),
            ("bare parser", floor),
        );
        table.beside(
            &format!("Beta packet, boundary only: {name}"),
            Goal::Faster(2.0),
            (*packets, &mut || {
                count_boundaries(decoder, black_box(bytes))
            }),
            ("bare parser's decode", *packets, floor),
        );
        let decoded = decode_all(bytes);
        let out = &mut Vec::with_capacity(bytes.len());
        table.beside(
            &format!("Beta packet, encoded: {name}"),
            Goal::Within(1.0),
            (*packets, &mut || {
                encode_all(black_box(&decoded), decoder.dialect(), out)
            }),
            ("bare parser's decode", *packets, floor),
        );
        assert!(out.is_empty() || out == bytes);
    }

    for (capture, dialect) in [
        (BETA_VANILLA, Dialect::Vanilla),
        (BETA_RETROAPI, Dialect::RetroApi),
    ] {
        let (bytes, decoder) = (capture.clientbound, &mut Decoder::clientbound(dialect));
        let (name, packets) = (capture.name, split(bytes, dialect).len());
        table.alone(
            &format!("Beta packet, decoded: all of {name}"),
            packets,
            &mut || read_all(decoder, bytes),
        );
        table.alone(
            &format!("Beta packet, decoded and moved out: all of {name}"),
            packets,
            &mut || take_all(decoder, bytes),
        );
        table.alone(
            &format!("Beta packet, boundary only: all of {name}"),
            packets,
            &mut || count_boundaries(decoder, bytes),
        );
        let buffer = &mut BytesMut::new();
        table.alone(
            &format!("Beta packet, copied in and split off as a frame: all of {name}"),
            packets,
            &mut || split_all(decoder, bytes, buffer),
        );
    }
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

/// Feeds the stream in the pieces that a socket might give.
#[inline(never)]
fn split_all(decoder: &mut Decoder<ToClient>, stream: &[u8], buffer: &mut BytesMut) -> u64 {
    let mut total = 0;
    for piece in stream.chunks(8192) {
        buffer.extend_from_slice(piece);
        while let Some(frame) = decoder.split(buffer).unwrap() {
            total = sum!(total, fields(&frame.packet()));
        }
    }
    total
}
