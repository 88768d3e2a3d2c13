//! The serializers of each protocol, by id and by type. Every entry of entity data looks one up.

use super::Protocol;
use super::generated::layouts::SERIALIZERS;
use super::registry::VERSIONS;
use crate::modern::entity_data::{Extent, ValueType};

#[derive(Clone, Copy)]
pub(super) struct Serializers {
    pub(super) types: [Option<ValueType>; ValueType::COUNT],
    pub(super) extents: [Extent; ValueType::COUNT],
    /// By [`ValueType::ordinal`].
    pub(super) ids: [Option<u8>; ValueType::COUNT],
}

static TABLES: [Serializers; VERSIONS] = {
    let mut tables = [Serializers {
        types: [None; _],
        extents: [Extent::UNKNOWN; _],
        ids: [None; _],
    }; VERSIONS];
    let mut version = 0;
    while version < VERSIONS {
        let (table, mut id, mut place) = (&mut tables[version], 0, 0);
        while place < SERIALIZERS.len() {
            let row = &SERIALIZERS[place];
            if row.is_in(Protocol::ALL[version]) {
                table.types[id] = Some(row.value);
                table.extents[id] = Extent::of(row.value);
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

/// The id of a type that has the same one in every protocol, for use in a constant.
pub(in crate::modern) const fn shared_serializer(value_type: ValueType) -> usize {
    let id = TABLES[0].ids[value_type.ordinal()].unwrap();
    let mut version = 1;
    while version < VERSIONS {
        assert!(TABLES[version].ids[value_type.ordinal()].unwrap() == id);
        version += 1;
    }
    id as usize
}
