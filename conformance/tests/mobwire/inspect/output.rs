//! The shapes of the output, the filters, and cutting out a case.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use mobwire_vectors::captures::{BETA_RETROAPI, BETA_VANILLA, MODERN_767};
use serde_json::json;

use super::{inspect, lines};
use crate::support::{Folder, MOBWIRE};

const TELEPORT: &[u8] = &[
    0x22, 0, 0, 0, 7, 0, 0, 0, 48, 0, 0, 8, 0, 0xff, 0xff, 0xff, 0xf0, 64, 0xe0,
];

#[test]
fn a_line_of_json_has_the_contracts_keys() {
    let found = lines(BETA_RETROAPI.pcap, &["--channel", "entity_spawn_mob"]);
    let [line] = &found.packets[..] else {
        panic!("{:?}", found.packets)
    };
    let head = ["direction", "offset", "length", "id"].map(|key| line[key].clone());
    assert_eq!(json!(head), json!(["clientbound", 1064, 108, 250]));
    assert_eq!(line["value"]["channel"], "retroapi|entity_spawn_mob");
    assert_eq!(line["payload"]["codec"], "retroapi/spawn-mob");
    assert_eq!(
        line["payload"]["value"]["entity_id"],
        BETA_RETROAPI.record()["aerbunny_entity_id"]
    );
}

#[test]
fn a_readable_line_has_blocks_and_degrees() {
    let expected =
        "       0 S→C entity_teleport entity_id=7 x=1.5 y=64 z=-0.5 yaw=90° pitch=-45°\n";
    assert_eq!(inspect(TELEPORT, &[]).stdout, expected);
}

#[test]
fn the_hex_view_names_a_payloads_fields_at_their_offsets() {
    let text = inspect(
        BETA_RETROAPI.pcap,
        &["--hex", "--channel", "entity_spawn_mob"],
    )
    .stdout;
    let line = text
        .lines()
        .find(|line| line.ends_with("spawn_mob.entity_id"))
        .unwrap();
    let words: Vec<_> = line.split_whitespace().collect();
    assert_eq!(words[1..3], ["d2", "09"]);
    assert_eq!(
        BETA_RETROAPI.clientbound[words[0].parse().unwrap()..][..2],
        [0xd2, 0x09]
    );
}

#[test]
fn text_from_the_wire_stays_text() {
    let text = "\x1b[2J\n\u{9b}\u{7f}\u{202e}";
    let units: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let string = [&[0, units.len() as u8 / 2], &units[..]].concat();
    let stream = [
        &BETA_VANILLA.clientbound[..21],
        &[0x03],
        &string,
        &[0xfa],
        &string,
        &[0, 1, 0],
    ]
    .concat();
    for flags in [&[][..], &["--hex"], &["--json"], &["--cut", "21"]] {
        let output = inspect(&stream, flags);
        let printed = output.stdout + &output.stderr;
        assert!(printed.contains("[2J\\n"), "{printed}");
        assert!(
            !printed.contains(['\x1b', '\u{9b}', '\u{7f}', '\u{202e}']),
            "{printed:?}"
        );
    }
    assert_eq!(lines(&stream, &[]).packets[2]["value"]["message"], text);
}

#[test]
fn filters_by_direction_packet_channel_and_entity() {
    let count = |flags: &[&str]| lines(BETA_RETROAPI.pcap, flags).packets.len();
    assert_eq!(count(&["--direction", "Serverbound"]), 561);
    assert_eq!(
        count(&["--packet", "Entity-Move, 0x20,33"]),
        215 + 322 + 393
    );
    assert_eq!(count(&["--packet", "250", "--direction", "clientbound"]), 4);
    assert_eq!(count(&["--channel", "osl:handshake"]), 2);
    assert_eq!(count(&["--channel", "OSL|handshake,example_mod"]), 2 + 60);
    assert_eq!(
        count(&[
            "--entity",
            "1234",
            "--packet",
            "custom_payload,attach_entity"
        ]),
        3
    );
    assert_eq!(count(&["--connection", "1"]), 2567 + 561);
    assert_eq!(
        lines(MODERN_767.pcap, &["--packet", "entity_data"])
            .packets
            .len(),
        147
    );
    assert!(
        inspect(BETA_RETROAPI.pcap, &["--summary", "--packet", "chat"])
            .stdout
            .contains("clientbound: 24 packets")
    );
}

#[test]
fn wrong_usage_is_status_2() {
    for flags in [
        ["--packet", "entity_mvoe"],
        ["--protocol", "762"],
        ["--dialect", "x"],
        ["--connection", "2"],
        ["--cut", "1"],
    ] {
        assert_eq!(inspect(BETA_RETROAPI.pcap, &flags).status, 2, "{flags:?}");
    }
}

#[test]
fn a_cut_packet_is_a_vector_file_that_the_suite_passes() {
    let bad_id = [TELEPORT, &[0x99, 1, 2]].concat();
    for (input, flags, codec, result) in [
        (
            BETA_RETROAPI.pcap,
            &["--cut", "1064"][..],
            "beta/packet",
            "valid",
        ),
        (
            BETA_RETROAPI.pcap,
            &["--cut", "1064", "--payload"],
            "retroapi/spawn-mob",
            "valid",
        ),
        (
            MODERN_767.pcap,
            &["--cut", "23695"],
            "modern/entity-data",
            "valid",
        ),
        (&bad_id, &["--cut", "19"], "beta/packet", "invalid"),
    ] {
        let cut = inspect(input, flags);
        assert_eq!(
            (&cut.json()["codec"], &cut.json()["cases"][0]["result"]),
            (&codec.into(), &result.into())
        );
        let suite = Folder::new().write("cases/cut.json", cut.stdout).run(&[
            "conformance",
            "--vectors",
            "cases",
        ]);
        assert_eq!(suite.status, 0, "{suite:?}");
    }
}

#[test]
fn colour_where_it_is_wanted_and_a_quiet_end_on_a_closed_pipe() {
    let folder = Folder::new();
    folder.write("input", BETA_VANILLA.pcap);
    let mut child = Command::new(MOBWIRE)
        .args(["inspect", "input"])
        .current_dir(folder.0.path())
        .env_remove("NO_COLOR")
        .env("CLICOLOR_FORCE", "1")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert!(first.unwrap().unwrap().contains("\x1b[1mhandshake_request"));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .lines()
            .all(|line| line.contains("note:"))
    );
}

#[cfg(unix)]
#[test]
fn a_page_is_its_owners_alone_and_never_replaces_the_input() {
    let folder = crate::support::Folder::new();
    folder
        .write("input", [0x1d, 0, 0, 0, 7])
        .write("page", "an old one");
    let written = folder.shell("$MOBWIRE inspect input --html page && ls -l page");
    assert!(written.stdout.starts_with("-rw-------"), "{written:?}");
    assert!(folder.read("page").contains("destroy_entity entity_id=7"));
    for input in ["input", "<input"] {
        let refused = folder.shell(&format!("$MOBWIRE inspect --html ./input {input}"));
        assert!(
            refused.status == 2 && refused.stderr.contains("also an input"),
            "{refused:?}"
        );
    }
}
