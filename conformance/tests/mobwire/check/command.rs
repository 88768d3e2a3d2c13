//! Reports, exit statuses, the manual and the examples.

use std::net::TcpListener;

use super::server::{Trait, check, serve};
use super::{check_client, limits, with_status};
use crate::running::{self, Running};
use crate::support::{Folder, mobwire};

const MANUAL: &str = include_str!("../../../../docs/live-checks.md");

#[test]
fn the_example_server_passes_every_rule() {
    let (_server, address) = running::server();
    let output = mobwire(&[&["check", "server", &address, "--json"], &limits("")[..]].concat());
    assert_eq!(output.status, 0, "{output:?}");
    assert_eq!(with_status(&output, "skipped"), [""; 0], "{output:?}");
}

#[test]
fn the_example_client_passes_every_rule() {
    // The example may have to be built first.
    let arguments = [&limits("")[..], &["--json", "--wait", "3600"]].concat();
    let output = check_client(&arguments, |address| Running::start("client", &[address]));
    assert_eq!(output.status, 0, "{output:?}");
    assert_eq!(with_status(&output, "skipped"), [""; 0], "{output:?}");
}

#[test]
fn the_manual_has_every_rule_and_no_other() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/mods/aether.toml");
    let list = |side| mobwire(&["check", side, "--list", "--mod", file]).stdout;
    let rules = list("server") + &list("client");
    let row = |line: &str| {
        let (id, sentence) = line.split_once(' ').unwrap();
        format!("| `{id}` | {} |", sentence.trim())
    };
    let is_row = |line: &&str| line.starts_with("| `server/") || line.starts_with("| `client/");
    let documented: Vec<_> = MANUAL.lines().filter(is_row).collect();
    assert_eq!(documented, rules.lines().map(row).collect::<Vec<_>>());
}

#[test]
fn a_failure_shows_expected_beside_actual_and_how_to_repeat_it() {
    let folder = Folder::new();
    serve(Trait::FeetFirst, |address| {
        let command = format!("check server {address} --watch 0.05 --filter server/login/stance");
        let arguments: Vec<_> = command.split(' ').chain(["--junit", "out.xml"]).collect();
        let output = folder.run(&arguments);
        let explanation = format!(
            "\
FAIL server/login/stance
  rule     Its player_position_look has the eyes before the feet.
  problem  the client takes the first height for its eyes
  at       byte 34 of the vanilla client's connection, player_position_look
  expected the eyes, then the feet 1.62 lower
  actual   64, then 65.62
  repeat   mobwire {command}
"
        );
        assert!(output.stdout.contains(&explanation), "{}", output.stdout);
        assert_eq!(output.status, 1);
        let junit = folder.read("out.xml");
        assert!(
            junit.contains(r#"name="mobwire check" tests="1" failures="1""#),
            "{junit}"
        );

        folder.write("known.txt", "server/login/stance # Feet first.\n");
        let output = folder.run(&[&arguments[..], &["--known-failures", "known.txt"]].concat());
        assert!(
            output
                .stdout
                .starts_with("known server/login/stance  Feet first."),
            "{output:?}"
        );
    });
}

#[test]
fn a_run_in_which_nothing_passed_is_no_success() {
    let output = check(
        Trait::WithoutOsl,
        &["--watch", "0.05", "--filter", "*/retroapi"],
    );
    assert_eq!(output.status, 1);
    assert!(output.stdout.contains("Nothing passed"), "{output:?}");
}

#[test]
fn a_peer_that_is_not_there_is_an_error_of_usage() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    for (arguments, status, message) in [
        // Nothing can listen on port 0.
        (
            &["server", "127.0.0.1:0"][..],
            2,
            "cannot connect to 127.0.0.1:0",
        ),
        (&["server", "127.0.0.1:port"], 2, "invalid port"),
        (&["server"], 2, "<ADDRESS>"),
        (
            &["server", "0", "--filter", "nothing"],
            2,
            "matches nothing",
        ),
        (&["client", "--listen", &taken], 2, "cannot listen on"),
        (
            &["client", "--listen", "0", "--wait", "0.01"],
            2,
            "none came within 0.01 s",
        ),
    ] {
        let output = mobwire(&[&["check"], arguments].concat());
        assert_eq!((output.status, &*output.stdout), (status, ""), "{output:?}");
        assert!(output.stderr.contains(message), "{output:?}");
    }
}
