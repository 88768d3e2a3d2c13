//! NBT: the view, and that the quick ways through a tag judge it as the thorough one does.

mod snbt;
mod structs;
mod writing;

use mobwire::wire::nbt::{self, Nbt, Root, Tag};
use mobwire::wire::{ModifiedUtf8, Quiet, Text};
use mobwire::{ErrorKind, Layout};
use quickcheck::Gen;

use crate::support::{below, corruptions, for_seeds, one_in};

fn parsed(snbt: &str) -> Nbt<'static> {
    Nbt::from_snbt(snbt, Root::NAMELESS_ANY).unwrap_or_else(|error| panic!("{snbt}: {error}"))
}

fn printed(tag: &[u8]) -> String {
    nbt::read(tag, Root::NAMELESS_ANY).unwrap().to_string()
}

#[test]
fn a_key_is_found_in_a_compound_of_any_size_and_depth() {
    for (entries, filler, depth) in [(8, 0, 0), (9, 0, 0), (3, 40_000, 0), (3, 0, 15), (3, 0, 99)] {
        let tower = format!("{}{}", "[".repeat(depth + 1), "]".repeat(depth + 1));
        let big = "x".repeat(filler);
        let keys: String = (3..entries).map(|key| format!(",k{key}:{key}")).collect();
        let tag = parsed(
            &format!("{{l:[{{t:{tower},a:'{big}',b:'{big}'{keys},'\0😀':7}}]}}")
                .replace('\0', r"\x00"),
        );
        let root = nbt::read(&tag, Root::NAMELESS).unwrap();
        let list = root.into_compound().unwrap().get("l").unwrap();
        let inner = list.into_list().unwrap().next().unwrap();
        let inner = inner.into_compound().unwrap();
        assert_eq!(inner.get("\0😀").unwrap().integer(), Some(7));
        assert_eq!(inner.get("t").unwrap().to_string(), tower);
        for key in 3..entries {
            assert_eq!(inner.get(&format!("k{key}")).unwrap().integer(), Some(key));
        }
        assert!(inner.get("k").is_none());
    }
}

#[test]
fn nbt_is_read_in_place() {
    // {l: [{s: "é"}, {}], n: 1, n: 2}
    let bytes =
        hex::decode("0a0900016c0a00000002080001730002c3a900000100016e010100016e0200").unwrap();
    let Tag::Compound(root) = nbt::read(&bytes, Root::NAMELESS).unwrap() else {
        panic!("the root is a compound")
    };
    assert!(matches!(root.get("n"), Some(Tag::Byte(2))));
    let Some(Tag::List(mut list)) = root.get("l") else {
        panic!("l is a list")
    };
    assert_eq!(list.len(), 2);
    let Some(Tag::Compound(first)) = list.next() else {
        panic!("it holds compounds")
    };
    assert!(matches!(first.get("s"), Some(Tag::String(text)) if text == "é"));
    assert!(matches!(
        nbt::find(&bytes, Root::NAMELESS, ["n", "s"]),
        Ok([Some(Tag::Byte(2)), None])
    ));
}

#[test]
fn the_deepest_nbt_needs_no_deep_stack() {
    let nested = |depth| {
        [
            &[0x0a][..],
            &[0x0a, 0, 0].repeat(depth),
            &vec![0; depth + 1],
        ]
        .concat()
    };
    let check = move || {
        [512, 513, 1_000_000].map(|depth| nbt::read(&nested(depth), Root::NAMELESS).is_ok())
    };
    let thread = std::thread::Builder::new()
        .stack_size(96 << 10)
        .spawn(check)
        .unwrap();
    assert_eq!(thread.join().unwrap(), [true, false, false]);
}

/// A compound's payload. Its few keys make the elements of a list alike, but not the same.
fn compound(random: &mut Gen, levels: usize, out: &mut Vec<u8>) {
    const KEYS: [&str; 6] = ["y", "id", "é", "Count", "Damage", "has_glowing_text"];
    for place in 0..below(random, 6) {
        let choice = if one_in(random, 6) {
            below(random, 6)
        } else {
            place
        };
        let kind = [3, 8, 1, 9, 10, 6][choice];
        if levels == 0 && matches!(kind, 9 | 10) {
            continue;
        }
        let key = KEYS[(choice + usize::from(one_in(random, 6))) % KEYS.len()];
        out.extend([kind, 0, key.len() as u8].iter().chain(key.as_bytes()));
        match kind {
            8 => {
                let text = "a".repeat(below(random, 40));
                out.extend([0, text.len() as u8].iter().chain(text.as_bytes()));
            }
            9 => {
                out.extend([10, 0, 0, 0, 3]);
                (0..3).for_each(|_| compound(random, levels - 1, out));
            }
            10 => compound(random, levels - 1, out),
            1 => out.push(0xfe),
            3 => out.extend([0, 0, 0x80, below(random, 256) as u8]),
            _ => out.extend([0xff; 8]),
        }
    }
    out.push(0);
}

#[test]
fn a_shallow_tag_gets_the_verdict_of_a_deep_one() {
    // From an entry this deep on, the thorough walk reads the tag.
    let deep_entry = [[10, 0, 0].repeat(40), vec![0; 40]].concat();
    let verdict = |before: &[u8], entries: &[u8]| -> Result<String, (ErrorKind, usize)> {
        let tag = [&[10], before, entries].concat();
        match nbt::find(&tag, Root::NAMELESS, ["y", "é"]) {
            Ok(found) => Ok(format!("{found:?}")),
            Err(error) => Err((error.kind(), error.offset() - before.len())),
        }
    };
    let mut accepted_and_refused = [0, 0];
    for_seeds(24, |random| {
        let mut entries = vec![9, 0, 1, b'l', 10, 0, 0, 0, 4];
        (0..4).for_each(|_| compound(random, 1, &mut entries));
        compound(random, 0, &mut entries);
        assert!(verdict(&[], &entries).is_ok());
        for damaged in corruptions(&entries).step_by(3) {
            let shallow = verdict(&[], &damaged);
            assert_eq!(shallow, verdict(&deep_entry, &damaged), "{damaged:02x?}");
            accepted_and_refused[usize::from(shallow.is_err())] += 1;
        }
    });
    assert!(accepted_and_refused.iter().all(|&count| count > 1000));
}

#[test]
fn a_stray_high_byte_is_refused_inside_text_and_only_there() {
    for length in (0..70).chain([256, 258]) {
        for stray in 0..length + 40 {
            let mut text = vec![b'a'; length + 40];
            text[stray] = 0x80;
            let counted = [&(length as u16).to_be_bytes()[..], &text].concat();
            let left = Text::parse(&counted, ModifiedUtf8, &mut Quiet).map(|(rest, _)| rest.len());
            assert_eq!(
                left.ok(),
                (stray >= length).then_some(40),
                "{length}, {stray}"
            );

            // As the key of a double, which takes eight of the bytes behind it.
            let tag = [&[10, 6], &counted[..2 + length + 8], &[0]].concat();
            let is_accepted = nbt::read(&tag, Root::NAMELESS).is_ok();
            assert_eq!(is_accepted, stray >= length, "key {length}, {stray}");
        }
    }
}
