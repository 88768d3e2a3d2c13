//! Packets as frames, for each kind of connection that is served.

use alloc::vec::Vec;

#[cfg(feature = "zlib")]
use crate::modern::frame::Encoder;
use crate::modern::message::{Body, Context};
use crate::modern::version::PacketIds;
use crate::modern::{EntityError, Kind, Message, Opaque, Protocol, Sizing, State};
use crate::sync::tracking;
use crate::wire::Direction::Clientbound;
use crate::{Error, ErrorKind};

/// The most bytes of one tracked value, stack or message, so that its packet fits a frame.
pub const MAX_PUBLISHED: usize = 2_000_000;

const CHECKED: &str = "everything was checked when it was set";

/// What viewers that take the same bytes have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lane {
    pub(super) protocol: Protocol,
    pub(super) threshold: Option<usize>,
}

pub(super) type Post<'o> = tracking::Post<'o, Lane>;

/// Without zlib every packet is stored, which a client takes at any size.
#[cfg(not(feature = "zlib"))]
#[derive(Debug, Default)]
struct Encoder;

#[cfg(not(feature = "zlib"))]
impl Encoder {
    fn encode(
        &self,
        id: i32,
        body: &[u8],
        threshold: Option<usize>,
        out: &mut Vec<u8>,
    ) -> Result<(), ErrorKind> {
        crate::modern::stored::write(id, body, threshold.is_some(), usize::MAX, out)
    }
}

#[derive(Debug, Default)]
pub(super) struct Writer {
    frames: Encoder,
    body: Vec<u8>,
}

/// A lane's bytes, to append packets to.
pub(super) struct Out<'w> {
    pub(super) protocol: Protocol,
    threshold: Option<usize>,
    writer: &'w mut Writer,
    bytes: &'w mut Vec<u8>,
}

impl Writer {
    /// Calls `write` once for each lane that has any of the viewers.
    #[inline]
    pub(super) fn each(&mut self, post: &mut Post<'_>, mut write: impl FnMut(&mut Out<'_>)) {
        post.write(
            |Lane {
                 protocol,
                 threshold,
             },
             bytes| {
                write(&mut Out {
                    protocol,
                    threshold,
                    writer: self,
                    bytes,
                });
            },
        );
    }
}

impl Out<'_> {
    #[inline]
    pub(super) fn send<'a, B: Body<'a>>(&mut self, packet: &B) {
        assert!(self.send_if_small(packet), "{CHECKED}");
    }

    /// Sends one packet of all the items or, if that would not fit a frame, one of each.
    pub(super) fn send_all<'a, T, B: Body<'a>>(
        &mut self,
        items: &'a [T],
        packet: impl Fn(&'a [T]) -> B,
    ) {
        if !items.is_empty() && !self.send_if_small(&packet(items)) {
            items.chunks(1).for_each(|item| self.send(&packet(item)));
        }
    }

    pub(super) fn send_encoded(&mut self, message: &Encoded) {
        let own = message.0.iter().find(|body| body.0 == self.protocol);
        if let Some((_, id, body)) = own {
            (self
                .writer
                .frames
                .encode(*id, body, self.threshold, self.bytes))
            .expect(CHECKED);
        }
    }

    #[inline]
    fn send_if_small<'a, B: Body<'a>>(&mut self, packet: &B) -> bool {
        let Writer { frames, body } = self.writer;
        body.clear();
        packet
            .encode_body(body, context(self.protocol))
            .expect(CHECKED);
        // Room for the entity's id and the like, beside the largest value.
        if body.len() > MAX_PUBLISHED + 64 {
            return false;
        }
        let id = id_of(B::KIND, self.protocol).expect(CHECKED);
        frames
            .encode(id, body, self.threshold, self.bytes)
            .expect(CHECKED);
        true
    }
}

/// A caller's message, as its id and body on each protocol that gets it.
#[derive(Clone, Debug)]
pub(super) struct Encoded(Vec<(Protocol, i32, Vec<u8>)>);

impl Encoded {
    pub(super) fn new<'m>(
        protocols: &[Protocol],
        message: impl Fn(Protocol) -> Option<Message<'m>>,
    ) -> Result<Self, EntityError> {
        let encode = |protocol, message: Message<'_>| -> Result<_, Error> {
            let (kind, mut body) = (message.kind(), Vec::new());
            let refuse = |fault| Error::new(fault, 0, kind.name());
            let reason = "a server cannot send that packet among an entity's";
            let id = id_of(kind, protocol)
                .filter(|_| !matches!(kind, Kind::BundleDelimiter | Kind::StartConfiguration))
                .ok_or(refuse(ErrorKind::Invalid { reason }))?;
            message.encode(&mut body, context(protocol))?;
            ErrorKind::ensure_at_most(body.len(), MAX_PUBLISHED, "bytes").map_err(refuse)?;
            Ok((protocol, id, body))
        };
        let bodies = protocols.iter().filter_map(|&protocol| {
            let outcome = encode(protocol, message(protocol)?);
            Some(outcome.map_err(|error| EntityError::Unsendable(protocol, error.into())))
        });
        bodies.collect::<Result<_, _>>().map(Self)
    }
}

#[inline]
fn id_of(kind: Kind, protocol: Protocol) -> Option<i32> {
    PacketIds::of(protocol, State::Play, Clientbound).id_of(kind)
}

#[inline]
fn context(protocol: Protocol) -> Context<'static> {
    Context {
        direction: Clientbound,
        state: State::Play,
        protocol: Some(protocol),
        sizer: Some(&whole_value),
    }
}

pub(super) fn sizing(protocol: Protocol) -> Sizing<'static> {
    Sizing::new(protocol).with_sizer(&whole_value)
}

/// The value of a mod's serializer is sent as the bytes that it was given.
fn whole_value(opaque: Opaque, bytes: &[u8]) -> Option<usize> {
    matches!(opaque, Opaque::Serializer(_)).then_some(bytes.len())
}
