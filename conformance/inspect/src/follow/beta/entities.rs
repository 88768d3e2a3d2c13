//! Runs the library's entity mirror over what the server sends.

use std::collections::{BTreeMap, BTreeSet};

use mobwire::beta::tracker::Beta;
use mobwire::beta::{Clientbound, names};
use mobwire::retroapi::{Change, EntityError, Mirror, Mirrored};
use mobwire::sync::Replica;
use mobwire::wire::EntityId;

use super::words;
use crate::events::{self, Detail, Entity, Outlet};
use crate::follow::mods::Mods;
use crate::follow::warnings::Warnings;

/// How many entities that lack a spawn are remembered at once.
const MAX_UNSPAWNED: usize = 65_536;
/// At this many entities without a spawn, their values are forgotten, which can only cost a warning.
const MAX_UNMIRRORED: usize = 1024;

pub(super) struct Entities {
    pub(super) mirror: Mirror,
    /// By slot, the item and the damage of what each holds and wears. The mirror keeps neither.
    equipment: BTreeMap<EntityId, [Option<[i16; 2]>; 5]>,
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
            equipment: BTreeMap::new(),
            unspawned: BTreeSet::new(),
            has_more_unspawned: false,
            unmirrored: BTreeMap::new(),
        }
    }

    /// Applies a packet, and says what it leaves behind: a known mob's values always, and in a
    /// timeline any entity's place and fate.
    pub(super) fn apply(
        &mut self,
        packet: &Clientbound,
        detail: Detail,
        changes: &mut Vec<events::Change>,
        mods: &mut Mods,
        warnings: &mut Warnings,
    ) -> String {
        let is_timeline = detail == Detail::Timeline;
        if let Clientbound::EntityEquipment(it) = packet
            && self.mirror.get(it.entity_id).is_some()
            && let Some(slot) = self
                .equipment
                .entry(it.entity_id)
                .or_default()
                .get_mut(it.slot as usize)
        {
            *slot = (it.item_id >= 0).then_some([it.item_id, it.damage]);
        }
        let applied = match self.mirror.apply(packet) {
            Err(unknown @ EntityError::UnknownEntity(id)) => {
                self.apply_unmirrored(id, packet).and(Err(unknown))
            }
            applied => applied,
        };
        match applied {
            Ok(Some(change)) => {
                if detail >= Detail::Timeline {
                    self.tell(change, changes);
                }
                return self.describe(change, is_timeline, mods, warnings);
            }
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

    /// Sends those that the client has.
    pub(super) fn list(&self, out: &mut Outlet) {
        let mirror = &self.mirror;
        for (id, it) in mirror
            .entities()
            .filter(|(id, _)| Some(*id) != mirror.player())
        {
            let slots = (0..).zip(self.equipment.get(&id).into_iter().flatten());
            let held = slots.filter_map(|(slot, stack)| Some((slot, (*stack)?)));
            let hex = |(slot, [item, damage]): (_, [i16; 2])| {
                (slot, format!("{item:04x}{damage:04x}").into())
            };
            let worn = held.clone().map(|(slot, [item, damage])| {
                format!(
                    "{}={item}:{damage}",
                    names::equipment_slot(slot).unwrap_or_default()
                )
            });
            out.entity(&Entity {
                entity: id,
                species: words::species(it),
                position: it.pose.to_blocks(),
                yaw: it.pose.yaw.to_degrees().into(),
                pitch: it.pose.pitch.to_degrees().into(),
                vehicle: it.vehicle,
                passengers: Vec::from_iter(mirror.rider(id)),
                equipment: held.map(hex).collect(),
                worn: worn.collect(),
            });
        }
    }

    fn tell(&self, change: Change, changes: &mut Vec<events::Change>) {
        let Some(id) = change.entity() else {
            return changes.push(events::Change::Reset {});
        };
        let Some(entity) = self.mirror.get(id) else {
            return changes.push(events::Change::Removed(id));
        };
        if let Change::Spawned(_) = change {
            changes.push(events::Change::Spawned(id, words::species(entity)));
        }
        if let Change::Spawned(_) | Change::Moved(_) = change {
            changes.push(events::Change::At(id, entity.pose.to_blocks()));
        }
        if let Change::Spawned(_) | Change::Values(_) = change {
            changes.extend(entity.values.entries().iter().filter_map(|entry| {
                let name = words::slot(Some(entity), entry.slot).map(String::from);
                let name = name.unwrap_or_else(|| format!("slot {}", entry.slot));
                events::Change::value(id, name, entry)
            }));
        }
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
                self.equipment.remove(&id);
            }
            Change::Destroyed(id) => _ = self.equipment.remove(&id),
            Change::Reset => (self.unmirrored, self.equipment) = Default::default(),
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
