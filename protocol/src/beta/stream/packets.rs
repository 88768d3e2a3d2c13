//! A slice, read packet by packet.

use core::mem::ManuallyDrop;

use super::{Decoder, Flow};
use crate::beta::{Dialect, packet::KeepAlive};
use crate::wire::Quiet;
use crate::{Error, Layout};

/// The packets at the front of a slice, from [`Decoder::packets`].
///
/// It lends each packet, which spares moving it, so it is no `Iterator`.
#[derive(Debug)]
pub struct Packets<'d, 'a, F: Flow> {
    decoder: &'d mut Decoder<F>,
    dialect: Dialect,
    input: &'a [u8],
    /// The unread bytes up to `window_end`. It is no longer than the limit, so whatever parses in
    /// it needs no further check.
    window: &'a [u8],
    window_end: usize,
    /// A decoded packet owns nothing, so it can be overwritten without the call that drops it.
    current: ManuallyDrop<F::Packet<'a>>,
}

impl<'d, 'a, F: Flow> Packets<'d, 'a, F> {
    #[inline]
    pub(super) fn new(decoder: &'d mut Decoder<F>, input: &'a [u8]) -> Self {
        let current = ManuallyDrop::new(KeepAlive {}.into());
        Self {
            dialect: decoder.dialect,
            decoder,
            input,
            window: &[],
            window_end: 0,
            current,
        }
    }

    /// The next packet, or `None` if it is not all there. A clone of it borrows only from the input.
    #[inline(always)]
    #[expect(clippy::should_implement_trait, reason = "it lends, and it can fail")]
    pub fn next(&mut self) -> Result<Option<&F::Packet<'a>>, Error> {
        loop {
            let is_whole = F::Packet::parse_then(
                self.window,
                self.dialect,
                &mut Quiet,
                #[inline(always)]
                |rest, packet| {
                    self.window = rest;
                    self.current = ManuallyDrop::new(packet);
                    true
                },
                |_| false,
            );
            if is_whole {
                return Ok(Some(&self.current));
            }
            let rest = self.rest();
            if self.decoder.boundary(rest)?.is_none() {
                return Ok(None);
            }
            self.window = self.decoder.within_limit(rest);
            self.window_end = self.input.len() - rest.len() + self.window.len();
        }
    }

    /// The bytes after the last packet that was given.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.input[self.window_end - self.window.len()..]
    }
}
