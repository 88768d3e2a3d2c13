//! The serializers of each protocol, by id and by type. Every entry of entity data looks one up.

use super::Protocol;
use super::generated::layouts::SERIALIZERS;
use super::registry::VERSIONS;
use crate::modern::entity_data::{Extents, ValueType};

#[derive(Clone, Copy)]
pub(super) struct Serializers {
    pub(super) types: [Option<ValueType>; ValueType::COUNT],
    pub(super) extents: Extents,
    /// By [`ValueType::ordinal`].
    pub(super) ids: [Option<u8>; ValueType::COUNT],
}

static TABLES: [Serializers; VERSIONS] = {
    let mut tables = [Serializers {
        types: [None; _],
        extents: Extents::UNKNOWN,
        ids: [None; _],
    }; VERSIONS];
    let mut version = 0;
    while version < VERSIONS {
        let (table, mut id, mut place) = (&mut tables[version], 0, 0);
        while place < SERIALIZERS.len() {
            let row = &SERIALIZERS[place];
            if row.is_in(Protocol::ALL[version]) {
                table.types[id] = Some(row.value);
                table.extents.set(id, row.value);
                table.ids[row.value.ordinal()] = Some(id as u8);
                id += 1;
            }
            place += 1;
        }
        version += 1;
    }
    tables
};

#[inline]
pub(super) fn of(protocol: Protocol) -> &'static Serializers {
    &TABLES[protocol.index()]
}

/// The id of a type, if it has the same one in every protocol. It is for use in a constant.
pub(in crate::modern) const fn shared_serializer(value_type: ValueType) -> Option<i32> {
    let id = TABLES[0].ids[value_type.ordinal()].unwrap();
    let mut version = 1;
    while version < VERSIONS {
        if TABLES[version].ids[value_type.ordinal()].unwrap() != id {
            return None;
        }
        version += 1;
    }
    Some(id as i32)
}
