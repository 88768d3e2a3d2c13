//! Cuts a connection of 1.20.1 or later into packets.

use mobwire::modern::frame::{Frame, Outline};
use mobwire::modern::{Connection, Follower, Kind, Packet, State};
use mobwire::wire::Direction;
use mobwire::{Error, ErrorKind};

use super::counts::{Commons, Counts, Phase};
use super::history::History;
use super::search::Search;
use super::stream::{Pending, Stop};
use crate::events::{Detail, Finding, Name, Outlet, Severity};
use crate::identify::{Candidates, Protocols, Start, Stretch, modern};

/// A wrong secret is not expected to yield this many packets.
const PROOF: u8 = 4;

/// Takes the packets of a connection.
pub(crate) trait Taker: FnMut(&Cut, &mut Outlet) {}
impl<F: FnMut(&Cut, &mut Outlet)> Taker for F {}

/// A packet that is cut out and inflated, and not yet decoded.
pub(crate) struct Cut<'a> {
    pub(crate) packet: Packet<'a>,
    pub(crate) frame: Frame<'a>,
    pub(crate) offset: u64,
    pub(crate) name: Name,
    pub(crate) state: &'static str,
    /// Those that the connection may be in.
    pub(crate) protocols: Protocols,
}

/// Each direction has a follower of its own, so either can be read without the other.
pub(crate) struct Cutter {
    /// By [`Direction`].
    halves: [Half; 2],
    shared: Shared,
}

/// What holds for both directions.
struct Shared {
    /// Those that the traffic has not ruled out.
    protocols: Protocols,
    has_secret: bool,
    /// Whether it has been said that the rest is ciphertext.
    is_encrypted: bool,
}

struct Half {
    direction: Direction,
    position: Position,
    history: History,
    /// How many packets have come since encryption began, up to [`PROOF`].
    decrypted: Option<u8>,
}

enum Position {
    Lost(Search),
    Known(Connection),
    Contested(Candidates),
    /// After a fault in the framing, or in ciphertext.
    Broken,
}

impl Position {
    fn new(direction: Direction, mut start: Start) -> Self {
        // Whether they are is for the cutter to say.
        if let Start::Known(follower) = &mut start {
            follower.assume_decrypted();
        }
        match start {
            Start::Lost => Self::Lost(Search::default()),
            Start::Contested(candidates) => Self::Contested(candidates),
            // The server's bytes may be missing, or may come much later.
            Start::Known(follower)
                if direction == Direction::Serverbound
                    && follower.state(direction) <= State::Login =>
            {
                Self::Known(Connection::from(follower).inferring())
            }
            Start::Known(follower) => Self::Known(follower.into()),
        }
    }

    fn follower(&self) -> Option<&Follower> {
        match self {
            Self::Known(connection) => Some(connection.follower()),
            Self::Contested(candidates) => Some(candidates.leader()),
            Self::Lost(_) | Self::Broken => None,
        }
    }
}

impl Cutter {
    pub(crate) fn new(
        protocols: Protocols,
        [clientbound, serverbound]: [Start; 2],
        has_secret: bool,
    ) -> Self {
        let half = |direction, start| Half {
            direction,
            position: Position::new(direction, start),
            history: History::default(),
            decrypted: None,
        };
        Self {
            halves: [
                half(Direction::Clientbound, clientbound),
                half(Direction::Serverbound, serverbound),
            ],
            shared: Shared {
                protocols,
                has_secret,
                is_encrypted: false,
            },
        }
    }

    /// Reads the frames at the front, and returns how many bytes it is done with.
    pub(crate) fn read(
        &mut self,
        direction: Direction,
        pending: Pending,
        commons: &mut Commons,
        mut taker: impl Taker,
        out: &mut Outlet,
    ) -> usize {
        if let [
            server,
            Half {
                position: Position::Known(client),
                ..
            },
        ] = &mut self.halves
            && let Some(server) = server.position.follower()
        {
            client.hear(server);
        }
        let half = &mut self.halves[direction as usize];
        let used = half.read(pending, &mut self.shared, commons, &mut taker, out);
        match pending.after(used).finding(direction) {
            Some(finding)
                if half.decrypted == Some(0) && !matches!(pending.stop, Some(Stop::Gap(_))) =>
            {
                self.shared.give_up(finding.place, out);
            }
            Some(finding) => out.finding(&Finding {
                before: &half.history.packets(),
                ..finding
            }),
            None => {}
        }
        if pending.is_last() && !matches!(half.position, Position::Broken) {
            (half.position, half.history) = (Position::Lost(Search::default()), History::default());
        }
        used
    }
}

impl Shared {
    /// Says, once for both directions, that what follows cannot be read.
    fn give_up(&mut self, place: Option<(Direction, u64)>, out: &mut Outlet) {
        let (message, hint) = match self.has_secret {
            true => (
                "what is encrypted from here on does not decrypt to packets: the secret is likely wrong",
                "each connection has its own",
            ),
            false => (
                "the connection is encrypted from here on",
                "give its --secret, record it with ReplayMod, or set online-mode=false on the server",
            ),
        };
        if !std::mem::replace(&mut self.is_encrypted, true) {
            out.finding(&Finding {
                hint: Some(hint.into()),
                ..Finding::new(Severity::Error, place, message)
            });
        }
    }

    fn narrow(
        &mut self,
        protocols: Protocols,
        offset: u64,
        direction: Direction,
        out: &mut Outlet,
    ) {
        if std::mem::replace(&mut self.protocols, protocols) != protocols {
            out.note(format_args!(
                "by the packets from {direction} byte {offset} on, it is {protocols}"
            ));
        }
    }
}

impl Half {
    fn read(
        &mut self,
        pending: Pending,
        shared: &mut Shared,
        commons: &mut Commons,
        taker: &mut impl Taker,
        out: &mut Outlet,
    ) -> usize {
        let (direction, bytes) = (self.direction, pending.bytes);
        let mut rest = match self.find_boundary(pending, shared, out) {
            Ok(start) => &bytes[start..],
            Err(given_up) => return given_up,
        };
        let end = pending.offset + bytes.len() as u64;
        loop {
            let is_proving = self.decrypted.is_some_and(|count| count < PROOF);
            if is_proving && (shared.is_encrypted || !shared.has_secret) {
                shared.give_up(Some((direction, end - rest.len() as u64)), out);
                self.position = Position::Broken;
                return bytes.len();
            }
            if out.detail == Detail::Counts && !is_proving {
                self.skim(&mut rest, shared.protocols, commons);
            }
            let start = end - rest.len() as u64;
            let outcome = self.read_frame(&mut rest, end, shared, commons, taker, out);
            let place = (direction, end - rest.len() as u64);
            match outcome {
                Ok(false) => break,
                Ok(true) => continue,
                Err(_) if self.decrypted == Some(0) => {
                    shared.give_up(Some((direction, start)), out)
                }
                Err(error) => out.finding(&Finding {
                    before: &self.history.packets(),
                    hint: is_proving.then(|| "the secret is likely wrong".into()),
                    ..Finding::fault(place, Some(place.1), &error)
                }),
            }
            self.position = Position::Broken;
            return bytes.len();
        }
        if let Position::Known(connection) = &self.position
            && commons.is_crowded()
        {
            self.position = Position::new(direction, Start::Known(*connection.follower()));
        }
        bytes.len() - rest.len()
    }

    /// Gives where frames start, or else how many bytes it is done with.
    fn find_boundary(
        &mut self,
        pending: Pending,
        shared: &mut Shared,
        out: &mut Outlet,
    ) -> Result<usize, usize> {
        let search = match &mut self.position {
            Position::Lost(search) => search,
            Position::Broken => return Err(pending.bytes.len()),
            _ => return Ok(0),
        };
        let mut found = None;
        let find = |stretch: &Stretch, offset| {
            let guess = modern::from_excerpt(stretch, self.direction, shared.protocols)?;
            Some(found.insert((guess, offset)).0.start)
        };
        let start = search.run(self.direction, pending, find, out)?;
        if let Some((guess, offset)) = found {
            shared.narrow(
                guess.protocols,
                pending.offset + start as u64,
                self.direction,
                out,
            );
            self.position = Position::new(self.direction, guess.into_start(offset));
        }
        Ok(start)
    }

    /// Counts the frames that change nothing, and inflates no more of each than its id.
    #[inline]
    fn skim(&self, rest: &mut &[u8], protocols: Protocols, commons: &mut Commons) {
        let direction = self.direction;
        let Some(follower) = self.position.follower() else {
            return;
        };
        let state = follower.state(direction);
        if !matches!(state, State::Configuration | State::Play) {
            return;
        }
        let tally = commons.counts.modern(Phase {
            direction,
            state,
            protocols,
        });
        let may_change_state = |id| match &self.position {
            Position::Contested(all) => {
                all.followers().any(|it| it.may_change_state(direction, id))
            }
            _ => follower.may_change_state(direction, id),
        };
        while let Some(outline) = Outline::of(rest, follower.threshold().is_some())
            && let Some(id) = commons.frames.peek_id(&outline)
            && !may_change_state(id)
        {
            tally.add(id, outline.length);
            *rest = &rest[outline.length..];
        }
    }

    /// Returns whether there was a whole frame. `end` is the offset behind `rest`.
    fn read_frame(
        &mut self,
        rest: &mut &[u8],
        end: u64,
        shared: &mut Shared,
        commons: &mut Commons,
        taker: &mut impl Taker,
        out: &mut Outlet,
    ) -> Result<bool, Error> {
        let direction = self.direction;
        let offset_of = |frame: &Frame, rest: &[u8]| end - (rest.len() + frame.sent.len()) as u64;
        let (packet, frame) = match &mut self.position {
            Position::Known(connection) => match connection.decode_framed(direction, rest)? {
                Some(read) => read,
                None => return Ok(false),
            },
            Position::Contested(candidates) => {
                candidates.keep(shared.protocols);
                let mut ahead = *rest;
                let Some(frame) = commons
                    .frames
                    .decode(&mut ahead, candidates.leader().threshold())?
                else {
                    *rest = ahead;
                    return Ok(false);
                };
                let offset = offset_of(&frame, ahead);
                let packet = candidates.follow(direction, &frame, offset)?;
                shared.narrow(candidates.protocols(), offset, direction, out);
                *rest = ahead;
                (packet, frame)
            }
            Position::Lost(_) | Position::Broken => return Ok(false),
        };
        let (protocols, offset) = (shared.protocols, offset_of(&frame, rest));
        let is_handshake = packet.kind == Some(Kind::Handshake);
        // The candidates may disagree on its layout, and so give it no kind.
        let kind = || Follower::observing(None, packet.state, None).kind_of(direction, packet.id);
        self.decrypted = match self.decrypted {
            Some(0) if packet.name().is_none() || packet.message().is_err() => {
                return Err(Error::new(
                    ErrorKind::unknown("packet id", packet.id),
                    0,
                    "",
                ));
            }
            Some(count) => Some(PROOF.min(count + 1)),
            None if packet.state > State::Login => None,
            None => matches!(
                kind(),
                Some(Kind::EncryptionRequest | Kind::EncryptionResponse)
            )
            .then_some(0),
        };
        if let Some(name) = hand_on(
            packet,
            frame,
            offset,
            protocols,
            &mut commons.counts,
            taker,
            out,
        ) {
            self.history.push(offset, name.key(), frame.sent.len());
        }
        let settled = match (&self.position, protocols.only()) {
            (Position::Contested(candidates), Some(_)) => *candidates.leader(),
            // The user's word counts for more than the handshake's.
            (Position::Known(connection), Some(protocol)) if is_handshake => {
                Follower::resume(protocol, connection.follower().state(direction), None)
            }
            _ => return Ok(true),
        };
        self.position = Position::new(direction, Start::Known(settled));
        Ok(true)
    }
}

/// Counts a packet, or else names it and gives it to `taker`.
#[inline]
pub(super) fn hand_on(
    mut packet: Packet,
    frame: Frame,
    offset: u64,
    protocols: Protocols,
    counts: &mut Counts,
    taker: &mut impl Taker,
    out: &mut Outlet,
) -> Option<Name> {
    let phase = Phase {
        direction: packet.direction,
        state: packet.state,
        protocols,
    };
    if out.detail == Detail::Counts {
        counts.modern(phase).add(packet.id, frame.sent.len());
        return None;
    }
    packet.protocol = packet.protocol.or(protocols.only());
    let name = match packet.kind.is_some() || protocols.only().is_some() {
        true => Name {
            game: packet.name(),
            own: packet.kind.map(Kind::name),
        },
        false => phase.name(packet.id),
    };
    let state = phase.state_name();
    taker(
        &Cut {
            packet,
            frame,
            offset,
            name,
            state,
            protocols,
        },
        out,
    );
    Some(name)
}
