//! The bridge's messages by channel.

use alloc::vec::Vec;

use super::{AbilityState, AbilityUse, InputState, MorphState, Muzzle};
use crate::modern::CustomPayload;
use crate::wire::{Buffer, Identifier};
use crate::{Decode, Encode, Error, ErrorKind};

macro_rules! messages {
    ($(#[$doc:meta])* $name:ident$(<$life:lifetime>)?, not $other:ident { $($variant:ident($body:ty),)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum $name$(<$life>)? {$(
            #[doc = concat!("On [`", stringify!($variant), "::CHANNEL`].")]
            $variant($body),
        )*}

        impl$(<$life>)? $name$(<$life>)? {
            const CHANNELS: &'static [Identifier<'static>] = &[$($variant::CHANNEL),*];

            /// Decodes a Custom Payload's data, or gives `None` if the channel is not the bridge's.
            /// A channel of the other direction is an error.
            pub fn open(channel: &Identifier<'_>, data: &$($life)? [u8]) -> Result<Option<Self>, Error> {
                $(if *channel == $variant::CHANNEL {
                    return $variant::decode(data).map(|body| Some(Self::$variant(body)));
                })*
                let is_backwards = $other::CHANNELS.iter().any(|other| other == channel);
                ErrorKind::ensure(!is_backwards, "this channel runs the other way")
                    .map(|()| None)
                    .map_err(|kind| Error::new(kind, 0, "channel"))
            }

            /// The channel to send this on.
            pub fn channel(&self) -> Identifier<'static> {
                match self {
                    $(Self::$variant(_) => $variant::CHANNEL,)*
                }
            }

            /// The Custom Payload that carries this. To reuse a buffer, call [`encode`](Self::encode).
            pub fn to_payload(&self) -> Result<CustomPayload<'static>, Error> {
                let mut data = Vec::new();
                self.encode(&mut data)?;
                Ok(CustomPayload { channel: self.channel(), data: data.into() })
            }

            /// Appends a Custom Payload's data to `out`, all or nothing.
            pub fn encode(&self, out: &mut impl Buffer) -> Result<(), Error> {
                match self {
                    $(Self::$variant(body) => body.encode(out),)*
                }
            }
        }
    };
}

messages! {
    /// A message of the bridge from the server to a client.
    Clientbound<'a>, not Serverbound {
        MorphState(MorphState),
        AbilityState(AbilityState<'a>),
    }
}

messages! {
    /// A message of the bridge from the host's client to the server.
    Serverbound, not Clientbound {
        Muzzle(Muzzle),
        AbilityUse(AbilityUse),
        InputState(InputState),
    }
}
