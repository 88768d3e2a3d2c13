//! The modern example server and client, as processes on loopback.

use mobwire::modern::*;
use tokio::net::TcpStream;

use crate::running::{Running, modern_server};

#[test]
fn clients_on_every_protocol_share_the_servers_world() {
    let (_server, address) = modern_server();
    let start =
        |protocol: &Protocol| Running::start("modern-client", &[&address, &protocol.to_string()]);
    let mut clients = Vec::from_iter(Protocol::ALL.iter().map(start));
    for (client, protocol) in clients.iter_mut().zip(Protocol::ALL) {
        assert_eq!(client.wait_for("with protocol "), protocol.to_string());
        assert_eq!(
            client.wait_for("workbench at "),
            "10, 64, 3 shows 3 minecraft:iron_ingot"
        );
        let sword = client.wait_for("walker 1 has ");
        assert!(
            sword.starts_with(r#"diamond_sword "Nightfall", level 5 of "#),
            "{sword}"
        );
        assert_eq!(client.wait_for("item 2 spawns at "), "[6.5, 64.0, 8.5]");
        assert_eq!(client.wait_for("item 2 is "), sword);

        let steps = [(); 3].map(|()| client.wait_for("walker 1 moves to "));
        assert_ne!(steps[1], steps[2]);
        for step in steps {
            let [x, y, z]: [f64; 3] = serde_json::from_str(&step).unwrap();
            assert!(
                ((x - 8.0).hypot(z - 8.0) - 4.0).abs() < 0.01 && y == 64.0,
                "{step}"
            );
        }
        client.wait_for("walker 1 is Crawling");
    }
}

#[test]
fn the_client_asks_the_server_for_its_protocol() {
    let (_server, address) = modern_server();
    let mut client = Running::start("modern-client", &[&address]);
    assert_eq!(
        client.wait_for("with protocol "),
        Protocol::LATEST.to_string()
    );
}

#[tokio::test]
async fn the_server_turns_another_protocol_away() -> Result<(), Box<dyn std::error::Error>> {
    let (_server, address) = modern_server();
    let mut server = Socket::client(TcpStream::connect(address).await?);
    server.queue(Handshake {
        protocol: 47,
        host: "localhost".into(),
        port: 0,
        intent: Intent::LOGIN,
    })?;
    server.send((0, &b"\x03Ada"[..])).await?;
    let received = server.receive().await?.unwrap();
    let Some(Message::Disconnect(kick)) = received.packet().message()? else {
        panic!("{received:?}");
    };
    assert!(
        kick.reason
            .plain_text()?
            .starts_with("Use Minecraft 1.20 to")
    );
    Ok(())
}
