//! The counts of packets over all connections, and the names of their ids.

use mobwire::modern::{Follower, Kind, Protocol, State, frame};
use mobwire::wire::Direction::{self, Clientbound, Serverbound};

use crate::events::{Count, Name};
use crate::identify::{Protocols, beta};

/// What all connections share.
#[derive(Default)]
pub(crate) struct Commons {
    /// How many are being read.
    pub(crate) open: u32,
    pub(super) counts: Counts,
    /// For the frames that no connection of the library reads. It keeps nothing from one to the next.
    pub(super) frames: frame::Decoder,
}

impl Commons {
    /// Whether so many connections are open that each should give back its buffers.
    pub(crate) fn is_crowded(&self) -> bool {
        self.open > 32
    }

    pub(crate) fn counts(&self) -> Vec<Count> {
        let Counts { beta, modern } = &self.counts;
        let beta = [Clientbound, Serverbound]
            .map(|direction| (direction, None, &beta[direction as usize]));
        let modern = modern
            .iter()
            .map(|(phase, tally)| (phase.direction, Some(*phase), tally));
        let rows = beta
            .into_iter()
            .chain(modern)
            .flat_map(|(direction, phase, tally)| {
                let seen = (0..=u8::MAX)
                    .zip(tally.0)
                    .filter(|(_, (packets, _))| *packets > 0);
                seen.map(move |(id, (packets, bytes))| Count {
                    direction,
                    protocol: phase
                        .and_then(|phase| phase.protocols.only())
                        .map(Protocol::number),
                    state: phase.map(Phase::state_name),
                    id: id.into(),
                    name: match phase {
                        Some(phase) => phase.name(id.into()),
                        None => Name {
                            game: None,
                            own: beta::packet_name(direction, id),
                        },
                    },
                    packets,
                    bytes,
                })
            });
        rows.collect()
    }
}

#[derive(Default)]
pub(super) struct Counts {
    /// By [`Direction`].
    pub(super) beta: Box<[Tally; 2]>,
    /// In the order of first use.
    modern: Vec<(Phase, Tally)>,
}

impl Counts {
    #[inline]
    pub(super) fn modern(&mut self, phase: Phase) -> &mut Tally {
        let known = self.modern.iter().rposition(|(known, _)| *known == phase);
        let index = known.unwrap_or_else(|| {
            self.modern.push((phase, Tally::default()));
            self.modern.len() - 1
        });
        &mut self.modern[index].1
    }
}

/// By id, the number of packets and of their bytes.
pub(super) struct Tally([(u64, u64); 256]);

impl Default for Tally {
    fn default() -> Self {
        Self([(0, 0); 256])
    }
}

impl Tally {
    /// Ids are far below 255 in every version, so that row is free to take the rest.
    #[inline(always)]
    pub(super) fn add(&mut self, id: impl TryInto<u8>, length: usize) {
        let (packets, bytes) = &mut self.0[usize::from(id.try_into().unwrap_or(u8::MAX))];
        (*packets, *bytes) = (*packets + 1, *bytes + length as u64);
    }
}

/// All that decides what a modern packet's id means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Phase {
    pub(super) direction: Direction,
    pub(super) state: State,
    pub(super) protocols: Protocols,
}

impl Phase {
    /// Past login, only a known protocol shows where its states change.
    pub(super) fn state_name(self) -> &'static str {
        match self.protocols.is_empty() && self.state > State::Login {
            true => "unknown",
            false => self.state.name(),
        }
    }

    /// The name on which all its protocols agree.
    pub(super) fn name(self, id: i32) -> Name {
        let name = |protocol| {
            let follower = Follower::observing(protocol, self.state, None);
            let (game, kind) = (
                follower.name_of(self.direction, id),
                follower.kind_of(self.direction, id),
            );
            Name {
                game,
                own: kind.map(Kind::name),
            }
        };
        let mut names = self.protocols.iter().map(Some).map(name);
        let first = names.next().unwrap_or_else(|| name(None));
        if names.all(|other| other.game == first.game) {
            first
        } else {
            Name::default()
        }
    }
}

/// Every name that a packet can have, some of them many times.
pub fn packet_names() -> impl Iterator<Item = &'static str> {
    let states = [
        State::Handshake,
        State::Status,
        State::Login,
        State::Configuration,
        State::Play,
    ];
    let game = [Clientbound, Serverbound]
        .into_iter()
        .flat_map(move |direction| {
            let of = move |protocol: Protocol| {
                states
                    .into_iter()
                    .flat_map(move |state| protocol.packet_names(state, direction))
            };
            let beta = (0..=u8::MAX).filter_map(move |id| beta::packet_name(direction, id));
            beta.chain(Protocols::all().iter().flat_map(of))
        });
    game.chain(Kind::ALL.iter().map(|kind| kind.name()))
}
