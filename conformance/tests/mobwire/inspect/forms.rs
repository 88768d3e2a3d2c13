//! The reference captures give their recorded counts in every form, with no flags.

use std::collections::BTreeMap;

use mobwire_vectors::captures::{self, ALL as CAPTURES, Capture};
use serde_json::{Value, json};

use super::traffic::{
    self, Container, Form, Link, Segment, Turn, conversation, gzip, interleave, noise, pcap,
};
use super::{DIRECTIONS, Lines, inspect, lines, number};
use crate::support::Folder;

/// Checks the lines of one direction against the capture's record.
#[track_caller]
fn assert_recorded(capture: &Capture, direction: &str, packets: &[&Value]) {
    let mut offset = 0;
    let mut by_id = BTreeMap::new();
    for packet in packets {
        assert_eq!(packet["offset"], offset, "{packet}");
        offset += number(&packet["length"]);
        if packet.get("state").is_none_or(|state| state == "play") {
            *by_id
                .entry(format!("{:#04x}", number(&packet["id"])))
                .or_insert(0) += 1;
        }
    }
    let record = &capture.record()[direction];
    let by_id_key = if record.get("by_id").is_some() {
        "by_id"
    } else {
        "play_by_id"
    };
    let found = json!({"bytes": offset, "packets": packets.len(), by_id_key: by_id});
    assert_eq!(&found, record, "{} {direction}", capture.name);
}

#[test]
fn each_capture_decodes_to_its_record_and_is_quiet() {
    for capture in &CAPTURES {
        let lines = lines(capture.pcap, &[]);
        for direction in DIRECTIONS {
            assert_recorded(capture, direction, &lines.assert_quiet().going(direction));
        }
    }
}

#[test]
fn each_raw_stream_decodes_to_its_record_from_a_file_and_a_pipe() {
    for capture in &CAPTURES {
        for (direction, stream) in DIRECTIONS
            .into_iter()
            .zip([capture.clientbound, capture.serverbound])
        {
            let from_file = lines(stream, &[]);
            assert_recorded(
                capture,
                direction,
                &from_file.assert_quiet().going(direction),
            );
            let from_pipe =
                Lines::from(Folder::new().feed(&["inspect", "-", "--json"], &gzip(stream)));
            assert!(from_pipe.packets == from_file.packets);
        }
    }
}

#[test]
fn the_summary_has_the_recorded_counts() {
    for capture in &CAPTURES {
        let summary = inspect(capture.pcap, &["--summary", "--json"]).json();
        let text = inspect(capture.pcap, &["--summary"]).stdout;
        for direction in DIRECTIONS {
            let (summary, record) = (&summary[direction], &capture.record()[direction]);
            let rows = summary["by_packet"].as_array().unwrap().iter();
            let by_id: Value = rows
                .filter(|row| row.get("state").is_none_or(|state| state == "play"))
                .map(|row| {
                    (
                        format!("{:#04x}", number(&row["id"])),
                        row["packets"].clone(),
                    )
                })
                .collect();
            assert_eq!(&by_id, record.get("by_id").unwrap_or(&record["play_by_id"]));
            let total = format!(
                "{direction}: {} packets, {} bytes",
                record["packets"], record["bytes"]
            );
            assert!(text.contains(&total), "{text}");
        }
    }
}

/// Each capture, once `convert` has rewritten it, is quiet and has the counts that it had.
#[track_caller]
fn assert_counts_survive(convert: impl Fn(Vec<Segment>) -> Vec<u8>) {
    for capture in &CAPTURES {
        let summary = |file: &[u8]| inspect(file, &["--summary", "--json"]);
        let converted = summary(&convert(traffic::segments(capture.pcap)));
        assert_eq!(
            converted.stdout,
            summary(capture.pcap).stdout,
            "{}: {}",
            capture.name,
            converted.stderr
        );
        assert_eq!(converted.status, 0);
    }
}

/// The same with every packet decoded and the replicas running.
#[track_caller]
fn assert_lines_survive(convert: impl Fn(Vec<Segment>) -> Vec<u8>) {
    for capture in &CAPTURES {
        let converted = lines(&convert(traffic::segments(capture.pcap)), &[]);
        for direction in DIRECTIONS {
            assert_recorded(
                capture,
                direction,
                &converted.assert_quiet().going(direction),
            );
        }
    }
}

#[test]
fn every_container_in_both_byte_orders() {
    use Container::*;
    for container in [Pcap, NanosecondPcap, Pcapng, SimplePcapng] {
        for big_endian in [false, true] {
            let form = Form {
                container,
                big_endian,
                ..Form::default()
            };
            assert_counts_survive(|segments| form.write(&segments));
        }
    }
}

#[test]
fn every_link_with_both_ip_versions() {
    use Link::*;
    for link in [Ethernet, Vlan, Null, Loop, Cooked, Cooked2, Raw, Pktap] {
        for ipv6 in [false, true] {
            assert_counts_survive(|segments| {
                Form {
                    link,
                    ipv6,
                    ..Form::default()
                }
                .write(&segments)
            });
        }
    }
}

#[test]
fn lengths_left_zero_by_segmentation_offload() {
    for ipv6 in [false, true] {
        assert_counts_survive(|segments| {
            Form {
                offload: true,
                ipv6,
                ..Form::default()
            }
            .write(&segments)
        });
    }
}

#[test]
fn gzip_of_several_members_around_several_sections() {
    assert_counts_survive(|segments| {
        let (first, second) = segments.split_at(segments.len() / 2);
        let form = Form {
            container: Container::Pcapng,
            ..Form::default()
        };
        let other_form = Form {
            big_endian: true,
            link: Link::Cooked2,
            ..form
        };
        [gzip(&form.write(first)), gzip(&other_form.write(second))].concat()
    });
}

#[test]
fn times_agree_in_every_container() {
    let segments = conversation(
        [1, 2],
        &[Turn::Server(
            &captures::BETA_VANILLA.clientbound[..1460 * 4],
        )],
    );
    use Container::*;
    for container in [Pcap, NanosecondPcap, ModifiedPcap, Pcapng] {
        let file = Form {
            container,
            ..Form::default()
        }
        .write(&segments);
        let packets = lines(&file, &["--time"]).packets;
        let last = packets.last().unwrap();
        let segment = (number(&last["offset"]) + number(&last["length"]) - 1) / 1460;
        assert!(segment > 0);
        assert_eq!(last["time"], segment as f64 / 1000.0, "{container:?}");
    }
}

#[test]
fn a_client_on_the_usual_server_port_and_no_tcp_handshake() {
    assert_counts_survive(|mut segments| {
        segments.retain(|segment| segment.flags & traffic::SYN == 0);
        segments
            .iter_mut()
            .for_each(|segment| segment.ports = [25565, 61000]);
        pcap(&segments)
    });
}

#[test]
fn sequence_numbers_that_wrap() {
    assert_counts_survive(|mut segments| {
        let shifts = [0, 1].map(|side| (u32::MAX - 5000).wrapping_sub(segments[side].sequence));
        for segment in &mut segments {
            let from = usize::from(segment.to_client);
            segment.sequence = segment.sequence.wrapping_add(shifts[from]);
            segment.acknowledged = segment.acknowledged.wrapping_add(shifts[1 - from]);
        }
        pcap(&segments)
    });
}

#[test]
fn repeated_overlapping_and_reordered_segments() {
    assert_lines_survive(|segments| {
        let mut random = fastrand::Rng::with_seed(7);
        let mut mixed = Vec::new();
        for segment in segments {
            if let length @ 2.. = segment.payload.len() {
                let (start, end) = (random.usize(..length / 2), random.usize(length / 2..length));
                mixed.push(Segment {
                    sequence: segment.sequence.wrapping_add(start as u32),
                    payload: segment.payload[start..end].to_vec(),
                    ..segment
                });
            }
            mixed.extend(vec![segment; random.usize(1..3)]);
        }
        // The first window has the SYNs, and the last the FINs.
        mixed
            .chunks_mut(24)
            .for_each(|window| random.shuffle(window));
        pcap(&mixed)
    });
}

#[test]
fn a_segment_that_comes_last_of_all() {
    assert_lines_survive(|mut segments| {
        let first_reply = segments
            .iter()
            .position(|segment| segment.to_client && !segment.payload.is_empty());
        segments[first_reply.unwrap()..].rotate_left(1);
        pcap(&segments)
    });
}

#[test]
fn acknowledgement_numbers_that_mean_nothing() {
    assert_counts_survive(|mut segments| {
        let stuck = [1, 0].map(|side| segments[side].sequence.wrapping_add(3000));
        for segment in &mut segments {
            segment.acknowledged = stuck[usize::from(segment.to_client)];
        }
        pcap(&segments)
    });
}

#[test]
fn segments_of_a_few_bytes() {
    assert_counts_survive(|segments| {
        let mut random = fastrand::Rng::with_seed(3);
        let mut small = Vec::new();
        for segment in segments {
            if segment.payload.is_empty() {
                small.push(segment.clone());
            }
            let size = random.usize(1..4) + segment.payload.len() / 32;
            small.extend(
                segment
                    .payload
                    .chunks(size)
                    .enumerate()
                    .map(|(index, payload)| Segment {
                        sequence: segment.sequence.wrapping_add((index * size) as u32),
                        payload: payload.to_vec(),
                        ..segment
                    }),
            );
        }
        pcap(&small)
    });
}

fn unrelated_traffic() -> Vec<Vec<Segment>> {
    let page = "HTTP/1.1 200 OK\r\n\r\n<p>\n\n\tHello, world!\n\n</p>\n".repeat(300);
    let (random, zeros) = (noise(1, 40_000), [0; 9000]);
    let whole = [
        conversation(
            [50000, 25565],
            &[
                Turn::Client(b"GET / HTTP/1.1\r\n\r\n"),
                Turn::Server(page.as_bytes()),
            ],
        ),
        conversation(
            [50001, 443],
            &[
                Turn::Client(b"\x16\x03\x01\x02\x00\x01"),
                Turn::Server(&random),
            ],
        ),
        conversation(
            [50002, 22],
            &[Turn::Server(b"SSH-2.0-OpenSSH\r\n"), Turn::Client(&random)],
        ),
        conversation([50003, 9], &[Turn::Client(&zeros)]),
    ];
    let without_start = whole.clone().map(|mut segments| {
        segments
            .iter_mut()
            .for_each(|segment| segment.ports[0] += 100);
        segments.split_off(3)
    });
    [whole, without_start].concat()
}

#[test]
fn unrelated_traffic_is_passed_over() {
    assert_counts_survive(|segments| {
        pcap(&interleave([unrelated_traffic(), vec![segments]].concat()))
    });
    lines(&pcap(&interleave(unrelated_traffic())), &[]).only("error", "no Minecraft connection");
}

#[test]
fn a_port_scan_does_not_push_out_a_quiet_connection() {
    assert_counts_survive(|mut segments| {
        let scan = (1..10_000).map(|port| conversation([60000, port], &[]).swap_remove(0));
        segments.splice(100..100, scan);
        pcap(&segments)
    });
}

#[test]
fn several_connections_at_once_and_one_after_another_on_the_same_ports() {
    let apart = CAPTURES.iter().zip(1..).map(|(capture, port)| {
        let mut segments = traffic::segments(capture.pcap);
        segments
            .iter_mut()
            .for_each(|segment| segment.ports[0] = port);
        segments
    });
    let in_turn: Vec<_> = CAPTURES
        .iter()
        .flat_map(|capture| traffic::segments(capture.pcap))
        .collect();
    for segments in [interleave(apart.collect()), in_turn] {
        let lines = lines(&pcap(&segments), &[]);
        let mut found: Vec<_> = (1..=CAPTURES.len())
            .map(|number| {
                lines
                    .assert_quiet()
                    .packets
                    .iter()
                    .filter(|packet| packet["connection"] == number)
                    .count()
            })
            .collect();
        let mut recorded: Vec<usize> = CAPTURES
            .iter()
            .map(|capture| {
                DIRECTIONS
                    .iter()
                    .map(|direction| number(&capture.record()[direction]["packets"]))
                    .sum()
            })
            .collect();
        found.sort_unstable();
        recorded.sort_unstable();
        assert_eq!(found, recorded);
    }
}
