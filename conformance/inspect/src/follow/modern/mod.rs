//! Following a connection of 1.20.1 or later.

mod body;
mod bundles;
mod entities;
mod fates;
mod values;
mod words;

use mobwire::modern::{self, Kind, Registries};
use mobwire::wire::Direction::Clientbound;
use mobwire_suite::registry::Registry;

use self::body::{Body, framed};
use self::bundles::Bundles;
use self::entities::Entities;
use self::words::Words;
use super::mods::Mods;
use super::warnings::Warnings;
use crate::events::{Detail, Message, Outlet, Packet};
use crate::identify::Protocols;
use crate::packets::modern::Cut;

pub(crate) struct Modern<'r> {
    mods: Mods<'r>,
    /// Those of the last packet.
    protocols: Protocols,
    registries: Registries,
    entities: Entities,
    bundles: Bundles,
    warnings: Warnings,
}

impl<'r> Modern<'r> {
    pub(crate) fn new(registry: &'r Registry) -> Self {
        Self {
            mods: Mods::new(registry),
            protocols: Protocols::default(),
            registries: Registries::default(),
            entities: Entities::default(),
            bundles: Bundles::default(),
            warnings: Warnings::default(),
        }
    }

    /// Anything may have happened in a gap.
    pub(crate) fn lose_step(&mut self) {
        self.mods = Mods::new(self.mods.registry);
        (self.entities, self.bundles) = Default::default();
    }

    pub(crate) fn conclude(&mut self, out: &mut Outlet) {
        self.bundles.end("the input ends", out);
        let words = Words::new(self.protocols, &self.registries, self.mods.registry);
        self.entities.list(words, out);
    }

    pub(crate) fn packet(&mut self, cut: &Cut, out: &mut Outlet) {
        let Cut {
            packet,
            frame,
            offset,
            ..
        } = *cut;
        let Self {
            mods,
            protocols,
            registries,
            entities,
            bundles,
            warnings,
        } = self;
        *protocols = cut.protocols;
        let sizer = (mods.registry.mods().zip(packet.protocol)).map(|(files, it)| files.sizer(it));
        let packet = sizer.as_ref().map_or(packet, |it| packet.with_sizer(it));
        let mut body = Body::open(packet, mods.registry);
        let unread = body.take_if(|body| body.value.is_err() && !is_judged(packet.kind));
        if matches!(
            packet.kind,
            Some(Kind::Join | Kind::Respawn | Kind::StartConfiguration)
        ) {
            *mods = Mods::new(mods.registry);
            if body.is_none() {
                *entities = Entities::default();
            }
        }
        if packet.direction == Clientbound {
            bundles.take(packet.kind, offset, out);
            // Under protocols that read it differently, even a spawn is passed over.
            let may_spawn = cut.name.game.is_none_or(|name| name.starts_with("add_"));
            entities.fates.knows_all &= packet.kind.is_some() || !may_spawn;
            let is_delimiter = packet.kind == Some(Kind::BundleDelimiter);
            if unread.is_none() && (bundles.is_in_step || !is_delimiter) {
                entities.show_client(&packet, out.detail);
            }
        }
        let (mut channel, mut blocks, mut payloads) = (None, Vec::new(), Vec::new());
        let (mut remarks, mut glosses, mut changes) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(
            body @ Body {
                value: Ok(value), ..
            },
        ) = &body
        {
            if let (modern::Message::CustomPayload(carrier), Clientbound) =
                (value, packet.direction)
                && let Err(why) = registries.receive(carrier)
            {
                out.note(format_args!(
                    "the sync on {} cannot be read, so ids go without names: {why}",
                    carrier.channel
                ));
            }
            let words = Words::new(cut.protocols, registries, mods.registry);
            if packet.direction == Clientbound && packet.kind != Some(Kind::BundleDelimiter) {
                remarks = entities.apply(value, &packet, words, mods, warnings, out);
                if out.detail >= Detail::Timeline {
                    changes = entities.changes(value, words, out.detail);
                }
            }
            if out.detail >= Detail::Words {
                glosses = words.glosses(value, &entities.mirror);
            }
            match value {
                modern::Message::CustomPayload(carrier) => {
                    channel = Some(carrier.channel.as_str());
                    let payload = mods.payload(
                        packet.protocol,
                        packet.direction,
                        &carrier.channel,
                        &carrier.data,
                        warnings,
                    );
                    payloads.extend(payload.inspect(|payload| {
                        warnings.check_floats(carrier.channel.as_str(), payload)
                    }));
                }
                modern::Message::BlockEntityData(block) => blocks.push(block.clone()),
                modern::Message::ChunkData(chunk) => blocks.extend(chunk.placed()),
                // Its floats are judged slot by slot.
                modern::Message::EntityData(_) => {}
                _ => warnings.check_floats(value.kind().name(), body),
            }
        }
        if let Some(Body {
            value: Err(error), ..
        }) = unread
        {
            remarks.push(format!("not as the unmodded game has it: {error}"));
        }
        payloads.extend(
            blocks
                .iter()
                .filter_map(|block| mods.tag(block, packet.protocol?, warnings)),
        );
        let header = frame.sent.len().saturating_sub(frame.body.len());
        let mob = mods.named.take();
        let event = Packet {
            mob: mob.as_ref(),
            direction: packet.direction,
            offset,
            length: frame.sent.len(),
            id: packet.id,
            name: cut.name,
            state: Some(cut.state),
            message: body.as_ref().map(|body| body as &dyn Message),
            message_offset: (!frame.is_compressed).then_some(offset + header as u64),
            channel,
            payloads: &Vec::from_iter(payloads.iter().map(|payload| payload as &dyn Message)),
            remark: &remarks.join("; "),
            bytes: packet.body,
            framed: Some(&|| framed(&packet)),
            glosses: &glosses,
            changes: &changes,
        };
        warnings.emit(&event, out);
    }
}

/// The other packets are read only to follow the connection, and mods and proxies extend them.
fn is_judged(kind: Option<Kind>) -> bool {
    use Kind::{BlockEntityData, ChunkData, CustomPayload};
    kind.is_some_and(|kind| {
        kind.is_about_entities() || matches!(kind, BlockEntityData | ChunkData | CustomPayload)
    })
}
