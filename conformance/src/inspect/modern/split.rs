//! Cuts one direction of a modern connection into frames.

use mobwire::modern::{Connection, Follower, Kind, Protocol, State};
use mobwire::wire::Direction;
use mobwire::{Error, ErrorKind};

use super::guess::from_excerpt;
use super::skim::Skimmed;
use super::watch::Watcher;
use crate::inspect::Version;
use crate::inspect::report::{Finding, Phase, Report};
use crate::inspect::resync::Search;
use crate::inspect::stream::{History, Pending};

/// How a direction's bytes begin.
#[derive(Clone, Copy)]
pub(in crate::inspect) enum Start {
    AtBoundary(Follower),
    Lost,
}

pub(super) struct Splitter {
    direction: Direction,
    /// `None` if the handshake names one that cannot be read.
    protocol: Option<Protocol>,
    position: Position,
    connection: Connection,
    /// Whether the client has sent Login Start, and not yet left login.
    awaits_server: bool,
    history: History,
}

enum Position {
    Lost(Search),
    AtBoundary,
    /// After a fault in the framing, or in ciphertext.
    Broken,
}

impl Splitter {
    pub(super) fn new(direction: Direction, protocol: Option<Protocol>, start: Start) -> Self {
        let mut splitter = Self {
            direction,
            protocol,
            position: Position::Lost(Search::default()),
            connection: Connection::new(),
            awaits_server: false,
            history: History::default(),
        };
        if let Start::AtBoundary(follower) = start {
            splitter.resume(follower);
        }
        splitter
    }

    pub(super) fn follower(&self) -> &Follower {
        self.connection.follower()
    }

    /// Tells the client's direction what only the server says: that compression is on, and in
    /// protocol 763 that play has begun. Without the server's bytes, both are inferred.
    pub(super) fn follow_server(&mut self, server: &Follower) {
        let Some(protocol) = self.protocol.filter(|_| self.awaits_server) else {
            return;
        };
        let is_acknowledged = self
            .follower()
            .id_of(self.direction, Kind::LoginAcknowledged)
            .is_some();
        let is_in_play = server.state(Direction::Clientbound) == State::Play && !is_acknowledged;
        if is_in_play || server.threshold().is_some() && self.follower().threshold().is_none() {
            let state = if is_in_play {
                State::Play
            } else {
                State::Login
            };
            self.connection = Follower::resume(protocol, state, server.threshold()).into();
            self.awaits_server = !is_in_play;
        }
    }

    fn resume(&mut self, follower: Follower) {
        let is_client_logging_in = self.direction == Direction::Serverbound
            && follower.state(self.direction) <= State::Login;
        let connection = Connection::from(follower);
        self.connection = if is_client_logging_in {
            connection.inferring()
        } else {
            connection
        };
        self.position = Position::AtBoundary;
    }

    /// Reads the frames at the front, and returns how many bytes it is done with.
    pub(super) fn read(
        &mut self,
        pending: Pending,
        watcher: &mut Watcher,
        report: &mut Report,
    ) -> usize {
        let used = self.read_frames(pending, watcher, report);
        if pending.is_last() {
            self.stop(pending.after(used), report);
        }
        used
    }

    fn read_frames(
        &mut self,
        pending: Pending,
        watcher: &mut Watcher,
        report: &mut Report,
    ) -> usize {
        let Pending { bytes, offset, .. } = pending;
        let mut rest = match self.find_boundary(pending, report) {
            Ok(start) => &bytes[start..],
            Err(given_up) => return given_up,
        };
        loop {
            self.skim(&mut rest, report);
            let end = offset + bytes.len() as u64;
            match self.read_frame(&mut rest, end, watcher, report) {
                Ok(true) if self.follower().is_encrypted(self.direction) => {
                    watcher.report_encryption(self.direction, end - rest.len() as u64, report);
                }
                Ok(true) => continue,
                Ok(false) => break,
                Err(error) => self.report_fault(end - rest.len() as u64, &error, report),
            }
            self.position = Position::Broken;
            return bytes.len();
        }
        if report.is_crowded() {
            self.resume(*self.follower());
        }
        bytes.len() - rest.len()
    }

    /// Accounts for the bytes that are left when the stream stops.
    fn stop(&mut self, rest: Pending, report: &mut Report) {
        if let Some(finding) = rest.finding(self.direction) {
            report.finding(&Finding {
                before: &self.history.packets(),
                ..finding
            });
        }
        if !matches!(self.position, Position::Broken) {
            self.position = Position::Lost(Search::default());
            (self.history, self.awaits_server) = (History::default(), false);
        }
    }

    /// Gives where frames start, or else how many bytes it is done with.
    fn find_boundary(&mut self, pending: Pending, report: &mut Report) -> Result<usize, usize> {
        let search = match &mut self.position {
            Position::AtBoundary => return Ok(0),
            Position::Broken => return Err(pending.bytes.len()),
            Position::Lost(search) => search,
        };
        let mut found = None;
        let find = |bytes: &[u8], is_last| {
            found = from_excerpt(bytes, self.direction, self.protocol.as_slice(), is_last);
            Some(found?.start)
        };
        let start = search.run(self.direction, pending, find, report)?;
        if let Some(guess) = found {
            self.resume(guess.follower);
        }
        Ok(start)
    }

    /// If counts are all that is wanted, counts the frames after login that change nothing.
    #[inline]
    fn skim(&self, rest: &mut &[u8], report: &mut Report) {
        let (direction, follower) = (self.direction, self.follower());
        let state = follower.state(direction);
        if !matches!(state, State::Configuration | State::Play) {
            return;
        }
        let Some((counts, inflater)) = report.modern_counts(Phase {
            direction,
            state,
            protocol: self.protocol,
        }) else {
            return;
        };
        let leaves_play = [Kind::StartConfiguration, Kind::AcknowledgeConfiguration]
            .into_iter()
            .find_map(|kind| follower.id_of(direction, kind));
        let may_change_state = |id| match state {
            State::Play => Some(id) == leaves_play,
            _ => follower.kind_of(direction, id).is_some(),
        };
        while let Some(frame) = Skimmed::at(rest, follower.threshold().is_some())
            && let Some(id) = frame.id(inflater)
            && !may_change_state(id.into())
        {
            counts.add(id, frame.length);
            *rest = &rest[frame.length..];
        }
    }

    /// Returns whether there was a whole frame. `end` is the offset behind `rest`.
    fn read_frame(
        &mut self,
        rest: &mut &[u8],
        end: u64,
        watcher: &mut Watcher,
        report: &mut Report,
    ) -> Result<bool, Error> {
        let Some((mut packet, frame)) = self.connection.decode_framed(self.direction, rest)? else {
            return Ok(false);
        };
        let offset = end - (rest.len() + frame.sent.len()) as u64;
        packet.protocol = self.protocol;
        let (kind, state) = (packet.kind, packet.state);
        let phase = Phase {
            direction: self.direction,
            state,
            protocol: self.protocol,
        };
        match report.modern_counts(phase) {
            // Ids are far below 255 in every version, so that row is free to take the rest.
            Some((counts, _)) => {
                counts.add(packet.id.try_into().unwrap_or(u8::MAX), frame.sent.len())
            }
            None => {
                self.history
                    .push(offset, kind.map(Kind::name), frame.sent.len());
                watcher.show(&packet, &frame, offset, report);
            }
        }
        let state = self.follower().state(self.direction);
        self.awaits_server =
            state == State::Login && (self.awaits_server || kind == Some(Kind::LoginStart));
        if let Some(protocol) = self.protocol.filter(|_| kind == Some(Kind::Handshake)) {
            // `--protocol` may say otherwise than the handshake.
            self.resume(Follower::resume(protocol, state, None));
        }
        Ok(true)
    }

    #[cold]
    fn report_fault(&self, offset: u64, error: &Error, report: &mut Report) {
        let hint = matches!(
            error.kind(),
            ErrorKind::Unknown {
                what: "protocol",
                ..
            }
        )
        .then(|| {
            let known: Vec<_> = Version::all().map(|version| version.to_string()).collect();
            format!(
                "mobwire reads protocols {}; --protocol reads the traffic as one of them",
                known.join(", ")
            )
        });
        report.finding(&Finding {
            hint,
            before: &self.history.packets(),
            ..Finding::fault(self.direction, offset, Some(offset), error)
        });
    }
}
