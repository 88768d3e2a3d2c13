//! What a packet did to a mirror.

use crate::modern::BlockPos;
use crate::wire::EntityId;

/// One thing that a packet did to a [`Mirror`](super::Mirror), or could not do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The entity is new.
    Spawned(EntityId),
    /// The entity is gone, since a spawn has taken its id.
    Replaced(EntityId),
    /// The entity is gone.
    Removed(EntityId),
    /// The entity moved from its base, and may have turned.
    Moved {
        /// The entity.
        entity: EntityId,
        /// Where it now is.
        to: [f64; 3],
    },
    /// The entity was given a position in full, and may have turned.
    Placed {
        /// The entity.
        entity: EntityId,
        /// Where it was.
        from: [f64; 3],
        /// Where it now is.
        to: [f64; 3],
    },
    /// The entity turned, or turned its head.
    Turned(EntityId),
    /// The entity has a new velocity.
    Velocity(EntityId),
    /// Tracked values came for the entity.
    Values(EntityId),
    /// Equipment came for the entity.
    Equipment(EntityId),
    /// The entity has other passengers.
    Passengers(EntityId),
    /// The entity was leashed or let go.
    Leash(EntityId),
    /// The client has entered a world or left one, and has forgotten every entity and chunk.
    Reset,
    /// A tag came for the block entity there.
    BlockEntity(BlockPos),
    /// The block entity there is gone, with its block or its chunk.
    BlockEntityRemoved(BlockPos),
    /// A packet named this entity, which is not in view. A client ignores that.
    Unknown(EntityId),
    /// This player is not in the client's list, so its spawn was dropped.
    Unlisted(EntityId),
    /// Values or equipment came for the entity with a mod's data that nobody has
    /// [sized](crate::modern::Sizer). That packet was left out; its bundle was not.
    Unread(EntityId),
    /// A bundle has ended in which a packet was refused. None of it was applied.
    BundleDropped,
}

impl Event {
    /// The entity that it is about, if it is about one.
    pub fn entity(&self) -> Option<EntityId> {
        match *self {
            Self::Spawned(entity)
            | Self::Replaced(entity)
            | Self::Removed(entity)
            | Self::Moved { entity, .. }
            | Self::Placed { entity, .. }
            | Self::Turned(entity)
            | Self::Velocity(entity)
            | Self::Values(entity)
            | Self::Equipment(entity)
            | Self::Passengers(entity)
            | Self::Leash(entity)
            | Self::Unknown(entity)
            | Self::Unlisted(entity)
            | Self::Unread(entity) => Some(entity),
            Self::Reset
            | Self::BlockEntity(_)
            | Self::BlockEntityRemoved(_)
            | Self::BundleDropped => None,
        }
    }
}
