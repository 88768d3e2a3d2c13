//! Protocol 763 against valence_protocol.

use mobwire::Decode as _;
use mobwire::modern::entity_data::{Entry, Facing, Value};
use mobwire::modern::{
    BlockPos, Component, Connection, EntityData, Follower, Message, Protocol, State,
};
use mobwire::modern::{ItemStack, entity_data::Particle};
use mobwire::wire::{Direction::Clientbound, EntityId, Slot};
use mobwire_vectors::captures::MODERN_763;
use valence_protocol as valence;
use valence_protocol::packets::play::{EntitySpawnS2c, EntityTrackerUpdateS2c};
use valence_protocol::{Packet as _, PacketDecoder, PacketEncoder, VarInt, VarLong};

fn encoded(value: impl valence::Encode) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.encode(&mut bytes).unwrap();
    bytes
}

/// valence compresses above its threshold, where the game compresses at it too.
fn their_threshold(threshold: usize) -> u32 {
    threshold.saturating_sub(1) as u32
}

/// Values as valence encodes them after their serializer ids, beside what they are to us. valence
/// leaves the list itself to its user.
fn values(random: &mut fastrand::Rng) -> Vec<(i32, Vec<u8>, Value<'static>)> {
    let (byte, int, long) = (
        random.i8(..),
        random.i32(..) >> random.u32(..32),
        random.i64(..),
    );
    let (float, flag) = (random.f32() * 1e6, random.bool());
    let text: String = (0..random.usize(..200)).map(|_| random.char(..)).collect();
    let (x, y, z) = (
        random.i32(-1 << 25..1 << 25),
        random.i32(-2048..2048),
        random.i32(-1 << 25..1 << 25),
    );
    let (their_place, place) = (valence::BlockPos::new(x, y, z), BlockPos { x, y, z });
    let name = valence::Text::text("Ada");
    let json = Component::from_json(r#"{"text":"Ada"}"#);
    let stack = encoded(Some(valence::ItemStack::new(
        valence::ItemKind::Apple,
        3,
        Some(Default::default()),
    )));
    let dust = valence::Particle::Dust {
        rgb: [1.0, 0.5, 0.0].into(),
        scale: float,
    };
    let dust = [encoded(VarInt(dust.id())), encoded(&dust)].concat();
    let own_stack = ItemStack::decode_with(&stack, Protocol::V763).unwrap();
    assert_eq!(own_stack.count(), 3);
    let own_dust = Particle::decode_with(&dust, Protocol::V763).unwrap();
    let (own_stack, own_dust) = (own_stack.into_owned(), own_dust.into_owned());
    vec![
        (0, encoded(byte), Value::Byte(byte)),
        (1, encoded(VarInt(int)), Value::Int(int)),
        (2, encoded(VarLong(long)), Value::Long(long)),
        (3, encoded(float), Value::Float(float.into())),
        (4, encoded(&text), Value::String(text.into())),
        (6, encoded(Some(name)), Value::OptionalText(Some(json))),
        (7, stack, Value::ItemStack(own_stack)),
        (8, encoded(flag), Value::Boolean(flag)),
        (10, encoded(their_place), Value::BlockPos(place)),
        (
            11,
            encoded(flag.then_some(their_place)),
            Value::OptionalBlockPos(flag.then_some(place)),
        ),
        (
            12,
            encoded(valence::Direction::West),
            Value::Direction(Facing::West),
        ),
        (17, dust, Value::Particle(own_dust)),
    ]
}

#[test]
fn entity_data_passes_both_ways_plain_stored_and_compressed() {
    for (seed, threshold) in (0..300).zip([None, Some(256), Some(0)].into_iter().cycle()) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (mut list, mut entries) = (Vec::new(), Vec::new());
        for (serializer, bytes, value) in values(random) {
            let index = random.u8(..255);
            list.extend([vec![index], encoded(VarInt(serializer)), bytes].concat());
            entries.push(Entry {
                index: Slot(index),
                value,
            });
        }
        list.push(0xff);
        let id = random.i32(..);
        let message = Message::from(EntityData::new(EntityId(id), entries));
        let mut connection =
            Connection::from(Follower::resume(Protocol::V763, State::Play, threshold));
        let threshold = threshold.map(their_threshold);

        let mut encoder = PacketEncoder::new();
        encoder.set_compression(threshold);
        let update = EntityTrackerUpdateS2c {
            entity_id: VarInt(id),
            metadata: list[..].into(),
        };
        encoder.append_packet(&update).unwrap();
        let sent = encoder.take();
        let packet = connection
            .decode(Clientbound, &mut &sent[..])
            .unwrap()
            .unwrap();
        assert_eq!(
            packet.message().unwrap().as_ref(),
            Some(&message),
            "seed {seed}"
        );

        let mut sent = Vec::new();
        connection.encode(Clientbound, &message, &mut sent).unwrap();
        let mut decoder = PacketDecoder::new();
        decoder.set_compression(threshold);
        decoder.queue_slice(&sent);
        let frame = decoder.try_next_packet().unwrap().unwrap();
        let update: EntityTrackerUpdateS2c = frame.decode().unwrap();
        assert_eq!(
            (update.entity_id.0, update.metadata.0),
            (id, &list[..]),
            "seed {seed}"
        );
    }
}

#[test]
fn both_cut_a_capture_into_the_same_packets_and_read_its_spawns_alike() {
    let mut connection = Connection::from(Follower::resume(Protocol::V763, State::Login, None));
    let (mut input, mut decoder, mut spawns) = (MODERN_763.clientbound, PacketDecoder::new(), 0);
    decoder.queue_slice(input);
    while let Some(packet) = connection.decode(Clientbound, &mut input).unwrap() {
        let frame = decoder.try_next_packet().unwrap().unwrap();
        assert_eq!((packet.id, packet.body), (frame.id, &frame.body[..]));
        match packet.message().unwrap() {
            Some(Message::SetCompression(set)) => {
                decoder.set_compression(Some(their_threshold(set.threshold as usize)))
            }
            Some(Message::SpawnEntity(ours)) => {
                assert_eq!(packet.id, EntitySpawnS2c::ID);
                let theirs: EntitySpawnS2c = frame.decode().unwrap();
                assert_eq!(
                    (ours.entity_id.0, &ours.uuid.0),
                    (theirs.entity_id.0, theirs.object_uuid.as_bytes())
                );
                assert_eq!([ours.x.0, ours.y.0, ours.z.0], theirs.position.to_array());
                assert_eq!(
                    [ours.pitch, ours.yaw, ours.head_yaw].map(|angle| angle.0 as u8),
                    [theirs.pitch.0, theirs.yaw.0, theirs.head_yaw.0]
                );
                spawns += 1;
            }
            _ => {}
        }
    }
    assert_eq!(spawns, 25);
}
