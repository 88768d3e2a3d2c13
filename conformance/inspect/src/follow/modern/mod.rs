//! Following a connection of 1.20.1 or later.

mod body;
mod entities;

use mobwire::modern::{self, Kind};
use mobwire_suite::registry::Registry;

use self::body::Body;
use self::entities::Entities;
use super::mods::Mods;
use super::warnings::Warnings;
use crate::events::{Message, Outlet, Packet};
use crate::packets::modern::Cut;

pub(crate) struct Modern<'r> {
    mods: Mods<'r>,
    entities: Entities,
    warnings: Warnings,
}

impl<'r> Modern<'r> {
    pub(crate) fn new(registry: &'r Registry) -> Self {
        Self {
            mods: Mods::new(registry),
            entities: Entities::default(),
            warnings: Warnings::default(),
        }
    }

    /// The client has left its world, or anything may have happened in a gap.
    pub(crate) fn forget_world(&mut self) {
        (self.mods, self.entities) = (Mods::new(self.mods.registry), Entities::default());
    }

    pub(crate) fn packet(&mut self, cut: &Cut, out: &mut Outlet) {
        let Cut {
            packet,
            frame,
            offset,
            ..
        } = *cut;
        if matches!(
            packet.kind,
            Some(Kind::Join | Kind::Respawn | Kind::StartConfiguration)
        ) {
            self.forget_world();
        }
        let Self {
            mods,
            entities,
            warnings,
        } = self;
        let sizer = (mods.registry.mods().zip(packet.protocol)).map(|(files, it)| files.sizer(it));
        let packet = sizer.as_ref().map_or(packet, |it| packet.with_sizer(it));
        let mut body = Body::open(packet, mods.registry);
        let unread = body.take_if(|body| body.value.is_err() && !is_judged(packet.kind));
        let (mut channel, mut remark, mut blocks, mut payloads) =
            (None, None, Vec::new(), Vec::new());
        if let Some(
            body @ Body {
                value: Ok(value), ..
            },
        ) = &body
        {
            remark = entities.apply(value, &packet, mods, warnings);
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
            remark = Some(format!("not as the unmodded game has it: {error}"));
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
            remark: remark.as_deref().unwrap_or_default(),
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
