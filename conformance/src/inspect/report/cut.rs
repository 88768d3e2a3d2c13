//! One packet as a vector file.

use std::io;

use mobwire::ErrorKind;
use mobwire::enderfall::Spec;
use mobwire_vectors::{Case, Kind, Test, VectorFile};

use super::{Context, Finding, Packet};
use crate::inspect::message::Message;
use crate::printer::Printer;
use crate::table::{Codec, Refusal, Registry};

const ORIGIN: &str = "Cut from captured traffic by `mobwire inspect`. The bytes are the peer's; \
    the verdict and the value are mobwire's, and no original program judged them.";

/// Which message to cut out.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    /// That of the packet.
    pub(crate) offset: u64,
    /// Whether the payload is wanted, rather than the packet around it.
    pub(crate) payload: bool,
}

impl Cut {
    /// Returns whether this was the packet.
    pub(super) fn packet(self, out: &mut Printer, packet: &Packet) -> io::Result<bool> {
        let message = if self.payload {
            packet.payloads.first().copied()
        } else {
            packet.message
        };
        match message.filter(|_| packet.offset == self.offset) {
            Some(message) => self.write(
                out,
                message,
                packet.context,
                packet.spec.filter(|_| self.payload),
            ),
            None => Ok(false),
        }
    }

    /// The same for a packet that does not decode.
    pub(super) fn finding(self, out: &mut Printer, finding: &Finding) -> io::Result<bool> {
        match (finding.place, finding.undecoded) {
            (Some((_, offset)), Some((message, context)))
                if offset == self.offset && !self.payload =>
            {
                self.write(out, message, context, None)
            }
            _ => Ok(false),
        }
    }

    fn write(
        self,
        out: &mut Printer,
        message: &dyn Message,
        context: Context,
        spec: Option<&Spec>,
    ) -> io::Result<bool> {
        let Some(row) = message
            .codec()
            .and_then(|name| Registry::built_in().find(Kind::Codec, name))
        else {
            return Ok(false);
        };
        let direction = context.direction;
        let mut context = serde_json::to_value(context)?;
        if let Some(spec) = spec {
            context["spec"] = serde_json::to_value(spec)?;
        }
        let codec = row
            .bind(crate::table::Context::new(Some(&context)))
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
                test: judge(&codec, message.bytes().to_vec())?,
            }],
        };
        for line in file.to_string().lines() {
            out.untrusted(line).end_line();
        }
        Ok(true)
    }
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
