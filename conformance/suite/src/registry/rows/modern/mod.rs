//! Minecraft 1.20.1 and later.

mod connection;
mod frame;
mod item_stack;
mod mirror;

use std::collections::BTreeMap;

use mobwire::modern::*;
use mobwire::wire::nbt::Nbt;
use mobwire::{Decode, sync::Replica};
use serde::{Deserialize, Serialize};

use super::tracked::{Authority, Lists, Observer};
use crate::registry::{Codec, Context, Refusal, Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![
        Row::codec("modern/entity-data", entity_data).in_packet(Kind::EntityData),
        Row::codec("modern/item-stack", |context| {
            let (protocol, sizer) = (protocol(context)?, sizer(context)?);
            Ok(codec!(item_stack::Stack, (protocol, &sizer as &Sizer<'_>)))
        }),
        Row::codec("modern/chunk-block-entities", |context| {
            let protocol = protocol(context)?;
            Ok(Codec::new(move |call| call.on_part(protocol, placed)))
        }),
        Row::codec("modern/custom-payload", |context| {
            let direction = context.direction()?;
            let modded = |protocol| DataLimit::of(direction, protocol);
            let limit = (context.optional("protocol")?).map_or(direction.into(), modded);
            Ok(codec!(CustomPayload, limit))
        })
        .in_packet(Kind::CustomPayload)
        .opaque(),
        Row::codec("modern/forge-message", |context| {
            let width = Discriminator::from(protocol(context)?);
            Ok(codec!(ForgeMessage, width))
        })
        .opaque(),
        Row::codec("modern/frame", |context| {
            let reader = frame::Reader::new(context)?;
            Ok(codec!(frame::Framed, reader))
        })
        .opaque(),
        Row::function("modern/encrypt", connection::encrypt),
        Row::machine::<connection::Followed>("modern/connection"),
        Row::machine::<Observer<Protocol>>("modern/replica"),
        Row::machine::<Authority<Protocol>>("modern/store"),
        Row::machine::<mirror::Client>("modern/mirror"),
        Row::codec("modern/set-equipment", |context| {
            let (sizing, sizer) = (Sizing::new(protocol(context)?), sizer(context)?);
            Ok(codec!(SetEquipment, sizing.with_sizer(&sizer)))
        })
        .in_packet(Kind::SetEquipment),
    ]
    .into_iter()
    .chain(packets())
    .collect()
}

/// The rows of packets whose form is the protocol, and of those that are the same in all.
macro_rules! packets {
    ($($name:literal $kind:ident)*; $($plain_name:literal $plain:ident)*) => {
        fn packets() -> impl Iterator<Item = Row> {
            let rows = [
                $(Row::codec($name, |context| {
                    let protocol = protocol(context)?;
                    Ok(codec!($kind, protocol))
                }).in_packet(Kind::$kind),)*
                $(Row::codec($plain_name, |_| Ok(codec!($plain))).in_packet(Kind::$plain),)*
            ];
            rows.into_iter()
        }
    };
}

packets! {
    "modern/animate" Animate
    "modern/block-entity-data" BlockEntityData
    "modern/chunk-data" ChunkData
    "modern/forget-chunk" ForgetChunk
    "modern/join" Join
    "modern/login-start" LoginStart
    "modern/login-success" LoginSuccess
    "modern/move-entity" MoveEntity
    "modern/move-rotate-entity" MoveRotateEntity
    "modern/player-info" PlayerInfo
    "modern/player-position" PlayerPosition
    "modern/registry-data" RegistryData
    "modern/respawn" Respawn
    "modern/rotate-entity" RotateEntity
    "modern/set-velocity" SetVelocity
    "modern/spawn-entity" SpawnEntity
    "modern/sync-position" SyncPosition
    "modern/teleport-entity" TeleportEntity
    "modern/update-attributes" UpdateAttributes
    ;
    "modern/damage-event" DamageEvent
    "modern/entity-event" EntityEvent
    "modern/handshake" Handshake
    "modern/hurt-animation" HurtAnimation
    "modern/move-minecart" MoveMinecart
    "modern/remove-entities" RemoveEntities
    "modern/rotate-head" RotateHead
    "modern/set-leash" SetLeash
    "modern/set-passengers" SetPassengers
    "modern/spawn-orb" SpawnOrb
    "modern/spawn-player" SpawnPlayer
    "modern/swing" Swing
    "modern/take-item" TakeItem
}

fn protocol(context: Context<'_>) -> Result<Protocol, Refusal> {
    context.required("protocol")
}

impl Lists for Protocol {
    type Family = Modern;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        protocol(context)
    }

    fn receive(&self, replica: &mut Replica<Modern>, bytes: &[u8]) -> bool {
        EntityData::decode_with(bytes, *self).is_ok_and(|data| replica.apply(&data).is_ok())
    }
}

/// The context's `sizes`: by id, the length of data that the protocol cannot size.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sizes {
    serializers: BTreeMap<i32, usize>,
    components: BTreeMap<i32, usize>,
    particles: BTreeMap<i32, usize>,
}

fn sizer(context: Context<'_>) -> Result<impl Fn(Opaque, &[u8]) -> Option<usize> + use<>, Refusal> {
    let sizes: Sizes = context.optional("sizes")?.unwrap_or_default();
    let protocol = protocol(context)?;
    let declared = context.mods.map(|mods| mods.sizer(protocol));
    Ok(move |opaque, input: &[u8]| {
        let given = match opaque {
            Opaque::Serializer(id) => sizes.serializers.get(&id),
            Opaque::Component(id) => sizes.components.get(&id),
            Opaque::Particle(id) => sizes.particles.get(&id),
            _ => None,
        };
        given.copied().or_else(|| declared.as_ref()?(opaque, input))
    })
}

fn entity_data(context: Context<'_>) -> Result<Codec, Refusal> {
    let (sizing, sizer) = (Sizing::new(protocol(context)?), sizer(context)?);
    Ok(codec!(
        EntityData,
        sizing.refusing_tail().with_sizer(&sizer)
    ))
}

/// A block entity of a chunk, at its place in the world.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Placed<'a> {
    x: i32,
    y: i32,
    z: i32,
    block_entity_type: i32,
    nbt: Option<Nbt<'a>>,
}

fn placed(chunk: ChunkData<'_>) -> Vec<Placed<'_>> {
    let entities = chunk.placed().map(|entity| Placed {
        x: entity.position.x,
        y: entity.position.y,
        z: entity.position.z,
        block_entity_type: entity.block_entity_type,
        nbt: entity.nbt,
    });
    entities.collect()
}
