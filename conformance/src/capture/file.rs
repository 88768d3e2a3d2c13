//! The records of a pcap or pcapng file.

use std::io;
use std::time::Duration;

use pcap_parser::traits::PcapNGPacketBlock;
use pcap_parser::{Block, Linktype, PcapError, PcapHeader, nom};

use super::connections::Connections;
use super::segment::{Link, Segment};
use super::{Format, Input, Observer};

/// Sixteen times tcpdump's default snapshot length.
const MAX_RECORD: usize = 4 << 20;
const MAX_INTERFACES: usize = 1 << 16;

/// How the reading of a capture ended.
#[derive(Debug)]
pub(crate) enum Ending {
    Whole,
    /// The file stops within the record at this offset.
    CutShort(u64),
    /// What stands at this offset is not a record.
    Damaged(u64),
}

/// What of a capture could not be read.
pub(crate) struct Losses {
    pub(crate) ending: Ending,
    /// A link type whose frames were passed over.
    pub(crate) unknown_link: Option<Linktype>,
    /// How many connections were given up, as too many were active at once.
    pub(crate) crowded_out: u64,
}

/// Hands every TCP connection in a capture to `observer`, and closes them all.
pub(crate) fn read_capture(
    input: &mut Input,
    format: Format,
    observer: &mut impl Observer,
) -> io::Result<Losses> {
    let mut records = Records::new(format);
    let mut connections = Connections::default();
    let mut unknown_link = None;
    let ending = loop {
        match records.next(input.unread()) {
            Ok((rest, frame)) => {
                if let Some(frame) = frame {
                    match Link::of(frame.link) {
                        Some(link) => {
                            if let Some(segment) = Segment::parse(link, frame.bytes, frame.time) {
                                connections.receive(&segment, observer);
                            }
                        }
                        None => unknown_link = Some(frame.link),
                    }
                }
                input.consume(input.unread().len() - rest.len());
            }
            Err(nom::Err::Incomplete(needed)) if !is_too_long(input.unread(), needed) => {
                match observer.flush().and_then(|()| input.read_more()) {
                    Ok(true) => {}
                    Ok(false) if input.unread().is_empty() && !input.is_cut_short() => {
                        break Ok(Ending::Whole);
                    }
                    Ok(false) => break Ok(Ending::CutShort(input.position())),
                    Err(error) => break Err(error),
                }
            }
            Err(_) => break Ok(Ending::Damaged(input.position())),
        }
    };
    let crowded_out = connections.close_all(observer);
    Ok(Losses {
        ending: ending?,
        unknown_link,
        crowded_out,
    })
}

fn is_too_long(unread: &[u8], needed: nom::Needed) -> bool {
    let needed = match needed {
        nom::Needed::Size(size) => size.get(),
        nom::Needed::Unknown => 1,
    };
    unread.len().saturating_add(needed) > MAX_RECORD
}

/// A link-layer frame.
struct Frame<'a> {
    link: Linktype,
    time: Duration,
    bytes: &'a [u8],
}

type Parsed<'a> = nom::IResult<&'a [u8], Option<Frame<'a>>, PcapError<&'a [u8]>>;

/// What earlier records said about the later ones.
enum Records {
    Pcap(Option<PcapHeader>),
    Pcapng(Section),
}

impl Records {
    fn new(format: Format) -> Self {
        match format {
            Format::Pcapng => Self::Pcapng(Section::default()),
            _ => Self::Pcap(None),
        }
    }

    fn next<'a>(&mut self, bytes: &'a [u8]) -> Parsed<'a> {
        match self {
            Self::Pcap(Some(header)) => pcap_record(header, bytes),
            Self::Pcap(header @ None) => {
                let (rest, parsed) = pcap_parser::parse_pcap_header(bytes)?;
                *header = Some(parsed);
                Ok((rest, None))
            }
            Self::Pcapng(section) => section.block(bytes),
        }
    }
}

fn pcap_record<'a>(header: &PcapHeader, bytes: &'a [u8]) -> Parsed<'a> {
    let (rest, record) = if header.is_bigendian() {
        pcap_parser::parse_pcap_frame_be(bytes)?
    } else if header.is_modified_format() {
        pcap_parser::parse_pcap_frame_modified(bytes)?
    } else {
        pcap_parser::parse_pcap_frame(bytes)?
    };
    let fraction = if header.is_nanosecond_precision() {
        Duration::from_nanos(record.ts_usec.into())
    } else {
        Duration::from_micros(record.ts_usec.into())
    };
    let frame = Frame {
        // The upper half tells of frame check sequences.
        link: Linktype(header.network.0 & 0xffff),
        time: Duration::from_secs(record.ts_sec.into()) + fraction,
        bytes: record.data,
    };
    Ok((rest, Some(frame)))
}

#[derive(Default)]
struct Section {
    big_endian: bool,
    interfaces: Vec<Interface>,
}

struct Interface {
    link: Linktype,
    ticks_per_second: u64,
}

impl Section {
    fn block<'a>(&mut self, bytes: &'a [u8]) -> Parsed<'a> {
        let (rest, block) = if self.big_endian {
            pcap_parser::parse_block_be(bytes)?
        } else {
            pcap_parser::parse_block_le(bytes)?
        };
        let (interface, ticks, bytes) = match block {
            Block::EnhancedPacket(packet) => (
                packet.if_id as usize,
                u64::from(packet.ts_high) << 32 | u64::from(packet.ts_low),
                &packet.data[..packet.packet_data().len()],
            ),
            Block::SimplePacket(packet) => (0, 0, &packet.data[..packet.packet_data().len()]),
            Block::SectionHeader(header) => {
                self.big_endian = header.big_endian();
                self.interfaces.clear();
                return Ok((rest, None));
            }
            Block::InterfaceDescription(interface) if self.interfaces.len() < MAX_INTERFACES => {
                self.interfaces.push(Interface {
                    link: interface.linktype,
                    ticks_per_second: interface.ts_resolution().unwrap_or(1_000_000),
                });
                return Ok((rest, None));
            }
            _ => return Ok((rest, None)),
        };
        let undeclared = nom::Err::Error(PcapError::HeaderNotRecognized);
        let interface = self.interfaces.get(interface).ok_or(undeclared)?;
        let rate = interface.ticks_per_second;
        let nanoseconds = (ticks % rate) as f64 * 1e9 / rate as f64;
        let frame = Frame {
            link: interface.link,
            time: Duration::new(ticks / rate, (nanoseconds as u32).min(999_999_999)),
            bytes,
        };
        Ok((rest, Some(frame)))
    }
}
