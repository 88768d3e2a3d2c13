//! A connection from socket bytes: frames under the eye of a follower.

#[cfg(feature = "tokio")]
mod codec;
#[cfg(feature = "encryption")]
mod encryption;
#[cfg(feature = "tokio")]
mod outgoing;
mod reader;
#[cfg(feature = "tokio")]
mod socket;

use alloc::{sync::Arc, vec::Vec};

pub use reader::is_legacy_ping;
#[cfg(feature = "tokio")]
pub use {
    codec::{Codec, OwnedPacket},
    outgoing::Outgoing,
    socket::{ReadHalf, Sending, Socket, WriteHalf},
};

use self::reader::{Reader, check_caps};
use super::frame::{Decoder, Encoder, Frame, Limits};
use super::message::Context;
use super::sizing::SharedSizer;
use super::{Follower, Message, Opaque, Packet, State};
use crate::wire::{Buffer, Direction};
use crate::{Error, ErrorKind};

/// Both directions of one connection, for a client, a server, a proxy or an observer.
///
/// Every packet goes through it once, by [`decode`](Self::decode) or [`encode`](Self::encode), and
/// it keeps the states and the compression in step. After the packet that starts encryption, a direction
/// is refused until `set_secret` (feature `encryption`) or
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
    reader: Reader,
    encoder: Encoder,
    /// By direction, once it has the secret.
    #[cfg(feature = "encryption")]
    channels: Option<alloc::boxed::Box<[encryption::Channel; 2]>>,
    /// The body being encoded, kept for its allocation.
    body: Vec<u8>,
}

/// For a connection that is [under way](Follower::resume).
impl From<Follower> for Connection {
    fn from(follower: Follower) -> Self {
        let mut connection = Self::default();
        connection.reader.follower = follower;
        connection
    }
}

impl Connection {
    /// At the start of a connection, with the game's limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// With other limits, in both directions.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.reader.decoder = Decoder::with_limits(limits);
        self.encoder = Encoder::with_limits(limits);
        self
    }

    /// With a [`Sizer`](super::Sizer) for mods' serializers, item components and particles. Its
    /// packets then read their messages with it.
    pub fn with_sizer(
        mut self,
        sizer: impl Fn(Opaque, &[u8]) -> Option<usize> + Send + Sync + 'static,
    ) -> Self {
        self.reader.sizer = Some(SharedSizer(Arc::new(sizer)));
        self
    }

    /// Refuses, in both directions, a Custom Payload that a game with no mods would: one past
    /// 1,048,576 bytes to the client or 32,767 to the server.
    pub fn with_unmodded_caps(mut self) -> Self {
        self.reader.has_unmodded_caps = true;
        self
    }

    /// For an observer who will not see Set Compression or Login Success: one that has only the
    /// client's bytes, or that starts in [`State::Play`].
    ///
    /// Compression is taken to be on, at threshold 0, from the first frame that only makes sense
    /// so. In protocol 763 the client is taken to be in play from its first id that login lacks.
    pub fn inferring(mut self) -> Self {
        self.reader.infers = true;
        self
    }

    /// For an observer who reads each direction with a connection of its own: tells the client's
    /// what only the server says, that compression is on and, in protocol 763, that play has begun.
    pub fn hear(&mut self, server: &Follower) {
        let own = &mut self.reader.follower;
        if own.state(Direction::Serverbound) != State::Login || !own.has_started_login {
            return;
        }
        own.threshold = own.threshold.or(server.threshold);
        if server.state(Direction::Clientbound) == State::Play
            && own.acknowledges_login() == Ok(false)
        {
            own.enter_play();
            self.reader.infers = false;
        }
    }

    /// The protocol, the states and the threshold.
    pub fn follower(&self) -> &Follower {
        &self.reader.follower
    }

    /// See [`Follower::assume_decrypted`].
    pub fn assume_decrypted(&mut self) {
        self.reader.follower.assume_decrypted();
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
        let (mut plain, mut start): (&'a [u8], Option<&mut usize>) = (input, None);
        #[cfg(feature = "encryption")]
        if self.is_enciphering(direction)
            && let Some(channels) = &mut self.channels
        {
            let revealed = channels[direction as usize].reveal(input);
            (plain, start) = (revealed.0, Some(revealed.1));
        }
        let decoded = self.reader.decode(direction, &mut plain);
        let consumed = input.len() - plain.len();
        *input = &input[consumed..];
        if let Some(start) = start.take() {
            *start += consumed;
        }
        decoded
    }

    /// For the end of a direction: fails if `rest`, the bytes not consumed, is the start of a frame.
    pub fn finish(&self, rest: &[u8]) -> Result<(), Error> {
        if !rest.is_empty()
            && [Direction::Clientbound, Direction::Serverbound]
                .iter()
                .any(|&way| self.is_enciphering(way))
        {
            return Err(Error::new(ErrorKind::Truncated { missing: 1 }, 0, "frame"));
        }
        self.reader.refuse_legacy_ping(rest, true)?;
        self.reader.decoder.finish(rest)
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
        let Some(id) = self.reader.follower.id_of(direction, kind) else {
            let reason = "this direction has no such packet in its present state";
            return Err(Error::new(ErrorKind::Invalid { reason }, 0, kind.name()));
        };
        let mut body = core::mem::take(&mut self.body);
        body.clear();
        let context = Context {
            direction,
            state: self.reader.follower.state(direction),
            protocol: self.reader.follower.protocol(),
            sizer: self.reader.sizer.as_ref().map(SharedSizer::get),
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
        if let (Some(theirs), Some(own)) = (packet.protocol, self.reader.follower.protocol()) {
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
        if self.reader.has_unmodded_caps {
            check_caps(&self.reader.follower, direction, id, body)?;
        }
        self.write(direction, out, |own, out| {
            own.reader.follower.follow_sent(
                (direction, id, body),
                #[inline(always)]
                |threshold| own.encoder.encode(id, body, threshold, out),
            )
        })
    }

    /// Appends whole frames that were made for this connection, as a
    /// [`Publisher`](super::Publisher)'s are, and encrypts them if need be. It must be in play.
    #[inline]
    pub fn encode_frames(
        &mut self,
        direction: Direction,
        frames: &[u8],
        out: &mut impl Buffer,
    ) -> Result<(), Error> {
        self.reader.follower.ensure_readable(direction)?;
        let is_playing = self.reader.follower.state(direction) == State::Play;
        ErrorKind::ensure(is_playing, "frames of play, in another state")
            .map_err(|kind| Error::new(kind, 0, "frame"))?;
        self.write(direction, out, |_, out| {
            out.put(frames);
            Ok(())
        })
    }

    /// Encrypts what `write` appends, unless that is the packet which starts the encryption.
    #[inline(always)]
    fn write<B: Buffer>(
        &mut self,
        direction: Direction,
        out: &mut B,
        write: impl FnOnce(&mut Self, &mut B) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let start = self.is_enciphering(direction).then(|| out.position());
        write(self, out)?;
        #[cfg(feature = "encryption")]
        if let Some(start) = start {
            self.encrypt(direction, out.written_since(start));
        }
        let _ = start;
        Ok(())
    }

    #[inline(always)]
    fn is_enciphering(&self, direction: Direction) -> bool {
        #[cfg(feature = "encryption")]
        let has_secret = self.channels.is_some();
        #[cfg(not(feature = "encryption"))]
        let has_secret = false;
        has_secret && self.reader.follower.encrypted[direction as usize]
    }
}
