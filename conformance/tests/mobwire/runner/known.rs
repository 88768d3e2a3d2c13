//! Known-failure lists: reading them, and writing them without loss.

use serde_json::json;

use super::{ACCEPT, REFUSE, run_toy, statuses, toy_suite};
use crate::support::Folder;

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
fn entries_that_a_run_did_not_judge_stay() {
    let list =
        "beta/tracker/slot-31-float # Mine.\r\n*/*-six-byte-*\r\nmy/own/case\r\n*/generated-*\r\n";
    let folder = toy_suite();
    run_toy(
        folder.write("list", list),
        REFUSE,
        &["--write-known-failures", "list"],
    );
    assert_eq!(folder.read("list"), list);

    // The subject is answered here, but not its embedded cases.
    let case = json!({"id": "none", "hex": "7f", "result": "valid"});
    folder.write(
        "w/t.json",
        json!({"codec": "beta/tracker", "origin": "A test.", "cases": [case]}).to_string(),
    );
    for choice in [
        ["--vectors", "w"],
        ["--filter", "aerbunny/jump"],
        ["--result", "unencodable"],
    ] {
        folder.run(
            &[
                &["conformance", "--write-known-failures", "list"],
                &choice[..],
            ]
            .concat(),
        );
        assert_eq!(folder.read("list"), list, "{choice:?}");
    }

    let skip = r#"echo '{"skip":"no"}'"#;
    run_toy(
        folder.write("list", "toy/flag/odd\n"),
        skip,
        &["--write-known-failures", "list"],
    );
    assert_eq!(folder.read("list"), "toy/flag/odd\n");
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let old = "aerbunny/jump/jumping\naerbunny/jump/empty\nmy/own/case\n";
    for flag in ["--write-known-failures", "--junit"] {
        let folder = Folder::new();
        let script = format!(
            r#"ulimit -f 0; trap '' XFSZ; "$MOBWIRE" conformance --filter aerbunny/jump {flag} old"#
        );
        let run = folder.write("old", old).shell(&script);
        assert!(run.status == 2 && run.stderr.contains("old: "), "{run:?}");
        assert_eq!(folder.read("old"), old);
        assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn no_list_is_written_for_an_adapter_that_answers_nothing() {
    for adapter in [
        "false",
        "echo usage",
        r#"while read -r _; do echo '{"skip":"no"}'; done"#,
    ] {
        let folder = toy_suite();
        let flags = [
            "conformance",
            "--vectors",
            "v",
            "--write-known-failures",
            "list",
        ];
        let run = folder
            .write("list", "toy/flag/gone\n")
            .run(&[&flags[..], &["--", "sh", "-c", adapter]].concat());
        assert!(
            run.status == 2 && run.stderr.contains("nothing was tested"),
            "{run:?}"
        );
        assert_eq!(folder.read("list"), "toy/flag/gone\n");
    }
}

#[test]
fn no_output_overwrites_an_input() {
    let folder = toy_suite();
    folder
        .write("list", "toy/flag/odd\n")
        .write("adapter.sh", "exit");
    folder.shell("ln -s list soft; ln list hard");
    let contents = || ["list", "v/cases.json", "adapter.sh"].map(|name| folder.read(name));
    let before = contents();
    for words in [
        "conformance --known-failures list --junit list",
        "conformance --known-failures list --junit ./v/../soft",
        "conformance --known-failures hard --junit list",
        "conformance --write-known-failures list --junit list",
        "conformance --write-known-failures new --junit ./new",
        "conformance --vectors v --junit v/cases.json",
        "conformance --vectors v/cases.json --write-known-failures v/cases.json",
        "conformance --junit adapter.sh -- sh adapter.sh",
        "check client --listen 0 --wait 0.01 --known-failures list --junit list",
    ] {
        let run = folder.run(&Vec::from_iter(words.split(' ')));
        assert!(
            run.status == 2 && run.stderr.contains("is also"),
            "{words}: {run:?}"
        );
        assert_eq!(contents(), before, "{words}");
    }
}
