//! Addresses as people type them: HOST:PORT, a host, or a port on this machine.

use std::net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs};

use super::{Error, Result};

pub(super) const GAME_PORT: u16 = 25565;

/// Never empty.
pub(super) fn resolve(address: &str, default_port: u16) -> Result<Vec<SocketAddr>> {
    let address = address.trim();
    let found = match address.parse() {
        Ok(port) => Ok(vec![(Ipv4Addr::LOCALHOST, port).into()]),
        Err(_) if address.parse::<std::net::Ipv6Addr>().is_ok() || !address.contains(':') => {
            (address, default_port)
                .to_socket_addrs()
                .map(Vec::from_iter)
        }
        Err(_) => address.to_socket_addrs().map(Vec::from_iter),
    };
    match found {
        Ok(addresses) if addresses.is_empty() => {
            Err(Error::usage(format_args!("{address} has no address")))
        }
        found => found.map_err(|error| Error::usage(format_args!("{address}: {error}"))),
    }
}

/// Also gives the address that was bound, whose port the system may have picked.
pub(super) fn listen(address: &str, default_port: u16) -> Result<(TcpListener, SocketAddr)> {
    TcpListener::bind(&*resolve(address, default_port)?)
        .and_then(|listener| listener.local_addr().map(|local| (listener, local)))
        .map_err(|error| Error::usage(format_args!("cannot listen on {address}: {error}")))
}
