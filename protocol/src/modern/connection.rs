//! A connection from socket bytes: frames under the eye of a follower.

use alloc::{sync::Arc, vec::Vec};

use super::frame::{Decoder, Encoder, Frame, Limits, Strictness};
use super::message::Context;
use super::sizing::SharedSizer;
use super::{CustomPayload, Follower, Kind, Message, Opaque, Packet, State};
use crate::wire::{Buffer, Direction, VarInt};
use crate::{Decode, Error, ErrorKind};

/// The unframed ping of versions before 1.7. A handshake of 254 bytes starts `fe 01 00`.
const LEGACY_PING: &[u8] = &[0xfe, 0x01, 0xfa];

/// Whether a client's first bytes are the server list ping of versions before 1.7, which a
/// [`Connection`] refuses. The oldest send only one or two, so it matters whether they are `all`.
pub fn is_legacy_ping(bytes: &[u8], is_all: bool) -> bool {
    bytes.starts_with(LEGACY_PING) || is_all && !bytes.is_empty() && LEGACY_PING.starts_with(bytes)
}

/// Both directions of one connection, for a client, a server, a proxy or an observer.
///
/// Every packet goes through it once, by [`decode`](Self::decode) or [`encode`](Self::encode), and
/// it keeps the states and the compression in step. Encryption belongs to the caller's transport:
/// after the packet that starts it, a direction is refused until
/// [`assume_decrypted`](Self::assume_decrypted) is called.
///
/// ```
/// use mobwire::modern::{Connection, EntityData, Follower, Message, Protocol, State};
/// use mobwire::wire::{Direction::Clientbound, EntityId};
///
/// let in_play = Follower::resume(Protocol::V767, State::Play, Some(256));
/// let (mut server, mut client) = (Connection::from(in_play), Connection::from(in_play));
/// let update = Message::from(EntityData::new(EntityId(7), vec![]));
///
/// let mut bytes = Vec::new();
/// server.encode(Clientbound, &update, &mut bytes)?;
/// assert_eq!(bytes, [4, 0, 0x58, 7, 0xff]);
///
/// let packet = client.decode(Clientbound, &mut &bytes[..])?.unwrap();
/// assert_eq!(packet.message()?, Some(update));
/// # Ok::<(), mobwire::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Connection {
    follower: Follower,
    decoder: Decoder,
    encoder: Encoder,
    /// Whether what the server has said must still be [inferred](Self::inferring).
    infers: bool,
    pub(super) sizer: Option<SharedSizer>,
    has_unmodded_caps: bool,
    /// The body being encoded, kept for its allocation.
    body: Vec<u8>,
}

/// For a connection that is [under way](Follower::resume).
impl From<Follower> for Connection {
    fn from(follower: Follower) -> Self {
        Self {
            follower,
            ..Self::default()
        }
    }
}

impl Connection {
    /// At the start of a connection, with the game's limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// With other limits, in both directions.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self {
            decoder: Decoder::with_limits(limits),
            encoder: Encoder::with_limits(limits),
            ..self
        }
    }

    /// With a [`Sizer`](super::Sizer) for mods' serializers, item components and particles. Its
    /// packets then read their messages with it.
    pub fn with_sizer(
        self,
        sizer: impl Fn(Opaque, &[u8]) -> Option<usize> + Send + Sync + 'static,
    ) -> Self {
        let sizer = Some(SharedSizer(Arc::new(sizer)));
        Self { sizer, ..self }
    }

    /// Refuses, in both directions, a Custom Payload that a game with no mods would: one past
    /// 1,048,576 bytes to the client or 32,767 to the server.
    pub fn with_unmodded_caps(self) -> Self {
        Self {
            has_unmodded_caps: true,
            ..self
        }
    }

    /// For an observer who will not see Set Compression or Login Success: one that has only the
    /// client's bytes, or that starts in [`State::Play`].
    ///
    /// Compression is taken to be on, at threshold 0, from the first frame that only makes sense
    /// so. In protocol 763 the client is taken to be in play from its first id that login lacks.
    pub fn inferring(self) -> Self {
        Self {
            infers: true,
            ..self
        }
    }

    /// For an observer who reads each direction with a connection of its own: tells the client's
    /// what only the server says, that compression is on and, in protocol 763, that play has begun.
    pub fn hear(&mut self, server: &Follower) {
        let own = &mut self.follower;
        if own.state(Direction::Serverbound) != State::Login || !own.has_started_login {
            return;
        }
        own.threshold = own.threshold.or(server.threshold);
        if server.state(Direction::Clientbound) == State::Play
            && own.acknowledges_login() == Ok(false)
        {
            own.enter_play();
            self.infers = false;
        }
    }

    /// The protocol, the states and the threshold.
    pub fn follower(&self) -> &Follower {
        &self.follower
    }

    /// See [`Follower::assume_decrypted`].
    pub fn assume_decrypted(&mut self) {
        self.follower.assume_decrypted();
    }

    /// Reads the packet at the front of `input`, and moves `input` past it.
    ///
    /// `Ok(None)` asks for more, and has consumed only empty frames. After an error the faulty
    /// frame is at the front of `input`, and the state is as it was.
    #[inline(always)]
    pub fn decode<'i: 'a, 'a>(
        &'a mut self,
        direction: Direction,
        input: &mut &'i [u8],
    ) -> Result<Option<Packet<'a>>, Error> {
        Ok(self
            .decode_framed(direction, input)?
            .map(|(packet, _)| packet))
    }

    /// [`decode`](Self::decode), with the frame too, for a proxy to forward as it came.
    #[inline(always)]
    pub fn decode_framed<'i: 'a, 'a>(
        &'a mut self,
        direction: Direction,
        input: &mut &'i [u8],
    ) -> Result<Option<(Packet<'a>, Frame<'a>)>, Error> {
        if input.is_empty() {
            return Ok(None);
        }
        self.follower.ensure_readable(direction)?;
        self.decoder.strictness = Strictness::of(direction, self.follower.protocol());
        let next = (self.decoder).next_frame(input, self.follower.threshold.is_some())?;
        // Only now, or the verdict would depend on whether empty frames came in the same piece.
        self.refuse_legacy_ping(is_legacy_ping(input, false))?;
        let Some((sent, content)) = next else {
            return Ok(None);
        };
        // An error leaves no guess behind.
        let mut guess = self.infers.then_some(self.follower);
        if let Some(guess) = &mut guess
            && guess.threshold.is_none()
            && self.looks_compressed(direction, sent, content)
        {
            guess.threshold = Some(0);
        }
        let follower = guess.as_mut().unwrap_or(&mut self.follower);
        let frame = self.decoder.open(sent, content, follower.threshold)?;
        if self.infers {
            infer_play(follower, direction, &frame)?;
        }
        if self.has_unmodded_caps {
            check_caps(follower, direction, frame.id, frame.body)?;
        }
        let packet = follower.follow(direction, frame.id, frame.body)?;
        if let Some(guess) = guess {
            // Compression starts only in login, and a frame that starts with zero settles nothing.
            self.infers = guess.state(direction) <= State::Login
                || content[0] == 0 && guess.threshold.is_none();
            self.follower = guess;
        }
        *input = &input[sent.len()..];
        let sizer = self.sizer.as_ref().map(SharedSizer::get);
        Ok(Some((Packet { sizer, ..packet }, frame)))
    }

    /// For the end of a direction: fails if `rest`, the bytes not consumed, is the start of a frame.
    pub fn finish(&self, rest: &[u8]) -> Result<(), Error> {
        self.refuse_legacy_ping(is_legacy_ping(rest, true))?;
        self.decoder.finish(rest)
    }

    /// Appends a message's frame to `out`, under the id that it has in the present state. After an
    /// error, `out` and the state are as they were.
    pub fn encode(
        &mut self,
        direction: Direction,
        message: &Message<'_>,
        out: &mut impl Buffer,
    ) -> Result<(), Error> {
        let kind = message.kind();
        let Some(id) = self.follower.id_of(direction, kind) else {
            let reason = "this direction has no such packet in its present state";
            return Err(Error::new(ErrorKind::Invalid { reason }, 0, kind.name()));
        };
        let mut body = core::mem::take(&mut self.body);
        body.clear();
        let context = Context {
            direction,
            state: self.follower.state(direction),
            protocol: self.follower.protocol(),
            sizer: self.sizer.as_ref().map(SharedSizer::get),
        };
        let outcome = message
            .encode(&mut body, context)
            .and_then(|()| self.encode_raw(direction, id, &body, out));
        self.body = body;
        outcome
    }

    /// [`encode`](Self::encode), for a packet of another connection. One of another protocol is
    /// refused, since its id and its body would mean something else.
    #[inline]
    pub fn forward(
        &mut self,
        direction: Direction,
        packet: &Packet<'_>,
        out: &mut impl Buffer,
    ) -> Result<(), Error> {
        if let (Some(theirs), Some(own)) = (packet.protocol, self.follower.protocol()) {
            (theirs.ensure_same(own)).map_err(|kind| Error::new(kind, 0, "packet"))?;
        }
        self.encode_raw(direction, packet.id, packet.body, out)
    }

    /// [`encode`](Self::encode), for any id and a body that is already encoded.
    /// [`Follower::id_of`] knows the ids that change the state.
    #[inline]
    pub fn encode_raw(
        &mut self,
        direction: Direction,
        id: i32,
        body: &[u8],
        out: &mut impl Buffer,
    ) -> Result<(), Error> {
        if self.has_unmodded_caps {
            check_caps(&self.follower, direction, id, body)?;
        }
        self.follower.follow_sent(
            (direction, id, body),
            #[inline(always)]
            |threshold| self.encoder.encode(id, body, threshold, out),
        )
    }

    #[inline]
    fn refuse_legacy_ping(&self, starts_like_one: bool) -> Result<(), Error> {
        let is_first = self.follower.state(Direction::Serverbound) == State::Handshake;
        let reason = "a legacy server list ping, which has no frame";
        ErrorKind::ensure(!(is_first && starts_like_one), reason)
            .map_err(|kind| Error::new(kind, 0, ""))
    }

    /// Whether a frame is one of compressed framing, as far as its own bytes show.
    #[cold]
    fn looks_compressed(&mut self, direction: Direction, sent: &[u8], content: &[u8]) -> bool {
        let state = self.follower.state(direction);
        let [0, after_zero @ ..] = content else {
            return self.decoder.open(sent, content, Some(0)).is_ok();
        };
        // The zero marks a stored packet, unless it is the id of a plain one.
        let is_plain = match (direction, state) {
            (_, State::Handshake | State::Status) => true,
            (Direction::Clientbound, State::Play) => after_zero.is_empty(),
            (Direction::Clientbound, _) => true,
            (Direction::Serverbound, _) => {
                let may_be_in_play =
                    state == State::Play || self.follower.acknowledges_login() == Ok(false);
                let confirms_teleport =
                    may_be_in_play && i32::decode_with(after_zero, VarInt).is_ok();
                confirms_teleport || !self.follower.has_started_login
            }
        };
        !is_plain
    }
}

#[cold]
fn check_caps(
    follower: &Follower,
    direction: Direction,
    id: i32,
    body: &[u8],
) -> Result<(), Error> {
    match follower.kind_of(direction, id) {
        Some(Kind::CustomPayload) => CustomPayload::decode_with(body, direction).map(drop),
        _ => Ok(()),
    }
}

/// In protocol 763 the client enters play without a word.
#[cold]
fn infer_play(
    follower: &mut Follower,
    direction: Direction,
    frame: &Frame<'_>,
) -> Result<(), Error> {
    if direction == Direction::Serverbound
        && follower.state(direction) == State::Login
        && follower.has_started_login
        && !(1..=2).contains(&frame.id)
    {
        let acknowledges = follower.acknowledges_login();
        if !acknowledges.map_err(|kind| Error::new(kind, 0, ""))? {
            follower.enter_play();
        }
    }
    Ok(())
}
