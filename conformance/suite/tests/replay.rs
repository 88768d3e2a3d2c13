//! The vectors and nothing else, for mutation testing (docs/mutation.md).
//!
//! Each mutant rebuilds this target, so it leaves out the runner, and stops at the first
//! case that fails.

use mobwire_suite::registry::{Context, Json, Refusal, Registry, Row};
use mobwire_vectors::{Case, Outcome, Test};
use serde_json::Value;

#[test]
fn every_case_passes() {
    for file in mobwire_vectors::files() {
        let row = Registry::built_in().find(file.kind, &file.subject).unwrap();
        for case in &file.cases {
            let verdict = passes(row, case, file.decode_only);
            assert!(
                matches!(verdict, Ok(true)),
                "{}/{}: {verdict:?}",
                file.subject,
                case.id
            );
        }
    }
}

fn passes(row: &Row, case: &Case, decode_only: bool) -> Result<bool, Refusal> {
    let context = Context::new(case.context.as_ref());
    let parse = |json: Json| json.get().parse::<Value>().unwrap();
    let decode = |bytes| row.bind(context)?.decode(bytes).map(parse);
    let encode = |value: &Value| row.bind(context)?.encode(&value.to_string());
    Ok(match &case.test {
        Test::Valid {
            bytes,
            value,
            canonical,
        } => {
            let decoded = decode(bytes)?;
            let value = value.as_ref().unwrap_or(&decoded);
            let spelt_right = |written| written == *bytes || Some(written) == *canonical;
            same(value, &decoded) && (decode_only || spelt_right(encode(value)?))
        }
        Test::Invalid { bytes } => decode(bytes).is_err(),
        Test::Either { bytes } => {
            let _ = decode(bytes);
            true
        }
        Test::Unencodable { value } => encode(value).is_err(),
        Test::Compute { input, value } => {
            let result = row.compute(&input.to_string());
            match value {
                Some(value) => same(value, &parse(result?)),
                None => true,
            }
        }
        Test::Replay { steps } => {
            let actions: Value = steps.iter().map(|step| step.action.clone()).collect();
            let outcomes = row.replay(context, &actions.to_string())?;
            let outcomes: Vec<Outcome> = serde_json::from_str(outcomes.get()).unwrap();
            steps.iter().zip(outcomes).all(|(step, actual)| {
                step.outcome.accepted == actual.accepted && same(&step.outcome.state, &actual.state)
            })
        }
    })
}

/// The runner compares through the library's types, but a mutant there would alter both sides.
fn same(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => {
            let has = |(key, value)| actual.get(key).is_some_and(|found| same(value, found));
            expected.len() == actual.len() && expected.iter().all(has)
        }
        (Value::Array(expected), Value::Array(actual)) => {
            expected.len() == actual.len() && expected.iter().zip(actual).all(|(a, b)| same(a, b))
        }
        // An f32 is written with the fewest digits that tell it from other f32s.
        (_, Value::Number(number)) if number.is_f64() => number.as_f64().is_some_and(|double| {
            let single = double as f32;
            [Some(double), Some(single.into())].contains(&expected.as_f64())
                || *expected == format!("{:#010x}", single.to_bits())
                || *expected == format!("{:#018x}", double.to_bits())
        }),
        _ => expected == actual,
    }
}
