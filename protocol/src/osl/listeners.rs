//! The channels on which one side listens.

use alloc::{vec, vec::Vec};
use core::marker::PhantomData;

use super::packer::{check_channel, check_payload};
use super::{Channel, Handshake, Message};
use crate::beta::Flow;
use crate::wire::{List, Text};
use crate::{Encode, Error};

/// The channels on which a side takes messages that travel in the direction `F`: what its handshake
/// announces. Build it once and give it to every [`Connection`](super::Connection).
#[derive(Clone, Debug)]
pub struct Listeners<F> {
    /// In the order of their adding, after the handshake's own.
    channels: Vec<Channel<'static>>,
    /// One for each channel, in the wire's encoding, so that a look-up compares bytes.
    spellings: Vec<Text<'static>>,
    flow: PhantomData<F>,
}

impl<F: Flow> Listeners<F> {
    /// Only the handshake's channel.
    pub fn new() -> Self {
        Self {
            channels: vec![Handshake::CHANNEL],
            spellings: vec![Handshake::CHANNEL.spelling()],
            flow: PhantomData,
        }
    }

    /// Adds the channel of `M`.
    pub fn with<M: Message<F>>(self) -> Result<Self, Error> {
        self.with_channel(M::CHANNEL)
    }

    /// Adds a channel whose name is known only at run time. Refuses a name that OSL would not let
    /// a mod create, and a channel with which the handshake would no longer fit a packet.
    pub fn with_channel(mut self, channel: Channel<'_>) -> Result<Self, Error> {
        check_channel(&channel)?;
        if !self.channels.contains(&channel) {
            self.spellings.push(channel.spelling());
            self.channels.push(channel.into_owned());
            check_payload(self.handshake().encoded_len()?)?;
        }
        Ok(self)
    }

    pub(super) fn handshake(&self) -> Handshake<'_> {
        Handshake {
            protocol: Handshake::PROTOCOL,
            channels: List::new(&self.channels),
        }
    }

    /// The channel that a packet's `spelling` names, if it is one of these.
    #[inline]
    pub(super) fn find(&self, spelling: &Text<'_>) -> Option<&Channel<'static>> {
        let index = self.spellings.iter().position(|known| known == spelling)?;
        self.channels.get(index)
    }
}

impl<F: Flow> Default for Listeners<F> {
    fn default() -> Self {
        Self::new()
    }
}
