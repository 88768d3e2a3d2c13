//! Choices drawn from a fuzzer's bytes. When those run out, every choice is the mildest.

use arbitrary::{Arbitrary, Unstructured};

/// Sign bits, terminators and VarInt continuations.
const EDGES: [u8; 6] = [0x00, 0x01, 0x7f, 0x80, 0xfe, 0xff];

pub(super) struct Dice<'u>(pub(super) Unstructured<'u>);

impl<'u> Dice<'u> {
    pub(super) fn new(input: &'u [u8]) -> Self {
        Self(Unstructured::new(input))
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.is_empty()
    }

    /// 0 if `limit` is.
    pub(super) fn below(&mut self, limit: usize) -> usize {
        self.0.choose_index(limit).unwrap_or(0)
    }

    pub(super) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) + 1 == odds
    }

    pub(super) fn pick<'c, T>(&mut self, choices: &'c [T]) -> &'c T {
        &choices[self.below(choices.len())]
    }

    pub(super) fn any<T: Arbitrary<'u> + Default>(&mut self) -> T {
        self.maybe().unwrap_or_default()
    }

    pub(super) fn maybe<T: Arbitrary<'u>>(&mut self) -> Option<T> {
        self.0.arbitrary().ok()
    }

    /// Up to `count` bytes, as they stand in the input.
    pub(super) fn bytes(&mut self, count: usize) -> &'u [u8] {
        self.0.bytes(count.min(self.0.len())).unwrap_or_default()
    }

    /// A size beside a power of two, as limits are. Mostly small, since large inputs are slow.
    pub(super) fn size(&mut self) -> usize {
        let bits = if self.one_in(32) { 17 } else { 8 };
        (1 << self.below(bits)) + self.below(3) - 1
    }

    /// Makes one change to `bytes`.
    pub(super) fn damage(&mut self, bytes: &mut Vec<u8>) {
        let at = self.below(bytes.len());
        let byte = if self.any() {
            *self.pick(&EDGES)
        } else {
            self.any()
        };
        match self.below(6) {
            _ if bytes.is_empty() => bytes.push(byte),
            0 => bytes[at] ^= 1 << (byte % 8),
            1 => bytes[at] = byte,
            2 => bytes.truncate(at),
            3 => bytes.insert(at, byte),
            4 => drop(bytes.remove(at)),
            _ => bytes.push(byte),
        }
    }
}

/// Seeds for a check that only rolls dice: any bytes will do, and compressed ones are the most varied.
pub(super) fn noise() -> Vec<Vec<u8>> {
    let capture = mobwire_vectors::captures::BETA_VANILLA.clientbound;
    capture.chunks(1024).take(200).map(Vec::from).collect()
}
