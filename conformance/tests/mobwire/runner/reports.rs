//! What a report says of the run as a whole.

use super::{ACCEPT, REFUSE, run_toy, toy_suite};
use crate::support::{Folder, mobwire};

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
fn every_report_names_what_it_tested() {
    let folder = toy_suite();
    let tested = "the adapter `sh adapter.sh`, on the vectors in v";
    assert!(
        run_toy(&folder, REFUSE, &["--junit", "r.xml"])
            .stdout
            .contains(tested)
    );
    assert!(folder.read("r.xml").contains(tested));
    assert_eq!(
        run_toy(&folder, REFUSE, &["--json"]).json()["tested"],
        tested
    );
    let run = mobwire(&["conformance", "--filter", "aerbunny/jump"]);
    assert!(
        run.stdout.contains("tested: the built-in codecs"),
        "{run:?}"
    );
}

#[test]
fn junit_has_a_failure_unless_the_status_is_zero() {
    let agrees = |folder: &Folder, status: i32| {
        let xml = folder.read("r.xml");
        assert_eq!(xml.contains("<failure"), status != 0, "{xml}");
        status
    };
    for (list, on_odd, options, status) in [
        ("", REFUSE, &[][..], 0),
        ("", ACCEPT, &[], 1),
        ("*/odd", ACCEPT, &[], 0),
        ("*/odd", ACCEPT, &["--filter", "*/odd"], 1),
        ("*/odd", REFUSE, &[], 1),
        ("*/gone", REFUSE, &[], 1),
        ("", r#"echo '{"skip":"no"}'"#, &["--filter", "*/odd"], 1),
        ("", REFUSE, &["--filter", "nothing"], 2),
        ("two words", REFUSE, &[], 2),
        ("", REFUSE, &["--write-known-failures", "list/below"], 2),
    ] {
        let folder = toy_suite();
        folder
            .write("list", list)
            .write("r.xml", "An earlier run's.");
        let flags = [&["--junit", "r.xml", "--known-failures", "list"], options].concat();
        assert_eq!(
            agrees(&folder, run_toy(&folder, on_odd, &flags).status),
            status,
            "{list}, {options:?}"
        );
    }
    for rest in [&["--vectors", "missing"][..], &["--", "./missing"], &["--"]] {
        let folder = Folder::new();
        let run = folder
            .write("r.xml", "An earlier run's.")
            .run(&[&["conformance", "--junit", "r.xml"], rest].concat());
        assert_eq!(agrees(&folder, run.status), 2, "{rest:?}");
    }
}

#[test]
fn a_reader_that_leaves_early_does_not_change_the_status() {
    let script = r#"{ sleep 0.2; "$MOBWIRE" conformance --vectors v; echo $? >&2; } | true"#;
    assert_eq!(toy_suite().shell(script).stderr, "1\n");
}
