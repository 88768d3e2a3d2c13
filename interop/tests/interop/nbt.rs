//! The NBT view against valence_nbt, on generated tags.

use arbitrary::Unstructured;
use mobwire::wire::nbt::{self, Nbt, Root, Tag};
use valence_nbt::{Compound, List, Value};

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
            for element in elements {
                assert!(list.try_push(tree(element)?));
            }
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

fn theirs(mut bytes: &[u8]) -> Option<Compound> {
    let (compound, _) = valence_nbt::from_binary::<String>(&mut bytes).ok()?;
    bytes.is_empty().then_some(compound)
}

fn generated() -> impl Iterator<Item = Nbt<'static>> {
    (0..3000).map(|seed| {
        let mut entropy = [0; 512];
        fastrand::Rng::with_seed(seed).fill(&mut entropy);
        Nbt::arbitrary_with(&mut Unstructured::new(&entropy), Root::NAMED).unwrap()
    })
}

#[test]
fn both_read_the_same_values_and_we_read_what_valence_writes() {
    let mut compared = 0;
    for tag in generated() {
        let Some(ours) = tree(nbt::read(&tag, Root::NAMED).unwrap()) else {
            continue;
        };
        let compound = theirs(&tag).unwrap_or_else(|| panic!("valence refuses {tag:?}"));
        for (key, value) in &compound {
            let [found] = nbt::find(&tag, Root::NAMED, [key]).unwrap();
            assert!(
                same(&tree(found.unwrap()).unwrap(), value),
                "{key:?} in {tag:?}"
            );
        }
        let mut written = Vec::new();
        valence_nbt::to_binary(&compound, &mut written, "").unwrap();
        let again = tree(nbt::read(&written, Root::NAMED).unwrap()).unwrap();
        compared += usize::from(!compound.is_empty());
        assert!(
            same(&ours, &compound.into()) && same(&ours, &again),
            "{tag:?}"
        );
    }
    assert!(compared > 1000, "only {compared} tags were compared");
}

#[test]
fn both_refuse_a_tag_that_is_cut_short() {
    for tag in generated().take(300) {
        for cut in (1..tag.len()).map(|end| &tag[..end]) {
            assert!(
                nbt::read(cut, Root::NAMED).is_err() && theirs(cut).is_none(),
                "{cut:02x?}"
            );
        }
    }
}
