//! RetroAPI 0.4.1, which gives Beta mods their own entities over [OSL](crate::osl).
//!
//! The spawn frames were checked by running RetroAPI's own classes.

pub mod channels;
mod spawn;

pub use spawn::{SpawnEntity, SpawnMob};
