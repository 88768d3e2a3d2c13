//! Names for the kinds and slots of Beta's entities.

use mobwire::beta::tracker::Tracker;
use mobwire::beta::{Clientbound, names};
use mobwire::retroapi::{Mirror, Mirrored, Species};
use mobwire::wire::Slot;
use serde_json::Value;

use crate::events::{self, Gloss};

#[inline]
pub(super) fn glosses(packet: &Clientbound, mirror: &Mirror) -> Vec<Gloss> {
    let slots = |id, tracker: &Tracker, glosses: &mut Vec<Gloss>| {
        let name = |entry_slot| Gloss::name("slot", slot(mirror.get(id), entry_slot));
        glosses.extend(tracker.iter().map(|entry| name(entry.slot)));
    };
    let mut glosses = Vec::new();
    match packet {
        Clientbound::SpawnMob(spawn) => {
            glosses.push(Gloss::name("kind", names::mob(spawn.kind)));
            slots(spawn.entity_id, &spawn.metadata, &mut glosses);
        }
        Clientbound::EntityMetadata(it) => slots(it.entity_id, &it.metadata, &mut glosses),
        Clientbound::SpawnObject(it) => glosses.push(Gloss::name("kind", names::object(it.kind))),
        Clientbound::EntityEquipment(it) => {
            glosses.push(Gloss::name("slot", names::equipment_slot(it.slot)));
        }
        _ => {}
    }
    glosses
}

pub(super) fn slot(entity: Option<&Mirrored>, slot: Slot) -> Option<&'static str> {
    match entity.map(|entity| &entity.species) {
        Some(&Species::Mob(kind)) => names::slot(Some(kind), slot),
        _ => names::slot(None, slot),
    }
}

pub(super) fn species(entity: &Mirrored) -> Value {
    let (name, kind) = match entity.species {
        Species::Modded(ref handler) => return (**handler).into(),
        Species::Player => (Some("player"), 0),
        Species::Item => (Some("item"), 0),
        Species::Painting => (Some("painting"), 0),
        Species::Object(kind) => (names::object(kind), kind),
        Species::Mob(kind) => (names::mob(kind), kind),
    };
    events::species(name, kind.into())
}
