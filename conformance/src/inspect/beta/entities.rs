//! Runs the library's entity mirror over what the server sends.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use mobwire::aerbunny::Aerbunny;
use mobwire::beta::Clientbound;
use mobwire::beta::tracker::Beta;
use mobwire::retroapi::{Change, EntityError, Mirror, Mirrored, Registry, Species};
use mobwire::sync::Replica;
use mobwire::wire::{EntityId, Identifier};

use crate::inspect::warnings::Warnings;

/// How many entities that lack a spawn are remembered.
const MAX_UNSPAWNED: usize = 64;
/// At this many entities without a spawn, their values are forgotten, which can only cost a warning.
const MAX_UNMIRRORED: usize = 1024;

pub(super) struct EntityWatch {
    mirror: Mirror,
    /// Ids that have moved since the login, and have not been spawned. A destroyed one is dropped.
    unspawned: BTreeSet<EntityId>,
    /// The values of entities that the mirror lacks, as all do when a capture starts late.
    unmirrored: BTreeMap<EntityId, Replica<Beta>>,
}

impl Default for EntityWatch {
    fn default() -> Self {
        let mut registry = Registry::new();
        registry
            .register(Aerbunny::entity_type(Aerbunny::HANDLER))
            .expect("it is the only type");
        Self {
            mirror: Mirror::new(registry).admitting_unregistered(),
            unspawned: BTreeSet::new(),
            unmirrored: BTreeMap::new(),
        }
    }
}

impl EntityWatch {
    /// Applies a packet, and says what it leaves behind: a bunny's values always, and with
    /// `is_timeline` any entity's place and fate.
    pub(super) fn apply(
        &mut self,
        packet: &Clientbound,
        is_timeline: bool,
        warnings: &mut Warnings,
    ) -> String {
        let applied = match self.mirror.apply(packet) {
            Err(unknown @ EntityError::UnknownEntity(id)) => {
                self.apply_unmirrored(id, packet).and(Err(unknown))
            }
            applied => applied,
        };
        match applied {
            Ok(Some(change)) => return self.describe(change, is_timeline, warnings),
            // A frame that does not decode is reported as the payload that it is.
            Ok(None) | Err(EntityError::Wire(_)) => {}
            // This is normal: RetroAPI holds a spawn back, but not the entity's other packets.
            Err(EntityError::UnknownEntity(id)) if self.mirror.player().is_some() => {
                if let Clientbound::DestroyEntity(_) = packet {
                    self.unspawned.remove(&id);
                } else if self.unspawned.len() < MAX_UNSPAWNED {
                    self.unspawned.insert(id);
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
    pub(super) fn take_unspawned(&mut self) -> BTreeSet<EntityId> {
        std::mem::take(&mut self.unspawned)
    }

    fn describe(&mut self, change: Change, is_timeline: bool, warnings: &mut Warnings) -> String {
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
        if let Some((id, entity)) = entity.filter(|_| has_values) {
            parts.extend(bunny(id, entity, warnings));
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

/// A bunny's values by name, whichever mod's namespace it is in.
fn bunny(id: EntityId, entity: &Mirrored, warnings: &mut Warnings) -> Option<String> {
    let Species::Modded(handler) = &entity.species else {
        return None;
    };
    if Identifier::new(handler).parts().1 != Identifier::new(Aerbunny::HANDLER).parts().1 {
        return None;
    }
    let bunny: Aerbunny = entity.values.read().ok()?;
    let engine = bunny.flags.iter_names().map(|(name, _)| name);
    let flags: Vec<_> = engine
        .chain(bunny.state.iter_names().map(|(name, _)| name))
        .collect();
    let mut text = format!("aerbunny flags=[{}]", flags.join(" ").to_lowercase());
    for (name, float) in [
        ("puffiness", bunny.puffiness),
        ("vertical_velocity", bunny.vertical_velocity),
    ] {
        let float = float.get();
        write!(text, " {name}={float:?}").ok()?;
        if !float.is_finite() {
            warnings.add(format_args!(
                "non-finite float in the Aerbunny {id}: {name}={float}"
            ));
        }
    }
    Some(text)
}
