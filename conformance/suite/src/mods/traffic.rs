//! Holding a connection's traffic to the files, for the inspector and the live checks.

use mobwire::modern::{EntityData, Opaque, Protocol};
use mobwire::osl::Channel;
use mobwire::retroapi::{SpawnEntity, SpawnMob};
use mobwire::sync::{Family, Update};
use mobwire::wire::{Direction, Identifier};
use mobwire::{Decode, ErrorKind};
use serde::Serialize;
use serde_json::{Map, Value};

use super::Mods;
use super::declare::Role;
use super::entity::Entity;

impl Mods {
    /// The entity whose spawn frame on Beta has this handler.
    pub fn entity_named(&self, handler: &str) -> Option<&Entity<'_>> {
        self.declared()
            .entities
            .iter()
            .find(|it| it.name() == handler && it.heading.may_be(false))
    }

    /// The entity whose type has this id, on 1.20.1 and later.
    pub fn entity_of_type(&self, id: i32) -> Option<&Entity<'_>> {
        self.declared().entities.iter().find(|it| it.id == Some(id))
    }

    /// The named slots that `update` sets, or how it breaks the file. Beta has no protocol.
    pub fn slots<F>(
        &self,
        entity: &Entity,
        protocol: Option<Protocol>,
        update: &impl Update<F>,
    ) -> Result<Map<String, Value>, String>
    where
        F: for<'v> Family<Value<'v>: Serialize>,
    {
        let read = entity.read(update, self.scope(protocol));
        read.map_err(|why| format!("{} breaks its mod file: {why}", entity.name()))
    }

    /// Why `update` has a tail, if that is data which a file declares and which does not fit it.
    pub fn tail_fault(
        &self,
        update: &EntityData,
        body: &[u8],
        protocol: Protocol,
    ) -> Option<String> {
        update.tail.as_ref()?;
        let sizer = self.sizer(protocol);
        let sizing = mobwire::modern::Sizing::new(protocol)
            .refusing_tail()
            .with_sizer(&sizer);
        let error = EntityData::decode_with(body, sizing).err()?;
        let ErrorKind::Unsized { found, .. } = error.kind() else {
            return None;
        };
        let opaques = [Opaque::Serializer, Opaque::Component, Opaque::Particle].map(|it| it(found));
        let opaque = opaques
            .into_iter()
            .find(|it| it.refusal() == error.kind())?;
        let message = self.declared().data_of(opaque)?;
        Some(format!(
            "the data of {} breaks its mod file, at byte {}",
            message.heading.name,
            error.offset()
        ))
    }

    /// The channel of each payload that travels this way.
    pub fn channels(&self, direction: Direction) -> impl Iterator<Item = &str> {
        let messages = self.declared().messages.iter();
        messages
            .filter(move |it| matches!(it.role, Role::Payload(ways) if ways.contains(&direction)))
            .map(|it| it.heading.name)
    }

    /// If a payload is the spawn frame of a declared entity: the codec of its extra data and those
    /// bytes, where the file declares some; or how the frame breaks the file.
    pub fn extra<'d>(
        &self,
        channel: &Identifier,
        data: &'d [u8],
    ) -> Result<Option<(&str, &'d [u8])>, String> {
        let is_on = |own: Channel| own.0 == *channel;
        let frame = match is_on(SpawnMob::CHANNEL) {
            true => SpawnMob::decode(data)
                .ok()
                .map(|it| (true, it.handler, it.extra.len())),
            false if is_on(SpawnEntity::CHANNEL) => SpawnEntity::decode(data)
                .ok()
                .map(|it| (false, it.handler, it.extra.len())),
            false => None,
        };
        let Some((is_living, handler, size)) = frame else {
            return Ok(None);
        };
        if self
            .entity_named(&handler)
            .is_some_and(|it| it.is_living == Some(!is_living))
        {
            return Err(format!(
                "{handler} breaks its mod file: it is spawned with `living = {is_living}`"
            ));
        }
        let extra = self
            .declared()
            .messages
            .iter()
            .find(|it| it.role == Role::Extra && it.heading.name == handler);
        Ok(extra.map(|it| (it.heading.subject, &data[data.len() - size..])))
    }
}
