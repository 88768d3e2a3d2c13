//! Custom Payload: a mod's own message on a named channel.

use super::{Feature, Protocol};
use crate::wire::{
    AtMost, Blob, Direction, Identifier, IdentifierRules, Parsed, Rest, Sink, Trace, VarInt,
    Verdict,
};
use crate::{ErrorKind, Layout, model};

/// A message on a channel. It is the same in every protocol, in play and in configuration.
///
/// Its form is a [`DataLimit`], or the [`Direction`] for the caps of a game with no mods.
#[model]
#[derive(Layout)]
#[wire(form(limit: DataLimit))]
pub struct CustomPayload<'a> {
    /// Whose message it is.
    #[wire(form = IdentifierRules::Game)]
    pub channel: Identifier<'a>,
    /// The rest of the packet.
    #[wire(form = AtMost(limit.0, Rest))]
    pub data: Blob<'a>,
}

/// The most bytes of data in a [`CustomPayload`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataLimit(pub usize);

impl DataLimit {
    /// What a receiver with mods takes. After 1.20.1 the game's caps bind only channels that it has
    /// not registered, and so nothing but the size of a packet bounds the others.
    #[inline]
    pub fn of(direction: Direction, protocol: Protocol) -> Self {
        match protocol.has(Feature::REGISTERED_PAYLOADS) {
            true => Self(super::MAX_PACKET_SIZE),
            false => direction.into(),
        }
    }
}

/// The game's caps: 1,048,576 bytes to the client and 32,767 to the server.
impl From<Direction> for DataLimit {
    #[inline]
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Clientbound => Self(1_048_576),
            Direction::Serverbound => Self(32_767),
        }
    }
}

impl CustomPayload<'_> {
    /// Whether its channel suggests that it spawns an entity, as Forge and some mods' libraries do
    /// in place of the game's packet.
    pub fn may_spawn(&self) -> bool {
        let (namespace, path) = self.channel.parts();
        path.contains("spawn")
            || matches!((namespace, path), ("fml", "play") | ("forge", "handshake"))
    }
}

impl<'a> Layout<'a, Direction> for CustomPayload<'a> {
    const NAME: &'static str = <Self as Layout<'a, DataLimit>>::NAME;

    #[inline]
    fn parse(input: &'a [u8], direction: Direction, trace: &mut impl Trace) -> Parsed<'a, Self> {
        Self::parse(input, DataLimit::from(direction), trace)
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, direction: Direction) -> Verdict {
        self.write(out, DataLimit::from(direction))
    }
}

/// The data of a [`CustomPayload`] on one of Forge's `SimpleChannel`s. NeoForge has none.
#[model]
#[derive(Layout)]
#[wire(form(width: Discriminator))]
pub struct ForgeMessage<'a> {
    /// Which of the channel's messages it is.
    #[wire(form = width)]
    pub discriminator: i32,
    /// The message.
    #[wire(form = Rest)]
    pub data: Blob<'a>,
}

/// How a [`ForgeMessage`] starts. The two agree below 128. `protocol.into()` gives the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discriminator {
    /// Forge 1.20.1: an unsigned byte.
    Byte,
    /// Later: a VarInt.
    VarInt,
}

impl From<Protocol> for Discriminator {
    fn from(protocol: Protocol) -> Self {
        match protocol.has(Feature::FORGE_VAR_INT) {
            true => Self::VarInt,
            false => Self::Byte,
        }
    }
}

impl<'a> Layout<'a, Discriminator> for i32 {
    #[inline]
    fn parse(input: &'a [u8], width: Discriminator, trace: &mut impl Trace) -> Parsed<'a, Self> {
        match width {
            Discriminator::Byte => u8::parse(input, (), trace).map(|(rest, id)| (rest, id.into())),
            Discriminator::VarInt => Self::parse(input, VarInt, trace),
        }
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, width: Discriminator) -> Verdict {
        if width == Discriminator::VarInt {
            return self.write(out, VarInt);
        }
        // Forge would keep the low byte, and so send another message's number.
        ErrorKind::ensure_within(*self, 0, u8::MAX.into())?;
        (*self as u8).write(out, ())
    }
}
