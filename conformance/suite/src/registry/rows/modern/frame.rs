//! One frame as a message of its own.

use arbitrary::Arbitrary;
use mobwire::modern::Protocol;
use mobwire::modern::frame::{Decoder, Encoder};
use mobwire::wire::{Blob, Direction, Parsed, Sink, Trace, Verdict};
use mobwire::{ErrorKind, Layout};
use serde::{Deserialize, Serialize};

use crate::registry::{Context, Refusal};

/// Who reads a frame.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    threshold: Option<usize>,
    direction: Direction,
    protocol: Option<Protocol>,
}

impl Reader {
    pub(super) fn new(context: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            threshold: context.optional("threshold")?,
            // Cases that name no direction are those of a server, which checks the threshold.
            direction: (context.optional("direction")?).unwrap_or(Direction::Serverbound),
            protocol: context.optional("protocol")?,
        })
    }
}

/// The packet in a frame.
#[derive(Arbitrary, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Framed {
    id: i32,
    body: Blob<'static>,
}

impl<'a> Layout<'a, Reader> for Framed {
    const NAME: &'static str = "frame";

    fn parse(mut input: &'a [u8], reader: Reader, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let mut decoder = Decoder::new().as_reader_of(reader.direction, reader.protocol);
        let error = match decoder.decode(&mut input, reader.threshold) {
            Ok(Some(frame)) => {
                let (id, body) = (frame.id, frame.body.to_vec().into());
                return Ok((input, Self { id, body }));
            }
            Ok(None) => decoder.finish(input).err(),
            Err(error) => Some(error),
        };
        match error {
            Some(error) => trace.refuse(&input[error.offset()..], error.kind()),
            None => trace.refuse(input, ErrorKind::Truncated { missing: 2 }),
        }
    }

    fn write(&self, out: &mut impl Sink, reader: Reader) -> Verdict {
        let mut bytes = Vec::new();
        let written = Encoder::new().encode(self.id, &self.body, reader.threshold, &mut bytes);
        out.put(&bytes);
        written.map_err(|error| error.kind())
    }
}
