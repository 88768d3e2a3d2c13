//! The findings that follow a packet.

use std::collections::HashSet;
use std::fmt::Display;
use std::hash::BuildHasher;

use crate::events::{Finding, Message, Outlet, Packet, Readable, Severity, position_in};

/// When this many are remembered, all are forgotten.
const REMEMBERED: usize = 1024;

/// Holds a packet's warnings until it is out, and gives each text once for a connection: a fault in
/// a tracked value or a jump key would otherwise be reported twenty times a second.
#[derive(Default)]
pub(super) struct Warnings {
    pending: Vec<String>,
    given: HashSet<u64>,
}

impl Warnings {
    pub(super) fn add(&mut self, message: impl Display) {
        let message = message.to_string();
        if self.given.len() == REMEMBERED {
            self.given.clear();
        }
        if self.given.insert(self.given.hasher().hash_one(&message)) {
            self.pending.push(message);
        }
    }

    /// Warns of a NaN or an infinity anywhere in `message`.
    pub(super) fn check_floats(&mut self, name: &str, message: &dyn Message) {
        let mut readable = Readable::default();
        message.walk(&mut readable);
        if let Some((field, float)) = readable.non_finite {
            let entity = readable.first_entity.map(|id| format!(" of entity {id}"));
            self.add(format_args!(
                "non-finite float in {name}{}: {field}={float}",
                entity.unwrap_or_default()
            ));
        }
    }

    /// Sends the packet, then each fault in it, then its warnings.
    #[inline]
    pub(super) fn emit(&mut self, packet: &Packet, out: &mut Outlet) {
        out.packet(packet);
        if let Some(outer) = packet.message {
            report_fault(packet, outer, None, out);
            packet
                .payloads
                .iter()
                .for_each(|&payload| report_fault(packet, outer, Some(payload), out));
        }
        for message in self.pending.drain(..) {
            out.finding(&Finding::new(
                Severity::Warning,
                (packet.direction, packet.offset),
                message,
            ));
        }
    }
}

#[inline]
fn report_fault(
    packet: &Packet,
    outer: &dyn Message,
    payload: Option<&dyn Message>,
    out: &mut Outlet,
) {
    let message = payload.unwrap_or(outer);
    let Some(error) = message.error() else {
        return;
    };
    let start = packet
        .message_offset
        .map(|offset| offset + position_in(outer.bytes(), message.bytes()) as u64);
    let mut finding = Finding::fault((packet.direction, packet.offset), start, error);
    finding.undecoded = Some(message);
    // One on no channel is a block's tag. The game keeps the block's last good state, and goes on.
    if let Some(codec) = payload
        .filter(|_| packet.channel.is_none())
        .and_then(Message::codec)
    {
        let what = codec.rsplit('/').next().unwrap_or(codec);
        (finding.severity, finding.message) = (
            Severity::Warning,
            format!("refused {what}: {}", finding.message),
        );
    }
    out.finding(&finding);
}
