//! A file or pipe, read through one sliding buffer.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use sirocco::inflate;

use super::replay::{Replay, refusal};

/// Small enough to stay in the processor's cache between the read and the parse. It is no whole
/// number of pages: the buffer lies 16 bytes into one, and AMD's Zen 3 copies several times as
/// slowly to a place just ahead of its source's.
const READ_SIZE: usize = (128 << 10) - 64;

/// The first bytes of files that people mistake for a capture. No stream starts with any of them.
const OTHER_FILES: [(&[u8], &str); 13] = [
    (b"PK\x05\x06", "an empty zip archive"),
    (b"7z\xbc\xaf", "a 7z archive: unpack it first"),
    (b"Rar!", "a RAR archive: unpack it first"),
    (
        b"\x28\xb5\x2f\xfd",
        "compressed with zstd, and only gzip is read: unpack it first",
    ),
    (
        b"\x04\x22\x4d\x18",
        "compressed with LZ4, and only gzip is read: unpack it first",
    ),
    (
        b"\xfd7zX",
        "compressed with xz, and only gzip is read: unpack it first",
    ),
    (
        b"BZh9",
        "compressed with bzip2, and only gzip is read: unpack it first",
    ),
    (
        b"GMBU",
        "a Network Monitor capture: convert it with `editcap`",
    ),
    (b"snoo", "a snoop capture: convert it with `editcap`"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"%PDF", "a PDF document"),
    (b"\x7fELF", "a program"),
];

/// What an input holds, by its first bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Pcap,
    Pcapng,
    /// Perhaps a replay.
    Zip,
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
            input = Self::with_magic(Box::new(Gzip::new(BufReader::with_capacity(
                READ_SIZE, zipped,
            ))))?;
        }
        let format = match input.unread() {
            [0xd4, 0xc3, 0xb2, 0xa1, ..]
            | [0xa1, 0xb2, 0xc3, 0xd4, ..]
            | [0x34, 0xcd, 0xb2, 0xa1, ..]
            | [0x4d, 0x3c, 0xb2, 0xa1, ..]
            | [0xa1, 0xb2, 0x3c, 0x4d, ..] => Format::Pcap,
            [0x0a, 0x0d, 0x0d, 0x0a, ..] => Format::Pcapng,
            [b'P', b'K', 3, 4, ..] => Format::Zip,
            start => match OTHER_FILES
                .iter()
                .find(|(magic, _)| start.starts_with(magic))
            {
                Some((_, what)) => return Err(refusal(what)),
                None => Format::Raw,
            },
        };
        Ok((input, format))
    }

    pub(crate) fn into_replay(self) -> io::Result<Replay> {
        Replay::open(self.buffer[self.start..self.end].chain(self.reader))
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

/// The members of a gzip file. Tapes and some tools pad one with zeros, which gzip takes too.
struct Gzip<R>(Option<inflate::Reader<R>>);

impl<R: BufRead> Gzip<R> {
    fn new(file: R) -> Self {
        Self(Some(inflate::Reader::new(sirocco::Format::Gzip, file)))
    }
}

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            if let length @ 1.. = member.read(buffer)? {
                return Ok(length);
            }
            let file = member.get_mut();
            match file
                .fill_buf()?
                .iter()
                .take_while(|&&byte| byte == 0)
                .count()
            {
                0 if file.fill_buf()?.is_empty() => break,
                0 => {
                    self.0 = self
                        .0
                        .take()
                        .and_then(|member| Self::new(member.into_inner()).0)
                }
                zeros => file.consume(zeros),
            }
        }
        Ok(0)
    }
}
