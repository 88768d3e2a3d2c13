//! The example server and client, as processes on loopback.

use std::io::{Read, Write};
use std::net::TcpStream;

use bytes::BytesMut;
use mobwire::Encode;
use mobwire::beta::packet::{HandshakeRequest, LoginRequest};
use mobwire::beta::{Decoder, Dialect, PROTOCOL, Serverbound};
use mobwire::osl::MARKER;

use crate::running::{Running, server};

/// Logs in, and gives the ids of what comes until a kick, or a whole second of play.
fn log_in(address: &str, greeting: HandshakeRequest, version: i32, dialect: Dialect) -> Vec<u8> {
    let mut socket = TcpStream::connect(address).unwrap();
    let login = LoginRequest {
        protocol_version: version,
        username: "Ada".into(),
        seed: 0,
        dimension: 0,
    };
    for packet in [Serverbound::from(greeting), login.into()] {
        socket
            .write_all(&packet.to_vec_with(dialect).unwrap())
            .unwrap();
    }
    let (mut decoder, mut input) = (Decoder::clientbound(dialect), BytesMut::new());
    let (mut ids, mut times) = (Vec::new(), 0);
    while times < 4 && ids.last() != Some(&0xff) {
        if let Some(frame) = decoder.split(&mut input).unwrap() {
            times += usize::from(frame.id() == 0x04);
            ids.push(frame.id());
        } else {
            let mut chunk = [0; 4096];
            let size = socket.read(&mut chunk).unwrap();
            assert!(size > 0, "the server hung up after {ids:02x?}");
            input.extend_from_slice(&chunk[..size]);
        }
    }
    ids.dedup();
    ids
}

#[test]
fn the_client_glides_with_the_servers_bunny_and_a_late_joiner_sees_it() {
    let (_server, address) = server();
    let mut carrier = Running::start("client", &[&address, "600"]);
    assert!(
        carrier
            .wait_for("ready: ")
            .contains("example_mod:aerbunny_jump")
    );
    assert!(
        carrier
            .wait_for("entity 1 spawned")
            .contains("example_mod:aerbunny")
    );
    assert_eq!(carrier.wait_for("entity 1 rides "), "2");

    // This one predicts nothing, so the puff is the server's answer to the other's jump key.
    let mut watcher = Running::start("client", &[&address, "600"]);
    watcher.wait_for("entity 1 spawned");
    assert_eq!(watcher.wait_for("entity 1 rides "), "2");
    watcher.wait_for("entity 1 puffs up");
    drop(carrier);
    assert_eq!(watcher.wait_for("entity 1 rides "), "nothing");
}

#[test]
fn the_server_logs_in_as_the_game_does() {
    let (_server, address) = server();
    let burst = [0x02, 0x01, 0x06, 0x04, 0x03, 0x32, 0x0d, 0x04, 0x68, 0x67];
    let terrain = [0x08, 0x33, 0x04];
    let vanilla = || HandshakeRequest {
        username: "Ada".into(),
    };
    assert_eq!(
        log_in(&address, vanilla(), 13, Dialect::Vanilla),
        [0x02, 0xff]
    );
    let ids = log_in(&address, vanilla(), PROTOCOL, Dialect::Vanilla);
    assert_eq!(ids, [&burst[..], &terrain].concat());
    // This client never answers the handshake, so its spawns stay held.
    let ids = log_in(&address, MARKER, PROTOCOL, Dialect::RetroApi);
    assert_eq!(ids, [&burst[..], &[0xfa], &terrain].concat());
}
