//! NBT and text: the parsers, the printer and the writer undo each other.

use arbitrary::Unstructured;
use mobwire::modern::{Component, Protocol};
use mobwire::wire::nbt::{self, Nbt, Root, Tag, compound, list};
use mobwire::{Decode, Encode};
use serde::de::IgnoredAny;

use super::{Tally, is_accepted, valid_messages};

const ROOT: Root = Root::NAMELESS_ANY;

/// Takes `input` as a tag, as the entropy for one, as SNBT, as JSON and as a name.
pub(super) fn check(input: &[u8]) -> Tally {
    let mut tally = check_tag(input);
    if let Ok(generated) = Nbt::arbitrary_with(&mut Unstructured::new(input), Root::NAMELESS) {
        assert_eq!(check_tag(&generated).accepted, 1, "{generated:?}");
    }
    let Ok(text) = str::from_utf8(input) else {
        return tally;
    };
    let parsed = Nbt::from_snbt(text, ROOT);
    tally += is_accepted(&parsed).into();
    match parsed {
        Ok(tag) => assert_eq!(check_tag(&tag).accepted, 1, "{text:?}"),
        Err(error) => assert!(text.is_char_boundary(error.offset()), "{text:?}"),
    }
    is_accepted(&Component::from_json(text).plain_text());
    check_name(text);
    tally
}

fn check_tag(bytes: &[u8]) -> Tally {
    let case = hex::encode(bytes);
    let read = nbt::read(bytes, ROOT);
    let ignored = nbt::from_bytes::<IgnoredAny>(bytes, ROOT);
    assert_eq!(is_accepted(&read), is_accepted(&ignored), "{case}");
    let as_json = nbt::from_bytes::<serde_json::Value>(bytes, ROOT);
    assert!(read.is_ok() || !is_accepted(&as_json), "{case}");
    is_accepted(&Component::from_nbt(Nbt::new(bytes)).plain_text());
    let Ok(tag) = read else {
        return false.into();
    };

    let text = tag.to_string();
    assert!(!text.contains(char::is_control), "{case}");
    let copied = Nbt::build(&tag, ROOT).expect("what is read can be written");
    for written in [copied, rebuilt(&tag)] {
        assert_eq!(written.len(), bytes.len(), "{case}");
        assert_eq!(printed(&written), text, "{case}");
    }
    // A bare NUL grows when it is written, and may take a string past its limit.
    if bytes.len() <= usize::from(u16::MAX / 2) {
        let parsed = Nbt::from_snbt(&text, ROOT).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_eq!(printed(&parsed), text, "{case}");
        assert_eq!(
            Nbt::from_snbt(&format!("{tag:#}"), ROOT),
            Ok(parsed),
            "{case}"
        );
    }
    true.into()
}

fn printed(bytes: &[u8]) -> String {
    let tag = nbt::read(bytes, ROOT);
    tag.expect("what is written can be read").to_string()
}

/// The tag, with its outer container written part by part.
fn rebuilt(tag: &Tag<'_>) -> Nbt<'static> {
    let built = match tag {
        Tag::List(elements) => Nbt::build(list(elements.clone()), ROOT),
        Tag::Compound(entries) => {
            let copy = compound(|copy| {
                for (key, value) in entries.clone() {
                    copy.put(key, value);
                }
            });
            Nbt::build(copy, ROOT)
        }
        leaf => Nbt::build(leaf, ROOT),
    };
    built.expect("what is read can be written")
}

fn check_name(name: &str) {
    let Ok(built) = Component::text(name).child(name).build() else {
        return assert!(name.len() > 20_000, "{name:?}");
    };
    for protocol in [Protocol::V763, Protocol::V777] {
        let sent = built
            .to_vec_with(protocol)
            .expect("what is built can be sent");
        let seen = Component::decode_with(&sent, protocol).expect("it has been written");
        assert_eq!(seen.plain_text(), Ok(name.repeat(2)));
    }
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    const TEXTS: [&str; 3] = [
        r#"{a: [B; 1b, true], 'b c': [0x1F, -1_0ul, 1e-3f, "\u00e9\n"], u: uuid('1-2-3-4-5')}"#,
        r#"{"translate": "%2$s %s %%", "with": [1, {"text": "a"}], "extra": ["b", ["c"]]}"#,
        r#"{"type": "object", "sprite": "a", "fallback": {"keybind": "key.jump"}}"#,
    ];
    let tags = ["nbt/any", "nbt/nameless"]
        .into_iter()
        .flat_map(valid_messages);
    let both_ways = tags.flat_map(|(_, bytes)| [bytes.into(), printed(bytes).into()]);
    both_ways.chain(TEXTS.map(Vec::from)).collect()
}
