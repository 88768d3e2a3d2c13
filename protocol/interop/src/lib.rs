//! The comparison of mobwire's NBT with valence_nbt, which the tests and a fuzz target share.

use mobwire::ErrorKind;
use mobwire::wire::nbt::{
    self, ByteArray, IntArray, LongArray, Nbt, Root, Tag, ToTag, compound, list,
};
use valence_nbt::{Compound, List, Value};

/// Panics if the two read or write `tag`, a compound with a named root, differently. Gives what both read.
///
/// They may part only where valence parts from the game: on text that Java's `readUTF` and CESU-8
/// judge differently, on the type of an empty list, and on the last level of depth.
pub fn compare_nbt(tag: &[u8]) -> Option<Compound> {
    let mut rest = tag;
    let theirs = valence_nbt::from_binary::<String>(&mut rest).map(|(compound, _)| compound);
    let (view, compound) = match (nbt::read(tag, Root::NAMED), theirs) {
        (Ok(view), Ok(compound)) if rest.is_empty() => (view, compound),
        (Ok(_), Ok(_)) => panic!("valence stops early in {tag:02x?}"),
        (Ok(view), Err(error)) => {
            let words = error.to_string();
            let is_known = words.contains("UTF-8")
                || words.contains("depth")
                || words.contains("invalid tag byte") && has_empty_list(view);
            assert!(is_known, "only valence refuses {tag:02x?}: {error}");
            return None;
        }
        (Err(error), Ok(_)) => {
            let is_known = match error.kind() {
                ErrorKind::TrailingBytes { count } => count == rest.len(),
                kind => kind.to_string().contains("UTF-8"),
            };
            assert!(is_known, "only mobwire refuses {tag:02x?}: {error}");
            return None;
        }
        (Err(_), Err(_)) => return None,
    };
    let ours = tree(view.clone())?;
    assert!(same(&ours, &compound.clone().into()), "{tag:02x?}");
    let Tag::Compound(entries) = view else {
        panic!("the root of {tag:02x?} is no compound");
    };
    // Each look-up is a pass over the whole tag.
    for (key, value) in compound.iter().take(8) {
        let [found] = nbt::find(tag, Root::NAMED, [key]).unwrap_or_default();
        for found in [found, entries.get(key)] {
            let found = found.and_then(tree);
            assert!(
                found.is_some_and(|found| same(&found, value)),
                "{key:?} in {tag:02x?}"
            );
        }
    }
    // A bare NUL grows when it is written, and may take a string past its limit.
    let mut written = Vec::new();
    valence_nbt::to_binary(&compound, &mut written, "").ok()?;
    let again = nbt::read(&written, Root::NAMED).ok().and_then(tree);
    assert!(
        again.is_some_and(|again| same(&ours, &again)),
        "{tag:02x?} as {written:02x?}"
    );
    // valence keeps the type of an empty list, and the builder writes 0 as the game does.
    let mut ours = Vec::new();
    let root = Value::Compound(compound.clone());
    nbt::write(built(&root), Root::NAMED, &mut ours).expect("valence could write it");
    if !has_empty_list(nbt::read(&written, Root::NAMED).ok()?) {
        assert_eq!(ours, written, "{tag:02x?}");
    }
    let (theirs, _) = valence_nbt::from_binary::<String>(&mut &ours[..]).expect("we wrote it");
    assert!(same(&root, &theirs.into()), "{tag:02x?} as {ours:02x?}");
    Some(compound)
}

/// valence's tree, through our writer from the leaves up.
fn built(value: &Value) -> Nbt<'static> {
    fn any(value: impl ToTag) -> Nbt<'static> {
        Nbt::build(value, Root::NAMELESS_ANY).expect("valence could write it")
    }

    match value {
        Value::Byte(value) => any(value),
        Value::Short(value) => any(value),
        Value::Int(value) => any(value),
        Value::Long(value) => any(value),
        Value::Float(value) => any(value),
        Value::Double(value) => any(value),
        Value::String(text) => any(text),
        Value::ByteArray(bytes) => any(ByteArray(Vec::from_iter(
            bytes.iter().map(|&byte| byte as u8),
        ))),
        Value::IntArray(ints) => any(IntArray(ints)),
        Value::LongArray(longs) => any(LongArray(longs)),
        Value::List(elements) => any(list(Vec::from_iter(
            elements.iter().map(|element| built(&element.to_value())),
        ))),
        Value::Compound(entries) => any(compound(|copy| {
            for (key, value) in entries.iter() {
                copy.put(key.as_str(), built(value));
            }
        })),
    }
}

fn has_empty_list(tag: Tag<'_>) -> bool {
    match tag {
        Tag::List(mut elements) => elements.len() == 0 || elements.any(has_empty_list),
        Tag::Compound(mut entries) => entries.any(|(_, tag)| has_empty_list(tag)),
        _ => false,
    }
}

/// Our view as valence's tree, unless it holds an unpaired surrogate, which that cannot.
fn tree(tag: Tag<'_>) -> Option<Value> {
    Some(match tag {
        Tag::Byte(value) => value.into(),
        Tag::Short(value) => value.into(),
        Tag::Int(value) => value.into(),
        Tag::Long(value) => value.into(),
        Tag::Float(value) => value.0.into(),
        Tag::Double(value) => value.0.into(),
        Tag::ByteArray(bytes) => Value::ByteArray(bytes.iter().map(|&byte| byte as i8).collect()),
        Tag::String(text) => text.to_unicode()?.into(),
        Tag::IntArray(ints) => Value::IntArray(ints.iter().collect()),
        Tag::LongArray(longs) => Value::LongArray(longs.iter().collect()),
        Tag::List(elements) => {
            let mut list = List::new();
            let count = elements.len();
            for element in elements {
                assert!(list.try_push(tree(element)?));
            }
            assert_eq!(list.len(), count);
            list.into()
        }
        Tag::Compound(entries) => entries
            .map(|(key, tag)| Some((key.to_unicode()?, tree(tag)?)))
            .collect::<Option<Compound>>()?
            .into(),
    })
}

/// Equality by bits, in which an empty list has no type.
fn same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::Double(a), Value::Double(b)) => a.to_bits() == b.to_bits(),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len()
                && a.iter()
                    .zip(b)
                    .all(|(a, b)| same(&a.to_value(), &b.to_value()))
        }
        (Value::Compound(a), Value::Compound(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => one == other,
    }
}
