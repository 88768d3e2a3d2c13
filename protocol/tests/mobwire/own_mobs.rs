//! A modded mob whose values are more than numbers, and messages that outlive their bytes.

use mobwire::beta::{Clientbound, Decoder, Dialect};
use mobwire::modern::entity_data::{CompoundTag, Custom, Entry, Value, sizer};
use mobwire::modern::{Component, EntityData, ItemStack, Message, Modern, Protocol, Sizing};
use mobwire::sync::{Cause, Schema, Store};
use mobwire::wire::nbt::{Tag, compound};
use mobwire::wire::{EntityId, Slot, U8, Utf8};
use mobwire::{Decode, Encode, ErrorKind, Layout};

#[derive(Clone, Debug, Default, PartialEq, Layout)]
struct Collar {
    #[wire(form = Utf8::at_most(4))]
    name: String,
}

const COLLAR: i32 = 256;

#[derive(Clone, Debug, Default, PartialEq, Schema)]
#[schema(Modern)]
struct Hound {
    #[slot(2)]
    name: Option<Component<'static>>,
    #[slot(16)]
    held: ItemStack<'static>,
    #[slot(17)]
    memory: CompoundTag<'static>,
    #[slot(18, serializer = COLLAR)]
    collar: Collar,
    #[slot(19, serializer = COLLAR + 1, form = U8)]
    tricks: Vec<u8>,
}

fn sizing(protocol: Protocol) -> Sizing<'static> {
    Sizing::new(protocol).with_sizer(&sizer::<Hound>)
}

fn update(hound: &Hound, protocol: Protocol) -> Vec<u8> {
    let mut store = Store::from_schema(&Hound::default()).unwrap();
    store.update(hound).unwrap();
    let send = |entries: &[Entry<'static>]| {
        EntityData::new(EntityId(7), entries).to_vec_with(sizing(protocol))
    };
    store.send_changed(send).unwrap()
}

fn rex(protocol: Protocol) -> Hound {
    let name: &[u8] = if protocol == Protocol::V763 {
        b"\x03\"R\""
    } else {
        b"\x08\0\x01R"
    };
    Hound {
        name: Some(Component::decode_with(name, protocol).unwrap()),
        held: ItemStack::builder(protocol, 5, 2).build().unwrap(),
        memory: CompoundTag::build(compound(|tag| _ = tag.put("k", true))).unwrap(),
        collar: Collar { name: "Rex".into() },
        tricks: vec![4],
    }
}

#[test]
fn text_stacks_tags_and_a_mods_own_values_reach_a_viewer() {
    for (protocol, game) in [
        (
            Protocol::V763,
            "0206 01 03225222 1007 01050200 1110 0a0000 0100016b01 00",
        ),
        (
            Protocol::V767,
            "0206 01 08000152 1007 02050000 1110 0a 0100016b01 00",
        ),
    ] {
        let (sent, mut seen) = (rex(protocol), Hound::default());
        let bytes = update(&sent, protocol);
        let expected = format!("07 {game} 128002 03526578 138102 0104 ff");
        assert_eq!(hex::encode(&bytes), expected.replace(' ', ""));

        let data = EntityData::decode_with(&bytes, sizing(protocol)).unwrap();
        seen.apply(&data).unwrap();
        for tag in [&sent.memory, &seen.memory] {
            assert!(matches!(tag.read().unwrap().get("k"), Some(Tag::Byte(1))));
        }
        assert_eq!(update(&seen, protocol), bytes);
        assert_eq!((seen.collar, seen.tricks), (sent.collar, sent.tricks));
    }
}

#[test]
fn a_value_that_a_mods_serializer_refuses_changes_nothing() {
    let mut hound = rex(Protocol::V767);
    hound.collar.name = "Rufus".into();
    let mut store = Store::from_schema(&Hound::default()).unwrap();
    let refusal = store.update(&hound).unwrap_err().to_string();
    assert_eq!(
        (&*refusal, store.has_changed()),
        ("slot 18: 5 UTF-16 units, limit 4", false)
    );

    let entry = |index, serializer, bytes: &'static [u8]| Entry {
        index: Slot(index),
        value: Value::Custom(Custom {
            serializer,
            bytes: bytes.into(),
        }),
    };
    let mut seen = Hound::default();
    let entries = vec![entry(19, 257, b"\x01\x04"), entry(18, 256, b"\x01ab")];
    let refusal = seen
        .apply(&EntityData::new(EntityId(7), entries))
        .unwrap_err();
    assert_eq!(
        refusal.cause,
        Cause::Unfit(ErrorKind::TrailingBytes { count: 1 })
    );

    let bytes = b"\x07\x13\x81\x02\x01\x04\x12\x80\x02\x05Rufus\xff";
    let data = EntityData::decode_with(bytes, sizing(Protocol::V767)).unwrap();
    assert_eq!(seen.apply(&data).unwrap_err().cause, Cause::Unreadable);
    assert_eq!(seen, Hound::default());
}

#[test]
fn an_owned_message_goes_to_another_thread_unchanged() {
    let (protocol, bytes) = (Protocol::V767, update(&rex(Protocol::V767), Protocol::V767));
    let (copy, sizer) = (bytes.clone(), |opaque, input: &[u8]| {
        sizer::<Hound>(opaque, input)
    });
    let data = EntityData::decode_with(&copy, Sizing::new(protocol).with_sizer(&sizer));
    let message = Message::from(data.unwrap()).into_owned();
    drop(copy);
    let task = std::thread::spawn(move || match message {
        Message::EntityData(data) => data.to_vec_with(sizing(protocol)).unwrap(),
        other => panic!("{other:?}"),
    });
    assert_eq!(task.join().unwrap(), bytes);
}

#[test]
fn owned_beta_packets_are_the_recorded_ones() {
    let recorded = mobwire_vectors::captures::BETA_VANILLA.clientbound;
    let (mut decoder, copy) = (Decoder::clientbound(Dialect::Vanilla), recorded.to_vec());
    let mut input = &copy[..];
    let packets = std::iter::from_fn(|| decoder.decode(&mut input).unwrap());
    let packets: Vec<Clientbound<'static>> = packets.map(Clientbound::into_owned).collect();
    drop(copy);
    let bytes = packets
        .iter()
        .flat_map(|packet| packet.to_vec_with(Dialect::Vanilla).unwrap());
    assert!(bytes.eq(recorded.iter().copied()));
}
