//! One connection: a status request, or a login and then play.

use std::time::Duration;

use mobwire::modern::*;
use mobwire::wire::nbt::{Nbt, compound};
use mobwire::wire::{Direction::Serverbound, EntityId};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{interval, timeout};

use crate::common::Result;
use crate::props;
use crate::world::{SPAWN, Viewer};

type Client = Socket<TcpStream>;

/// Between keep-alives, and the limit on every wait for the client.
const PATIENCE: Duration = Duration::from_secs(15);

/// The runs of frames that may wait for a slow client before the world drops it.
const BACKLOG: usize = 1024;

pub(crate) async fn serve(
    mut client: Client,
    id: EntityId,
    to_world: mpsc::UnboundedSender<Viewer>,
) -> Result {
    let Some(protocol) = timeout(PATIENCE, greet(&mut client)).await?? else {
        return Ok(());
    };
    let mut join = Join::new(id, protocol);
    if !protocol.has(Feature::CONFIGURATION) {
        join.registries = Some(Nbt::build(compound(|_| {}), protocol.into())?);
    }
    client.queue(join)?;
    client.queue(PlayerPosition {
        position: SPAWN.into(),
        ..Default::default()
    })?;
    client.queue(props::chunk(protocol)?)?;

    let (frames, from_world) = mpsc::channel(BACKLOG);
    let connection = *client.connection().follower();
    to_world.send(Viewer {
        id,
        connection,
        frames,
    })?;
    play(client, from_world).await
}

/// Gives the protocol of a client that is now in play, and none for one that has had its answer.
async fn greet(client: &mut Client) -> Result<Option<Protocol>> {
    expect(client, Kind::Handshake).await?;
    let connection = *client.connection().follower();
    match (connection.state(Serverbound), connection.protocol()) {
        (State::Status, own) => answer_status(client, own.unwrap_or(Protocol::LATEST)).await?,
        (_, Some(protocol)) => return log_in(client, protocol).await.map(|()| Some(protocol)),
        (_, None) => {
            expect(client, Kind::LoginStart).await?;
            let text = format!("Use Minecraft 1.20 to {}", Protocol::LATEST.game_version());
            let reason = Component::text(text).build()?;
            client.send(Disconnect { reason }).await?;
        }
    }
    Ok(None)
}

async fn answer_status(client: &mut Client, protocol: Protocol) -> Result {
    let status = serde_json::json!({
        "version": { "name": protocol.game_version(), "protocol": protocol.number() },
        "description": { "text": "mobwire's example" },
    });
    while let Some(received) = client.receive().await? {
        if let Some(pong) = received.packet().reply()? {
            return Ok(client.send(pong).await?);
        }
        client
            .send(StatusResponse {
                json: status.to_string().into(),
            })
            .await?;
    }
    Ok(())
}

async fn log_in(client: &mut Client, protocol: Protocol) -> Result {
    let start = expect(client, Kind::LoginStart).await?;
    let Some(Message::LoginStart(LoginStart { name, uuid })) = start.packet().message()? else {
        return Err("no login_start".into());
    };
    println!("{name:?} logs in with protocol {protocol}");
    client.queue(SetCompression { threshold: 256 })?;
    client
        .send(LoginSuccess::new(uuid.unwrap_or_default(), name))
        .await?;

    if protocol.has(Feature::CONFIGURATION) {
        expect(client, Kind::LoginAcknowledged).await?;
        if let Some(enchantments) = props::enchantments(protocol) {
            client.queue(enchantments)?;
        }
        client.send(FinishConfiguration).await?;
        expect(client, Kind::FinishConfiguration).await?;
    }
    Ok(())
}

async fn play(mut client: Client, mut from_world: mpsc::Receiver<bytes::Bytes>) -> Result {
    let (mut keep_alives, mut has_answered) = (interval(PATIENCE), true);
    loop {
        tokio::select! {
            frames = from_world.recv() => client.queue(frames.ok_or("the client reads too slowly")?)?,
            received = client.receive() => match received? {
                Some(received) => has_answered |= received.packet().kind == Some(Kind::KeepAlive),
                None => return Ok(()),
            },
            _ = keep_alives.tick() => match std::mem::take(&mut has_answered) {
                true => client.queue(KeepAlive { id: 1 })?,
                false => return Err("no answer to a keep-alive".into()),
            },
        }
        timeout(PATIENCE, client.flush()).await??;
    }
}

/// Passes over the packets before it, such as the client's options.
async fn expect(client: &mut Client, kind: Kind) -> Result<OwnedPacket> {
    while let Some(received) = client.receive().await? {
        if received.packet().kind == Some(kind) {
            return Ok(received);
        }
    }
    Err(format!("the client left before its {kind}").into())
}
