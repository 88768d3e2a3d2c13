//! The rules that mod files add.

use mobwire::modern::{CustomPayload, EntityData, Message, Mirror};
use mobwire::wire::Direction::Clientbound;

use super::audit::{Hearing, Topic};
use crate::check::mods::decode;
use crate::mods::Mods;
use crate::registry::{Context, Era, Registry};

const EXPECTED: &str = "what the mod file says";

/// A server sends on a channel only once the client has registered it.
pub(super) fn registration(mods: &Mods) -> Option<CustomPayload<'static>> {
    let channels = Vec::from_iter(mods.channels(Clientbound));
    (!channels.is_empty()).then(|| CustomPayload {
        channel: "minecraft:register".into(),
        data: channels.join("\0").into_bytes().into(),
    })
}

pub(super) fn take(
    registry: &Registry,
    message: &Message<'_>,
    mirror: &Mirror,
    hearing: &mut Hearing<'_>,
) {
    let Some(mods) = registry.mods() else { return };
    let (topic, problem, outcome) = match message {
        Message::EntityData(data) => (
            Topic::ModEntities,
            "the entity is not as declared",
            entity(mods, data, mirror, hearing),
        ),
        Message::CustomPayload(payload)
            if mods.channels(Clientbound).any(|own| payload.channel == own) =>
        {
            let context = serde_json::json!({ "protocol": hearing.protocol });
            let row = registry.on_channel(Era::Modern, Clientbound, &payload.channel);
            let outcome = row.map(|row| decode(row, Context::new(Some(&context)), &payload.data));
            let named = |error| format!("{}: {error}", payload.channel);
            (
                Topic::ModMessages,
                "the message does not decode",
                outcome.map(|it| it.map_err(named)),
            )
        }
        _ => return,
    };
    match outcome {
        Some(Ok(())) => hearing.pass(topic),
        Some(Err(why)) => hearing.fail(topic, problem, EXPECTED, why),
        None => {}
    }
}

/// None if the files say nothing of it.
fn entity(
    mods: &Mods,
    data: &EntityData<'_>,
    mirror: &Mirror,
    hearing: &Hearing<'_>,
) -> Option<Result<(), String>> {
    if data.tail.is_some() {
        return mods
            .tail_fault(data, hearing.packet.body, hearing.protocol)
            .map(Err);
    }
    let declared = mods.entity_of_type(mirror.get(data.entity_id)?.entity_type)?;
    Some(mods.slots(declared, Some(hearing.protocol), data).map(drop))
}
