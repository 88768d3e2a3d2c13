//! NBT as text in `decode` and `encode`.

use crate::support::mobwire;

const CHEST: &str = r#"{Items:[{id:"minecraft:egg",count:3}]}"#;
const CHEST_LINES: &str =
    "{\n  Items: [\n    {\n      id: \"minecraft:egg\",\n      count: 3\n    }\n  ]\n}\n";

/// What `decode` shows of what `encode` makes of `value`.
fn shown(codec: &str, context: &str, value: &str) -> String {
    let encoded = mobwire(&["encode", codec, "--context", context, value]);
    assert_eq!(encoded.status, 0, "{encoded:?}");
    mobwire(&["decode", codec, "--context", context, &encoded.stdout]).stdout
}

#[test]
fn snbt_stands_for_a_tag_under_the_root_of_its_place() {
    let chest = serde_json::to_string(CHEST).unwrap();
    let block =
        format!(r#"{{"position":{{"x":1,"y":2,"z":3}},"block_entity_type":1,"nbt":{chest}}}"#);
    let stacks = format!(r#"[{{"slot":0,"stack":{chest}}}]"#);
    let spec = r#"{"spec":{"slots":[0],"tanks":{},"animations":[]}}"#;
    for (codec, context, value, start) in [
        ("nbt/named", "{}", CHEST, "\"0a000009"),
        ("nbt/nameless", "{}", &chest, "\"0a09"),
        (
            "modern/block-entity-data",
            r#"{"protocol":763}"#,
            &block,
            "\"0a000009",
        ),
        (
            "modern/block-entity-data",
            r#"{"protocol":777}"#,
            &block,
            "\"0a09",
        ),
        ("enderfall/items", spec, &stacks, "\"0a000009"),
    ] {
        let shown = shown(codec, context, value);
        assert!(
            shown.contains(start) && shown.ends_with(CHEST_LINES),
            "{shown}"
        );
    }
}

#[test]
fn text_that_looks_like_snbt_stays_text() {
    let entries = r#"{"entity_id":1,"entries":[
        {"index":2,"type":"optional_text","value":{"nbt":"'Ada'"}},
        {"index":9,"type":"float","value":34},
        {"index":10,"type":"string","value":"{a:1}"}]}"#;
    let shown = shown("modern/entity-data", r#"{"protocol":777}"#, entries);
    assert!(
        shown.contains(r#""value": "{a:1}""#) && shown.contains("080003416461"),
        "{shown}"
    );
    assert!(
        shown.ends_with("\n\nentity_data.entries[0].value\n\"Ada\"\n"),
        "{shown}"
    );
}

#[test]
fn a_mistake_in_snbt_has_its_place() {
    let run = mobwire(&["encode", "nbt/named", "root: {a: 1 b: 2}"]);
    assert_eq!(run.status, 2);
    assert!(
        run.stderr.contains("bad SNBT: line 1, column 13"),
        "{run:?}"
    );
    // Nothing says which root a mod's payload wants.
    let payload = r#"{"channel":"a:b","data":"{a:1}"}"#;
    assert_eq!(
        mobwire(&["encode", "modern/custom-payload", payload]).status,
        1
    );
}
