//! A client, a proxy and a server, joined in memory.

use futures::StreamExt;
use mobwire::modern::*;
use mobwire::wire::EntityId;
use tokio::io::{DuplexStream, duplex};

const PLAYER: EntityId = EntityId(1);
const MOB: EntityId = EntityId(7);

async fn expect(socket: &mut Socket<DuplexStream>, kind: Kind) -> OwnedPacket {
    let packet = socket.receive().await.unwrap().unwrap();
    assert_eq!(packet.packet().kind, Some(kind));
    packet
}

async fn serve(mut socket: Socket<DuplexStream>, secret: Option<[u8; 16]>) -> std::io::Result<()> {
    expect(&mut socket, Kind::Handshake).await;
    let protocol = socket.connection().follower().protocol().unwrap();
    let start = expect(&mut socket, Kind::LoginStart).await;
    let Some(Message::LoginStart(LoginStart { name, .. })) = start.packet().message()? else {
        unreachable!("it is of that kind");
    };
    if let Some(secret) = secret {
        let (public_key, challenge) = Default::default();
        let request = EncryptionRequest {
            server_id: "".into(),
            public_key,
            challenge,
            authenticate: true,
        };
        socket.send(request).await?;
        expect(&mut socket, Kind::EncryptionResponse).await;
        socket.connection_mut().set_secret(secret);
    }
    let (uuid, session_id, properties) = Default::default();
    socket.queue(SetCompression { threshold: 32 })?;
    socket.queue(LoginSuccess {
        uuid,
        name,
        properties,
        strict_errors: true,
        session_id,
    })?;
    socket.flush().await?;
    expect(&mut socket, Kind::LoginAcknowledged).await;
    socket.send(FinishConfiguration).await?;
    expect(&mut socket, Kind::FinishConfiguration).await;

    let mut world = Publisher::new(&[protocol]);
    world
        .add_viewer(PLAYER, socket.connection().follower(), [0.0; 3], 10)
        .unwrap();
    world
        .spawn(MOB, uuid, &EntityType::new(|_| Some(5)), [1.5; 3])
        .unwrap();
    let (mut reader, mut writer) = socket.split();
    writer.queue(Join::new(PLAYER, protocol))?;
    world.tick(|_, frames| writer.queue(frames).unwrap());
    let raw_id = protocol.packet_id(
        State::Play,
        mobwire::wire::Direction::Clientbound,
        "keep_alive",
    );
    writer
        .send((raw_id.unwrap(), &9_i64.to_be_bytes()[..]))
        .await?;
    let echo = reader.receive().await?.unwrap();
    assert_eq!(echo.packet().message()?, Some(KeepAlive { id: 9 }.into()));
    Ok(())
}

async fn play(
    mut socket: Socket<DuplexStream>,
    protocol: i32,
    secret: [u8; 16],
) -> std::io::Result<Mirror> {
    socket.queue(Handshake {
        protocol,
        host: "localhost".into(),
        port: 25565,
        intent: Intent::LOGIN,
    })?;
    socket
        .send(LoginStart {
            name: "Ada".into(),
            uuid: Some(Uuid::default()),
        })
        .await?;
    let mut mirror = Mirror::new();
    while let Some(received) = socket.receive().await? {
        let packet = received.packet();
        mirror.apply(&packet).unwrap();
        if let Some(Message::EncryptionRequest(request)) = packet.message()? {
            let response = EncryptionResponse {
                secret: Default::default(),
                challenge: request.challenge,
            };
            socket.send(response).await?;
            socket.connection_mut().set_secret(secret);
        } else if let Some(reply) = packet.reply()? {
            socket.send(reply).await?;
        }
    }
    Ok(mirror)
}

#[tokio::test]
async fn a_client_that_sends_each_reply_gets_into_play_over_encryption() {
    for protocol in 764..=777 {
        let ((near, far), secret) = (duplex(64), [3; 16]);
        let server = tokio::spawn(serve(Socket::server(far), Some(secret)));
        let mirror = tokio::spawn(play(Socket::client(near), protocol, secret)).await;
        server.await.unwrap().unwrap();
        assert_eq!(
            mirror.unwrap().unwrap().get(MOB).unwrap().position,
            [1.5; 3]
        );
    }
}

#[tokio::test]
async fn a_proxy_forwards_one_socket_to_another() {
    let ((client, front), (back, server)) = (duplex(64), duplex(64));
    let (from_client, to_client) = Socket::server(front).split();
    let (from_server, to_server) = Socket::client(back).split();
    tokio::spawn(from_client.forward(to_server));
    tokio::spawn(from_server.forward(to_client));
    let server = tokio::spawn(serve(Socket::server(server), None));
    let mirror = play(Socket::client(client), 767, [0; 16]).await.unwrap();
    server.await.unwrap().unwrap();
    assert_eq!(mirror.get(MOB).unwrap().position, [1.5; 3]);
}

#[test]
fn each_packet_that_waits_for_an_answer_gets_it() {
    use mobwire::wire::Direction::{Clientbound, Serverbound};

    let cookie = b"\x03a:b";
    let pack = [&[7; 16][..], b"\x01u\0\x01\0"].concat();
    let teleport = [&[5][..], &[0x40; 24], &[0; 24], &[0x41; 8], &[0; 4]].concat();
    let accepted = [&[5][..], &[0x40; 24], &[0x41; 8]].concat();
    let declined = [&[7; 16][..], &[1]].concat();
    let exchanges: [(_, _, &[u8], _, &[u8]); 8] = [
        (
            State::Login,
            "custom_query",
            b"\x05\x03a:bdata",
            "custom_query_answer",
            &[5, 0],
        ),
        (
            State::Login,
            "cookie_request",
            cookie,
            "cookie_response",
            b"\x03a:b\0",
        ),
        (
            State::Configuration,
            "select_known_packs",
            b"\x01\x01a\x01b\x01c",
            "select_known_packs",
            &[0],
        ),
        (
            State::Configuration,
            "resource_pack_push",
            &pack,
            "resource_pack",
            &declined,
        ),
        (
            State::Configuration,
            "ping",
            &[0, 0, 0, 9],
            "pong",
            &[0, 0, 0, 9],
        ),
        (
            State::Play,
            "start_configuration",
            &[],
            "configuration_acknowledged",
            &[],
        ),
        (
            State::Play,
            "chunk_batch_finished",
            &[9],
            "chunk_batch_received",
            &[0x42, 0x80, 0, 0],
        ),
        (
            State::Play,
            "player_position",
            &teleport,
            "accept_teleportation",
            &accepted,
        ),
    ];
    let protocol = Protocol::V777;
    for (state, name, body, answer_name, answer) in exchanges {
        let follower = Follower::resume(protocol, state, None);
        let id = protocol.packet_id(state, Clientbound, name).unwrap();
        let reply = { follower }.follow(Clientbound, id, body).unwrap().reply();
        let mut sent = Vec::new();
        (Connection::from(follower).encode(Serverbound, &reply.unwrap().unwrap(), &mut sent))
            .unwrap();
        let answer_id = protocol.packet_id(state, Serverbound, answer_name).unwrap();
        assert_eq!(sent[1..], [&[answer_id as u8], answer].concat(), "{name}");
    }
}
