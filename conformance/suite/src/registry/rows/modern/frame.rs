//! One frame as a message of its own.

use arbitrary::Arbitrary;
use mobwire::modern::frame::{Decoder, Encoder};
use mobwire::wire::{Blob, Parsed, Sink, Trace, Verdict};
use mobwire::{ErrorKind, Layout};
use serde::{Deserialize, Serialize};

/// The packet in a frame. Its form is the compression threshold.
#[derive(Arbitrary, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Framed {
    id: i32,
    body: Blob<'static>,
}

impl<'a> Layout<'a, Option<usize>> for Framed {
    const NAME: &'static str = "frame";

    fn parse(
        mut input: &'a [u8],
        threshold: Option<usize>,
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        let mut decoder = Decoder::new();
        let error = match decoder.decode(&mut input, threshold) {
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

    fn write(&self, out: &mut impl Sink, threshold: Option<usize>) -> Verdict {
        let mut bytes = Vec::new();
        let written = Encoder::new().encode(self.id, &self.body, threshold, &mut bytes);
        out.put(&bytes);
        written.map_err(|error| error.kind())
    }
}
