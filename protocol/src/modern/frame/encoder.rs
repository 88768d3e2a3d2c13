//! Writing frames.

use alloc::vec::Vec;
use core::fmt;

use flate2::{Compress, Compression, FlushCompress, Status};

use super::{LONGEST_FRAME, Limits};
use crate::wire::{AtMost, Buffer, Length, VarInt, Verdict};
use crate::{Encode, Error, ErrorKind, Layout};

/// Writes frames, all or nothing. Its deflater and buffer are made for the first packet that
/// reaches the threshold, and used again.
#[derive(Default)]
pub struct Encoder {
    limits: Limits,
    deflater: Option<Compress>,
    buffer: Vec<u8>,
}

impl Encoder {
    /// One with the game's limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// One with other limits.
    pub fn with_limits(limits: Limits) -> Self {
        Self {
            limits,
            ..Self::default()
        }
    }

    /// Appends a packet's frame to `out`. It is compressed if its id and body together take
    /// `threshold` bytes or more. After an error, `out` holds what it held before.
    #[inline]
    pub fn encode(
        &mut self,
        id: i32,
        body: &[u8],
        threshold: Option<usize>,
        out: &mut impl Buffer,
    ) -> Result<(), Error> {
        let size = id.encoded_len_with(VarInt)? + body.len();
        let written = match threshold {
            Some(threshold) if size >= threshold => self.write_compressed(id, body, size, out),
            _ => self.write_stored(id, body, size, threshold.is_some(), out),
        };
        written.map_err(|kind| Error::new(kind, 0, "frame"))
    }

    /// The last step that can fail, so nothing is written before it.
    #[inline]
    fn write_length(&self, length: usize, out: &mut impl Buffer) -> Verdict {
        AtMost(self.limits.frame.min(LONGEST_FRAME), VarInt).write_length(length, out, "bytes")
    }

    #[inline]
    fn write_stored(
        &self,
        id: i32,
        body: &[u8],
        size: usize,
        is_marked: bool,
        out: &mut impl Buffer,
    ) -> Verdict {
        self.write_length(size + usize::from(is_marked), out)?;
        if is_marked {
            out.put(&[0]);
        }
        id.write(out, VarInt)?;
        out.put(body);
        Ok(())
    }

    fn write_compressed(
        &mut self,
        id: i32,
        body: &[u8],
        size: usize,
        out: &mut impl Buffer,
    ) -> Verdict {
        let buffer = &mut self.buffer;
        buffer.clear();
        // The id is deflated apart from the body, so that the body need not be copied.
        id.write(buffer, VarInt)?;
        let (mut head, id_size) = ([0; 5], buffer.len());
        head[..id_size].copy_from_slice(buffer);
        buffer.clear();
        AtMost(self.limits.inflated, VarInt).write_length(size, buffer, "inflated bytes")?;
        // More than deflate adds to data that does not compress.
        buffer.reserve(size + size / 8 + 64);
        let deflater =
            (self.deflater).get_or_insert_with(|| Compress::new(Compression::default(), true));
        deflater.reset();
        let status = deflater
            .compress_vec(&head[..id_size], buffer, FlushCompress::None)
            .and_then(|_| deflater.compress_vec(body, buffer, FlushCompress::Finish));
        let is_whole = matches!(status, Ok(Status::StreamEnd));
        ErrorKind::ensure(is_whole, "the deflater did not finish")?;
        self.write_length(self.buffer.len(), out)?;
        out.put(&self.buffer);
        Ok(())
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder")
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
