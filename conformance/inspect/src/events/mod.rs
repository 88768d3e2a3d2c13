//! What the inspector has to say, in terms that name no version of the game. A [`Sink`] takes it.

mod event;
mod finding;
mod message;
mod outlet;
mod readable;

pub use event::{Count, Detail, Event, Name, Origin, Packet, Sink};
pub use finding::{Earlier, Finding, Severity};
pub use message::{Message, position_in};
pub(crate) use outlet::Outlet;
pub use readable::Readable;
