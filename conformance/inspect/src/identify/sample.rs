//! The first bytes of a connection, and the verdict on them.

use std::fmt::Display;

use mobwire::modern::{self as game, Follower, Protocol, State};
use mobwire::wire::Direction::{self, Clientbound, Serverbound};

use super::beta::{self, Opening};
use super::candidates::STRONG;
use super::identity::{Identity, Speech, Start};
use super::modern::{self, Guess};
use super::overrides::{Overrides, Version};
use super::protocols::Protocols;
use super::runs::{Found, Stretch};
use super::signs;
use crate::connections::{Peers, Piece, Side};

/// Up to this size, a raw stream that starts with a packet id of Beta needs no better sign.
const TINY_STREAM: usize = 16;

pub(crate) struct Sample {
    source: Source,
    overrides: Overrides,
    /// Whether no more bytes will be added.
    is_final: bool,
    first_speaker: Side,
    /// By [`Side`], the stretches between gaps. Never empty.
    stretches: [Vec<Vec<u8>>; 2],
    /// By [`Side`], the length of a PROXY header, which the stretches lack.
    preambles: [usize; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Raw,
    WholeConnection,
    /// The capture lacks the TCP handshake, and perhaps more.
    Excerpt,
}

/// That one side sends in one direction.
#[derive(Clone, Copy)]
struct Sender(Side, Direction);

impl Sender {
    fn of(self, direction: Direction) -> Side {
        if direction == self.1 {
            self.0
        } else {
            self.0.other()
        }
    }
}

/// A side's bytes between two gaps, and whether they are known to start with a packet.
type Part<'a> = (Side, Stretch<'a>, bool);

impl Sample {
    /// A connection that is not known by this many bytes is passed over. A raw stream gets more, as
    /// a modded server can configure for long before it shows its version.
    pub(crate) fn max_size(peers: Option<Peers>) -> usize {
        if peers.is_some() { 128 << 10 } else { 1 << 20 }
    }

    /// `peers` is `None` for a raw stream.
    pub(crate) fn new<'p>(
        peers: Option<Peers>,
        mut overrides: Overrides,
        is_final: bool,
        pieces: impl Iterator<Item = (Side, Piece<&'p [u8]>)>,
    ) -> Self {
        let mut stretches = [vec![Vec::new()], vec![Vec::new()]];
        let mut first_speaker = None;
        for (from, piece) in pieces {
            first_speaker = first_speaker.or(Some(from));
            let stretches = &mut stretches[from as usize];
            match (piece, stretches.last_mut()) {
                (Piece::Bytes(bytes), Some(stretch)) => stretch.extend(bytes),
                (Piece::Gap(_), _) => stretches.push(Vec::new()),
                _ => {}
            }
        }
        let preambles = stretches.each_mut().map(|stretches| {
            let length = signs::proxy_header(&stretches[0]).unwrap_or(0);
            stretches[0].drain(..length).len()
        });
        // In a capture, a direction only filters.
        overrides.direction = overrides.direction.filter(|_| peers.is_none());
        Self {
            source: match peers {
                None => Source::Raw,
                Some(peers) if peers.from_start => Source::WholeConnection,
                Some(_) => Source::Excerpt,
            },
            overrides,
            is_final,
            first_speaker: first_speaker.unwrap_or(Side::First),
            stretches,
            preambles,
        }
    }

    /// Goes from the strongest signs to the weakest.
    pub(crate) fn identify(&self) -> Option<Identity> {
        if self.is_text() && !self.is_vouched_for() {
            return None;
        }
        let by_runs = || {
            let parts = self.parts();
            self.long_beta_run()
                .or_else(|| self.beta_run(&parts))
                .or_else(|| self.modern_run(&parts))
                .or_else(|| self.unanswered_handshake())
                .or_else(|| self.short_beta_run())
                .or_else(|| self.last_resort())
        };
        self.given()
            .or_else(|| self.beta_opening())
            .or_else(|| self.modern_handshake())
            .or_else(|| self.legacy_ping())
            .or_else(|| self.modern_login().unwrap_or_else(by_runs))
    }

    pub(crate) fn is_text(&self) -> bool {
        self.source == Source::Raw && signs::is_text(self.head(Side::First))
    }

    /// Whether the user has said enough to make it a stream of the game.
    fn is_vouched_for(&self) -> bool {
        let Overrides {
            direction,
            dialect,
            protocol,
            ..
        } = self.overrides;
        direction.is_some() || dialect.is_some() || protocol.is_some()
    }

    fn given(&self) -> Option<Identity> {
        let direction = (self.overrides.direction).filter(|_| self.overrides.insists_on_beta())?;
        self.beta(Sender(Side::First, direction), "as given")
    }

    fn beta_opening(&self) -> Option<Identity> {
        let opening = |side| beta::opening(self.head(side));
        let by_packets = Side::BOTH.into_iter().find_map(|side| match opening(side) {
            Opening::Of(direction) => Some(Sender(side, direction)),
            _ => None,
        });
        let first = self.first_speaker;
        let by_order = [first, first.other()]
            .iter()
            .all(|&side| opening(side) == Opening::Handshake);
        let sender = by_packets.or(by_order.then_some(Sender(first, Serverbound)))?;
        self.beta(sender, "by its opening packets")
    }

    /// It comes late, since some modern frames read as one.
    fn unanswered_handshake(&self) -> Option<Identity> {
        let first = self.first_speaker;
        (self.is_final && beta::opening(self.head(first)) == Opening::Handshake)
            .then(|| self.beta(Sender(first, Serverbound), "by its opening packet"))?
    }

    /// Packets from a side's first byte through most of its bytes, which spares the search.
    fn long_beta_run(&self) -> Option<Identity> {
        let runs = self
            .senders()
            .map(|sender| (sender, beta::run_from_start(self.head(sender.0), sender.1)));
        let (sender, run) = runs.max_by_key(|(_, run)| run.score)?;
        let is_long =
            run.score >= 256 && run.is_varied() && 2 * run.end as usize > self.head(sender.0).len();
        is_long.then(|| self.beta(sender, "by a run of its packets"))?
    }

    fn beta_run(&self, parts: &[Part]) -> Option<Identity> {
        let runs = self
            .readings(parts)
            .filter_map(|(sender, stretch, is_at_boundary)| {
                let Found { best: run, start } = match is_at_boundary {
                    true => Found {
                        best: beta::run_from_start(stretch.bytes, sender.1),
                        start: 0,
                    },
                    false => beta::find_run(stretch, sender.1)?,
                };
                (run.is_varied() && stretch.is_convincing(&run) && stretch.is_filled_by(&run))
                    .then_some((run, start, sender))
            });
        let (_, start, sender) = runs.max_by_key(|(run, ..)| run.score)?;
        let reach = beta::run_from_start(self.head(sender.0), sender.1).end as usize;
        let advice = self.advice(if reach < start { start } else { 0 });
        self.beta(sender, format_args!("by a run of its packets{advice}"))
    }

    /// A connection that is over after a few packets, from its first byte on.
    fn short_beta_run(&self) -> Option<Identity> {
        if self.source == Source::Raw || !self.is_final {
            return None;
        }
        let is_given = self.overrides.insists_on_beta();
        let least_score = if is_given { 1 } else { 2 };
        let runs = self.senders().filter_map(|sender| {
            let bytes = self.head(sender.0);
            let run = beta::run_from_start(bytes, sender.1);
            let is_enough = match run.end as usize == bytes.len() {
                true => run.score >= least_score,
                false => is_given && run.score > least_score,
            };
            (is_enough && run.is_varied()).then_some((run.score, sender))
        });
        self.beta(
            runs.max_by_key(|(score, _)| *score)?.1,
            "by its few packets",
        )
    }

    fn modern_handshake(&self) -> Option<Identity> {
        let (sender, (state, number)) = (self.senders_to(Serverbound))
            .find_map(|sender| Some((sender, modern::handshake(self.head(sender.0))?)))?;
        let protocol = self.overrides.modern().or(Protocol::try_from(number).ok());
        let starts = [state, State::Handshake]
            .map(|state| Start::Known(Follower::observing(protocol, state, None)));
        let why = match protocol {
            Some(_) => "by its handshake".into(),
            None => format!("protocol {number}, by its handshake"),
        };
        self.modern(sender, protocol.into_iter().collect(), starts, why)
    }

    fn legacy_ping(&self) -> Option<Identity> {
        let is_all = self.is_final && self.source != Source::Excerpt;
        let sender = self
            .senders_to(Serverbound)
            .find(|sender| game::is_legacy_ping(self.head(sender.0), is_all))?;
        let what =
            "a legacy server list ping, as clients before 1.7 send it; it has no packets to read";
        Some(self.identity(sender, Speech::Unframed, what))
    }

    /// `Some(None)` is a login whose protocol needs more bytes.
    fn modern_login(&self) -> Option<Option<Identity>> {
        let is_raw = self.source == Source::Raw;
        let (sender, guess) = (self.senders_to(Clientbound)).find_map(|sender| {
            Some((
                sender,
                modern::from_login(self.head(sender.0), self.overrides, is_raw)?,
            ))
        })?;
        let client = match self.source {
            Source::WholeConnection => {
                Start::Known(Follower::observing(None, State::Handshake, None))
            }
            _ => Start::Lost,
        };
        Some(self.modern_guess(sender, guess, |guess| [guess.into_start(0), client]))
    }

    fn modern_run(&self, parts: &[Part]) -> Option<Identity> {
        let guesses = self
            .readings(parts)
            .filter(|&(_, _, is_at_boundary)| !is_at_boundary);
        let guesses = guesses.filter_map(|(sender, stretch, _)| {
            Some((
                sender,
                modern::from_excerpt(stretch, sender.1, self.overrides.protocols())?,
            ))
        });
        let (sender, guess) = guesses.max_by_key(|(_, guess)| guess.score)?;
        if guess.score
            < if self.overrides.protocol.is_some() {
                1
            } else {
                STRONG
            }
        {
            return None;
        }
        self.modern_guess(sender, guess, |guess| match self.source {
            Source::Raw => alone(sender.1, guess.into_start(0)),
            _ => [Start::Lost, Start::Lost],
        })
    }

    /// Even a few packets, or a fault, are worth showing when the input is nothing else.
    fn last_resort(&self) -> Option<Identity> {
        let bytes = self.head(Side::First);
        if self.source != Source::Raw || !self.is_final {
            return None;
        }
        let runs = self
            .senders()
            .map(|sender| (sender, beta::run_from_start(bytes, sender.1)));
        let (sender, run) = runs.max_by_key(|(_, run)| (run.end, run.score))?;
        let is_beta = run.is_varied()
            && (run.score > i32::from(bytes.len() > 4 * TINY_STREAM)
                || run.end as usize == bytes.len());
        let is_tiny =
            bytes.len() <= TINY_STREAM && beta::packet_name(sender.1, *bytes.first()?).is_some();
        let beta = |holds: bool| {
            self.beta(sender, "for want of other signs")
                .filter(|_| holds)
        };
        beta(is_beta)
            .or_else(|| self.bare_frames(bytes))
            .or_else(|| beta(is_tiny || self.is_vouched_for()))
    }

    fn bare_frames(&self, bytes: &[u8]) -> Option<Identity> {
        let guess = |sender: Sender| {
            (
                sender,
                modern::from_first_frame(bytes, sender.1, self.overrides.protocols()),
            )
        };
        let (sender, (guess, run)) = self
            .senders()
            .map(guess)
            .max_by_key(|(_, (guess, _))| guess.score)?;
        let is_cut_off = bytes.len() >= Self::max_size(None) && run.end as usize > bytes.len() / 2;
        let is_framed =
            run.packets > 1 && run.end as usize == bytes.len() || run.packets > 64 && is_cut_off;
        (is_framed && !self.overrides.insists_on_beta() || self.overrides.modern().is_some()).then(
            || self.modern_guess(sender, guess, |guess| alone(sender.1, guess.into_start(0))),
        )?
    }

    /// A raw stream is read from its first byte whatever that is, so that no fault is stepped over.
    fn advice(&self, first_packet: usize) -> String {
        match self.source == Source::Raw && first_packet > 0 {
            true => format!("; if it starts inside a packet, drop its first {first_packet} bytes"),
            false => String::new(),
        }
    }

    fn beta(&self, sender: Sender, why: impl Display) -> Option<Identity> {
        if self.overrides.modern().is_some() {
            return None;
        }
        let sender =
            (self.overrides.direction).map_or(sender, |direction| Sender(Side::First, direction));
        let has_opening = |side| beta::opening(self.head(side)) != Opening::Other;
        let is_at_boundary = [Clientbound, Serverbound].map(|direction| {
            let side = sender.of(direction);
            self.source != Source::Excerpt
                || has_opening(side)
                || self.head(side).is_empty() && has_opening(side.other())
        });
        let what = format_args!("Beta 1.7.3 (protocol {}), {why}", Version::Beta);
        Some(self.identity(sender, Speech::Beta { is_at_boundary }, what))
    }

    fn modern_guess(
        &self,
        sender: Sender,
        guess: Guess,
        starts: impl FnOnce(Guess) -> [Start; 2],
    ) -> Option<Identity> {
        let is_given = self.overrides.protocol.is_some() && self.overrides.direction.is_some();
        if !(guess.is_certain || self.is_final || is_given) {
            return None;
        }
        let (protocols, advice) = (guess.protocols, self.advice(guess.start));
        let why = match protocols.only() {
            Some(_) => "by the packets that decode under it",
            None if protocols.is_empty() => "since its packets fit no known protocol",
            None => {
                "since no packet tells them apart; what they read differently is passed over, unless --protocol picks one"
            }
        };
        let mut identity = self.modern(sender, protocols, starts(guess), why)?;
        identity.description += &advice;
        Some(identity)
    }

    fn modern(
        &self,
        sender: Sender,
        protocols: Protocols,
        starts: [Start; 2],
        why: impl Display,
    ) -> Option<Identity> {
        let what = match self.overrides.protocol {
            Some(Version::Beta) => return None,
            Some(_) => format!("{protocols}, as given"),
            None if protocols.is_empty() => format!(
                "{protocols}, {why}; its packets are only framed and counted, unless --protocol \
                 names one to read them as"
            ),
            None => format!("{protocols}, {why}"),
        };
        Some(self.identity(sender, Speech::Modern(protocols, starts), what))
    }

    fn identity(&self, sender: Sender, speech: Speech, what: impl Display) -> Identity {
        let client = sender.of(Serverbound);
        let description = match self.source {
            Source::Raw => format!("raw stream, {}, {what}", sender.1),
            _ => what.to_string(),
        };
        Identity {
            client,
            preamble: self.preambles[client as usize],
            speech,
            description,
        }
    }

    fn head(&self, side: Side) -> &[u8] {
        &self.stretches[side as usize][0]
    }

    /// Every way to read a side. Clientbound comes last, and so wins a tie.
    fn senders(&self) -> impl Iterator<Item = Sender> {
        self.senders_to(Serverbound)
            .chain(self.senders_to(Clientbound))
    }

    fn senders_to(&self, direction: Direction) -> impl Iterator<Item = Sender> {
        let sides = match self.overrides.direction {
            Some(given) if given != direction => 0,
            _ if self.source == Source::Raw => 1,
            _ => 2,
        };
        Side::BOTH[..sides]
            .iter()
            .map(move |&side| Sender(side, direction))
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let of_side = |side: Side| {
            self.stretches[side as usize]
                .iter()
                .enumerate()
                .map(move |(index, bytes)| {
                    let is_at_boundary = index == 0 && self.source == Source::WholeConnection;
                    (side, Stretch::new(bytes, self.is_final), is_at_boundary)
                })
        };
        Side::BOTH.into_iter().flat_map(of_side).collect()
    }

    /// Every way to read a part.
    fn readings<'p, 'a>(
        &self,
        parts: &'p [Part<'a>],
    ) -> impl Iterator<Item = (Sender, &'p Stretch<'a>, bool)> {
        self.senders().flat_map(move |sender| {
            let own = parts.iter().filter(move |(side, ..)| *side == sender.0);
            own.map(move |(_, stretch, is_at_boundary)| (sender, stretch, *is_at_boundary))
        })
    }
}

/// The starts of a connection of which only one direction is there.
fn alone(direction: Direction, start: Start) -> [Start; 2] {
    let mut starts = [Start::Lost, Start::Lost];
    starts[direction as usize] = start;
    starts
}
