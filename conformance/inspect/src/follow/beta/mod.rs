//! Following a connection of Beta 1.7.3.

mod entities;
mod osl;
mod words;

use mobwire::beta::packet::CustomPayload;
use mobwire::beta::{Clientbound, Dialect, PROTOCOL, Serverbound, foreign};
use mobwire::osl::Channel;
use mobwire::wire::Direction;
use mobwire_suite::registry::Registry;

use self::entities::Entities;
use self::osl::OslWatch;
use super::mods::Mods;
use super::warnings::Warnings;
use crate::events::{Detail, Message, Name, Outlet, Packet};
use crate::identify::beta::packet_name;
use crate::packets::beta::{Cut, Decoded, Taker};

pub(crate) struct Beta<'r> {
    mods: Mods<'r>,
    entities: Entities,
    /// `None` once the connection has shown an OSL with other rules.
    osl: Option<OslWatch>,
    warnings: Warnings,
}

/// It is `None` where only counts are wanted.
impl Taker for Option<Box<Beta<'_>>> {
    #[inline]
    fn packet(&mut self, packet: Cut, out: &mut Outlet) {
        match (self, packet.direction) {
            (Some(beta), Direction::Clientbound) => beta.clientbound(packet, out),
            (Some(beta), Direction::Serverbound) => beta.serverbound(packet, out),
            (None, _) => {}
        }
    }

    fn dialect(&mut self, dialect: Dialect) {
        if let Some(Beta {
            osl: Some(osl),
            warnings,
            ..
        }) = self.as_deref_mut()
        {
            osl.learn_dialect(dialect, warnings);
        }
    }
}

impl<'r> Beta<'r> {
    pub(crate) fn new(registry: &'r Registry) -> Self {
        let mods = Mods::new(registry);
        Self {
            entities: Entities::new(&mods),
            mods,
            osl: Some(OslWatch::default()),
            warnings: Warnings::default(),
        }
    }

    /// Anything may have happened in a gap.
    pub(crate) fn forget_world(&mut self) {
        self.mods = Mods::new(self.mods.registry);
        self.entities = Entities::new(&self.mods);
        self.osl
            .iter_mut()
            .for_each(|osl| *osl = OslWatch::default());
    }

    fn clientbound(&mut self, cut: Cut, out: &mut Outlet) {
        let message = Decoded::<Clientbound>::new(cut);
        let Ok(packet) = &message.value else { return };
        let mut changes = Vec::new();
        let remark = (self.entities).apply(
            packet,
            out.detail,
            &mut changes,
            &mut self.mods,
            &mut self.warnings,
        );
        let told = Packet {
            remark: &remark,
            changes: &changes,
            ..event(cut, &message)
        };
        match packet {
            Clientbound::CustomPayload(carrier) => {
                return self.carried(cut, told, carrier, out);
            }
            Clientbound::LoginResponse(_) => {
                self.osl
                    .iter_mut()
                    .for_each(|osl| osl.log_in(cut.direction));
                if foreign::is_station_api_login(cut.bytes) == Some(true) {
                    out.note("the server has StationAPI, whose own packets mobwire does not read");
                }
            }
            Clientbound::PlayerPositionLook(_)
            | Clientbound::SpawnMob(_)
            | Clientbound::EntityMetadata(_)
            | Clientbound::Explosion(_) => {
                self.check_floats(cut, &message);
            }
            _ => {}
        }
        let glosses = match out.detail >= Detail::Words {
            true => words::glosses(packet, &self.entities.mirror),
            false => Vec::new(),
        };
        self.warnings.emit(
            &Packet {
                glosses: &glosses,
                mob: self.mods.named.take().as_ref(),
                ..told
            },
            out,
        );
    }

    fn serverbound(&mut self, cut: Cut, out: &mut Outlet) {
        let message = Decoded::<Serverbound>::new(cut);
        let Ok(packet) = &message.value else { return };
        match (packet, &mut self.osl) {
            (Serverbound::CustomPayload(carrier), _) => {
                return self.carried(cut, event(cut, &message), carrier, out);
            }
            (Serverbound::HandshakeRequest(greeting), Some(osl)) => {
                osl.greet(greeting, &mut self.warnings)
            }
            (Serverbound::LoginRequest(login), Some(osl)) => {
                osl.log_in(cut.direction);
                let version = login.protocol_version;
                if version != PROTOCOL {
                    self.warnings.add(format_args!(
                        "the client speaks protocol {version}, and is read as {PROTOCOL}"
                    ));
                }
            }
            _ => self.check_floats(cut, &message),
        }
        self.warnings.emit(&event(cut, &message), out);
    }

    fn check_floats(&mut self, cut: Cut, message: &dyn Message) {
        let name = packet_name(cut.direction, cut.bytes[0]);
        self.warnings
            .check_floats(name.unwrap_or_default(), message);
    }

    fn carried(&mut self, cut: Cut, told: Packet, carrier: &CustomPayload, out: &mut Outlet) {
        let spelling = carrier.channel.to_string();
        if spelling == foreign::OLD_OSL_HANDSHAKE && self.osl.take().is_some() {
            out.note("this is OSL 0.16.3 or older, which mobwire does not read: its payloads stay unopened");
        }
        let (mut payload, mut extra) = (None, None);
        match &mut self.osl {
            None => {}
            Some(_) if spelling.contains(':') => {
                self.warnings.add(format_args!(
                    "no listener gets {spelling}: packet 250 spells a channel with `|`"
                ));
            }
            Some(osl) => {
                let channel = Channel::from(spelling.replacen('|', ":", 1));
                osl.payload(
                    cut.direction,
                    &channel,
                    carrier,
                    cut.is_peer_behind,
                    &mut self.warnings,
                );
                payload = self.mods.payload(
                    None,
                    cut.direction,
                    &channel.0,
                    &carrier.data,
                    &mut self.warnings,
                );
                extra = (self.mods).extra(&channel.0, &carrier.data, &mut self.warnings);
            }
        }
        let payloads = Vec::from_iter(payload.iter().chain(&extra).map(|it| it as &dyn Message));
        for &payload in &payloads {
            self.warnings.check_floats(&spelling, payload);
        }
        let mob = self.mods.named.take();
        let packet = Packet {
            mob: mob.as_ref(),
            channel: Some(&spelling),
            payloads: &payloads,
            ..told
        };
        self.warnings.emit(&packet, out);
    }

    /// Notes what never came. Either can be harmless, so neither is a finding.
    pub(crate) fn conclude(&self, out: &mut Outlet) {
        if matches!(out.detail, Detail::Entities | Detail::Page) {
            self.entities.list(out);
        }
        if let Some(ids) = self.entities.unspawned() {
            out.note(format_args!(
                "entities with updates but no spawn, which the client never shows: {ids}"
            ));
        }
        if self
            .osl
            .as_ref()
            .is_some_and(OslWatch::is_marker_unanswered)
        {
            out.note(
                "the client has OSL, and the server sent no handshake; if the client has RetroAPI \
                 too, --dialect retroapi shows where it loses step",
            );
        }
    }
}

#[inline]
fn event<'a>(cut: Cut<'a>, message: &'a dyn Message) -> Packet<'a> {
    let Cut {
        direction,
        offset,
        bytes,
        ..
    } = cut;
    Packet {
        direction,
        offset,
        length: bytes.len(),
        id: bytes[0].into(),
        name: Name {
            game: None,
            own: packet_name(direction, bytes[0]),
        },
        state: None,
        message: Some(message),
        message_offset: Some(offset),
        channel: None,
        payloads: &[],
        remark: "",
        mob: None,
        bytes,
        framed: None,
        glosses: &[],
        changes: &[],
    }
}
