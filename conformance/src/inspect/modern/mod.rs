//! Following a connection of 1.20.1 or later.

mod dragons;
mod guess;
mod skim;
mod snapshots;
mod split;
mod watch;

use mobwire::modern::{Follower, Kind, Protocol, State};
use mobwire::wire::Direction;

pub(super) use guess::{Guess, from_excerpt, from_first_frame, from_login, handshake};
pub(super) use snapshots::SNAPSHOT_CODEC;
pub(super) use split::Start;

use super::report::{Phase, Report};
use super::session::Reader;
use super::stream::{Pending, Stop};
use split::Splitter;
use watch::Watcher;

/// Each direction has a follower of its own, so either can be read without the other.
pub(super) struct ModernReader {
    /// By [`Direction`].
    splitters: [Splitter; 2],
    watcher: Watcher,
}

impl ModernReader {
    pub(super) fn new(protocol: Option<Protocol>, start: impl Fn(Direction) -> Start) -> Self {
        let splitter = |direction| Splitter::new(direction, protocol, start(direction));
        Self {
            splitters: [Direction::Clientbound, Direction::Serverbound].map(splitter),
            watcher: Watcher::default(),
        }
    }
}

impl Reader for ModernReader {
    fn read(&mut self, direction: Direction, pending: Pending, report: &mut Report) -> usize {
        let [clientbound, serverbound] = &mut self.splitters;
        serverbound.follow_server(clientbound.follower());
        let used = self.splitters[direction as usize].read(pending, &mut self.watcher, report);
        if let Some(Stop::Gap(_)) = pending.stop {
            self.watcher.forget_world();
        }
        used
    }
}

pub(super) fn packet_name(phase: Phase, id: i32) -> Option<&'static str> {
    // Before play, the newest protocol's ids are everyone's.
    let protocol = phase.protocol.unwrap_or(Protocol::V776);
    Follower::resume(protocol, phase.state, None)
        .kind_of(phase.direction, id)
        .map(Kind::name)
}

pub(super) fn packet_names() -> impl Iterator<Item = &'static str> {
    let states = [
        State::Handshake,
        State::Login,
        State::Configuration,
        State::Play,
    ];
    let phases = states.into_iter().flat_map(|state| {
        [Direction::Clientbound, Direction::Serverbound].map(|direction| Phase {
            direction,
            state,
            protocol: None,
        })
    });
    phases.flat_map(|phase| (0..256).filter_map(move |id| packet_name(phase, id)))
}
