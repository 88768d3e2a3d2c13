//! RetroAPI's publisher and mirror, and the Aerbunny between them.

mod convergence;
mod mirror;
mod publisher;
mod range;

use mobwire::aerbunny::Aerbunny;
use mobwire::beta::{Clientbound, Decoder, Dialect, tracker::Beta};
use mobwire::retroapi::{EntityType, Kind, Pose, Publisher, Registry, Tracking};
use mobwire::sync::Schema;
use mobwire::wire::{EntityId, Text};

use crate::osl_connection::ready_server;

const DART: &str = "test:dart";

/// A mod's own schema, without slot 0.
#[derive(Clone, Debug, Default, PartialEq, Schema)]
#[schema(Beta)]
struct Dart {
    #[slot(16)]
    label: Text<'static>,
    #[slot(17)]
    charge: i16,
}

fn registry() -> Registry {
    let dart = EntityType::new(DART, Kind::NonLiving).with_tracking(Tracking {
        distance: 40,
        period: 5,
        send_velocity: true,
    });
    let mut registry = Registry::new();
    registry
        .register(dart.with_values(&Dart::default()).unwrap())
        .unwrap();
    registry
        .register(Aerbunny::entity_type(Aerbunny::HANDLER))
        .unwrap();
    registry
}

fn join(publisher: &mut Publisher, player: EntityId, pose: Pose) {
    let connection = ready_server(&[Kind::Mob.channel(), Kind::NonLiving.channel()]);
    publisher.add_viewer(player, pose).unwrap();
    publisher.release_spawns(player, &connection).unwrap();
}

/// One tick's packets for all viewers together.
fn tick(publisher: &mut Publisher) -> Vec<u8> {
    let mut bytes = Vec::new();
    publisher.tick(|_, packets| packets.write_to(&mut bytes));
    bytes
}

fn packets(mut bytes: &[u8]) -> impl Iterator<Item = Clientbound<'_>> {
    let mut decoder = Decoder::clientbound(Dialect::RetroApi);
    std::iter::from_fn(move || {
        let packet = decoder.decode(&mut bytes).unwrap();
        assert!(packet.is_some() || bytes.is_empty(), "a packet is cut");
        packet
    })
}
