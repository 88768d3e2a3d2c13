//! Decodes each packet, opens its payload, and reports what a real peer would make of it.

use mobwire::beta::packet::CustomPayload;
use mobwire::beta::{Clientbound, Dialect, PROTOCOL, Serverbound};
use mobwire::osl::Channel;
use mobwire::wire::Direction;

use super::entities::EntityWatch;
use super::osl::OslWatch;
use super::{packet_name, payload};
use crate::inspect::message::{Decoded, Message};
use crate::inspect::report::{Context, Packet, Report};
use crate::inspect::warnings::Warnings;

const CODEC: &str = "beta/packet";

pub(super) fn decode(
    direction: Direction,
    dialect: Dialect,
    bytes: &[u8],
) -> Box<dyn Message + '_> {
    match direction {
        Direction::Clientbound => Box::new(Decoded::<Clientbound, _>::new(CODEC, bytes, dialect)),
        Direction::Serverbound => Box::new(Decoded::<Serverbound, _>::new(CODEC, bytes, dialect)),
    }
}

pub(super) fn context(direction: Direction, dialect: Dialect) -> Context {
    Context {
        direction,
        dialect: Some(dialect),
        protocol: None,
    }
}

/// The packets that can hold a float: positions, input, trackers and explosions.
const WITH_FLOATS: [u8; 7] = [0x0b, 0x0c, 0x0d, 0x18, 0x1b, 0x28, 0x3c];

#[derive(Default)]
pub(super) struct Watcher {
    pub(super) other_direction_is_behind: bool,
    osl: OslWatch,
    /// Made for the first packet that is shown, so counts go without.
    entities: Option<Box<EntityWatch>>,
    warnings: Warnings,
}

impl Watcher {
    pub(super) fn learn_dialect(&mut self, dialect: Dialect) {
        self.osl.learn_dialect(dialect, &mut self.warnings);
    }

    /// `bytes` is one whole packet.
    pub(super) fn show(
        &mut self,
        direction: Direction,
        dialect: Dialect,
        bytes: &[u8],
        offset: u64,
        report: &mut Report,
    ) {
        let context = context(direction, dialect);
        match direction {
            Direction::Clientbound => {
                let message = Decoded::<Clientbound, _>::new(CODEC, bytes, dialect);
                let Ok(packet) = &message.value else { return };
                let remark = self.entities.get_or_insert_default().apply(
                    packet,
                    report.wants_timeline(),
                    &mut self.warnings,
                );
                let mut carrier = None;
                match packet {
                    Clientbound::LoginResponse(_) => self.osl.log_in(direction),
                    Clientbound::CustomPayload(packet) => carrier = Some(packet),
                    _ => {}
                }
                self.report(context, offset, &message, carrier, &remark, report);
            }
            Direction::Serverbound => {
                let message = Decoded::<Serverbound, _>::new(CODEC, bytes, dialect);
                let mut carrier = None;
                match &message.value {
                    Ok(Serverbound::HandshakeRequest(greeting)) => {
                        self.osl.greet(greeting, &mut self.warnings)
                    }
                    Ok(Serverbound::LoginRequest(login)) => self.log_in(login.protocol_version),
                    Ok(Serverbound::CustomPayload(packet)) => carrier = Some(packet),
                    _ => {}
                }
                self.report(context, offset, &message, carrier, "", report);
            }
        }
    }

    fn log_in(&mut self, version: i32) {
        self.osl.log_in(Direction::Serverbound);
        if version != PROTOCOL {
            self.warnings.add(format_args!(
                "the client speaks protocol {version}, and is read as {PROTOCOL}"
            ));
        }
    }

    fn report(
        &mut self,
        context: Context,
        offset: u64,
        message: &dyn Message,
        carrier: Option<&CustomPayload>,
        remark: &str,
        report: &mut Report,
    ) {
        let (direction, bytes) = (context.direction, message.bytes());
        let name = packet_name(direction, bytes[0]);
        if WITH_FLOATS.contains(&bytes[0]) {
            self.warnings
                .check_floats(name.unwrap_or_default(), message);
        }
        let spelling = carrier.map(|carrier| carrier.channel.to_string());
        let mut payload = None;
        if let Some((carrier, spelling)) = carrier.zip(spelling.as_ref()) {
            let channel = Channel::from(spelling.replacen('|', ":", 1));
            if spelling.contains(':') {
                self.warnings.add(format_args!(
                    "no listener gets {spelling}: packet 250 spells a channel with `|`"
                ));
            } else {
                self.osl.payload(
                    direction,
                    &channel,
                    carrier,
                    self.other_direction_is_behind,
                    &mut self.warnings,
                );
                payload = payload::open(direction, &channel.0, &carrier.data);
            }
            if let Some(payload) = &payload {
                self.warnings.check_floats(spelling, &**payload);
            }
        }
        report.packet(&Packet {
            context,
            offset,
            length: bytes.len(),
            id: bytes[0].into(),
            name,
            state: None,
            message: Some(message),
            message_offset: Some(offset),
            channel: spelling.as_deref(),
            payloads: payload.as_deref().as_slice(),
            spec: None,
            remark,
        });
        self.warnings.report(direction, offset, report);
    }

    /// Notes what never came. Either can be harmless, so neither is a finding.
    pub(super) fn conclude(&mut self, report: &mut Report) {
        let unspawned: Vec<_> = self
            .entities
            .iter_mut()
            .flat_map(|entities| entities.take_unspawned())
            .map(|id| id.to_string())
            .collect();
        if !unspawned.is_empty() {
            report.note(format_args!(
                "entities with updates but no spawn, which the client never shows: {}",
                unspawned.join(", ")
            ));
        }
        if self.osl.is_marker_unanswered() {
            report.note(
                "the client has OSL, and the server sent no handshake; if the client has RetroAPI \
                 too, --dialect retroapi shows where it loses step",
            );
        }
    }
}
