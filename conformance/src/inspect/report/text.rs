//! The lines for people.

use std::fmt::Display;

use anstyle::AnsiColor;
use mobwire::wire::Direction;

use super::{Finding, Origin, Packet, Severity, position_in};
use crate::hexview::HexView;
use crate::inspect::message::Message;
use crate::inspect::readable::Readable;
use crate::printer::Printer;
use crate::terminal::{BAD, FAINT, GOOD, STRONG, WARN, escape};

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) hex: bool,
    pub(super) time: bool,
    /// Whether there are connections to tell apart.
    pub(super) connection: bool,
}

pub(super) fn note(connection: Option<u32>, text: impl Display) -> String {
    let prefix = connection.map(|number| format!("connection {number}: "));
    format!(
        "{FAINT}note:{FAINT:#} {}{}",
        prefix.unwrap_or_default(),
        escape(text)
    )
}

pub(super) fn packet(out: &mut Printer, style: Style, origin: Origin, packet: &Packet) {
    if let Some(time) = origin.time.filter(|_| style.time) {
        out.styled(FAINT, |out| write!(out, "{:>9.3}", time.as_secs_f64()))
            .text(" ");
    }
    if style.connection {
        out.text("#").number(origin.connection).text(" ");
    }
    let (colour, arrow) = match packet.context.direction {
        Direction::Clientbound => (AnsiColor::Cyan, "S→C"),
        Direction::Serverbound => (AnsiColor::Magenta, "C→S"),
    };
    out.styled(FAINT, |out| out.offset(packet.offset)).text(" ");
    out.styled(colour.on_default(), |out| out.text(arrow))
        .text(" ");
    if let Some(state) = packet.state {
        write!(out, "{state} ");
    }
    out.styled(STRONG, |out| match packet.name {
        Some(name) => out.text(name),
        None => write!(out, "{:#04x}", packet.id),
    });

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
        (None, Some(message)) => value(out, message),
        (None, None) => out.text(" ").styled(FAINT, |out| {
            out.text("(").number(packet.length).text(" bytes)")
        }),
    };
    for payload in opened {
        if packet.channel.is_none() {
            let codec = payload.codec().unwrap_or_default();
            out.text(" ").styled(GOOD, |out| out.text(codec));
        }
        value(out, *payload);
    }
    if !packet.remark.is_empty() {
        out.text("  ")
            .styled(GOOD, |out| out.text("→ ").untrusted(packet.remark));
    }
    out.end_line();

    if let Some(message) = packet.message.filter(|_| style.hex) {
        hex(out, message, packet.payloads, packet.message_offset);
    }
}

/// Writes a message's fields behind a space, if it has any.
fn value<'o, 'a>(out: &'o mut Printer<'a>, message: &dyn Message) -> &'o mut Printer<'a> {
    let line = &mut out.text(" ").buffer;
    let start = line.len();
    message.write_readable(&mut Readable::writing_to(line));
    if line.len() == start {
        line.pop();
    }
    out
}

/// A compressed message is shown inflated, and its offsets count from its own start.
fn hex(out: &mut Printer, message: &dyn Message, payloads: &[&dyn Message], offset: Option<u64>) {
    let mut fields = message.fields();
    for payload in payloads {
        let start = position_in(message.bytes(), payload.bytes());
        // The payload's own names take the place of the one name for all its bytes.
        fields.retain(|field| field.range != (start..start + payload.bytes().len()));
        fields.extend(payload.fields().into_iter().map(|mut field| {
            field.range = start + field.range.start..start + field.range.end;
            field
        }));
    }
    let fields: &crate::hexview::Fields = &|visit| {
        for field in &fields {
            visit(mobwire::wire::FieldRange {
                path: &field.path,
                bytes: field.range.clone(),
            });
        }
    };
    let view = HexView::new(message.bytes(), fields).starting_at(offset.unwrap_or(0));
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
    if let Some((message, _)) = finding.undecoded {
        out.text("  its bytes:").end_line();
        hex(out, message, &[], finding.message_offset);
    }
    if let Some(hint) = &finding.hint {
        out.text("  ").styled(STRONG, |out| out.text("hint:"));
        out.text(" ").untrusted(hint).end_line();
    }
}
