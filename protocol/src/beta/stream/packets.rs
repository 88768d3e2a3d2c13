//! The fast way through a slice.

use core::mem::ManuallyDrop;

use super::{Decoder, Flow};
use crate::beta::{Dialect, packet::KeepAlive};
use crate::wire::Quiet;
use crate::{Error, Layout};

/// The packets at the front of a slice, from [`Decoder::packets`].
///
/// It lends each packet, so it is no `Iterator`: moving one out would take longer than decoding it.
#[derive(Debug)]
pub struct Packets<'d, 'a, F: Flow> {
    decoder: &'d mut Decoder<F>,
    dialect: Dialect,
    input: &'a [u8],
    /// The unread bytes up to `window_end`. It is no longer than the limit, so whatever parses in
    /// it needs no further check.
    window: &'a [u8],
    window_end: usize,
    /// A decoded packet owns nothing, so it can be overwritten without a drop.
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
            if let Some(rest) = parse_into::<F>(&mut self.current, self.window, self.dialect) {
                self.window = rest;
                return Ok(Some(&self.current));
            }
            if !self.move_window()? {
                return Ok(None);
            }
        }
    }

    /// Calls `visit` with each packet that [`next`](Self::next) would give, a little faster.
    #[inline(always)]
    pub fn for_each(&mut self, mut visit: impl FnMut(&F::Packet<'a>)) -> Result<(), Error> {
        // Apart from the packet, whose address is lent, the window can stay in registers.
        let mut current = ManuallyDrop::new(KeepAlive {}.into());
        while self.move_window()? {
            let mut window = self.window;
            while let Some(rest) = parse_into::<F>(&mut current, window, self.dialect) {
                window = rest;
                visit(&current);
            }
            self.window = window;
        }
        Ok(())
    }

    /// Starts the window at the next packet, if that is all there.
    #[inline(always)]
    fn move_window(&mut self) -> Result<bool, Error> {
        let rest = self.rest();
        if self.decoder.boundary(rest)?.is_none() {
            return Ok(false);
        }
        self.window = self.decoder.within_limit(rest);
        self.window_end = self.input.len() - rest.len() + self.window.len();
        Ok(true)
    }

    /// The bytes after the last packet that was given.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.input[self.window_end - self.window.len()..]
    }
}

#[inline(always)]
fn parse_into<'a, F: Flow>(
    place: &mut ManuallyDrop<F::Packet<'a>>,
    window: &'a [u8],
    dialect: Dialect,
) -> Option<&'a [u8]> {
    F::Packet::parse_then(
        window,
        dialect,
        &mut Quiet,
        #[inline(always)]
        |rest, packet| {
            *place = ManuallyDrop::new(packet);
            Some(rest)
        },
        |_| None,
    )
}
