//! Stepping over the entries that hold plain numbers, by a table and with no branch on their type.
//!
//! A list is checked and then read. Each pass that branches on the type guesses wrong at most
//! entries, and those guesses are most of the time that a list takes.

use super::ValueType;

/// How far a value reaches, where any bytes of that length are one.
#[derive(Clone, Copy)]
pub(in crate::modern) struct Extent {
    size: u8,
    /// The bit of the first byte that says that a second follows.
    more: u8,
}

impl Extent {
    /// That of a type which must be parsed.
    pub(in crate::modern) const UNKNOWN: Self = Self::fixed(0);

    const VAR_INT: Self = Self {
        size: 1,
        more: 0x80,
    };

    const fn fixed(size: u8) -> Self {
        Self { size, more: 0 }
    }

    pub(in crate::modern) const fn of(value_type: ValueType) -> Self {
        use ValueType as T;
        match value_type {
            T::Boolean | T::Byte => Self::fixed(1),
            T::Float => Self::fixed(4),
            T::Rotations | T::Vector3 => Self::fixed(12),
            T::Quaternion => Self::fixed(16),
            T::Int | T::Pose | T::BlockState => Self::VAR_INT,
            _ => Self::UNKNOWN,
        }
    }

    /// What follows the value, unless it has to be parsed.
    #[inline]
    pub(super) fn skip(self, value: &[u8]) -> Option<&[u8]> {
        let [first, second] = *value.first_chunk()?;
        let more = first & self.more;
        if self.size == 0 || more & second != 0 {
            return None;
        }
        value.get(usize::from(self.size) + usize::from(more != 0)..)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Layout;
    use crate::modern::{Protocol, entity_data::Value};
    use crate::wire::Quiet;

    #[test]
    fn an_extent_ends_where_the_layout_does() {
        let (protocol, mut compared) = (Protocol::LATEST, 0);
        let bytes = [0, 1, 0x7f, 0x80, 0x81, 0xff];
        for value_type in (0..).map_while(|id| protocol.value_type(id)) {
            for (first, later) in bytes.iter().flat_map(|a| bytes.map(|b| (*a, b))) {
                let mut value = [later; 20];
                value[0] = first;
                if let Some(rest) = Extent::of(value_type).skip(&value) {
                    let parsed = Value::parse(&value, (value_type, protocol.into()), &mut Quiet);
                    assert_eq!(parsed.unwrap().0.len(), rest.len(), "{value_type}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 0);
    }
}
