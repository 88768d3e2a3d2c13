//! Runs the library's entity mirror over what the server sends.

use std::collections::BTreeSet;
use std::fmt::Write;

use mobwire::aerbunny::Aerbunny;
use mobwire::beta::Clientbound;
use mobwire::retroapi::{Change, EntityError, Mirror, Mirrored, Registry, Species};
use mobwire::wire::{EntityId, Identifier};

use crate::inspect::warnings::Warnings;

/// How many entities that lack a spawn are remembered.
const MAX_UNSPAWNED: usize = 64;

pub(super) struct EntityWatch {
    mirror: Mirror,
    /// Ids that have moved since the login, and have not been spawned. A destroyed one is dropped.
    unspawned: BTreeSet<EntityId>,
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
        match self.mirror.apply(packet) {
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

    /// The entities that had updates but no spawn, and so were invisible.
    pub(super) fn take_unspawned(&mut self) -> BTreeSet<EntityId> {
        std::mem::take(&mut self.unspawned)
    }

    fn describe(&mut self, change: Change, is_timeline: bool, warnings: &mut Warnings) -> String {
        if let Change::Spawned(id) = change {
            self.unspawned.remove(&id);
        }
        let entity = change
            .entity()
            .and_then(|id| Some((id, self.mirror.get(id)?)));
        let mut parts = Vec::new();
        if is_timeline {
            parts.extend(fate(change, entity.map(|(_, entity)| entity)));
        }
        if let (Change::Spawned(_) | Change::Values(_), Some((id, entity))) = (change, entity) {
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
