//! Entity data, its tail and its schemas, and the limits that are too large for vector files.

use mobwire::modern::entity_data::{Custom, Entry, Pose, Value, sizer};
use mobwire::modern::{
    BlockEntityData, BlockPos, ChunkBlockEntity, Component, CustomPayload, DataLimit, EntityData,
    Modern, Motion, Opaque, PackedVelocity, Protocol, Sizing,
};
use mobwire::sync::{Replica, Schema, Store};
use mobwire::wire::nbt::Nbt;
use mobwire::wire::{Direction, EntityId, Identifier, Slot};
use mobwire::{Decode, Encode};
use mobwire_vectors::Test;

use crate::support::corruptions;

const V767: Protocol = Protocol::V767;

#[derive(Clone, Debug, Default, PartialEq, Schema)]
#[schema(Modern)]
struct Golem {
    #[slot(2)]
    name: Option<Component<'static>>,
    #[slot(6)]
    pose: Pose,
    #[slot(16)]
    angry: bool,
    #[slot(17)]
    home: Option<BlockPos>,
    #[slot(18)]
    motto: String,
    #[slot(25)]
    charge: f32,
}

/// The valid entity data of the suite, with its protocol.
fn samples() -> impl Iterator<Item = (Protocol, &'static [u8])> {
    mobwire_vectors::cases("modern/entity-data").filter_map(|case| {
        let Test::Valid { bytes, .. } = &case.test else {
            return None;
        };
        let context = case.context.as_ref()?;
        let protocol = serde_json::from_value(context["protocol"].clone()).unwrap();
        (context.get("sizes").is_none()).then_some((protocol, &bytes[..]))
    })
}

#[test]
fn what_cannot_be_sized_is_kept_reported_and_never_applied() {
    let hidden: [(&[u8], _, _); 4] = [
        (&[0x80, 2, 0xff], 256, Opaque::Serializer(256)),
        (&[0x9f, 0, 0xff], 31, Opaque::Serializer(31)),
        (&[7, 1, 5, 1, 0, 57, 0xff], 7, Opaque::Component(57)),
        (&[18, 1, 109, 0xff], 18, Opaque::Particle(109)),
    ];
    for (entry, serializer, opaque) in hidden {
        let bytes = [&[1, 16, 8, 1, 8], entry, &[25, 3, 0x40, 0, 0, 0, 0xff]].concat();
        let data = EntityData::decode_with(&bytes, V767).unwrap();
        let tail = data.tail.as_ref().unwrap();
        assert_eq!(
            (data.entries.len(), tail.index, tail.serializer),
            (1, Slot(8), serializer)
        );
        assert_eq!(data.to_vec_with(V767).unwrap(), bytes);
        assert_eq!(
            EntityData::decode_traced(&bytes, V767, &mut |_| {}).as_ref(),
            Ok(&data)
        );
        assert!(data.to_vec_with(Protocol::V769).is_err());
        assert!(EntityData::decode_with(&bytes[..bytes.len() - 1], V767).is_err());

        let (mut golem, mut replica) = (Golem::default(), Replica::new());
        assert!(golem.apply(&data).is_err() && replica.apply(&data).is_err());
        assert_eq!((&golem, replica), (&Golem::default(), Replica::new()));

        let sizer = |asked, _: &[u8]| (asked == opaque).then_some(1);
        let data = EntityData::decode_with(&bytes, Sizing::new(V767).with_sizer(&sizer)).unwrap();
        golem.apply(&data).unwrap();
        assert_eq!((golem.angry, golem.charge), (true, 2.0));
        assert_eq!(data.to_vec_with(V767).unwrap(), bytes);
    }
}

#[test]
fn a_schema_with_no_serializer_of_its_own_sizes_nothing() {
    assert_eq!(sizer::<Golem>(Opaque::Serializer(256), &[1, 2]), None);
}

#[test]
fn errors_say_where_and_why() {
    let refusal = |bytes| {
        EntityData::decode_with(bytes, Sizing::new(V767).refusing_tail())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        refusal(&[1, 8, 0x80, 2, 0x2a, 0xff]),
        "entity_data.entries[0].value at byte 4: the data of serializer 256 cannot be sized"
    );
    assert_eq!(
        refusal(&[1, 0, 0, 0, 9, 3, 0x41]),
        "entity_data.entries[1].value at byte 6: the input ends at least 3 bytes early"
    );
    let mut golem = Golem::default();
    let byte_at_25 = EntityData::decode_with(&[1, 16, 8, 1, 25, 0, 5, 0xff], V767).unwrap();
    let refusal = golem.apply(&byte_at_25).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "entity 1, slot 25: found byte, expected float"
    );
    assert_eq!(golem, Golem::default());
}

#[test]
fn damaged_lists_are_refused_or_read_whole_and_written_back() {
    let mut accepted = 0;
    for (protocol, sample) in samples().filter(|(_, bytes)| bytes.len() < 64) {
        for bytes in corruptions(sample) {
            let decoded = EntityData::decode_with(&bytes, protocol);
            assert_eq!(
                decoded,
                EntityData::decode_traced(&bytes, protocol, &mut |_| {})
            );
            let Ok(data) = decoded else { continue };
            let entries: Vec<_> = data.entries.iter().collect();
            assert_eq!(entries.len(), data.entries.len());
            let built = EntityData {
                entries: entries.into(),
                ..data.clone()
            };
            let written = built.to_vec_with(protocol).unwrap();
            assert_eq!(EntityData::decode_with(&written, protocol), Ok(data));
            accepted += 1;
        }
    }
    assert!(accepted > 10_000, "{accepted}");
}

#[test]
fn a_replica_at_steady_state_and_an_encoder_allocate_nothing() {
    let mut out = Vec::with_capacity(1 << 16);
    for (protocol, bytes) in samples() {
        let mut replica = Replica::new();
        let mut pass = || {
            let data = EntityData::decode_with(bytes, protocol).unwrap();
            assert_eq!(replica.apply(&data).is_ok(), data.tail.is_none());
            out.clear();
            let held = EntityData::new(data.entity_id, replica.entries());
            held.encode_with(&mut out, protocol).unwrap();
        };
        pass();
        assert_eq!(
            allocation_counter::measure(pass).count_total,
            0,
            "{bytes:02x?}"
        );
    }
}

#[test]
fn a_store_brings_an_observer_to_the_same_struct_in_every_protocol() {
    for &protocol in Protocol::ALL {
        let name = match protocol.number() {
            763 | 764 => Component::from_json("\"Ada\""),
            _ => Component::from_nbt(Nbt::new(b"\x08\0\x03Ada")),
        };
        let golem = Golem {
            name: Some(name),
            pose: Pose::CROUCHING,
            home: Some(BlockPos { x: -1, y: 2, z: 3 }),
            motto: "onward".into(),
            ..Golem::default()
        };
        let mut store = Store::from_schema(&Golem::default()).unwrap();
        assert!(!store.has_changed());
        store.update(&golem).unwrap();
        assert_eq!(store.non_default().count(), 4);
        let bytes = store
            .send_changed(|entries| EntityData::new(EntityId(1), entries).to_vec_with(protocol))
            .unwrap();
        let mut seen = Golem::default();
        seen.apply(&EntityData::decode_with(&bytes, protocol).unwrap())
            .unwrap();
        assert_eq!(seen, golem);
    }
}

#[test]
fn a_store_refuses_only_what_no_protocol_could_send() {
    let declares = |index, value| Store::<Modern>::new().declare(Slot(index), &value).is_ok();
    let custom = |serializer| {
        Value::Custom(Custom {
            serializer,
            bytes: vec![1].into(),
        })
    };
    assert!(declares(254, Value::HumanoidArm(1)) && declares(0, custom(256)));
    assert!(!declares(255, Value::Byte(0)) && !declares(0, custom(3)));
    assert!(!declares(0, Value::String("a".repeat(32_768).into())));
    assert!(!declares(0, Value::OptionalGlobalPos(vec![].into())));
}

#[test]
fn a_payload_keeps_the_cap_of_its_direction_or_the_callers() {
    for (direction, cap) in [
        (Direction::Clientbound, 1_048_576),
        (Direction::Serverbound, 32_767),
    ] {
        let bytes = [&b"\x03a:b"[..], &vec![0; cap + 1]].concat();
        assert!(CustomPayload::decode_with(&bytes[..4 + cap], direction).is_ok());
        assert!(CustomPayload::decode_with(&bytes, direction).is_err());
        let payload = CustomPayload::decode_with(&bytes, DataLimit(cap + 1)).unwrap();
        assert!(payload.to_vec_with(direction).is_err());
    }
}

#[test]
fn a_channels_name_says_whether_it_may_spawn() {
    let may_spawn = |name| {
        let (channel, data) = (Identifier::new(name), Default::default());
        CustomPayload { channel, data }.may_spawn()
    };
    let names = ["fml:play", "architectury:spawn_entity", "minecraft:brand"];
    assert_eq!(names.map(may_spawn), [true, true, false]);
}

#[test]
fn json_text_has_its_own_limit() {
    let encodes = |units| {
        let value = Value::Text(Component::from_json("a".repeat(units)));
        let data = EntityData::new(
            EntityId(1),
            vec![Entry {
                index: Slot(2),
                value,
            }],
        );
        data.to_vec_with(Protocol::V763).is_ok()
    };
    assert!(encodes(262_144) && !encodes(262_145));
}

#[test]
fn the_nbt_budget_holds_up_to_765_and_in_every_chunk() {
    for &protocol in Protocol::ALL {
        // The root, one entry and its list take 149, and each empty compound 52.
        for (count, fits) in [(40_326_u32, true), (40_327, false)] {
            let mut tag = if protocol == Protocol::V763 {
                vec![10, 0, 0]
            } else {
                vec![10]
            };
            tag.extend(
                [
                    &[9, 0, 0, 10][..],
                    &count.to_be_bytes(),
                    &vec![0; count as usize + 1],
                ]
                .concat(),
            );
            let (packet, in_chunk) = ([&[0; 9], &tag[..]].concat(), [&[0; 4], &tag[..]].concat());
            let is_taken = BlockEntityData::decode_with(&packet, protocol).is_ok();
            assert_eq!(is_taken, fits || protocol > Protocol::V765);
            assert_eq!(
                ChunkBlockEntity::decode_with(&in_chunk, protocol).is_ok(),
                fits
            );
        }
    }
}

#[test]
fn a_velocity_is_rounded_as_its_protocol_does() {
    let packed = |velocity| Motion::from_blocks_per_tick(velocity, Protocol::V775);
    let expected = PackedVelocity {
        x: 32_766,
        y: 16_383,
        z: 12_287,
        scale: 4,
    };
    assert_eq!(packed([4.0, 0.0, -1.0]), Ok(Motion::Packed(Some(expected))));
    assert_eq!(packed([0.0, 3e-5, 0.0]), Ok(Motion::Packed(None)));
    assert!(packed([f64::NAN, 0.0, 0.0]).is_err() && packed([0.0, 2e10, 0.0]).is_err());
    for &protocol in Protocol::ALL {
        let sent = [0.25, -0.0784, 3.5];
        let taken = Motion::from_blocks_per_tick(sent, protocol)
            .unwrap()
            .to_blocks_per_tick();
        assert!(
            sent.iter()
                .zip(taken)
                .all(|(sent, taken)| (sent - taken).abs() < 2e-4)
        );
    }
}
