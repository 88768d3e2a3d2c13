//! The channels that an OSL connection believes its peer to listen on.

use std::collections::BTreeSet;
use std::fmt::Display;

use mobwire::beta::packet::CustomPayload;
use mobwire::osl::{Channel, ClientConnection, Handshake, Limits, Listeners};
use mobwire::{Decode, Encode};

use super::{Pair, transact};
use crate::invariants::is_accepted;
use crate::mutate::Dice;

const MOST_CHANNELS: usize = 3;

pub(super) struct Handshakes {
    connection: ClientConnection,
    model: BTreeSet<String>,
}

impl Pair for Handshakes {
    fn new(_: &mut Dice<'_>) -> Self {
        let limits = Limits {
            peer_channels: MOST_CHANNELS,
            ..Limits::default()
        };
        let connection = ClientConnection::client(&Listeners::default()).with_limits(limits);
        Self {
            connection,
            model: BTreeSet::new(),
        }
    }

    fn update(&mut self, dice: &mut Dice<'_>) -> Option<Vec<u8>> {
        dice.maybe::<Handshake<'_>>()?.to_vec().ok()
    }

    fn receive(&mut self, bytes: &[u8]) -> (bool, bool) {
        let packet = CustomPayload {
            channel: Handshake::CHANNEL.spelling(),
            data: bytes.into(),
        };
        let mut answer = Vec::new();
        let received = is_accepted(&self.connection.receive(&packet, &mut answer));
        assert_eq!(
            received,
            !answer.is_empty(),
            "only a good handshake is answered"
        );
        let modelled = transact(&mut self.model, |model| {
            let channels = Handshake::decode(bytes).ok()?.channels;
            *model = channels.iter().map(|channel| channel.to_string()).collect();
            (channels.len() <= MOST_CHANNELS).then_some(())
        });
        (received, modelled)
    }

    fn assert_agree(&self, case: &dyn Display) {
        let believed = self.connection.peer_channels().map(Channel::to_string);
        assert_eq!(BTreeSet::from_iter(believed), self.model, "{case}");
    }
}
