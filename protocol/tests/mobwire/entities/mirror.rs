//! The mirror under damage, at its limit, and at steady state.

use mobwire::aerbunny::{Aerbunny, Authority, Body, Observer};
use mobwire::beta::packet::{CustomPayload, EntityMetadata, SpawnObject};
use mobwire::beta::tracker::Tracker;
use mobwire::beta::{Clientbound, Dialect, Fixed, Speed, Velocity};
use mobwire::osl::Message;
use mobwire::retroapi::{
    Change, DEFAULT_ENTITY_LIMIT, EntityError, Mirror, Mirrored, Pose, Publisher, Registry,
    SpawnEntity, SpawnMob,
};
use mobwire::wire::EntityId;
use mobwire::{Decode, Encode};

use super::{DART, Dart, join, packets, registry, tick};
use crate::support::corruptions;

const PLAYER: EntityId = EntityId(1);
const BUNNY: EntityId = EntityId(2);
const SHOT: EntityId = EntityId(3);

/// The spawns of a bunny and a dart, and then `ticks` of every kind of update.
fn session(ticks: i16) -> (Vec<u8>, Vec<u8>) {
    let (mut publisher, mut bunny) = (Publisher::new(registry()), Authority::new(BUNNY));
    let dart = |charge| Dart {
        label: format!("{charge:04}").into(),
        charge,
    };
    join(&mut publisher, PLAYER, Pose::default());
    publisher
        .spawn(BUNNY, Aerbunny::HANDLER, Pose::default())
        .unwrap();
    let mut shot = publisher.spawn(SHOT, DART, Pose::default()).unwrap();
    shot.set_owner(PLAYER).unwrap();
    shot.update(&dart(0)).unwrap();
    let (spawns, mut updates) = (tick(&mut publisher), Vec::new());
    for n in 1..=ticks {
        let blocks = f64::from(n % 12);
        let pose = Pose::at([blocks, 0.0, 0.0]).and_then(|at| at.facing(f32::from(n) * 9.0, 0.0));
        let mut shot = publisher.entity(SHOT).unwrap();
        shot.set_pose(pose.unwrap());
        shot.set_velocity(Velocity {
            x: Speed(n * 50),
            ..Velocity::default()
        });
        shot.update(&dart(n)).unwrap();
        publisher.entity(BUNNY).unwrap().set_pose(pose.unwrap());
        if n % 4 == 0 {
            bunny.interact(&mut publisher, PLAYER).unwrap();
        }
        let body = Body {
            vertical_velocity: blocks,
            ..Body::default()
        };
        bunny.tick(&mut publisher, body, None).unwrap();
        updates.extend(tick(&mut publisher));
    }
    (spawns, updates)
}

fn snapshot(mirror: &Mirror) -> Vec<(EntityId, Mirrored)> {
    mirror
        .entities()
        .map(|(id, entity)| (id, entity.clone()))
        .collect()
}

fn assert_holds(entity: &Mirrored, list: &Tracker<'_>) {
    for entry in list {
        let last = list.iter().filter(|other| other.slot == entry.slot).last();
        assert_eq!(entity.values.get(entry.slot), Some(&last.unwrap().value));
    }
}

/// All that `packet` says must be in `after`.
fn assert_applied(packet: &Clientbound<'_>, before: Option<&Mirrored>, after: &Mirrored) {
    let Pose {
        x,
        y,
        z,
        yaw,
        pitch,
    } = after.pose;
    let steps = || {
        let from = before.unwrap().pose;
        [(from.x, x), (from.y, y), (from.z, z)].map(|(from, to)| from.delta_to(to).unwrap())
    };
    match packet {
        Clientbound::EntityMetadata(EntityMetadata { metadata, .. }) => {
            assert_holds(after, metadata)
        }
        Clientbound::EntityMove(p) => assert_eq!(steps(), [p.dx, p.dy, p.dz]),
        Clientbound::EntityMoveLook(p) => {
            assert_eq!((steps(), yaw, pitch), ([p.dx, p.dy, p.dz], p.yaw, p.pitch));
        }
        Clientbound::EntityTeleport(p) => {
            assert_eq!((x, y, z, yaw, pitch), (p.x, p.y, p.z, p.yaw, p.pitch));
        }
        Clientbound::EntityVelocity(p) => {
            let Velocity { x, y, z } = after.velocity;
            assert_eq!((x, y, z), (p.velocity_x, p.velocity_y, p.velocity_z));
        }
        Clientbound::AttachEntity(p) => {
            let mounts = p.vehicle_id.0 >= 0 && before.unwrap().vehicle != Some(p.vehicle_id);
            assert_eq!(after.vehicle, mounts.then_some(p.vehicle_id));
        }
        Clientbound::CustomPayload(packet) => {
            if let Some(p) = SpawnMob::from_packet(packet).unwrap() {
                assert_eq!((x, y, z, yaw, pitch), (p.x, p.y, p.z, p.yaw, p.pitch));
                assert_holds(after, &p.tracker);
            } else {
                let p = SpawnEntity::from_packet(packet).unwrap().unwrap();
                assert_eq!(
                    (x, y, z, after.velocity),
                    (p.x, p.y, p.z, p.velocity.unwrap_or_default())
                );
                assert_holds(after, &p.tracker.unwrap_or_default());
            }
        }
        _ => {}
    }
}

#[test]
fn a_corrupt_packet_changes_nothing_or_is_applied_whole() {
    let (spawns, updates) = session(12);
    let mut mirror = Mirror::new(registry());
    let (mut taken, mut refused) = (0, 0);
    for good in packets(&[spawns, updates].concat()) {
        let mut damaged: Vec<_> =
            corruptions(&good.to_vec_with(Dialect::RetroApi).unwrap()).collect();
        // Cuts inside a frame reach the mirror only if the packet's own size agrees.
        if let Clientbound::CustomPayload(packet) = &good {
            damaged.extend(corruptions(&packet.data).map(|data| {
                let cut = CustomPayload {
                    data: data.into(),
                    ..packet.clone()
                };
                Clientbound::from(cut)
                    .to_vec_with(Dialect::RetroApi)
                    .unwrap()
            }));
        }
        for bytes in damaged {
            let Ok(packet) = Clientbound::decode_with(&bytes, Dialect::RetroApi) else {
                continue;
            };
            let mut copy = mirror.clone();
            let outcome = copy.apply(&packet);
            refused += usize::from(outcome.is_err());
            let changed = outcome.ok().flatten().and_then(Change::entity);
            let ridden = changed.and_then(|id| copy.get(id)?.vehicle.or(changed));
            let unseated = ridden.and_then(|vehicle| mirror.rider(vehicle));
            let others = |mirror| {
                let mut others = snapshot(mirror);
                others.retain(|&(id, _)| ![changed, unseated].contains(&Some(id)));
                others
            };
            assert_eq!(others(&copy), others(&mirror), "{packet:?}");
            if let Some((id, after)) = changed.and_then(|id| Some((id, copy.get(id)?))) {
                assert_applied(&packet, mirror.get(id), after);
                taken += 1;
            }
        }
        mirror.apply(&good).unwrap();
    }
    assert!(
        taken > 500 && refused > 500,
        "{taken} taken, {refused} refused"
    );
}

#[test]
fn updates_allocate_nothing() {
    let (spawns, updates) = session(420);
    let (mut mirror, mut observer) = (Mirror::new(registry()), Observer::new(BUNNY));
    packets(&spawns).for_each(|packet| _ = mirror.apply(&packet).unwrap());
    let mut count = 0;
    let allocations = allocation_counter::measure(|| {
        for packet in packets(&updates) {
            count += usize::from(mirror.apply(&packet).unwrap().is_some());
            let synced = mirror.get(BUNNY).unwrap().values.read().unwrap();
            observer.tick(&synced);
            observer.frame(&synced);
        }
    });
    assert!(count > 500);
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn endless_spawns_stop_at_the_limit() {
    let mut mirror = Mirror::new(Registry::new());
    let mut spawn = |id| {
        mirror.apply(&Clientbound::from(SpawnObject {
            entity_id: EntityId(id),
            kind: 1,
            x: Fixed(0),
            y: Fixed(0),
            z: Fixed(0),
            owner_id: EntityId(0),
            velocity: None,
        }))
    };
    (1..=32_768).for_each(|id| _ = spawn(id).unwrap());
    assert_eq!(
        spawn(0).unwrap_err().to_string(),
        "32769 entities, limit 32768"
    );
    assert_eq!(mirror.entities().len(), DEFAULT_ENTITY_LIMIT);
}

#[test]
fn an_unregistered_handler_is_named_or_admitted() {
    let (spawns, _) = session(0);
    let frame = packets(&spawns).next().unwrap();
    let error = Mirror::new(Registry::new()).apply(&frame).unwrap_err();
    assert_eq!(error, EntityError::UnknownHandler(Aerbunny::HANDLER.into()));

    let mut mirror = Mirror::new(Registry::new()).admitting_unregistered();
    assert_eq!(mirror.apply(&frame), Ok(Some(Change::Spawned(BUNNY))));
    assert_eq!(
        mirror.get(BUNNY).unwrap().handler(),
        Some(Aerbunny::HANDLER)
    );

    let hostile = EntityError::UnknownHandler("\x1b[2J".into());
    assert_eq!(hostile.to_string(), r#"unknown handler "\u{1b}[2J""#);
}

#[test]
fn the_captured_bunny_is_mirrored() {
    let capture = mobwire_vectors::captures::BETA_RETROAPI.clientbound;
    let (mut mirror, mut changes) = (Mirror::new(registry()), Vec::new());
    for packet in packets(capture) {
        changes.extend(mirror.apply(&packet).unwrap());
    }
    assert!(changes.contains(&Change::Spawned(EntityId(1234))));
    assert!(changes.contains(&Change::Values(EntityId(1234))));
}
