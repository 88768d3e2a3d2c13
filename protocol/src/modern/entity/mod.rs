//! The packets of an entity's life, but for its [data](super::entity_data).

mod attributes;
mod effects;
mod equipment;
mod lifetime;
mod motion;
mod moves;
mod teleport;

pub use attributes::{Attribute, Modifier, UpdateAttributes};
pub use effects::{Animate, Animation, DamageEvent, EntityEvent, HurtAnimation, Swing, TakeItem};
pub use equipment::{EquipmentSlot, Equipped, SetEquipment};
pub use lifetime::{RemoveEntities, SetLeash, SetPassengers, SpawnEntity, SpawnOrb, SpawnPlayer};
pub use motion::{Angle, Motion, PackedVelocity, SetVelocity, Vec3};
pub use moves::{Delta, MoveEntity, MoveRotateEntity, Path, RotateEntity, RotateHead, Step};
pub use teleport::{
    MinecartStep, MoveMinecart, Relative, Route, SyncPosition, TeleportEntity, Waypoint,
};
