//! The rules on which entities there are, and where.

use std::collections::{HashMap, HashSet};

use mobwire::modern::{Event, Kind, Message, Mirror, Mirrored, PlayerParts, SetPassengers, Uuid};
use mobwire::wire::EntityId;

use super::audit::{Hearing, Topic};

/// A client ignores what comes for an entity that is gone. More than this is no race, but an entity
/// that the server takes to be in view.
const STRAGGLERS: u32 = 8;

#[derive(Default)]
pub(super) struct Entities {
    /// It is shown no delimiter, so that each packet's events come with that packet.
    mirror: Mirror,
    /// Every id that has been spawned, with the updates that have come for it since it went.
    known: HashMap<EntityId, u32>,
    /// The last entity to have had each.
    uuids: HashMap<Uuid, EntityId>,
    has_player_list: bool,
    /// Whether a packet that brings an entity could not be read.
    is_incomplete: bool,
}

impl Entities {
    pub(super) fn mirror(&self) -> &Mirror {
        &self.mirror
    }

    /// For a packet that does not decode. Its fault is not to fail other rules too.
    pub(super) fn miss(&mut self, kind: Option<Kind>) {
        use Kind::{Join, PlayerInfo, SpawnEntity, SpawnOrb, SpawnPlayer};
        self.is_incomplete |= matches!(
            kind,
            Some(Join | PlayerInfo | SpawnEntity | SpawnOrb | SpawnPlayer)
        );
    }

    pub(super) fn take(&mut self, message: &Message<'_>, hearing: &mut Hearing<'_>) {
        match message {
            Message::BundleDelimiter(_) => return,
            Message::Join(join) => _ = self.known.insert(join.entity_id, 0),
            Message::PlayerInfo(info) => {
                self.has_player_list |= info.parts.contains(PlayerParts::PROFILE)
            }
            Message::StartConfiguration(_) => self.has_player_list = false,
            Message::SetPassengers(packet) => self.check_passengers(packet, hearing),
            _ => {}
        }
        let kind = message.kind();
        if kind.is_about_entities() {
            match self.mirror.dimension() {
                Some(_) => hearing.pass(Topic::AfterJoin),
                None if self.is_incomplete => {}
                None => hearing.fail(
                    Topic::AfterJoin,
                    "the client has no world",
                    "play's login first",
                    kind,
                ),
            }
        }
        let player = self.mirror.player();
        // A value of the wrong type is found by the rules on values.
        let _ = self.mirror.apply(hearing.packet);

        for event in Vec::from(self.mirror.events()) {
            self.check_event(event, player, hearing);
            if let Some((id, entity)) = event
                .entity()
                .and_then(|id| Some((id, self.mirror.get(id)?)))
                && matches!(
                    event,
                    Event::Spawned(_) | Event::Moved { .. } | Event::Placed { .. }
                )
                && kind.is_about_entities()
            {
                check_finite(id, entity, hearing);
            }
        }
        if is_update(kind)
            && let Some(event) = self.mirror.events().first()
        {
            self.check_update(*event, hearing);
        }
    }

    fn check_event(&mut self, event: Event, player: Option<EntityId>, hearing: &mut Hearing<'_>) {
        let (Event::Spawned(id) | Event::Unlisted(id) | Event::Removed(id)) = event else {
            return;
        };
        match Some(id) == player {
            true => {
                let actual = format_args!("entity {id}, which is the client's player");
                hearing.fail(
                    Topic::OwnId,
                    "the client loses its player",
                    "another entity",
                    actual,
                );
            }
            false => hearing.pass(Topic::OwnId),
        }
        self.known.insert(id, 0);
        match (event, self.mirror.get(id)) {
            (Event::Unlisted(_), _) => self.check_listed(id, false, hearing),
            (Event::Removed(_), _) => hearing.pass(Topic::Removed),
            (
                _,
                Some(&Mirrored {
                    entity_type, uuid, ..
                }),
            ) => {
                if hearing.protocol.entity_type_name(entity_type) == Some("player") {
                    self.check_listed(id, self.has_player_list, hearing);
                }
                // The client makes up a UUID for such an orb.
                if hearing.packet.kind != Some(Kind::SpawnOrb) {
                    self.check_uuid(id, uuid, hearing);
                }
            }
            (_, None) => {}
        }
    }

    fn check_listed(&mut self, id: EntityId, is_listed: bool, hearing: &mut Hearing<'_>) {
        if is_listed {
            return hearing.pass(Topic::Listed);
        }
        if !self.is_incomplete {
            let actual = format_args!("none for entity {id}");
            hearing.fail(
                Topic::Listed,
                "the client drops the spawn",
                "player_info_update with its UUID",
                actual,
            );
        }
        // Its updates are ignored too, which is no second fault.
        self.known.insert(id, u32::MAX);
    }

    fn check_uuid(&mut self, id: EntityId, uuid: Uuid, hearing: &mut Hearing<'_>) {
        let has_it = |other: &EntityId| self.mirror.get(*other).is_some_and(|it| it.uuid == uuid);
        match (self.uuids.insert(uuid, id)).filter(|other| *other != id && has_it(other)) {
            Some(other) => {
                let actual = format_args!(
                    "entities {other} and {id} both have {}",
                    hex::encode(uuid.0)
                );
                hearing.fail(
                    Topic::Uuids,
                    "the client loses the second",
                    "a UUID of its own",
                    actual,
                );
            }
            None => hearing.pass(Topic::Uuids),
        }
    }

    fn check_update(&mut self, event: Event, hearing: &mut Hearing<'_>) {
        const PROBLEM: &str = "the client ignores the packet";
        let Event::Unknown(id) = event else {
            return hearing.pass(Topic::Spawned);
        };
        match self.known.get_mut(&id) {
            Some(count) if *count == STRAGGLERS => {
                let expected =
                    format_args!("at most {STRAGGLERS} more for entity {id}, which is gone");
                hearing.fail(Topic::Removed, PROBLEM, expected, "another");
            }
            Some(count) => *count = count.saturating_add(1),
            None if self.is_incomplete => {
                hearing.doubt(Topic::Spawned, "a spawn could not be read")
            }
            None => hearing.fail(
                Topic::Spawned,
                PROBLEM,
                "a spawn first",
                format_args!("none for entity {id}"),
            ),
        }
    }

    fn check_passengers(&self, packet: &SetPassengers<'_>, hearing: &mut Hearing<'_>) {
        let below = std::iter::successors(Some(packet.vehicle_id), |&id| self.mirror.vehicle(id));
        let (below, mut seated) = (HashSet::<EntityId>::from_iter(below), HashSet::new());
        let fault = packet
            .passenger_ids
            .iter()
            .find_map(|id| match below.contains(&id) {
                true => Some(format!("entity {id} would ride itself")),
                false => (!seated.insert(id)).then(|| format!("entity {id} is listed twice")),
            });
        match fault {
            Some(fault) => hearing.fail(
                Topic::Passengers,
                "the client skips a passenger",
                "a seat for each",
                fault,
            ),
            None => hearing.pass(Topic::Passengers),
        }
    }
}

/// Whether the game sends it only to those who see its entity. That is not so for a removal,
/// passengers, a leash or an animation.
fn is_update(kind: Kind) -> bool {
    use Kind as K;
    matches!(
        kind,
        K::MoveEntity
            | K::MoveRotateEntity
            | K::RotateEntity
            | K::RotateHead
            | K::TeleportEntity
            | K::SyncPosition
            | K::MoveMinecart
            | K::SetVelocity
            | K::EntityData
            | K::SetEquipment
            | K::UpdateAttributes
    )
}

fn check_finite(id: EntityId, entity: &Mirrored, hearing: &mut Hearing<'_>) {
    let Mirrored {
        position,
        velocity,
        yaw,
        pitch,
        ..
    } = *entity;
    let mut numbers = position
        .into_iter()
        .chain(velocity)
        .chain([yaw.into(), pitch.into()]);
    if numbers.all(f64::is_finite) {
        return hearing.pass(Topic::Finite);
    }
    let actual = format_args!(
        "entity {id} at {position:?}, velocity {velocity:?}, yaw {yaw}, pitch {pitch}"
    );
    hearing.fail(
        Topic::Finite,
        "the entity is nowhere",
        "finite numbers",
        actual,
    );
}
