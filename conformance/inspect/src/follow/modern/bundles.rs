//! Finds a bundle that is never closed.

use mobwire::modern::{Kind, MAX_BUNDLE};
use mobwire::wire::Direction;

use crate::events::{Finding, Outlet, Severity};

#[derive(Default)]
pub(super) struct Bundles {
    /// Whether it is known which delimiters open a bundle, as they all look alike.
    pub(super) is_in_step: bool,
    /// The offset of the one that has, and the number of packets behind it.
    open: Option<(u64, usize)>,
    /// That of the packet before, if it was a delimiter.
    delimiter: Option<u64>,
}

impl Bundles {
    /// Takes each of the server's packets.
    pub(super) fn take(&mut self, kind: Option<Kind>, offset: u64, out: &mut Outlet) {
        let is_delimiter = kind == Some(Kind::BundleDelimiter);
        let before = std::mem::replace(&mut self.delimiter, is_delimiter.then_some(offset));
        match (kind, &mut self.open) {
            (_, Some(_)) if is_delimiter => self.open = None,
            (_, None) if is_delimiter => self.open = self.is_in_step.then_some((offset, 0)),
            (Some(Kind::StartConfiguration), _) => self.end("the state changes", out),
            (_, Some((_, MAX_BUNDLE))) => {
                self.end("the client disconnects", out);
                self.is_in_step = false;
            }
            (_, Some((_, packets))) => *packets += 1,
            (Some(Kind::Join), None) => self.is_in_step = true,
            // The game opens a bundle before each spawn.
            (Some(Kind::SpawnEntity), None) if !self.is_in_step => {
                self.open = before.map(|offset| (offset, 1));
            }
            _ => {}
        }
    }

    pub(super) fn end(&mut self, why: &str, out: &mut Outlet) {
        if let Some((offset, packets)) = self.open.take() {
            let message = format!(
                "a bundle is never closed, so none of it is applied: {why} after {packets} of its \
                 packets"
            );
            let place = (Direction::Clientbound, offset);
            out.finding(&Finding::new(Severity::Warning, place, message));
        }
    }
}
