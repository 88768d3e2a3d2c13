//! Works out the protocol, the state and the framing from bytes.
//!
//! A handshake settles the protocol. Without one, each is tried: ids move between versions, so only
//! under the right one do the packets that mobwire opens decode.

use std::borrow::Cow;
use std::cmp::Reverse;

use mobwire::modern::frame::Decoder;
use mobwire::modern::{Connection, Follower, Handshake, Kind, Packet, Protocol, State, Uuid};
use mobwire::wire::{Blob, Counted, Direction, Flagged, List, Rest, Utf8, VarInt};
use mobwire::{Decode, Layout};

use super::skim::Skimmed;
use crate::inspect::resync::Run;

/// A trial ends after this many frames in play.
const TRIAL_FRAMES: usize = 256;
/// The score at which a guess needs no more bytes.
const CERTAIN: i32 = 8;
/// No version has a packet id above this.
const HIGHEST_ID: u8 = 0xa0;
/// The first byte of a zlib stream with the usual window.
const ZLIB_HEADER: u8 = 0x78;

/// A follower that has seen the handshake at the front of `bytes`, and the protocol number in it.
pub(in crate::inspect) fn handshake(mut bytes: &[u8]) -> Option<(Follower, i32)> {
    let mut decoder = Decoder::new();
    // The decoder would step over zeros, as empty frames.
    let frame = (bytes.first() != Some(&0)).then(|| decoder.decode(&mut bytes, None).ok())???;
    let mut follower = Follower::new();
    follower
        .follow(Direction::Serverbound, frame.id, frame.body)
        .ok()?;
    Some((follower, Handshake::decode(frame.body).ok()?.protocol))
}

/// Where packets start, and how to read them.
#[derive(Clone, Copy)]
pub(in crate::inspect) struct Guess {
    pub(in crate::inspect) start: usize,
    pub(in crate::inspect) protocol: Protocol,
    pub(in crate::inspect) follower: Follower,
    /// Up for each packet that decodes under this guess, down for each that does not.
    pub(in crate::inspect) score: i32,
    /// Before play, the versions that have a configuration state all agree.
    has_reached_play: bool,
}

impl Guess {
    pub(in crate::inspect) fn is_certain(&self) -> bool {
        self.has_reached_play && self.score >= CERTAIN
    }

    /// Of equally good ones, the first.
    fn best(
        bytes: &[u8],
        start: usize,
        direction: Direction,
        candidates: impl Iterator<Item = (Protocol, State, Option<usize>)>,
    ) -> Option<Self> {
        let guesses = candidates.map(|(protocol, state, threshold)| {
            let follower = Follower::resume(protocol, state, threshold);
            let (score, has_reached_play) = trial(follower, direction, &bytes[start..]);
            Self {
                start,
                protocol,
                follower,
                score,
                has_reached_play,
            }
        });
        guesses.min_by_key(|guess| Reverse(guess.score))
    }
}

/// For what a server sends from its first byte. With `is_game`, it cannot be unrelated traffic.
pub(in crate::inspect) fn from_login(
    bytes: &[u8],
    protocols: &[Protocol],
    is_game: bool,
) -> Option<Guess> {
    let first = Skimmed::at(bytes, false)?.packet;
    let state = match first {
        [0, text @ ..] => {
            let text = Cow::<str>::decode_with(text, Utf8::OSL).ok()?;
            let json: serde_json::Value = serde_json::from_str(&text).ok()?;
            if json.get("version").is_some() {
                State::Status
            } else {
                State::Login
            }
        }
        [1, request @ ..] if is_encryption_request(request) => State::Login,
        [2, success @ ..] if LoginSuccess::decode(success).is_ok() => State::Login,
        [3, threshold @ ..] if i32::decode_with(threshold, VarInt).is_ok() => {
            // It is too short to rule out other traffic, unless a compressed frame follows.
            let next = Skimmed::at(&bytes[1 + first.len()..], true);
            (is_game || next.as_ref().is_some_and(is_likely_compressed)).then_some(State::Login)?
        }
        [4, query @ ..]
            if LoginQuery::decode(query).is_ok_and(|query| query.channel.contains(':')) =>
        {
            State::Login
        }
        _ => return None,
    };
    Guess::best(
        bytes,
        0,
        Direction::Clientbound,
        protocols.iter().map(|&protocol| (protocol, state, None)),
    )
}

/// For bytes from anywhere in a connection.
pub(in crate::inspect) fn from_excerpt(
    bytes: &[u8],
    direction: Direction,
    protocols: &[Protocol],
    is_last: bool,
) -> Option<Guess> {
    let compressed = |bytes: &[u8]| {
        Some((
            Skimmed::at(bytes, true)
                .filter(is_likely_compressed)?
                .length,
            1,
        ))
    };
    let plain = |bytes: &[u8]| {
        let frame = Skimmed::at(bytes, false)?;
        let (&id, body) = frame
            .packet
            .split_first()
            .filter(|(id, _)| **id <= HIGHEST_ID)?;
        let decodes = |&protocol| {
            let packet =
                Follower::resume(protocol, State::Play, None).follow(direction, id.into(), body);
            packet.is_ok_and(|packet| weight(&packet) > 0)
        };
        Some((frame.length, protocols.iter().any(decodes).into()))
    };
    // A client may send nothing that mobwire opens. Its segments do start with frames.
    let unproven = || {
        let run = Run::from_start(bytes, |bytes: &[u8]| Some((plain(bytes)?.0, 1)));
        let is_whole = run.end as usize == bytes.len() && run.packets > 0;
        (direction == Direction::Serverbound
            && is_whole
            && (is_last || run.is_convincing(bytes, false)))
        .then_some(run)
    };
    let (run, threshold) = match Run::find(bytes, is_last, compressed) {
        Some(run) => (run, Some(0)),
        None => (Run::find(bytes, is_last, plain).or_else(unproven)?, None),
    };
    let candidates = protocols.iter().flat_map(|&protocol| {
        let has_configuration = Follower::resume(protocol, State::Login, None)
            .id_of(Direction::Serverbound, Kind::LoginAcknowledged)
            .is_some();
        let states = [State::Play, State::Configuration, State::Login].into_iter();
        states
            .filter(move |&state| has_configuration || state != State::Configuration)
            .map(move |state| (protocol, state, threshold))
    });
    Guess::best(bytes, run.start as usize, direction, candidates)
}

/// For bytes that show nothing better: play, in the framing that the first frame suggests.
pub(in crate::inspect) fn from_first_frame(bytes: &[u8], protocol: Protocol) -> Follower {
    let compressed = Skimmed::at(bytes, true).filter(is_likely_compressed);
    Follower::resume(protocol, State::Play, compressed.map(|_| 0))
}

fn is_likely_compressed(frame: &Skimmed) -> bool {
    frame.packet.first().is_some_and(|&first| {
        if frame.is_deflated {
            first == ZLIB_HEADER
        } else {
            first <= HIGHEST_ID
        }
    })
}

/// Gives the score, and whether any packet was in play.
fn trial(follower: Follower, direction: Direction, mut bytes: &[u8]) -> (i32, bool) {
    let mut connection = Connection::from(follower);
    let (mut score, mut in_play, mut awaits_join) = (0, 0, false);
    while in_play < TRIAL_FRAMES {
        let packet = match connection.decode(direction, &mut bytes) {
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(_) => return (score - 1, in_play > 0),
        };
        score += weight(&packet);
        if packet.state == State::Play {
            in_play += 1;
            // It is the first packet in play.
            score += if awaits_join && packet.kind == Some(Kind::Join) {
                CERTAIN
            } else {
                0
            };
        }
        awaits_join = packet.state != State::Play;
    }
    (score, in_play > 0)
}

/// How much a packet speaks for the protocol and the state in which it was read.
fn weight(packet: &Packet) -> i32 {
    match (packet.kind, packet.message()) {
        (Some(Kind::LoginSuccess), _) => {
            LoginSuccess::decode(packet.body).map_or(-2, |success| {
                // An extra UUID is all that tells 776 from 775.
                let has_uuid = success.rest.len() == size_of::<Uuid>();
                1 + i32::from(has_uuid && packet.protocol == Some(Protocol::V776))
            })
        }
        // Their bodies are empty, or the follower would have refused them.
        (Some(Kind::LoginAcknowledged | Kind::FinishConfiguration), _) | (_, Ok(Some(_))) => 1,
        (_, Ok(None)) => 0,
        (_, Err(_)) => -2,
    }
}

fn is_encryption_request(body: &[u8]) -> bool {
    EncryptionRequest::decode(body)
        .is_ok_and(|request| !request.key.is_empty() && request.rest.len() <= 1)
}

#[derive(Layout)]
struct EncryptionRequest<'a> {
    #[wire(form = Utf8::OSL)]
    server_id: Cow<'a, str>,
    #[wire(form = VarInt)]
    key: Blob<'a>,
    #[wire(form = VarInt)]
    token: Blob<'a>,
    #[wire(form = Rest)]
    rest: Blob<'a>,
}

#[derive(Layout)]
struct LoginQuery<'a> {
    #[wire(form = VarInt)]
    number: i32,
    #[wire(form = Utf8::OSL)]
    channel: Cow<'a, str>,
    #[wire(form = Rest)]
    rest: Blob<'a>,
}

#[derive(Layout)]
struct LoginSuccess<'a> {
    uuid: Uuid,
    #[wire(form = Utf8::OSL, check = mobwire::ErrorKind::ensure(!name.is_empty(), "a player has a name"))]
    name: Cow<'a, str>,
    #[wire(form = Counted(VarInt, ()))]
    properties: List<'a, Property<'a>>,
    #[wire(form = Rest)]
    rest: Blob<'a>,
}

#[derive(Clone, Layout)]
struct Property<'a> {
    #[wire(form = VarInt)]
    name: Blob<'a>,
    #[wire(form = VarInt)]
    value: Blob<'a>,
    #[wire(form = Flagged(VarInt))]
    signature: Option<Blob<'a>>,
}
