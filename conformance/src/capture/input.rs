//! A file or pipe, read through one sliding buffer.

use std::io::{self, Cursor, ErrorKind, Read};

use flate2::read::MultiGzDecoder;

/// Small enough to stay in the processor's cache between the read and the parse.
const READ_SIZE: usize = 128 << 10;

/// What an input holds, by its first bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Pcap,
    Pcapng,
    /// No capture: the bytes that one side of a connection sent.
    Raw,
}

pub(crate) struct Input<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The offset of `buffer[start]` in the unzipped input.
    position: u64,
    cut_short: bool,
}

impl<'a> Input<'a> {
    /// Starts reading, through gzip if need be.
    pub(crate) fn open(reader: impl Read + 'a) -> io::Result<(Self, Format)> {
        let mut input = Self::with_magic(Box::new(reader))?;
        if input.unread().starts_with(&[0x1f, 0x8b, 0x08]) {
            let zipped = Cursor::new(input.unread().to_vec()).chain(input.reader);
            input = Self::with_magic(Box::new(MultiGzDecoder::new(zipped)))?;
        }
        let format = match input.unread() {
            [0xd4, 0xc3, 0xb2, 0xa1, ..]
            | [0xa1, 0xb2, 0xc3, 0xd4, ..]
            | [0x34, 0xcd, 0xb2, 0xa1, ..]
            | [0x4d, 0x3c, 0xb2, 0xa1, ..]
            | [0xa1, 0xb2, 0x3c, 0x4d, ..] => Format::Pcap,
            [0x0a, 0x0d, 0x0d, 0x0a, ..] => Format::Pcapng,
            // Wireshark can save these two as well.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x04, 0x22, 0x4d, 0x18, ..] => {
                return Err(io::Error::other(
                    "it is compressed with zstd or LZ4, and only gzip is read: unpack it first",
                ));
            }
            _ => Format::Raw,
        };
        Ok((input, format))
    }

    fn with_magic(reader: Box<dyn Read + 'a>) -> io::Result<Self> {
        let mut input = Self {
            reader,
            buffer: vec![0; READ_SIZE],
            start: 0,
            end: 0,
            position: 0,
            cut_short: false,
        };
        while input.unread().len() < 4 && input.read_more()? {}
        Ok(input)
    }

    pub(crate) fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub(crate) fn consume(&mut self, length: usize) {
        self.start += length;
        self.position += length as u64;
    }

    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    /// Whether the gzip stream ended before its trailer.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.cut_short
    }

    /// Appends to the unread bytes. Returns false at the end of the input.
    pub(crate) fn read_more(&mut self) -> io::Result<bool> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == self.buffer.len() {
            self.buffer.resize(2 * self.end, 0);
        }
        loop {
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(length) => {
                    self.end += length;
                    return Ok(length > 0);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                    self.cut_short = true;
                    return Ok(false);
                }
                Err(error) => return Err(error),
            }
        }
    }
}
