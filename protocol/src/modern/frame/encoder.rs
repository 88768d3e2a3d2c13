//! Writing frames.

use alloc::{boxed::Box, vec::Vec};
use core::fmt;

use sirocco::Format;
use sirocco::deflate::{self, Flush, Level, compress_bound};

use super::Limits;
use crate::modern::stored;
use crate::wire::{AtMost, Buffer, Length, VarInt, Verdict};
use crate::{Error, ErrorKind, Layout};

/// Writes frames, all or nothing. Its deflater and buffers are made for the first packet that
/// reaches the threshold, and used again.
#[derive(Default)]
pub struct Encoder {
    limits: Limits,
    deflater: Option<Box<deflate::Encoder>>,
    packet: Vec<u8>,
    /// It only grows, so that no byte is cleared twice.
    deflated: Vec<u8>,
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
        let size = stored::size(id, body);
        let written = match threshold {
            Some(threshold) if size >= threshold => self.write_compressed(id, body, size, out),
            _ => stored::write(id, body, threshold.is_some(), self.limits.frame, out),
        };
        written.map_err(|kind| Error::new(kind, 0, "frame"))
    }

    fn write_compressed(
        &mut self,
        id: i32,
        body: &[u8],
        size: usize,
        out: &mut impl Buffer,
    ) -> Verdict {
        self.packet.clear();
        AtMost(self.limits.inflated, VarInt).write_length(
            size,
            &mut self.packet,
            "inflated bytes",
        )?;
        let size_width = self.packet.len();
        id.write(&mut self.packet, VarInt)?;
        self.packet.extend_from_slice(body);
        let (declared_size, packet) = self.packet.split_at(size_width);

        let room = compress_bound(Format::Zlib, size);
        self.deflated.resize(room.max(self.deflated.len()), 0);
        let deflater = (self.deflater)
            .get_or_insert_with(|| Box::new(deflate::Encoder::new(Format::Zlib, Level::DEFAULT)));
        deflater.reset();
        let progress = deflater.compress(packet, &mut self.deflated, Flush::Finish);
        ErrorKind::ensure(progress.done, "the deflater did not finish")?;
        let deflated_size = progress.output.len();

        stored::write_length(size_width + deflated_size, self.limits.frame, out)?;
        out.put(declared_size);
        out.put(&self.deflated[..deflated_size]);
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
