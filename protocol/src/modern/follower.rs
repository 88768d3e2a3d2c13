//! The state of a connection, followed from its packets.

use core::fmt;

use super::version::PacketIds;
use super::{Feature, Handshake, Intent, Kind, Packet, Protocol, SetCompression};
use crate::wire::Direction::{self, Clientbound};
use crate::{Decode, Error, ErrorKind, model};

/// Which set of packets one direction of a connection uses.
#[model]
#[derive(Copy, Hash, PartialOrd, Ord)]
pub enum State {
    /// Before the client's first packet.
    Handshake,
    /// The server is being listed.
    Status,
    /// Authentication, compression and mods' queries.
    Login,
    /// Registries and channels, from protocol 764.
    Configuration,
    /// The game.
    Play,
    /// The server has sent Disconnect in login or configuration.
    Closed,
}

impl State {
    pub(super) const COUNT: usize = Self::Closed as usize + 1;

    /// The name in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Handshake => "handshake",
            Self::Status => "status",
            Self::Login => "login",
            Self::Configuration => "configuration",
            Self::Play => "play",
            Self::Closed => "closed",
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Follows a connection through handshake, login, configuration and play, from ids and bodies.
///
/// Show it every packet of both directions, in the order in which they were sent or received. It
/// reads only those that change the state, and a refused packet changes nothing.
///
/// A client with an unsupported protocol is followed through status and up to Login Success, so
/// that a server can still answer it or turn it away. An [observer](Self::observing) goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Follower {
    /// The protocol, or the unsupported number that the handshake gave.
    protocol: Result<Protocol, Option<i32>>,
    /// By direction, as is `encrypted`.
    states: [State; 2],
    pub(super) encrypted: [bool; 2],
    transport_decrypts: bool,
    passes_unknown: bool,
    pub(super) threshold: Option<usize>,
    /// Whether Login Start has passed, after which the client has no id 0 in login.
    pub(super) has_started_login: bool,
}

impl Follower {
    /// At the start of a connection. The handshake gives the protocol.
    pub const fn new() -> Self {
        Self {
            protocol: Err(None),
            states: [State::Handshake; 2],
            encrypted: [false; 2],
            transport_decrypts: false,
            passes_unknown: false,
            threshold: None,
            has_started_login: false,
        }
    }

    /// Part-way through a connection, with both directions in `state`. What a server sends begins
    /// in [`State::Login`], with no threshold.
    pub const fn resume(protocol: Protocol, state: State, threshold: Option<usize>) -> Self {
        Self {
            passes_unknown: false,
            ..Self::observing(Some(protocol), state, threshold)
        }
    }

    /// [`resume`](Self::resume), for someone who only watches, and so need not know the protocol.
    /// Under an unsupported one, all that follows login counts as play, and has no kind or name.
    pub const fn observing(
        protocol: Option<Protocol>,
        state: State,
        threshold: Option<usize>,
    ) -> Self {
        Self {
            protocol: match protocol {
                Some(protocol) => Ok(protocol),
                None => Err(None),
            },
            states: [state; 2],
            passes_unknown: true,
            threshold,
            has_started_login: matches!(state, State::Play),
            ..Self::new()
        }
    }

    /// The protocol, once it is known and if it is supported.
    #[inline]
    pub fn protocol(&self) -> Option<Protocol> {
        self.protocol.ok()
    }

    /// The state of the next packet in that direction.
    #[inline]
    pub fn state(&self, direction: Direction) -> State {
        self.states[direction as usize]
    }

    /// The size from which packets are compressed, if compression is on.
    #[inline]
    pub fn threshold(&self) -> Option<usize> {
        self.threshold
    }

    /// Whether that direction has turned to ciphertext, and nobody has said that it is
    /// [decrypted](Self::assume_decrypted). Its packets are then refused.
    #[inline]
    pub fn is_encrypted(&self, direction: Direction) -> bool {
        self.encrypted[direction as usize] && !self.transport_decrypts
    }

    /// Says that the caller's transport encrypts and decrypts, so that the bytes here stay plain.
    pub fn assume_decrypted(&mut self) {
        self.transport_decrypts = true;
    }

    /// The id of a packet in that direction's present state, if it has one there.
    pub fn id_of(&self, direction: Direction, kind: Kind) -> Option<i32> {
        self.ids(direction).id_of(kind)
    }

    /// What an id means in that direction's present state, if this crate knows.
    #[inline]
    pub fn kind_of(&self, direction: Direction, id: i32) -> Option<Kind> {
        self.ids(direction).kind_of(id)
    }

    /// The game's name for an id in that direction's present state: see [`Packet::name`].
    #[cfg(feature = "names")]
    pub fn name_of(&self, direction: Direction, id: i32) -> Option<&'static str> {
        self.identify(direction, id, &[]).ok()?.name()
    }

    /// Whether the next packet of that direction must be [followed](Self::follow) if it has this
    /// id. Any other may be left unopened.
    #[inline]
    pub fn may_change_state(&self, direction: Direction, id: i32) -> bool {
        may_change_state(self.state(direction), self.kind_of(direction, id))
    }

    /// Takes the next packet of one direction. An error's offset counts from the start of `body`.
    #[inline(always)]
    pub fn follow<'a>(
        &mut self,
        direction: Direction,
        id: i32,
        body: &'a [u8],
    ) -> Result<Packet<'a>, Error> {
        let packet = self.identify(direction, id, body)?;
        if may_change_state(packet.state, packet.kind) {
            *self = self.after(direction, id, body)?;
        }
        Ok(packet)
    }

    /// Follows a packet if `send` succeeds, which is given the threshold from before it: Set
    /// Compression goes out in the framing that it ends.
    #[cfg(feature = "zlib")]
    #[inline(always)]
    pub(super) fn follow_sent(
        &mut self,
        (direction, id, body): (Direction, i32, &[u8]),
        send: impl FnOnce(Option<usize>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let packet = self.identify(direction, id, body)?;
        if !may_change_state(packet.state, packet.kind) {
            return send(self.threshold);
        }
        let next = self.after(direction, id, body)?;
        send(self.threshold).map(|()| *self = next)
    }

    #[inline(always)]
    fn identify<'a>(
        &self,
        direction: Direction,
        id: i32,
        body: &'a [u8],
    ) -> Result<Packet<'a>, Error> {
        self.ensure_readable(direction)?;
        if id < 0 {
            return Err(Error::new(ErrorKind::unknown("packet id", id), 0, ""));
        }
        Ok(Packet {
            direction,
            state: self.state(direction),
            protocol: self.protocol(),
            id,
            kind: self.kind_of(direction, id),
            body,
            sizer: None,
        })
    }

    #[inline(always)]
    pub(super) fn ensure_readable(&self, direction: Direction) -> Result<(), Error> {
        let reason = match (self.state(direction), direction) {
            _ if self.is_encrypted(direction) => {
                "the connection is encrypted from here on, and its secret has not been given"
            }
            (State::Handshake, Clientbound) => "the server sends before the client's handshake",
            (State::Closed, _) => "the server sends after its Disconnect",
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::Invalid { reason }, 0, ""))
    }

    /// The ids up to the end of login have never moved, so they hold for an unknown protocol too.
    #[inline(always)]
    fn ids(&self, direction: Direction) -> &'static PacketIds {
        let (protocol, state) = match (self.protocol, self.state(direction)) {
            (Ok(protocol), state) => (protocol, state),
            (Err(_), State::Configuration | State::Play) => (Protocol::LATEST, State::Closed),
            (Err(_), state) => (Protocol::LATEST, state),
        };
        PacketIds::of(protocol, state, direction)
    }

    #[cold]
    #[inline(never)]
    fn after(mut self, direction: Direction, id: i32, body: &[u8]) -> Result<Self, Error> {
        let packet = self.identify(direction, id, body)?;
        let Some(kind) = packet.kind else {
            if packet.state == State::Handshake {
                let kind = ErrorKind::unknown("handshake packet id", packet.id);
                return Err(Error::new(kind, 0, ""));
            }
            return Ok(self);
        };
        let refuse = |fault| Error::new(fault, 0, kind.name());
        let side = packet.direction as usize;
        let if_empty = |state| match packet.body.len() {
            0 => Ok(state),
            count => Err(refuse(ErrorKind::TrailingBytes { count })),
        };
        match kind {
            Kind::Handshake => self
                .shake_hands(&Handshake::decode(packet.body)?)
                .map_err(refuse)?,
            Kind::SetCompression => {
                self.threshold = SetCompression::decode(packet.body)?
                    .threshold
                    .try_into()
                    .ok();
            }
            Kind::EncryptionRequest | Kind::EncryptionResponse => self.encrypted[side] = true,
            Kind::LoginStart => self.has_started_login = true,
            Kind::Disconnect => self.states[side] = State::Closed,
            Kind::LoginSuccess | Kind::LoginAcknowledged
                if self.passes_unknown && self.protocol.is_err() =>
            {
                self.states[side] = State::Play;
            }
            Kind::LoginSuccess
                if self
                    .supported()
                    .map_err(refuse)?
                    .has(Feature::CONFIGURATION) =>
            {
                self.states[side] = State::Configuration;
            }
            Kind::LoginSuccess => self.enter_play(),
            Kind::LoginAcknowledged | Kind::StartConfiguration | Kind::AcknowledgeConfiguration => {
                self.supported().map_err(refuse)?;
                self.states[side] = if_empty(State::Configuration)?;
            }
            Kind::FinishConfiguration => self.states[side] = if_empty(State::Play)?,
            _ => {}
        }
        Ok(self)
    }

    fn shake_hands(&mut self, handshake: &Handshake<'_>) -> Result<(), ErrorKind> {
        self.protocol = Protocol::try_from(handshake.protocol).or(Err(Some(handshake.protocol)));
        if self
            .protocol
            .is_ok_and(|protocol| !protocol.has(Feature::TRANSFERS))
        {
            let reason = "this protocol has no transfers";
            ErrorKind::ensure(handshake.intent != Intent::TRANSFER, reason)?;
        }
        self.states = match handshake.intent {
            Intent::STATUS => [State::Status; 2],
            _ => [State::Login; 2],
        };
        Ok(())
    }

    pub(super) fn enter_play(&mut self) {
        self.states = [State::Play; 2];
    }

    /// Whether the client leaves login by a packet of its own, or else along with the server.
    #[cfg(feature = "zlib")]
    pub(super) fn acknowledges_login(&self) -> Result<bool, ErrorKind> {
        match self.protocol {
            Err(Some(number)) if self.passes_unknown => {
                Ok(number >= Feature::CONFIGURATION.0.into())
            }
            _ => Ok(self.supported()?.has(Feature::CONFIGURATION)),
        }
    }

    fn supported(&self) -> Result<Protocol, ErrorKind> {
        self.protocol
            .map_err(|number| ErrorKind::unknown("protocol", number.unwrap_or_default()))
    }
}

#[inline(always)]
fn may_change_state(state: State, kind: Option<Kind>) -> bool {
    use Kind::{AcknowledgeConfiguration, StartConfiguration};
    match state {
        State::Play => matches!(kind, Some(StartConfiguration | AcknowledgeConfiguration)),
        State::Configuration => kind.is_some(),
        _ => true,
    }
}

impl Default for Follower {
    fn default() -> Self {
        Self::new()
    }
}
