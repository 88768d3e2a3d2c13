//! `mobwire conformance` on adapters that misbehave, written in `sh`.

mod choosing;
mod differential;
mod known;
mod reports;

use serde_json::{Value, json};

use crate::support::{Folder, Output};

/// Three cases of a codec that mobwire lacks: 01 is true, and 00 and 02 are invalid.
fn toy_suite() -> Folder {
    let cases = json!([
        {"id": "before", "hex": "00", "result": "invalid"},
        {"id": "odd", "about": "Two is no boolean.", "hex": "02", "result": "invalid"},
        {"id": "after", "hex": "01", "result": "valid", "value": {"on": true}},
    ]);
    suite("codec", "toy/flag", cases)
}

fn suite(kind: &str, subject: &str, cases: Value) -> Folder {
    let folder = Folder::new();
    folder.write(
        "v/cases.json",
        json!({kind: subject, "origin": "A test.", "cases": cases}).to_string(),
    );
    folder
}

/// Runs the suite on a correct adapter for it, which does `on_odd` for the middle case.
fn run_toy(folder: &Folder, on_odd: &str, options: &[&str]) -> Output {
    let script = format!(
        r#"echo >> starts
        while read -r line; do case $line in
          *'"02"'*) {on_odd};;
          *'"01"'*) echo '{{"value":{{"on":true}}}}';;
          *encode*) echo '{{"hex":"01"}}';;
          *) echo '{{"error":"no"}}';;
        esac; done"#
    );
    folder.write("adapter.sh", script);
    folder.run(
        &[
            &["conformance", "--vectors", "v"],
            options,
            &["--", "sh", "adapter.sh"],
        ]
        .concat(),
    )
}

const REFUSE: &str = r#"echo '{"error":"no"}'"#;
const ACCEPT: &str = r#"echo '{"value":1}'"#;

fn statuses(report: &Value) -> Vec<&str> {
    report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["status"].as_str().unwrap())
        .collect()
}

/// The report on one case, from an adapter with a fixed reply for decoding and one for the rest.
fn judge(kind: &str, subject: &str, case: Value, decoded: Value, other: Value) -> Value {
    let script =
        r#"while read -r line; do case $line in *decode*) echo "$1";; *) echo "$2";; esac; done"#;
    let (decoded, other) = (decoded.to_string(), other.to_string());
    let arguments = [
        "conformance",
        "--vectors",
        "v",
        "--json",
        "--",
        "sh",
        "-c",
        script,
        "sh",
        &decoded,
        &other,
    ];
    suite(kind, subject, json!([case])).run(&arguments).json()["cases"][0].take()
}

#[test]
fn one_process_serves_a_healthy_run() {
    let folder = toy_suite();
    let run = run_toy(
        &folder,
        &format!("head -c 300000 /dev/zero >&2; {REFUSE}"),
        &[],
    );
    assert!(
        run.status == 0 && run.stdout.contains("3 passed, 0 failed"),
        "{run:?}"
    );
    assert_eq!(folder.read("starts"), "\n");
}

#[test]
fn a_fault_fails_only_its_own_case() {
    for (on_odd, cause, detail) in [
        ("echo boom >&2; exit 3", "crash", "boom"),
        ("sleep 600 & exit 3", "crash", "exit status: 3"),
        ("exec >&-; sleep 600", "crash", "closed"),
        ("echo stuck >&2; sleep 600", "timeout", "stuck"),
        (&format!("echo debug; {REFUSE}"), "stray_output", "debug"),
        (
            &format!("{REFUSE}; sleep 0.01; echo late"),
            "stray_output",
            "late",
        ),
        (
            &format!("{REFUSE}; sleep 0.01; {REFUSE}"),
            "stray_output",
            "no",
        ),
        ("echo '{}'", "stray_output", "no `value`"),
        (r"printf '\377\n'", "stray_output", "not a JSON object"),
        ("cat /dev/zero", "stray_output", "more than 67108864 bytes"),
    ] {
        let limit = if cause == "timeout" { "2" } else { "60" };
        let run = run_toy(&toy_suite(), on_odd, &["--json", "--timeout", limit]);
        let report = run.json();
        assert_eq!(
            (run.status, statuses(&report)),
            (1, vec!["passed", "failed", "passed"]),
            "{on_odd}: {report}"
        );
        assert_eq!(report["cases"][1]["cause"], cause, "{on_odd}");
        assert!(
            report["cases"][1].to_string().contains(detail),
            "{on_odd}: {report}"
        );
    }
}

#[test]
fn an_adapter_that_never_reads_cannot_block_the_runner() {
    let folder = suite(
        "codec",
        "toy/blob",
        json!([{"id": "big", "hex": "00".repeat(1 << 20), "result": "either"}]),
    );
    let run = folder.run(&[
        "conformance",
        "--vectors",
        "v",
        "--json",
        "--timeout",
        "0.1",
        "--",
        "sleep",
        "600",
    ]);
    assert_eq!(run.json()["cases"][0]["cause"], "timeout");
}

#[test]
fn a_failure_shows_its_rule_and_how_to_repeat_it() {
    let run = run_toy(&toy_suite(), r#"printf '\033[2J' >&2; exit 1"#, &[]);
    for text in [
        "FAIL toy/flag/odd",
        "Two is no boolean. Must be refused.",
        r"\u001b[2J",
        "mobwire conformance --vectors v --filter toy/flag/odd -- sh adapter.sh",
    ] {
        assert!(run.stdout.contains(text), "{text}: {}", run.stdout);
    }
}

#[test]
fn values_are_compared_through_the_codecs_own_types() {
    let tracker = |value: Value| json!([{"slot": 0, "type": "float", "value": value}]);
    let difference = |expected: Value, actual: Value| {
        let case = json!({"id": "a", "hex": "00", "result": "valid", "value": tracker(expected)});
        judge(
            "codec",
            "beta/tracker",
            case,
            json!({"value": tracker(actual)}),
            json!({"hex": "00"}),
        )["difference"]
            .take()
    };
    assert_eq!(
        difference(json!(1.149999976158142), json!(1.15)),
        Value::Null
    );
    assert_eq!(difference(json!(1.15), json!("0x3f933333")), Value::Null);
    assert_eq!(
        difference(json!(0.0), json!(-0.0)),
        json!({"at": "value[0].value", "expected": "0.0", "actual": "\"0x80000000\""})
    );
    assert_eq!(difference(json!(1.0), json!(true))["actual"], "true");
}

#[test]
fn wrong_bytes_are_shown_at_the_first_that_differs() {
    let case = json!({"id": "a", "hex": "00027f", "canonical": "00017f", "result": "valid"});
    let encoded = |reply| {
        judge(
            "codec",
            "beta/tracker",
            case.clone(),
            json!({"value": 0}),
            reply,
        )
    };
    assert_eq!(encoded(json!({"hex": "00027F"}))["status"], "passed");
    assert_eq!(encoded(json!({"hex": "00017f"}))["status"], "passed");
    assert_eq!(encoded(json!({"skip": "no writer"}))["status"], "skipped");
    assert_eq!(encoded(json!({"error": "no"}))["cause"], "refused");
    let difference =
        json!({"at": "byte 1, in tracker[0].value", "expected": "00 [01] 7f", "actual": "00 [03]"});
    assert_eq!(encoded(json!({"hex": "0003"}))["difference"], difference);
}

#[test]
fn a_replay_is_checked_step_by_step() {
    let step =
        |accepted, state| json!({"do": {"add": 1}, "accepted": accepted, "state": {"sum": state}});
    let case = json!({"id": "a", "steps": [step(true, 1), step(false, 1)]});
    let at = |steps: Value| {
        judge(
            "machine",
            "toy/sum",
            case.clone(),
            Value::Null,
            json!({"steps": steps}),
        )["difference"]["at"]
            .take()
    };
    assert_eq!(at(json!([step(true, 1), step(false, 1)])), Value::Null);
    assert_eq!(
        at(json!([step(true, 1), step(true, 1)])),
        "steps[1].accepted"
    );
    assert_eq!(
        at(json!([step(true, 1), step(false, 2)])),
        "steps[1].state.sum"
    );
    assert_eq!(at(json!([step(true, 1)])), "the length of steps");
}

#[test]
fn nbt_is_compared_as_a_tree() {
    let (a, b) = ("0100016101", "020001620002");
    let message = |tag: &str| format!("000000000000000001{tag}");
    let value = |tag: &str| json!({"position": {"x": 0, "y": 0, "z": 0}, "block_entity_type": 1, "nbt": tag});
    let stored = &format!("0a{b}{a}00");
    let status = |subject: &str, decoded: &str, encoded: &str| {
        let case = json!({"id": "a", "context": {"protocol": 767}, "hex": message(stored), "result": "valid", "value": value(stored)});
        judge(
            "codec",
            subject,
            case,
            json!({"value": value(decoded)}),
            json!({"hex": message(encoded)}),
        )["status"]
            .take()
    };
    let (sorted, short) = (&format!("0a{a}{b}00"), &format!("0a{a}00"));
    assert_eq!(status("modern/block-entity-data", sorted, sorted), "passed");
    assert_eq!(status("modern/block-entity-data", short, sorted), "failed");
    assert_eq!(status("modern/block-entity-data", sorted, short), "failed");
    // A payload is other people's bytes, whatever they spell.
    assert_eq!(status("modern/custom-payload", stored, sorted), "failed");
}
