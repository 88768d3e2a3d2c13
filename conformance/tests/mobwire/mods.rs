//! Mod files, through the command. The bytes here were worked out from the format's page.

use serde_json::{Value, json};

use crate::support::{Folder, MOBWIRE, Output};

pub(crate) const SAMPLE: &str = include_str!("../../suite/tests/format-1.toml");
pub(crate) const AETHER: &str = include_str!("../../../docs/mods/aether.toml");

const ROAR: &str = r#"format = 1

[enum]
mood = ["calm", "angry", "asleep"]

[struct]
offer = ["price: varint in 1..=64", "stack: item_stack"]

[payload."mymod:roar"]
direction = "clientbound"
fields = ["entity: entity_id", "mood: mood", "pitch: optional<f32>", "offers: list<offer, 16>"]

[entity."mymod:moa"]
id = 200
slots = { 16 = "saddled: boolean", 17 = "wing: float_bits" }
"#;
const P767: &str = r#"--context={"protocol":767}"#;

fn run(file: impl AsRef<[u8]>, arguments: &[&str]) -> Output {
    let arguments = [&arguments[..1], &["--mod", "mod.toml"], &arguments[1..]].concat();
    Folder::new().write("mod.toml", file).run(&arguments)
}

fn with_fields(fields: &str) -> String {
    format!("format = 1\n[payload.'m:p']\ndirection = 'both'\nfields = [{fields}]\n")
}

#[test]
fn each_type_of_format_1_keeps_its_bytes_and_its_json() {
    let numbers = json!({
        "a": true, "b": -1, "c": 255, "d": -2, "e": 65534, "f": -3, "g": "-4", "h": 1.5, "i": "0x8000000000000000",
        "j": -1, "k": "300", "l": 7, "m": -1, "n": 300, "o": "asleep", "p": "angry", "q": ["saddle", "bit_7"], "r": ["chest"],
    });
    let words = json!({
        "a": "é", "b": "", "c": "A", "d": "\0", "e": "01", "f": "0203", "g": "a:b", "h": "00".repeat(15) + "01", "i": "beef",
    });
    let game = json!({
        "a": "0a00", "b": "00", "c": {"nbt": "08000141"}, "d": "00", "e": "96013f800000",
        "f": [{"price": 64, "stack": "01010100c80100"}],
    });
    let shapes = json!({
        "mood": "angry", "gear": ["armour"], "count": 1, "loud": false, "target": 9, "colour": null, "pitch": null,
        "near": false, "far": null, "a": [5], "c": [1, 2, 3], "d": [[true], []],
        "b": [["k", {"type": "guard", "value": {"at": {"x": 1, "y": 3, "z": 2}, "radius": 4}}], ["", {"type": "sit", "value": null}]],
    });
    for (codec, hex, value) in [
        (
            "numbers",
            "01 ff ff fffe fffe fffffffd fffffffffffffffc 3fc00000 8000000000000000 ffffffff0f ac02 07 ffffffff 012c 02 01 81 04",
            numbers,
        ),
        (
            "words",
            "02c3a9 00 00010041 0002c080 0101 00020203 03613a62 00000000000000000000000000000001 beef",
            words,
        ),
        (
            "game",
            "0a00 00 0108000141 0100 96013f800000 01 40 01010100c80100",
            game,
        ),
        (
            "shapes",
            "01 02 01 00 09 00 00 0000000105 02 016b 05 0000004000002003 04 00 00 000100020003 02 0101 00",
            shapes,
        ),
        (
            "main",
            "03 01 07",
            json!({"message": {"type": "order", "value": {"type": "follow", "value": 7}}}),
        ),
        ("ping", "", json!({})),
    ] {
        let codec = &format!("sample/{codec}");
        assert_eq!(
            run(SAMPLE, &["decode", codec, P767, "--json", hex]).json(),
            value,
            "{codec}"
        );
        let encoded = run(SAMPLE, &["encode", codec, P767, &value.to_string()]);
        assert_eq!(encoded.stdout.trim(), hex.replace(' ', ""), "{encoded:?}");
    }
}

#[test]
fn a_refusal_names_the_field() {
    let roar =
        |offer| json!({"entity": 1, "mood": "calm", "pitch": null, "offers": [offer]}).to_string();
    for (command, input, status, words) in [
        (
            "decode",
            "07 03 00 00".into(),
            1,
            "roar.mood at byte 1: found 3, expected 0 to 2",
        ),
        (
            "decode",
            "07 00 00 01 41 00".into(),
            1,
            "roar.offers[0].price at byte 4",
        ),
        ("decode", "07 00 00 00 00".into(), 1, "1 byte left over"),
        (
            "encode",
            roar(json!({"price": 0, "stack": "00"})),
            1,
            "roar.offers[0].price",
        ),
        (
            "encode",
            roar(json!({"price": 1, "stack": "0000"})),
            1,
            "stack: at byte 1",
        ),
        ("encode", roar(json!({"price": 1})), 1, "stack: missing"),
        (
            "encode",
            roar(json!({"prise": 1})),
            1,
            "the nearest is `price`",
        ),
    ] {
        let output = run(ROAR, &[command, "mymod/roar", P767, &input]);
        assert!(
            output.status == status && output.stderr.contains(words),
            "{output:?}"
        );
    }
    for (codec, words) in [
        ("mymod/roar", "needs `protocol`"),
        ("mymod/raor", "the nearest is `mymod/roar`"),
    ] {
        let output = run(ROAR, &["decode", codec, "07000000"]);
        assert!(
            output.status == 2 && output.stderr.contains(words),
            "{output:?}"
        );
    }
}

#[test]
fn a_mistake_has_its_line_and_its_cause() {
    let edited = |from: &str, to: &str| ROAR.replace(from, to);
    let doubling =
        String::from_iter((0..30).map(|n| format!("s{n} = ['a: s{0}', 'b: s{0}']\n", n + 1)));
    let chain = String::from_iter((0..9000).map(|n| format!("s{n} = ['a: s{}']\n", n + 1)));
    for (file, line, words) in [
        (
            edited("format = 1", "format = 2\nnew = 1"),
            1,
            "format 2 is newer",
        ),
        (edited("format = 1", ""), 1, "starts with `format = 1`"),
        (
            edited("[struct]", "[structs]"),
            6,
            "the nearest is `struct`",
        ),
        (edited("[struct]", "[struct"), 6, "`]`"),
        (
            edited("varint", "VarInt"),
            7,
            "unknown type `VarInt`; the nearest is `varint`",
        ),
        (edited("1..=64", "64..=1"), 7, "must ascend"),
        (edited("1..=64", "1..64"), 7, "cannot read"),
        (edited("item_stack", "list<offer>"), 7, "holds itself"),
        (
            edited("clientbound", "client"),
            10,
            "the nearest is `clientbound`",
        ),
        (
            edited("list<offer,", "\", \"x: list<offer,"),
            11,
            "ends too early",
        ),
        (edited("<offer", "<ofer"), 11, "the nearest is `offer`"),
        (edited("16>", "2000000000>"), 11, "from 0 to 8388608"),
        (edited("pitch", "mood"), 11, "comes twice"),
        (edited("optional<f32>", "rest"), 11, "no field can follow"),
        (
            edited("optional<f32>", "optional<optional<f32>>"),
            11,
            "two values",
        ),
        (
            edited("optional<f32>", "f32 if mood == angri"),
            11,
            "the nearest is `angry`",
        ),
        (
            edited("optional<f32>", "f32 if offers"),
            11,
            "unknown earlier field",
        ),
        (
            edited("\"price: varint in 1..=64\", \"stack: item_stack\"", ""),
            11,
            "a byte or more",
        ),
        (edited("mymod:roar", "roar"), 9, "no name like"),
        (edited("mymod:roar", "beta:tracker"), 9, "defined twice"),
        (edited("boolean", "bool"), 15, "the nearest is `boolean`"),
        (edited("17 =", "255 ="), 15, "from 0 to 254"),
        (edited("float_bits", "short"), 13, "no version"),
        (
            with_fields(&format!("'a: {}u8'", "list<".repeat(100_000))),
            4,
            "nested more than 32",
        ),
        (
            with_fields("'a: array<array<u8, 1000>, 1000>'"),
            4,
            "more than 1024 parts",
        ),
        (
            format!("format = 1\n[struct]\n{doubling}s30 = []"),
            23,
            "more than 1024 parts",
        ),
        (
            format!("format = 1\n[struct]\n{}", chain.replace(": ", ": u8 as ")),
            35,
            "nested more than 32",
        ),
        (edited("asleep", &"z".repeat(129)), 4, "at most 128 bytes"),
        (
            format!("format = 1\n[struct]\n{chain}"),
            35,
            "nested more than 32",
        ),
        (
            "format = 1\n[serializer.'m:s']\nid = 3\nfields = []".into(),
            3,
            "the game's own",
        ),
    ] {
        let Output { status, stderr, .. } = run(&file, &["adapter"]);
        let has_line = stderr.contains(&format!("mod.toml: line {line}: "));
        assert!(
            status == 2 && has_line && stderr.contains(words),
            "{words}: {stderr}"
        );
    }
}

#[test]
fn a_file_may_be_saved_in_any_usual_way() {
    let windows = format!(
        "\u{feff}{}",
        ROAR.replace('\n', "\r\n")
            .replace("list<offer, 16>", " list < offer,16 > ")
    );
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for file in [windows.into_bytes(), wide] {
        let value = run(file, &["decode", "mymod/roar", P767, "--json", "07010000"]).json();
        assert_eq!(
            value,
            json!({"entity": 7, "mood": "angry", "pitch": null, "offers": []})
        );
    }
}

#[test]
fn machines_keep_their_state_through_a_refusal() {
    let replay = |file: &str, machine: &str, context: Value, messages: &[&str]| {
        let steps = Vec::from_iter(messages.iter().map(|hex| json!({"receive": hex})));
        let request =
            json!({"op": "replay", "machine": machine, "context": context, "steps": steps});
        let reply = Folder::new()
            .write("m", file)
            .feed(&["adapter", "--mod", "m"], request.to_string().as_bytes());
        reply.json()["steps"].clone()
    };
    let step = |accepted, state: &Value| json!({"accepted": accepted, "state": state});
    let (modern, roar) = (
        json!({"protocol": 767}),
        json!({"entity": 7, "mood": "calm", "pitch": null, "offers": []}),
    );
    let steps = replay(
        ROAR,
        "mymod/roar-replica",
        modern.clone(),
        &["07", "07000000", "08010001"],
    );
    assert_eq!(
        steps,
        json!([
            step(false, &Value::Null),
            step(true, &roar),
            step(false, &roar)
        ])
    );

    let (saddled, both) = (
        json!({"saddled": true, "wing": null}),
        json!({"saddled": true, "wing": 1.0}),
    );
    let steps = replay(
        ROAR,
        "mymod/moa",
        modern,
        &["07100801ff", "0710080011033f800000ff", "071101808080fc03ff"],
    );
    assert_eq!(
        steps,
        json!([
            step(true, &saddled),
            step(false, &saddled),
            step(true, &both)
        ])
    );

    let moa = json!({"state": ["saddled", "on_ground"], "colour": 2, "jumps_left": null});
    let steps = replay(
        AETHER,
        "aether/Moa",
        json!({}),
        &["0000100951000000027f", "100011017f"],
    );
    assert_eq!(steps, json!([step(true, &moa), step(false, &moa)]));
}

#[test]
fn a_mods_data_is_sized_in_the_games_packets_to_a_depth() {
    let data = run(
        SAMPLE,
        &[
            "decode",
            "modern/entity-data",
            P767,
            "--json",
            "07 14 8002 0141 00 000005 ff",
        ],
    )
    .json();
    assert_eq!(
        data["entries"][0]["value"],
        json!({"serializer": 256, "bytes": "014100"})
    );
    assert_eq!(data["entries"][1]["value"], 5);

    let stack = |hex: &str| {
        run(
            SAMPLE,
            &["decode", "modern/item-stack", P767, "--json", hex],
        )
    };
    assert_eq!(
        stack("01010101c80100c801").json()["added"],
        json!([{"type": 200, "data": "00"}])
    );
    assert_eq!(stack(&("01010100c801".repeat(5000) + "00")).status, 1);
}

#[test]
fn the_cases_are_the_same_on_every_run_and_hold_through_an_adapter() {
    let folder = Folder::new();
    folder
        .write("sample.toml", SAMPLE)
        .write("aether.toml", AETHER);
    let conformance = |more: &[&str]| {
        folder.run(
            &[
                &["conformance", "--mod=sample.toml", "--mod=aether.toml"],
                more,
            ]
            .concat(),
        )
    };
    let names = conformance(&["--list"]).stdout;
    let unique = std::collections::BTreeSet::from_iter(names.lines());
    assert_eq!(unique.len(), names.lines().count());
    for name in [
        "sample/game/p763-f.1.price.above-range",
        "sample/words-replica/b.pairs-past-limit",
        "aether/Moa/colour.wrong-type",
    ] {
        assert!(unique.contains(name), "{name}");
    }
    // A second export would refuse to replace a file that differs.
    (0..2).for_each(|_| assert_eq!(conformance(&["--export", "out"]).status, 0));
    let adapter = [
        "--",
        MOBWIRE,
        "adapter",
        "--mod=sample.toml",
        "--mod=aether.toml",
    ];
    let report = conformance(
        &[
            &["--vectors=out", "--differential=20", "--json"],
            &adapter[..],
        ]
        .concat(),
    )
    .json();
    assert_eq!(
        (&report["success"], &report["skipped"]),
        (&json!(true), &json!(0))
    );
    assert!(report["passed"].as_u64().unwrap() > unique.len() as u64);
}

#[test]
fn a_failure_can_be_repeated_and_the_file_is_never_overwritten() {
    let folder = Folder::new();
    folder
        .write("file", with_fields("'a: u8 in 1..=9'"))
        .write("lax", with_fields("'a: u8'"));
    let output = folder.run(&[
        "conformance",
        "--mod",
        "file",
        "--",
        MOBWIRE,
        "adapter",
        "--mod",
        "lax",
    ]);
    let repeat = "mobwire conformance --mod file --filter m/p/a.above-range --";
    assert!(
        output.status == 1 && output.stdout.contains(repeat),
        "{output:?}"
    );
    assert_eq!(
        folder
            .run(&["conformance", "--mod", "file", "--junit", "file"])
            .status,
        2
    );
}
