//! The fast way through a slice for those who read no fields.

use super::{Decoder, Flow};
use crate::Error;

/// The sizes of nearly all that a server sends. The id after such a packet lies in one word.
const SHORTEST: usize = 5;
const LONGEST: usize = SHORTEST + size_of::<u64>() - 1;

/// The bytes of each packet at the front of a slice, from [`Decoder::boundaries`].
#[derive(Debug)]
pub struct Boundaries<'d, 'a, F> {
    decoder: &'d mut Decoder<F>,
    rest: &'a [u8],
    /// The first byte of `rest`, if it has one.
    id: u8,
}

impl<'d, 'a, F: Flow> Boundaries<'d, 'a, F> {
    #[inline]
    pub(super) fn new(decoder: &'d mut Decoder<F>, rest: &'a [u8]) -> Self {
        let id = rest.first().copied().unwrap_or(0);
        Self { decoder, rest, id }
    }

    /// The next packet, id included, or `None` if it is not all there.
    #[inline(always)]
    #[expect(clippy::should_implement_trait, reason = "it can fail")]
    pub fn next(&mut self) -> Result<Option<&'a [u8]>, Error> {
        let size = usize::from(self.decoder.fixed_sizes[usize::from(self.id)]);
        let packet;
        if (SHORTEST..=LONGEST).contains(&size)
            && let Some(&word) = self.rest.get(SHORTEST..).and_then(<[u8]>::first_chunk)
        {
            // This load need not wait for the size, as a load of the next id itself would.
            let word = u64::from_le_bytes(word).rotate_left(8 * SHORTEST as u32);
            self.id = word.rotate_right(8 * size as u32) as u8;
            (packet, self.rest) = self.rest.split_at(size);
        } else {
            let Some(size) = self.decoder.boundary(self.rest)? else {
                return Ok(None);
            };
            (packet, self.rest) = self.rest.split_at(size);
            self.id = self.rest.first().copied().unwrap_or(0);
        }
        Ok(Some(packet))
    }

    /// The bytes after the last packet that was given.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }
}
