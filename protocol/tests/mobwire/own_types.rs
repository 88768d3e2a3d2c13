//! A mod author's own types. The bytes are worked out from the game's `FriendlyByteBuf`.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::marker::PhantomData;

use mobwire::modern::BlockPos;
use mobwire::wire::{
    AtMost, Blob, Counted, Each, Flagged, Identifier, List, ModifiedUtf8, Rest, U8, Until, Utf16,
    VarInt,
};
use mobwire::{Decode, Encode, ErrorKind, IntoOwned, Layout};

/// It is also refused when cut anywhere, unless it runs to the end.
#[track_caller]
fn assert_is<T, F: Copy + 'static>(value: T, form: F, hex: &str)
where
    T: for<'a> Layout<'a, F> + Debug + PartialEq,
{
    let bytes = hex::decode(hex.replace(' ', "")).unwrap();
    assert_eq!(value.to_vec_with(form).unwrap(), bytes);
    assert_eq!(T::decode_with(&bytes, form).unwrap(), value);
    assert_eq!(T::decode_traced(&bytes, form, &mut |_| {}).unwrap(), value);
    if !std::any::type_name::<F>().contains("Rest") {
        assert!((0..bytes.len()).all(|cut| T::decode_with(&bytes[..cut], form).is_err()));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Layout, IntoOwned)]
enum Mood {
    Calm,
    Angry,
}

#[derive(Debug, PartialEq, Layout)]
struct Tame {
    name: String,
    tricks: Vec<Mood>,
    owner: Option<u128>,
    stats: BTreeMap<String, f32>,
    colour: [u8; 3],
    home: (i16, bool),
    friend: Option<Box<Tame>>,
}

fn rex() -> Tame {
    Tame {
        name: "Rex".into(),
        tricks: vec![Mood::Angry, Mood::Calm],
        owner: None,
        stats: [("hp".into(), 1.0)].into(),
        colour: [1, 2, 3],
        home: (-2, true),
        friend: None,
    }
}

const REX: &str = "03526578 020100 00 01 026870 3f800000 010203 fffe01";

#[test]
fn standard_types_take_the_games_forms() {
    let friend = Some(Box::new(rex()));
    assert_is(Tame { friend, ..rex() }, (), &format!("{REX} 01 {REX} 00"));
    assert_is(HashMap::from([(7_u8, true)]), (), "01 07 01");
    assert_is(vec![7_u8; 128], (), &format!("8001{}", "07".repeat(128)));
    for count in [0, 23, 24, 25, 100] {
        let hex = String::from_iter((0..count).map(|n| format!("{n:04x}")));
        assert_is(
            Vec::from_iter(0..count as u16),
            (),
            &format!("{count:02x}{hex}"),
        );
    }
    assert_is([String::from("a"), String::new()], (), "0161 00");

    let bytes = b"\x01a\x01\x09\x03a:b\x01\x00\x05";
    let borrowed: (&str, &[u8], Identifier<'_>, List<'_, i16>) = Decode::decode(bytes).unwrap();
    assert_eq!(borrowed, ("a", &[9][..], "a:b".into(), vec![5].into()));
    assert_eq!(borrowed.to_vec().unwrap(), bytes);
}

#[test]
fn other_forms_reach_the_elements() {
    assert_is(vec![300_u32], Counted(U8, VarInt), "01 ac02");
    assert_is(
        Some(Box::new(u64::MAX)),
        Flagged(VarInt),
        "01 ffffffffffffffffff01",
    );
    assert_is([1, 128], Each(VarInt), "01 8001");
    assert_is((128, 1_i16), (VarInt, ()), "8001 0001");
    assert_is(
        BTreeMap::from([(1, 2_u8)]),
        Counted(U8, (VarInt, ())),
        "01 01 02",
    );
    assert_is(String::from("é"), Utf16(1), "0001 00e9");
    assert_is(String::from("\0"), ModifiedUtf8, "0002 c080");
}

#[test]
fn elements_can_run_to_the_end() {
    assert_is(vec![1_u16, 2], AtMost(2, Rest), "0001 0002");
    assert_eq!(
        List::<u16>::decode_with(&[0, 1, 0, 2], Rest).unwrap().len(),
        2
    );
    for bytes in [&[0; 6][..], &[0; 3]] {
        assert!(Vec::<u16>::decode_with(bytes, AtMost(2, Rest)).is_err());
        assert!(List::<u16>::decode_with(bytes, AtMost(2, Rest)).is_err());
    }
}

#[test]
fn an_element_cannot_pass_for_the_end_of_its_list() {
    let (form, mut out) = (Until(0, ()), Vec::new());
    let decoded = List::<i16>::decode(&[2, 1, 0, 0, 1]).unwrap();
    for list in [decoded, vec![256, 1].into()] {
        let error = list.encode_with(&mut out, form).unwrap_err();
        assert_eq!(
            error.to_string(),
            "[1] at byte 2: an element would be read as the end of its list"
        );
        assert_eq!((list.encoded_len_with(form), out.len()), (Err(error), 0));
        assert_eq!(list.to_vec_with(Until(9, ())).unwrap(), [1, 0, 0, 1, 9]);
    }
    let nested = List::from(vec![List::from(vec![7_u8])]);
    assert!(nested.encoded_len_with(Until(7, form)).is_err());
    assert_eq!(nested.to_vec_with(Until(0, form)).unwrap(), [7, 0, 0]);
}

#[test]
fn a_refusal_names_the_element() {
    let error = |hex: &str| Tame::decode(&hex::decode(hex.replace(' ', "")).unwrap()).unwrap_err();
    let unknown = "tame.tricks[1] at byte 3: unknown mood 2 (0x02)";
    assert_eq!(error("00 020102").to_string(), unknown);
    let twice = "tame.stats[1] at byte 9: a key comes twice";
    assert_eq!(
        error("00 00 00 02 0000000000 0000000001").to_string(),
        twice
    );

    let stats = [("x".repeat(32_768), 0.0)].into();
    let refusal = Tame { stats, ..rex() }.to_vec().unwrap_err();
    assert_eq!(refusal.field(), "tame.stats[0].key");
    let places = vec![
        BlockPos::default(),
        BlockPos {
            x: 0,
            y: 2048,
            z: 0,
        },
    ];
    assert_eq!(places.encode(&mut Vec::new()).unwrap_err().field(), "[1].y");
    let surrogate = String::decode_with(&[0, 1, 0xd8, 0], Utf16(1)).unwrap_err();
    assert!(matches!(surrogate.kind(), ErrorKind::Lossy { .. }));
}

#[test]
fn a_count_alone_costs_neither_memory_nor_time() {
    let most = [0xff, 0xff, 0xff, 0xff, 0x07, 0];
    let mut claimed = vec![0xc0, 0x84, 0x3d];
    claimed.resize(1_000_003, 0xff);
    let heap = allocation_counter::measure(|| {
        assert!(Vec::<u64>::decode(&most).is_err());
        assert!(HashMap::<u8, String>::decode(&most).is_err());
        assert!(Vec::<()>::decode(&most).is_err());
        assert!(List::<()>::decode(&most).is_err());
        assert!(Vec::<Tame>::decode(&claimed).is_err());
    });
    assert!(heap.bytes_max <= 4096);

    let empty = ErrorKind::Invalid {
        reason: "an element takes no bytes",
    };
    assert_eq!(vec![()].to_vec_with(U8).unwrap_err().kind(), empty);
    assert_eq!(Vec::<()>::decode(&[1, 0]).unwrap_err().kind(), empty);
}

const FIRST_EXTRA: i32 = 1 << 7;

#[derive(Debug, PartialEq, Layout)]
enum Order {
    Sit,
    Follow(u8),
    #[wire(id = 5)]
    Stay,
    Say {
        words: String,
    },
    #[wire(id = FIRST_EXTRA)]
    Fetch,
    Roll,
}

#[derive(Debug, PartialEq, Layout)]
#[repr(i16)]
enum Step {
    Back = -1,
    Still,
    Far = 1 << 8,
}

#[test]
fn variants_count_on_as_rusts_do() {
    assert_is(Order::Sit, (), "00");
    assert_is(Order::Follow(9), (), "01 09");
    assert_is(Order::Stay, (), "05");
    assert_is(Order::Say { words: "a".into() }, (), "06 0161");
    assert_is((Order::Fetch, Order::Roll), (), "8001 8101");
    assert_is([Step::Back, Step::Still, Step::Far], (), "ffff 0000 0100");
}

#[derive(Clone, Debug, PartialEq, Layout, IntoOwned)]
enum Tree<T> {
    Leaf(T),
    Fork(Vec<Tree<T>>),
}

#[derive(Debug, PartialEq, Layout)]
struct Keyed<K, V, Marker> {
    #[wire(form = Flagged(VarInt))]
    key: Option<K>,
    #[wire(form = U8)]
    values: Vec<(V, [V; 1])>,
    marker: PhantomData<Marker>,
}

#[derive(Layout, IntoOwned)]
struct Page<'a, T> {
    title: Cow<'a, str>,
    rows: List<'a, T>,
}

#[test]
fn type_parameters_get_their_bounds() {
    assert_is(Tree::Fork(vec![Tree::Leaf(true)]), (), "01 01 00 01");
    let keyed = Keyed {
        key: Some(128),
        values: vec![(1_u8, [2])],
        marker: PhantomData::<std::time::Instant>,
    };
    assert_is(keyed, (), "01 8001 01 0102");
}

#[test]
fn an_owned_value_outlives_its_bytes() {
    let bytes = Vec::from(b"\x01t\x02\x00\x01\x07\x01\x01\x00\x00");
    let page = Page::<Tree<Blob<'_>>>::decode(&bytes).unwrap().into_owned();
    let sent = bytes.clone();
    drop(bytes);
    let task = std::thread::spawn(move || page.to_vec().unwrap());
    assert_eq!(task.join().unwrap(), sent);
}
