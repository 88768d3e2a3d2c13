//! One packet as a vector file.

use std::io;

use mobwire::ErrorKind;
use mobwire::wire::Direction;
use mobwire_suite::printer::Printer;
use mobwire_suite::registry::{Codec, Context, Refusal, Registry};
use mobwire_vectors::{Case, Kind, Test, VectorFile};

use crate::events::{Excerpt, Finding, Message, Packet};

const ORIGIN: &str = "Cut from captured traffic by `mobwire inspect`. The bytes are the peer's; \
    the verdict and the value are mobwire's, and no original program judged them.";

/// Which message to cut out.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// That of the packet.
    pub offset: u64,
    /// Whether the payload is wanted, rather than the packet around it.
    pub payload: bool,
}

impl Cut {
    /// Returns whether this was the packet.
    pub(super) fn packet(
        self,
        out: &mut Printer,
        registry: &Registry,
        packet: &Packet,
    ) -> io::Result<bool> {
        if packet.offset != self.offset {
            return Ok(false);
        }
        let found = match self.payload {
            true => packet.payloads.first().and_then(|&it| excerpt(it)),
            false => packet
                .message
                .and_then(excerpt)
                .or_else(|| packet.framed?()),
        };
        self.write(out, registry, Some(packet.direction).zip(found))
    }

    /// The same for a packet that does not decode.
    pub(super) fn finding(
        self,
        out: &mut Printer,
        registry: &Registry,
        finding: &Finding,
    ) -> io::Result<bool> {
        let place = (finding.place).filter(|&(_, offset)| offset == self.offset && !self.payload);
        let found =
            place.and_then(|(direction, _)| Some((direction, excerpt(finding.undecoded?)?)));
        self.write(out, registry, found)
    }

    fn write(
        self,
        out: &mut Printer,
        registry: &Registry,
        found: Option<(Direction, Excerpt)>,
    ) -> io::Result<bool> {
        let Some((
            direction,
            Excerpt {
                codec,
                context,
                bytes,
            },
        )) = found
        else {
            return Ok(false);
        };
        let Some(row) = registry.find(Kind::Codec, &codec) else {
            return Ok(false);
        };
        let codec = row
            .bind(Context::new(Some(&context)))
            .map_err(io::Error::other)?;
        let file = VectorFile {
            kind: Kind::Codec,
            subject: row.name().into(),
            origin: ORIGIN.into(),
            decode_only: mobwire_vectors::files()
                .iter()
                .any(|file| file.subject == row.name() && file.decode_only),
            cases: vec![Case {
                id: format!("{direction}-{}", self.offset),
                about: Some(format!(
                    "From the {direction} packet at byte {}.",
                    self.offset
                )),
                context: Some(context),
                test: judge(&codec, bytes)?,
            }],
        };
        for line in file.to_string().lines() {
            out.untrusted(line).end_line();
        }
        Ok(true)
    }
}

fn excerpt(message: &dyn Message) -> Option<Excerpt> {
    Some(Excerpt {
        codec: message.codec()?.into(),
        context: message.context(),
        bytes: message.bytes().into(),
    })
}

fn judge(codec: &Codec, bytes: Vec<u8>) -> io::Result<Test> {
    Ok(match codec.decode(&bytes) {
        Ok(value) => Test::Valid {
            value: Some(serde_json::from_str(value.get())?),
            canonical: codec
                .encode(value.get())
                .ok()
                .filter(|canonical| *canonical != bytes),
            bytes,
        },
        Err(Refusal::Wire(error))
            if matches!(
                error.kind(),
                ErrorKind::Lossy { .. } | ErrorKind::Unsized { .. }
            ) =>
        {
            Test::Either { bytes }
        }
        Err(_) => Test::Invalid { bytes },
    })
}
