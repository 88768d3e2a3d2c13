//! The way to a server, through which every connection is made.

use std::io;
use std::net::{SocketAddr, TcpStream};
use std::thread;
use std::time::Duration;

/// A server that has accepted a connection.
pub struct Door {
    /// As the user gave it. A modern proxy may choose a server by it.
    pub(super) host: String,
    pub(super) address: SocketAddr,
    pub(super) timeout: Duration,
    /// Between connections.
    pause: Duration,
    /// The connection that showed the server to be there, until a visit takes it.
    first: Option<TcpStream>,
}

impl Door {
    /// Takes the first of `addresses`, which are those of `host`, that accepts a connection.
    pub fn reach(
        host: &str,
        addresses: &[SocketAddr],
        timeout: Duration,
        pause: Duration,
    ) -> io::Result<Self> {
        let mut outcome = Err(io::ErrorKind::AddrNotAvailable.into());
        for &address in addresses {
            outcome = outcome.or_else(|_: io::Error| {
                let first = Some(TcpStream::connect_timeout(&address, timeout)?);
                Ok(Self {
                    host: host.into(),
                    address,
                    timeout,
                    pause,
                    first,
                })
            });
        }
        outcome
    }

    pub(super) fn open(&mut self) -> io::Result<TcpStream> {
        self.first.take().map(Ok).unwrap_or_else(|| {
            thread::sleep(self.pause);
            TcpStream::connect_timeout(&self.address, self.timeout)
        })
    }
}
