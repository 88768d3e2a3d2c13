//! What the inspector has to say, in terms that name no version of the game. A [`Sink`] takes it.

mod entity;
mod event;
mod finding;
mod gloss;
mod message;
mod outlet;
mod readable;

pub(crate) use entity::species;
pub use entity::{Change, Entity};
pub use event::{Count, Detail, Event, Name, Origin, Packet, Sink};
pub use finding::{Earlier, Finding, Severity};
pub use gloss::Gloss;
pub(crate) use gloss::abridged;
pub use message::{Excerpt, Message, position_in};
pub(crate) use outlet::Outlet;
pub use readable::Readable;
