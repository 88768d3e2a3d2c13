//! Judges what a mirror reports by what came before. What the game itself sends passes.

use std::collections::HashMap;

use mobwire::modern::{Event, Kind, Mirror, Mirrored};
use mobwire::wire::{EntityId, Slot};

use super::words::Words;
use crate::follow::warnings::Warnings;

/// How many entities that are gone are remembered.
const MAX_GONE: usize = 16_384;
/// How many blocks a position may lie beyond where an entity's pace could take it.
const SLACK: f64 = 4.0;
/// The game teleports these in ordinary play.
const TELEPORTERS: [&str; 7] = [
    "player", "enderman", "shulker", "wolf", "cat", "parrot", "fox",
];

#[derive(Default)]
pub(super) struct Fates {
    /// The client's entity, which a replay also spawns.
    pub(super) own: Option<EntityId>,
    /// Whether every spawn since the client joined has been seen.
    pub(super) knows_all: bool,
    tracks: HashMap<EntityId, Track>,
    /// Whether the server has said so. It goes on updating what only the client has dropped.
    gone: HashMap<EntityId, bool>,
    has_forgotten: bool,
}

#[derive(Default)]
struct Track {
    position: [f64; 3],
    /// The length of its last move.
    stride: f64,
    /// Its highest speed since then.
    speed: f64,
    /// How far a teleport has taken it from its base.
    from_base: f64,
    /// A passenger's moves are not sent.
    has_ridden: bool,
    /// The cause of its last jump.
    jumped: Option<&'static str>,
}

impl Fates {
    pub(super) fn judge(&mut self, kind: Kind, mirror: &Mirror, words: Words, out: &mut Warnings) {
        for &event in mirror.events() {
            let Some(id) = event.entity() else {
                (self.tracks, self.gone) = Default::default();
                continue;
            };
            match (event, mirror.get(id)) {
                _ if Some(id) == self.own => {}
                (Event::Replaced(_), _) => out.add(format_args!(
                    "the id of entity {id} is reused while it is alive, so the client drops the first"
                )),
                (Event::Unlisted(_), _) => {
                    out.add(format_args!(
                        "entity {id} is a player who is not in the list of players, so the client \
                         drops it"
                    ));
                    self.bury(id, false);
                }
                (Event::Removed(_) | Event::Unknown(_), _) if kind == Kind::RemoveEntities => {
                    self.bury(id, true);
                }
                (Event::Removed(_), _) => self.bury(id, false),
                // The game sends these for vehicles and holders that are out of view.
                (Event::Unknown(_), _)
                    if matches!(kind, Kind::SetPassengers | Kind::SetLeash | Kind::TakeItem) => {}
                (Event::Unknown(_), _) => {
                    let fate = match self.gone.get(&id) {
                        Some(true) => "was removed",
                        None if self.knows_all && !self.has_forgotten => "was never spawned",
                        None if self.knows_all => "is not in view",
                        _ => continue,
                    };
                    out.add(format_args!(
                        "an update for entity {id}, which {fate}, so the client ignores it"
                    ));
                }
                (Event::Spawned(_), Some(entity)) => {
                    self.gone.remove(&id);
                    let mut track = Track::default();
                    track.arrive(entity, 0.0);
                    self.tracks.insert(id, track);
                }
                (_, Some(entity)) if let Some(track) = self.tracks.get_mut(&id) => {
                    if let Some(jump) = track.follow(event, entity, words) {
                        out.add(format_args!("entity {id} jumps {jump}"));
                    }
                    if matches!(event, Event::Moved { .. } | Event::Placed { .. }) {
                        track.has_ridden = mirror.vehicle(id).is_some();
                    }
                }
                _ => {}
            }
            if let Event::Passengers(_) = event {
                for rider in mirror.passengers(id) {
                    (self.tracks.entry(rider)).and_modify(|track| track.has_ridden = true);
                }
            }
        }
    }

    fn bury(&mut self, id: EntityId, is_said: bool) {
        if self.gone.len() == MAX_GONE {
            (self.gone, self.has_forgotten) = (HashMap::new(), true);
        }
        self.tracks.remove(&id);
        self.gone.insert(id, is_said);
    }
}

impl Track {
    /// Describes a jump, unless the entity's last had the same cause.
    fn follow(&mut self, event: Event, entity: &Mirrored, words: Words) -> Option<String> {
        self.speed = self.speed.max(distance([0.0; 3], entity.velocity));
        let (from, to) = (self.position, entity.position);
        let length = distance(from, to);
        let why = match event {
            Event::Moved { .. } if self.from_base > 1.0 => Some(
                "a move starts from the base, which teleport_entity leaves alone and \
                 entity_position_sync sets",
            ),
            Event::Placed { .. } if length > SLACK && !self.may_cover(length, entity, words) => {
                Some("the moves before it do not lead there")
            }
            Event::Moved { .. } | Event::Placed { .. } => None,
            _ => return None,
        };
        self.arrive(entity, if why.is_some() { 0.0 } else { length });
        self.from_base = match event {
            Event::Placed { .. } => distance(entity.base, to),
            _ => 0.0,
        };
        let why = why.filter(|&why| !self.has_ridden && self.jumped.replace(why) != Some(why))?;
        let [from, to] = [from, to].map(|[x, y, z]| format!("{x:.2} {y:.2} {z:.2}"));
        Some(format!("{length:.1} blocks, from {from} to {to}: {why}"))
    }

    fn may_cover(&self, length: f64, entity: &Mirrored, words: Words) -> bool {
        let field = words.field(Some(entity.entity_type), Slot(9));
        // The game updates what lives every 3 ticks, and the rest every 20 at most.
        let ticks = match field {
            Some(("health", _)) => 3.0,
            _ => 20.0,
        };
        length <= SLACK + 2.0 * self.stride + ticks * self.speed
            || (words.entity_type(entity.entity_type)).is_some_and(|it| TELEPORTERS.contains(&it))
    }

    fn arrive(&mut self, entity: &Mirrored, stride: f64) {
        (self.position, self.stride) = (entity.position, stride);
        self.speed = distance([0.0; 3], entity.velocity);
    }
}

fn distance(from: [f64; 3], to: [f64; 3]) -> f64 {
    let squares = from.iter().zip(to).map(|(from, to)| (to - from).powi(2));
    squares.sum::<f64>().sqrt()
}
