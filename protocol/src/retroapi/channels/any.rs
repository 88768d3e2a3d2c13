//! Any packet 250, opened by its channel.

use super::*;
use crate::beta::{ToClient, ToServer, packet::CustomPayload};
use crate::osl::{Channel, Handshake, Message, Packet250};
use crate::retroapi::{SpawnEntity, SpawnMob};
use crate::wire::{Blob, I16, Length, Parsed, Sink, Text, Trace, Verdict};
use crate::{Decode, Error, ErrorKind, Layout, model};

const BACKWARDS: ErrorKind = ErrorKind::Invalid {
    reason: "this channel runs the other way",
};

macro_rules! messages {
    ($(#[$doc:meta])* $name:ident: $flow:ty, not $other:ident { $($variant:ident($body:ty),)* }) => {
        $(#[$doc])*
        ///
        /// In the form [`Packet250`] it is the whole packet, id and channel included.
        #[model]
        #[cfg_attr(feature = "serde", serde(tag = "message"))]
        #[non_exhaustive]
        pub enum $name<'a> {
            $(
                #[doc = concat!("On [`", stringify!($variant), "::CHANNEL`].")]
                $variant($body),
            )*
            /// On a channel that is neither RetroAPI's nor OSL's, unchanged.
            Unknown(CustomPayload<'a>),
        }

        $(impl<'a> From<$body> for $name<'a> {
            #[inline]
            fn from(body: $body) -> Self {
                Self::$variant(body)
            }
        })*

        impl<'a> $name<'a> {
            const CHANNELS: &'static [Channel<'static>] = &[$($variant::CHANNEL),*];

            /// Decodes the packet's data by its channel. A channel of the other direction is an error.
            /// Offsets in an error count from the start of the data.
            pub fn open(packet: &'a CustomPayload<'_>) -> Result<Self, Error> {
                let name = Name::of(&packet.channel);
                $(if name.is(&<$body as Message<$flow>>::CHANNEL) {
                    return Decode::decode(&packet.data).map(Self::$variant);
                })*
                if name.is_among($other::CHANNELS) {
                    return Err(Error::new(BACKWARDS, 0, "channel"));
                }
                Ok(Self::Unknown(CustomPayload {
                    channel: packet.channel.reborrow(),
                    data: Blob::new(&packet.data),
                }))
            }

            /// The channel, unless it is unknown.
            pub fn channel(&self) -> Option<Channel<'static>> {
                match self {
                    $(Self::$variant(_) => Some($variant::CHANNEL),)*
                    Self::Unknown(_) => None,
                }
            }

            /// The channels that RetroAPI 0.4.1 lists in its handshake when it receives this direction.
            pub fn announced() -> impl Iterator<Item = Channel<'static>> {
                Self::CHANNELS.iter().filter(|&channel| *channel != ChunkExt::CHANNEL).cloned()
            }
        }

        impl<'a> Layout<'a, Packet250> for $name<'a> {
            fn parse(input: &'a [u8], form: Packet250, trace: &mut impl Trace) -> Parsed<'a, Self> {
                let (sized, channel) = form.parse_head(input, trace)?;
                let name = Name::of(&channel);
                $(if name.is(&$variant::CHANNEL) {
                    return trace.nest(<$body>::NAME, sized, |trace| {
                        let (rest, body) = I16.parse_within(sized, (), trace)?;
                        Ok((rest, Self::$variant(body)))
                    });
                })*
                if name.is_among($other::CHANNELS) {
                    return trace.refuse(input, BACKWARDS);
                }
                let (rest, data) = trace.field("data", sized, I16)?;
                Ok((rest, Self::Unknown(CustomPayload { channel, data })))
            }

            fn write(&self, out: &mut impl Sink, form: Packet250) -> Verdict {
                match self {
                    $(Self::$variant(body) => {
                        form.write_head(&$variant::CHANNEL, out)?;
                        out.nest(<$body>::NAME, |out| I16.write_within(body, out, ()))
                    })*
                    Self::Unknown(packet) => write_unknown(packet, out),
                }
            }
        }
    };
}

messages! {
    /// What a packet 250 from the server holds.
    Clientbound: ToClient, not Serverbound {
        Handshake(Handshake<'a>),
        IdSync(IdSync<'a>),
        DimSync(DimSync<'a>),
        ChunkExt(ChunkExt<'a>),
        SpawnEntity(SpawnEntity<'a>),
        SpawnMob(SpawnMob<'a>),
        OpenGui(OpenGui<'a>),
        StateSync(StateSync),
        PlaySound(PlaySound<'a>),
        Particle(Particle<'a>),
        BlockEntitySync(BlockEntitySync<'a>),
        BlockData(BlockData<'a>),
        CubicBiome(CubicBiome<'a>),
        Gamerules(Gamerules<'a>),
        Gamemode(Gamemode<'a>),
        Config(Config<'a>),
        Flight(Flight),
        Op(Op),
        Players(Players<'a>),
        Disabled(Disabled<'a>),
        Commands(Commands<'a>),
        Suggest(Suggest<'a>),
        RichMessage(RichMessage<'a>),
    }
}

messages! {
    /// What a packet 250 from a client holds.
    Serverbound: ToServer, not Clientbound {
        Handshake(Handshake<'a>),
        BlockEntityRequest(BlockEntityRequest),
        ConfigEdit(ConfigEdit<'a>),
        FlightToggle(FlightToggle),
        CreativeGive(CreativeGive),
        CommandBlock(CommandBlock<'a>),
        Suggest(Suggest<'a>),
    }
}

/// Data on a known channel would reach a listener that expects its layout.
fn write_unknown(packet: &CustomPayload<'_>, out: &mut impl Sink) -> Verdict {
    let name = Name::of(&packet.channel);
    ErrorKind::ensure(
        !name.is_among(Clientbound::CHANNELS) && !name.is_among(Serverbound::CHANNELS),
        "an unknown message is on a known channel",
    )?;
    packet.write(out, Packet250)
}

/// A packet's channel, converted once so that each known one costs a comparison of bytes. It is empty
/// if it cannot be any of them.
#[derive(Default)]
struct Name {
    bytes: [u8; 32],
    len: usize,
}

impl Name {
    fn of(spelling: &Text<'_>) -> Self {
        let mut name = Self::default();
        for unit in spelling.units() {
            match (name.bytes.get_mut(name.len), u8::try_from(unit)) {
                (Some(byte), Ok(b'|')) => *byte = b':',
                (Some(byte), Ok(letter)) if letter != b':' => *byte = letter,
                _ => return Self::default(),
            }
            name.len += 1;
        }
        name
    }

    #[inline]
    fn is(&self, channel: &Channel<'_>) -> bool {
        self.bytes[..self.len] == *channel.0.as_str().as_bytes()
    }

    fn is_among(&self, channels: &[Channel<'_>]) -> bool {
        channels.iter().any(|channel| self.is(channel))
    }
}
