//! The first message that each side sends.

use super::{Channel, Message};
use crate::beta::Flow;
use crate::wire::{I32, List};
use crate::{Layout, model};

/// The channels on which the sender listens. The server sends its list first.
#[model]
#[derive(Layout)]
pub struct Handshake<'a> {
    /// [`PROTOCOL`](Self::PROTOCOL), which no reader checks.
    pub protocol: i8,
    /// In no particular order, and with this message's own channel among them.
    #[wire(form = I32)]
    pub channels: List<'a, Channel<'a>>,
}

impl Handshake<'_> {
    /// The channel of this message.
    pub const CHANNEL: Channel<'static> = Channel::new("osl:handshake");

    /// What OSL writes in [`protocol`](Self::protocol).
    pub const PROTOCOL: i8 = 1;
}

impl<F: Flow> Message<F> for Handshake<'_> {
    const CHANNEL: Channel<'static> = Self::CHANNEL;
}
