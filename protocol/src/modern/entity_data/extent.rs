//! Stepping over the entries that hold plain numbers, by a table and with no branch on their type.
//!
//! A list is checked and then read. Each pass that branches on the type guesses wrong at most
//! entries, and those guesses are most of the time that a list takes.

use super::{END, ValueType};

/// By serializer id, the size of an entry, where any bytes of that length are one; or else 0.
#[derive(Clone, Copy)]
pub(in crate::modern) struct Extents([u8; 256]);

/// Set beside the size of a VarInt, whose first byte says with this bit that a second follows.
const MORE: u8 = 0x80;

impl Extents {
    pub(in crate::modern) const UNKNOWN: Self = Self([0; _]);

    pub(in crate::modern) const fn set(&mut self, serializer: usize, value_type: ValueType) {
        use ValueType as T;
        let value = match value_type {
            T::Boolean | T::Byte => 1,
            T::Float => 4,
            T::Rotations | T::Vector3 => 12,
            T::Quaternion => 16,
            T::Int | T::Pose | T::BlockState => 1 | MORE,
            _ => return,
        };
        self.0[serializer] = 2 + value;
    }

    /// What follows the entry at the front of `input`, unless it has to be parsed.
    #[inline]
    pub(super) fn skip<'a>(&self, input: &'a [u8]) -> Option<&'a [u8]> {
        let [index, serializer, first, second] = *input.first_chunk()?;
        let extent = self.0[usize::from(serializer)];
        let more = extent & first & MORE;
        if index == END || extent == 0 || more & second != 0 {
            return None;
        }
        input.get(usize::from(extent & !MORE) + usize::from(more != 0)..)
    }
}

#[cfg(test)]
mod tests {
    use crate::Layout;
    use crate::modern::{Protocol, entity_data::Entry};
    use crate::wire::Quiet;

    #[test]
    fn an_extent_ends_where_the_layout_does() {
        let (bytes, mut compared) = ([0, 1, 0x7f, 0x80, 0x81, 0xff], 0);
        for &protocol in Protocol::ALL {
            for serializer in 0..=u8::MAX {
                for (first, later) in bytes.iter().flat_map(|a| bytes.map(|b| (*a, b))) {
                    let mut entry = [later; 22];
                    entry[..3].copy_from_slice(&[0, serializer, first]);
                    if let Some(rest) = protocol.extents().skip(&entry) {
                        let parsed = Entry::parse(&entry, protocol.into(), &mut Quiet);
                        assert_eq!(parsed.unwrap().0, rest, "{serializer} in {protocol}");
                        compared += 1;
                    }
                }
            }
        }
        assert!(compared > 0);
    }
}
