//! The inspector, on any file.

use mobwire_suite::invariants::{Invariant, Tally};
use mobwire_suite::printer::Printer;
use mobwire_suite::registry::Registry;
use mobwire_vectors::captures;
use serde_json::Value;

use crate::identify::Overrides;
use crate::inspector::Inspector;
use crate::views::{Filter, Report, Style, View};

/// The inspector gets through any file, and each line of its JSON is a packet or a finding.
pub const INSPECT: Invariant = Invariant {
    name: "inspect",
    check,
    seeds,
};

const PCAP_HEADER: usize = 24;
const RECORD_HEADER: usize = 16;

fn check(input: &[u8]) -> Tally {
    let [hex, time, timeline] = [true; 3];
    print(
        input,
        View::Text(Style {
            hex,
            time,
            timeline,
        }),
        std::io::sink(),
    );
    print(input, View::Summary { json: false }, std::io::sink());
    let mut json = Vec::new();
    print(
        input,
        View::Json {
            time: false,
            timeline: true,
        },
        &mut json,
    );

    let mut tally = Tally::default();
    for line in str::from_utf8(&json).expect("JSON is text").lines() {
        let line: Value = line
            .parse()
            .unwrap_or_else(|error| panic!("{line}: {error}"));
        let is_packet = line.get("id").is_some();
        assert_ne!(is_packet, line.get("finding").is_some(), "{line}");
        tally += is_packet.into();
    }
    tally
}

fn print(input: &[u8], view: View, out: impl std::io::Write) {
    let report = Report::new(view, Filter::default(), Printer::with_styles(out), |_| {});
    let mut inspector = Inspector::new(Registry::built_in(), Overrides::default(), report);
    // A refusal ends the input like any other end.
    let _ = inspector.read(input);
    let (_, written) = inspector.finish().finish();
    written.expect("every value can be written");
}

/// Short stretches of each capture, from its start and from further in, in every container.
fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for capture in captures::ALL {
        let (header, mut rest) = capture.pcap.split_at(PCAP_HEADER);
        let records = Vec::from_iter(std::iter::from_fn(|| {
            let size = u32::from_le_bytes(*rest.get(8..)?.first_chunk()?);
            rest.split_off(..RECORD_HEADER + size as usize)
        }));
        for stretch in records.chunks(24).take(12) {
            let pcap = [header, &stretch.concat()].concat();
            seeds.extend([gzip(&pcap), pcapng(header, stretch), pcap]);
        }
        for stream in [capture.clientbound, capture.serverbound] {
            seeds.extend(stream.chunks(2048).take(4).map(Vec::from));
        }
    }
    seeds
}

/// Stored, so that a changed byte changes one byte of the file.
fn gzip(file: &[u8]) -> Vec<u8> {
    sirocco::compress(sirocco::Format::Gzip, sirocco::deflate::Level::NONE, file)
}

/// A section, an interface with the pcap's link type, and an enhanced packet block for each record.
fn pcapng(header: &[u8], records: &[&[u8]]) -> Vec<u8> {
    let block = |kind: u32, body: &[&[u8]]| {
        let mut body = body.concat();
        body.resize(body.len().next_multiple_of(4), 0);
        let size = (12 + body.len() as u32).to_le_bytes();
        [&kind.to_le_bytes()[..], &size, &body, &size].concat()
    };
    let mut file = block(
        0x0a0d_0d0a,
        &[&0x1a2b_3c4d_u32.to_le_bytes(), &[1, 0, 0, 0], &[0xff; 8]],
    );
    file.extend(block(1, &[&header[20..], &[0; 4]]));
    file.extend(
        records
            .iter()
            .flat_map(|record| block(6, &[&[0; 4], record])),
    );
    file
}
