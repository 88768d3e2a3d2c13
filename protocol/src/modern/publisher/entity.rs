//! One published entity, and the packets that show it.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::{convert::Infallible, mem};

use super::EntityType;
use super::entity_type::Numbering;
use super::tracker::{self, News, Pose, Tracker};
use super::writer::{Encoded, Lane, Out, Post, Writer};
use crate::modern::entity_data::Entry;
use crate::modern::riding::Riding;
use crate::modern::version::Role;
use crate::modern::{
    BundleDelimiter, EntityData, Equipped, Feature, Modern, Protocol, RemoveEntities, RotateHead,
    SetEquipment, SetLeash, SetPassengers, SpawnEntity, SpawnPlayer, Uuid,
};
use crate::sync::Store;
use crate::sync::tracking::{Agenda, Place, Tracked};
use crate::wire::{Double, EntityId};

#[derive(Clone, Debug)]
pub(super) struct Entity {
    pub(super) id: EntityId,
    pub(super) tracker: Tracker,
    /// Whether anything but its pose has changed since the last tick.
    pub(super) has_details: bool,
    pub(super) details: Box<Details>,
}

/// What most ticks do not look at.
#[derive(Clone, Debug)]
pub(super) struct Details {
    pub(super) numbering: Arc<Numbering>,
    uuid: Uuid,
    pub(super) spawn_data: i32,
    pub(super) values: Store<Modern>,
    /// Each with whether it has changed.
    pub(super) equipment: Vec<(Equipped<'static>, bool)>,
    pub(super) leash_holder: Option<EntityId>,
    pub(super) has_new_leash: bool,
    /// The caller's messages for each new viewer.
    pub(super) kept: Vec<(&'static str, Encoded)>,
    /// Those for the next tick.
    pub(super) queued: Vec<Encoded>,
}

impl Tracked for Entity {
    const IS_RANGE_ROUND: bool = true;
    type Lane = Lane;
    type Viewer = (EntityId, Protocol);

    #[inline]
    fn place(&self) -> Place {
        place(self.tracker.told.position)
    }

    #[inline]
    fn is_shown_to(&self, &(player, protocol): &Self::Viewer) -> bool {
        player != self.id && self.details.numbering.id(protocol).is_some()
    }

    fn write_removal(&self, post: &mut Post<'_>) {
        let ids = [self.id];
        let packet = RemoveEntities {
            entity_ids: ids[..].into(),
        };
        Writer::default().each(post, |out| out.send(&packet));
    }
}

#[inline]
pub(super) fn place(position: [f64; 3]) -> Place {
    Place(position.map(|blocks| (blocks * 32.0) as i32))
}

impl Entity {
    pub(super) fn new(
        id: EntityId,
        uuid: Uuid,
        of: &EntityType,
        position: [f64; 3],
        now: u64,
    ) -> Self {
        let details = Details {
            numbering: of.numbering.clone(),
            uuid,
            spawn_data: 0,
            values: of.defaults.clone(),
            equipment: Vec::new(),
            leash_holder: None,
            has_new_leash: false,
            kept: Vec::new(),
            queued: Vec::new(),
        };
        Self {
            id,
            tracker: Tracker::new(position, of.tracking, now),
            has_details: true,
            details: Box::new(details),
        }
    }

    /// Puts it on the agenda for its next step.
    #[inline]
    pub(super) fn book_step(&mut self, agenda: &mut Agenda) {
        self.tracker.schedule.book(self.id, agenda);
    }

    /// Puts it on the agenda for the next tick.
    pub(super) fn book_details(&mut self, agenda: &mut Agenda) {
        if !mem::replace(&mut self.has_details, true) {
            agenda.book(agenda.now(), self.id);
        }
    }

    /// Writes what its viewers need on this tick, its passengers apart.
    #[inline]
    pub(super) fn write_update(
        &mut self,
        agenda: &mut Agenda,
        writer: &mut Writer,
        post: &mut Post<'_>,
    ) {
        let (id, has_details) = (self.id, mem::take(&mut self.has_details));
        let has_new_values = has_details && self.details.values.has_changed();
        let news = self.tracker.tick(id, has_new_values, agenda);
        if news != News::default() || has_details {
            let (tracker, details) = (&self.tracker, has_details.then_some(&*self.details));
            writer.each(post, |out| {
                tracker.write_pose(id, news, out);
                if let Some(details) = details {
                    details.write_changes(id, out);
                }
                tracker.write_rest(id, news, out);
            });
        }
        if has_details {
            self.details.forget_changes();
        }
    }

    /// Writes, before the update, what a player is told of its own entity.
    pub(super) fn write_to_itself(&self, is_new_viewer: bool, out: &mut Out<'_>) {
        let details = &self.details;
        if details.numbering.id(out.protocol).is_none() {
            return;
        }
        if is_new_viewer {
            details.write_values(self.id, details.values.non_default(), out);
            (details.kept.iter()).for_each(|(_, message)| out.send_encoded(message));
        }
        details.write_values(self.id, details.values.changed(), out);
        (details.queued.iter()).for_each(|message| out.send_encoded(message));
        if self.tracker.is_knocked {
            tracker::write_velocity(self.id, self.tracker.actual.velocity, out);
        }
    }

    /// Writes the bundle that a new viewer gets.
    pub(super) fn write_spawn(&self, riding: &Riding, out: &mut Out<'_>) {
        let (id, details) = (self.id, &self.details);
        out.send(&BundleDelimiter);
        self.write_arrival(out);
        details.write_values(id, details.values.non_default(), out);
        (details.kept.iter()).for_each(|(_, message)| out.send_encoded(message));
        details.write_equipment(id, |(held, _)| !held.stack.is_empty(), out);
        let carries = riding.passengers(id).next().map(|_| id);
        for vehicle in [carries, riding.vehicle(id)].into_iter().flatten() {
            write_passengers(vehicle, &Vec::from_iter(riding.passengers(vehicle)), out);
        }
        if details.leash_holder.is_some() {
            details.write_leash(id, out);
        }
        out.send(&BundleDelimiter);
    }

    fn write_arrival(&self, out: &mut Out<'_>) {
        let Pose {
            position,
            velocity,
            yaw,
            pitch,
            head_yaw,
            ..
        } = self.tracker.told;
        let (entity_id, uuid, protocol) = (self.id, self.details.uuid, out.protocol);
        let entity_type = self.details.numbering.id(protocol).unwrap_or_default();
        if !protocol.has(Feature::PLAYERS_AS_ENTITIES)
            && entity_type == protocol.entity_type_of(Role::Player)
        {
            let position = position.into();
            out.send(&SpawnPlayer {
                entity_id,
                uuid,
                position,
                yaw,
                pitch,
            });
            out.send(&RotateHead {
                entity_id,
                head_yaw,
            });
        } else {
            let [x, y, z] = position.map(Double);
            let (data, velocity) = (self.details.spawn_data, tracker::motion(velocity, out));
            out.send(&SpawnEntity {
                entity_id,
                uuid,
                entity_type,
                x,
                y,
                z,
                pitch,
                yaw,
                head_yaw,
                data,
                velocity,
            });
        }
        if !protocol.has(Feature::SPAWN_VELOCITY) && velocity != [0.0; 3] {
            tracker::write_velocity(entity_id, velocity, out);
        }
    }
}

impl Details {
    fn write_changes(&self, id: EntityId, out: &mut Out<'_>) {
        self.write_values(id, self.values.changed(), out);
        self.write_equipment(id, |&(_, has_changed)| has_changed, out);
        if self.has_new_leash {
            self.write_leash(id, out);
        }
        (self.queued.iter()).for_each(|message| out.send_encoded(message));
    }

    fn forget_changes(&mut self) {
        let Ok(()) = self.values.send_changed(|_| Ok::<(), Infallible>(()));
        (self.equipment.iter_mut()).for_each(|(_, has_changed)| *has_changed = false);
        self.has_new_leash = false;
        self.queued.clear();
    }

    fn write_values<'e>(
        &self,
        id: EntityId,
        entries: impl Iterator<Item = &'e Entry<'static>>,
        out: &mut Out<'_>,
    ) {
        let numbered = entries.filter_map(|entry| {
            let index = self.numbering.index(entry.index, out.protocol)?;
            Some(Entry {
                index,
                value: entry.value.clone(),
            })
        });
        out.send_all(&Vec::from_iter(numbered), |entries| {
            EntityData::new(id, entries)
        });
    }

    fn write_equipment(
        &self,
        entity_id: EntityId,
        is_sent: impl Fn(&(Equipped<'static>, bool)) -> bool,
        out: &mut Out<'_>,
    ) {
        let sent =
            (self.equipment.iter()).filter(|held| is_sent(held) && held.0.slot.is_in(out.protocol));
        let sent = Vec::from_iter(sent.map(|(Equipped { slot, stack }, _)| Equipped {
            slot: *slot,
            stack: stack.reborrow(),
        }));
        out.send_all(&sent, |equipment| SetEquipment {
            entity_id,
            equipment: equipment.into(),
        });
    }

    fn write_leash(&self, entity_id: EntityId, out: &mut Out<'_>) {
        let holder_id = self.leash_holder.unwrap_or(EntityId(0));
        out.send(&SetLeash {
            entity_id,
            holder_id,
        });
    }
}

pub(super) fn write_passengers(vehicle_id: EntityId, passengers: &[EntityId], out: &mut Out<'_>) {
    out.send(&SetPassengers {
        vehicle_id,
        passenger_ids: passengers.into(),
    });
}
