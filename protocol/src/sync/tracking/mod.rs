//! Who sees which entity, and how a tick's packets reach them, for a publisher of any version.
//!
//! A publisher keeps its entities in a [`World`], and supplies the packets. Its tick is
//! [`update`](World::update), [`show`](World::show), any [`post`](World::post) of its own, and
//! [`deliver`](World::deliver).

mod agenda;
mod delivery;
mod grid;
mod outbox;
mod seats;
mod world;

pub(crate) use agenda::{Agenda, Schedule};
pub use delivery::Delivery;
pub(crate) use grid::Place;
pub(crate) use outbox::Post;
pub(crate) use seats::Seats;
pub(crate) use world::{Tracked, World};
