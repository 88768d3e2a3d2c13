//! Which packets are shown.

use mobwire::wire::{Direction, EntityId};

use crate::events::{Name, Packet, Readable};

/// A packet is shown if it matches one entry of each list that has any.
#[derive(Debug, Default)]
pub struct Filter {
    /// By its number. Findings in the others are not looked for.
    pub connection: Option<u32>,
    /// Findings in the other are hidden too.
    pub direction: Option<Direction>,
    /// Packet ids.
    pub ids: Vec<i32>,
    /// Packet names, the game's or mobwire's. One list with `ids`.
    pub names: Vec<&'static str>,
    /// A whole name, a namespace or a path, in any case.
    pub channels: Vec<String>,
    /// Named in any field.
    pub entities: Vec<EntityId>,
}

impl Filter {
    pub(super) fn shows(&self, direction: Direction) -> bool {
        self.direction.is_none_or(|wanted| wanted == direction)
    }

    pub(super) fn shows_entity(&self, id: EntityId) -> bool {
        self.entities.is_empty() || self.entities.contains(&id)
    }

    pub(super) fn shows_kind(&self, id: i32, name: Name) -> bool {
        self.ids.is_empty() && self.names.is_empty()
            || self.ids.contains(&id)
            || [name.game, name.own]
                .iter()
                .flatten()
                .any(|name| self.names.contains(name))
    }

    #[inline]
    pub(super) fn passes(&self, packet: &Packet) -> bool {
        self.shows(packet.direction)
            && self.shows_kind(packet.id, packet.name)
            && (self.channels.is_empty()
                || packet.channel.is_some_and(|name| self.shows_channel(name)))
            && (self.entities.is_empty() || self.names_entity(packet))
    }

    fn shows_channel(&self, name: &str) -> bool {
        const SEPARATORS: [char; 2] = [':', '|'];
        let name = name.to_lowercase();
        let parts = || name.split(SEPARATORS);
        self.channels.iter().any(|wanted| {
            let wanted = wanted.trim().to_lowercase();
            parts().eq(wanted.split(SEPARATORS)) || parts().any(|part| part == wanted)
        })
    }

    fn names_entity(&self, packet: &Packet) -> bool {
        let mut readable = Readable::seeking(&self.entities);
        for message in packet.message.iter().chain(packet.payloads) {
            message.walk(&mut readable);
        }
        readable.names_sought
    }
}
