//! The signs of 1.20.1 and later: a handshake, a login, and runs of frames.

use mobwire::Decode;
use mobwire::modern::frame::{Decoder, Frame, Outline};
use mobwire::modern::{Follower, Handshake, Kind, Message, State};
use mobwire::wire::Direction::{self, Clientbound, Serverbound};

use super::candidates::{self, Candidates, STRONG};
use super::identity::Start;
use super::overrides::Overrides;
use super::protocols::Protocols;
use super::runs::{Credible, Found, Run, Stretch};

/// A trial ends after this many frames in play, or this many bytes once inflated.
const TRIAL_FRAMES: usize = 512;
const TRIAL_BYTES: usize = 4 << 20;
/// Frames are easier to find by chance than Beta's packets.
const CREDIBLE: Credible = Credible {
    at_start: 4,
    elsewhere: 10,
};
/// While every offset is tried, longer bodies are not decoded, but for chunks.
const LONGEST_TRIED: usize = 256;

/// The frame at the front, if it is not compressed.
fn first_frame<'a>(decoder: &'a mut Decoder, mut bytes: &'a [u8]) -> Option<Frame<'a>> {
    // The decoder would step over empty frames.
    Outline::of(bytes, false).filter(Outline::is_plausible)?;
    decoder.decode(&mut bytes, None).ok()?
}

/// The state that a handshake at the front leads to, and the protocol number in it.
pub(super) fn handshake(bytes: &[u8]) -> Option<(State, i32)> {
    let (mut decoder, mut follower) = (Decoder::new(), Follower::new());
    let frame = first_frame(&mut decoder, bytes)?;
    follower.follow(Serverbound, frame.id, frame.body).ok()?;
    Some((
        follower.state(Clientbound),
        Handshake::decode(frame.body).ok()?.protocol,
    ))
}

/// Where frames start, and how they may be read.
pub(crate) struct Guess {
    pub(crate) start: usize,
    /// Those that fit.
    pub(crate) protocols: Protocols,
    /// Up for each packet that decodes under the best of them, down for each that does not.
    pub(super) score: i32,
    /// Whether more bytes are not worth waiting for.
    pub(super) is_certain: bool,
    candidates: Option<Candidates>,
    /// How to begin if no protocol fits.
    unknown: Follower,
}

impl Guess {
    /// Tries each protocol, from each of `states`, on the frames of `bytes` from `start`.
    fn new(
        bytes: &[u8],
        start: usize,
        direction: Direction,
        tried: Protocols,
        states: &[State],
        threshold: Option<usize>,
        is_decrypted: bool,
    ) -> Self {
        let followers = states.iter().flat_map(|&state| {
            (tried.iter().rev()).map(move |protocol| {
                let mut follower = Follower::resume(protocol, state, threshold);
                if is_decrypted {
                    follower.assume_decrypted();
                }
                follower
            })
        });
        let mut guess = Self {
            start,
            protocols: Protocols::default(),
            score: 0,
            is_certain: false,
            candidates: None,
            unknown: Follower::observing(None, states[0], threshold),
        };
        let Some(mut candidates) = Candidates::new(followers) else {
            return guess;
        };
        let (mut decoder, mut rest) = (Decoder::new(), &bytes[start..]);
        let (mut in_play, mut size) = (0, 0);
        while in_play < TRIAL_FRAMES
            && size < TRIAL_BYTES
            && !candidates.leader().is_encrypted(direction)
            && let Ok(Some(frame)) = decoder.decode(&mut rest, candidates.leader().threshold())
        {
            in_play += usize::from(candidates.leader().state(direction) == State::Play);
            size += frame.body.len();
            candidates.try_on(direction, &frame);
        }
        let is_over = in_play == TRIAL_FRAMES
            || size >= TRIAL_BYTES
            || candidates.leader().is_encrypted(direction);
        candidates.rewind();
        candidates.weighed = (bytes.len() - rest.len()) as u64;
        guess.score = candidates.score();
        if tried.only().is_some() || !candidates.fit_none() {
            guess.protocols = candidates.protocols();
            guess.candidates = Some(candidates);
        }
        guess.is_certain =
            is_over || in_play > 0 && guess.protocols.only().is_some() && guess.score >= 2 * STRONG;
        guess
    }

    /// How to read from `start`, if the bytes that were tried lie at `offset` in their stream.
    pub(crate) fn into_start(self, offset: u64) -> Start {
        match self.candidates {
            None => Start::Known(self.unknown),
            Some(candidates) if self.protocols.only().is_some() => {
                Start::Known(*candidates.leader())
            }
            Some(mut candidates) => {
                candidates.weighed += offset;
                Start::Contested(candidates)
            }
        }
    }
}

/// For what a server sends from its first byte. With `is_game`, it cannot be unrelated traffic.
pub(super) fn from_login(bytes: &[u8], overrides: Overrides, is_game: bool) -> Option<Guess> {
    let (protocols, is_decrypted) = (overrides.protocols(), overrides.secret.is_some());
    let mut decoder = Decoder::new();
    let frame = first_frame(&mut decoder, bytes)?;
    let opens = |state, protocol| {
        let packet =
            Follower::resume(protocol, state, None).follow(Clientbound, frame.id, frame.body);
        Some(match packet.ok()?.message().ok()?? {
            // A refused login has the same id and layout.
            Message::StatusResponse(status) => {
                match status.json.parse::<serde_json::Value>().ok()? {
                    json if json.get("version").is_some() => State::Status,
                    _ => State::Login,
                }
            }
            Message::EncryptionRequest(request) if !request.public_key.is_empty() => state,
            Message::LoginSuccess(success) if !success.name.is_empty() => state,
            Message::LoginQuery(query) if query.channel.as_str().contains(':') => state,
            Message::CookieRequest(request) if request.key.as_str().contains(':') => state,
            // It is too short to rule out other traffic, unless a compressed frame follows.
            Message::SetCompression(_)
                if is_game || framed(&bytes[frame.sent.len()..], true).is_some() =>
            {
                state
            }
            _ => return None,
        })
    };
    let first = |state| protocols.iter().find_map(|protocol| opens(state, protocol));
    let state = first(State::Status).or_else(|| first(State::Login))?;
    Some(Guess::new(
        bytes,
        0,
        Clientbound,
        protocols,
        &[state],
        None,
        is_decrypted,
    ))
}

const EXCERPT_STATES: &[State] = &[State::Play, State::Configuration, State::Login];

/// For bytes from anywhere in a connection.
pub(crate) fn from_excerpt(
    stretch: &Stretch,
    direction: Direction,
    protocols: Protocols,
) -> Option<Guess> {
    // Without compression a frame has too little shape to prove anything, but what is in it has.
    let decoded = |bytes: &[u8]| {
        let outline = Outline::of(bytes, false).filter(Outline::is_plausible)?;
        Some((
            outline.length,
            proof(&outline, direction, protocols).unwrap_or(0),
        ))
    };
    // A client may send nothing that mobwire opens. Its segments do start with frames.
    let unproven = || {
        let best = Run::from_start(stretch.bytes, |bytes: &[u8]| framed(bytes, false));
        let is_whole = best.end as usize == stretch.bytes.len() && best.packets > 0;
        (direction == Serverbound && is_whole && (stretch.is_last || stretch.is_convincing(&best)))
            .then_some(Found { best, start: 0 })
    };
    let guess = |found: Found, threshold| {
        let best = found.best.start as usize;
        let guess = Guess::new(
            stretch.bytes,
            best,
            direction,
            protocols,
            EXCERPT_STATES,
            threshold,
            false,
        );
        Guess {
            start: found.start,
            ..guess
        }
    };
    let compressed = stretch.find(CREDIBLE, |bytes: &[u8]| framed(bytes, true));
    let compressed = compressed.map(|found| guess(found, Some(0)));
    // Uncompressed terrain has patterns that pass for compressed frames.
    let to_beat = compressed.as_ref().map(|guess| guess.score.max(0));
    if to_beat >= Some(2 * STRONG) {
        return compressed;
    }
    let plain = stretch
        .find(CREDIBLE, decoded)
        .or_else(unproven)
        .map(|found| guess(found, None));
    plain
        .filter(|guess| Some(guess.score) > to_beat)
        .or(compressed)
}

/// For bytes that show nothing better, in the framing that the first frame suggests. The run is
/// that of their frames.
pub(super) fn from_first_frame(
    bytes: &[u8],
    direction: Direction,
    protocols: Protocols,
) -> (Guess, Run) {
    let threshold = framed(bytes, true).map(|_| 0);
    let run = Run::from_start(bytes, |bytes: &[u8]| framed(bytes, threshold.is_some()));
    (
        Guess::new(
            bytes,
            0,
            direction,
            protocols,
            &[State::Play],
            threshold,
            false,
        ),
        run,
    )
}

#[inline]
fn framed(bytes: &[u8], has_compression: bool) -> Option<(usize, i32)> {
    let outline = Outline::of(bytes, has_compression).filter(Outline::is_plausible)?;
    Some((outline.length, 1))
}

/// What a frame in play weighs under the protocol that makes most of it.
fn proof(outline: &Outline, direction: Direction, protocols: Protocols) -> Option<i32> {
    let (id, body) = outline.split()?;
    let is_short = body.len() <= LONGEST_TRIED;
    protocols.iter().find_map(|protocol| {
        let mut follower = Follower::resume(protocol, State::Play, None);
        let factor = match follower.kind_of(direction, id)? {
            // Chunks are hard to fake, and so long that few fit in a sample.
            Kind::ChunkData if !is_short => 4,
            Kind::EntityData | Kind::BlockEntityData | Kind::CustomPayload if is_short => 1,
            _ => return None,
        };
        let weight = candidates::weight(&follower.follow(direction, id, body).ok()?);
        (weight > 1).then_some(factor * weight)
    })
}
