//! Values that carry no length and whose layout only the caller can know.

use core::fmt;

use super::{Protocol, bound::Checked};
use crate::ErrorKind;
use crate::wire::shape::{Catalog, Entry, Scope};

/// A mod's data, which this crate cannot size, with the id before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Opaque {
    /// The value of a mod's serializer. Forge and NeoForge number them from 256.
    Serializer(i32),
    /// The data of a component added to an item stack. The game's own are asked about too, in case
    /// a mod has taken their ids: answer `None` for them.
    Component(i32),
    /// The data of a mod's particle type.
    Particle(i32),
}

impl Opaque {
    pub(super) fn in_catalog(catalog: Catalog, id: i32) -> Self {
        match catalog {
            Catalog::Components => Self::Component(id),
            Catalog::Particles => Self::Particle(id),
        }
    }

    /// The error for data that nobody can size.
    pub fn refusal(self) -> ErrorKind {
        let (what, found) = match self {
            Self::Serializer(id) => ("serializer", id),
            Self::Component(id) => ("item component", id),
            Self::Particle(id) => ("particle type", id),
        };
        match found {
            0.. => ErrorKind::Unsized { what, found },
            _ => ErrorKind::unknown(what, found),
        }
    }
}

/// Gives the length of the [`Opaque`] data at the front of the bytes, or `None` if it cannot.
///
/// It is asked again whenever the value is read, and must give the same answer each time, whatever
/// follows the data.
pub type Sizer<'s> = dyn Fn(Opaque, &[u8]) -> Option<usize> + Sync + 's;

/// A [`Protocol`] and what the caller knows of mods' data: the form of entity data, item stacks and
/// particles where the bare protocol is not enough.
#[derive(Clone, Copy)]
pub struct Sizing<'s> {
    pub(super) protocol: Protocol,
    pub(super) sizer: Option<&'s Sizer<'s>>,
    pub(super) keeps_tail: bool,
    /// Only in a decoded list's own form: one value that need not be walked again.
    pub(super) checked: Checked,
}

impl<'s> Sizing<'s> {
    /// The same as the bare protocol.
    #[inline]
    pub const fn new(protocol: Protocol) -> Self {
        Self {
            protocol,
            sizer: None,
            keeps_tail: true,
            checked: Checked::NONE,
        }
    }

    /// Asks `sizer` about whatever the protocol's table cannot size.
    #[inline]
    pub const fn with_sizer(self, sizer: &'s Sizer<'s>) -> Self {
        Self {
            sizer: Some(sizer),
            ..self
        }
    }

    /// Makes an entry that cannot be sized an error, [`ErrorKind::Unsized`], in place of a
    /// [`Tail`](super::entity_data::Tail).
    #[inline]
    pub const fn refusing_tail(self) -> Self {
        Self {
            keeps_tail: false,
            ..self
        }
    }

    /// The protocol.
    #[inline]
    pub const fn protocol(self) -> Protocol {
        self.protocol
    }

    /// What the caller says of the data at the front of `input`. No type has a negative id.
    #[inline]
    pub(super) fn size(self, opaque: Opaque, input: &[u8]) -> Option<usize> {
        let (Opaque::Serializer(id) | Opaque::Component(id) | Opaque::Particle(id)) = opaque;
        self.sizer.filter(|_| id >= 0)?(opaque, input)
    }
}

impl<'s> Scope<'s> for Sizing<'s> {
    #[inline]
    fn version(&self) -> u16 {
        self.protocol.number
    }

    #[inline(always)]
    fn entry(&self, catalog: Catalog, id: i32, input: &[u8]) -> Result<Entry<'s>, ErrorKind> {
        let (opaque, own) = (
            Opaque::in_catalog(catalog, id),
            self.protocol.layout(catalog, id),
        );
        if (own.is_none() || catalog == Catalog::Components)
            && let Some(size) = self.size(opaque, input)
        {
            return Ok(Entry::Opaque(size));
        }
        own.map(Entry::Known).ok_or_else(|| opaque.refusal())
    }
}

impl From<Protocol> for Sizing<'_> {
    #[inline]
    fn from(protocol: Protocol) -> Self {
        Self::new(protocol)
    }
}

/// For a list that is made owned, whose elements have all been read and need the sizer no more.
impl crate::IntoOwned for Sizing<'_> {
    type Owned = Sizing<'static>;

    fn into_owned(self) -> Self::Owned {
        Sizing {
            keeps_tail: self.keeps_tail,
            ..Sizing::new(self.protocol)
        }
    }
}

/// By protocol alone: entries that were once sized can be written again with no sizer.
impl PartialEq for Sizing<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.protocol == other.protocol
    }
}

impl fmt::Debug for Sizing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sizing")
            .field("protocol", &self.protocol)
            .field("keeps_tail", &self.keeps_tail)
            .finish_non_exhaustive()
    }
}

/// A [`Sizer`] that an owner keeps.
#[derive(Clone)]
pub(super) struct SharedSizer(pub(super) alloc::sync::Arc<SentSizer>);

type SentSizer = dyn Fn(Opaque, &[u8]) -> Option<usize> + Send + Sync;

impl SharedSizer {
    #[inline]
    pub(super) fn get(&self) -> &Sizer<'_> {
        &*self.0
    }
}

impl fmt::Debug for SharedSizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Sizer")
    }
}
