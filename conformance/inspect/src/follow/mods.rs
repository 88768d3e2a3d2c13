//! The rows of the registry, at work on one connection. No mod is named here, or anywhere else in
//! the inspector.

use mobwire::beta::tracker::Beta;
use mobwire::modern::{BlockEntityData, Protocol};
use mobwire::retroapi;
use mobwire::sync::Replica;
use mobwire::wire::{Direction, EntityId, Identifier};
use mobwire_suite::registry::{Era, Registry, Row, Watch};
use serde_json::json;

use super::payload::Payload;
use super::warnings::Warnings;

pub(super) struct Mods<'r> {
    pub(super) registry: &'r Registry,
    watches: Vec<(&'r Row, Box<dyn Watch>)>,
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
        let row = self.registry.on_channel(era, direction, channel)?;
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
        (self.watches.iter_mut()).find_map(|(_, watch)| {
            watch.mob(id, handler, values, &mut |warning| warnings.add(warning))
        })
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
