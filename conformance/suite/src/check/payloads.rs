//! The rules for packet 250 that hold in both directions.

use std::ops::{Range, RangeInclusive};

use mobwire::beta::Flow;
use mobwire::beta::packet::CustomPayload;
use mobwire::osl::{Channel, Handshake, Listeners};
use mobwire::{Decode, Error};

use super::link::{Arrival, Link};
use super::{Outcome, skip};

/// What every version of OSL reads.
const SAFE_SIZES: RangeInclusive<usize> = 1..=32_766;

/// It promises two channels, and stops within the first.
pub(super) const CUT_HANDSHAKE: &[u8] = b"\x01\0\0\0\x02\x0dosl:";

/// A message that nobody listens for. A peer that leaves its data unread meets an unknown packet id.
pub(super) fn unheard() -> CustomPayload<'static> {
    message(&Channel::new("mobwire:unheard"), &[0xee; 8])
}

pub(super) fn message<'a>(channel: &Channel<'_>, data: &'a [u8]) -> CustomPayload<'a> {
    CustomPayload {
        channel: channel.spelling(),
        data: data.into(),
    }
}

pub(super) fn listeners<F: Flow>(channels: &[Channel<'static>]) -> Listeners<F> {
    let mut channels = channels.iter().cloned();
    let listeners = channels.try_fold(Listeners::new(), Listeners::with_channel);
    listeners.expect("the library's channels are well formed")
}

pub(super) fn is_on<F: Flow>(arrival: &Arrival<F>, channel: &Channel<'_>) -> bool {
    (arrival.payload()).is_some_and(|payload| channel.is_spelt(&payload.channel))
}

impl<F: Flow> Link<F> {
    pub(super) fn payloads(&self) -> impl Iterator<Item = (&Arrival<F>, CustomPayload<'_>)> {
        (self.arrivals.iter()).filter_map(|arrival| Some((arrival, arrival.payload()?)))
    }

    /// Those that are not a handshake.
    pub(super) fn messages(&self) -> impl Iterator<Item = (&Arrival<F>, CustomPayload<'_>)> {
        (self.payloads()).filter(|(_, payload)| !Handshake::CHANNEL.is_spelt(&payload.channel))
    }

    pub(super) fn first_on(&self, channel: &Channel<'_>) -> Option<&Arrival<F>> {
        self.arrivals.iter().find(|arrival| is_on(arrival, channel))
    }

    /// Fails at the first of `payloads`.
    pub(super) fn forbid<'a>(
        &self,
        mut payloads: impl Iterator<Item = (&'a Arrival<F>, CustomPayload<'a>)>,
        problem: &str,
        expected: &str,
    ) -> Outcome
    where
        F: 'a,
    {
        payloads.next().map_or(Ok(()), |(arrival, payload)| {
            let actual = format_args!("a message on {}", payload.channel);
            Err(self.wrong(arrival, problem, expected, actual))
        })
    }

    /// Fails at a message outside `channels` that starts at one of `offsets`.
    pub(super) fn keeps_to(&self, channels: &[Channel<'_>], offsets: Range<usize>) -> Outcome {
        let strays = self.messages().filter(|(arrival, payload)| {
            offsets.contains(&arrival.offset)
                && !channels.iter().any(|it| it.is_spelt(&payload.channel))
        });
        let expected = "only channels from the checker's handshake";
        self.forbid(strays, "the channel was not announced", expected)
    }

    /// Every handshake decodes and lists its own channel.
    pub(super) fn has_sound_handshakes(&self) -> Outcome {
        let is_handshake = |(arrival, _): &(&Arrival<F>, _)| is_on(arrival, &Handshake::CHANNEL);
        for (arrival, payload) in self.payloads().filter(is_handshake) {
            let handshake = Handshake::decode(&payload.data).map_err(|error| {
                let expected = "a protocol byte, a count and that many channels";
                self.wrong(arrival, "the handshake does not decode", expected, error)
            })?;
            let channels = &handshake.channels;
            if !channels.iter().any(|channel| channel == Handshake::CHANNEL) {
                let (problem, expected) = ("a channel is missing", "a list with osl:handshake");
                return Err(self.wrong(arrival, problem, expected, format_args!("{channels:?}")));
            }
        }
        Ok(())
    }

    pub(super) fn has_safe_sizes(&self) -> Outcome {
        let mut payloads = self.payloads().peekable();
        payloads.peek().ok_or_else(|| skip("no packet 250 came"))?;
        match payloads.find(|(_, payload)| !SAFE_SIZES.contains(&payload.data.len())) {
            None => Ok(()),
            Some((arrival, CustomPayload { channel, data })) => Err(self.wrong(
                arrival,
                "older versions of OSL end the connection here",
                "1 to 32766 bytes",
                format_args!("{} bytes on {channel}", data.len()),
            )),
        }
    }

    /// `open` decodes a message, and says whether it knows the channel.
    pub(super) fn has_sound_messages(
        &self,
        open: impl Fn(&CustomPayload<'_>) -> Result<bool, Error>,
    ) -> Outcome {
        let mut is_any_known = false;
        for (arrival, payload) in self.messages() {
            is_any_known |= open(&payload).map_err(|error| {
                let expected = format_args!("the layout of {}", payload.channel);
                self.wrong(arrival, "the message does not decode", expected, error)
            })?;
        }
        (is_any_known.then_some(())).ok_or_else(|| skip("no such message came"))
    }
}
