use std::collections::HashSet;

use mobwire_vectors::{SOURCES, Test, VectorFile, captures, files};
use serde_json::{Value, json};

fn parse(case: Value) -> Result<VectorFile, String> {
    let file =
        json!({"codec": "a/b", "origin": "None.", "context": {"protocol": 763}, "cases": [case]});
    file.to_string()
        .parse::<VectorFile>()
        .map_err(|error| error.to_string())
}

#[test]
fn names_are_unique_across_files() {
    let mut names = HashSet::new();
    // This file repeats six ids of beta/packet.json, in another dialect.
    let sources = SOURCES.iter().zip(files());
    for (_, file) in sources.filter(|(source, _)| source.path != "retroapi/dialect-packets.json") {
        for case in &file.cases {
            assert!(
                names.insert((&file.subject, &case.id)),
                "{}/{} is there twice",
                file.subject,
                case.id
            );
        }
    }
    assert!(names.len() > 1000);
}

#[test]
fn a_written_file_reads_back_the_same() {
    for file in files() {
        assert_eq!(file.to_string().parse().as_ref(), Ok(file));
    }
}

#[test]
fn null_is_a_value() {
    let test = |case| parse(case).unwrap().cases.remove(0).test;
    let valid = |value| Test::Valid {
        bytes: vec![0xab],
        value,
        canonical: None,
    };
    assert_eq!(
        test(json!({"id": "a", "hex": "AB", "result": "valid", "value": null})),
        valid(Some(Value::Null))
    );
    assert_eq!(
        test(json!({"id": "a", "hex": "ab", "result": "valid", "note": "Another tool's."})),
        valid(None)
    );
}

#[test]
fn a_context_of_its_own_replaces_the_default_whole() {
    let context = |case| parse(case).unwrap().cases.remove(0).context.unwrap();
    assert_eq!(
        context(json!({"id": "a", "hex": "", "result": "invalid"})),
        json!({"protocol": 763})
    );
    assert_eq!(
        context(json!({"id": "a", "hex": "", "result": "invalid", "context": {}})),
        json!({})
    );
}

#[test]
fn errors_name_the_case_or_the_line() {
    for (case, message) in [
        (
            json!({"id": "a", "result": "valid"}),
            "case \"a\": `hex` is missing",
        ),
        (
            json!({"id": "a", "result": "unencodable"}),
            "case \"a\": `value` is missing",
        ),
        (
            json!({"id": "a", "hex": "", "result": "valid", "vaule": 1}),
            "is `value` meant?",
        ),
        (
            json!({"id": "a", "hex": "0", "result": "valid"}),
            "at line 1",
        ),
    ] {
        let error = parse(case).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn captures_have_their_recorded_lengths() {
    for capture in captures::ALL {
        assert_eq!(
            capture.record()["clientbound"]["bytes"],
            capture.clientbound.len()
        );
        assert_eq!(
            capture.record()["serverbound"]["bytes"],
            capture.serverbound.len()
        );
    }
}
