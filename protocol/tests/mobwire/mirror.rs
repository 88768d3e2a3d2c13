//! The modern mirror: recorded connections, limits, bundles and block entities. The client's rules
//! for single packets are vectors of `modern/mirror`.

use mobwire::enderfall::{self, Spec};
use mobwire::modern::entity_data::{Entry, Value};
use mobwire::modern::*;
use mobwire::sync::{Schema, Store};
use mobwire::wire::Direction::{self, Clientbound, Serverbound};
use mobwire::wire::nbt::{Nbt, Root};
use mobwire::wire::{Double, EntityId, Slot};
use mobwire::{Decode, Encode, ErrorKind};
use mobwire_vectors::captures::LIFECYCLES;
use serde_json::json;

const V767: Protocol = Protocol::V767;
const MOB: EntityId = EntityId(7);

/// The payloads of a pcap file whose segments are in order, over Ethernet and IPv4.
fn segments(pcap: &[u8]) -> Vec<(Direction, &[u8])> {
    let (mut records, mut found) = (&pcap[24..], Vec::new());
    while let Some((head, rest)) = records.split_first_chunk::<16>() {
        let size = u32::from_le_bytes(head[8..12].try_into().unwrap());
        let (frame, rest) = rest.split_at(size as usize);
        let tcp = &frame[34..];
        let is_from_server = tcp[..2] == 25565_u16.to_be_bytes();
        let direction = if is_from_server {
            Clientbound
        } else {
            Serverbound
        };
        found.push((direction, &tcp[usize::from(tcp[12] >> 4) * 4..]));
        records = rest;
    }
    found
}

fn recorded(mirror: &Mirror, id: EntityId, protocol: Protocol) -> serde_json::Value {
    let own = mirror.get(id).unwrap();
    let equipment = own.equipment().map(|held| {
        let bytes = held.stack.to_vec_with(protocol).unwrap();
        (held.slot.0.to_string(), hex::encode(bytes).into())
    });
    let data = own.values.entries().iter().map(|entry| {
        let bytes = entry.to_vec_with(Sizing::new(protocol)).unwrap();
        let value = json!({"serializer": bytes[1], "hex": hex::encode(&bytes[2..])});
        (entry.index.0.to_string(), value)
    });
    json!({
        "id": id, "uuid": own.uuid, "type_id": own.entity_type,
        "type": format!("minecraft:{}", protocol.entity_type_name(own.entity_type).unwrap()),
        "position": own.position, "base": own.base, "velocity": own.velocity,
        "yaw": f64::from(own.yaw), "pitch": f64::from(own.pitch), "head_yaw": f64::from(own.head_yaw),
        "on_ground": own.on_ground, "leash_holder": own.leash_holder,
        "vehicle": mirror.vehicle(id), "passengers": Vec::from_iter(mirror.passengers(id)),
        "equipment": serde_json::Map::from_iter(equipment), "data": serde_json::Map::from_iter(data),
    })
}

/// JSON tells 1 from 1.0.
fn as_floats(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Number(number) => *value = number.as_f64().into(),
        serde_json::Value::Array(all) => all.iter_mut().for_each(as_floats),
        serde_json::Value::Object(all) => all.values_mut().for_each(as_floats),
        _ => {}
    }
}

#[test]
fn each_recorded_connection_ends_with_the_recorded_entities() {
    for lifecycle in LIFECYCLES {
        let (mut connection, mut mirror) = (Connection::new(), Mirror::new());
        let (mut pending, mut unknown) = ([Vec::new(), Vec::new()], 0);
        for (direction, payload) in segments(lifecycle.pcap) {
            let pending = &mut pending[direction as usize];
            pending.extend(payload);
            let mut rest = &pending[..];
            while let Some(packet) = connection.decode(direction, &mut rest).unwrap() {
                packet.message().unwrap();
                mirror.apply(&packet).unwrap();
                let is_unknown = matches!(mirror.events(), [Event::Unknown(_)]);
                unknown += usize::from(is_unknown && packet.kind != Some(Kind::RemoveEntities));
            }
            pending.drain(..pending.len() - rest.len());
        }
        let (protocol, mut record) = (
            connection.follower().protocol().unwrap(),
            lifecycle.record(),
        );
        // The record does not count the removal of an entity that is unknown.
        assert_eq!(
            record["packets_for_unknown_entities"], unknown,
            "{protocol}"
        );
        let expected = record["entities"].as_array_mut().unwrap();
        expected.sort_by_key(|entity| entity["id"].as_i64());
        assert_eq!(mirror.entities().count(), expected.len(), "{protocol}");
        for ((id, _), expected) in mirror.entities().zip(expected) {
            let mut found = recorded(&mirror, id, protocol);
            if expected["uuid"].is_null() {
                expected["uuid"] = json!(Uuid::default());
            }
            [&mut found, &mut *expected].into_iter().for_each(as_floats);
            assert_eq!(&found, expected, "{protocol}");
        }
    }
}

/// A mirror behind a connection in play.
struct Client<B = ()> {
    mirror: Mirror<B>,
    ends: [Connection; 2],
    bytes: Vec<u8>,
}

impl<B> Client<B> {
    fn new(mirror: Mirror<B>) -> Self {
        let ends = [(); 2].map(|()| Follower::resume(V767, State::Play, None).into());
        Self {
            mirror,
            ends,
            bytes: Vec::new(),
        }
    }

    fn get<'m>(&mut self, message: impl Into<Message<'m>>) -> Result<&[Event], EntityError> {
        self.bytes.clear();
        (self.ends[0].encode(Clientbound, &message.into(), &mut self.bytes)).unwrap();
        let packet = self.ends[1].decode(Clientbound, &mut &self.bytes[..]);
        self.mirror.apply(&packet.unwrap().unwrap())?;
        Ok(self.mirror.events())
    }
}

fn spawn(entity_id: EntityId, entity_type: i32) -> SpawnEntity {
    let ([x, y, z], [pitch, yaw, head_yaw]) = ([Double(0.0); 3], [Angle(0); 3]);
    let velocity = Motion::from_blocks_per_tick([0.0; 3], V767).unwrap();
    let (uuid, data) = (Uuid::default(), 0);
    SpawnEntity {
        entity_id,
        uuid,
        entity_type,
        x,
        y,
        z,
        pitch,
        yaw,
        head_yaw,
        data,
        velocity,
    }
}

fn values(slot: u8, value: Value<'static>) -> EntityData<'static> {
    EntityData::new(
        MOB,
        vec![Entry {
            index: Slot(slot),
            value,
        }],
    )
}

#[test]
fn a_declared_type_starts_with_its_defaults_and_refuses_other_types() {
    #[derive(Debug, Default, PartialEq, Schema)]
    #[schema(Modern)]
    struct Golem {
        #[slot(9)]
        health: f32,
        #[slot(16)]
        angry: bool,
    }

    let mut client = Client::new(Mirror::new());
    let defaults = Store::from_schema(&Golem {
        health: 20.0,
        angry: false,
    });
    client.mirror.declare(200, &defaults.unwrap());
    client.get(spawn(MOB, 200)).unwrap();
    let refusal = client.get(values(9, Value::Int(3))).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "entity 7, slot 9: found int, expected float"
    );
    assert_eq!(
        client.get(values(16, Value::Boolean(true))),
        Ok(&[Event::Values(MOB)][..])
    );
    let seen = client.mirror.get(MOB).unwrap().values.read();
    assert_eq!(
        seen,
        Ok(Golem {
            health: 20.0,
            angry: true
        })
    );
}

#[test]
fn a_bundle_gives_its_events_at_its_end_packet_by_packet() {
    let mut client = Client::new(Mirror::new());
    for message in [
        Message::from(BundleDelimiter),
        spawn(MOB, 5).into(),
        KeepAlive { id: 1 }.into(),
    ] {
        assert_eq!(client.get(message), Ok(&[][..]));
    }
    client.get(values(0, Value::Byte(1))).unwrap();
    assert!(client.mirror.is_in_bundle() && client.mirror.get(MOB).is_none());
    client.get(BundleDelimiter).unwrap();
    let events = Vec::from_iter(client.mirror.bundled_events());
    assert_eq!(
        events,
        [&[Event::Spawned(MOB)][..], &[], &[Event::Values(MOB)]]
    );
}

#[test]
fn a_bundle_holds_4096_packets_and_no_more() {
    for (count, fits) in [(MAX_BUNDLE, true), (MAX_BUNDLE + 1, false)] {
        let mut client = Client::new(Mirror::new());
        client.get(BundleDelimiter).unwrap();
        let taken = (0..count).filter(|_| client.get(spawn(MOB, 5)).is_ok());
        assert_eq!(taken.count(), 4096);
        let is_dropped = client.get(BundleDelimiter).unwrap() == [Event::BundleDropped];
        assert_eq!(
            (client.mirror.get(MOB).is_some(), is_dropped),
            (fits, !fits)
        );
    }
}

#[test]
fn a_swing_of_an_entity_that_is_not_there_is_reported() {
    let mut follower = Follower::resume(Protocol::V777, State::Play, None);
    let id = follower.id_of(Clientbound, Kind::Swing).unwrap();
    let swing = follower.follow(Clientbound, id, &[7, 0, 0, 6]).unwrap();
    let mut mirror = Mirror::new();
    mirror.apply(&swing).unwrap();
    assert_eq!(mirror.events(), [Event::Unknown(MOB)]);
}

#[test]
fn a_modern_mirror_stops_at_its_limit() {
    let mut client = Client::new(Mirror::new());
    let taken = (0..70_000).take_while(|&id| client.get(spawn(EntityId(id), 5)).is_ok());
    assert_eq!(taken.count(), 65_536);
    assert!(client.get(spawn(MOB, 6)).is_ok(), "it replaces one");

    let mut client = Client::new(Mirror::new().with_limit(1));
    client.get(BundleDelimiter).unwrap();
    client.get(spawn(EntityId(1), 5)).unwrap();
    let refusal = client.get(spawn(EntityId(2), 5));
    assert!(matches!(
        refusal,
        Err(EntityError::Invalid(ErrorKind::TooLarge { .. }))
    ));
    client.get(BundleDelimiter).unwrap();
    assert_eq!(client.mirror.entities().count(), 0);
}

#[test]
fn a_mirror_at_steady_state_allocates_nothing() {
    let mut client = Client::new(Mirror::new());
    client.get(spawn(MOB, 5)).unwrap();
    let rounds = [1, 2].map(|count| {
        let stack = ItemStack::builder(V767, 1, count)
            .damage(count)
            .build()
            .unwrap();
        let equipment = vec![Equipped {
            slot: EquipmentSlot::HEAD,
            stack,
        }]
        .into();
        let path = Delta { x: 1, y: 2, z: 3 }.into();
        let step = Message::from(MoveEntity {
            entity_id: MOB,
            path,
            on_ground: true,
        });
        let mut bytes = Vec::new();
        for message in [
            step.clone(),
            values(2, Value::String(count.to_string().into())).into(),
            SetEquipment {
                entity_id: MOB,
                equipment,
            }
            .into(),
            BundleDelimiter.into(),
            step,
            BundleDelimiter.into(),
        ] {
            client.ends[0]
                .encode(Clientbound, &message, &mut bytes)
                .unwrap();
        }
        bytes
    });
    let mut pass = |mut bytes: &[u8]| {
        while let Some(packet) = client.ends[1].decode(Clientbound, &mut bytes).unwrap() {
            client.mirror.apply(&packet).unwrap();
        }
    };
    pass(&rounds[0]);
    assert_eq!(
        allocation_counter::measure(|| pass(&rounds[1])).count_total,
        0
    );
    let helmet = client
        .mirror
        .get(MOB)
        .unwrap()
        .equipped(EquipmentSlot::HEAD);
    assert_eq!(helmet.unwrap().damage(), Some(2));
}

#[test]
fn block_entities_go_with_their_chunk_and_keep_their_state_past_a_bad_tag() {
    let spec = Spec::new([0, 2], [("reservoir", 81_000)], ["close", "open"]).unwrap();
    let original =
        mobwire_vectors::cases("enderfall/snapshot").find(|case| case.id == "workbench-763");
    let mobwire_vectors::Test::Valid { bytes, .. } = &original.unwrap().test else {
        panic!("the case is valid");
    };
    let good = [&bytes[..1], &bytes[3..]].concat();
    let bad = Nbt::from_snbt("{enderfall_render_items:[B;9b]}", Root::NAMELESS).unwrap();
    let mirror =
        Mirror::new().with_block_entities(move |block, held: &mut Option<enderfall::Replica>| {
            if let (9, Some(tag)) = (block.block_entity_type, &block.nbt) {
                let replica =
                    held.get_or_insert_with(|| enderfall::Replica::new(spec.clone(), V767));
                assert_eq!(replica.receive(tag).is_ok(), tag.len() > 40);
            }
        });
    let mut client = Client::new(mirror);
    let position = BlockPos {
        x: -3,
        y: 64,
        z: 17,
    };
    let tag = |block_entity_type, nbt| BlockEntityData {
        position,
        block_entity_type,
        nbt: Some(nbt),
    };
    let chunk = [
        &(-1_i32).to_be_bytes()[..],
        &[0, 0, 0, 1, 10, 0, 0, 1, 0xd1, 0, 64, 9],
        &good,
        &[0; 6],
    ]
    .concat();
    let chunk = ChunkData::decode_with(&chunk, V767).unwrap();
    let shows = |client: &Client<enderfall::Replica>| {
        (client.mirror.block_entity(position)).is_some_and(|replica| replica.snapshot().is_some())
    };

    assert_eq!(
        client.get(tag(9, Nbt::new(&good))),
        Ok(&[][..]),
        "its chunk is not in view"
    );
    let section = SectionUpdate {
        section: -1 << 42 | 1 << 20 | 4,
        blocks: vec![PackedBlock(0xd10)].into(),
    };
    let endings: [Message<'_>; 5] = [
        ForgetChunk { x: -1, z: 1 }.into(),
        BlockUpdate { position, state: 0 }.into(),
        section.into(),
        tag(3, bad.clone()).into(),
        Join::new(EntityId(1), V767).into(),
    ];
    for ending in endings {
        assert!(
            client
                .get(chunk.clone())
                .unwrap()
                .ends_with(&[Event::BlockEntity(position)])
        );
        client.get(tag(9, bad.clone())).unwrap();
        client
            .get(BlockUpdate {
                position,
                state: 77,
            })
            .unwrap();
        assert!(shows(&client));
        let events = client.get(ending).unwrap();
        assert!(
            matches!(events, [Event::BlockEntityRemoved(_) | Event::Reset]),
            "{events:?}"
        );
        assert_eq!(client.mirror.block_entities().count(), 0);
    }
}
