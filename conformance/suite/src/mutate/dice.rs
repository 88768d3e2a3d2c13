//! Choices drawn from bytes. When those run out, every choice is the mildest.

use std::ops::Range;

use arbitrary::{Arbitrary, Unstructured};

/// Sign bits, terminators and VarInt continuations.
const EDGES: [u8; 6] = [0x00, 0x01, 0x7f, 0x80, 0xfe, 0xff];

pub(crate) struct Dice<'u>(pub(crate) Unstructured<'u>);

impl<'u> Dice<'u> {
    pub(crate) fn new(input: &'u [u8]) -> Self {
        Self(Unstructured::new(input))
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.is_empty()
    }

    /// 0 if `limit` is.
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0.choose_index(limit).unwrap_or(0)
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) + 1 == odds
    }

    pub(crate) fn pick<'c, T>(&mut self, choices: &'c [T]) -> &'c T {
        &choices[self.below(choices.len())]
    }

    pub(crate) fn any<T: Arbitrary<'u> + Default>(&mut self) -> T {
        self.maybe().unwrap_or_default()
    }

    pub(crate) fn maybe<T: Arbitrary<'u>>(&mut self) -> Option<T> {
        self.0.arbitrary().ok()
    }

    /// Up to `count` bytes, as they stand in the input.
    pub(crate) fn bytes(&mut self, count: usize) -> &'u [u8] {
        self.0.bytes(count.min(self.0.len())).unwrap_or_default()
    }

    /// A size beside a power of two, as limits are. Mostly small, since large inputs are slow.
    pub(crate) fn size(&mut self) -> usize {
        let bits = if self.one_in(32) { 17 } else { 8 };
        (1 << self.below(bits)) + self.below(3) - 1
    }

    /// Makes one change to `bytes`.
    pub(crate) fn damage(&mut self, bytes: &mut Vec<u8>) {
        let at = self.below(bytes.len());
        self.damage_field(bytes, at..bytes.len().min(at + 1));
    }

    /// Makes one change to a field of `bytes`, most often at its start, where counts are.
    pub(crate) fn damage_field(&mut self, bytes: &mut Vec<u8>, field: Range<usize>) {
        let at = field.start + self.below(2 * field.len()).saturating_sub(field.len());
        let byte = if self.any() {
            *self.pick(&EDGES)
        } else {
            self.any()
        };
        match self.below(10) {
            _ if field.is_empty() => bytes.insert(field.start, byte),
            0 => bytes[at] ^= 1 << (byte % 8),
            1 => bytes[at] = byte,
            2 | 3 => bytes.truncate(at),
            4 => bytes.insert(at, byte),
            5 => drop(bytes.remove(at)),
            6 => bytes[at] = bytes[at].wrapping_add_signed(*self.pick(&[1, -1])),
            7 => bytes[field].fill(byte),
            8 => drop(bytes.splice(field.end..field.end, bytes[field].to_vec())),
            _ => bytes.push(byte),
        }
    }
}
