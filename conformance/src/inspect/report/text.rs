//! The lines for people.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::AnsiColor;
use mobwire::wire::Direction;

use super::{Finding, Origin, Packet, Severity, position_in};
use crate::hexview::HexView;
use crate::inspect::message::Message;
use crate::inspect::readable::Readable;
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

pub(super) fn packet(
    out: &mut Vec<u8>,
    style: Style,
    origin: Origin,
    packet: &Packet,
    scratch: &mut Readable,
) -> io::Result<()> {
    if let Some(time) = origin.time.filter(|_| style.time) {
        write!(out, "{FAINT}{:>9.3}{FAINT:#} ", time.as_secs_f64())?;
    }
    if style.connection {
        write!(out, "#{} ", origin.connection)?;
    }
    let (colour, arrow) = match packet.context.direction {
        Direction::Clientbound => (AnsiColor::Cyan.on_default(), "S→C"),
        Direction::Serverbound => (AnsiColor::Magenta.on_default(), "C→S"),
    };
    write!(
        out,
        "{FAINT}{:>8}{FAINT:#} {colour}{arrow}{colour:#} ",
        packet.offset
    )?;
    if let Some(state) = packet.state {
        write!(out, "{state} ")?;
    }
    match packet.name {
        Some(name) => write!(out, "{STRONG}{name}{STRONG:#}")?,
        None => write!(out, "{STRONG}{:#04x}{STRONG:#}", packet.id)?,
    }

    let mut write_value = |out: &mut Vec<u8>, message: &dyn Message| {
        scratch.reset(true);
        message.write_readable(scratch);
        if !scratch.text.is_empty() {
            out.push(b' ');
            out.extend(scratch.text.as_bytes());
        }
    };
    let mut opened = packet
        .payloads
        .iter()
        .filter(|payload| payload.error().is_none())
        .peekable();
    match (
        packet.channel.filter(|_| opened.peek().is_some()),
        packet.message,
    ) {
        (Some(channel), _) => write!(out, " {GOOD}{}{GOOD:#}", escape(channel))?,
        (None, Some(message)) => write_value(out, message),
        (None, None) => write!(out, " {FAINT}({} bytes){FAINT:#}", packet.length)?,
    }
    for payload in opened {
        if packet.channel.is_none() {
            write!(
                out,
                " {GOOD}{}{GOOD:#}",
                payload.codec().unwrap_or_default()
            )?;
        }
        write_value(out, *payload);
    }
    if !packet.remark.is_empty() {
        write!(out, "  {GOOD}→ {}{GOOD:#}", escape(packet.remark))?;
    }
    writeln!(out)?;

    match packet.message.filter(|_| style.hex) {
        Some(message) => hex(out, message, packet.payloads, packet.message_offset),
        None => Ok(()),
    }
}

/// A compressed message is shown inflated, and its offsets count from its own start.
fn hex(
    out: &mut Vec<u8>,
    message: &dyn Message,
    payloads: &[&dyn Message],
    offset: Option<u64>,
) -> io::Result<()> {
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
    let view = HexView::new(message.bytes(), &fields).starting_at(offset.unwrap_or(0));
    message
        .error()
        .map_or(view, |error| view.failing_at(error.offset()))
        .write(out)
}

pub(super) fn finding(
    out: &mut Vec<u8>,
    connection: Option<u32>,
    finding: &Finding,
) -> io::Result<()> {
    match finding.severity {
        Severity::Error => write!(out, "{BAD}error:{BAD:#} ")?,
        Severity::Warning => write!(out, "{WARN}warning:{WARN:#} ")?,
    }
    if let Some(number) = connection {
        write!(out, "connection {number}, ")?;
    }
    writeln!(out, "{}", escape(finding))?;
    if !finding.before.is_empty() {
        writeln!(out, "  the packets before it:")?;
    }
    for earlier in finding.before {
        let name = earlier.packet.unwrap_or("(passed over)");
        write!(out, "{FAINT}{:>8}{FAINT:#}  {name}", earlier.offset)?;
        match earlier.count {
            1 => writeln!(out, ", length {}", earlier.length)?,
            count => writeln!(out, ", {count} in a row")?,
        }
    }
    if let Some((message, _)) = finding.undecoded {
        writeln!(out, "  its bytes:")?;
        hex(out, message, &[], finding.message_offset)?;
    }
    if let Some(hint) = &finding.hint {
        writeln!(out, "  {STRONG}hint:{STRONG:#} {}", escape(hint))?;
    }
    Ok(())
}
