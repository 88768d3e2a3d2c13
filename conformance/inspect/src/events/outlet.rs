//! Where the stages send their events.

use std::fmt::Display;

use super::entity::Entity;
use super::event::{Detail, Event, Origin, Packet, Sink};
use super::finding::Finding;

/// A sink, and the origin of the bytes that are being read.
pub(crate) struct Outlet<'a> {
    pub(crate) sink: &'a mut dyn Sink,
    pub(crate) origin: Origin,
    pub(crate) detail: Detail,
}

impl Outlet<'_> {
    #[inline]
    pub(crate) fn packet(&mut self, packet: &Packet) {
        self.sink.take(self.origin, Event::Packet(packet));
    }

    pub(crate) fn entity(&mut self, entity: &Entity) {
        self.sink.take(self.origin, Event::Entity(entity));
    }

    pub(crate) fn finding(&mut self, finding: &Finding) {
        self.sink.take(self.origin, Event::Finding(finding));
    }

    pub(crate) fn note(&mut self, text: impl Display) {
        self.sink.take(self.origin, Event::Note(&text.to_string()));
    }
}
