//! A small server for 1.20 and later, in offline mode. Players on any mix of protocols share one
//! world, with a modded mob that walks a circle, an enchanted sword and an EnderFall workbench.
//!
//! `cargo run --example modern-server [ADDRESS]`
//!
//! Its first line names the address that it has bound, so port 0 works.
//!
//! The game's own client was never tried, and would not get in: `docs/guide-publisher.md` lists what
//! more it needs.

#[path = "../common/modern.rs"]
mod common;
mod player;
mod props;
mod world;

use std::env;

use mobwire::modern::Socket;
use mobwire::wire::EntityId;
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use common::{DEFAULT_ADDRESS, Result};
use world::{FIRST_PLAYER, Viewer};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result {
    let address = env::args().nth(1).unwrap_or(DEFAULT_ADDRESS.into());
    let listener = TcpListener::bind(address).await?;
    println!("listening on {}", listener.local_addr()?);

    let (to_world, arrivals) = mpsc::unbounded_channel();
    tokio::try_join!(world::run(arrivals), accept(listener, to_world))?;
    Ok(())
}

/// Gives each connection a task, whose errors end only that connection.
async fn accept(listener: TcpListener, to_world: mpsc::UnboundedSender<Viewer>) -> Result {
    for id in (FIRST_PLAYER..).map(EntityId) {
        let (stream, peer) = listener.accept().await?;
        let to_world = to_world.clone();
        tokio::spawn(async move {
            let _ = stream.set_nodelay(true);
            if let Err(error) = player::serve(Socket::server(stream), id, to_world).await {
                println!("{peer}: {error}");
            }
        });
    }
    Ok(())
}
