//! One connection on its way through the stages: its bytes are held back until they are
//! identified, and then cut into packets and followed.

use std::time::Duration;

use mobwire::wire::Direction;
use mobwire_suite::registry::Registry;

use crate::connections::{Interest, Peers, Piece, Side};
use crate::events::{Detail, Event, Origin, Outlet, Sink};
use crate::identify::{Backoff, Decryptor, Identity, Overrides, Sample, Secret, Speech};
use crate::packets::{self, Commons, Pending, Stop, Unread};
use crate::{connections, follow};

/// How many bytes all unidentified connections together may hold back.
const MAX_HELD: usize = 4 << 20;
/// What a held piece counts for beyond its bytes.
const PIECE_OVERHEAD: usize = 64;

/// What all sessions of an input share.
pub(crate) struct Site<'r> {
    pub(crate) registry: &'r Registry,
    pub(crate) overrides: Overrides,
    pub(crate) commons: Commons,
    pub(crate) identified: u32,
    pub(crate) passed_over: u64,
    held: usize,
    /// The time of the first bytes that were read.
    epoch: Option<Duration>,
}

impl<'r> Site<'r> {
    pub(crate) fn new(registry: &'r Registry, overrides: Overrides) -> Self {
        Self {
            registry,
            overrides,
            commons: Commons::default(),
            identified: 0,
            passed_over: 0,
            held: 0,
            epoch: None,
        }
    }

    /// A connection that was held back can lie before the epoch.
    #[inline]
    pub(crate) fn seconds(&mut self, time: Duration) -> f64 {
        let epoch = *self.epoch.get_or_insert(time);
        let seconds = time.abs_diff(epoch).as_secs_f64();
        if time < epoch { -seconds } else { seconds }
    }
}

pub(crate) struct Session<'r> {
    /// `None` for a raw stream.
    peers: Option<Peers>,
    /// By [`Side`], if there is a secret.
    decryptors: Option<Box<[Decryptor; 2]>>,
    stage: Stage<'r>,
}

enum Stage<'r> {
    Sampling(Box<Held>),
    Reading(Box<Reading<'r>>),
    /// It is the game's, and is not wanted or has nothing to read.
    Skipped,
    Unidentified {
        is_text: bool,
    },
}

type HeldPiece = (Side, Option<Duration>, Piece<Box<[u8]>>);

#[derive(Default)]
struct Held {
    pieces: Vec<HeldPiece>,
    size: usize,
    backoff: Backoff,
}

struct Reading<'r> {
    client: Side,
    /// By [`Direction`].
    unread: [Unread; 2],
    stages: Stages<'r>,
    /// That of the latest bytes.
    origin: Origin,
    detail: Detail,
}

/// Nothing follows the packets where only counts are wanted.
enum Stages<'r> {
    Beta(Box<packets::beta::Cutter>, Option<Box<follow::Beta<'r>>>),
    Modern(
        Box<packets::modern::Cutter>,
        Option<Box<follow::Modern<'r>>>,
    ),
}

impl<'r> Session<'r> {
    pub(crate) fn new(peers: Option<Peers>) -> Self {
        Self {
            peers,
            decryptors: None,
            stage: Stage::Sampling(Box::default()),
        }
    }

    pub(crate) fn interest(&self) -> Interest {
        match self.stage {
            Stage::Sampling(_) => Interest::Undecided,
            Stage::Reading(_) => Interest::Followed,
            Stage::Skipped | Stage::Unidentified { .. } => Interest::None,
        }
    }

    #[inline]
    pub(crate) fn receive(
        &mut self,
        from: Side,
        time: Option<Duration>,
        piece: Piece<&[u8]>,
        site: &mut Site<'r>,
        sink: &mut dyn Sink,
    ) {
        let mut plain;
        let piece = match (piece, site.overrides.secret) {
            (Piece::Bytes(bytes), Some(secret)) => {
                let new = || Box::new(Side::BOTH.map(|_| Decryptor::new(secret, false)));
                plain = bytes.to_vec();
                self.decryptors.get_or_insert_with(new)[from as usize].reveal(&mut plain);
                Piece::Bytes(&plain[..])
            }
            _ => piece,
        };
        match &mut self.stage {
            Stage::Reading(reading) => reading.receive(from, time, piece, site, sink),
            Stage::Sampling(held) => {
                // Whoever has held back least is spared: a new connection is known by its first bytes.
                let must_decide =
                    site.held > MAX_HELD && held.size > MAX_HELD / connections::USUAL_CONNECTIONS;
                let size = PIECE_OVERHEAD
                    + if let Piece::Bytes(bytes) = piece {
                        bytes.len()
                    } else {
                        0
                    };
                (held.size, site.held) = (held.size + size, site.held + size);
                held.pieces
                    .push((from, time, piece.map(|&bytes| bytes.into())));
                let is_final = must_decide || held.size >= Sample::max_size(self.peers);
                if is_final || held.backoff.is_due(held.size) {
                    self.decide(is_final, site, sink);
                }
            }
            Stage::Skipped | Stage::Unidentified { .. } => {}
        }
    }

    /// If it was never identified, gives whether it was text.
    pub(crate) fn close(mut self, site: &mut Site<'r>, sink: &mut dyn Sink) -> Result<(), bool> {
        self.decide(true, site, sink);
        match self.stage {
            Stage::Reading(reading) => reading.close(site, sink),
            Stage::Unidentified { is_text } => return Err(is_text),
            _ => {}
        }
        Ok(())
    }

    #[cold]
    fn decide(&mut self, is_final: bool, site: &mut Site<'r>, sink: &mut dyn Sink) {
        let sample = |session: &Self, overrides| {
            let Stage::Sampling(held) = &session.stage else {
                return None;
            };
            let pieces =
                (held.pieces.iter()).map(|(from, _, it)| (*from, it.map(|bytes| &**bytes)));
            Some(Sample::new(session.peers, overrides, is_final, pieces))
        };
        // Only its own signs show that it is plain, whatever the user says that it speaks.
        let secret = site.overrides.secret;
        let is_obscure = |session: &Self| {
            let own = sample(
                session,
                Overrides {
                    secret,
                    ..Overrides::default()
                },
            );
            own.is_some_and(|it| !it.is_text() && it.identify().is_none())
        };
        let mut advice = "";
        if let Some((secret, sides)) = secret.zip(self.decryptors.as_ref())
            && !sides.iter().any(Decryptor::has_begun)
            && is_obscure(self)
        {
            if !is_final {
                return;
            }
            self.decrypt_held(secret);
            if is_obscure(self) {
                advice = "; it shows no sign of the game, so the secret is likely wrong";
            }
        }
        let Some(sample) = sample(self, site.overrides) else {
            return;
        };
        let mut stage = match sample.identify() {
            Some(mut identity) => {
                identity.description += advice;
                Stage::open(identity, self.peers, site, sink)
            }
            None if is_final => {
                site.passed_over += 1;
                Stage::Unidentified {
                    is_text: sample.is_text(),
                }
            }
            None => return,
        };
        if let Stage::Sampling(held) = &self.stage {
            site.held -= held.size;
            if let Stage::Reading(reading) = &mut stage {
                for (from, time, piece) in &held.pieces {
                    reading.receive(*from, *time, piece.map(|bytes| &**bytes), site, sink);
                }
            }
        }
        self.stage = stage;
    }

    /// Takes what is held for ciphertext whose login is missing.
    fn decrypt_held(&mut self, secret: Secret) {
        let mut sides = Side::BOTH.map(|_| Decryptor::new(secret, true));
        if let Stage::Sampling(held) = &mut self.stage {
            for (from, _, piece) in &mut held.pieces {
                if let Piece::Bytes(bytes) = piece {
                    sides[*from as usize].reveal(bytes);
                }
            }
        }
        self.decryptors = Some(sides.into());
    }
}

impl<'r> Stage<'r> {
    fn open(
        identity: Identity,
        peers: Option<Peers>,
        site: &mut Site<'r>,
        sink: &mut dyn Sink,
    ) -> Self {
        let Identity {
            client,
            preamble,
            speech,
            description,
        } = identity;
        site.identified += 1;
        let (origin, detail) = (
            Origin {
                connection: Some(site.identified),
                time: None,
            },
            sink.detail(site.identified),
        );
        let addresses =
            peers.map(|peers| [client, client.other()].map(|side| peers.addresses[side as usize]));
        sink.take(
            origin,
            Event::Opened {
                addresses,
                description: &description,
            },
        );
        let registry = Some(site.registry).filter(|_| detail > Detail::Counts);
        let stages = match speech {
            Speech::Unframed => return Self::Skipped,
            _ if detail == Detail::Nothing => return Self::Skipped,
            Speech::Beta { is_at_boundary } => Stages::Beta(
                packets::beta::Cutter::new(site.overrides.dialect, is_at_boundary).into(),
                registry.map(|registry| follow::Beta::new(registry).into()),
            ),
            Speech::Modern(protocols, starts) => Stages::Modern(
                packets::modern::Cutter::new(protocols, starts, site.overrides.secret.is_some())
                    .into(),
                registry.map(|registry| follow::Modern::new(registry).into()),
            ),
        };
        if preamble > 0 {
            let note = format!(
                "the client's first {preamble} bytes are a header of HAProxy's PROXY protocol"
            );
            sink.take(origin, Event::Note(&note));
        }
        site.commons.open += 1;
        let unread = [0, preamble].map(Unread::behind);
        Self::Reading(Box::new(Reading {
            client,
            unread,
            stages,
            origin,
            detail,
        }))
    }
}

impl Reading<'_> {
    #[inline]
    fn receive(
        &mut self,
        from: Side,
        time: Option<Duration>,
        piece: Piece<&[u8]>,
        site: &mut Site,
        sink: &mut dyn Sink,
    ) {
        self.origin.time = time
            .filter(|_| self.detail > Detail::Counts)
            .map(|time| site.seconds(time));
        let out = &mut Outlet {
            sink,
            origin: self.origin,
            detail: self.detail,
        };
        let direction = if from == self.client {
            Direction::Serverbound
        } else {
            Direction::Clientbound
        };
        let (unread, commons) = (&mut self.unread[direction as usize], &mut site.commons);
        let is_crowded = commons.is_crowded();
        let read = |pending: Pending| self.stages.read(direction, pending, commons, out);
        match piece {
            Piece::Bytes(bytes) => unread.feed(bytes, read),
            Piece::End => unread.stop(Stop::Closed, read),
            Piece::Gap(gap) => {
                unread.stop(Stop::Gap(gap), read);
                // The world is what the server has said of it.
                if direction == Direction::Clientbound || matches!(self.stages, Stages::Beta(..)) {
                    self.stages.forget_world();
                }
            }
        }
        if is_crowded {
            unread.trim();
        }
    }

    fn close(mut self, site: &mut Site, sink: &mut dyn Sink) {
        let out = &mut Outlet {
            sink,
            origin: self.origin,
            detail: self.detail,
        };
        for direction in [Direction::Serverbound, Direction::Clientbound] {
            let read =
                |pending: Pending| self.stages.read(direction, pending, &mut site.commons, out);
            self.unread[direction as usize].stop(Stop::CaptureEnded, read);
        }
        match &mut self.stages {
            Stages::Beta(_, Some(follower)) => follower.conclude(out),
            Stages::Modern(_, Some(follower)) => follower.conclude(out),
            _ => {}
        }
        site.commons.open -= 1;
    }
}

impl Stages<'_> {
    #[inline]
    fn read(
        &mut self,
        direction: Direction,
        pending: Pending,
        commons: &mut Commons,
        out: &mut Outlet,
    ) -> usize {
        match self {
            Self::Beta(cutter, follower) => cutter.read(direction, pending, commons, follower, out),
            Self::Modern(cutter, follower) => {
                let take = |cut: &packets::modern::Cut, out: &mut Outlet| {
                    follower.iter_mut().for_each(|it| it.packet(cut, out))
                };
                cutter.read(direction, pending, commons, take, out)
            }
        }
    }

    fn forget_world(&mut self) {
        match self {
            Self::Beta(_, Some(follower)) => follower.forget_world(),
            Self::Modern(_, Some(follower)) => follower.lose_step(),
            _ => {}
        }
    }
}
