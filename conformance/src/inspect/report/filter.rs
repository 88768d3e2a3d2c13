//! Which packets are shown.

use mobwire::wire::{Direction, EntityId};

use super::Packet;
use crate::inspect::readable::Readable;

/// A packet is shown if it matches one entry of each list that has any.
#[derive(Default)]
pub(crate) struct Filter {
    pub(crate) connection: Option<u32>,
    pub(crate) direction: Option<Direction>,
    pub(crate) ids: Vec<i32>,
    /// One list with `ids`.
    pub(crate) names: Vec<&'static str>,
    /// In lower case: a whole name, a namespace or a path.
    pub(crate) channels: Vec<String>,
    pub(crate) entities: Vec<EntityId>,
}

impl Filter {
    pub(super) fn shows(&self, direction: Direction) -> bool {
        self.direction.is_none_or(|wanted| wanted == direction)
    }

    pub(super) fn shows_kind(&self, id: i32, name: Option<&str>) -> bool {
        self.ids.is_empty() && self.names.is_empty()
            || self.ids.contains(&id)
            || name.is_some_and(|name| self.names.contains(&name))
    }

    #[inline]
    pub(super) fn passes(&self, packet: &Packet) -> bool {
        self.shows(packet.context.direction)
            && self.shows_kind(packet.id, packet.name)
            && (self.channels.is_empty()
                || packet.channel.is_some_and(|name| self.shows_channel(name)))
            && (self.entities.is_empty() || self.names_entity(packet))
    }

    fn shows_channel(&self, name: &str) -> bool {
        const SEPARATORS: [char; 2] = [':', '|'];
        let parts = || name.split(SEPARATORS);
        self.channels.iter().any(|wanted| {
            parts().eq(wanted.split(SEPARATORS)) || parts().any(|part| part == wanted)
        })
    }

    fn names_entity(&self, packet: &Packet) -> bool {
        let mut readable = Readable::seeking(&self.entities);
        for message in packet.message.iter().chain(packet.payloads) {
            message.write_readable(&mut readable);
        }
        readable.names_sought
    }
}
