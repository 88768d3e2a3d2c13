//! Inputs that are easy to misread, each with its relatives.

use mobwire::modern::frame::Encoder;
use mobwire_vectors::captures::{BETA_VANILLA, MODERN_767};
use serde_json::Value;

use super::traffic::{Turn, conversation, gzip, noise, pcap, segments};
use super::{Lines, inspect, lines};
use crate::support::Folder;

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/tests/mobwire/inspect/misread/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn read(name: &str) -> Lines {
    lines(&file(name), &[])
}

fn last(found: &Lines) -> &Value {
    found.assert_quiet().packets.last().unwrap()
}

/// A capture that lacks the TCP handshake.
fn late(turns: &[Turn]) -> Vec<u8> {
    pcap(&conversation([1, 2], turns)[2..])
}

const MOVE: [u8; 8] = [0x1f, 0, 0, 0, 77, 1, 0, 1];

#[test]
fn what_real_peers_take_is_quiet() {
    for name in [
        "small-compressed.pcap",
        "sync-flush.pcap",
        "neoforge-register.pcap",
        "long-handshake.pcap",
    ] {
        let (found, summary) = (
            read(name),
            inspect(&file(name), &["--summary", "--json"]).json(),
        );
        for direction in super::DIRECTIONS {
            let count = found.assert_quiet().going(direction).len();
            assert!(
                count > 1 && summary[direction]["packets"] == count,
                "{name}"
            );
        }
    }
}

#[test]
fn any_mods_aerbunny_is_known() {
    let shown = inspect(&file("aether-handler.pcap"), &[]);
    assert_eq!((shown.status, shown.stdout.contains("warning")), (0, false));
    assert!(
        shown.stdout.contains("aerbunny flags=[riding_player]"),
        "{shown:?}"
    );
}

#[test]
fn a_fault_soon_after_a_late_start_or_a_gap_is_not_stepped_over() {
    let found = read("late-start.pcap");
    assert_eq!(found.only("error", "slot 31")["offset"], 88);
    assert_eq!(found.packets.len(), 11);

    for (cut, whole, after) in [(0, 2, 40), (0, 10, 0), (3, 5, 40), (5, 10, 3)] {
        let stream = [&MOVE.repeat(whole)[cut..], &[0x99], &MOVE.repeat(after)].concat();
        let found = lines(&late(&[Turn::Server(&stream)]), &[]);
        assert_eq!(found.only("error", "0x99")["offset"], 8 * whole - cut);
    }

    let faulty = [&MOVE.repeat(3)[..], &[0x99], &MOVE.repeat(40)].concat();
    let mut sent = conversation(
        [1, 2],
        &[&MOVE.repeat(40)[..], &MOVE, &faulty].map(Turn::Server),
    );
    sent.remove(3);
    assert_eq!(lines(&pcap(&sent), &[]).findings[1]["offset"], 8 * 44);

    let update = [7, 0, 0x58, 7, 0, 0, 1, 0xff];
    let frames = [&update.repeat(10)[..], &[0xff; 5], &update.repeat(40)].concat();
    let found = lines(&late(&[Turn::Server(&frames)]), &[]);
    assert_eq!(found.only("error", "frame.length")["offset"], 80);
}

#[test]
fn the_one_mob_of_many_that_never_spawns_is_named() {
    let notes = read("unspawned.pcap").assert_quiet().notes.clone();
    assert!(notes.ends_with("never shows: 169\n"), "{notes}");
}

#[test]
fn a_proxy_header_is_noted_and_what_follows_is_read() {
    let found = read("proxy-protocol-v1.pcap");
    assert!(found.assert_quiet().notes.contains("HAProxy"));
    assert_eq!(found.packets[0]["name"], "intention");

    let binary = [&b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c"[..], &[1; 12]].concat();
    for header in [&binary[..], b"PROXY UNKNOWN\r\n"] {
        for capture in [BETA_VANILLA, MODERN_767] {
            let (start, rest) = header.split_at(5);
            let turns = [
                Turn::Client(start),
                Turn::Client(rest),
                Turn::Client(capture.serverbound),
                Turn::Server(capture.clientbound),
            ];
            for input in [
                pcap(&conversation([1, 2], &turns)),
                [header, capture.serverbound].concat(),
            ] {
                let found = lines(&input, &["--direction", "serverbound"]);
                assert!(found.notes.contains("HAProxy"));
                assert_eq!(found.packets[0]["offset"], header.len());
                assert_eq!(
                    found.packets.len(),
                    capture.record()["serverbound"]["packets"]
                );
            }
        }
    }
}

#[test]
fn a_legacy_ping_of_any_age_is_named() {
    let older = [&[0xfe][..], &[0xfe, 1]].map(|ping| {
        pcap(&conversation(
            [1, 2],
            &[Turn::Client(ping), Turn::Server(b"\xff\0\x01\0A")],
        ))
    });
    for input in [&file("legacy-ping.pcap"), &older[0], &older[1]] {
        assert!(
            lines(input, &[])
                .assert_quiet()
                .notes
                .contains("legacy server list ping")
        );
    }
}

#[test]
fn mods_that_mobwire_does_not_read_are_named() {
    read("stationapi-login.pcap").only("error", "StationAPI");
    read("stationapi-254.pcap").only("error", "StationAPI");
    assert_eq!(
        read("old-osl.pcap")
            .assert_quiet()
            .notes
            .matches("OSL 0.16.3 or older")
            .count(),
        1
    );

    let login = b"\x01\0\0\0\x07\0\x50"
        .iter()
        .copied()
        .chain(b"stationapi;".iter().flat_map(|&letter| [0, letter]));
    let login = Vec::from_iter(login);
    let opening = [
        Turn::Client(&BETA_VANILLA.serverbound[..51]),
        Turn::Server(&BETA_VANILLA.clientbound[..5]),
    ];
    let trickle = Vec::from_iter(opening.into_iter().chain(login.chunks(1).map(Turn::Server)));
    lines(&pcap(&conversation([1, 2], &trickle)), &[]).only("error", "StationAPI");
}

#[test]
fn a_login_may_open_with_a_cookie_request() {
    for flags in [
        &["--direction", "clientbound", "--protocol", "767"][..],
        &[],
    ] {
        let found = lines(&file("cookie-first.clientbound.bin"), flags);
        assert_eq!(
            (&found.packets[0]["name"], &last(&found)["name"]),
            (&"cookie_request".into(), &"set_entity_data".into())
        );
    }
}

#[test]
fn rarer_containers_and_links_are_read() {
    let timed = lines(&file("tsresol-pow2.pcapng"), &["--time"]);
    assert_eq!(last(&timed)["time"], 7.0);
    for name in ["obsolete-pb.pcapng", "pppoe.pcapng", "gz-zero-pad.pcapng"] {
        assert_eq!(
            read(name).assert_quiet().packets.len(),
            timed.packets.len(),
            "{name}"
        );
    }
}

#[test]
fn a_segment_in_fragments_is_joined() {
    let whole = pcap(&conversation([1, 2], &[Turn::Server(&MOVE.repeat(40))])[2..3]);
    let (head, record) = whole.split_at(24);
    let (ethernet, ip, tcp) = (&record[16..30], &record[30..50], &record[50..]);
    let fragment = |flags_and_offset: u16, data: &[u8]| {
        let (size, length) = (
            (34 + data.len() as u32).to_le_bytes(),
            (20 + data.len() as u16).to_be_bytes(),
        );
        [
            &[0; 8],
            &size[..],
            &size,
            ethernet,
            &ip[..2],
            &length,
            &[0, 1],
            &flags_and_offset.to_be_bytes(),
            &ip[8..],
            data,
        ]
        .concat()
    };
    let file = [
        head,
        &fragment(10, &tcp[80..]),
        &fragment(0x2000, &tcp[..80]),
    ]
    .concat();
    assert_eq!(lines(&file, &[]).assert_quiet().packets.len(), 40);
}

#[test]
fn what_is_no_capture_and_no_stream_is_refused_as_such() {
    let tar = [&b"notes.txt"[..], &[0; 2000]].concat();
    let others = [
        b"PK\x03\x04\x14\0".to_vec(),
        b"hello, world\n".to_vec(),
        "\u{feff}0a 01\r\n".into(),
        gzip(b"{}"),
        tar,
        vec![0; 5000],
    ];
    for input in others
        .into_iter()
        .chain((0..20).map(|seed| noise(seed, 3000)))
    {
        let refused = inspect(&input, &[]);
        assert!(
            refused.status == 2
                && refused.stdout.is_empty()
                && refused.stderr.contains("neither a capture nor a stream"),
            "{refused:?}"
        );
    }
    assert!(
        inspect(b"1d 00 00 00 07\r\n", &[])
            .stderr
            .contains("xxd -r -p")
    );
    assert_eq!(
        inspect(&noise(1, 3000), &["--direction", "clientbound"]).status,
        1
    );
}

#[test]
fn a_connection_that_is_identified_late_keeps_its_times() {
    let mut sent = conversation([3, 4], &[Turn::Server(&MOVE.repeat(3))])[2..3].to_vec();
    sent.extend(segments(BETA_VANILLA.pcap).into_iter().take(12));
    let found = lines(&pcap(&sent), &["--time"]);
    assert!(found.packets.last().unwrap()["time"].as_f64().unwrap() < 0.0);
}

#[cfg(unix)]
#[test]
fn an_error_counts_though_the_output_is_cut_short() {
    let bad_payload = b"\xfa\0\x0d\0o\0s\0l\0|\0h\0a\0n\0d\0s\0h\0a\0k\0e\0\x01\x01";
    let script = r#"{ "$MOBWIRE" inspect input; echo "status $?" >&2; } | head -n 5"#;
    let piped = Folder::new()
        .write("input", [&bad_payload[..], &MOVE.repeat(50_000)].concat())
        .shell(script);
    assert!(
        piped.stdout.contains("error:") && piped.stderr.ends_with("status 1\n"),
        "{piped:?}"
    );
}

/// The names of all its fields at once would take hundreds of megabytes.
#[cfg(target_os = "linux")]
#[test]
fn the_hex_view_of_a_large_frame_takes_little_memory() {
    let entries = [&[7][..], &[0, 0, 1].repeat(200_000), &[0xff]].concat();
    let mut frame = Vec::new();
    Encoder::new()
        .encode(0x58, &entries, Some(256), &mut frame)
        .unwrap();
    let script = r#"ulimit -v 150000; "$MOBWIRE" inspect input --hex --protocol 767 --direction clientbound | head -n 3"#;
    let shown = Folder::new().write("input", frame).shell(script);
    assert_eq!(shown.stdout.lines().count(), 3, "{shown:?}");
}

/// Uncompressed terrain repeats a few values, which can read as Beta's packets or as frames.
#[test]
fn a_pattern_in_terrain_is_not_taken_for_packets() {
    let beds = [0x11, 0, 0, 0, 1, 0, 0, 0, 0x11, 0, 0, 0, 0, 0, 0, 0].repeat(20);
    let terrain = [&noise(1, 50)[..], &beds, &[0x99], &noise(2, 3000)].concat();
    let updates = [6, 0x58, 7, 0, 0, 1, 0xff].repeat(500);
    let found = lines(
        &late(&[Turn::Server(&[&terrain[..], &updates].concat())]),
        &[],
    );
    assert!(
        found.assert_quiet().notes.contains("767"),
        "{}",
        found.notes
    );
    assert_eq!(inspect(&terrain, &[]).status, 2);
}
