//! One end of an OSL connection: the marker, the handshake, and sends that wait for it.

use alloc::{collections::BTreeSet, vec::Vec};

use super::packer::pack;
use super::{Channel, ConnectionError, Handshake, Listeners, Message};
use crate::beta::packet::{CustomPayload, HandshakeRequest};
use crate::beta::{Flow, ToClient, ToServer};
use crate::wire::{Blob, Buffer, Direction, Rest, Text};
use crate::{Decode, Error, ErrorKind, Layout};

/// What an OSL client sends as its first packet: a marker in place of its name.
pub const MARKER: HandshakeRequest<'static> = HandshakeRequest {
    username: Text::new("\0OrnitheMC"),
};

/// The server's end of a [`Connection`].
pub type ServerConnection = Connection<ToServer>;

/// The client's end of a [`Connection`].
pub type ClientConnection = Connection<ToClient>;

/// The end of a connection that receives in the direction `F`. See the [module](super) for an
/// example.
///
/// Each call appends whole packets to the buffer that it is given. Give it the one that holds the
/// other outgoing packets, and all keep their order.
#[derive(Clone, Debug)]
pub struct Connection<F> {
    listeners: Listeners<F>,
    limits: Limits,
    phase: Phase,
    peer_channels: BTreeSet<Channel<'static>>,
    queue: Vec<Unsent>,
    queued_bytes: usize,
}

/// How much a [`Connection`] holds on behalf of its peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The bytes of the packets that may wait for the peer's handshake: 1 MiB by default.
    pub queued_bytes: usize,
    /// The channels that the peer's handshake may list: 1,024 by default. RetroAPI has 22.
    pub peer_channels: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            queued_bytes: 1 << 20,
            peer_channels: 1024,
        }
    }
}

/// How far a [`Connection`] has come.
#[crate::model]
#[derive(Copy, Hash)]
pub enum Phase {
    /// The client has no OSL. It is never sent packet 250.
    Vanilla,
    /// The server has yet to [`announce`](Connection::announce) its channels.
    Login,
    /// The peer's handshake is awaited.
    Waiting,
    /// The peer's channels are known.
    Ready,
}

/// What became of a send.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sent {
    /// It is in the buffer.
    Written,
    /// It waits for the peer's handshake.
    Queued,
}

/// What a packet 250 was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "a handshake can show that queued messages will never arrive"]
pub enum Received {
    /// The peer's handshake. The queue has been written, and a later one replaces its channels.
    Ready {
        /// The queued messages on channels that the peer turns out not to listen on.
        undeliverable: Vec<Unsent>,
    },
    /// A message on one of this side's channels, for [`Message::from_packet`].
    Message,
    /// A message on any other channel.
    Unheard,
}

/// A message that was queued and has not gone out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsent {
    /// Its channel.
    pub channel: Channel<'static>,
    /// Its whole packet, id included.
    pub packet: Vec<u8>,
}

impl ServerConnection {
    /// The server's end, for a client whose first packet was `greeting`. An offline server also lets
    /// in a client that skips that packet.
    pub fn server(
        listeners: &Listeners<ToServer>,
        greeting: Option<&HandshakeRequest<'_>>,
    ) -> Self {
        let has_osl = greeting.is_some_and(|greeting| greeting.username == MARKER.username);
        Self::new(
            listeners,
            if has_osl {
                Phase::Login
            } else {
                Phase::Vanilla
            },
        )
    }

    /// Writes the server's handshake. Call it once the login's last packet, the inventory, is in
    /// `out`. For a vanilla client, and on a later call, it writes nothing.
    pub fn announce(&mut self, out: &mut impl Buffer) {
        if self.phase == Phase::Login {
            self.write_handshake(out);
            self.phase = Phase::Waiting;
        }
    }
}

impl ClientConnection {
    /// The client's end. Open the connection with [`MARKER`], or the server sends no handshake.
    pub fn client(listeners: &Listeners<ToClient>) -> Self {
        Self::new(listeners, Phase::Waiting)
    }
}

impl<F: Flow> Connection<F> {
    fn new(listeners: &Listeners<F>, phase: Phase) -> Self {
        Self {
            listeners: listeners.clone(),
            limits: Limits::default(),
            phase,
            peer_channels: BTreeSet::new(),
            queue: Vec::new(),
            queued_bytes: 0,
        }
    }

    /// The same connection under other limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// How far it has come.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The channels in the peer's last handshake, by namespace and then path.
    pub fn peer_channels(&self) -> impl Iterator<Item = &Channel<'static>> {
        self.peer_channels.iter()
    }

    /// Whether the peer is ready and listens on `channel`.
    #[inline]
    pub fn peer_listens_on(&self, channel: &Channel<'_>) -> bool {
        self.peer_channels.contains(channel)
    }

    /// The messages that wait for the peer's handshake, oldest first.
    pub fn queued(&self) -> &[Unsent] {
        &self.queue
    }

    /// Empties the queue. A server without OSL never says so: a client that has waited long enough
    /// gets its messages back here.
    pub fn take_queued(&mut self) -> Vec<Unsent> {
        self.queued_bytes = 0;
        core::mem::take(&mut self.queue)
    }

    /// Sends `message` on its channel, or queues it if the peer is not ready yet.
    #[inline]
    pub fn send<'a, M: Message<F::Reverse> + Layout<'a>>(
        &mut self,
        message: &M,
        out: &mut impl Buffer,
    ) -> Result<Sent, ConnectionError> {
        self.send_on(&M::CHANNEL, message, out)
    }

    /// [`send`](Self::send), on a channel whose name is known only at run time.
    #[inline]
    pub fn send_on<'a>(
        &mut self,
        channel: &Channel<'_>,
        message: &impl Layout<'a>,
        out: &mut impl Buffer,
    ) -> Result<Sent, ConnectionError> {
        self.dispatch(channel, message, (), out)
    }

    /// [`send_on`](Self::send_on), for a message that is already encoded.
    #[inline]
    pub fn send_bytes(
        &mut self,
        channel: &Channel<'_>,
        data: &[u8],
        out: &mut impl Buffer,
    ) -> Result<Sent, ConnectionError> {
        self.dispatch(channel, &Blob::new(data), Rest, out)
    }

    /// Takes a packet 250. For a handshake, it writes the client's answer and then the queue.
    ///
    /// As in OSL, other messages pass whether or not the peer is ready.
    #[inline]
    pub fn receive(
        &mut self,
        packet: &CustomPayload<'_>,
        out: &mut impl Buffer,
    ) -> Result<Received, ConnectionError> {
        match self.listeners.find(&packet.channel) {
            None => Ok(Received::Unheard),
            Some(channel) if *channel != Handshake::CHANNEL => Ok(Received::Message),
            Some(_) => {
                let handshake = self.check_handshake(&packet.data)?;
                Ok(self.become_ready(&handshake, out))
            }
        }
    }

    fn dispatch<'a, Form: Copy>(
        &mut self,
        channel: &Channel<'_>,
        message: &impl Layout<'a, Form>,
        form: Form,
        out: &mut impl Buffer,
    ) -> Result<Sent, ConnectionError> {
        let owned = || channel.clone().into_owned();
        match self.phase {
            _ if *channel == Handshake::CHANNEL => Err(ConnectionError::ReservedChannel),
            Phase::Vanilla => Err(ConnectionError::VanillaClient),
            Phase::Ready if self.peer_listens_on(channel) => {
                pack(channel, message, form, out)?;
                Ok(Sent::Written)
            }
            Phase::Ready => Err(ConnectionError::NotListening(owned())),
            Phase::Login | Phase::Waiting => {
                let mut packet = Vec::new();
                pack(channel, message, form, &mut packet)?;
                let limit = self.limits.queued_bytes;
                if self.queued_bytes + packet.len() > limit {
                    return Err(ConnectionError::QueueFull { limit });
                }
                self.queued_bytes += packet.len();
                let channel = owned();
                self.queue.push(Unsent { channel, packet });
                Ok(Sent::Queued)
            }
        }
    }

    fn check_handshake<'a>(&self, data: &'a [u8]) -> Result<Handshake<'a>, ConnectionError> {
        match self.phase {
            Phase::Vanilla => return Err(ConnectionError::VanillaClient),
            Phase::Login => return Err(ConnectionError::OutOfTurn),
            Phase::Waiting | Phase::Ready => {}
        }
        let handshake = Handshake::decode(data)?;
        let (count, limit) = (handshake.channels.len(), self.limits.peer_channels);
        ErrorKind::ensure_at_most(count, limit, "channels")
            .map_err(|kind| Error::new(kind, 1, "handshake.channels"))?;
        Ok(handshake)
    }

    fn become_ready(&mut self, handshake: &Handshake<'_>, out: &mut impl Buffer) -> Received {
        self.peer_channels = handshake.channels.iter().map(Channel::into_owned).collect();
        self.phase = Phase::Ready;
        if F::DIRECTION == Direction::Clientbound {
            self.write_handshake(out);
        }
        let mut undeliverable = Vec::new();
        for unsent in self.take_queued() {
            if self.peer_listens_on(&unsent.channel) {
                out.put(&unsent.packet);
            } else {
                undeliverable.push(unsent);
            }
        }
        Received::Ready { undeliverable }
    }

    fn write_handshake(&self, out: &mut impl Buffer) {
        pack(&Handshake::CHANNEL, &self.listeners.handshake(), (), out)
            .expect("the listeners were checked as they were added");
    }
}
