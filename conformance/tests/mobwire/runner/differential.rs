//! The differential mode.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{REFUSE, run_toy, suite, toy_suite};
use crate::support::{Folder, Output, mobwire};

/// The built-in adapter, but for requests that match `pattern`, which get `reply`.
fn differential(folder: &Folder, codec: &str, pattern: &str, reply: &str) -> Output {
    let script = format!(
        r#"rm -f in out; mkfifo in out; "$MOBWIRE" adapter <in >out & exec 3>in 4<out
        while read -r line; do
          printf '%s\n' "$line" >&3; read -r reply <&4
          case $line$reply in {pattern}) echo '{reply}';; *) printf '%s\n' "$reply";; esac
        done"#
    );
    folder.write("adapter.sh", script);
    let filter = format!("{codec}/generated-*");
    folder.run(&[
        "conformance",
        "--differential",
        "300",
        "--filter",
        &filter,
        "--save",
        "found",
        "--json",
        "--",
        "sh",
        "adapter.sh",
    ])
}

#[test]
fn a_disagreement_is_shrunk_to_a_ready_vector() {
    let folder = Folder::new();
    let report = differential(
        &folder,
        "beta/tracker",
        r#"*decode*'"short"'*"#,
        r#"{"error":"no shorts"}"#,
    )
    .json();
    let found: Value = folder
        .read("found/beta/tracker-seed-1.json")
        .parse()
        .unwrap();
    let messages = Vec::from_iter(
        found["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| &case["hex"]),
    );
    assert_eq!(report["failed"], messages.len());
    assert_eq!(
        HashSet::<&&Value>::from_iter(&messages).len(),
        messages.len()
    );
    assert_eq!(found["cases"][0]["hex"], "2000007f");
    assert_eq!(
        found["cases"][0]["value"],
        json!([{"slot": 0, "type": "short", "value": 0}])
    );
    assert_eq!(folder.run(&["conformance", "--vectors", "found"]).status, 0);
    assert_eq!(
        folder
            .run(&[
                "conformance",
                "--vectors",
                "found",
                "--",
                "sh",
                "adapter.sh"
            ])
            .status,
        1
    );

    let failed = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .rfind(|case| case["status"] == "failed")
        .unwrap();
    let repeat: Vec<_> = failed["repeat"]
        .as_str()
        .unwrap()
        .split(' ')
        .skip(1)
        .collect();
    assert!(
        folder
            .run(&repeat)
            .stdout
            .contains(&failed["vector"].to_string())
    );
}

#[test]
fn leniency_is_a_fault_only_where_the_format_says_so() {
    // Bytes after a handshake are `either`; bytes after a tracker are `invalid`.
    let failed = |codec| {
        differential(&Folder::new(), codec, "*'left over'*", r#"{"value":null}"#).json()["failed"]
            .take()
    };
    assert_eq!(failed("osl/handshake"), 0);
    assert_ne!(failed("beta/tracker"), 0);
}

#[test]
fn the_built_in_codecs_agree_with_themselves_on_generated_messages() {
    let run = mobwire(&[
        "conformance",
        "--differential",
        "60",
        "--filter",
        "*/generated-*",
    ]);
    assert_eq!(run.status, 0, "{}", run.stdout);
}

#[test]
fn a_codec_that_mobwire_lacks_is_tried_for_crashes() {
    let folder = toy_suite();
    let run = run_toy(&folder, REFUSE, &["--differential", "20"]);
    assert!(
        run.stdout.contains("ok: 23 passed") && run.stdout.contains("cannot judge toy/flag"),
        "{run:?}"
    );

    let script = r#"while read -r line; do case $line in *'"hex":""'*) exit 3;; *) echo '{"error":"no"}';; esac; done"#;
    let flags = [
        "conformance",
        "--vectors",
        "v",
        "--differential",
        "100",
        "--filter",
        "*/generated-*",
        "--json",
    ];
    let report = folder
        .run(&[&flags[..], &["--", "sh", "-c", script]].concat())
        .json();
    let failed = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| case["status"] == "failed");
    let failed = Vec::from_iter(failed.map(|case| json!([case["cause"], case["vector"]["hex"]])));
    assert_eq!(failed, [json!(["crash", ""])]);
}

#[test]
fn one_either_case_does_not_leave_a_codecs_values_uncompared() {
    let (codec, floats) = ("modern/entity-data", r#"*decode*'"float"'*"#);
    let report = differential(&Folder::new(), codec, floats, r#"{"error":"no"}"#).json();
    assert_ne!(report["failed"], 0);
}

#[test]
fn a_generated_tag_with_a_repeated_key_is_either() {
    let case = json!({"id": "a", "context": {"protocol": 767}, "result": "valid",
        "hex": "0000000000000000010a0100016101010001610200"});
    let folder = suite("codec", "modern/block-entity-data", json!([case]));
    let script = r#"while read -r line; do case $line in
        *0a0100016101010001610200'"'*) echo >>refused; echo '{"error":"repeated"}';;
        *) echo '{"skip":"no"}';;
    esac; done"#;
    let flags = [
        "conformance",
        "--vectors",
        "v",
        "--differential",
        "100",
        "--filter",
        "*/generated-*",
    ];
    let run = folder.run(&[&flags[..], &["--", "sh", "-c", script]].concat());
    assert!(
        run.status == 0 && !folder.read("refused").is_empty(),
        "{run:?}"
    );
}
