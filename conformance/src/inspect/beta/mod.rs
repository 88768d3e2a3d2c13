//! Following a connection of Beta 1.7.3.

mod entities;
mod likely;
mod opening;
mod osl;
mod payload;
mod split;
mod walk;
mod watch;

use mobwire::beta::{Dialect, ToClient, ToServer};
use mobwire::wire::Direction;

pub(super) use likely::{find_run, run_from_start};
pub(super) use opening::{Opening, opening};
pub(super) use walk::packet_name;

use super::report::Report;
use super::session::Reader;
use super::stream::{Pending, Stop};
use split::Splitter;
use watch::Watcher;

pub(super) struct BetaReader {
    clientbound: Splitter<ToClient>,
    serverbound: Splitter<ToServer>,
    watcher: Watcher,
}

impl BetaReader {
    /// `at_boundary` tells of each direction whether its first byte starts a packet.
    pub(super) fn new(dialect: Option<Dialect>, at_boundary: impl Fn(Direction) -> bool) -> Self {
        Self {
            clientbound: Splitter::new(dialect, at_boundary(Direction::Clientbound)),
            serverbound: Splitter::new(dialect, at_boundary(Direction::Serverbound)),
            watcher: Watcher::default(),
        }
    }
}

impl Reader for BetaReader {
    fn read(&mut self, direction: Direction, pending: Pending, report: &mut Report) -> usize {
        let watcher = &mut self.watcher;
        let used = match direction {
            Direction::Clientbound => {
                watcher.other_direction_is_behind = self.serverbound.is_behind();
                self.clientbound.read(pending, watcher, report)
            }
            Direction::Serverbound => {
                watcher.other_direction_is_behind = self.clientbound.is_behind();
                self.serverbound.read(pending, watcher, report)
            }
        };
        if let Some(Stop::Gap(_)) = pending.stop {
            self.watcher = Watcher::default();
        }
        used
    }

    fn conclude(&mut self, report: &mut Report) {
        self.watcher.conclude(report);
    }
}
