//! Works out what a connection speaks, and which end is the client. Ports play no part.

use std::fmt::Display;

use mobwire::modern::{Follower, Protocol};
use mobwire::wire::Direction::{self, Clientbound, Serverbound};

use super::beta::{self, BetaReader, Opening};
use super::modern::{self, Guess, ModernReader, Start};
use super::session::Reader;
use super::{Overrides, Version};
use crate::capture::{Peers, Piece, Side};

pub(super) struct Identity {
    pub(super) client: Side,
    pub(super) reader: Box<dyn Reader>,
    /// What was chosen, and why.
    pub(super) description: String,
}

/// The first bytes of a connection.
pub(super) struct Sample<'a> {
    source: Source,
    overrides: &'a Overrides,
    /// Whether no more bytes will be added.
    is_final: bool,
    first_speaker: Side,
    /// By [`Side`], the stretches between gaps. Never empty.
    stretches: [Vec<Vec<u8>>; 2],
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
    fn client(self) -> Side {
        match self {
            Self(side, Serverbound) => side,
            Self(side, Clientbound) => side.other(),
        }
    }

    fn of(self, direction: Direction) -> Side {
        if direction == self.1 {
            self.0
        } else {
            self.0.other()
        }
    }
}

impl<'a> Sample<'a> {
    /// A connection that is not known by this many bytes is passed over. A raw stream gets more, as
    /// a modded server can configure for long before it shows its version.
    pub(super) fn max_size(peers: Option<Peers>) -> usize {
        if peers.is_some() { 128 << 10 } else { 1 << 20 }
    }

    pub(super) fn new<'p>(
        peers: Option<Peers>,
        overrides: &'a Overrides,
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
        let source = match peers {
            None => Source::Raw,
            Some(peers) if peers.from_start => Source::WholeConnection,
            Some(_) => Source::Excerpt,
        };
        let first_speaker = first_speaker.unwrap_or(Side::First);
        Self {
            source,
            overrides,
            is_final,
            first_speaker,
            stretches,
        }
    }

    /// Goes from the strongest signs to the weakest.
    pub(super) fn identify(&self) -> Option<Identity> {
        self.given()
            .or_else(|| self.beta_opening())
            .or_else(|| self.modern_handshake())
            .or_else(|| self.modern_login())
            .or_else(|| self.beta_run())
            .or_else(|| self.modern_run())
            .or_else(|| self.short_beta_run())
            .or_else(|| self.last_resort())
    }

    fn given(&self) -> Option<Identity> {
        let direction = self.raw_direction().filter(|_| self.is_beta_given())?;
        self.beta(Sender(Side::First, direction), "as given")
    }

    fn beta_opening(&self) -> Option<Identity> {
        let opening = |side| beta::opening(self.head(side));
        let by_packets = Side::BOTH.into_iter().find_map(|side| match opening(side) {
            Opening::Of(direction) => Some(Sender(side, direction)),
            _ => None,
        });
        let first = self.first_speaker;
        let is_answered = opening(first.other()) == Opening::Handshake;
        let by_order = (opening(first) == Opening::Handshake && (is_answered || self.is_final))
            .then_some(Sender(first, Serverbound));
        self.beta(by_packets.or(by_order)?, "by its opening packets")
    }

    fn beta_run(&self) -> Option<Identity> {
        let runs = self
            .stretches()
            .filter_map(|(sender, bytes, is_at_boundary)| {
                let run = match is_at_boundary {
                    true => beta::run_from_start(bytes, sender.1),
                    false => beta::find_run(bytes, sender.1, self.is_final)?,
                };
                (run.is_varied() && run.is_convincing(bytes, self.is_final))
                    .then_some((run, sender))
            });
        let (run, sender) = runs.max_by_key(|(run, _)| run.score)?;
        let identity = self.beta(sender, "by a run of its packets")?;
        let is_out_of_reach = beta::run_from_start(self.head(sender.0), sender.1).end < run.start;
        Some(self.pointing_to(is_out_of_reach.then_some(run.start as usize), identity))
    }

    /// A connection that is over after a few packets, from its first byte on.
    fn short_beta_run(&self) -> Option<Identity> {
        if self.source == Source::Raw || !self.is_final {
            return None;
        }
        let least_score = if self.is_beta_given() { 1 } else { 2 };
        let may_end_in_fault = self.is_beta_given() && self.source == Source::WholeConnection;
        let runs = self.senders().filter_map(|sender| {
            let bytes = self.head(sender.0);
            let run = beta::run_from_start(bytes, sender.1);
            let is_enough = match run.end as usize == bytes.len() {
                true => run.score >= least_score,
                false => may_end_in_fault && run.score > least_score,
            };
            (is_enough && run.is_varied()).then_some((run.score, sender))
        });
        self.beta(
            runs.max_by_key(|(score, _)| *score)?.1,
            "by its few packets",
        )
    }

    fn modern_handshake(&self) -> Option<Identity> {
        let clients = self.senders().filter(|sender| sender.1 == Serverbound);
        let (sender, (follower, number)) = clients
            .filter_map(|sender| Some((sender, modern::handshake(self.head(sender.0))?)))
            .next()?;
        let given = self
            .protocols()
            .first()
            .copied()
            .filter(|_| self.overrides.protocol.is_some());
        let server = given.map_or(follower, |protocol| {
            Follower::resume(protocol, follower.state(Clientbound), None)
        });
        let start = |direction| {
            Start::AtBoundary(if direction == Serverbound {
                Follower::new()
            } else {
                server
            })
        };
        let why = match server.protocol() {
            Some(_) => "by its handshake".into(),
            None => format!("protocol {number}, by its handshake"),
        };
        self.modern(sender, server.protocol(), start, why)
    }

    fn modern_login(&self) -> Option<Identity> {
        let servers = self.senders().filter(|sender| sender.1 == Clientbound);
        let (sender, guess) = servers
            .filter_map(|sender| {
                Some((
                    sender,
                    modern::from_login(
                        self.head(sender.0),
                        self.protocols(),
                        self.source == Source::Raw,
                    )?,
                ))
            })
            .next()?;
        let start = |direction| match direction {
            Clientbound => Start::AtBoundary(guess.follower),
            Serverbound if self.source == Source::WholeConnection => {
                Start::AtBoundary(Follower::new())
            }
            Serverbound => Start::Lost,
        };
        self.modern_guess(sender, &guess, start)
    }

    fn modern_run(&self) -> Option<Identity> {
        let guesses = self
            .stretches()
            .filter(|&(_, _, is_at_boundary)| !is_at_boundary)
            .filter_map(|(sender, bytes, _)| {
                Some((
                    sender,
                    modern::from_excerpt(bytes, sender.1, self.protocols(), self.is_final)?,
                ))
            });
        let (sender, guess) = guesses.max_by_key(|(_, guess)| guess.score)?;
        let least_score = if self.overrides.protocol.is_some() {
            1
        } else {
            2
        };
        if guess.score < least_score {
            return None;
        }
        // A search for the first packet would step over any fault near the start without a word.
        let start = |_| match self.source {
            Source::Raw => Start::AtBoundary(guess.follower),
            _ => Start::Lost,
        };
        let identity = self.modern_guess(sender, &guess, start)?;
        Some(self.pointing_to(Some(guess.start).filter(|&start| start > 0), identity))
    }

    /// Helps with a raw stream that was saved from the middle of a packet.
    fn pointing_to(&self, late_start: Option<usize>, mut identity: Identity) -> Identity {
        if let Some(start) = late_start.filter(|_| self.source == Source::Raw) {
            identity.description +=
                &format!("; if it starts inside a packet, drop its first {start} bytes");
        }
        identity
    }

    /// Even a few packets, or a fault, are worth showing when the input is nothing else.
    fn last_resort(&self) -> Option<Identity> {
        let bytes = self.head(Side::First);
        if self.source != Source::Raw || !self.is_final {
            return None;
        }
        if let Some(Version::Modern(protocol)) = self.overrides.protocol {
            let sender = self.senders().last()?;
            let follower = modern::from_first_frame(bytes, protocol);
            return self.modern(sender, Some(protocol), |_| Start::AtBoundary(follower), "");
        }
        let sender = self.senders().max_by_key(|sender| {
            let run = beta::run_from_start(bytes, sender.1);
            (run.end, run.score)
        })?;
        let is_text = bytes
            .iter()
            .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
        self.beta(sender, match is_text {
            true => "for want of other signs; it looks like text, and `xxd -r -p` turns hex into bytes",
            false => "for want of other signs",
        })
    }

    fn beta(&self, sender: Sender, why: &str) -> Option<Identity> {
        if let Some(Version::Modern(_)) = self.overrides.protocol {
            return None;
        }
        let sender = self
            .raw_direction()
            .map_or(sender, |direction| Sender(Side::First, direction));
        let has_opening = |side| beta::opening(self.head(side)) != Opening::Other;
        let is_at_boundary = |direction| {
            let side = sender.of(direction);
            self.source != Source::Excerpt
                || has_opening(side)
                || self.head(side).is_empty() && has_opening(side.other())
        };
        let reader = BetaReader::new(self.overrides.dialect, is_at_boundary);
        Some(self.identity(
            sender,
            reader,
            format_args!("Beta 1.7.3 (protocol 14), {why}"),
        ))
    }

    fn modern_guess(
        &self,
        sender: Sender,
        guess: &Guess,
        start: impl Fn(Direction) -> Start,
    ) -> Option<Identity> {
        let is_given = self.overrides.protocol.is_some()
            && self.source == Source::Raw
            && self.raw_direction().is_some();
        let why = match guess.is_certain() {
            true => "by the packets that decode under it",
            false if self.is_final || is_given => {
                "a guess, since few packets tell the versions apart"
            }
            false => return None,
        };
        self.modern(sender, Some(guess.protocol), start, why)
    }

    fn modern(
        &self,
        sender: Sender,
        protocol: Option<Protocol>,
        start: impl Fn(Direction) -> Start,
        why: impl Display,
    ) -> Option<Identity> {
        let why = match self.overrides.protocol {
            Some(Version::Beta) => return None,
            Some(_) => "as given".into(),
            None => why.to_string(),
        };
        let version = protocol.map_or("an unknown version".into(), |protocol| {
            format!(
                "Minecraft {} (protocol {protocol})",
                protocol.game_version()
            )
        });
        Some(self.identity(
            sender,
            ModernReader::new(protocol, start),
            format_args!("{version}, {why}"),
        ))
    }

    fn identity(
        &self,
        sender: Sender,
        reader: impl Reader + 'static,
        what: impl Display,
    ) -> Identity {
        Identity {
            client: sender.client(),
            reader: Box::new(reader),
            description: match self.source {
                Source::Raw => format!("{}, {what}", sender.1),
                _ => what.to_string(),
            },
        }
    }

    fn head(&self, side: Side) -> &[u8] {
        &self.stretches[side as usize][0]
    }

    /// In a capture, `--direction` only filters.
    fn raw_direction(&self) -> Option<Direction> {
        self.overrides
            .direction
            .filter(|_| self.source == Source::Raw)
    }

    fn is_beta_given(&self) -> bool {
        self.overrides
            .protocol
            .map_or(self.overrides.dialect.is_some(), |version| {
                version == Version::Beta
            })
    }

    fn protocols(&self) -> &[Protocol] {
        match &self.overrides.protocol {
            Some(Version::Modern(protocol)) => std::slice::from_ref(protocol),
            Some(Version::Beta) => &[],
            None => Protocol::ALL,
        }
    }

    /// Every way to read a side. Clientbound comes last, and so wins a tie.
    fn senders(&self) -> impl Iterator<Item = Sender> {
        let sides = &Side::BOTH[..if self.source == Source::Raw { 1 } else { 2 }];
        let all = [Serverbound, Clientbound]
            .into_iter()
            .flat_map(|direction| sides.iter().map(move |&side| Sender(side, direction)));
        all.filter(|sender| {
            self.raw_direction()
                .is_none_or(|direction| direction == sender.1)
        })
    }

    /// Every way to read a stretch, and whether it is known to start with a packet.
    fn stretches(&self) -> impl Iterator<Item = (Sender, &[u8], bool)> {
        self.senders().flat_map(move |sender| {
            let stretches = self.stretches[sender.0 as usize].iter().enumerate();
            stretches.map(move |(index, bytes)| {
                (
                    sender,
                    &bytes[..],
                    index == 0 && self.source == Source::WholeConnection,
                )
            })
        })
    }
}
