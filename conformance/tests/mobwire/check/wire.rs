//! Bytes for the peers under test, put together without the library's encoders.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

pub(super) fn hex(digits: &str) -> Vec<u8> {
    hex::decode(digits.replace(' ', "")).unwrap()
}

pub(super) fn text(text: &str) -> Vec<u8> {
    let units: Vec<_> = text.encode_utf16().collect();
    let count = [units.len() as u16].into_iter();
    count.chain(units).flat_map(u16::to_be_bytes).collect()
}

pub(super) fn with_text(id: u8, words: &str) -> Vec<u8> {
    [vec![id], text(words)].concat()
}

pub(super) fn payload(channel: &str, data: &[u8]) -> Vec<u8> {
    let size = (data.len() as u16).to_be_bytes();
    [&with_text(0xfa, channel)[..], &size, data].concat()
}

pub(super) fn short_string(text: &str) -> Vec<u8> {
    [&[text.len() as u8], text.as_bytes()].concat()
}

pub(super) fn handshake(channels: &[&str]) -> Vec<u8> {
    let mut data = vec![1, 0, 0, 0, channels.len() as u8];
    data.extend(channels.iter().flat_map(|channel| short_string(channel)));
    payload("osl|handshake", &data)
}

pub(super) fn position(coordinates: [f64; 4]) -> Vec<u8> {
    let coordinates = coordinates.into_iter().flat_map(f64::to_be_bytes);
    [0x0d]
        .into_iter()
        .chain(coordinates)
        .chain([0; 9])
        .collect()
}

/// Why a peer stops.
pub(super) struct Quit;

pub(super) struct Socket {
    stream: TcpStream,
    pub input: Vec<u8>,
}

impl Socket {
    pub(super) fn new(stream: TcpStream) -> Self {
        stream.set_nodelay(true).unwrap();
        let tick = Duration::from_millis(20);
        stream.set_read_timeout(Some(tick)).unwrap();
        let input = Vec::new();
        Self { stream, input }
    }

    /// Adds to `input` what comes within a tick.
    pub(super) fn read(&mut self) -> Result<(), Quit> {
        let mut buffer = [0; 1 << 16];
        match self.stream.read(&mut buffer).map_err(|error| error.kind()) {
            Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
            Ok(0) | Err(_) => return Err(Quit),
            Ok(size) => self.input.extend(&buffer[..size]),
        }
        Ok(())
    }

    pub(super) fn send(&mut self, bytes: &[u8]) -> Result<(), Quit> {
        self.stream.write_all(bytes).map_err(|_| Quit)
    }

    pub(super) fn kick<T>(&mut self, reason: &str) -> Result<T, Quit> {
        self.send(&with_text(0xff, reason))?;
        Err(Quit)
    }

    /// Says nothing more, until the other end leaves.
    pub(super) fn hang<T>(&mut self) -> Result<T, Quit> {
        loop {
            self.read()?;
        }
    }
}
