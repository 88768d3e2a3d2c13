//! Values that carry no length and whose layout only the caller can know.

use core::fmt;

use super::Protocol;
use crate::ErrorKind;
use crate::wire::{Parsed, take};

/// Data in [entity data](super::entity_data) that this crate cannot size, with the id before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opaque {
    /// The value of a mod's serializer. Forge and NeoForge number them from 256.
    Serializer(i32),
    /// The data of a component added to an item stack.
    Component(i32),
    /// The data of a mod's particle type.
    Particle(i32),
}

/// Gives the length of the [`Opaque`] data at the front of the bytes, or `None` if it cannot.
///
/// It is asked again whenever the entries are read, and must give the same answer each time.
pub type Sizer<'s> = dyn Fn(Opaque, &[u8]) -> Option<usize> + Sync + 's;

/// The form of [`EntityData`](super::EntityData) where a bare [`Protocol`] is not enough.
#[derive(Clone, Copy)]
pub struct Sizing<'s> {
    pub(super) protocol: Protocol,
    sizer: Option<&'s Sizer<'s>>,
    pub(super) keeps_tail: bool,
}

impl<'s> Sizing<'s> {
    /// The same as the bare protocol.
    #[inline]
    pub const fn new(protocol: Protocol) -> Self {
        Self {
            protocol,
            sizer: None,
            keeps_tail: true,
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

    /// Takes as many bytes as the caller says that `opaque` has.
    pub(super) fn take(self, opaque: Opaque, input: &[u8]) -> Parsed<'_, &[u8]> {
        let (what, found) = match opaque {
            Opaque::Serializer(id) => ("serializer", id),
            Opaque::Component(id) => ("item component", id),
            Opaque::Particle(id) => ("particle type", id),
        };
        if found < 0 {
            return Err(ErrorKind::unknown(what, found).into());
        }
        let size = self.sizer.and_then(|sizer| sizer(opaque, input));
        take(input, size.ok_or(ErrorKind::Unsized { what, found })?)
    }
}

impl From<Protocol> for Sizing<'_> {
    #[inline]
    fn from(protocol: Protocol) -> Self {
        Self::new(protocol)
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
