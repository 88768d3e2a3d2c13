//! Telling the modern protocols apart, on whole connections that other programs wrote.

use mobwire_vectors::captures::LIFECYCLES;
use serde_json::{Value, json};

use super::traffic::{pcap, segments};
use super::{DIRECTIONS, inspect, lines};

/// Adds up `(line, count)` by state and name, as a record has them.
fn by_name<'a>(rows: impl Iterator<Item = (&'a Value, u64)>) -> Value {
    let mut counts = json!({});
    for (row, packets) in rows {
        let count = &mut counts[row["state"].as_str().unwrap()][row["name"].as_str().unwrap()];
        *count = (count.as_u64().unwrap_or(0) + packets).into();
    }
    counts
}

#[test]
fn every_lifecycle_is_quiet_and_has_its_counts_by_name() {
    for lifecycle in LIFECYCLES {
        let (found, summary) = (
            lines(lifecycle.pcap, &[]),
            inspect(lifecycle.pcap, &["--summary", "--json"]).json(),
        );
        assert_eq!(
            found.status, 0,
            "{}: {:?}",
            lifecycle.protocol, found.findings
        );
        for direction in DIRECTIONS {
            let recorded = &lifecycle.record()["packets"][direction];
            assert_eq!(
                &by_name(found.going(direction).into_iter().map(|line| (line, 1))),
                recorded
            );
            let rows = summary[direction]["by_packet"].as_array().unwrap().iter();
            assert_eq!(
                &by_name(rows.map(|row| (row, row["packets"].as_u64().unwrap()))),
                recorded
            );
        }
    }
}

#[test]
fn without_a_handshake_the_true_protocol_always_fits_and_nothing_is_misread() {
    for lifecycle in LIFECYCLES {
        let whole = lines(lifecycle.pcap, &["--direction", "clientbound"]).packets;
        let sent = segments(lifecycle.pcap)
            .into_iter()
            .filter(|segment| segment.to_client);
        let stream = Vec::from_iter(sent.flat_map(|segment| segment.payload));
        for first in [0, whole.len() / 3, whole.len() - 150] {
            let found = lines(&stream[super::number(&whole[first]["offset"])..], &[]);
            let verdict = found.notes.lines().rfind(|line| line.contains("Minecraft"));
            assert!(
                found.status == 0 && verdict.unwrap().contains(&lifecycle.protocol.to_string()),
                "{}: {}",
                lifecycle.protocol,
                found.notes
            );
            assert_eq!(found.packets.len(), whole.len() - first);
            for (line, truth) in found.packets.iter().zip(&whole[first..]) {
                for key in ["name", "value"] {
                    assert!(
                        line[key].is_null() || line[key] == truth[key],
                        "{line} {truth}"
                    );
                }
            }
            assert!(
                found
                    .packets
                    .iter()
                    .any(|line| line["name"] == "set_entity_data" && !line["value"].is_null())
            );
        }
    }
}

#[test]
fn neighbours_that_agree_are_all_named_until_a_packet_parts_them() {
    let update = [7, 0, 0x58, 7, 0, 0, 1, 0xff];
    let notes = lines(&update.repeat(20), &[]).notes;
    assert!(
        notes.contains("protocols 766 (1.20.6) and 767 (1.21.1) would all fit"),
        "{notes}"
    );

    // Only the later one has the packet 0x7b.
    let found = lines(&[&update.repeat(600)[..], &[3, 0, 0x7b, 0]].concat(), &[]);
    assert!(
        found
            .notes
            .ends_with("byte 4800 on, it is Minecraft 1.21.1 (protocol 767)\n"),
        "{}",
        found.notes
    );
    assert_eq!(found.assert_quiet().packets[600]["name"], "server_links");
}

#[test]
fn an_unknown_protocol_is_named_framed_and_counted() {
    // The number in the handshake: one past the newest, and one from before configuration.
    for (lifecycle, number) in [(&LIFECYCLES[14], 900_u16), (&LIFECYCLES[0], 754)] {
        let mut sent = segments(lifecycle.pcap);
        let handshake = sent
            .iter_mut()
            .find(|segment| !segment.payload.is_empty())
            .unwrap();
        handshake.payload[2..4].copy_from_slice(&[number as u8 | 0x80, (number >> 7) as u8]);
        let (known, found) = (lines(lifecycle.pcap, &[]), lines(&pcap(&sent), &[]));
        assert!(
            found
                .assert_quiet()
                .notes
                .contains(&format!("unknown version of Minecraft, protocol {number}"))
        );
        let frame =
            |line: &Value| ["direction", "offset", "length", "id"].map(|key| line[key].clone());
        assert!(
            found
                .packets
                .iter()
                .map(frame)
                .eq(known.packets.iter().map(frame))
        );
        let last = found.packets.last().unwrap();
        assert_eq!(
            json!([last["state"], last["name"], last["value"]]),
            json!(["unknown", null, null])
        );

        let summary = inspect(&pcap(&sent), &["--summary", "--json"]).json();
        assert_eq!(
            summary["clientbound"]["packets"],
            known.going("clientbound").len()
        );
        let overruled = lines(
            &pcap(&sent),
            &["--protocol", &lifecycle.protocol.to_string()],
        );
        assert!(overruled.packets[1..] == known.packets[1..]);
    }
}

#[test]
fn a_packet_is_found_by_the_games_name_and_by_mobwires() {
    for name in [
        "set_entity_data",
        "entity_data",
        "minecraft:set_entity_data",
    ] {
        let recorded = &LIFECYCLES[7].record()["packets"]["clientbound"]["play"]["set_entity_data"];
        assert_eq!(
            lines(LIFECYCLES[7].pcap, &["--packet", name]).packets.len(),
            *recorded
        );
    }
}
