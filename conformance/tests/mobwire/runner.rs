//! `mobwire conformance` on adapters that misbehave, written in `sh`.

use serde_json::{Value, json};

use crate::support::{Folder, Output, mobwire};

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
fn a_run_in_which_nothing_passed_is_no_success() {
    let run = toy_suite().run(&["conformance", "--vectors", "v"]);
    assert!(
        run.status == 1
            && run
                .stdout
                .contains("3 skipped: mobwire has no codec toy/flag"),
        "{run:?}"
    );
    assert_eq!(mobwire(&["conformance", "--filter", "nothing"]).status, 1);
}

#[test]
fn what_cannot_be_read_or_started_is_wrong_usage() {
    let folder = toy_suite();
    folder
        .write("bad/x.json", "{\n\"cases\": [,]}")
        .write("list", "toy/flag/odd because");
    for (arguments, cause) in [
        (&["--vectors", "missing"][..], "missing"),
        (&["--vectors", "bad"], "x.json: expected value at line 2"),
        (&["--known-failures", "missing"], "missing"),
        (&["--known-failures", "list"], "line 1"),
        (&["--filter", "["], "--filter"),
        (&["--", "./missing"], "cannot start"),
    ] {
        let run = folder.run(&[&["conformance"], arguments].concat());
        assert!(
            run.status == 2 && run.stderr.contains(cause),
            "{arguments:?}: {run:?}"
        );
    }
}

#[test]
fn the_known_failure_list_must_be_current() {
    let run = |list: &str, on_odd, filter| {
        let run = run_toy(
            toy_suite().write("list", list),
            on_odd,
            &["--known-failures", "list", "--json", "--filter", filter],
        );
        (run.status, run.json())
    };
    let (status, report) = run("\u{feff}# Takes\r\n# two.\r\n  toy/*/o?d \r\n", ACCEPT, "*");
    assert_eq!(
        (status, statuses(&report)),
        (0, vec!["passed", "known_failure", "passed"])
    );
    assert_eq!(report["cases"][1]["reason"], "Takes two.");

    let (status, report) = run("toy/flag/odd", REFUSE, "*");
    assert_eq!(
        (status, statuses(&report)),
        (1, vec!["passed", "unexpected_pass", "passed"])
    );
    let (status, report) = run("\ntoy/flag/gone # Renamed.", REFUSE, "*");
    assert_eq!(
        (status, &report["stale_entries"]),
        (1, &json!([{"line": 2, "pattern": "toy/flag/gone"}]))
    );
    assert_eq!(run("toy/flag/generated-1-7", REFUSE, "*").0, 0);
    assert_eq!(run("toy/*", ACCEPT, "*/after").0, 0);
    assert_eq!(run("toy/flag/od", ACCEPT, "*").1["failed"], 1);
}

#[test]
fn writing_the_list_keeps_its_reasons() {
    let folder = toy_suite();
    folder.write("list", "# Ours.\ntoy/flag/gone\ntoy/flag/after\n");
    run_toy(&folder, ACCEPT, &["--write-known-failures", "list"]);
    assert_eq!(
        folder.read("list"),
        "# Ours.\ntoy/flag/odd  # expected a refusal, but decoded it to 1\n"
    );
    assert_eq!(
        run_toy(&folder, ACCEPT, &["--known-failures", "list"]).status,
        0
    );

    folder.write("list", "*/odd # Mine.\n");
    run_toy(&folder, ACCEPT, &["--write-known-failures", "list"]);
    assert_eq!(folder.read("list"), "*/odd # Mine.\n");
}

#[test]
fn junit_keeps_an_adapters_output_as_text() {
    let folder = toy_suite();
    run_toy(
        &folder,
        r"printf '<a>&\001\n'",
        &["--junit", "out/report.xml"],
    );
    let xml = folder.read("out/report.xml");
    assert!(
        xml.contains(r#"tests="3""#) && xml.contains(r#"failures="1""#),
        "{xml}"
    );
    assert!(xml.contains(r"&lt;a&gt;&amp;\u0001"), "{xml}");
}

#[test]
fn exported_cases_are_the_listed_ones() {
    let folder = Folder::new();
    let filter = [
        "conformance",
        "--filter",
        "aerbunny/jump",
        "--filter",
        "beta/tracker/slot-*",
        "--exclude",
        "*/empty",
    ];
    let listed = folder.run(&[&filter[..], &["--list"]].concat()).stdout;
    assert!(
        listed.contains("aerbunny/jump/jumping\n")
            && listed.contains("/slot-31-float\n")
            && !listed.contains("/empty\n")
    );
    assert_eq!(
        folder
            .run(&[&filter[..], &["--export", "out"]].concat())
            .status,
        0
    );
    assert_eq!(
        folder
            .run(&["conformance", "--vectors", "out", "--list"])
            .stdout,
        listed
    );

    let before = folder.read("out/aerbunny/jump.json");
    assert_eq!(folder.run(&["conformance", "--export", "out"]).status, 2);
    assert_eq!(folder.read("out/aerbunny/jump.json"), before);
}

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
    assert_eq!(report["failed"], 3);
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
    assert_eq!(failed("beta/tracker"), 3);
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
