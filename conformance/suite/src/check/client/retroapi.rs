//! A mod's entities, as the library's publisher sends them.

use mobwire::aerbunny::{Aerbunny, Jump};
use mobwire::beta::packet::AttachEntity;
use mobwire::osl::Message;
use mobwire::retroapi::channels::{IdSync, Serverbound};
use mobwire::retroapi::{EntityError, EntityType, Kind, Pose, Publisher, Registry, Tracking};
use mobwire::wire::EntityId;

use super::{Client, HOME, LOST, PLAYER};
use crate::check::{Outcome, all, given, skip};

const BUNNY: EntityId = EntityId(3);

/// Spawns one entity beside the player and moves it.
fn show(client: &mut Client, id: EntityId, entity_type: EntityType) -> Outcome {
    client.ready()?;
    let channel = entity_type.kind.channel();
    if !client.osl.peer_listens_on(&channel) {
        return Err(skip(format_args!(
            "the client does not listen on {channel}"
        )));
    }
    let has_synced = std::mem::replace(&mut client.has_synced_ids, true);
    client.probe(|client| {
        if !has_synced && client.osl.peer_listens_on(&IdSync::CHANNEL) {
            let sent = client.osl.send(&IdSync::default(), &mut client.link.out);
            sent.expect("the client listens");
        }
        publish(client, id, entity_type).expect("the entity is well formed");
    })
}

fn publish(client: &mut Client, id: EntityId, entity_type: EntityType) -> Result<(), EntityError> {
    let (handler, mut registry) = (entity_type.handler.clone(), Registry::new());
    registry.register(entity_type.with_tracking(Tracking {
        period: 1,
        ..Tracking::default()
    }))?;
    let mut publisher = Publisher::new(registry);
    publisher.add_viewer(PLAYER, Pose::at(HOME)?)?;
    publisher.release_spawns(PLAYER, &client.osl)?;
    publisher.spawn(id, &handler, Pose::at(HOME)?)?;
    let [x, y, z] = HOME;
    for step in [2.0, 3.0] {
        publisher.entity(id)?.set_pose(Pose::at([x, y, z + step])?);
        publisher.tick(|_, packets| packets.write_to(&mut client.link.out));
    }
    Ok(())
}

pub(super) fn unknown_handler(client: &mut Client) -> Outcome {
    let strangers = [(4, Kind::Mob), (5, Kind::NonLiving)];
    all(strangers.map(|(id, kind)| {
        show(
            client,
            EntityId(id),
            EntityType::new("mobwire:stranger", kind),
        )
    }))
}

pub(super) fn spawn(client: &mut Client) -> Outcome {
    client.once(
        |client| &mut client.spawned,
        |client| show(client, BUNNY, Aerbunny::entity_type(Aerbunny::HANDLER)),
    )
}

/// Puts the Aerbunny on the player's head, where it makes a client with that mod send its jump key.
pub(super) fn rider(client: &mut Client) -> Outcome {
    let stage = |client: &mut Client| {
        given(spawn(client).and_then(|()| client.open_channels()), LOST)?;
        client.probe(|client| {
            client.link.queue(AttachEntity {
                entity_id: BUNNY,
                vehicle_id: PLAYER,
            })
        })?;
        client.listen()
    };
    client.once(|client| &mut client.carried, stage)
}

pub(super) fn messages(client: &mut Client) -> Outcome {
    client.ready()?;
    client.watched()?.link.has_sound_messages(|payload| {
        let is_jump = Jump::from_packet(payload)?.is_some();
        Ok(is_jump || Serverbound::open(payload)?.channel().is_some())
    })
}
