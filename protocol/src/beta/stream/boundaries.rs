//! A slice, cut into packets that are not opened.

use super::{Decoder, Flow};
use crate::Error;

/// The bytes of each packet at the front of a slice, from [`Decoder::boundaries`].
#[derive(Debug)]
pub struct Boundaries<'d, 'a, F> {
    decoder: &'d mut Decoder<F>,
    rest: &'a [u8],
}

impl<'d, 'a, F: Flow> Boundaries<'d, 'a, F> {
    #[inline]
    pub(super) fn new(decoder: &'d mut Decoder<F>, rest: &'a [u8]) -> Self {
        Self { decoder, rest }
    }

    /// The next packet, id included, or `None` if it is not all there.
    #[inline(always)]
    #[expect(clippy::should_implement_trait, reason = "it can fail")]
    pub fn next(&mut self) -> Result<Option<&'a [u8]>, Error> {
        let size = self.decoder.boundary(self.rest)?;
        Ok(size.and_then(|size| self.rest.split_off(..size)))
    }

    /// The bytes after the last packet that was given.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }
}
