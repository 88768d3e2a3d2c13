//! The signs of Beta: its opening packets, and runs of packets that a real peer would send.

use std::cell::Cell;
use std::cmp::Reverse;

use mobwire::Layout;
use mobwire::beta::packet::{
    PlayerPosition, PlayerPositionLook, SetPlayerPositionLook, Transaction,
};
use mobwire::beta::{Clientbound, Detector, Dialect, Fixed, PROTOCOL, Serverbound};
use mobwire::wire::{Direction, Double, EntityId, Quiet, Tagged};

use super::runs::{Credible, Found, Run, Stretch};

/// The dialect that takes whatever a client of any other sends.
pub(crate) const LENIENT: Dialect = Dialect::RetroApi;
const CREDIBLE: Credible = Credible {
    at_start: 2,
    elsewhere: 4,
};

pub(crate) fn packet_name(direction: Direction, id: u8) -> Option<&'static str> {
    match direction {
        Direction::Clientbound => Clientbound::name_of(id),
        Direction::Serverbound => Serverbound::name_of(id),
    }
}

/// The packet at the front, and its length.
#[inline]
fn step<'a, P: Layout<'a, Dialect>>(bytes: &'a [u8], dialect: Dialect) -> Option<(P, usize)> {
    let (rest, packet) = P::parse(bytes, dialect, &mut Quiet).ok()?;
    Some((packet, bytes.len() - rest.len()))
}

/// What a stream's first bytes show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opening {
    Of(Direction),
    /// A handshake, which has one layout both ways, and so far nothing that tells them apart.
    Handshake,
    Other,
}

pub(super) fn opening(bytes: &[u8]) -> Opening {
    // Ids 1 and 2 have the same layouts in both directions.
    match step(bytes, LENIENT) {
        Some((Serverbound::HandshakeRequest(handshake), length)) => {
            let name = handshake.username;
            if name == "-" {
                Opening::Of(Direction::Clientbound)
            } else if name.is_empty() || name.units().skip(1).any(|unit| unit < 0x20) {
                Opening::Other
            } else {
                match step(&bytes[length..], LENIENT) {
                    // Only a client says its name.
                    Some((Serverbound::LoginRequest(login), _)) if login.username.is_empty() => {
                        Opening::Of(Direction::Clientbound)
                    }
                    Some((Serverbound::LoginRequest(_), _)) => Opening::Of(Direction::Serverbound),
                    _ => Opening::Handshake,
                }
            }
        }
        // An offline server does not insist on the handshake.
        Some((Serverbound::LoginRequest(login), _))
            if login.protocol_version == PROTOCOL && !login.username.is_empty() =>
        {
            Opening::Of(Direction::Serverbound)
        }
        _ => Opening::Other,
    }
}

fn dialects(direction: Direction) -> impl Iterator<Item = Dialect> {
    let differs =
        move |&dialect: &Dialect| direction == Direction::Clientbound || dialect == LENIENT;
    Dialect::ALL.into_iter().filter(differs)
}

/// The run from the first byte, in the dialect that reads furthest.
pub(super) fn run_from_start(bytes: &[u8], direction: Direction) -> Run {
    let run = |dialect| Run::from_start(bytes, |bytes: &[u8]| weigh(bytes, direction, dialect));
    let runs = dialects(direction).map(run);
    runs.max_by_key(|run| (run.end, run.score))
        .unwrap_or_default()
}

/// In the dialect that finds most.
pub(super) fn find_run(stretch: &Stretch, direction: Direction) -> Option<Found> {
    let (disputed, has_disputed) = (Detector::new().disputed(), Cell::new(false));
    let find = |dialect| {
        stretch.find(CREDIBLE, |bytes: &[u8]| {
            has_disputed.set(has_disputed.get() || disputed[usize::from(*bytes.first()?)]);
            weigh(bytes, direction, dialect)
        })
    };
    let differing = dialects(direction)
        .enumerate()
        .filter(|(index, _)| *index == 0 || has_disputed.get());
    let found = differing.filter_map(|(_, dialect)| find(dialect));
    found.max_by_key(|found| (found.best.score, Reverse(found.best.packets)))
}

/// Where the first whole packet starts.
pub(crate) fn find_start(stretch: &Stretch, direction: Direction) -> Option<usize> {
    Some(find_run(stretch, direction)?.start)
}

#[inline]
fn weigh(bytes: &[u8], direction: Direction, dialect: Dialect) -> Option<(usize, i32)> {
    let id = *bytes.first()?;
    // Lists take time to check, so only as much of one is tried as a likely packet has.
    let longest = match packet_name(direction, id)? {
        "chunk_data" | "multi_block_change" | "explosion" | "custom_payload" => usize::MAX,
        "entity_metadata" | "spawn_mob" if bytes.get(1) >= Some(&8) => return None,
        "entity_metadata" | "spawn_mob" => 256,
        _ => 2048,
    };
    let bytes = &bytes[..bytes.len().min(longest)];
    match direction {
        Direction::Clientbound => {
            let (packet, length) = step(bytes, dialect)?;
            let weight = match &packet {
                // Chunks are hard to fake, and so long that few fit in a sample.
                Clientbound::ChunkData(_) => 4,
                _ => 1,
            };
            Some((
                length,
                if servers_send(&packet, &bytes[..length]) {
                    weight
                } else {
                    doubt(&bytes[..length])
                },
            ))
        }
        Direction::Serverbound => {
            let (packet, length) = step(bytes, dialect)?;
            Some((
                length,
                if clients_send(&packet, &bytes[..length]) {
                    1
                } else {
                    doubt(&bytes[..length])
                },
            ))
        }
    }
}

/// Keep-alive, respawn, game event and close window are too short to prove anything.
fn doubt(unlikely: &[u8]) -> i32 {
    match unlikely {
        [0x00] | [0x09, 0 | 0xff] | [0x46, 0..=2] | [0x65, 0..=100] => 0,
        _ => -2,
    }
}

/// Ids count up from zero.
fn is_entity(id: EntityId) -> bool {
    (0..1 << 27).contains(&id.0)
}

/// In the world's height, and no further out than players go.
fn is_block(x: i32, y: impl Into<i32>, z: i32) -> bool {
    (-64..256).contains(&y.into()) && x.unsigned_abs().max(z.unsigned_abs()) < 1 << 24
}

fn is_place(Fixed(x): Fixed, Fixed(y): Fixed, Fixed(z): Fixed) -> bool {
    is_block(x >> 5, y >> 5, z >> 5)
}

fn is_standing(Double(feet): Double, Double(eyes): Double) -> bool {
    (0.1..1.7).contains(&(eyes - feet))
}

/// Window ids wrap at 100, and each window counts its actions from 1.
fn is_transaction(packet: &Transaction) -> bool {
    (0..=100).contains(&packet.window_id) && (1..4096).contains(&packet.action_id)
}

fn is_printable(mut units: impl Iterator<Item = u16>) -> bool {
    units
        .next()
        .is_some_and(|unit| (0x20..0x2600).contains(&unit))
}

fn servers_send(packet: &Clientbound, bytes: &[u8]) -> bool {
    use Clientbound as C;
    let ends_in_bool = matches!(bytes, [.., 0 | 1]);
    match packet {
        C::Chat(p) => is_printable(p.message.units()),
        C::Disconnect(p) => is_printable(p.reason.units()),
        C::CustomPayload(p) => is_printable(p.channel.units()),
        C::OpenWindow(p) => is_printable(p.title.units()),
        C::LoginResponse(p) => {
            is_entity(p.entity_id) && p.username.is_empty() && matches!(p.dimension, -1 | 0)
        }
        C::SpawnPosition(p) => is_block(p.x, p.y, p.z),
        C::UseBed(p) => is_entity(p.entity_id) && is_block(p.x, p.y, p.z),
        C::SpawnLightning(p) => is_entity(p.entity_id) && is_place(p.x, p.y, p.z),
        C::Explosion(p) => (0.1..100.0).contains(&p.radius.0),
        C::TimeUpdate(p) => (0..1 << 36).contains(&p.time.0),
        C::UpdateHealth(p) => (1..=20).contains(&p.health),
        C::PlayerPositionLook(SetPlayerPositionLook { y, stance, .. }) => is_standing(*y, *stance),
        C::SpawnPlayer(p) => is_entity(p.entity_id) && is_place(p.x, p.y, p.z),
        C::SpawnItem(p) => is_entity(p.entity_id) && is_place(p.x, p.y, p.z),
        C::SpawnObject(p) => is_entity(p.entity_id) && is_place(p.x, p.y, p.z),
        C::SpawnMob(p) => is_entity(p.entity_id) && is_place(p.x, p.y, p.z),
        C::SpawnPainting(p) => is_entity(p.entity_id) && is_block(p.x, p.y, p.z),
        C::EntityTeleport(p) => is_entity(p.entity_id) && is_place(p.x, p.y, p.z),
        C::EntityEquipment(p) => is_entity(p.entity_id) && (0..=4).contains(&p.slot),
        C::Animation(p) => is_entity(p.entity_id) && (1..=4).contains(&p.animation),
        C::EntityStatus(p) => is_entity(p.entity_id) && (1..=8).contains(&p.status),
        C::CollectItem(p) => is_entity(p.entity_id) && is_entity(p.collector_id),
        C::AttachEntity(p) => {
            is_entity(p.entity_id) && (is_entity(p.vehicle_id) || p.vehicle_id.0 == -1)
        }
        C::EntityVelocity(p) => is_entity(p.entity_id),
        C::DestroyEntity(p) => is_entity(p.entity_id),
        C::EntityMove(p) => is_entity(p.entity_id),
        C::EntityLook(p) => is_entity(p.entity_id),
        C::EntityMoveLook(p) => is_entity(p.entity_id),
        C::EntityMetadata(p) => is_entity(p.entity_id) && p.metadata.len() <= 32,
        C::PreChunk(p) => is_block(p.chunk_x, 0, p.chunk_z) && ends_in_bool,
        C::ChunkData(p) => is_block(p.x, p.y, p.z) && p.data.first() == Some(&0x78),
        C::MultiBlockChange(p) => is_block(p.chunk_x, 0, p.chunk_z) && !p.positions.is_empty(),
        C::BlockChange(p) => is_block(p.x, p.y, p.z) && p.block_metadata < 16,
        C::BlockAction(p) => is_block(p.x, p.y, p.z),
        C::UpdateSign(p) => is_block(p.x, p.y, p.z),
        C::WorldEvent(p) => (1000..3000).contains(&p.event),
        C::SetSlot(p) => (-1..128).contains(&p.slot) && p.item.is_none_or(|item| item.count > 0),
        C::WindowItems(p) => (36..256).contains(&p.items.len()),
        C::WindowProperty(p) => (0..16).contains(&p.property),
        C::Transaction(p) => is_transaction(p) && ends_in_bool,
        C::ItemData(p) => p.item_id == MAP,
        C::Statistic(p) => (0..1 << 25).contains(&p.statistic_id) && p.amount > 0,
        _ => false,
    }
}

/// The only item that has data.
const MAP: i16 = 358;

fn clients_send(packet: &Serverbound, bytes: &[u8]) -> bool {
    use Serverbound as S;
    let ends_in_bool = matches!(bytes, [.., 0 | 1]);
    match packet {
        S::Chat(p) => is_printable(p.message.units()),
        S::Disconnect(p) => is_printable(p.reason.units()),
        S::CustomPayload(p) => is_printable(p.channel.units()),
        S::PlayerOnGround(_) | S::PlayerLook(_) => ends_in_bool,
        S::Transaction(p) => is_transaction(p) && ends_in_bool,
        S::PlayerPosition(PlayerPosition { y, stance, .. })
        | S::PlayerPositionLook(PlayerPositionLook { y, stance, .. }) => {
            let is_riding = [y.0, stance.0] == [-999.0; 2];
            is_riding || is_standing(*y, *stance)
        }
        S::UseEntity(p) => is_entity(p.player_id) && is_entity(p.target_id),
        S::Animation(p) => is_entity(p.entity_id) && p.animation == 1,
        S::EntityAction(p) => is_entity(p.entity_id) && (1..=3).contains(&p.action),
        S::DigBlock(p) => is_block(p.x, p.y, p.z) && p.status <= 4,
        S::PlaceBlock(p) => is_block(p.x, p.y, p.z) && matches!(p.face, 0..=5 | 255),
        S::SelectSlot(p) => (0..=8).contains(&p.slot),
        S::ClickWindow(p) => matches!(p.button, 0 | 1) && matches!(p.slot, -999 | 0..128),
        S::UpdateSign(p) => is_block(p.x, p.y, p.z),
        _ => false,
    }
}
