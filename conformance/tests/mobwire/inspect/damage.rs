//! Captures that lack their start, their end or something in between, and streams with faults.

use mobwire_inspect::invariant::INSPECT;
use mobwire_vectors::captures::{ALL as CAPTURES, BETA_RETROAPI, BETA_VANILLA};
use serde_json::Value;

use super::traffic::{self, Container, Form, Segment, Turn, conversation, gzip, interleave, pcap};
use super::{DIRECTIONS, Lines, inspect, lines, number};
use crate::support::Output;

/// What a packet is, whatever its place.
fn contents(packets: &[&Value]) -> Vec<Value> {
    let content = |packet: &&Value| {
        ["id", "length", "value"]
            .map(|key| packet[key].clone())
            .into()
    };
    packets.iter().map(content).collect()
}

/// The packets of `whole` that lie entirely in `range` of the stream.
fn within<'a>(whole: &'a Lines, direction: &str, range: std::ops::Range<usize>) -> Vec<&'a Value> {
    let mut packets = whole.going(direction);
    packets.retain(|packet| {
        let offset = number(&packet["offset"]);
        offset >= range.start && offset + number(&packet["length"]) <= range.end
    });
    packets
}

fn bytes_sent(segments: &[Segment], direction: &str) -> usize {
    let sent = segments
        .iter()
        .filter(|segment| segment.to_client == (direction == "clientbound"));
    sent.map(|segment| segment.payload.len()).sum()
}

#[test]
fn a_capture_that_starts_mid_connection_is_quiet_and_has_every_whole_packet() {
    for capture in &CAPTURES {
        let (whole, segments) = (lines(capture.pcap, &[]), traffic::segments(capture.pcap));
        for tenths in [2, 5, 7] {
            let (lost, kept) = segments.split_at(segments.len() * tenths / 10);
            let late = lines(&pcap(kept), &[]);
            for direction in DIRECTIONS {
                let expected = within(&whole, direction, bytes_sent(lost, direction)..usize::MAX);
                let found = late.assert_quiet().going(direction);
                assert!(
                    contents(&found) == contents(&expected),
                    "{} {tenths} {direction}: {} for {}\n{}",
                    capture.name,
                    found.len(),
                    expected.len(),
                    late.notes
                );
            }
        }
    }
}

#[test]
fn a_start_inside_a_packet_invents_nothing() {
    for capture in [BETA_VANILLA, BETA_RETROAPI] {
        let whole = lines(capture.clientbound, &[]);
        for start in (3..capture.clientbound.len() - 30_000).step_by(capture.clientbound.len() / 12)
        {
            let range = start..start + 30_000;
            let segments =
                conversation([1, 2], &[Turn::Server(&capture.clientbound[range.clone()])]);
            let found = lines(&pcap(&segments[2..segments.len() - 2]), &[]);
            let expected = within(&whole, "clientbound", range);
            assert!(
                contents(&found.going("clientbound")) == contents(&expected),
                "{} {start}: {}",
                capture.name,
                found.notes
            );
        }
    }
}

#[test]
fn a_rider_is_not_taken_for_a_server() {
    // Its positions and payloads parse in both directions.
    let segments = conversation([1, 2], &[Turn::Client(&BETA_RETROAPI.serverbound[8275..])]);
    let found = lines(&pcap(&segments[2..]), &[]);
    assert!(found.assert_quiet().going("serverbound").len() > 50);
}

#[test]
fn thousands_of_connections_that_never_close_are_all_counted() {
    let open = |port| {
        let mut segments =
            conversation([port, 1], &[Turn::Server(&BETA_VANILLA.clientbound[..43])]);
        segments.truncate(3);
        segments
    };
    let summary = inspect(
        &pcap(&(2..5002).flat_map(open).collect::<Vec<_>>()),
        &["--summary"],
    );
    assert!(
        summary.stdout.contains("clientbound: 20000 packets"),
        "{}",
        summary.stdout
    );
}

#[test]
fn a_gap_is_reported_and_reading_goes_on_behind_it() {
    for capture in &CAPTURES {
        let (whole, mut segments) = (lines(capture.pcap, &[]), traffic::segments(capture.pcap));
        let index = (segments.len() / 2..)
            .find(|&index| segments[index].to_client && !segments[index].payload.is_empty())
            .unwrap();
        let (start, length) = (
            bytes_sent(&segments[..index], "clientbound"),
            segments.remove(index).payload.len(),
        );

        let found = lines(&pcap(&segments), &[]);
        let gap = found.only("error", &format!("gap: {length} bytes"));
        assert_eq!(
            (&gap["direction"], &gap["offset"]),
            (&"clientbound".into(), &start.into())
        );
        let expected = [0..start, start + length..usize::MAX]
            .map(|range| within(&whole, "clientbound", range));
        assert!(
            found.going("clientbound") == expected.concat(),
            "{}: {}",
            capture.name,
            found.notes
        );
        assert!(found.going("serverbound") == whole.going("serverbound"));
    }
}

#[test]
fn a_gap_at_the_very_end_is_reported() {
    let mut segments = traffic::segments(BETA_RETROAPI.pcap);
    segments.remove(
        segments
            .iter()
            .rposition(|segment| !segment.payload.is_empty())
            .unwrap(),
    );
    lines(&pcap(&segments), &[]).only("error", "gap");
}

#[test]
fn waiting_for_a_missing_segment_ends_with_the_window() {
    let teleports = [0x22, 0, 0, 0, 7, 0, 0, 0, 1, 0, 0, 8, 0, 0, 0, 0, 3, 0, 0].repeat(500_000);
    let mut segments = conversation([1, 2], &[Turn::Server(&teleports)]);
    let late = segments.remove(10);
    let summary = |distance: usize| {
        let mut segments = segments.clone();
        segments.insert(10 + distance / 1460, late.clone());
        inspect(&pcap(&segments), &["--summary"])
    };
    assert!(
        summary(7_000_000)
            .stdout
            .contains("500000 packets, 9500000 bytes")
    );
    assert!(summary(8_400_000).stderr.contains("gap: 1460 bytes"));
}

#[test]
fn a_short_snapshot_length_is_named() {
    let form = Form {
        snapshot_length: Some(200),
        ..Form::default()
    };
    let found = lines(&form.write(&traffic::segments(BETA_RETROAPI.pcap)), &[]);
    assert!(
        found.findings[0]["message"]
            .as_str()
            .unwrap()
            .contains("snapshot length")
    );
    assert_eq!(found.status, 1);
}

#[test]
fn a_capture_cut_short_keeps_its_packets_and_warns() {
    for capture in &CAPTURES {
        let whole = lines(capture.pcap, &[]);
        let pcapng = Form {
            container: Container::Pcapng,
            ..Form::default()
        }
        .write(&traffic::segments(capture.pcap));
        for file in [capture.pcap.to_vec(), gzip(&pcapng), pcapng] {
            let found = lines(&file[..file.len() * 2 / 3], &[]);
            assert!(found.packets.len() > 100);
            assert!(
                whole
                    .going("clientbound")
                    .starts_with(&found.going("clientbound"))
            );
            assert!(!found.findings.is_empty());
            for finding in &found.findings {
                assert!(
                    finding["message"].as_str().unwrap().contains("cut short"),
                    "{finding}"
                );
            }
            assert_eq!(found.status, 0);
        }
    }
}

#[test]
fn a_record_of_absurd_length_is_an_error() {
    let mut file = BETA_RETROAPI.pcap.to_vec();
    file.extend([[0; 8], [0x7f; 8]].concat());
    let found = lines(&file, &[]);
    found.only(
        "error",
        &format!("damaged: byte {}", BETA_RETROAPI.pcap.len()),
    );
    assert_eq!(found.packets.len(), 2567 + 561);
}

#[test]
fn an_unknown_link_type_is_named() {
    let mut file = BETA_RETROAPI.pcap.to_vec();
    file[20] = 127;
    lines(&file, &[]).only("error", "link type 127");
}

#[test]
fn unreadable_input_is_status_2() {
    assert_eq!(
        crate::support::mobwire(&["inspect", "no-such-file"]).status,
        2
    );
    assert_eq!(crate::support::mobwire(&["inspect", "."]).status, 2);
    let zstd = inspect(&[0x28, 0xb5, 0x2f, 0xfd, 0, 0], &[]);
    assert_eq!((zstd.status, zstd.stderr.contains("zstd")), (2, true));
}

#[test]
fn a_bad_id_is_reported_with_the_packets_before_it() {
    let whole = lines(BETA_VANILLA.clientbound, &[]);
    let offset = number(&whole.packets[3000]["offset"]);
    let mut stream = BETA_VANILLA.clientbound.to_vec();
    stream[offset] = 0x99;

    let found = lines(&stream, &[]);
    assert!(found.packets == whole.packets[..3000]);
    let fault = found.only("error", "unknown clientbound packet id 153 (0x99)");
    assert_eq!(fault["offset"], offset);
    assert_eq!(fault["before"][4]["offset"], whole.packets[2999]["offset"]);
    assert_eq!(
        fault["before"][4]["packet"],
        whole.packets[2999]["value"]["packet"]
    );

    let summary = inspect(&stream, &["--summary"]);
    assert_eq!(summary.status, 1);
    assert!(
        summary.stdout.contains("3000 packets") && summary.stderr.contains(&offset.to_string())
    );
}

#[test]
fn a_fault_names_its_field_with_what_was_found_and_expected() {
    let stream = [0x1d, 0, 0, 0, 7, 0x28, 0, 0, 0, 7, 0x91, 0, 65];
    let found = lines(&stream, &["--direction", "clientbound"]);
    let fault = found.only("error", "at byte 11: 65 UTF-16 units, limit 64");
    assert_eq!(
        (&fault["offset"], &fault["field"]),
        (&5.into(), &"entity_metadata.metadata[0].value".into())
    );
}

#[test]
fn a_raw_stream_that_ends_inside_a_packet_is_an_error() {
    let found = lines(&[0x1d, 0, 0, 0, 7, 0x1f, 0, 0], &[]);
    assert_eq!(found.only("error", "entity_move")["offset"], 5);
    assert_eq!(found.packets.len(), 1);
}

#[test]
fn a_wrong_dialect_gets_a_hint() {
    for (capture, wrong, right) in [
        (BETA_RETROAPI, "vanilla", "retroapi"),
        (BETA_RETROAPI, "retroapi-0.3.5", "retroapi"),
        (BETA_VANILLA, "RetroAPI", "vanilla"),
    ] {
        let found = lines(capture.clientbound, &["--dialect", wrong]);
        assert!(
            found.notes.contains(&format!("looks like {right}:")),
            "{}",
            found.notes
        );
        // The older layout takes each empty third table for two keep-alives, and goes on.
        if wrong != "retroapi-0.3.5" {
            found.only("error", &format!("try --dialect {right}"));
        }
    }
}

#[test]
fn the_older_chunk_layout_is_recognised() {
    let whole = lines(BETA_RETROAPI.clientbound, &[]);
    let older = whole.packets.iter().flat_map(|packet| {
        let third_table = if packet["id"] == 0x33 { 2 } else { 0 };
        &BETA_RETROAPI.clientbound[number(&packet["offset"])..]
            [..number(&packet["length"]) - third_table]
    });
    let found = lines(&older.copied().collect::<Vec<_>>(), &[]);
    assert_eq!(found.assert_quiet().packets.len(), whole.packets.len());
    assert!(
        found.notes.contains("dialect retroapi-0.3.5"),
        "{}",
        found.notes
    );
}

#[test]
fn real_keep_alives_do_not_pass_for_retroapi() {
    let whole = lines(BETA_VANILLA.clientbound, &[]);
    let mut stream = Vec::new();
    for (index, packet) in whole.packets.iter().enumerate() {
        stream.extend(
            &BETA_VANILLA.clientbound[number(&packet["offset"])..][..number(&packet["length"])],
        );
        stream.extend((index % 3 == 2).then_some(0));
    }
    let found = lines(&stream, &[]);
    assert_eq!(
        found.assert_quiet().packets.len(),
        whole.packets.len() * 4 / 3
    );
}

#[test]
fn damaged_files_give_lines_of_json_and_no_panic() {
    let (mut random, mut packets) = (fastrand::Rng::with_seed(11), 0);
    for capture in &CAPTURES {
        let segments = &traffic::segments(capture.pcap)[..40];
        let pcapng = Form {
            container: Container::Pcapng,
            ..Form::default()
        }
        .write(segments);
        for file in [
            &pcap(segments),
            &pcapng,
            capture.clientbound,
            capture.serverbound,
        ] {
            for _ in 0..12 {
                let mut damaged = file[..random.usize(1..file.len().min(6000))].to_vec();
                for _ in 0..random.usize(1..6) {
                    let index = random.usize(..damaged.len());
                    damaged[index] = random.u8(..);
                }
                packets += (INSPECT.check)(&damaged).accepted;
            }
        }
    }
    assert!(packets > 1000);
}

#[test]
fn a_connection_of_a_few_packets_is_read() {
    let two = [[0x1d, 0, 0, 0, 7], [0x1d, 0, 0, 0, 8]].concat();
    let late = |bytes| pcap(&conversation([1, 2], &[Turn::Server(bytes)])[2..]);
    assert_eq!(lines(&late(&two), &[]).assert_quiet().packets.len(), 2);
    let one = lines(&late(&two[..5]), &["--protocol", "14"]);
    assert_eq!(one.assert_quiet().packets.len(), 1);

    let faulty = [&two[..], &[0xee]].concat();
    let whole = pcap(&conversation([1, 2], &[Turn::Server(&faulty)]));
    let found = lines(&whole, &["--dialect", "vanilla"]);
    assert_eq!(found.only("error", "packet id 238")["offset"], 10);
}

#[test]
fn a_raw_stream_from_inside_a_packet_says_what_to_drop() {
    for capture in &CAPTURES {
        let stream = &capture.clientbound[30_001..];
        let notes = lines(stream, &[]).notes;
        let (_, advice) = notes.split_once("drop its first ").expect(&notes);
        let start: usize = advice.split(' ').next().unwrap().parse().unwrap();
        assert!(lines(&stream[start..], &[]).assert_quiet().packets.len() > 100);
    }
}

#[test]
fn a_dialect_taken_on_weak_signs_is_named() {
    let stone = [0x35, 0, 0, 0, 1, 64, 0, 0, 0, 1, 0, 1, 0];
    let notes = lines(&stone, &["--direction", "clientbound"]).notes;
    assert!(notes.contains("dialect retroapi, a guess"), "{notes}");
}

/// The summary of so many connections that take turns, each with five packets in three segments.
fn crowd(connections: u16) -> Output {
    let (first, second) = BETA_VANILLA.clientbound[..43].split_at(30);
    let turns = [first, second, &[0]].map(Turn::Server);
    let all = (0..connections).map(|port| conversation([2 + port, 1], &turns));
    // Each is known before the next opens, so that what is forgotten has been followed.
    let (openings, rests): (Vec<_>, _) = all
        .map(|mut segments| (segments.drain(..3).collect::<Vec<_>>(), segments))
        .unzip();
    inspect(
        &pcap(&[openings.concat(), interleave(rests)].concat()),
        &["--summary"],
    )
}

#[test]
fn a_packet_in_two_segments_is_counted_among_thousands_of_active_connections() {
    let summary = crowd(5000);
    assert_eq!(summary.status, 0);
    assert!(
        summary.stdout.contains("clientbound: 25000 packets"),
        "{}",
        summary.stdout
    );
}

#[test]
fn connections_past_the_limit_are_given_up_with_an_error() {
    let summary = crowd(16_385);
    assert_eq!(summary.status, 1);
    assert!(
        summary
            .stderr
            .contains("4096 TCP connections were not read to their end")
    );
    assert_eq!(summary.stderr.matches(" → ").count(), 16_385);
}
