//! Addresses as people type them: HOST:PORT, a host, or a port on this machine.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, ToSocketAddrs};

use super::{Error, Result};

pub(super) const GAME_PORT: u16 = 25565;

/// Never empty.
pub(super) fn resolve(address: &str, default_port: u16) -> Result<Vec<SocketAddr>> {
    let address = address.trim();
    refuse_numbers(address)?;
    let found = match address.parse() {
        Ok(port) => Ok(vec![(Ipv4Addr::LOCALHOST, port).into()]),
        Err(_) if address.parse::<Ipv6Addr>().is_ok() || !address.contains(':') => {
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

/// The host of an address that resolves.
pub(super) fn host(address: &str) -> &str {
    let address = address.trim();
    match address.rsplit_once(':') {
        _ if address.parse::<u16>().is_ok() => "localhost",
        Some((host, _)) if address.parse::<Ipv6Addr>().is_err() => host.trim_matches(['[', ']']),
        _ => address,
    }
}

/// Also gives the address that was bound, whose port the system may have picked.
pub(super) fn listen(address: &str, default_port: u16) -> Result<(TcpListener, SocketAddr)> {
    TcpListener::bind(&*resolve(address, default_port)?)
        .and_then(|listener| listener.local_addr().map(|local| (listener, local)))
        .map_err(|error| Error::usage(format_args!("cannot listen on {address}: {error}")))
}

/// The system's resolver takes `255650`, `0x7f` and `10.1` for IP addresses that nobody meant.
fn refuse_numbers(address: &str) -> Result {
    let host = address.split_once(':').map_or(address, |(host, _)| host);
    let last = host
        .trim_end_matches('.')
        .rsplit('.')
        .next()
        .unwrap_or_default();
    let is_number =
        last.bytes().all(|byte| byte.is_ascii_digit()) || last.to_lowercase().starts_with("0x");
    let is_meant = address.parse::<u16>().is_ok()
        || host.parse::<Ipv4Addr>().is_ok()
        || address.parse::<Ipv6Addr>().is_ok();
    match is_number && !is_meant {
        true => Err(Error::usage(format_args!(
            "{address:?} is not a port (0 to 65535), a host or an IP address"
        ))),
        false => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_host_has_no_port() {
        let hosts = ["25565", "mc.example", " mc.example:1", "::1", "[::1]:1"].map(super::host);
        assert_eq!(
            hosts,
            ["localhost", "mc.example", "mc.example", "::1", "::1"]
        );
    }

    #[test]
    fn a_number_is_a_port_or_nothing() {
        for typo in [
            "255650",
            "65536",
            "0x7f000001",
            "10.1",
            "25565.",
            "255650:25565",
            "010.0.0.1",
            "",
        ] {
            assert!(super::refuse_numbers(typo).is_err(), "{typo}");
        }
        for address in [
            "25565",
            "127.0.0.1",
            "127.0.0.1:1",
            "localhost",
            "mc1.example:1",
            "::1",
            "2001:db8::1",
            "[::1]:1",
        ] {
            assert!(super::refuse_numbers(address).is_ok(), "{address}");
        }
    }
}
