//! The lines of `--json`.

use std::io::{self, Write};

use mobwire::modern::State;
use mobwire::wire::Direction;
use serde::Serialize;

use super::{Finding, Origin, Packet, Severity};
use crate::inspect::message::Message;
use crate::inspect::stream::Earlier;
use crate::terminal::escape;

/// The keys of a packet's line that come before its values.
#[derive(Serialize)]
struct Head {
    direction: Direction,
    offset: u64,
    length: usize,
    id: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<State>,
    connection: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
}

pub(super) fn packet(
    line: &mut Vec<u8>,
    origin: Origin,
    with_time: bool,
    packet: &Packet,
) -> io::Result<()> {
    let head = Head {
        direction: packet.context.direction,
        offset: packet.offset,
        length: packet.length,
        id: packet.id,
        state: packet.state,
        connection: origin.connection,
        time: origin
            .time
            .filter(|_| with_time)
            .map(|time| time.as_secs_f64()),
    };
    serde_json::to_writer(&mut *line, &head)?;
    line.pop();
    line.extend(b",\"value\":");
    match packet.message {
        Some(message) => message.write_json(line)?,
        None => line.extend(b"null"),
    }
    let mut decoded = packet
        .payloads
        .iter()
        .filter(|payload| payload.error().is_none());
    if let Some(first) = decoded.next() {
        line.extend(b",\"payload\":");
        payload(line, *first)?;
    }
    let mut has_more = false;
    for further in decoded {
        line.extend(if has_more {
            &b","[..]
        } else {
            b",\"further_payloads\":["
        });
        payload(line, *further)?;
        has_more = true;
    }
    line.extend(if has_more { &b"]}"[..] } else { b"}" });
    end(line)
}

fn payload(line: &mut Vec<u8>, payload: &dyn Message) -> io::Result<()> {
    line.extend(b"{\"codec\":");
    serde_json::to_writer(&mut *line, &payload.codec())?;
    line.extend(b",\"value\":");
    payload.write_json(line)?;
    line.write_all(b"}")
}

#[derive(Serialize)]
struct FindingLine<'a> {
    finding: Severity,
    direction: Option<Direction>,
    offset: Option<u64>,
    message: String,
    connection: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    before: &'a [Earlier],
}

pub(super) fn finding(line: &mut Vec<u8>, origin: Origin, finding: &Finding) -> io::Result<()> {
    let (direction, offset) = finding.place.unzip();
    let message = match &finding.hint {
        Some(hint) => format!("{}; {hint}", finding.message),
        None => finding.message.clone(),
    };
    let finding = FindingLine {
        finding: finding.severity,
        direction,
        offset,
        message,
        connection: Some(origin.connection).filter(|&number| number > 0),
        field: finding.field,
        before: finding.before,
    };
    serde_json::to_writer(&mut *line, &finding)?;
    end(line)
}

/// JSON escapes only the first 32 control characters, and a terminal obeys more.
fn end(line: &mut Vec<u8>) -> io::Result<()> {
    if line.iter().fold(0, |highest, &byte| byte.max(highest)) >= 0x7f {
        let text = String::from_utf8_lossy(line).into_owned();
        line.clear();
        write!(line, "{}", escape(text))?;
    }
    writeln!(line)
}
