//! The type bytes.

pub(super) const END: u8 = 0;
pub(super) const BYTE: u8 = 1;
pub(super) const SHORT: u8 = 2;
pub(super) const INT: u8 = 3;
pub(super) const LONG: u8 = 4;
pub(super) const FLOAT: u8 = 5;
pub(super) const DOUBLE: u8 = 6;
pub(super) const BYTE_ARRAY: u8 = 7;
pub(super) const STRING: u8 = 8;
pub(super) const LIST: u8 = 9;
pub(super) const COMPOUND: u8 = 10;
pub(super) const INT_ARRAY: u8 = 11;
pub(super) const LONG_ARRAY: u8 = 12;

/// The size of a payload, if the type is a number.
#[inline]
pub(super) fn number_size(kind: u8) -> Option<usize> {
    match kind {
        BYTE => Some(1),
        SHORT => Some(2),
        INT | FLOAT => Some(4),
        LONG | DOUBLE => Some(8),
        _ => None,
    }
}

/// The type of the elements, if the type is an array.
#[inline]
pub(super) fn element_of_array(kind: u8) -> Option<u8> {
    match kind {
        BYTE_ARRAY => Some(BYTE),
        INT_ARRAY => Some(INT),
        LONG_ARRAY => Some(LONG),
        _ => None,
    }
}
