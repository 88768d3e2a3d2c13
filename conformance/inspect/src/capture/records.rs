//! The records of a pcap or pcapng file.

use std::time::Duration;

use pcap_parser::traits::PcapNGPacketBlock;
use pcap_parser::{Block, InterfaceDescriptionBlock, Linktype, PcapError, PcapHeader, nom};

use super::input::{Format, Input};
use super::link::{self, Other};
use super::segment::{Segment, Segments};

/// Sixteen times tcpdump's default snapshot length.
const MAX_RECORD: usize = 4 << 20;
const MAX_INTERFACES: usize = 1 << 16;
/// How many kinds of frames without TCP are named.
const MAX_OTHERS: usize = 8;
/// The packet block of pcapng's first drafts.
const OBSOLETE_PACKET: u32 = 2;

/// Why a capture has no more records.
pub(crate) enum Ending {
    Whole,
    /// The file stops within the record at this offset.
    CutShort(u64),
    /// What stands at this offset is not a record.
    Damaged(u64),
}

/// The reader of one capture.
pub(crate) struct Records {
    container: Container,
    segments: Segments,
    others: Vec<Other>,
    unknown_link: Option<Other>,
}

impl Records {
    pub(crate) fn new(format: Format) -> Self {
        Self {
            container: match format {
                Format::Pcapng => Container::Pcapng(Section::default()),
                _ => Container::Pcap(None),
            },
            segments: Segments::default(),
            others: Vec::new(),
            unknown_link: None,
        }
    }

    /// Consumes the records that `input` has read, and says how the file ends if that is all of it.
    pub(crate) fn read(&mut self, input: &mut Input, mut take: impl FnMut(&Segment)) -> Ending {
        loop {
            let (rest, frame) = match self.container.next(input.unread()) {
                Ok(record) => record,
                Err(nom::Err::Incomplete(needed)) if !is_too_long(input.unread(), needed) => {
                    return match input.unread() {
                        [] if !input.is_cut_short() => Ending::Whole,
                        _ => Ending::CutShort(input.position()),
                    };
                }
                Err(_) => return Ending::Damaged(input.position()),
            };
            if let Some(Frame { link, time, bytes }) = frame {
                match link::ip_packet(link, bytes).and_then(|ip| self.segments.find(ip, time)) {
                    Ok(segment) => segment.iter().for_each(&mut take),
                    Err(other @ Other::Link(_)) => self.unknown_link = Some(other),
                    Err(other)
                        if self.others.len() < MAX_OTHERS && !self.others.contains(&other) =>
                    {
                        self.others.push(other);
                    }
                    Err(_) => {}
                }
            }
            input.consume(input.unread().len() - rest.len());
        }
    }

    /// A link type whose frames were passed over, as in "link type 127".
    pub(crate) fn unknown_link(&self) -> Option<String> {
        self.unknown_link.map(|link| link.to_string())
    }

    /// What else the frames held in place of TCP, by name.
    pub(crate) fn others(&self) -> Vec<String> {
        self.others.iter().map(Other::to_string).collect()
    }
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
enum Container {
    Pcap(Option<PcapHeader>),
    Pcapng(Section),
}

impl Container {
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
    /// The seconds to add to each time.
    offset: i64,
}

impl Interface {
    fn new(block: &InterfaceDescriptionBlock, big_endian: bool) -> Self {
        // pcap-parser takes no power of two for a resolution, and no offset for big-endian.
        let (base, power): (u64, _) = match block.if_tsresol {
            power @ ..0x80 => (10, power),
            power => (2, power - 0x80),
        };
        Self {
            link: block.linktype,
            ticks_per_second: base.saturating_pow(power.into()),
            offset: if big_endian {
                block.if_tsoffset.swap_bytes()
            } else {
                block.if_tsoffset
            },
        }
    }

    #[inline]
    fn time(&self, ticks: u64) -> Duration {
        let rate = self.ticks_per_second;
        let nanoseconds = (ticks % rate) as f64 * 1e9 / rate as f64;
        let seconds = (ticks / rate).saturating_add_signed(self.offset);
        Duration::new(seconds, (nanoseconds as u32).min(999_999_999))
    }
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
            Block::Unknown(block) if self.word(bytes) == OBSOLETE_PACKET => {
                let packet = self.obsolete_packet(block.data);
                packet.ok_or(nom::Err::Error(PcapError::HeaderNotRecognized))?
            }
            Block::SectionHeader(header) => {
                self.big_endian = header.big_endian();
                self.interfaces.clear();
                return Ok((rest, None));
            }
            Block::InterfaceDescription(interface) if self.interfaces.len() < MAX_INTERFACES => {
                self.interfaces
                    .push(Interface::new(&interface, self.big_endian));
                return Ok((rest, None));
            }
            _ => return Ok((rest, None)),
        };
        let undeclared = nom::Err::Error(PcapError::HeaderNotRecognized);
        let interface = self.interfaces.get(interface).ok_or(undeclared)?;
        let (link, time) = (interface.link, interface.time(ticks));
        Ok((rest, Some(Frame { link, time, bytes })))
    }

    /// It is an enhanced packet block, but for a count of drops beside a 16-bit interface number.
    fn obsolete_packet<'a>(&self, body: &'a [u8]) -> Option<(usize, u64, &'a [u8])> {
        let (head, data) = body.split_first_chunk::<20>()?;
        let [both, high, low, length] = [0, 4, 8, 12].map(|at| self.word(&head[at..]));
        let interface = if self.big_endian {
            both >> 16
        } else {
            both & 0xffff
        };
        let ticks = u64::from(high) << 32 | u64::from(low);
        Some((interface as usize, ticks, data.get(..length as usize)?))
    }

    fn word(&self, bytes: &[u8]) -> u32 {
        let read = if self.big_endian {
            u32::from_be_bytes
        } else {
            u32::from_le_bytes
        };
        bytes.first_chunk().copied().map_or(0, read)
    }
}
