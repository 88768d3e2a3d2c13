//! The few entity types that a client or a server treats apart.

use super::Protocol;
use super::generated::roles::ROLES;

#[derive(Clone, Copy)]
pub(in crate::modern) enum Role {
    Player,
    Item,
    Orb,
}

/// One protocol's ids.
pub(in crate::modern) struct Roles {
    /// By [`Role`].
    pub(super) ids: [i32; 3],
    pub(super) minecarts: &'static [i32],
    /// Where mods' types begin.
    pub(super) count: i32,
}

impl Protocol {
    #[inline]
    pub(in crate::modern) fn entity_type_of(self, role: Role) -> i32 {
        ROLES[self.index()].ids[role as usize]
    }

    /// A mod's type may be.
    pub(in crate::modern) fn may_be_minecart(self, entity_type: i32) -> bool {
        let roles = &ROLES[self.index()];
        entity_type >= roles.count || roles.minecarts.contains(&entity_type)
    }
}
