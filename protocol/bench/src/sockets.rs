//! The tokio codecs over a loopback socket, with both ends on one thread.

use std::fmt::Debug;

use futures_util::{SinkExt, StreamExt};
use mobwire::Decode;
use mobwire::beta::{self, Dialect};
use mobwire::modern::{self, Connection, EntityData, Follower, Message};
use mobwire::wire::Direction;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::codec::{Decoder, Encoder, Framed};

use crate::beta::{decode_all, fields, shuffled};
use crate::entity_data::{PROTOCOL, live_mix};
use crate::race::Table;

pub fn run(table: &Table) {
    let stream = shuffled();
    let codecs = (
        beta::Codec::server(Dialect::Vanilla),
        beta::Codec::client(Dialect::Vanilla),
    );
    time(table, "Beta", codecs, &decode_all(&stream), |frame| {
        fields(&frame.packet())
    });

    let bodies = live_mix();
    let updates = bodies
        .iter()
        .map(|body| Message::EntityData(EntityData::decode_with(body, PROTOCOL).unwrap()));
    let end = |incoming| {
        modern::Codec::new(
            Connection::from(Follower::resume(PROTOCOL, modern::State::Play, Some(256))),
            incoming,
        )
    };
    let codecs = (end(Direction::Serverbound), end(Direction::Clientbound));
    time(
        table,
        "modern",
        codecs,
        &updates.collect::<Vec<_>>(),
        |packet| packet.packet().message().unwrap().is_some().into(),
    );
}

fn time<P: Clone, S: Encoder<P, Error: Debug>, C: Decoder<Error: Debug>>(
    table: &Table,
    name: &str,
    (server, client): (S, C),
    packets: &[P],
    read: impl Fn(C::Item) -> u64,
) {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()
        .unwrap();
    let (mut server, mut client) = runtime.block_on(async {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let connected = TcpStream::connect(listener.local_addr().unwrap())
            .await
            .unwrap();
        let (accepted, _) = listener.accept().await.unwrap();
        accepted.set_nodelay(true).unwrap();
        (
            Framed::new(accepted, server),
            Framed::new(connected, client),
        )
    });
    table.alone(
        &format!("Tokio codec, packet written, sent and read: {name}"),
        packets.len(),
        &mut || {
            let send = async {
                for packet in packets {
                    server.feed(packet.clone()).await.unwrap();
                }
                server.flush().await.unwrap();
            };
            let receive = async {
                let mut total = 0_u64;
                for _ in packets {
                    total = total.wrapping_add(read(client.next().await.unwrap().unwrap()));
                }
                total
            };
            runtime.block_on(async { tokio::join!(send, receive).1 })
        },
    );
}
