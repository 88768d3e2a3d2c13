//! What the game's kinds of entity and their slots stand for. The game has no such names.

use crate::wire::Slot;

/// The name of a [`SpawnMob`](super::packet::SpawnMob)'s kind.
pub fn mob(kind: i8) -> Option<&'static str> {
    Some(match kind {
        48 => "mob",
        49 => "monster",
        50 => "creeper",
        51 => "skeleton",
        52 => "spider",
        53 => "giant",
        54 => "zombie",
        55 => "slime",
        56 => "ghast",
        57 => "zombie_pigman",
        90 => "pig",
        91 => "sheep",
        92 => "cow",
        93 => "chicken",
        94 => "squid",
        95 => "wolf",
        _ => return None,
    })
}

/// The name of a [`SpawnObject`](super::packet::SpawnObject)'s kind.
pub fn object(kind: i8) -> Option<&'static str> {
    Some(match kind {
        1 => "boat",
        10 => "minecart",
        11 => "chest_minecart",
        12 => "furnace_minecart",
        50 => "tnt",
        60 => "arrow",
        61 => "snowball",
        62 => "egg",
        63 => "fireball",
        70 => "falling_sand",
        71 => "falling_gravel",
        90 => "fishing_bobber",
        _ => return None,
    })
}

/// The name of a tracker's slot, in a mob of this kind or in any other entity.
pub fn slot(mob_kind: Option<i8>, slot: Slot) -> Option<&'static str> {
    Some(match (slot.0, mob_kind.and_then(mob)) {
        (0, _) => "flags",
        (16, Some("creeper")) => "fuse",
        (17, Some("creeper")) => "charged",
        (16, Some("ghast")) => "attacking",
        (16, Some("slime")) => "size",
        (16, Some("pig")) => "saddled",
        (16, Some("sheep")) => "wool",
        (16, Some("wolf")) => "wolf_flags",
        (17, Some("wolf")) => "owner",
        (18, Some("wolf")) => "health",
        _ => return None,
    })
}

/// The name of an [`EntityEquipment`](super::packet::EntityEquipment)'s slot.
pub fn equipment_slot(slot: i16) -> Option<&'static str> {
    let names = ["hand", "feet", "legs", "chest", "head"];
    names.get(usize::try_from(slot).ok()?).copied()
}
