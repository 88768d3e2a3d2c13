use boon::{Compiler, Schemas};
use mobwire_vectors::{SCHEMA, SOURCES};
use serde_json::{Value, json};

fn validator() -> impl Fn(&Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
    compiler
        .add_resource("urn:mobwire:vectors", SCHEMA.parse().unwrap())
        .unwrap();
    let schema = compiler
        .compile("urn:mobwire:vectors", &mut schemas)
        .unwrap();
    move |file| {
        schemas
            .validate(file, schema)
            .map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn every_file_follows_the_schema() {
    let validate = validator();
    for source in SOURCES {
        if let Err(error) = validate(&source.text.parse().unwrap()) {
            panic!("{}: {error}", source.path);
        }
    }
}

#[test]
fn the_schema_refuses_malformed_cases() {
    let validate = validator();
    let file = |kind: &str, case: Value| json!({kind: "a/b", "origin": "None.", "cases": [case]});
    assert_eq!(
        validate(&file(
            "codec",
            json!({"id": "a", "hex": "00", "result": "valid"})
        )),
        Ok(())
    );
    for (kind, case) in [
        ("codec", json!({"id": "a", "hex": "0", "result": "valid"})),
        ("codec", json!({"id": "a", "hex": "0A", "result": "valid"})),
        (
            "codec",
            json!({"id": "a b", "hex": "00", "result": "valid"}),
        ),
        ("codec", json!({"id": "a", "hex": "00", "result": "fine"})),
        (
            "codec",
            json!({"id": "a", "hex": "00", "result": "valid", "vaule": 1}),
        ),
        (
            "codec",
            json!({"id": "a", "hex": "00", "result": "invalid", "value": 1}),
        ),
        (
            "codec",
            json!({"id": "a", "hex": "00", "result": "unencodable", "value": 1}),
        ),
        (
            "codec",
            json!({"id": "a", "hex": "00", "result": "valid", "context": {"dialect": "other"}}),
        ),
        (
            "function",
            json!({"id": "a", "input": 1, "result": "valid"}),
        ),
        (
            "function",
            json!({"id": "a", "input": 1, "result": "invalid"}),
        ),
        (
            "machine",
            json!({"id": "a", "steps": [{"do": {}, "accepted": true}]}),
        ),
    ] {
        assert!(validate(&file(kind, case.clone())).is_err(), "{case}");
    }
}
