//! From a link-layer frame to its TCP segment.

use std::net::SocketAddr;
use std::time::Duration;

use etherparse::{EtherType, IpNumber, LaxIpSlice, SingleVlanSlice, TcpSlice};
use pcap_parser::Linktype;

/// What stands in front of the IP packet.
#[derive(Clone, Copy)]
pub(super) enum Link {
    /// A header of this length, with no EtherType.
    Plain { length: usize },
    /// A header with an EtherType in it, which may announce VLAN tags.
    Typed { length: usize, type_at: usize },
    /// macOS's `tcpdump -i any`: a header that names the link type of the frame within.
    Pktap,
}

impl Link {
    pub(super) fn of(link: Linktype) -> Option<Self> {
        let typed = |length, type_at| Self::Typed { length, type_at };
        Some(match link {
            Linktype::ETHERNET => typed(14, 12),
            Linktype::LINUX_SLL => typed(16, 14),
            Linktype::LINUX_SLL2 => typed(20, 0),
            // The address family there differs between systems; the IP version says the same.
            Linktype::NULL | Linktype::LOOP => Self::Plain { length: 4 },
            // 12 and 14 are the numbers that systems use for raw IP among themselves.
            Linktype::RAW | Linktype::IPV4 | Linktype::IPV6 | Linktype(12 | 14) => {
                Self::Plain { length: 0 }
            }
            // Apple's tcpdump writes 149 for the registered 258.
            Linktype(149 | 258) => Self::Pktap,
            _ => return None,
        })
    }

    fn ip_packet(self, frame: &[u8]) -> Option<&[u8]> {
        match self {
            Self::Plain { length } => frame.get(length..),
            Self::Typed { length, type_at } => {
                let mut payload = frame.get(length..)?;
                let mut ether_type =
                    EtherType(u16::from_be_bytes(*frame[type_at..].first_chunk()?));
                while let EtherType::VLAN_TAGGED_FRAME
                | EtherType::PROVIDER_BRIDGING
                | EtherType::VLAN_DOUBLE_TAGGED_FRAME = ether_type
                {
                    let tag = SingleVlanSlice::from_slice(payload).ok()?;
                    (ether_type, payload) = (tag.ether_type(), tag.payload_slice());
                }
                matches!(ether_type, EtherType::IPV4 | EtherType::IPV6).then_some(payload)
            }
            Self::Pktap => {
                let length = u32::from_le_bytes(*frame.first_chunk()?) as usize;
                let inner = i32::from_le_bytes(*frame.get(8..)?.first_chunk()?);
                match Self::of(Linktype(inner))? {
                    Self::Pktap => None,
                    inner => inner.ip_packet(frame.get(length..)?),
                }
            }
        }
    }
}

pub(super) struct Segment<'a> {
    pub(super) time: Duration,
    pub(super) source: SocketAddr,
    pub(super) destination: SocketAddr,
    pub(super) sequence: u32,
    pub(super) acknowledged: Option<u32>,
    pub(super) syn: bool,
    /// Whether the stream ends right after `payload`.
    pub(super) fin: bool,
    pub(super) reset: bool,
    pub(super) payload: &'a [u8],
    /// How many bytes of the payload the capture's snapshot length cut off.
    pub(super) clipped: usize,
}

impl<'a> Segment<'a> {
    /// Checksums go unchecked: a sender's own capture is taken before its network card sets them.
    #[inline]
    pub(super) fn parse(link: Link, frame: &'a [u8], time: Duration) -> Option<Self> {
        let packet = link.ip_packet(frame)?;
        // The lax reader takes clipped packets, and the zero lengths of segmentation offload.
        let (ip, _) = LaxIpSlice::from_slice(packet).ok()?;
        if ip.payload_ip_number() != IpNumber::TCP || ip.is_fragmenting_payload() {
            return None;
        }
        let declared = match &ip {
            LaxIpSlice::Ipv4(ip) => usize::from(ip.header().total_len()),
            LaxIpSlice::Ipv6(ip) => 40 + usize::from(ip.header().payload_length()),
        };
        let clipped = declared.saturating_sub(packet.len());
        let tcp = TcpSlice::from_slice(ip.payload().payload).ok()?;
        Some(Self {
            time,
            source: SocketAddr::new(ip.source_addr(), tcp.source_port()),
            destination: SocketAddr::new(ip.destination_addr(), tcp.destination_port()),
            sequence: tcp.sequence_number(),
            acknowledged: tcp.ack().then(|| tcp.acknowledgment_number()),
            syn: tcp.syn(),
            fin: tcp.fin() && clipped == 0,
            reset: tcp.rst(),
            payload: tcp.payload(),
            clipped,
        })
    }
}
