//! The lines of `--json`.

use std::io::{self, Write};

use mobwire::wire::Direction;
use mobwire_suite::printer::Printer;
use mobwire_suite::terminal::is_plain;
use serde::Serialize;

use crate::events::{Change, Earlier, Entity, Finding, Message, Origin, Packet, Severity};

pub(super) fn packet(
    out: &mut Printer,
    origin: Origin,
    [with_time, with_position]: [bool; 2],
    packet: &Packet,
) -> io::Result<()> {
    let start = out.buffer.len();
    // These keys are half of a usual line, and serde_json would search each for what to escape.
    let direction = packet.direction.name();
    out.text("{\"direction\":\"").text(direction);
    out.text("\",\"offset\":").number(packet.offset);
    out.text(",\"length\":").number(packet.length);
    out.text(",\"id\":").number(packet.id);
    if let Some(state) = packet.state {
        out.text(",\"state\":\"").text(state).text("\",\"name\":");
        match packet.name.game {
            Some(name) => out.text("\"").text(name).text("\""),
            None => out.text("null"),
        };
    }
    out.text(",\"connection\":")
        .number(origin.connection.unwrap_or_default());
    if let Some(time) = origin.time.filter(|_| with_time) {
        serde_json::to_writer(&mut out.text(",\"time\":").buffer, &time)?;
    }
    if with_position
        && let Some(Change::At(_, position)) =
            (packet.changes.iter()).find(|it| matches!(it, Change::At(..)))
    {
        serde_json::to_writer(&mut out.text(",\"position\":").buffer, position)?;
    }
    if let Some(mob) = packet.mob {
        serde_json::to_writer(&mut out.text(",\"mob\":").buffer, mob)?;
    }
    let line = &mut out.text(",\"value\":").buffer;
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
    end_line(out, start);
    Ok(())
}

fn payload(line: &mut Vec<u8>, payload: &dyn Message) -> io::Result<()> {
    line.extend(b"{\"codec\":");
    serde_json::to_writer(&mut *line, &payload.codec())?;
    line.extend(b",\"value\":");
    payload.write_json(line)?;
    line.write_all(b"}")
}

pub(super) fn entity(out: &mut Printer, origin: Origin, entity: &Entity) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        connection: Option<u32>,
        #[serde(flatten)]
        entity: &'a Entity,
    }
    let (start, connection) = (out.buffer.len(), origin.connection);
    serde_json::to_writer(&mut out.buffer, &Line { connection, entity })?;
    end_line(out, start);
    Ok(())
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

pub(super) fn finding(out: &mut Printer, origin: Origin, finding: &Finding) -> io::Result<()> {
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
        connection: origin.connection,
        field: finding.field,
        before: finding.before,
    };
    let start = out.buffer.len();
    serde_json::to_writer(&mut out.buffer, &finding)?;
    end_line(out, start);
    Ok(())
}

/// JSON escapes only the first 32 control characters, and a terminal obeys more.
fn end_line(out: &mut Printer, start: usize) {
    if !is_plain(&out.buffer[start..]) {
        let line = out.buffer.split_off(start);
        out.untrusted(&String::from_utf8_lossy(&line));
    }
    out.end_line();
}
