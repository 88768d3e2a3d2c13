//! Getting back into step after a late start or a gap.

use mobwire::wire::Direction;

use super::stream::Pending;
use crate::events::Outlet;
use crate::identify::{Backoff, Stretch, WINDOW};

/// The search for the first boundary in bytes that may start within a packet.
#[derive(Default)]
pub(super) struct Search {
    backoff: Backoff,
    given_up: u64,
}

impl Search {
    /// Gives the boundary if `find` has one, and else the number of bytes that are past hope.
    /// `find` is also told where its stretch lies in the stream.
    pub(super) fn run(
        &mut self,
        direction: Direction,
        pending: Pending,
        mut find: impl FnMut(&Stretch, u64) -> Option<usize>,
        out: &mut Outlet,
    ) -> Result<usize, usize> {
        let (bytes, offset, is_last) = (pending.bytes, pending.offset, pending.is_last());
        if !is_last && !self.backoff.is_due(bytes.len()) {
            return Err(0);
        }
        let mut start = 0;
        let found = loop {
            let rest = &bytes[start..];
            let is_all = rest.len() <= WINDOW;
            let stretch = Stretch::new(&rest[..rest.len().min(WINDOW)], is_last && is_all);
            match find(&stretch, offset + start as u64) {
                Some(found) => break Ok(start + found),
                None if is_all => break Err(if is_last { bytes.len() } else { start }),
                None => (start, self.backoff) = (start + WINDOW / 2, Backoff::default()),
            }
        };
        let (Ok(used) | Err(used)) = found;
        self.given_up += used as u64;
        let (skipped, end) = (self.given_up, offset + used as u64);
        match found {
            Ok(_) if skipped > 0 => out.note(format_args!(
                "{direction}: skipped {skipped} bytes to the first whole packet, at byte {end}"
            )),
            Err(_) if is_last && skipped > 0 => out.note(format_args!(
                "{direction}: found no run of packets in the {skipped} bytes before byte {end}"
            )),
            _ => {}
        }
        if is_last {
            *self = Self::default();
        }
        found
    }
}
