//! The body of a packet that the library opens.

use mobwire::modern::frame::Encoder;
use mobwire::wire::FieldRange;
use mobwire::{Error, modern};
use mobwire_suite::registry::Registry;
use serde_json::{Value, json};

use crate::events::{Excerpt, Message, Readable};

pub(super) struct Body<'a> {
    packet: modern::Packet<'a>,
    registry: &'a Registry,
    pub(super) value: Result<modern::Message<'a>, Error>,
}

impl<'a> Body<'a> {
    /// `None` for a packet that is passed over.
    #[inline]
    pub(super) fn open(packet: modern::Packet<'a>, registry: &'a Registry) -> Option<Self> {
        Some(Self {
            packet,
            registry,
            value: packet.message().transpose()?,
        })
    }
}

impl Message for Body<'_> {
    fn codec(&self) -> Option<&str> {
        Some(self.registry.in_packet(self.packet.kind?)?.name())
    }

    fn context(&self) -> Value {
        let mut context = json!({"direction": self.packet.direction});
        if let Some(protocol) = self.packet.protocol {
            context["protocol"] = protocol.number().into();
        }
        context
    }

    fn bytes(&self) -> &[u8] {
        self.packet.body
    }

    fn error(&self) -> Option<&Error> {
        self.value.as_ref().err()
    }

    fn trace(&self, visit: &mut dyn FnMut(FieldRange<'_>)) {
        self.packet.trace(visit);
    }

    fn write_json(&self, out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &self.value.as_ref().ok())
    }

    fn walk(&self, readable: &mut Readable) {
        self.value.iter().for_each(|value| readable.push(value));
    }
}

/// A packet in a frame of its own, which is compressed only if it has to be.
pub(super) fn framed(packet: &modern::Packet) -> Option<Excerpt> {
    [None, Some(0)].into_iter().find_map(|threshold| {
        let (mut context, mut bytes) = (json!({"direction": packet.direction}), Vec::new());
        (Encoder::new().encode(packet.id, packet.body, threshold, &mut bytes)).ok()?;
        if let Some(threshold) = threshold {
            context["threshold"] = threshold.into();
        }
        let codec = "modern/frame".into();
        Some(Excerpt {
            codec,
            context,
            bytes,
        })
    })
}
