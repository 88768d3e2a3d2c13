//! TCP traffic that tests can rearrange, and write in each form that capture tools save.
//!
//! It shares no code with the inspector's capture reader or the proxy's recorder.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

pub(super) const FIN: u8 = 0x01;
pub(super) const SYN: u8 = 0x02;
pub(super) const ACK: u8 = 0x10;

#[derive(Clone)]
pub(crate) struct Segment {
    /// The client's, then the server's.
    pub ports: [u16; 2],
    pub to_client: bool,
    pub sequence: u32,
    pub acknowledged: u32,
    pub flags: u8,
    pub payload: Vec<u8>,
}

/// The segments of a reference capture: little-endian pcap, Ethernet, IPv4, one connection.
pub(crate) fn segments(pcap: &[u8]) -> Vec<Segment> {
    let mut rest = &pcap[24..];
    let mut segments = Vec::new();
    while !rest.is_empty() {
        let length = u32::from_le_bytes(rest[8..12].try_into().unwrap()) as usize;
        let tcp = &rest[16..][..length][14 + 20..];
        let word = |at: usize| u32::from_be_bytes(tcp[at..at + 4].try_into().unwrap());
        segments.push(Segment {
            ports: [40000, 25565],
            to_client: word(0) >> 16 == 25565,
            sequence: word(4),
            acknowledged: word(8),
            flags: tcp[13],
            payload: tcp[usize::from(tcp[12] >> 4) * 4..].to_vec(),
        });
        rest = &rest[16 + length..];
    }
    segments
}

#[derive(Clone, Copy)]
pub(super) enum Turn<'a> {
    Client(&'a [u8]),
    Server(&'a [u8]),
}

/// A whole connection, from its SYN to its FINs.
pub(super) fn conversation(ports: [u16; 2], turns: &[Turn]) -> Vec<Segment> {
    let mut next = [1000_u32, 900_000];
    let mut segments = Vec::new();
    let mut send = |to_client: bool, flags: u8, payload: &[u8]| {
        let from = usize::from(to_client);
        segments.push(Segment {
            ports,
            to_client,
            sequence: next[from],
            acknowledged: next[1 - from],
            flags,
            payload: payload.to_vec(),
        });
        next[from] += payload.len() as u32 + u32::from(flags & (SYN | FIN) != 0);
    };
    send(false, SYN, &[]);
    send(true, SYN | ACK, &[]);
    for turn in turns {
        let (Turn::Client(bytes) | Turn::Server(bytes)) = turn;
        for payload in bytes.chunks(1460) {
            send(matches!(turn, Turn::Server(_)), ACK, payload);
        }
    }
    send(false, FIN | ACK, &[]);
    send(true, FIN | ACK, &[]);
    segments
}

/// Deals the segments of several connections into one capture.
pub(super) fn interleave(connections: Vec<Vec<Segment>>) -> Vec<Segment> {
    let longest = connections.iter().map(Vec::len).max().unwrap();
    let round = |index| {
        connections
            .iter()
            .filter_map(move |segments| segments.get(index).cloned())
    };
    (0..longest).flat_map(round).collect()
}

/// Seeded noise.
pub(super) fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Link {
    #[default]
    Ethernet,
    Vlan,
    /// Loopback on macOS and Windows.
    Null,
    /// Loopback on OpenBSD.
    Loop,
    Cooked,
    Cooked2,
    Raw,
    Pktap,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Container {
    #[default]
    Pcap,
    NanosecondPcap,
    /// With eight more bytes in each record's header. Little-endian only.
    ModifiedPcap,
    Pcapng,
    /// With simple packet blocks, which have no time.
    SimplePcapng,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Form {
    pub container: Container,
    pub big_endian: bool,
    pub link: Link,
    pub ipv6: bool,
    /// IP lengths of zero, as Windows captures them with segmentation offload.
    pub offload: bool,
    pub snapshot_length: Option<usize>,
}

/// The most common form.
pub(super) fn pcap(segments: &[Segment]) -> Vec<u8> {
    Form::default().write(segments)
}

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

impl Form {
    /// Segments follow each other by a millisecond.
    pub(super) fn write(&self, segments: &[Segment]) -> Vec<u8> {
        let mut file = self.header();
        for (index, segment) in segments.iter().enumerate() {
            let mut frame = self.frame(segment);
            let length = frame.len() as u32;
            frame.truncate(self.snapshot_length.unwrap_or(usize::MAX));
            let kept = frame.len() as u32;
            let (seconds, milliseconds) = (index as u32 / 1000, index as u32 % 1000);
            let with_frame = |words: &[u32]| [self.words(words), frame.clone()].concat();
            file.extend(match self.container {
                Container::Pcap => with_frame(&[seconds, milliseconds * 1000, kept, length]),
                Container::ModifiedPcap => {
                    with_frame(&[seconds, milliseconds * 1000, kept, length, 0, 0])
                }
                Container::NanosecondPcap => {
                    with_frame(&[seconds, milliseconds * 1_000_000, kept, length])
                }
                Container::Pcapng => {
                    self.block(6, with_frame(&[1, 0, index as u32 * 1000, kept, length]))
                }
                Container::SimplePcapng => self.block(3, with_frame(&[length])),
            });
        }
        file
    }

    fn header(&self) -> Vec<u8> {
        let link = match self.link {
            Link::Ethernet | Link::Vlan => 1,
            Link::Null => 0,
            Link::Loop => 108,
            Link::Cooked => 113,
            Link::Cooked2 => 276,
            Link::Raw => 101,
            Link::Pktap => 258,
        };
        let halves = |first: u32, second: u32| match self.big_endian {
            true => first << 16 | second,
            false => second << 16 | first,
        };
        let pcap = |magic| self.words(&[magic, halves(2, 4), 0, 0, 262_144, link]);
        let section = self.block(0x0a0d0d0a, self.words(&[0x1a2b3c4d, halves(1, 0), !0, !0]));
        let interface = |link| self.block(1, self.words(&[halves(link, 0), 262_144]));
        let unknown_block = self.block(0x8000_0777, vec![7; 5]);
        match self.container {
            Container::Pcap => pcap(0xa1b2c3d4),
            Container::ModifiedPcap => pcap(0xa1b2cd34),
            Container::NanosecondPcap => pcap(0xa1b23c4d),
            Container::Pcapng => [section, interface(127), interface(link), unknown_block].concat(),
            Container::SimplePcapng => [section, interface(link)].concat(),
        }
    }

    fn words(&self, words: &[u32]) -> Vec<u8> {
        let bytes = if self.big_endian {
            u32::to_be_bytes
        } else {
            u32::to_le_bytes
        };
        words.iter().copied().flat_map(bytes).collect()
    }

    fn block(&self, kind: u32, mut body: Vec<u8>) -> Vec<u8> {
        body.resize(body.len().next_multiple_of(4), 0);
        let length = body.len() as u32 + 12;
        [self.words(&[kind, length]), body, self.words(&[length])].concat()
    }

    fn frame(&self, segment: &Segment) -> Vec<u8> {
        let ether_type: &[u8] = if self.ipv6 {
            &[0x86, 0xdd]
        } else {
            &[0x08, 0x00]
        };
        let family: u32 = if self.ipv6 { 30 } else { 2 };
        let mut frame = match self.link {
            Link::Ethernet => [&[0; 12], ether_type].concat(),
            Link::Vlan => [&[0; 12][..], &[0x81, 0, 0, 7], ether_type].concat(),
            Link::Null => family.to_le_bytes().to_vec(),
            Link::Loop => family.to_be_bytes().to_vec(),
            Link::Cooked => [&[0, 0, 3, 4, 0, 6][..], &[0; 8], ether_type].concat(),
            Link::Cooked2 => [ether_type, &[0, 0, 0, 0, 0, 1, 3, 4, 0, 6], &[0; 8]].concat(),
            Link::Raw => Vec::new(),
            Link::Pktap => {
                let header = [108_u32, 1, 0].map(u32::to_le_bytes).concat();
                [&header[..], &[0; 96], &family.to_le_bytes()].concat()
            }
        };
        frame.extend(self.ip_packet(segment));
        if matches!(self.link, Link::Ethernet) && !self.offload {
            frame.resize(frame.len().max(60), 0);
        }
        frame
    }

    fn ip_packet(&self, segment: &Segment) -> Vec<u8> {
        let (from, to) = (
            usize::from(segment.to_client),
            usize::from(!segment.to_client),
        );
        let tcp = [
            &segment.ports[from].to_be_bytes()[..],
            &segment.ports[to].to_be_bytes(),
            &segment.sequence.to_be_bytes(),
            &segment.acknowledged.to_be_bytes(),
            &[0x50, segment.flags, 0xff, 0xff, 0, 0, 0, 0],
            &segment.payload,
        ]
        .concat();
        let length = |header: u16| {
            if self.offload {
                0
            } else {
                header + tcp.len() as u16
            }
            .to_be_bytes()
        };
        if self.ipv6 {
            let address = |host| (0xfd00_u128 << 112 | host as u128).to_be_bytes();
            [
                &[0x60, 0, 0, 0][..],
                &length(0),
                &[6, 64],
                &address(from),
                &address(to),
                &tcp,
            ]
            .concat()
        } else {
            let addresses = [192, 0, 2, 1 + from as u8, 192, 0, 2, 1 + to as u8];
            [
                &[0x45, 0][..],
                &length(20),
                &[0, 0, 0x40, 0, 64, 6, 0, 0],
                &addresses,
                &tcp,
            ]
            .concat()
        }
    }
}
