//! The derive, errors, and the small types of the wire layer.

use std::borrow::Cow;

use mobwire::beta::tracker::{Entry, Tracker, Value};
use mobwire::beta::{Angle, Clientbound, Delta, Fixed, Serverbound, Speed};
use mobwire::retroapi::SpawnMob;
use mobwire::wire::{
    EntityId, Flagged, Identifier, List, ModifiedUtf8, Slot, Tagged, Text, U8, Utf8, Utf16, VarInt,
};
use mobwire::{Decode, Encode, Error, ErrorKind, Layout, modern};

#[derive(Clone, Debug, PartialEq, Layout)]
#[repr(i32)]
#[wire(tag = VarInt, what = "order")]
enum Order<'a> {
    // `Say` lies between the two frequent ids, and must still be found.
    #[wire(frequent)]
    Sit = 0,
    #[wire(frequent)]
    Follow(#[wire(form = VarInt)] EntityId) = 300,
    Say {
        #[wire(form = Flagged(Utf8::at_most(4)))]
        word: Option<Cow<'a, str>>,
        #[wire(form = U8)]
        pitches: List<'a, i16>,
    } = 2,
}

#[test]
fn a_derived_enum_reads_and_writes_each_kind_of_variant() {
    let say = Order::Say {
        word: Some("hi".into()),
        pitches: List::new(&[1, -2]),
    };
    for (order, hex) in [
        (Order::Sit, "00"),
        (Order::Follow(EntityId(-1)), "ac02ffffffff0f"),
        (say, "0201026869020001fffe"),
    ] {
        let bytes = hex::decode(hex).unwrap();
        assert_eq!(
            (order.to_vec().unwrap(), order.encoded_len().unwrap()),
            (bytes.clone(), bytes.len())
        );
        assert_eq!(Order::decode(&bytes).unwrap(), order);
    }
    assert_eq!(
        (Order::Follow(EntityId(1)).id(), Order::Sit.name()),
        (300, "sit")
    );
    assert_eq!(
        Order::decode(&[7]).unwrap_err().to_string(),
        "at byte 0: unknown order 7 (0x07)"
    );
    assert_eq!(
        Order::decode(&[0, 0]).unwrap_err().to_string(),
        "at byte 1: 1 byte left over"
    );
}

#[test]
fn each_field_has_its_byte_range() {
    let mut fields = Vec::new();
    Order::decode_traced(&[2, 1, 1, b'a', 1, 0, 5], (), &mut |field| {
        fields.push((field.path.to_owned(), field.bytes))
    })
    .unwrap();
    let expected = [
        ("id", 0..1),
        ("say.word", 1..4),
        ("say.pitches", 4..7),
        ("say", 1..7),
    ];
    assert_eq!(
        fields,
        expected.map(|(path, bytes)| (path.to_owned(), bytes))
    );
}

#[test]
fn a_refused_encode_names_its_field_and_leaves_the_buffer() {
    let entries = [
        Entry {
            slot: Slot(0),
            value: Value::Byte(0),
        },
        Entry {
            slot: Slot(1),
            value: Value::String("a".repeat(65).into()),
        },
    ];
    let spawn = SpawnMob {
        handler: "a:b".into(),
        entity_id: EntityId(1),
        x: Fixed(0),
        y: Fixed(0),
        z: Fixed(0),
        yaw: Angle(0),
        pitch: Angle(0),
        tracker: Tracker::new(&entries),
        extra: Default::default(),
    };
    let mut out = vec![1, 2, 3];
    let error = spawn.encode(&mut out).unwrap_err();
    assert_eq!(
        error.to_string(),
        "spawn_mob.tracker[1].value at byte 23: 65 UTF-16 units, limit 64"
    );
    assert_eq!(out, [1, 2, 3]);
    assert_eq!(spawn.encoded_len(), Err(error));
}

#[test]
fn a_refusal_allocates_nothing() {
    let heap = allocation_counter::measure(|| {
        assert_eq!(
            Tracker::decode(&[0x91, 0, 65]).unwrap_err().field(),
            "tracker[0].value"
        );
    });
    assert_eq!(heap.count_total, 0);
}

#[test]
fn varints_keep_to_their_width() {
    let int =
        |hex| i32::decode_with(&hex::decode(hex).unwrap(), VarInt).map_err(|error| error.kind());
    assert_eq!(
        (int("ffffffff0f"), int("8080808000"), int("8080808008")),
        (Ok(-1), Ok(0), Ok(i32::MIN))
    );
    assert!(matches!(
        int("808080808000"),
        Err(ErrorKind::TooLarge { limit: 5, .. })
    ));
    assert!(matches!(int("8080808010"), Err(ErrorKind::Lossy { .. })));
    let long = |hex| i64::decode_with(&hex::decode(hex).unwrap(), VarInt).ok();
    assert_eq!(
        (long("ffffffffffffffffff01"), long("ffffffffffffffffff03")),
        (Some(-1), None)
    );
}

#[test]
fn text_is_the_same_in_every_encoding() {
    let text = Text::from("\0é😀");
    let modified = text.to_vec_with(ModifiedUtf8).unwrap();
    assert_eq!(hex::encode(&modified), "000ac080c3a9eda0bdedb880");
    let decoded = Text::decode_with(&modified, ModifiedUtf8).unwrap();
    assert_eq!(
        hex::encode(decoded.to_vec_with(Utf16(4)).unwrap()),
        "0004000000e9d83dde00"
    );
    assert_eq!(decoded, text);
    let [bare, escaped] = [&[0, 1, 0][..], &[0, 2, 0xc0, 0x80]];
    let [bare, escaped] = [bare, escaped].map(|nul| Text::decode_with(nul, ModifiedUtf8).unwrap());
    assert_eq!(bare, escaped);

    let lone = Text::from_units([0x41, 0xd800, 0x1b]);
    assert_eq!(
        (lone.to_unicode(), lone.to_string()),
        (None, "A\u{fffd}\u{1b}".into())
    );
    assert_eq!(format!("{lone:?}"), r#""A\u{d800}\u{1b}""#);
}

#[test]
fn a_utf8_limit_counts_utf16_units() {
    let fits = |text: String| Cow::from(text).to_vec_with(Utf8::at_most(256)).is_ok();
    assert!(fits("😀".repeat(128)));
    assert!(!fits("😀".repeat(128) + "a"));
}

#[test]
fn an_identifier_without_a_namespace_is_minecrafts() {
    assert_eq!(Identifier::new("brand"), Identifier::new("minecraft:brand"));
    assert_eq!(Identifier::new(":brand").to_string(), "minecraft:brand");
    assert_ne!(Identifier::new("brand"), Identifier::new("a:brand"));
}

#[test]
fn units_convert_back() {
    assert_eq!((Fixed(-48).to_blocks(), Delta(16).to_blocks()), (-1.5, 0.5));
    assert_eq!(
        (Angle(-64).to_degrees(), Speed(1000).to_blocks_per_tick()),
        (-90.0, 0.125)
    );
    assert_eq!(
        (
            Fixed(0).delta_to(Fixed(-128)),
            Fixed(0).delta_to(Fixed(128))
        ),
        (Some(Delta(-128)), None)
    );
    assert_eq!(
        (
            Fixed(i32::MIN).delta_to(Fixed(i32::MAX)),
            Fixed(i32::MAX).checked_add(Delta(1))
        ),
        (None, None)
    );
    for blocks in [67_108_864.0, -67_108_864.01, f64::NAN] {
        assert!(Fixed::from_blocks(blocks).is_err());
    }
}

/// A larger type would slow every loop that holds one.
#[test]
#[cfg(target_pointer_width = "64")]
fn the_hot_types_stay_small() {
    assert!(size_of::<ErrorKind>() <= 32);
    assert!(size_of::<Error>() <= 120);
    assert!(size_of::<Tracker<'_>>() <= 24);
    assert!(size_of::<Entry<'_>>() <= 48);
    assert!(size_of::<modern::entity_data::Entry<'_>>() <= 56);
    assert!(size_of::<modern::EntityData<'_>>() <= 104);
    assert!(size_of::<modern::Packet<'_>>() <= 48);
    assert!(size_of::<Clientbound<'_>>() <= 128 && size_of::<Serverbound<'_>>() <= 128);
}
