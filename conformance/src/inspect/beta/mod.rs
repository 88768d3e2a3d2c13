//! Following a connection of Beta 1.7.3.

mod dialect;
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

pub(crate) use dialect::{Detector, Progress};
pub(super) use likely::{find_run, run_from_start};
pub(super) use opening::{Opening, opening};
pub(super) use walk::packet_name;

use super::report::Report;
use super::session::Reader;
use super::stream::Stop;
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

    fn prepare_watcher(&mut self, direction: Direction) {
        self.watcher.other_direction_is_behind = match direction {
            Direction::Clientbound => self.serverbound.is_behind(),
            Direction::Serverbound => self.clientbound.is_behind(),
        };
    }
}

impl Reader for BetaReader {
    fn read(
        &mut self,
        direction: Direction,
        bytes: &[u8],
        offset: u64,
        report: &mut Report,
    ) -> usize {
        self.prepare_watcher(direction);
        let watcher = &mut self.watcher;
        match direction {
            Direction::Clientbound => self.clientbound.read(bytes, offset, false, watcher, report),
            Direction::Serverbound => self.serverbound.read(bytes, offset, false, watcher, report),
        }
    }

    fn stop(
        &mut self,
        direction: Direction,
        bytes: &[u8],
        offset: u64,
        stop: Stop,
        report: &mut Report,
    ) {
        self.prepare_watcher(direction);
        let watcher = &mut self.watcher;
        match direction {
            Direction::Clientbound => self.clientbound.stop(bytes, offset, stop, watcher, report),
            Direction::Serverbound => self.serverbound.stop(bytes, offset, stop, watcher, report),
        }
        if let Stop::Gap(_) = stop {
            self.watcher = Watcher::default();
        }
    }

    fn conclude(&mut self, report: &mut Report) {
        self.watcher.conclude(report);
    }
}
