//! Runs the library's entity mirror over what the server sends.

use std::collections::{BTreeMap, BTreeSet};

use mobwire::beta::Clientbound;
use mobwire::beta::tracker::Beta;
use mobwire::retroapi::{Change, EntityError, Mirror, Mirrored};
use mobwire::sync::Replica;
use mobwire::wire::EntityId;

use crate::follow::mods::Mods;
use crate::follow::warnings::Warnings;

/// How many entities that lack a spawn are remembered at once.
const MAX_UNSPAWNED: usize = 65_536;
/// At this many entities without a spawn, their values are forgotten, which can only cost a warning.
const MAX_UNMIRRORED: usize = 1024;

pub(super) struct Entities {
    mirror: Mirror,
    /// Ids that have moved since the login, and have not been spawned. A destroyed one is dropped.
    unspawned: BTreeSet<EntityId>,
    has_more_unspawned: bool,
    /// The values of entities that the mirror lacks, as all do when a capture starts late.
    unmirrored: BTreeMap<EntityId, Replica<Beta>>,
}

impl Entities {
    pub(super) fn new(mods: &Mods) -> Self {
        Self {
            mirror: Mirror::new(mods.entity_types()).admitting_unregistered(),
            unspawned: BTreeSet::new(),
            has_more_unspawned: false,
            unmirrored: BTreeMap::new(),
        }
    }

    /// Applies a packet, and says what it leaves behind: a known mob's values always, and with
    /// `is_timeline` any entity's place and fate.
    pub(super) fn apply(
        &mut self,
        packet: &Clientbound,
        is_timeline: bool,
        mods: &mut Mods,
        warnings: &mut Warnings,
    ) -> String {
        let applied = match self.mirror.apply(packet) {
            Err(unknown @ EntityError::UnknownEntity(id)) => {
                self.apply_unmirrored(id, packet).and(Err(unknown))
            }
            applied => applied,
        };
        match applied {
            Ok(Some(change)) => return self.describe(change, is_timeline, mods, warnings),
            // A frame that does not decode is reported as the payload that it is.
            Ok(None) | Err(EntityError::Wire(_)) => {}
            // This is normal: RetroAPI holds a spawn back, but not the entity's other packets.
            Err(EntityError::UnknownEntity(id)) if self.mirror.player().is_some() => {
                if let Clientbound::DestroyEntity(_) = packet {
                    self.unspawned.remove(&id);
                } else if self.unspawned.len() < MAX_UNSPAWNED {
                    self.unspawned.insert(id);
                } else {
                    self.has_more_unspawned |= !self.unspawned.contains(&id);
                }
                if is_timeline {
                    return "not spawned, so the client ignores this".into();
                }
            }
            Err(EntityError::UnknownEntity(_)) => {}
            Err(EntityError::Values(refusal)) => {
                warnings.add(format_args!("a slot changes type: {refusal}"))
            }
            Err(refusal) => {
                warnings.add(format_args!("the client's entities refuse this: {refusal}"))
            }
        }
        String::new()
    }

    fn apply_unmirrored(&mut self, id: EntityId, packet: &Clientbound) -> Result<(), EntityError> {
        match packet {
            Clientbound::EntityMetadata(update) => {
                if self.unmirrored.len() == MAX_UNMIRRORED {
                    self.unmirrored.clear();
                }
                self.unmirrored.entry(id).or_default().apply(update)?;
            }
            Clientbound::DestroyEntity(_) => drop(self.unmirrored.remove(&id)),
            _ => {}
        }
        Ok(())
    }

    /// The entities that had updates but no spawn, and so were invisible.
    pub(super) fn unspawned(&self) -> Option<String> {
        let mut ids = Vec::from_iter(self.unspawned.iter().map(EntityId::to_string));
        if self.has_more_unspawned {
            ids.push(format!(
                "perhaps more, as over {MAX_UNSPAWNED} waited at once"
            ));
        }
        (!ids.is_empty()).then(|| ids.join(", "))
    }

    fn describe(
        &mut self,
        change: Change,
        is_timeline: bool,
        mods: &mut Mods,
        warnings: &mut Warnings,
    ) -> String {
        match change {
            Change::Spawned(id) => {
                self.unspawned.remove(&id);
                self.unmirrored.remove(&id);
            }
            Change::Reset => self.unmirrored.clear(),
            _ => {}
        }
        let has_values = matches!(change, Change::Spawned(_) | Change::Values(_));
        if !is_timeline && !has_values {
            return String::new();
        }
        let entity = change
            .entity()
            .and_then(|id| Some((id, self.mirror.get(id)?)));
        let mut parts = Vec::new();
        if is_timeline {
            parts.extend(fate(change, entity.map(|(_, entity)| entity)));
        }
        if let Some((id, entity)) = entity.filter(|_| has_values)
            && let Some(handler) = entity.handler()
        {
            parts.extend(mods.mob(id, handler, &entity.values, warnings));
        }
        parts.join("; ")
    }
}

fn fate(change: Change, entity: Option<&Mirrored>) -> Option<String> {
    let place = |entity: &Mirrored| {
        let [x, y, z] = entity.pose.to_blocks();
        format!("at {x} {y} {z}")
    };
    Some(match change {
        Change::Spawned(_) => format!("spawned {}", place(entity?)),
        Change::Moved(_) => place(entity?),
        Change::Vehicle(_) => entity?
            .vehicle
            .map_or("dismounted".into(), |vehicle| format!("rides {vehicle}")),
        Change::Destroyed(_) => "destroyed".into(),
        _ => return None,
    })
}
