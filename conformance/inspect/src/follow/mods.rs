//! The rows of the registry, at work on one connection. No mod is named here, or anywhere else in
//! the inspector.

use mobwire::beta::tracker::Beta;
use mobwire::modern::{BlockEntityData, Protocol};
use mobwire::retroapi;
use mobwire::sync::{Family, Replica, Update};
use mobwire::wire::{Direction, EntityId, Identifier};
use mobwire_suite::mods::Entity;
use mobwire_suite::registry::{Era, Registry, Row, Watch};
use mobwire_vectors::Kind;
use serde_json::{Value, json};

use super::payload::Payload;
use super::warnings::Warnings;

pub(super) struct Mods<'r> {
    pub(super) registry: &'r Registry,
    watches: Vec<(&'r Row, Box<dyn Watch>)>,
    /// What [`slots`](Self::slots) found, until the packet at hand takes it.
    pub(super) named: Option<Value>,
}

impl<'r> Mods<'r> {
    pub(super) fn new(registry: &'r Registry) -> Self {
        let watches = registry
            .rows()
            .iter()
            .filter_map(|row| Some((row, row.watch()?)));
        Self {
            registry,
            watches: watches.collect(),
            named: None,
        }
    }

    /// Opens a custom payload, if a row has its channel. `protocol` is `None` for Beta.
    pub(super) fn payload<'a>(
        &mut self,
        protocol: Option<Protocol>,
        direction: Direction,
        channel: &Identifier,
        data: &'a [u8],
        warnings: &mut Warnings,
    ) -> Option<Payload<'a>>
    where
        'r: 'a,
    {
        let era = protocol.map_or(Era::Beta, |_| Era::Modern);
        let Some(row) = self.registry.on_channel(era, direction, channel) else {
            let mut others = self.registry.mods()?.channels(direction.reversed());
            if others.any(|other| *channel == other)
                && self
                    .registry
                    .on_channel(era, direction.reversed(), channel)
                    .is_some()
            {
                warnings.add(format_args!(
                    "{channel} breaks its mod file: it is not {direction} there"
                ));
            }
            return None;
        };
        let mut context = json!({"direction": direction});
        if let Some(protocol) = protocol {
            context["protocol"] = protocol.number().into();
        }
        for (_, watch) in &mut self.watches {
            watch.payload(era, direction, channel, data, &mut |warning| {
                warnings.add(warning)
            });
        }
        Payload::open(row, context, data)
    }

    /// Opens the extra data of a spawn frame, if a mod file declares it.
    pub(super) fn extra<'a>(
        &self,
        channel: &Identifier,
        frame: &'a [u8],
        warnings: &mut Warnings,
    ) -> Option<Payload<'a>>
    where
        'r: 'a,
    {
        let extra = self.registry.mods()?.extra(channel, frame);
        let (codec, data) = extra.map_err(|why| warnings.add(why)).ok()??;
        Payload::open(self.registry.find(Kind::Codec, codec)?, json!({}), data)
    }

    /// The slots of a mod file's entity, by name.
    pub(super) fn slots<F>(
        &mut self,
        entity: &Entity,
        protocol: Option<Protocol>,
        values: &impl Update<F>,
        warnings: &mut Warnings,
    ) -> Option<String>
    where
        F: for<'v> Family<Value<'v>: serde::Serialize>,
    {
        let slots = self.registry.mods()?.slots(entity, protocol, values);
        let slots = slots.map_err(|why| warnings.add(why)).ok()?;
        let named = slots.iter().map(|(name, value)| format!(" {name}={value}"));
        let text = format!("{}{}", entity.name(), String::from_iter(named));
        self.named = Some(json!({"name": entity.name(), "slots": slots}));
        Some(text)
    }

    /// Opens a block's tag, if a row knows it.
    pub(super) fn tag<'a>(
        &mut self,
        block: &'a BlockEntityData,
        protocol: Protocol,
        warnings: &mut Warnings,
    ) -> Option<Payload<'a>>
    where
        'r: 'a,
    {
        let tag = block.nbt.as_ref()?;
        self.watches.iter_mut().find_map(|(row, watch)| {
            let context = watch.block(block, protocol, &mut |warning| warnings.add(warning))?;
            Payload::open(row, context, &tag.0)
        })
    }

    /// What the values of a modded mob on Beta mean, if a row knows.
    pub(super) fn mob(
        &mut self,
        id: EntityId,
        handler: &str,
        values: &Replica<Beta>,
        warnings: &mut Warnings,
    ) -> Option<String> {
        let watched = (self.watches.iter_mut()).find_map(|(_, watch)| {
            watch.mob(id, handler, values, &mut |warning| warnings.add(warning))
        });
        let declared = self
            .registry
            .mods()
            .and_then(|files| files.entity_named(handler));
        declared.map_or(watched, |entity| self.slots(entity, None, values, warnings))
    }

    pub(super) fn entity_types(&self) -> retroapi::Registry {
        let mut types = retroapi::Registry::new();
        for known in self
            .watches
            .iter()
            .flat_map(|(_, watch)| watch.entity_types())
        {
            // Of two with one handler, the first stays.
            let _ = types.register(known);
        }
        types
    }

    pub(super) fn forget(&mut self, entity: EntityId) {
        self.watches
            .iter_mut()
            .for_each(|(_, watch)| watch.forget(entity));
    }
}
