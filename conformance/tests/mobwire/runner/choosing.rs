//! Which cases run, and on what.

use super::{REFUSE, run_toy, toy_suite};
use crate::support::{Folder, mobwire};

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

#[test]
fn a_run_that_would_not_test_what_was_asked_is_wrong_usage() {
    for (arguments, cause) in [
        (&["--"][..], "no adapter follows"),
        (&["--", ""], "cannot start"),
        (
            &["--filter", "aerbunny/jump", "--filter", "beta/trakcer"],
            "beta/trakcer",
        ),
        (
            &[
                "--filter",
                "aerbunny/jump",
                "--filter",
                "beta/trakcer",
                "--list",
            ],
            "beta/trakcer",
        ),
        (
            &["--filter", "beta/trakcer", "--export", "out"],
            "beta/trakcer",
        ),
        (&["--filter", ""], "matches nothing"),
        (
            &["--filter", "aerbunny", "--exclude", "aerbunny"],
            "no case",
        ),
        (
            &["--filter", "beta/angle", "--differential", "9"],
            "nothing to generate",
        ),
    ] {
        let run = mobwire(&[&["conformance"], arguments].concat());
        assert!(
            run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause),
            "{arguments:?}: {run:?}"
        );
    }
}

#[test]
fn cases_can_be_chosen_by_result() {
    let listed = |results| run_toy(&toy_suite(), REFUSE, &["--list", "--result", results]).stdout;
    assert_eq!(listed("valid"), "toy/flag/after\n");
    assert_eq!(listed("Invalid,either"), "toy/flag/before\ntoy/flag/odd\n");

    let generated = [
        "--differential",
        "40",
        "--filter",
        "beta/tracker/generated-*",
        "--result",
        "valid",
        "--json",
    ];
    let passed = mobwire(&[&["conformance"], &generated[..]].concat()).json()["passed"].take();
    assert!((1..40).contains(&passed.as_u64().unwrap()), "{passed}");
}

#[test]
fn only_vector_files_matter_in_a_folder() {
    let folder = toy_suite();
    folder
        .write("v/notes.txt", "{")
        .write("v/.hidden.json", "{");
    folder.shell(
        "ln -s nowhere v/latest; ln -s nowhere v/.#cases.json; ln -s . v/up; mkfifo v/pipe.json",
    );
    let run = run_toy(&folder, REFUSE, &[]);
    assert!(
        run.status == 0 && run.stdout.contains("3 passed"),
        "{run:?}"
    );

    // A folder's name hides no cases.
    folder.write("v/captures/more.json", folder.read("v/cases.json"));
    assert!(run_toy(&folder, REFUSE, &[]).stdout.contains("6 passed"));

    folder.shell("ln -s nowhere v/lost.json");
    let run = run_toy(&folder, REFUSE, &[]);
    assert!(
        run.status == 2 && run.stderr.contains("lost.json"),
        "{run:?}"
    );
}
