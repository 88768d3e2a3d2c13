//! A connection's entity packets, from frames into a modern mirror.

use mobwire::modern::entity_data::{Entry, Value};
use mobwire::modern::*;
use mobwire::wire::{Direction::Clientbound, Double, EntityId, Float, Slot};

use crate::race::Table;

/// The version that azalea speaks.
const PROTOCOL: Protocol = Protocol::V775;
const THRESHOLD: usize = 256;
const PACKETS: usize = 60_000;

fn connection() -> Connection {
    Follower::resume(PROTOCOL, State::Play, Some(THRESHOLD)).into()
}

/// In random order, and in about the shares that a recording of real play has.
fn packet(entity_id: EntityId, random: &mut fastrand::Rng) -> Message<'static> {
    let [x, y, z] = [(); 3].map(|()| random.i16(-900..900) * random.i16(0..2));
    let (path, on_ground) = (Delta { x, y, z }.into(), random.bool());
    let [yaw, pitch] = [(); 2].map(|()| Angle(random.i8(..)));
    let vector = [x, y, z].map(|axis| f64::from(axis) / 4096.0);
    match random.u8(..100) {
        0..37 => RotateHead {
            entity_id,
            head_yaw: yaw,
        }
        .into(),
        37..45 => MoveEntity {
            entity_id,
            path,
            on_ground,
        }
        .into(),
        45..78 => MoveRotateEntity {
            entity_id,
            path,
            yaw,
            pitch,
            on_ground,
        }
        .into(),
        78..80 => RotateEntity {
            entity_id,
            yaw,
            pitch,
            on_ground,
        }
        .into(),
        80..91 => {
            let velocity = Motion::from_blocks_per_tick(vector, PROTOCOL).unwrap();
            SetVelocity {
                entity_id,
                velocity,
            }
            .into()
        }
        91..96 => {
            let (route, velocity) = (Route::Straight(vector.into()), vector.into());
            let [yaw, pitch] = [yaw, pitch].map(|angle| Float(angle.to_degrees()));
            SyncPosition {
                entity_id,
                route,
                velocity,
                yaw,
                pitch,
                on_ground,
            }
            .into()
        }
        _ => {
            let (index, value) = match random.u8(..3) {
                0 => (Slot(0), Value::Byte(yaw.0)),
                1 => (Slot(1), Value::Int(x.abs().into())),
                _ => (Slot(9), Value::Float(Float(x.into()))),
            };
            EntityData::new(entity_id, vec![Entry { index, value }]).into()
        }
    }
}

fn spawn(entity_id: EntityId) -> Message<'static> {
    let ([x, y, z], [pitch, yaw, head_yaw]) = ([Double(0.3); 3], [Angle(0); 3]);
    let (uuid, entity_type, data, velocity) = (Uuid::default(), 5, 0, Motion::Packed(None));
    SpawnEntity {
        entity_id,
        uuid,
        entity_type,
        x,
        y,
        z,
        pitch,
        yaw,
        head_yaw,
        data,
        velocity,
    }
    .into()
}

fn framed(messages: impl Iterator<Item = Message<'static>>) -> Vec<u8> {
    let (mut server, mut bytes) = (connection(), Vec::new());
    messages.for_each(|message| server.encode(Clientbound, &message, &mut bytes).unwrap());
    bytes
}

#[inline(never)]
fn apply(mut bytes: &[u8], connection: &mut Connection, mirror: &mut Mirror) -> u64 {
    let mut events = 0;
    while let Some(packet) = connection.decode(Clientbound, &mut bytes).unwrap() {
        mirror.apply(&packet).unwrap();
        events += mirror.events().len() as u64;
    }
    events
}

pub fn run(table: &Table) {
    for entities in [200, 10_000] {
        let name = format!("Modern entity packets, from frames into a mirror: {entities} entities");
        if !table.wants(&name) {
            continue;
        }
        let (ids, random) = (5000..5000 + entities, &mut fastrand::Rng::with_seed(9));
        let (mut client, mut mirror) = (connection(), Mirror::new());
        apply(
            &framed(ids.clone().map(EntityId).map(spawn)),
            &mut client,
            &mut mirror,
        );
        let bytes = framed((0..PACKETS).map(|_| packet(EntityId(random.i32(ids.clone())), random)));
        let ours = &mut || apply(&bytes, &mut client, &mut mirror);
        #[cfg(feature = "azalea")]
        table.race(
            &name,
            PACKETS,
            crate::race::Goal::Faster(3.0),
            ours,
            ("azalea-protocol, with no mirror", &mut || azalea(&bytes)),
        );
        #[cfg(not(feature = "azalea"))]
        table.alone(&name, PACKETS, ours);
    }
}

#[cfg(feature = "azalea")]
#[inline(never)]
fn azalea(bytes: &[u8]) -> u64 {
    use std::io::Cursor;

    use azalea_protocol::packets::game::ClientboundGamePacket;
    use azalea_protocol::read::{deserialize_packet, read_raw_packet_from_buffer};

    let (mut buffer, mut packets) = (Cursor::new(bytes.to_vec()), 0);
    let mut next = || read_raw_packet_from_buffer::<&[u8]>(&mut buffer, Some(THRESHOLD as u32));
    while let Some(raw) = next().unwrap() {
        let packet = deserialize_packet::<ClientboundGamePacket>(&mut Cursor::new(&raw));
        std::hint::black_box(&packet.unwrap());
        packets += 1;
    }
    packets
}
