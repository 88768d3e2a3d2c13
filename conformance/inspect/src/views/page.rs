//! The page of `--html`. `page/page.js` declares the shape of what it holds.

use std::collections::HashMap;

use mobwire::wire::{Direction, FieldRange};
use mobwire_suite::printer::Printer;
use mobwire_suite::terminal::escape;
use serde_json::{Value, json};

use super::text::{self, Style};
use crate::events::{Finding, Message, Origin, Packet, Readable, abridged};

/// Past either of these it takes only the packets that have a finding.
const MAX_PACKETS: usize = 200_000;
const MAX_SIZE: usize = 64 << 20;
/// Of findings, and of notes.
const MAX_REMARKS: usize = 1000;
/// What is kept of one packet.
const MAX_BYTES: usize = 2048;
const MAX_LINE: usize = 8192;
const MAX_CHANGES: usize = 4096;

/// A packet's connection, direction and offset.
type Place = (Option<u32>, Direction, u64);

/// Collects what a [`Report`](super::Report) is told, for one self-contained page.
#[derive(Default)]
pub struct Page {
    /// Each as JSON.
    packets: Vec<String>,
    size: usize,
    places: HashMap<Place, usize>,
    /// The last one that was left out, in case a finding follows it.
    spare: Option<(Place, String)>,
    /// The paths of fields, numbered.
    paths: HashMap<String, usize>,
    findings: Vec<Value>,
    notes: Vec<String>,
    /// Packets, findings and notes.
    omitted: [u64; 3],
}

impl Page {
    /// The whole file.
    pub fn into_html(self) -> String {
        let mut paths = Vec::from_iter(self.paths);
        paths.sort_by_key(|(_, number)| *number);
        let [packets, findings, notes] = self.omitted;
        let rest = json!({
            "paths": Vec::from_iter(paths.into_iter().map(|(path, _)| path)),
            "findings": self.findings,
            "notes": self.notes,
            "omitted": {"packets": packets, "findings": findings, "notes": notes},
        });
        let rest = &rest.to_string()[1..];
        let report = format!("{{\"packets\":[{}],{rest}", self.packets.join(",\n"));
        // With no `<`, nothing in it can end its element.
        (include_str!("../../page/page.html"))
            .replace("{script}", include_str!("../../page/page.js"))
            .replace("{report}", &report.replace('<', "\\u003c"))
    }

    pub(super) fn note(&mut self, note: String) {
        match self.notes.len() < MAX_REMARKS {
            true => self.notes.push(note),
            false => self.omitted[2] += 1,
        }
    }

    pub(super) fn packet(&mut self, origin: Origin, packet: &Packet) {
        let place = (origin.connection, packet.direction, packet.offset);
        let mut line = Vec::new();
        let mut out = Printer::plain(&mut line);
        text::packet(&mut out, Style::default(), Origin::default(), packet);
        out.finish().expect("a vector takes any bytes");
        let line = String::from_utf8_lossy(&line);
        let line = &line[..line.floor_char_boundary(MAX_LINE)];

        let mut readable = Readable::default();
        for message in packet.message.iter().chain(packet.payloads) {
            message.walk(&mut readable);
        }
        let fields = packet.message.map(|it| self.fields(it, packet.payloads));
        let row = (
            origin.connection,
            origin.time,
            line.trim_end(),
            readable.first_entity,
            packet.bytes.len(),
            hex_of(packet.bytes),
            fields.unwrap_or_default(),
            &packet.changes[..packet.changes.len().min(MAX_CHANGES)],
        );
        let row = serde_json::to_string(&row).expect("it has no maps");
        if self.packets.len() < MAX_PACKETS && self.size < MAX_SIZE {
            self.push(place, row);
        } else {
            self.omitted[0] += 1;
            self.spare = Some((place, row));
        }
    }

    pub(super) fn finding(&mut self, origin: Origin, finding: &Finding) {
        if self.findings.len() == MAX_REMARKS {
            return self.omitted[1] += 1;
        }
        let place = (finding.place).map(|(way, offset)| (origin.connection, way, offset));
        if let Some((place, row)) = self.spare.take_if(|(spare, _)| Some(*spare) == place) {
            self.omitted[0] -= 1;
            self.push(place, row);
        }
        // Bytes that are no packet get a row too.
        if let (Some(place), Some(message)) = (place, finding.undecoded)
            && !self.places.contains_key(&place)
        {
            let (bytes, fields) = (message.bytes(), self.fields(message, &[]));
            let line = format!("{:>8} {} bytes that do not decode", place.2, place.1);
            let row = json!([
                place.0,
                origin.time,
                line,
                null,
                bytes.len(),
                hex_of(bytes),
                fields,
                []
            ]);
            self.push(place, row.to_string());
        }
        let hint = (finding.hint.as_ref()).map(|hint| format!("; {}", escape(hint)));
        self.findings.push(json!({
            "severity": finding.severity,
            "text": abridged(finding) + &hint.unwrap_or_default(),
            "packet": place.and_then(|place| self.places.get(&place)),
        }));
    }

    fn push(&mut self, place: Place, row: String) {
        self.size += row.len();
        self.places.insert(place, self.packets.len());
        self.packets.push(row);
    }

    fn fields(&mut self, message: &dyn Message, payloads: &[&dyn Message]) -> Vec<usize> {
        let mut fields = Vec::new();
        text::trace(message, payloads, &mut |FieldRange { path, bytes }| {
            if bytes.start < MAX_BYTES && !bytes.is_empty() {
                if !self.paths.contains_key(path) && self.size < MAX_SIZE {
                    self.size += path.len();
                    self.paths.insert(path.into(), self.paths.len());
                }
                fields.extend(
                    self.paths
                        .get(path)
                        .into_iter()
                        .flat_map(|&path| [path, bytes.start, bytes.end]),
                );
            }
        });
        fields
    }
}

fn hex_of(bytes: &[u8]) -> String {
    hex::encode(&bytes[..bytes.len().min(MAX_BYTES)])
}
