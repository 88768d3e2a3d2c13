//! The lines for people.

use anstyle::AnsiColor;
use mobwire::wire::{Direction, FieldRange};
use mobwire_suite::hexview::HexView;
use mobwire_suite::printer::Printer;
use mobwire_suite::terminal::{BAD, FAINT, GOOD, STRONG, WARN, escape};

use crate::events::{
    Entity, Finding, Gloss, Message, Origin, Packet, Readable, Severity, position_in,
};

/// What the lines for people show beyond the packets.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Each field's bytes.
    pub hex: bool,
    /// The seconds since the first packet.
    pub time: bool,
    /// The time, and where each packet leaves its entity.
    pub timeline: bool,
}

pub(super) fn note(connection: Option<u32>, text: &str) -> String {
    let prefix = connection.map(|number| format!("connection {number}: "));
    format!(
        "{FAINT}note:{FAINT:#} {}{}",
        prefix.unwrap_or_default(),
        escape(text)
    )
}

pub(super) fn packet(out: &mut Printer, style: Style, origin: Origin, packet: &Packet) {
    if let Some(time) = origin.time.filter(|_| style.time || style.timeline) {
        out.styled(FAINT, |out| write!(out, "{time:>9.3}"))
            .text(" ");
    }
    if let Some(number) = origin.connection {
        out.text("#").number(number).text(" ");
    }
    let (colour, arrow) = match packet.direction {
        Direction::Clientbound => (AnsiColor::Cyan, "S→C"),
        Direction::Serverbound => (AnsiColor::Magenta, "C→S"),
    };
    out.styled(FAINT, |out| out.offset(packet.offset)).text(" ");
    out.styled(colour.on_default(), |out| out.text(arrow))
        .text(" ");
    if let Some(state) = packet.state {
        out.text(state).text(" ");
    }
    out.styled(STRONG, |out| match packet.name.shown() {
        Some(name) => out.text(name),
        None => write!(out, "{:#04x}", packet.id),
    });
    contents(out, packet);
    out.end_line();
    match packet.message {
        _ if !style.hex => {}
        Some(message) => hex(out, message, packet.payloads, packet.message_offset),
        None => {
            let view = HexView::new(packet.bytes, &|_| {}).in_full();
            view.starting_at(packet.message_offset.unwrap_or(0))
                .write(out);
        }
    }
}

/// What stands behind a packet's name.
#[inline]
pub(super) fn contents(out: &mut Printer, packet: &Packet) {
    let mut opened = packet
        .payloads
        .iter()
        .filter(|payload| payload.error().is_none())
        .peekable();
    match (
        packet.channel.filter(|_| opened.peek().is_some()),
        packet.message,
    ) {
        (Some(channel), _) => out.text(" ").styled(GOOD, |out| out.untrusted(channel)),
        (None, Some(message)) => value(out, message, packet.glosses),
        (None, None) => out.text(" ").styled(FAINT, |out| {
            out.text("(").number(packet.length).text(" bytes)")
        }),
    };
    for payload in opened {
        if packet.channel.is_none() {
            let codec = payload.codec().unwrap_or_default();
            out.text(" ").styled(GOOD, |out| out.text(codec));
        }
        value(out, *payload, &[]);
    }
    if !packet.remark.is_empty() {
        out.text("  ")
            .styled(GOOD, |out| out.text("→ ").untrusted(packet.remark));
    }
}

pub(super) fn entity(out: &mut Printer, connection: Option<u32>, entity: &Entity) {
    if let Some(number) = connection {
        out.text("#").number(number).text(" ");
    }
    let Entity {
        species,
        position: [x, y, z],
        yaw,
        pitch,
        ..
    } = entity;
    write!(out, "{:>8} ", entity.entity.0).styled(STRONG, |out| match species.as_str() {
        Some(name) => out.untrusted(name),
        None => write!(out, "type {species}"),
    });
    write!(out, " at {x} {y} {z} yaw={yaw:.0}° pitch={pitch:.0}°");
    if let Some(vehicle) = entity.vehicle {
        write!(out, " vehicle={vehicle}");
    }
    for passenger in &entity.passengers {
        write!(out, " passenger={passenger}");
    }
    for worn in &entity.worn {
        out.text(" ").text(worn);
    }
    out.end_line();
}

/// Writes a message's fields behind a space, if it has any.
fn value<'o, 'a>(
    out: &'o mut Printer<'a>,
    message: &dyn Message,
    glosses: &[Gloss],
) -> &'o mut Printer<'a> {
    let line = &mut out.text(" ").buffer;
    let start = line.len();
    message.walk(&mut Readable::writing_to(line).glossed(glosses));
    if line.len() == start {
        line.pop();
    }
    out
}

/// Shows `visit` the fields of a message, where a payload's take the place of the one for its bytes.
pub(super) fn trace(
    message: &dyn Message,
    payloads: &[&dyn Message],
    visit: &mut dyn FnMut(FieldRange<'_>),
) {
    let place = |payload: &dyn Message| {
        let start = position_in(message.bytes(), payload.bytes());
        start..start + payload.bytes().len()
    };
    message.trace(&mut |field| {
        let found =
            payloads.binary_search_by_key(&field.bytes.start, |&payload| place(payload).start);
        if !found.is_ok_and(|index| place(payloads[index]) == field.bytes) {
            visit(field);
        }
    });
    for &payload in payloads {
        let start = place(payload).start;
        payload.trace(&mut |FieldRange { path, bytes }| {
            visit(FieldRange {
                path,
                bytes: start + bytes.start..start + bytes.end,
            });
        });
    }
}

/// A compressed message is shown inflated, and its offsets count from its own start.
fn hex(out: &mut Printer, message: &dyn Message, payloads: &[&dyn Message], offset: Option<u64>) {
    let fields = |visit: &mut dyn FnMut(FieldRange<'_>)| trace(message, payloads, visit);
    let view = HexView::new(message.bytes(), &fields).starting_at(offset.unwrap_or(0));
    message
        .error()
        .map_or(view, |error| view.failing_at(error.offset()))
        .write(out);
}

pub(super) fn finding(out: &mut Printer, connection: Option<u32>, finding: &Finding) {
    match finding.severity {
        Severity::Error => out.styled(BAD, |out| out.text("error:")),
        Severity::Warning => out.styled(WARN, |out| out.text("warning:")),
    };
    if let Some(number) = connection {
        write!(out, " connection {number},");
    }
    write!(out, " {}", escape(finding)).end_line();
    if !finding.before.is_empty() {
        out.text("  the packets before it:").end_line();
    }
    for earlier in finding.before {
        let name = earlier.packet.unwrap_or("(passed over)");
        out.styled(FAINT, |out| out.offset(earlier.offset));
        match earlier.count {
            1 => write!(out, "  {name}, length {}", earlier.length),
            count => write!(out, "  {name}, {count} in a row"),
        }
        .end_line();
    }
    if let Some(message) = finding.undecoded {
        out.text("  its bytes:").end_line();
        hex(out, message, &[], finding.message_offset);
    }
    if let Some(hint) = &finding.hint {
        out.text("  ").styled(STRONG, |out| out.text("hint:"));
        out.text(" ").untrusted(hint).end_line();
    }
}
