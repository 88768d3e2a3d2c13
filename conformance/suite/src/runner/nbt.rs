//! NBT inside other bytes. Its readers keep a tree, and write the keys in any order.
//!
//! A tag can lie anywhere: in a packet, in an item stack's components, in another tag's byte
//! array, in the hex of a machine's state. So tags are found by their form, not by their field.
//! Only a whole, well-formed tag with a compound in it counts, which other data is not by chance.

use std::collections::BTreeMap;

use mobwire::Layout;
use mobwire::wire::Quiet;
use mobwire::wire::nbt::{self, Compound, Nbt, Root, Tag};

const LIST: u8 = 9;
const COMPOUND: u8 = 10;
const ROOTS: [Root; 2] = [Root::NAMELESS_ANY, Root::NAMED];
/// How many tags may lie in each other's byte arrays.
const MAX_NESTING: usize = 4;

/// Whether two messages differ only in how their tags are spelt.
pub(super) fn are_same(expected: &[u8], actual: &[u8]) -> bool {
    same_bytes(expected, actual, MAX_NESTING)
}

/// Whether a compound somewhere in `bytes` repeats a key. A tree keeps only one of the values.
pub(super) fn repeats_a_key(mut bytes: &[u8]) -> bool {
    while !bytes.is_empty() {
        let mut length = 1;
        for (tag, spelling) in ROOTS.into_iter().filter_map(|root| tag_at(bytes, root)) {
            if has_repeats(tag) {
                return true;
            }
            length = length.max(spelling.len());
        }
        bytes = &bytes[length..];
    }
    false
}

/// The tag at the front of `bytes`, and its bytes, if it has keys that could be put in order.
fn tag_at(bytes: &[u8], root: Root) -> Option<(Tag<'_>, &[u8])> {
    let ([COMPOUND, ..] | [LIST, COMPOUND | LIST, ..]) = bytes else {
        return None;
    };
    let (rest, _) = Nbt::parse(bytes, root, &mut Quiet).ok()?;
    let spelling = &bytes[..bytes.len() - rest.len()];
    let tag = nbt::read(spelling, root).ok()?;
    let has_contents = match tag.clone() {
        Tag::Compound(entries) => entries.into_iter().next().is_some(),
        Tag::List(elements) => elements.into_iter().next().is_some(),
        _ => false,
    };
    has_contents.then_some((tag, spelling))
}

fn same_bytes(mut expected: &[u8], mut actual: &[u8], nesting: usize) -> bool {
    let Some(nesting) = nesting.checked_sub(1) else {
        return expected == actual;
    };
    while let (Some(first), Some(other)) = (expected.first(), actual.first()) {
        if first != other {
            return false;
        }
        let lengths = ROOTS.into_iter().filter_map(|root| {
            let ((tag, spelling), (other, spelt)) =
                (tag_at(expected, root)?, tag_at(actual, root)?);
            let is_same = (root != Root::NAMED || keeps_or_drops_name(spelling, spelt))
                && same_tags(tag, other, nesting);
            is_same.then_some((spelling.len(), spelt.len()))
        });
        let (length, other_length) = lengths.max().unwrap_or((1, 1));
        (expected, actual) = (&expected[length..], &actual[other_length..]);
    }
    expected.is_empty() && actual.is_empty()
}

/// The game skips a root's name, and writes an empty one.
fn keeps_or_drops_name(expected: &[u8], actual: &[u8]) -> bool {
    let length = usize::from(u16::from_be_bytes([actual[1], actual[2]]));
    length == 0 || expected.starts_with(&actual[..3 + length])
}

/// The type of an empty list is no part of a tree, and Java writes every NaN alike.
fn same_tags(expected: Tag<'_>, actual: Tag<'_>, nesting: usize) -> bool {
    let same = |(expected, actual)| same_tags(expected, actual, nesting);
    match (expected, actual) {
        (Tag::Compound(a), Tag::Compound(b)) => {
            let (a, b) = (by_key(a), by_key(b));
            a.keys().eq(b.keys()) && a.into_values().zip(b.into_values()).all(same)
        }
        (Tag::List(a), Tag::List(b)) => a.len() == b.len() && a.into_iter().zip(b).all(same),
        (Tag::ByteArray(a), Tag::ByteArray(b)) => a == b || same_bytes(a, b, nesting),
        (Tag::Byte(a), Tag::Byte(b)) => a == b,
        (Tag::Short(a), Tag::Short(b)) => a == b,
        (Tag::Int(a), Tag::Int(b)) => a == b,
        (Tag::Long(a), Tag::Long(b)) => a == b,
        (Tag::Float(a), Tag::Float(b)) => a == b || a.0.is_nan() && b.0.is_nan(),
        (Tag::Double(a), Tag::Double(b)) => a == b || a.0.is_nan() && b.0.is_nan(),
        (Tag::String(a), Tag::String(b)) => a.units().eq(b.units()),
        (Tag::IntArray(a), Tag::IntArray(b)) => a.iter().eq(b.iter()),
        (Tag::LongArray(a), Tag::LongArray(b)) => a.iter().eq(b.iter()),
        _ => false,
    }
}

/// Of a repeated key the last counts, as in the game.
fn by_key(entries: Compound<'_>) -> BTreeMap<Vec<u16>, Tag<'_>> {
    entries
        .into_iter()
        .map(|(key, tag)| (key.units().collect(), tag))
        .collect()
}

fn has_repeats(tag: Tag<'_>) -> bool {
    match tag {
        Tag::Compound(entries) => {
            let tags = by_key(entries.clone());
            tags.len() < entries.into_iter().count() || tags.into_values().any(has_repeats)
        }
        Tag::List(elements) => elements.into_iter().any(has_repeats),
        Tag::ByteArray(bytes) => repeats_a_key(bytes),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use mobwire_vectors::Test;

    use super::*;

    const A: &str = "010001 61 01";
    const B: &str = "020001 62 0002";

    fn bytes(text: &str) -> Vec<u8> {
        hex::decode(text.replace(' ', "")).unwrap()
    }

    #[test]
    fn only_the_spelling_of_a_tag_may_differ() {
        let nested = |inner: &str| format!("070001 63 0000000d 0a {inner} 00");
        for (expected, actual, is_same) in [
            (
                format!("0a 0a {A} {B} 00 ff"),
                format!("0a 0a {B} {A} 00 ff"),
                true,
            ),
            (
                format!("0a0001 78 {A} {B} 00"),
                format!("0a0000 {B} {A} 00"),
                true,
            ),
            (
                format!("09 0a 00000001 {A} {B} 00"),
                format!("09 0a 00000001 {B} {A} 00"),
                true,
            ),
            (
                format!("0a {A} {} 00", nested(&format!("{A} {B}"))),
                format!("0a {} {A} 00", nested(&format!("{B} {A}"))),
                true,
            ),
            (
                "0a 090000 01 00000000 00".into(),
                "0a 090000 00 00000000 00".into(),
                true,
            ),
            (
                "0a 050000 7fc00001 00".into(),
                "0a 050000 7fc00000 00".into(),
                true,
            ),
            (
                "0a 050000 80000000 00".into(),
                "0a 050000 00000000 00".into(),
                false,
            ),
            (
                format!("0a {A} {B} 00 ff"),
                format!("0a {B} {A} 00 fe"),
                false,
            ),
            (format!("0a {A} {B} 00"), format!("0a {B} {A} 00 00"), false),
            (format!("0a {A} {B} 00"), format!("0a {B} 00"), false),
            (
                format!("0a {A} {B} 00"),
                format!("0a {B} 010001 61 02 00"),
                false,
            ),
            (format!("0a {A} 00"), format!("0a0000 {A} 00"), false),
            (format!("0a0000 {A} 00"), format!("0a0001 78 {A} 00"), false),
            (
                "0a 090000 01 00000002 0102 00".into(),
                "0a 090000 01 00000002 0201 00".into(),
                false,
            ),
            // Entity data's index 9, which is no empty list.
            (
                "09 03 00000000 ff".into(),
                "09 01 00000000 ff".into(),
                false,
            ),
        ] {
            assert_eq!(
                are_same(&bytes(&expected), &bytes(&actual)),
                is_same,
                "{expected}, {actual}"
            );
        }
    }

    #[test]
    fn a_repeated_key_is_found_at_any_depth() {
        assert!(repeats_a_key(&bytes(&format!("07 0a {A} {B} {A} 00"))));
        assert!(repeats_a_key(&bytes(&format!(
            "0a0000 0a0001 63 {A} {A} 00 00"
        ))));
        assert!(!repeats_a_key(&bytes(&format!(
            "0a {A} 0a0001 63 {A} 00 00"
        ))));
    }

    #[test]
    fn no_valid_case_repeats_a_key() {
        let cases = mobwire_vectors::files()
            .iter()
            .flat_map(|file| file.cases.iter().map(move |case| (file, case)));
        let repeating = cases.filter(
            |(_, case)| matches!(&case.test, Test::Valid { bytes, .. } if repeats_a_key(bytes)),
        );
        let names =
            Vec::from_iter(repeating.map(|(file, case)| format!("{}/{}", file.subject, case.id)));
        assert_eq!(names, [""; 0]);
    }
}
