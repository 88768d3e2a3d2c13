//! Tells modern protocols apart by their packets.
//!
//! Ids and layouts move between versions, so under a wrong one the packets that the library opens
//! fail to decode, or never come. Neighbours can agree on all that a connection holds.

use std::cmp::Reverse;

use mobwire::Error;
use mobwire::modern::frame::Frame;
use mobwire::modern::{EntityData, Follower, Kind, Message, Packet, State};
use mobwire::wire::Direction;

use super::protocols::Protocols;

/// What a packet adds to a score if it is too intricate to decode by chance.
pub(super) const STRONG: i32 = 4;
/// What one that does not decode takes away. Whoever is this far behind is ruled out.
const FAILURE: i32 = 3;
/// An id that has failed this often, and never decoded, has another meaning.
const STRIKES: i8 = 4;

/// The readings of one direction that are not ruled out. The best comes first.
#[derive(Clone)]
pub(crate) struct Candidates {
    all: Vec<Candidate>,
    /// The place in the stream up to which packets are in the scores.
    pub(crate) weighed: u64,
}

#[derive(Clone)]
struct Candidate {
    start: Follower,
    follower: Follower,
    score: i32,
    is_joining: bool,
    /// By id, the failures in play. It is negative once one has decoded.
    strikes: Box<[i8; 256]>,
}

impl Candidates {
    /// Of equally good ones, the earlier stays in front.
    pub(super) fn new(followers: impl Iterator<Item = Follower>) -> Option<Self> {
        let all = Vec::from_iter(followers.map(|follower| Candidate {
            start: follower,
            follower,
            score: 0,
            is_joining: false,
            strikes: Box::new([0; 256]),
        }));
        (!all.is_empty()).then_some(Self { all, weighed: 0 })
    }

    pub(crate) fn leader(&self) -> &Follower {
        &self.all[0].follower
    }

    pub(crate) fn followers(&self) -> impl Iterator<Item = &Follower> {
        self.all.iter().map(|candidate| &candidate.follower)
    }

    pub(crate) fn protocols(&self) -> Protocols {
        self.followers().filter_map(Follower::protocol).collect()
    }

    pub(super) fn score(&self) -> i32 {
        self.all[0].score
    }

    /// Whether even the best one takes some packet for what it never is.
    pub(crate) fn fit_none(&self) -> bool {
        self.all[0].strikes.contains(&STRIKES)
    }

    /// Shows every candidate the next frame, and gives the best one's packet. Its kind is gone if
    /// the others would read it differently.
    pub(crate) fn follow<'a>(
        &mut self,
        direction: Direction,
        frame: &Frame<'a>,
        offset: u64,
    ) -> Result<Packet<'a>, Error> {
        if offset >= self.weighed {
            self.all
                .iter_mut()
                .for_each(|candidate| candidate.weigh(direction, frame));
            self.all.sort_by_key(|candidate| Reverse(candidate.score));
            self.drop_behind(FAILURE);
        }
        let best = self.score();
        let (leader, rivals) = self.all.split_first_mut().expect("one always stays");
        let mut packet = leader.follower.follow(direction, frame.id, frame.body)?;
        let reading = outline(&packet);
        let mut is_agreed = true;
        for rival in rivals {
            let theirs = rival.follower.follow(direction, frame.id, frame.body).ok();
            is_agreed &= match &reading {
                Some(_) if rival.score < best => true,
                _ => theirs.is_some_and(|theirs| {
                    theirs.kind == packet.kind && outline(&theirs) == reading
                }),
            };
        }
        packet.kind = packet.kind.filter(|_| is_agreed);
        Ok(packet)
    }

    /// Only scores the next frame. A bad start can still be made up for.
    pub(super) fn try_on(&mut self, direction: Direction, frame: &Frame) {
        for candidate in &mut self.all {
            candidate.weigh(direction, frame);
            // The score has paid for a refusal.
            let _ = candidate.follower.follow(direction, frame.id, frame.body);
        }
        self.all.sort_by_key(|candidate| Reverse(candidate.score));
        self.drop_behind(16 * FAILURE);
    }

    /// Ends a trial: those that fit go back to the start, each protocol in its best state.
    pub(super) fn rewind(&mut self) {
        self.drop_behind(FAILURE);
        let mut seen = Vec::new();
        self.all.retain_mut(|candidate| {
            candidate.follower = candidate.start;
            let protocol = candidate.start.protocol();
            (!seen.contains(&protocol))
                .then(|| seen.push(protocol))
                .is_some()
        });
    }

    /// Drops those that the other direction has ruled out, unless that is all of them.
    pub(crate) fn keep(&mut self, protocols: Protocols) {
        let fits = |candidate: &Candidate| {
            candidate
                .start
                .protocol()
                .is_some_and(|it| protocols.contains(it))
        };
        if self.all.iter().any(fits) {
            self.all.retain(fits);
        }
    }

    fn drop_behind(&mut self, margin: i32) {
        let best = self.score();
        self.all
            .retain(|candidate| best.saturating_sub(candidate.score) < margin);
    }
}

impl Candidate {
    fn weigh(&mut self, direction: Direction, frame: &Frame) {
        let state = self.follower.state(direction);
        let packet = { self.follower }
            .follow(direction, frame.id, frame.body)
            .ok();
        let mut weight = packet.as_ref().map_or(-FAILURE, weight);
        if state == State::Play {
            let strikes = &mut self.strikes[frame.id.clamp(0, 255) as usize];
            match weight {
                1.. => *strikes = -1,
                ..=-1 if (0..STRIKES).contains(strikes) => *strikes += 1,
                _ => {}
            }
            if self.is_joining && packet.is_some_and(|packet| packet.kind == Some(Kind::Join)) {
                weight = STRONG;
            }
        }
        self.is_joining = state != State::Play;
        self.score = self.score.saturating_add(weight);
    }
}

/// How much a packet speaks for the protocol and the state in which it was read.
pub(super) fn weight(packet: &Packet) -> i32 {
    match (packet.name(), packet.message()) {
        (None, _) | (_, Err(_)) => -FAILURE,
        // An older protocol takes a newer one's serializer for a mod's.
        (_, Ok(Some(Message::EntityData(data)))) if data.tail.is_some() => STRONG / 2,
        (_, Ok(Some(Message::EntityData(data)))) if !data.entries.is_empty() => STRONG,
        (_, Ok(Some(Message::BlockEntityData(block)))) if block.nbt.is_some() => STRONG,
        (_, Ok(Some(Message::ChunkData(_)))) => STRONG,
        // Real senders always spell out the namespace.
        (_, Ok(Some(Message::CustomPayload(payload)))) => {
            STRONG / 2 * i32::from(payload.channel.as_str().contains(':'))
        }
        (_, Ok(Some(_))) => 1,
        // Their bodies are empty, or the follower would have refused them.
        (_, Ok(None)) => matches!(
            packet.kind,
            Some(Kind::LoginAcknowledged | Kind::FinishConfiguration)
        )
        .into(),
    }
}

/// What is shown of a packet that the library opens, apart from the protocol that a tail names.
fn outline(packet: &Packet) -> Option<Option<Vec<u8>>> {
    Some(match packet.message().transpose()? {
        Ok(Message::EntityData(data)) => {
            serde_json::to_vec(&EntityData { tail: None, ..data }).ok()
        }
        Ok(message) => serde_json::to_vec(&message).ok(),
        Err(_) => None,
    })
}
