//! Spawns and trackers, as the library's mirror takes them.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use mobwire::beta::packet::CustomPayload;
use mobwire::beta::tracker::{Tracker, Value};
use mobwire::beta::{Clientbound, ToClient};
use mobwire::osl::Message;
use mobwire::retroapi::channels::IdSync;
use mobwire::retroapi::{Change, EntityError, Mirror, Registry, SpawnEntity, SpawnMob};
use mobwire::wire::{EntityId, Slot};

use super::Server;
use super::visit::Visit;
use crate::check::link::Arrival;
use crate::check::{Outcome, skip};

type Applied = Result<Option<Change>, EntityError>;

/// Each packet of a visit, with what a client's entities make of it.
fn replay(visit: &Visit) -> impl Iterator<Item = (&Arrival<ToClient>, Applied)> {
    let mut mirror = Mirror::new(Registry::new()).admitting_unregistered();
    let arrivals = visit.link.arrivals.iter();
    arrivals.map(move |arrival| (arrival, mirror.apply(&arrival.frame.packet())))
}

pub(super) fn is_spawn_frame(payload: &CustomPayload<'_>) -> bool {
    let channels = [SpawnMob::CHANNEL, SpawnEntity::CHANNEL];
    channels.iter().any(|it| it.is_spelt(&payload.channel))
}

fn is_frame(arrival: &Arrival<ToClient>) -> bool {
    arrival.payload().as_ref().is_some_and(is_spawn_frame)
}

/// The RetroAPI client's visit, and its first spawn frame.
fn with_frames(server: &mut Server) -> Outcome<(&Visit, &Arrival<ToClient>)> {
    let (visit, _) = server.ready()?;
    let first = visit.link.arrivals.iter().find(|arrival| is_frame(arrival));
    let first = first.ok_or_else(|| skip("no mod's entity was spawned near the player"))?;
    Ok((visit, first))
}

pub(super) fn id_sync(server: &mut Server) -> Outcome {
    let (Visit { link, .. }, spawn) = with_frames(server)?;
    let actual = match link.first_on(&IdSync::CHANNEL) {
        Some(id_sync) if id_sync.offset < spawn.offset => return Ok(()),
        Some(id_sync) => format!("id_sync only at byte {}", id_sync.offset),
        None if link.splitter.dialect().is_retroapi() => "no id_sync".into(),
        None => return Err(skip("no id_sync and vanilla layouts, as beside StationAPI")),
    };
    let problem = "the client does not know the server's ids yet";
    Err(link.wrong(spawn, problem, "id_sync before this spawn", actual))
}

pub(super) fn spawn_frames(server: &mut Server) -> Outcome {
    let (visit, _) = with_frames(server)?;
    for (arrival, applied) in replay(visit).filter(|(arrival, _)| is_frame(arrival)) {
        let (expected, actual) = match applied {
            Err(EntityError::Wire(error)) => ("a whole spawn frame", error.to_string()),
            Err(EntityError::UnknownHandler(handler)) => {
                ("a handler like my_mod:moa", format!("{handler:?}"))
            }
            _ => match arrival.payload().as_ref().and_then(tracker_without_flags) {
                Some(tracker) => ("a tracker with a byte in slot 0", tracker),
                None => continue,
            },
        };
        let problem = "a client cannot build the entity";
        return Err(visit.link.wrong(arrival, problem, expected, actual));
    }
    Ok(())
}

/// Describes the tracker in a spawn frame, if it lacks the engine's flags.
fn tracker_without_flags(payload: &CustomPayload<'_>) -> Option<String> {
    let tracker: Tracker = match SpawnMob::from_packet(payload).ok()? {
        Some(mob) => mob.tracker,
        None => SpawnEntity::from_packet(payload).ok()??.tracker?,
    };
    match tracker.iter().find(|entry| entry.slot == Slot(0)) {
        Some(flags) if matches!(flags.value, Value::Byte(_)) => None,
        Some(flags) => Some(format!("{:?} in slot 0", flags.value)),
        None => Some(format!("{} entries, none in slot 0", tracker.len())),
    }
}

pub(super) fn spawn_once(server: &mut Server) -> Outcome {
    let (visit, _) = with_frames(server)?;
    let mut mirror = Mirror::new(Registry::new()).admitting_unregistered();
    for arrival in &visit.link.arrivals {
        let before = mirror.entities().len();
        if let Ok(Some(Change::Spawned(id))) = mirror.apply(&arrival.frame.packet())
            && mirror.entities().len() == before
            && is_frame(arrival)
        {
            let problem = "the client replaces the entity that has this id";
            let actual = format_args!("entity {id}, which is in view");
            return Err(visit.link.wrong(arrival, problem, "a free id", actual));
        }
    }
    Ok(())
}

/// The entities that had an update before the client was ready, and since then neither a spawn
/// nor their end; each with its first update.
fn held(visit: &Visit) -> BTreeMap<EntityId, &Arrival<ToClient>> {
    let mut fates = BTreeMap::new();
    for (arrival, applied) in replay(visit) {
        match (applied, arrival.frame.packet()) {
            (_, Clientbound::DestroyEntity(gone)) => drop(fates.insert(gone.entity_id, None)),
            (Ok(Some(Change::Spawned(id))), _) => drop(fates.insert(id, None)),
            (Ok(Some(Change::Reset)), _) => fates.clear(),
            // Whose frame this was cannot be told, and another rule fails on it.
            (Err(_), _) if is_frame(arrival) => return BTreeMap::new(),
            (Err(EntityError::UnknownEntity(id)), _) if Some(arrival.offset) < visit.answered => {
                fates.entry(id).or_insert(Some(arrival));
            }
            _ => {}
        }
    }
    let open = |(id, update): (_, Option<_>)| Some((id, update?));
    fates.into_iter().filter_map(open).collect()
}

/// Gives the server the whole time limit for the spawns that it has held back.
pub(super) fn await_held_spawns(visit: &mut Visit, timeout: Duration) {
    let start = Instant::now();
    while visit.link.end.is_none() && start.elapsed() < timeout && !held(visit).is_empty() {
        visit.link.watch(timeout / 20);
    }
}

pub(super) fn held_spawns(server: &mut Server) -> Outcome {
    server.sound_with_osl()?;
    let (visit, _) = server.ready()?;
    match held(visit).pop_first() {
        Some((id, update)) => Err(visit.link.wrong(
            update,
            "the entity has updates, but the client never sees it",
            format_args!("a spawn of entity {id} after the client's handshake"),
            visit.link.silence(),
        )),
        None => with_frames(server).map(drop),
    }
}

pub(super) fn trackers(server: &mut Server) -> Outcome {
    server.each(|visit| {
        let mut outcome = Err(skip("no tracked value came"));
        for (arrival, applied) in replay(visit) {
            let is_mob = matches!(arrival.frame.packet(), Clientbound::SpawnMob(_));
            match applied {
                Err(EntityError::Values(refusal)) => {
                    let (problem, expected) = ("a slot changes type", "the type that it had");
                    return Err(visit.link.wrong(arrival, problem, expected, refusal));
                }
                Ok(Some(Change::Values(_))) => outcome = Ok(()),
                Ok(_) if is_mob || is_frame(arrival) => outcome = Ok(()),
                _ => {}
            }
        }
        outcome
    })
}
