//! The machine `osl/connection`.

use std::error::Error;

use mobwire::beta::packet::{CustomPayload, HandshakeRequest};
use mobwire::beta::{Decoder, Dialect, Flow, ToClient};
use mobwire::osl::{
    Channel, ClientConnection, Connection, Handshake, Limits, Listeners, MARKER, Packet250, Phase,
    Received, ServerConnection, Unsent,
};
use mobwire::wire::{Blob, Text};
use mobwire::{Decode, Encode};
use serde::{Deserialize, Serialize};

use crate::registry::{Context, Machine, Refusal};

pub(super) struct End {
    connection: Either,
    log: Log,
}

enum Either {
    Server(ServerConnection),
    Client(ClientConnection),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Side {
    Server,
    Client,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(super) enum Action {
    Announce {},
    Send {
        channel: Channel<'static>,
        data: Blob<'static>,
    },
    Receive(Blob<'static>),
    TakeQueued {},
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    phase: Phase,
    peer_channels: Vec<Channel<'static>>,
    queued: Vec<Blob<'static>>,
    written: Vec<Blob<'static>>,
    returned: Vec<Blob<'static>>,
    heard: Vec<Blob<'static>>,
}

/// All that has come out of the connection.
#[derive(Default)]
struct Log {
    written: Vec<u8>,
    returned: Vec<Unsent>,
    heard: Vec<Blob<'static>>,
}

impl Machine for End {
    type Action = Action;
    type State = State;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        let usual = Limits::default();
        let limits = Limits {
            queued_bytes: (context.optional("queued_bytes")?).unwrap_or(usual.queued_bytes),
            peer_channels: (context.optional("peer_channels")?).unwrap_or(usual.peer_channels),
        };
        let connection = match context.required("side")? {
            Side::Client => {
                Either::Client(Connection::client(&listeners(context)?).with_limits(limits))
            }
            Side::Server => {
                let greeting = context.optional::<Text<'_>>("greeting")?;
                let greeting = greeting.map(|username| HandshakeRequest { username });
                let server = Connection::server(&listeners(context)?, greeting.as_ref());
                Either::Server(server.with_limits(limits))
            }
        };
        let log = Log::default();
        Ok(Self { connection, log })
    }

    fn apply(&mut self, action: Action) -> bool {
        match (&mut self.connection, action) {
            (Either::Server(server), Action::Announce {}) => {
                server.announce(&mut self.log.written);
                true
            }
            (Either::Server(server), action) => self.log.apply(server, action).is_ok(),
            (Either::Client(client), action) => self.log.apply(client, action).is_ok(),
        }
    }

    fn state(&self) -> State {
        match &self.connection {
            Either::Server(server) => self.log.state(server),
            Either::Client(client) => self.log.state(client),
        }
    }
}

impl Log {
    fn apply<F: Flow>(
        &mut self,
        connection: &mut Connection<F>,
        action: Action,
    ) -> Result<(), Box<dyn Error>> {
        match action {
            Action::Announce {} => return Err("a client only answers".into()),
            Action::Send { channel, data } => {
                connection.send_bytes(&channel, &data, &mut self.written)?;
            }
            Action::Receive(bytes) => {
                let packet = CustomPayload::decode_with(&bytes, Packet250)?;
                match connection.receive(&packet, &mut self.written)? {
                    Received::Ready { undeliverable } => self.returned.extend(undeliverable),
                    Received::Message => self.heard.push(bytes.clone()),
                    Received::Unheard => {}
                }
            }
            Action::TakeQueued {} => self.returned.extend(connection.take_queued()),
        }
        Ok(())
    }

    fn state<F: Flow>(&self, connection: &Connection<F>) -> State {
        let packets = |all: &[Unsent]| all.iter().map(|one| one.packet.clone().into()).collect();
        State {
            phase: connection.phase(),
            peer_channels: connection.peer_channels().cloned().collect(),
            queued: packets(connection.queued()),
            written: split(&self.written),
            returned: packets(&self.returned),
            heard: self.heard.clone(),
        }
    }
}

fn listeners<F: Flow>(context: Context<'_>) -> Result<Listeners<F>, Refusal> {
    let channels: Vec<Channel<'_>> = context.optional("listens")?.unwrap_or_default();
    (channels.into_iter())
        .try_fold(Listeners::new(), Listeners::with_channel)
        .map_err(|error| Refusal::Context(format!("context.listens: {error}")))
}

/// Each packet in `bytes`, which a machine has written for a client, or as packets 250.
pub(in crate::registry::rows) fn split(mut bytes: &[u8]) -> Vec<Blob<'static>> {
    let mut decoder = Decoder::<ToClient>::new(Dialect::Vanilla);
    let mut packets = Vec::new();
    while !bytes.is_empty() {
        // What is no packet is shown whole, so that the case fails on it.
        let size = decoder.boundary(bytes).ok().flatten();
        let (packet, rest) = bytes.split_at(size.unwrap_or(bytes.len()));
        packets.push(packet.to_vec().into());
        bytes = rest;
    }
    packets
}

/// The server's end, after a handshake in which the client listed `channels`.
pub(in crate::registry::rows) fn ready_server(
    channels: &[Channel<'_>],
) -> Result<ServerConnection, Box<dyn Error>> {
    let handshake = Handshake {
        protocol: Handshake::PROTOCOL,
        channels: channels.into(),
    };
    let packet = CustomPayload {
        channel: Handshake::CHANNEL.spelling(),
        data: handshake.to_vec()?.into(),
    };
    let mut server = Connection::server(&Listeners::new(), Some(&MARKER));
    server.announce(&mut Vec::new());
    let _nothing_was_queued = server.receive(&packet, &mut Vec::new())?;
    Ok(server)
}
