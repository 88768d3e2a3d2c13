//! From an IP packet to its TCP segment.

use std::net::SocketAddr;
use std::time::Duration;

use etherparse::defrag::IpDefragPool;
use etherparse::{IpNumber, LaxIpSlice, SlicedPacket, TcpSlice};

use super::link::Other;

/// A fragment waits for its fellows during this many others at least, and twice as many at most.
const FRAGMENT_PATIENCE: u64 = 64;

pub(crate) struct Segment<'a> {
    pub(crate) time: Duration,
    pub(crate) source: SocketAddr,
    pub(crate) destination: SocketAddr,
    pub(crate) sequence: u32,
    pub(crate) acknowledged: Option<u32>,
    pub(crate) syn: bool,
    /// Whether the stream ends right after `payload`.
    pub(crate) fin: bool,
    pub(crate) reset: bool,
    pub(crate) payload: &'a [u8],
    /// How many bytes of the payload the capture's snapshot length cut off.
    pub(crate) clipped: usize,
}

/// Finds segments, and joins those that IP has cut into fragments.
#[derive(Default)]
pub(super) struct Segments {
    fragments: IpDefragPool<u64>,
    count: u64,
    joined: Vec<u8>,
}

impl Segments {
    /// Gives `None` for a fragment that has to wait. Checksums go unchecked: a sender's own capture
    /// is taken before its network card sets them.
    #[inline]
    pub(super) fn find<'a>(
        &'a mut self,
        packet: &'a [u8],
        time: Duration,
    ) -> Result<Option<Segment<'a>>, Other> {
        // The lax reader takes clipped packets, and the zero lengths of segmentation offload.
        let (ip, _) = LaxIpSlice::from_slice(packet).or(Err(Other::Malformed))?;
        if ip.payload_ip_number() != IpNumber::TCP {
            return Err(Other::Ip(ip.payload_ip_number()));
        }
        let declared = match &ip {
            LaxIpSlice::Ipv4(ip) => usize::from(ip.header().total_len()),
            LaxIpSlice::Ipv6(ip) => 40 + usize::from(ip.header().payload_length()),
        };
        let clipped = declared.saturating_sub(packet.len());
        let mut bytes = ip.payload().payload;
        if ip.is_fragmenting_payload() {
            let Some(joined) = self.join(packet) else {
                return Ok(None);
            };
            bytes = joined;
        }
        let tcp = TcpSlice::from_slice(bytes).or(Err(Other::Malformed))?;
        Ok(Some(Segment {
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
        }))
    }

    /// What is never joined shows as a gap in its stream.
    #[cold]
    fn join(&mut self, fragment: &[u8]) -> Option<&[u8]> {
        self.count += 1;
        let now = self.count;
        if now.is_multiple_of(FRAGMENT_PATIENCE) {
            self.fragments
                .retain(|&last| last + FRAGMENT_PATIENCE >= now);
        }
        let fragment = SlicedPacket::from_ip(fragment).ok()?;
        self.joined = self
            .fragments
            .process_sliced_packet(&fragment, now, ())
            .ok()??
            .payload;
        Some(&self.joined)
    }
}
