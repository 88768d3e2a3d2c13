//! Finds out what a server speaks.

use std::time::{Duration, Instant};

use mobwire::modern::{Handshake, Intent, Message, Packet, Protocol, StatusRequest};

use super::link::Link;
use crate::check::Door;
use crate::error::{Error, Result};
use crate::runner::verdict::excerpt;

/// What a client gives that does not know the server's protocol.
const ANY: i32 = -1;

/// With a host of this length, and [`ANY`], the handshake has 127 bytes.
const HOST_BYTES: usize = 117;

/// The length 127, in two bytes where one would do. With the handshake's id after it, a Beta server
/// reads a `disconnect` with no reason. So it lets go at once, and meets no unknown packet.
const LENGTH_OR_GOODBYE: [u8; 2] = [0xff, 0x00];

/// How long a Beta server is given to let go, before the rest of the ping is sent.
const FAREWELL: Duration = Duration::from_millis(250);

/// The protocol that the server's status names, or none if it gives no status, as a Beta server does
/// not. It is an error if a status names no protocol that can be checked.
pub fn ask_protocol(door: &mut Door) -> Result<Option<Protocol>> {
    let Some(json) = fetch(door) else {
        return Ok(None);
    };
    let status = serde_json::from_str::<serde_json::Value>(&json).unwrap_or_default();
    let version = &status["version"];
    let said = match version["protocol"]
        .as_i64()
        .and_then(|it| i32::try_from(it).ok())
    {
        // It repeats whatever it is given.
        Some(ANY) => return Ok(Some(Protocol::LATEST)),
        Some(number) => match Protocol::try_from(number) {
            Ok(protocol) => return Ok(Some(protocol)),
            Err(_) => format!(
                "the unknown protocol {number} ({})",
                excerpt(&version["name"].to_string())
            ),
        },
        None => format!("no protocol ({})", excerpt(&json)),
    };
    let (first, last) = (Protocol::ALL[0], Protocol::LATEST);
    Err(Error::usage(format_args!(
        "nothing can be checked: the server's status names {said}; if it takes one from {first} to {last}, give that with --protocol"
    )))
}

fn fetch(door: &mut Door) -> Option<String> {
    let mut link = Link::new(door.open().ok()?, door.timeout).ok()?;
    // Proxies read a host up to its first NUL, since Forge puts its marker there.
    let mut host = String::from(&door.host[..door.host.floor_char_boundary(HOST_BYTES)]);
    host += &"\0".repeat(HOST_BYTES - host.len());
    let port = door.address.port();
    link.queue(Handshake {
        protocol: ANY,
        host: host.into(),
        port,
        intent: Intent::STATUS,
    });
    link.out.splice(..1, LENGTH_OR_GOODBYE);
    link.queue(StatusRequest);
    let rest = link.out.split_off(LENGTH_OR_GOODBYE.len() + 1);
    let early = link.next(Instant::now() + FAREWELL, read);
    link.out = rest;
    early.or_else(|| link.next(Instant::now() + door.timeout, read))?
}

fn read(packet: &Packet<'_>, _offset: usize) -> Option<String> {
    match packet.message() {
        Ok(Some(Message::StatusResponse(status))) => Some(status.json.into_owned()),
        _ => None,
    }
}
