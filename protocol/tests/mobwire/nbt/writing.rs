//! The writer, against bytes worked out from the format.

use mobwire::ErrorKind;
use mobwire::wire::nbt::{self, ByteArray, IntArray, LongArray, Nbt, Root, ToTag, compound, list};

use super::{parsed, printed};

fn hex_of(value: impl ToTag, root: Root) -> String {
    hex::encode(&*Nbt::build(value, root).unwrap())
}

#[test]
fn each_type_has_its_bytes() {
    let any = Root::NAMELESS_ANY;
    for (written, expected) in [
        (hex_of(true, any), "0101"),
        (hex_of(-2_i16, any), "02fffe"),
        (hex_of(258, any), "0300000102"),
        (hex_of(1_i64, any), "040000000000000001"),
        (hex_of(1.0_f32, any), "053f800000"),
        (hex_of(-2.0, any), "06c000000000000000"),
        (hex_of(ByteArray([1, 255]), any), "070000000201ff"),
        (hex_of("a\0é😀", any), "08000b61c080c3a9eda0bdedb880"),
        (hex_of(list([1_i16, 2]), any), "09020000000200010002"),
        (hex_of(list([0; 0]), any), "090000000000"),
        (hex_of(IntArray([-1]), any), "0b00000001ffffffff"),
        (hex_of(LongArray([2]), any), "0c000000010000000000000002"),
    ] {
        assert_eq!(written, expected);
    }
    let entries = compound(|entries| {
        entries.put("a", 1_i8).put("absent", None::<i8>);
    });
    assert_eq!(hex_of(&entries, Root::NAMED), "0a0000010001610100");
    assert_eq!(hex_of(&entries, Root::NAMELESS), "0a010001610100");
}

#[test]
fn a_nul_is_found_at_any_place_in_a_string() {
    for length in 1..70 {
        for place in 0..length {
            let text = format!("{}\0{}", "a".repeat(place), "a".repeat(length - place - 1));
            let tag = Nbt::build(&text, Root::NAMELESS_ANY).unwrap();
            assert_eq!(tag.len(), 3 + length + 1);
            assert_eq!(tag[3 + place..][..2], [0xc0, 0x80]);
        }
    }
}

#[test]
fn a_refusal_gives_its_path_and_leaves_the_buffer_alone() {
    let longest = "x".repeat(65_535);
    let too_long = "é".repeat(32_768);
    let lore = |line| {
        compound(move |stack| {
            stack.put("minecraft:lore", list(["first", line]));
        })
    };
    let mut out = vec![7];
    let error = nbt::write(lore(&too_long), Root::NAMED, &mut out).unwrap_err();
    assert_eq!(
        (error.path(), &out[..]),
        (r#""minecraft:lore"[1]"#, &[7][..])
    );
    assert!(nbt::write(lore(&longest), Root::NAMED, &mut out).is_ok());
}

#[test]
fn the_writer_refuses_what_the_reader_would() {
    let refusal = |value: &Nbt<'_>, root| Nbt::build(value, root).unwrap_err().kind();
    let reads = |tag: &Nbt<'_>, root| nbt::read(tag, root).unwrap_err().kind();
    let int = parsed("1");
    assert_eq!(
        refusal(&int, Root::NAMELESS),
        Some(reads(&int, Root::NAMELESS))
    );
    let unknown = ErrorKind::unknown("NBT tag type", 11);
    assert_eq!(refusal(&parsed("{a:[I;]}"), Root::BETA), Some(unknown));
    assert!(Nbt::build(list([parsed("1"), parsed("1b")]), Root::NAMELESS_ANY).is_err());
    assert!(Nbt::build(list([None::<i8>]), Root::NAMELESS_ANY).is_err());

    // 48 for the compound, 64 and 2 for the entry, and 12 for the int.
    let small = parsed("{a:1}");
    assert!(Nbt::build(&small, Root::NAMELESS.with_budget(126)).is_ok());
    let tight = Root::NAMELESS.with_budget(125);
    assert_eq!(refusal(&small, tight), Some(reads(&small, tight)));

    let tower = |depth| parsed(&format!("{}{}", "[".repeat(depth), "]".repeat(depth)));
    assert!(Nbt::build(list([tower(512)]), Root::NAMELESS_ANY).is_ok());
    assert!(Nbt::build(list([tower(513)]), Root::NAMELESS_ANY).is_err());
}

#[test]
fn a_part_of_one_tag_goes_into_another() {
    let source = parsed("{before:1,part:{l:[{x:1b},{}],s:'é'},after:2}");
    let view = nbt::read(&source, Root::NAMELESS).unwrap();
    let part = view.into_compound().unwrap().get("part");
    let copy = compound(|copy| {
        copy.put("copy", &part);
    });
    let copy = Nbt::build(copy, Root::NAMELESS).unwrap();
    assert_eq!(printed(&copy), r#"{copy:{l:[{x:1b},{}],s:"é"}}"#);
}
