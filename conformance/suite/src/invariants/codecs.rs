//! Bytes in and values in, for every codec and function of the registry.
//!
//! The first two bytes of an input choose the row and its context. Values are compared as JSON,
//! which keeps every bit.

use std::fmt;
use std::sync::LazyLock;

use mobwire::modern::Protocol;
use mobwire_vectors::{Case, Kind, Test};
use serde_json::Value;

use super::{Tally, is_accepted, views};
use crate::mutate::{Dice, edit};
use crate::registry::{Codec, Context, Field, Registry, Row, Source};

/// Its value is what an observer makes of the message, so the entries are not those that came.
const PROJECTED: &str = "walker/entity-data";

/// A row in one context.
struct Subject {
    row: &'static Row,
    context: Option<Value>,
    /// A function has none.
    codec: Option<Codec>,
    decode_only: bool,
    cases: Vec<&'static Case>,
}

/// Each row in each context of its vectors, and in every protocol if that names one.
static SUBJECTS: LazyLock<Vec<Subject>> = LazyLock::new(|| {
    let mut subjects = Vec::<Subject>::new();
    for file in mobwire_vectors::files()
        .iter()
        .filter(|file| file.kind != Kind::Machine)
    {
        let Some(row) = Registry::built_in().find(file.kind, &file.subject) else {
            continue;
        };
        for case in &file.cases {
            for context in variants(&case.context) {
                let is_same =
                    |known: &Subject| known.row.name() == row.name() && known.context == context;
                if let Some(known) = subjects.iter_mut().rfind(|known| is_same(known)) {
                    known.cases.push(case);
                    continue;
                }
                let codec = row.bind(Context::new(context.as_ref())).ok();
                if codec.is_some() || file.kind == Kind::Function {
                    let (decode_only, cases) = (file.decode_only, vec![case]);
                    subjects.push(Subject {
                        row,
                        context,
                        codec,
                        decode_only,
                        cases,
                    });
                }
            }
        }
    }
    subjects
});

fn variants(context: &Option<Value>) -> Vec<Option<Value>> {
    let mut variants = vec![context.clone()];
    if let Some(context) = context
        .as_ref()
        .filter(|context| context.get("spec").is_none())
        && let Some(own) = context.get("protocol")
    {
        for protocol in Protocol::ALL
            .iter()
            .filter(|protocol| *own != protocol.number())
        {
            let mut variant = context.clone();
            variant["protocol"] = protocol.number().into();
            variants.push(Some(variant));
        }
    }
    variants
}

impl Subject {
    fn of(input: &[u8]) -> Option<(&'static Self, &[u8])> {
        let (index, rest) = input.split_first_chunk()?;
        let index = usize::from(u16::from_le_bytes(*index));
        Some((&SUBJECTS[index % SUBJECTS.len()], rest))
    }

    /// Each subject, with the bytes that choose it.
    fn all() -> impl Iterator<Item = ([u8; 2], &'static Self)> {
        (0..).map(u16::to_le_bytes).zip(&*SUBJECTS)
    }

    /// The value of one of its vectors, after a few edits.
    fn edited_value(&self, dice: &mut Dice<'_>) -> Option<Value> {
        let mut value = match &dice.pick(&self.cases).test {
            Test::Valid {
                value: Some(value), ..
            }
            | Test::Unencodable { value }
            | Test::Compute { input: value, .. } => value.clone(),
            _ => return None,
        };
        (0..dice.below(4)).for_each(|_| edit(&mut value, dice));
        Some(value)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let context = self.context.as_ref().unwrap_or(&Value::Null);
        write!(f, "{} in context {context}", self.row.name())
    }
}

pub(super) fn decode(input: &[u8]) -> Tally {
    let Some((
        subject @ Subject {
            codec: Some(codec), ..
        },
        bytes,
    )) = Subject::of(input)
    else {
        return Tally::default();
    };
    let case = fmt::from_fn(|f| write!(f, "{subject}, hex {}", hex::encode(bytes)));
    let fields = codec.fields(bytes);
    assert!(
        fields
            .iter()
            .all(|field| bytes.get(field.range.clone()).is_some()),
        "{case}: {fields:?}"
    );

    views::check(
        subject.row.name(),
        Context::new(subject.context.as_ref()),
        bytes,
    );
    let decoded = codec.decode(bytes);
    let tally = is_accepted(&decoded).into();
    let value = match decoded {
        Ok(value) => value,
        Err(refusal) => {
            assert!(
                refusal.offset().is_some_and(|at| at <= bytes.len()),
                "{case}: {refusal}"
            );
            return tally;
        }
    };
    let read_back = |encoded: Result<Vec<u8>, _>| {
        let encoded = encoded.unwrap_or_else(|refusal| panic!("{case} does not encode: {refusal}"));
        assert_decodes_to(codec, &encoded, value.get(), &case);
        encoded
    };
    read_back(codec.reencode(bytes));
    if !subject.decode_only {
        // The fields come from the parser and the JSON from the iterators, so one that stopped
        // early would leave the rebuilt message short of fields.
        let rebuilt = codec.fields(&read_back(codec.encode(value.get())));
        let paths = |fields: Vec<Field>| Vec::from_iter(fields.into_iter().map(|field| field.path));
        if subject.row.name() != PROJECTED {
            assert_eq!(paths(fields), paths(rebuilt), "{case}");
        }
    }
    tally
}

pub(super) fn decode_seeds() -> Vec<Vec<u8>> {
    let seeds = Subject::all().flat_map(|(choice, subject)| {
        let own = subject
            .cases
            .iter()
            .filter(|case| case.context == subject.context);
        own.filter_map(move |case| Some([&choice, case.test.bytes()?].concat()))
    });
    seeds.collect()
}

pub(super) fn encode(input: &[u8]) -> Tally {
    let Some((subject, [mode, entropy @ ..])) = Subject::of(input) else {
        return Tally::default();
    };
    if let Some(codec) = subject.codec.as_ref().filter(|_| mode % 2 == 0) {
        return encode_value(subject, codec, || Source::Entropy(entropy));
    }
    let Some(value) = subject.edited_value(&mut Dice::new(entropy)) else {
        return Tally::default();
    };
    let json = value.to_string();
    let Some(codec) = &subject.codec else {
        return subject.row.compute(&json).is_ok().into();
    };
    let Ok(taken) = codec.normalize(&json) else {
        return false.into();
    };
    let taken = taken.get().parse().expect("a codec writes JSON");
    assert!(
        keeps_numbers(&value, &taken),
        "{subject} takes {value} for {taken}"
    );
    encode_value(subject, codec, || Source::Json(&json))
}

pub(super) fn encode_seeds() -> Vec<Vec<u8>> {
    let noise = super::noise().into_iter().cycle();
    let seeds = Subject::all().zip(noise).flat_map(|((choice, _), noise)| {
        [0, 1].map(|mode| [&choice[..], &[mode], &noise[..128]].concat())
    });
    seeds.collect()
}

fn encode_value<'s>(subject: &Subject, codec: &Codec, source: impl Fn() -> Source<'s>) -> Tally {
    const EARLIER: &[u8] = b"earlier packets";
    let Ok(value) = codec.json_of(source()) else {
        return Tally::default();
    };
    let case = format_args!("{subject}, value {value}");
    let mut out = EARLIER.to_vec();
    let written = codec.append(source(), &mut out);
    let bytes = out
        .strip_prefix(EARLIER)
        .unwrap_or_else(|| panic!("{case} overwrites the buffer"));
    match (&written, codec.size_of(source())) {
        (Ok(()), Ok(size)) => {
            assert_eq!(bytes.len(), size, "{case}");
            assert_decodes_to(codec, bytes, value.get(), &case);
        }
        (Err(refusal), Err(predicted)) => {
            assert_eq!(bytes, [0; 0], "{case} is refused, and written");
            assert_eq!(refusal.to_string(), predicted.to_string(), "{case}");
        }
        verdicts => panic!("{case} is written and measured as {verdicts:?}"),
    }
    is_accepted(&written).into()
}

pub(super) fn assert_decodes_to(codec: &Codec, bytes: &[u8], value: &str, case: &dyn fmt::Display) {
    match codec.decode(bytes) {
        Ok(again) => assert_eq!(again.get(), value, "{case}"),
        Err(refusal) => panic!("{case} encodes to {}: {refusal}", hex::encode(bytes)),
    }
}

/// Whether each number in `given` was `taken` for itself, or for the nearest float.
fn keeps_numbers(given: &Value, taken: &Value) -> bool {
    match (given, taken) {
        (Value::Array(given), Value::Array(taken)) => {
            given.len() == taken.len() && given.iter().zip(taken).all(|(a, b)| keeps_numbers(a, b))
        }
        (Value::Object(given), Value::Object(taken)) => given
            .iter()
            .all(|(key, a)| keeps_numbers(a, taken.get(key).unwrap_or(&Value::Null))),
        (Value::Number(given), Value::Number(taken)) if taken.is_f64() => {
            let (given, taken) = (given.as_f64().unwrap_or(0.0), taken.as_f64().unwrap_or(0.0));
            (given - taken).abs()
                <= (given.abs() * f64::from(f32::EPSILON)).max(f32::MIN_POSITIVE.into())
        }
        // A long, or the bits of -0.
        (Value::Number(given), Value::String(taken)) => {
            *taken == given.to_string() || taken.trim_end_matches('0') == "0x8"
        }
        (Value::Number(_), _) => given == taken,
        _ => true,
    }
}
