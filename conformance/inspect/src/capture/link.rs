//! From a link-layer frame to its IP packet.

use std::fmt;

use etherparse::{EtherType, IpNumber};
use pcap_parser::Linktype;

const PPPOE_SESSION: EtherType = EtherType(0x8864);
const MPLS: EtherType = EtherType(0x8847);

/// What a frame holds in place of TCP.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Other {
    /// A link layer that is not read, behind which there may be anything.
    Link(Linktype),
    Ether(EtherType),
    Ip(IpNumber),
    /// Headers that are cut short or make no sense.
    Malformed,
}

impl fmt::Display for Other {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Link(link) => write!(f, "link type {}", link.0),
            Self::Ether(ether_type) => write!(f, "EtherType {:#06x}", ether_type.0),
            Self::Ip(number) => match number.keyword_str() {
                Some(name) => f.write_str(name),
                None => write!(f, "IP protocol {}", number.0),
            },
            Self::Malformed => f.write_str("damaged headers"),
        }
    }
}

type Packet<'a> = Result<&'a [u8], Other>;

#[inline]
pub(super) fn ip_packet(link: Linktype, frame: &[u8]) -> Packet<'_> {
    let typed = |length, type_at| by_type(word(frame, type_at)?, behind(frame, length)?);
    match link {
        Linktype::ETHERNET => typed(14, 12),
        Linktype::LINUX_SLL => typed(16, 14),
        Linktype::LINUX_SLL2 => typed(20, 0),
        // The address family there differs between systems; the IP version says the same.
        Linktype::NULL | Linktype::LOOP => behind(frame, 4),
        // 12 and 14 are the numbers that systems use for raw IP among themselves.
        Linktype::RAW | Linktype::IPV4 | Linktype::IPV6 | Linktype(12 | 14) => Ok(frame),
        // PPP may have HDLC's address and control bytes in front; 51 is PPPoE with no Ethernet.
        Linktype(9 | 50) => ppp(frame.strip_prefix(&[0xff, 0x03]).unwrap_or(frame)),
        Linktype(51) => by_type(PPPOE_SESSION.0, frame),
        // Apple's tcpdump writes 149 for the registered 258.
        Linktype(149 | 258) => pktap(frame),
        _ => Err(Other::Link(link)),
    }
}

/// Steps over any VLAN tags.
#[inline]
fn by_type(mut ether_type: u16, mut payload: &[u8]) -> Packet<'_> {
    loop {
        match EtherType(ether_type) {
            EtherType::IPV4 | EtherType::IPV6 => return Ok(payload),
            EtherType::VLAN_TAGGED_FRAME
            | EtherType::PROVIDER_BRIDGING
            | EtherType::VLAN_DOUBLE_TAGGED_FRAME => ether_type = word(payload, 2)?,
            PPPOE_SESSION => return ppp(behind(payload, 6)?),
            // The low bit there marks the last label.
            MPLS if word(payload, 1)? & 1 == 1 => return behind(payload, 4),
            MPLS => {}
            other => return Err(Other::Ether(other)),
        }
        payload = behind(payload, 4)?;
    }
}

/// The protocol number may have lost its leading zero.
fn ppp(frame: &[u8]) -> Packet<'_> {
    match frame {
        [0, 0x21 | 0x57, packet @ ..] | [0x21 | 0x57, packet @ ..] => Ok(packet),
        _ => Err(Other::Ether(PPPOE_SESSION)),
    }
}

/// macOS's `tcpdump -i any`: a header that names the link type of the frame within.
fn pktap(frame: &[u8]) -> Packet<'_> {
    let [length, _, inner, ..] = frame.as_chunks().0 else {
        return Err(Other::Malformed);
    };
    match Linktype(i32::from_le_bytes(*inner)) {
        Linktype(149 | 258) => Err(Other::Malformed),
        inner => ip_packet(inner, behind(frame, u32::from_le_bytes(*length) as usize)?),
    }
}

#[inline]
fn behind(bytes: &[u8], length: usize) -> Packet<'_> {
    bytes.get(length..).ok_or(Other::Malformed)
}

#[inline]
fn word(bytes: &[u8], at: usize) -> Result<u16, Other> {
    let word = behind(bytes, at)?.first_chunk().ok_or(Other::Malformed)?;
    Ok(u16::from_be_bytes(*word))
}
