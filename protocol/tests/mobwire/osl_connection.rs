//! Both ends of an OSL connection, joined in memory.

use mobwire::aerbunny::Jump;
use mobwire::beta::packet::CustomPayload;
use mobwire::beta::{Clientbound, Decoder, Dialect, Flow, ToClient};
use mobwire::osl::{
    Channel, Connection, ConnectionError, Handshake, Limits, Listeners, MARKER, MAX_PAYLOAD,
    Message, Packet250, Phase, Received, Sent, ServerConnection,
};
use mobwire::{Decode, Encode, Layout};

use crate::support::{below, corruptions, for_seeds, one_in};

#[derive(Debug, PartialEq, Layout)]
struct Count(u32);

impl<F: Flow> Message<F> for Count {
    const CHANNEL: Channel<'static> = Channel::new("test:count");
}

const UNHEARD: Channel<'static> = Channel::new("test:unheard");

/// Takes the packets out of `bytes`.
fn packets(bytes: &mut Vec<u8>) -> Vec<CustomPayload<'static>> {
    let (mut decoder, mut input) = (Decoder::clientbound(Dialect::Vanilla), &bytes[..]);
    let mut packets = Vec::new();
    while let Some(Clientbound::CustomPayload(packet)) = decoder.decode(&mut input).unwrap() {
        packets.push(CustomPayload {
            channel: packet.channel.into_owned(),
            data: packet.data.into_owned(),
        });
    }
    assert!(input.is_empty());
    bytes.clear();
    packets
}

fn handshake(channels: &[Channel<'_>]) -> CustomPayload<'static> {
    let channels = channels.into();
    CustomPayload {
        channel: Handshake::CHANNEL.spelling(),
        data: Handshake {
            protocol: 1,
            channels,
        }
        .to_vec()
        .unwrap()
        .into(),
    }
}

fn waiting_server() -> ServerConnection {
    let mut server = Connection::server(&Listeners::new(), Some(&MARKER));
    server.announce(&mut Vec::new());
    server
}

/// The server's end, once a client has listed `channels`.
pub(crate) fn ready_server(channels: &[Channel<'_>]) -> ServerConnection {
    let mut server = waiting_server();
    let received = server.receive(&handshake(channels), &mut Vec::new());
    assert!(matches!(received, Ok(Received::Ready { .. })));
    server
}

fn names(count: usize) -> Vec<Channel<'static>> {
    (0..count).map(|n| format!("test:{n}").into()).collect()
}

struct End<F> {
    connection: Connection<F>,
    out: Vec<u8>,
    sent: u32,
    heard: Vec<u32>,
    /// Sends to a channel without a listener that have not been reported yet.
    doomed: usize,
}

impl<F: Flow> End<F> {
    fn new(connect: impl FnOnce(&Listeners<F>) -> Connection<F>) -> Self {
        Self {
            connection: connect(&Listeners::new().with::<Count>().unwrap()),
            out: Vec::new(),
            sent: 0,
            heard: Vec::new(),
            doomed: 0,
        }
    }

    fn send(&mut self, is_doomed: bool) {
        if !is_doomed {
            self.connection
                .send(&Count(self.sent), &mut self.out)
                .unwrap();
            self.sent += 1;
            return;
        }
        match self.connection.send_on(&UNHEARD, &Count(0), &mut self.out) {
            Ok(Sent::Queued) => self.doomed += 1,
            other => assert_eq!(other, Err(ConnectionError::NotListening(UNHEARD))),
        }
    }

    fn read(&mut self, bytes: &mut Vec<u8>) {
        for packet in packets(bytes) {
            match self.connection.receive(&packet, &mut self.out).unwrap() {
                Received::Ready { undeliverable } => self.doomed -= undeliverable.len(),
                Received::Message => {
                    let count = <Count as Message<F>>::from_packet(&packet).unwrap();
                    self.heard.push(count.unwrap().0);
                }
                Received::Unheard => panic!("{packet:?} was sent to nobody"),
            }
        }
    }
}

#[test]
fn every_send_arrives_once_and_in_order_or_is_reported() {
    for_seeds(200, |random| {
        let mut server = End::new(|listeners| Connection::server(listeners, Some(&MARKER)));
        let mut client = End::new(Connection::client);
        for _ in 0..40 {
            match below(random, 9) {
                0 => server.connection.announce(&mut server.out),
                1 => server.read(&mut client.out),
                2 => client.read(&mut server.out),
                3..6 => server.send(one_in(random, 4)),
                _ => client.send(one_in(random, 4)),
            }
        }
        server.connection.announce(&mut server.out);
        client.read(&mut server.out);
        server.read(&mut client.out);
        client.read(&mut server.out);
        assert_eq!(client.heard, Vec::from_iter(0..server.sent));
        assert_eq!(server.heard, Vec::from_iter(0..client.sent));
        assert_eq!((server.doomed, client.doomed), (0, 0));
    });
}

#[test]
fn a_corrupt_handshake_changes_nothing_or_everything() {
    let before = ready_server(&names(1));
    let bytes = handshake(&names(4)[1..]).to_vec_with(Packet250).unwrap();
    let (mut taken, mut refused) = (0, 0);
    for bytes in corruptions(&bytes) {
        let Ok(packet) = CustomPayload::decode_with(&bytes, Packet250) else {
            continue;
        };
        let mut server = before.clone();
        let mut expected = names(1);
        if let Ok(Received::Ready { .. }) = server.receive(&packet, &mut Vec::new()) {
            let listed = Handshake::decode(&packet.data).unwrap().channels;
            expected = listed.iter().map(Channel::into_owned).collect();
            expected.sort();
            expected.dedup();
            taken += 1;
        } else {
            refused += 1;
        }
        assert!(server.peer_channels().eq(&expected));
    }
    assert!(taken > 0 && refused > 0);
}

#[test]
fn the_queue_takes_one_mebibyte_and_no_more() {
    let (mut server, mut out) = (waiting_server(), Vec::new());
    // The id, two lengths and the name's 24 bytes.
    let data = [0; (1 << 14) - 29];
    for _ in 0..64 {
        assert_eq!(
            server.send_bytes(&UNHEARD, &data, &mut out),
            Ok(Sent::Queued)
        );
    }
    let refusal = server.send_bytes(&UNHEARD, &[0], &mut out);
    assert_eq!(refusal, Err(ConnectionError::QueueFull { limit: 1 << 20 }));
    assert!(out.is_empty());
    let _ = server.receive(&handshake(&[UNHEARD]), &mut out).unwrap();
    assert_eq!(out.len(), Limits::default().queued_bytes);
}

#[test]
fn a_peer_may_list_1024_channels_and_no_more() {
    assert_eq!(ready_server(&names(1024)).peer_channels().count(), 1024);
    let mut server = waiting_server();
    let error = server.receive(&handshake(&names(1025)), &mut Vec::new());
    assert_eq!(
        error.unwrap_err().to_string(),
        "handshake.channels at byte 1: 1025 channels, limit 1024"
    );
    assert_eq!(server.phase(), Phase::Waiting);
}

#[test]
fn own_listeners_stop_where_the_handshake_would_not_fit() {
    // The head and the handshake's own name take 19 bytes, and each of these 257.
    let long = |n: usize| Channel::from(format!("{n:0127}:{n:0127}"));
    let fitting = (MAX_PAYLOAD - 19) / 257;
    let listeners = (0..fitting)
        .map(long)
        .try_fold(Listeners::<ToClient>::new(), Listeners::with_channel);
    let (listeners, mut out) = (listeners.unwrap(), Vec::new());
    let _ = Connection::client(&listeners)
        .receive(&handshake(&[]), &mut out)
        .unwrap();
    assert_eq!(packets(&mut out)[0].data.len(), 19 + fitting * 257);
    assert!(listeners.with_channel(long(fitting)).is_err());
}

#[test]
fn sending_and_receiving_allocate_nothing_once_ready() {
    let mut client = Connection::client(&Listeners::new().with::<Count>().unwrap());
    let mut out = Vec::with_capacity(4096);
    let _ = client
        .receive(&handshake(&[Jump::CHANNEL]), &mut out)
        .unwrap();
    let bytes = [
        &[0xfa, 0, 10][..],
        b"\0t\0e\0s\0t\0|\0c\0o\0u\0n\0t",
        &[0, 4, 0, 0, 0, 9],
    ]
    .concat();
    let mut exchange = || {
        assert_eq!(
            client.send(&Jump { jumping: true }, &mut out),
            Ok(Sent::Written)
        );
        let packet = CustomPayload::decode_with(&bytes, Packet250).unwrap();
        assert_eq!(client.receive(&packet, &mut out), Ok(Received::Message));
        assert_eq!(
            <Count as Message<ToClient>>::from_packet(&packet),
            Ok(Some(Count(9)))
        );
    };
    exchange();
    assert_eq!(allocation_counter::measure(exchange).count_total, 0);
}
