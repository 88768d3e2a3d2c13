//! A client for 1.20 and later. It joins a server in offline mode and prints what its mirror sees:
//! every entity, a walker's stance, and what an EnderFall workbench shows.
//!
//! `cargo run --example modern-client [ADDRESS] [PROTOCOL]`
//!
//! Without a protocol it asks the server for one. When the server ends the connection, it lists the
//! entities that are left. It has met flying-squid and the example server, but never the game's own.

#[path = "common/modern.rs"]
mod common;

use std::env;

use mobwire::enderfall::{Replica, read_stack};
use mobwire::modern::entity_data::{FIRST_MOB_INDEX, Value};
use mobwire::modern::item::SavedStack;
use mobwire::modern::*;
use mobwire::sync::Schema;
use mobwire::walker::Walker;
use mobwire::wire::{EntityId, Slot};
use tokio::net::TcpStream;

use common::{DEFAULT_ADDRESS, Result, WALKER_TYPE, WORKBENCH_TYPE, workbench_spec};

type Workbench = Replica<SavedStack<'static>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result {
    let address = env::args().nth(1).unwrap_or(DEFAULT_ADDRESS.into());
    let protocol = Protocol::try_from(match env::args().nth(2) {
        Some(number) => number.parse()?,
        None => ask_protocol(&address).await?,
    })?;
    let mut server = connect(&address, protocol.number(), Intent::LOGIN).await?;
    server
        .send(LoginStart {
            name: "mobwire".into(),
            uuid: Some(Uuid::default()),
        })
        .await?;

    let mut mirror = new_mirror(protocol)?;
    while let Some(received) = server.receive().await? {
        let packet = received.packet();
        match mirror.apply(&packet) {
            Ok(()) => {
                (mirror.events().iter()).try_for_each(|&event| show(event, &mirror, protocol))?
            }
            // The mirror is as it was, and can go on.
            Err(error) => println!("refused a packet: {error}"),
        }
        if let Some(reply) = packet.reply()? {
            server.send(reply).await?;
        } else if packet.kind == Some(Kind::EncryptionRequest) {
            return Err("the server is in online mode".into());
        } else if packet.kind == Some(Kind::Disconnect)
            && let Some(Message::Disconnect(kick)) = packet.message()?
        {
            println!("disconnected: {:?}", kick.reason.plain_text()?);
            break;
        }
    }
    for (id, entity) in mirror.entities() {
        println!(
            "{} ends at {:?}",
            name(id, entity, protocol),
            entity.position
        );
    }
    Ok(())
}

async fn connect(address: &str, protocol: i32, intent: Intent) -> Result<Socket<TcpStream>> {
    let (host, port) = address
        .rsplit_once(':')
        .ok_or("the address is not HOST:PORT")?;
    let mut server = Socket::client(TcpStream::connect(address).await?);
    server.queue(Handshake {
        protocol,
        host: host.into(),
        port: port.parse()?,
        intent,
    })?;
    Ok(server)
}

async fn ask_protocol(address: &str) -> Result<i32> {
    let mut server = connect(address, -1, Intent::STATUS).await?;
    server.send(StatusRequest).await?;
    let received = server
        .receive()
        .await?
        .ok_or("the server gives no status")?;
    let Some(Message::StatusResponse(status)) = received.packet().message()? else {
        return Err("the server gives no status".into());
    };
    let mut status: serde_json::Value = serde_json::from_str(&status.json)?;
    Ok(serde_json::from_value(
        status["version"]["protocol"].take(),
    )?)
}

/// One that also keeps a replica for each workbench in view.
fn new_mirror(protocol: Protocol) -> Result<Mirror<Workbench>> {
    let spec = workbench_spec()?;
    Ok(Mirror::new().with_block_entities(move |block, kept| {
        let (WORKBENCH_TYPE, Some(tag)) = (block.block_entity_type, &block.nbt) else {
            return;
        };
        let replica = kept.get_or_insert_with(|| Replica::new(spec.clone(), protocol));
        let read = |_, bytes: &[u8]| read_stack(bytes, protocol).map(SavedStack::into_owned);
        if let Err(error) = replica.receive_with(tag, read) {
            println!("kept the last snapshot: {error}");
        }
    }))
}

fn show(event: Event, mirror: &Mirror<Workbench>, protocol: Protocol) -> Result {
    match event {
        Event::Reset => println!(
            "in {:?} with protocol {protocol}",
            mirror.dimension().unwrap_or("no world")
        ),
        Event::Removed(id) => println!("entity {id} is gone"),
        Event::BlockEntity(at @ BlockPos { x, y, z }) => {
            if let Some(stack) = mirror.block_entity(at).and_then(|it| it.stack(Slot(0))) {
                println!(
                    "workbench at {x}, {y}, {z} shows {} {}",
                    stack.count, stack.id
                );
            }
        }
        _ => {}
    }
    let Some((id, entity)) = event.entity().and_then(|id| Some((id, mirror.get(id)?))) else {
        return Ok(());
    };
    let name = name(id, entity, protocol);
    match event {
        Event::Spawned(_) => println!("{name} spawns at {:?}", entity.position),
        Event::Moved { to, .. } | Event::Placed { to, .. } => println!("{name} moves to {to:.2?}"),
        Event::Equipment(_) => {
            for held in entity.equipment() {
                println!("{name} has {}", describe(&held.stack, protocol)?);
            }
        }
        Event::Values(_) if entity.entity_type == WALKER_TYPE => {
            let mut walker = Walker::default();
            walker.apply_at(FIRST_MOB_INDEX, &entity.values)?;
            println!(
                "{name} is {:?}",
                walker.stance().ok_or("a walker has no stance")?
            );
        }
        Event::Values(_) => {
            for entry in entity.values.entries() {
                if let Value::ItemStack(stack) = &entry.value {
                    println!("{name} is {}", describe(stack, protocol)?);
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn name(id: EntityId, entity: &Mirrored, protocol: Protocol) -> String {
    let kind = match entity.entity_type {
        WALKER_TYPE => "walker",
        other => protocol.entity_type_name(other).unwrap_or("entity"),
    };
    format!("{kind} {id}")
}

fn describe(stack: &ItemStack<'_>, protocol: Protocol) -> Result<String> {
    let mut text = String::from(protocol.item_name(stack.item()).unwrap_or("a mod's item"));
    if let Some(name) = stack.custom_name() {
        text += &format!(" {:?}", name.plain_text()?);
    }
    for enchantment in stack.enchantments() {
        text += &format!(", level {} of {:?}", enchantment.level, enchantment.key);
    }
    Ok(text)
}
