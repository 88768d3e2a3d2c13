//! `mobwire check`, against peers that each have one fault, and against the examples.

mod client;
mod command;
mod modern;
mod server;
mod wire;

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::thread;

use crate::support::{MOBWIRE, Output, mobwire};

/// A peer's fault, the one rule that must fail for it, and words that its report must hold.
type Case<Fault> = (Fault, &'static str, &'static str);

/// The time limit is short only where a rule is to run into it.
fn limits(report: &str) -> [&'static str; 4] {
    let timeout = if report == TIMES_OUT { "2" } else { "60" };
    ["--watch", "0.05", "--timeout", timeout]
}

const TIMES_OUT: &str = "none within 2 s";

/// The ids of the rules with `status`.
fn with_status(output: &Output, status: &str) -> Vec<String> {
    let report = output.json();
    let cases = report["cases"].as_array().unwrap().iter();
    let cases = cases.filter(|case| case["status"] == status);
    cases
        .map(|it| it["name"].as_str().unwrap().into())
        .collect()
}

/// Those of `server`, `server/modern` or `client`.
fn ids(group: &str) -> BTreeSet<String> {
    let side = group.split('/').next().unwrap();
    let list = mobwire(&["check", side, "--list"]).stdout;
    let ids = list.lines().map(|line| line.split(' ').next().unwrap());
    ids.filter(|id| id.contains("/modern/") == group.ends_with("/modern"))
        .map(String::from)
        .collect()
}

/// Every fault fails its rule and no other, and every rule has a fault. The runs mostly wait, so
/// they go side by side.
fn each_fault_fails_its_rule<Fault: Copy + Sync + std::fmt::Debug>(
    side: &str,
    cases: &[Case<Fault>],
    check: fn(Fault, &[&str]) -> Output,
) {
    thread::scope(|scope| {
        for case in cases {
            scope.spawn(move || {
                let &(fault, rule, words) = case;
                let output = check(fault, &[&limits(words)[..], &["--json"]].concat());
                let failed = with_status(&output, "failed");
                assert_eq!(failed, [format!("{side}/{rule}")], "{fault:?}: {output:?}");
                assert!(output.stdout.contains(words), "{fault:?}: {output:?}");
                assert_eq!(output.status, 1);
            });
        }
    });
    let covered = cases.iter().map(|(_, rule, _)| format!("{side}/{rule}"));
    assert_eq!(covered.collect::<BTreeSet<_>>(), ids(side));
}

/// Each peer passes, with so many rules skipped and these words among the reasons.
fn each_passes<Peer: Copy + Sync + std::fmt::Debug>(
    cases: &[(Peer, usize, &str)],
    check: fn(Peer, &[&str]) -> Output,
) {
    thread::scope(|scope| {
        for case in cases {
            scope.spawn(move || {
                let &(peer, skipped, reason) = case;
                let output = check(peer, &[&limits("")[..], &["--json"]].concat());
                let outcome = (output.status, with_status(&output, "skipped").len());
                assert_eq!(outcome, (0, skipped), "{peer:?}: {output:?}");
                assert!(output.stdout.contains(reason), "{peer:?}: {output:?}");
            });
        }
    });
}

/// Runs `check client` on a free port, and `connect` with its address. Its result outlives the run.
fn check_client<T>(arguments: &[&str], connect: impl FnOnce(&str) -> T) -> Output {
    let mut checker = Command::new(MOBWIRE)
        .args(["check", "client", "--listen", "0"])
        .args(arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stderr = String::new();
    let mut diagnostics = BufReader::new(checker.stderr.take().unwrap());
    diagnostics.read_line(&mut stderr).unwrap();
    let _client = connect(stderr.trim().strip_prefix("listening on ").unwrap());
    let output = checker.wait_with_output().unwrap();
    Output {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr,
    }
}

/// How many of the chosen rules pass under a mod file, and which fail.
fn with_mod(
    file: &str,
    filter: &str,
    check: impl FnOnce(&[&str]) -> Output,
) -> (usize, Vec<String>) {
    let folder = crate::support::Folder::new();
    let path = folder.write("mod.toml", file).0.path().join("mod.toml");
    let own = [
        "--json",
        "--filter",
        filter,
        "--mod",
        path.to_str().unwrap(),
    ];
    let output = check(&[&limits("")[..], &own].concat());
    (
        with_status(&output, "passed").len(),
        with_status(&output, "failed"),
    )
}
