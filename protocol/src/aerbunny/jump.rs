//! The carrier's jump key.

use alloc::format;

use crate::beta::ToServer;
use crate::osl::{Channel, Message};
use crate::{IntoOwned, Layout};

/// Sent to the server every tick while the player carries a bunny.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Layout, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Jump {
    /// Whether the key is down.
    pub jumping: bool,
}

impl Jump {
    /// The channel of this message in RetroAPI's guide.
    pub const CHANNEL: Channel<'static> = Channel::new("example_mod:aerbunny_jump");

    /// The channel for a mod, such as the Aether port, that sends it under its own namespace.
    pub fn channel_in(namespace: &str) -> Channel<'static> {
        format!("{namespace}:{}", Self::CHANNEL.0.parts().1).into()
    }
}

impl Message<ToServer> for Jump {
    const CHANNEL: Channel<'static> = Self::CHANNEL;
}
