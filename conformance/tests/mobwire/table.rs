//! The built-in codecs, functions and machines against the vectors.

use mobwire_suite::registry::{Context, Registry};
use mobwire_vectors::{Kind, Test};
use serde_json::Value;

use crate::support::{MOBWIRE, mobwire};

#[test]
fn the_built_in_codecs_pass_the_suite() {
    let run = mobwire(&["conformance"]);
    assert_eq!(run.status, 0, "{}", run.stdout);
    assert!(run.stdout.contains(" 0 skipped"), "{}", run.stdout);
}

#[test]
fn the_adapter_gives_the_same_report_as_the_built_in_codecs() {
    let cases = |adapter: &[&str]| {
        mobwire(&[&["conformance", "--json"], adapter].concat()).json()["cases"].take()
    };
    assert!(cases(&[]) == cases(&["--", MOBWIRE, "adapter"]));
}

#[test]
fn every_row_has_vectors_and_its_own_name() {
    for row in Registry::built_in().rows() {
        assert!(
            mobwire_vectors::cases(row.name()).next().is_some(),
            "{} has no vectors",
            row.name()
        );
    }
    assert!(
        Registry::built_in()
            .rows()
            .is_sorted_by(|a, b| a.name() < b.name())
    );
}

/// Tries the largest count of each width at the start of each field of each short valid message.
#[test]
fn no_codec_allocates_for_a_count_beyond_its_input() {
    const WILD: [&[u8]; 3] = [
        &[0x7f, 0xff],
        &[0x7f, 0xff, 0xff, 0xff],
        &[0xff, 0xff, 0xff, 0xff, 7],
    ];
    let mut refused = 0;
    // A frame has an inflater to make; `a_compression_bomb` holds it to its own cap. The row of a
    // stack copies its parts before it finds bytes left over; entity data tries stacks in place.
    for row in Registry::built_in()
        .rows()
        .iter()
        .filter(|row| !["modern/frame", "modern/item-stack"].contains(&row.name()))
    {
        for case in mobwire_vectors::cases(row.name()) {
            let Test::Valid { bytes, .. } = &case.test else {
                continue;
            };
            let codec = row.bind(Context::new(case.context.as_ref())).unwrap();
            let fields = codec
                .fields(bytes)
                .into_iter()
                .filter(|_| bytes.len() <= 256);
            for (at, count) in fields.flat_map(|field| WILD.map(|count| (field.range.start, count)))
            {
                let wild = [&bytes[..at], count, &bytes[at..]].concat();
                let mut is_refused = false;
                let used =
                    allocation_counter::measure(|| is_refused = codec.reencode(&wild).is_err());
                // All that a refusal takes is the box in which the table holds it.
                let cap = size_of::<mobwire::Error>() as u64;
                assert!(
                    !is_refused || used.bytes_total <= cap,
                    "{}: {}",
                    row.name(),
                    hex::encode(&wild)
                );
                refused += usize::from(is_refused);
            }
        }
    }
    assert!(refused > 10_000, "only {refused} messages were refused");
}

/// The runner compares through the codecs' types, which would hide a key that both sides drop,
/// or a long written as a number.
#[test]
fn values_have_exactly_the_shape_of_the_vectors() {
    fn same_shape(expected: &Value, actual: &Value) -> bool {
        match (expected, actual) {
            (Value::Object(a), Value::Object(b)) => {
                a.len() == b.len()
                    && a.iter()
                        .all(|(key, a)| b.get(key).is_some_and(|b| same_shape(a, b)))
            }
            (Value::Array(a), Value::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_shape(a, b))
            }
            (Value::Number(_), Value::Number(_)) => true,
            (Value::String(bits), Value::Number(_)) => bits.starts_with("0x"),
            _ => expected == actual,
        }
    }
    for row in Registry::built_in()
        .rows()
        .iter()
        .filter(|row| row.kind() == Kind::Codec)
    {
        for case in mobwire_vectors::cases(row.name()) {
            let Test::Valid {
                bytes,
                value: Some(expected),
                ..
            } = &case.test
            else {
                continue;
            };
            let actual = row
                .bind(Context::new(case.context.as_ref()))
                .unwrap()
                .decode(bytes)
                .unwrap();
            assert!(
                same_shape(expected, &actual.get().parse().unwrap()),
                "{}/{}: {actual}",
                row.name(),
                case.id
            );
        }
    }
}
