//! Writes relayed bytes as a pcap file, in TCP segments made up for them.

use std::fs::File;
use std::io::{self, Write};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::time::Duration;

use etherparse::{PacketBuilder, TcpHeader};
use pcap_parser::{LegacyPcapBlock, Linktype, PcapHeader, ToVec};

use crate::connections::Side;

/// Half the advertised window, so that Wireshark never sees it full.
const MAX_PAYLOAD: usize = 32 << 10;
const HOP_LIMIT: u8 = 64;

/// A pcap file that ends with a whole record, also after a failed write.
pub struct Recorder {
    file: File,
    length: u64,
}

/// The made-up TCP state of one connection.
pub(super) struct RecordedConnection {
    addresses: [SocketAddr; 2],
    next_sequence: [u32; 2],
}

impl Recorder {
    /// Makes a new file that only its owner can read, since players type passwords into the chat.
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create_new(true).open(path)?;
        let mut recorder = Self { file, length: 0 };
        let header = PcapHeader {
            snaplen: u16::MAX.into(),
            network: Linktype::RAW,
            ..PcapHeader::new()
        };
        recorder.append(&header.to_vec_raw().map_err(io::Error::other)?)?;
        Ok(recorder)
    }

    /// Records that the first address connects to the second.
    pub(super) fn connect(
        &mut self,
        connection: &mut RecordedConnection,
        time: Duration,
    ) -> io::Result<()> {
        self.write(connection, Side::First, time, &[], |tcp| {
            (tcp.syn, tcp.ack, tcp.acknowledgment_number) = (true, false, 0);
        })?;
        self.write(connection, Side::Second, time, &[], |tcp| tcp.syn = true)?;
        self.write(connection, Side::First, time, &[], |_| {})
    }

    pub(super) fn send(
        &mut self,
        connection: &mut RecordedConnection,
        from: Side,
        time: Duration,
        bytes: &[u8],
    ) -> io::Result<()> {
        bytes.chunks(MAX_PAYLOAD).try_for_each(|payload| {
            self.write(connection, from, time, payload, |tcp| tcp.psh = true)?;
            self.write(connection, from.other(), time, &[], |_| {})
        })
    }

    pub(super) fn end(
        &mut self,
        connection: &mut RecordedConnection,
        from: Side,
        time: Duration,
    ) -> io::Result<()> {
        self.write(connection, from, time, &[], |tcp| tcp.fin = true)
    }

    pub(super) fn reset(
        &mut self,
        connection: &mut RecordedConnection,
        from: Side,
        time: Duration,
    ) -> io::Result<()> {
        self.write(connection, from, time, &[], |tcp| tcp.rst = true)
    }

    fn append(&mut self, record: &[u8]) -> io::Result<()> {
        // If cutting fails as well, the write's error is the one to tell.
        self.file
            .write_all(record)
            .inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += record.len() as u64;
        Ok(())
    }

    fn write(
        &mut self,
        connection: &mut RecordedConnection,
        from: Side,
        time: Duration,
        payload: &[u8],
        set_flags: impl FnOnce(&mut TcpHeader),
    ) -> io::Result<()> {
        let packet = connection.packet(from, payload, set_flags)?;
        let record = LegacyPcapBlock {
            ts_sec: time.as_secs() as u32,
            ts_usec: time.subsec_micros(),
            caplen: packet.len() as u32,
            origlen: packet.len() as u32,
            data: &packet,
        };
        self.append(&record.to_vec_raw().map_err(io::Error::other)?)
    }
}

impl RecordedConnection {
    /// Connections on the same ports are told apart by their first sequence numbers, so those
    /// follow the clock, as they do in TCP.
    pub(super) fn new(addresses: [SocketAddr; 2], time: Duration) -> Self {
        Self {
            addresses,
            next_sequence: [time.as_micros() as u32; 2],
        }
    }

    fn packet(
        &mut self,
        from: Side,
        payload: &[u8],
        set_flags: impl FnOnce(&mut TcpHeader),
    ) -> io::Result<Vec<u8>> {
        let (from, to) = (from as usize, from.other() as usize);
        let (source, destination) = (self.addresses[from], self.addresses[to]);
        let sequence = self.next_sequence[from];
        let mut tcp = TcpHeader::new(source.port(), destination.port(), sequence, u16::MAX);
        (tcp.ack, tcp.acknowledgment_number) = (true, self.next_sequence[to]);
        set_flags(&mut tcp);
        let length = payload.len() as u32 + u32::from(tcp.syn || tcp.fin);
        self.next_sequence[from] = sequence.wrapping_add(length);

        let ip = match (source.ip(), destination.ip()) {
            (IpAddr::V4(source), IpAddr::V4(destination)) => {
                PacketBuilder::ipv4(source.octets(), destination.octets(), HOP_LIMIT)
            }
            (source, destination) => {
                PacketBuilder::ipv6(ipv6(source).octets(), ipv6(destination).octets(), HOP_LIMIT)
            }
        };
        let mut packet = Vec::new();
        ip.tcp_header(tcp)
            .write(&mut packet, payload)
            .map_err(io::Error::other)?;
        Ok(packet)
    }
}

fn ipv6(address: IpAddr) -> Ipv6Addr {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped(),
        IpAddr::V6(address) => address,
    }
}
