//! One connection: its bytes are held back until it is known what they are, and then read.

use std::time::Duration;

use mobwire::wire::Direction;

use super::Overrides;
use super::identify::{Identity, Sample};
use super::report::Report;
use super::stream::{Backoff, Pending, Stop, Unread};
use crate::capture::{Interest, Peers, Piece, Side};

/// What a held piece counts for beyond its bytes.
const PIECE_OVERHEAD: usize = 64;

/// Reads both directions of a connection in one family of protocols.
pub(super) trait Reader {
    /// Reads the packets at the front, and returns how many bytes it is done with. The others
    /// come again with more behind them, unless the stream stops.
    fn read(&mut self, direction: Direction, pending: Pending, report: &mut Report) -> usize;

    /// Both directions have stopped.
    fn conclude(&mut self, _report: &mut Report) {}
}

pub(crate) struct Session {
    /// `None` for a raw stream.
    peers: Option<Peers>,
    stage: Stage,
}

enum Stage {
    Sampling(Box<Held>),
    Following(Box<Followed>),
    Ignored,
}

type HeldPiece = (Side, Option<Duration>, Piece<Box<[u8]>>);

#[derive(Default)]
struct Held {
    pieces: Vec<HeldPiece>,
    size: usize,
    backoff: Backoff,
}

struct Followed {
    number: u32,
    client: Side,
    reader: Box<dyn Reader>,
    /// By [`Side`].
    unread: [Unread; 2],
    latest: Option<Duration>,
}

impl Session {
    pub(super) fn new(peers: Option<Peers>) -> Self {
        Self {
            peers,
            stage: Stage::Sampling(Box::default()),
        }
    }

    pub(super) fn interest(&self) -> Interest {
        match self.stage {
            Stage::Sampling(_) => Interest::Undecided,
            Stage::Following(_) => Interest::Followed,
            Stage::Ignored => Interest::None,
        }
    }

    /// The number of bytes that it holds back.
    pub(super) fn held(&self) -> usize {
        match &self.stage {
            Stage::Sampling(held) => held.size,
            _ => 0,
        }
    }

    /// With `must_decide`, it holds back nothing further.
    #[inline]
    pub(super) fn receive(
        &mut self,
        from: Side,
        time: Option<Duration>,
        piece: Piece<&[u8]>,
        must_decide: bool,
        overrides: &Overrides,
        report: &mut Report,
    ) {
        match &mut self.stage {
            Stage::Following(followed) => followed.receive(from, time, piece, report),
            Stage::Ignored => {}
            Stage::Sampling(held) => {
                held.size += PIECE_OVERHEAD
                    + if let Piece::Bytes(bytes) = piece {
                        bytes.len()
                    } else {
                        0
                    };
                held.pieces
                    .push((from, time, piece.map(|&bytes| bytes.into())));
                let is_final = must_decide || held.size >= Sample::max_size(self.peers);
                if is_final || held.backoff.is_due(held.size) {
                    self.decide(is_final, overrides, report);
                }
            }
        }
    }

    pub(super) fn close(mut self, overrides: &Overrides, report: &mut Report) {
        self.decide(true, overrides, report);
        if let Stage::Following(mut followed) = self.stage {
            report.enter(followed.number, followed.latest);
            for from in Side::BOTH {
                followed.stop(from, Stop::CaptureEnded, report);
            }
            followed.reader.conclude(report);
            report.close_connection();
        }
    }

    #[cold]
    fn decide(&mut self, is_final: bool, overrides: &Overrides, report: &mut Report) {
        let Stage::Sampling(held) = &mut self.stage else {
            return;
        };
        let pieces = held
            .pieces
            .iter()
            .map(|(from, _, piece)| (*from, piece.map(|bytes| &**bytes)));
        let sample = Sample::new(self.peers, overrides, is_final, pieces);
        let Some(Identity {
            client,
            reader,
            description,
        }) = sample.identify()
        else {
            if is_final {
                self.stage = Stage::Ignored;
                report.pass_over_connection();
            }
            return;
        };
        let addresses = self
            .peers
            .map(|peers| [client, client.other()].map(|side| peers.addresses[side as usize]));
        let Some(number) = report.open_connection(addresses, &description) else {
            self.stage = Stage::Ignored;
            return;
        };
        let mut followed = Box::new(Followed {
            number,
            client,
            reader,
            unread: Default::default(),
            latest: None,
        });
        for (from, time, piece) in &held.pieces {
            followed.receive(*from, *time, piece.map(|bytes| &**bytes), report);
        }
        self.stage = Stage::Following(followed);
    }
}

impl Followed {
    fn direction(&self, from: Side) -> Direction {
        if from == self.client {
            Direction::Serverbound
        } else {
            Direction::Clientbound
        }
    }

    #[inline]
    fn receive(
        &mut self,
        from: Side,
        time: Option<Duration>,
        piece: Piece<&[u8]>,
        report: &mut Report,
    ) {
        self.latest = time;
        report.enter(self.number, time);
        match piece {
            Piece::Bytes(bytes) => {
                let direction = self.direction(from);
                let unread = &mut self.unread[from as usize];
                unread.feed(bytes, |pending| {
                    self.reader.read(direction, pending, report)
                });
                if report.is_crowded() {
                    unread.trim();
                }
            }
            Piece::Gap(gap) => self.stop(from, Stop::Gap(gap), report),
            Piece::End => self.stop(from, Stop::Closed, report),
        }
    }

    fn stop(&mut self, from: Side, stop: Stop, report: &mut Report) {
        let direction = self.direction(from);
        self.unread[from as usize]
            .stop(stop, |pending| self.reader.read(direction, pending, report));
    }
}
