//! The rules that mod files add.

use mobwire::beta::Flow;
use mobwire::beta::packet::CustomPayload;
use mobwire::osl::Channel;
use mobwire::retroapi::{self, Change, Mirror};
use mobwire::wire::{Direction, Identifier};
use mobwire::{Error, beta::ToClient};
use mobwire_vectors::Kind;

use super::link::Link;
use super::{Outcome, Settings, skip};
use crate::mods::Mods;
use crate::registry::{Context, Era, Refusal, Row};

impl Settings {
    /// `known`, and the channels on which the files' payloads go this way.
    pub(super) fn channels(
        &self,
        mut known: Vec<Channel<'static>>,
        direction: Direction,
    ) -> Vec<Channel<'static>> {
        let own = self
            .registry
            .mods()
            .into_iter()
            .flat_map(|mods| mods.channels(direction));
        let own = own.map(Channel::new).filter(|it| {
            self.registry
                .on_channel(Era::Beta, direction, &it.0)
                .is_some()
        });
        known.extend(Vec::from_iter(
            own.filter(|channel| !known.contains(channel)),
        ));
        known
    }

    fn mods(&self) -> Outcome<&'static Mods> {
        self.registry
            .mods()
            .ok_or_else(|| skip("no mod file was given"))
    }
}

pub(super) fn messages<F: Flow>(link: &Link<F>, settings: Settings) -> Outcome {
    let mods = settings.mods()?;
    link.has_sound_messages(|payload| {
        let channel = channel(payload);
        let row = settings
            .registry
            .on_channel(Era::Beta, F::DIRECTION, &channel);
        let is_declared = mods.channels(F::DIRECTION).any(|own| channel == own);
        row.filter(|_| is_declared).map_or(Ok(false), |row| {
            decode(row, Context::default(), &payload.data).map(|()| true)
        })
    })
}

pub(super) fn entities(link: &Link<ToClient>, settings: Settings) -> Outcome {
    let (mods, mut outcome) = (
        settings.mods()?,
        Err(skip("none of the files' entities came")),
    );
    let mut mirror = Mirror::new(retroapi::Registry::new()).admitting_unregistered();
    for arrival in &link.arrivals {
        let wrong = |why: String| {
            link.wrong(
                arrival,
                "the entity is not as declared",
                "what the mod file says",
                why,
            )
        };
        if let Some(payload) = arrival.payload()
            && let Some((codec, extra)) = mods
                .extra(&channel(&payload), &payload.data)
                .map_err(wrong)?
            && let Some(row) = settings.registry.find(Kind::Codec, codec)
        {
            decode(row, Context::default(), extra).map_err(|error| wrong(error.to_string()))?;
        }
        if let Ok(Some(Change::Spawned(id) | Change::Values(id))) =
            mirror.apply(&arrival.frame.packet())
            && let Some(mirrored) = mirror.get(id)
            && let Some(entity) = mirrored
                .handler()
                .and_then(|handler| mods.entity_named(handler))
        {
            mods.slots(entity, None, &mirrored.values).map_err(wrong)?;
            outcome = Ok(());
        }
    }
    outcome
}

fn channel(payload: &CustomPayload<'_>) -> Identifier<'static> {
    payload.channel.to_string().replacen('|', ":", 1).into()
}

pub(super) fn decode(row: &Row, context: Context<'_>, bytes: &[u8]) -> Result<(), Error> {
    match row
        .bind(context)
        .and_then(|codec| codec.lend(bytes, |_| ()))
    {
        Err(Refusal::Wire(error)) => Err(*error),
        _ => Ok(()),
    }
}
