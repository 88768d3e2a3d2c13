//! What entities of one type have in common.

use alloc::{sync::Arc, vec::Vec};

use crate::modern::{Modern, Protocol};
use crate::sync::Store;
use crate::wire::Slot;

/// How closely a type's viewers are kept in step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tracking {
    /// How far away it is seen, in chunks.
    pub range: u8,
    /// The ticks between updates of its position: 1 or more.
    pub interval: u16,
    /// Whether changes of its velocity are sent. The game sends none for players.
    pub sends_velocity: bool,
}

/// The game's, for a type that gives none.
impl Default for Tracking {
    fn default() -> Self {
        Self {
            range: 5,
            interval: 3,
            sends_velocity: true,
        }
    }
}

/// A type of entity, for viewers on any protocol: its id on each, its tracked values and its
/// [`Tracking`].
#[derive(Clone, Debug)]
pub struct EntityType {
    pub(super) numbering: Arc<Numbering>,
    pub(super) defaults: Store<Modern>,
    pub(super) tracking: Tracking,
}

/// By [`Protocol::index`].
#[derive(Clone, Debug)]
pub(super) struct Numbering {
    ids: [Option<i32>; Protocol::ALL.len()],
    /// By slot, its index. Empty if each is its own.
    indices: Vec<Vec<Option<Slot>>>,
}

impl Numbering {
    #[inline]
    pub(super) fn id(&self, protocol: Protocol) -> Option<i32> {
        self.ids[protocol.index()]
    }

    #[inline]
    pub(super) fn index(&self, slot: Slot, protocol: Protocol) -> Option<Slot> {
        match self.indices.get(protocol.index()) {
            Some(indices) => indices[usize::from(slot.0)],
            None => Some(slot),
        }
    }
}

impl EntityType {
    /// A type with no values. `id` gives its id on each protocol; viewers on one where it has none
    /// are not shown it.
    pub fn new(id: impl Fn(Protocol) -> Option<i32>) -> Self {
        let ids = core::array::from_fn(|index| id(Protocol::ALL[index]));
        let indices = Vec::new();
        Self {
            numbering: Arc::new(Numbering { ids, indices }),
            defaults: Store::new(),
            tracking: Tracking::default(),
        }
    }

    /// One of the game's own, such as `"zombie"`, if `numbered_as` has it.
    ///
    /// Declare its values by their indices in that protocol. Viewers on another get each under the
    /// index that the field has there, or not at all if it has no such field.
    #[cfg(feature = "names")]
    pub fn vanilla(name: &str, numbered_as: Protocol) -> Option<Self> {
        let fields = Vec::from_iter(numbered_as.entity_fields(numbered_as.entity_type_id(name)?));
        let own = Self::new(|protocol| protocol.entity_type_id(name));
        Some(own.with_indices(|protocol, slot| {
            let field = fields.get(usize::from(slot.0))?;
            // A class may reuse the name of a field that it inherits.
            let namesakes = fields[..slot.0.into()]
                .iter()
                .filter(|other| *other == field)
                .count();
            let theirs = protocol.entity_fields(protocol.entity_type_id(name)?);
            let (index, _) = (0..)
                .zip(theirs)
                .filter(|(_, other)| other == field)
                .nth(namesakes)?;
            Some(Slot(index))
        }))
    }

    /// With these tracked values, which are what a client's new entity has without being told.
    /// [`Store::from_schema`] makes them.
    #[must_use]
    pub fn with_values(self, defaults: Store<Modern>) -> Self {
        Self { defaults, ..self }
    }

    /// With values whose indices differ between protocols. `index` gives the one under which a slot
    /// is sent, or none to leave it out.
    #[must_use]
    pub fn with_indices(mut self, index: impl Fn(Protocol, Slot) -> Option<Slot>) -> Self {
        let of = |&protocol| {
            (0..=u8::MAX)
                .map(|slot| index(protocol, Slot(slot)))
                .collect()
        };
        Arc::make_mut(&mut self.numbering).indices = Protocol::ALL.iter().map(of).collect();
        self
    }

    /// With another range or interval.
    #[must_use]
    pub fn with_tracking(self, tracking: Tracking) -> Self {
        Self { tracking, ..self }
    }
}
