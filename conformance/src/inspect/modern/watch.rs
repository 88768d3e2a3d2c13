//! Decodes each packet, opens what it carries, and reports what a real peer would make of it.

use std::collections::BTreeMap;

use mobwire::modern::entity_data::{Entry, FIRST_MOB_INDEX};
use mobwire::modern::frame::Frame;
use mobwire::modern::{
    self, BlockEntityData, ChunkData, CustomPayload, EntityData, Handshake, Kind, Modern, Protocol,
    RemoveEntities, SetCompression, SetPassengers, SpawnEntity,
};
use mobwire::sync::{Cause, Replica};
use mobwire::wire::{Direction, EntityId};

use super::dragons::{self, DragonWatch};
use super::snapshots::{Shown, SnapshotWatch};
use crate::inspect::message::{Decoded, Message};
use crate::inspect::readable;
use crate::inspect::report::{Context, Finding, Packet, Report};
use crate::inspect::warnings::Warnings;

/// Past either limit all entities are forgotten, which can only cost a warning.
const MAX_ENTITIES: usize = 8192;
const MAX_VALUE_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Watcher {
    entities: BTreeMap<EntityId, Replica<Modern>>,
    /// The size of the updates that brought a new slot or a long value.
    value_bytes: usize,
    dragons: DragonWatch,
    snapshots: SnapshotWatch,
    warnings: Warnings,
    is_encrypted: bool,
}

/// What a packet holds beyond its own fields.
#[derive(Default)]
struct Contents<'a> {
    channel: Option<&'a str>,
    payload: Option<&'a dyn Message>,
    snapshots: &'a [Shown<'a>],
    remark: &'a str,
}

impl Watcher {
    pub(super) fn forget_world(&mut self) {
        self.entities.clear();
        (self.dragons, self.snapshots) = Default::default();
    }

    pub(super) fn report_encryption(
        &mut self,
        direction: Direction,
        offset: u64,
        report: &mut Report,
    ) {
        if !std::mem::replace(&mut self.is_encrypted, true) {
            report.finding(&Finding {
                hint: Some("set online-mode=false on the server, and capture again".into()),
                ..Finding::error(
                    direction,
                    offset,
                    "the connection is encrypted from here on".into(),
                )
            });
        }
    }

    pub(super) fn show(
        &mut self,
        packet: &modern::Packet,
        frame: &Frame,
        offset: u64,
        report: &mut Report,
    ) {
        let mut show = |message: Option<&dyn Message>, contents: Contents| {
            show(packet, frame, offset, message, &contents, report);
        };
        let body = packet.body;
        match (packet.kind, packet.protocol) {
            (Some(Kind::Handshake), _) => {
                show(
                    Some(&Decoded::<Handshake, _>::new("modern/handshake", body, ())),
                    Contents::default(),
                );
            }
            (Some(Kind::SetCompression), _) => {
                show(
                    Some(&Decoded::<SetCompression, _>::new(None, body, ())),
                    Contents::default(),
                );
            }
            (Some(Kind::CustomPayload), _) => self.custom_payload(packet.direction, body, show),
            (Some(kind), Some(protocol)) => self.in_play(kind, protocol, body, show),
            _ => show(None, Contents::default()),
        }
        self.warnings.report(packet.direction, offset, report);
    }

    fn custom_payload(&mut self, direction: Direction, body: &[u8], show: impl Show) {
        let message = Decoded::<CustomPayload, _>::new("modern/custom-payload", body, direction);
        let Ok(CustomPayload { channel, data }) = &message.value else {
            return show(Some(&message), Contents::default());
        };
        let payload = dragons::open(direction, channel, data);
        if let Some(payload) = &payload {
            self.warnings.check_floats(channel.as_str(), &**payload);
        }
        self.dragons
            .receive(direction, channel, data, &mut self.warnings);
        show(
            Some(&message),
            Contents {
                channel: Some(channel.as_str()),
                payload: payload.as_deref(),
                ..Contents::default()
            },
        );
    }

    fn in_play(&mut self, kind: Kind, protocol: Protocol, body: &[u8], show: impl Show) {
        match kind {
            Kind::SpawnEntity => {
                let message = Decoded::<SpawnEntity, _>::new("modern/spawn-entity", body, protocol);
                self.forget(message.value.iter().map(|spawn| spawn.entity_id));
                self.warnings.check_floats(kind.name(), &message);
                show(Some(&message), Contents::default());
            }
            Kind::RemoveEntities => {
                let message = Decoded::<RemoveEntities, _>::new("modern/remove-entities", body, ());
                self.forget(message.value.iter().flat_map(|removal| &removal.entity_ids));
                show(Some(&message), Contents::default());
            }
            Kind::SetPassengers => {
                show(
                    Some(&Decoded::<SetPassengers, _>::new(
                        "modern/set-passengers",
                        body,
                        (),
                    )),
                    Contents::default(),
                );
            }
            Kind::EntityData => {
                let message = Decoded::<EntityData, _>::new("modern/entity-data", body, protocol);
                let remark = message
                    .value
                    .as_ref()
                    .ok()
                    .and_then(|update| self.apply(update, body.len()));
                show(
                    Some(&message),
                    Contents {
                        remark: &remark.unwrap_or_default(),
                        ..Contents::default()
                    },
                );
            }
            Kind::BlockEntityData => {
                let message =
                    Decoded::<BlockEntityData, _>::new("modern/block-entity-data", body, protocol);
                let snapshots = &self.snapshots.find(
                    message.value.iter().cloned(),
                    protocol,
                    &mut self.warnings,
                );
                show(
                    Some(&message),
                    Contents {
                        snapshots,
                        ..Contents::default()
                    },
                );
            }
            Kind::ChunkData => {
                let message = Decoded::<ChunkData, _>::new("modern/chunk-data", body, protocol);
                let blocks = message.value.iter().flat_map(ChunkData::placed);
                let snapshots = &self.snapshots.find(blocks, protocol, &mut self.warnings);
                show(
                    Some(&message),
                    Contents {
                        snapshots,
                        ..Contents::default()
                    },
                );
            }
            _ => {
                if matches!(kind, Kind::Join | Kind::Respawn | Kind::StartConfiguration) {
                    self.forget_world();
                }
                show(None, Contents::default());
            }
        }
    }

    fn forget(&mut self, entities: impl Iterator<Item = EntityId>) {
        for entity in entities {
            self.entities.remove(&entity);
            self.dragons.forget(entity);
        }
    }

    /// A mod's own value may be infinite on purpose, to mean "no limit". NaN never is.
    fn check_floats(&mut self, update: &EntityData) {
        for entry in &update.entries {
            let float = readable::non_finite(&entry.value);
            if let Some(float) =
                float.filter(|float| float.is_nan() || entry.index < FIRST_MOB_INDEX)
            {
                let (entity, slot) = (update.entity_id, entry.index);
                self.warnings.add(format_args!(
                    "non-finite float in entity {entity}, slot {slot}: {float}"
                ));
            }
        }
    }

    /// Gives a remark if the list cannot be read to its end, as is normal for items with components.
    fn apply(&mut self, update: &EntityData, size: usize) -> Option<String> {
        if self.entities.len() >= MAX_ENTITIES || self.value_bytes >= MAX_VALUE_BYTES {
            self.entities.clear();
            self.value_bytes = 0;
        }
        self.check_floats(update);
        let replica = self.entities.entry(update.entity_id).or_default();
        let slots = replica.entries().len();
        // The entries before a tail still show their types.
        let readable = EntityData {
            tail: None,
            ..update.clone()
        };
        if let Err(refusal) = replica.apply(&readable)
            && let Cause::WrongType { .. } = refusal.cause
        {
            self.warnings
                .add(format_args!("a slot changes type: {refusal}"));
        }
        let new_slots = replica.entries().len() - slots;
        if new_slots > 0 || size > 128 {
            self.value_bytes += size + new_slots * size_of::<Entry>();
        }
        update.tail.as_ref().map(ToString::to_string)
    }
}

trait Show: FnOnce(Option<&dyn Message>, Contents) {}
impl<F: FnOnce(Option<&dyn Message>, Contents)> Show for F {}

fn show(
    packet: &modern::Packet,
    frame: &Frame,
    offset: u64,
    message: Option<&dyn Message>,
    contents: &Contents,
    report: &mut Report,
) {
    let snapshots: Vec<_> = contents.snapshots.iter().map(Shown::decode).collect();
    let payloads: Vec<_> = snapshots
        .iter()
        .map(|snapshot| snapshot as &dyn Message)
        .chain(contents.payload)
        .collect();
    let header = frame.sent.len().saturating_sub(frame.body.len());
    report.packet(&Packet {
        context: Context {
            direction: packet.direction,
            dialect: None,
            protocol: packet.protocol,
        },
        offset,
        length: frame.sent.len(),
        id: packet.id,
        name: packet.kind.map(Kind::name),
        state: Some(packet.state),
        message,
        message_offset: (!frame.is_compressed).then_some(offset + header as u64),
        channel: contents.channel,
        payloads: &payloads,
        spec: contents.snapshots.first().map(|shown| &shown.spec),
        remark: contents.remark,
    });
}
