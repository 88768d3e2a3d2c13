//! Output by the million lines: put together as bytes, with no style that would be dropped again.

use std::fmt;
use std::io::{self, Write};

use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use anstyle::Style;

use crate::terminal::{escape, is_plain};

/// Lines are passed on once they fill this many bytes.
const BATCH: usize = 64 << 10;

/// Buffers lines. Only [`Self::flush`] fails, and nothing is passed on after a failure.
pub struct Printer<'a> {
    /// Whole lines, and the start of the next.
    pub buffer: Vec<u8>,
    has_styles: bool,
    sink: Box<dyn Write + 'a>,
    failure: Option<io::Error>,
}

impl<'a> Printer<'a> {
    pub fn plain(sink: impl Write + 'a) -> Self {
        Self::new(Box::new(sink), false)
    }

    pub fn with_styles(sink: impl Write + 'a) -> Self {
        Self::new(Box::new(sink), true)
    }

    /// On standard output or error, with styles if that takes them.
    pub fn on(stream: impl RawStream + AsLockedWrite + 'a) -> Self {
        match AutoStream::choice(&stream) {
            ColorChoice::Never => Self::plain(stream),
            choice => Self::with_styles(AutoStream::new(stream, choice)),
        }
    }

    fn new(sink: Box<dyn Write + 'a>, has_styles: bool) -> Self {
        Self {
            buffer: Vec::new(),
            has_styles,
            sink,
            failure: None,
        }
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.buffer.extend_from_slice(text.as_bytes());
        self
    }

    /// Writes `text` as [`escape`] shows it.
    pub fn untrusted(&mut self, text: &str) -> &mut Self {
        if is_plain(text.as_bytes()) {
            return self.text(text);
        }
        write!(self, "{}", escape(text))
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    /// A place in a stream, flush right in the column that offsets have.
    #[inline]
    pub fn offset(&mut self, offset: u64) -> &mut Self {
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(offset);
        self.spaces(8_usize.saturating_sub(digits.len()))
            .text(digits)
    }

    #[inline]
    pub fn spaces(&mut self, count: usize) -> &mut Self {
        self.buffer.resize(self.buffer.len() + count, b' ');
        self
    }

    /// For `write!`, which is slower than the other ways in.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) -> &mut Self {
        self.buffer
            .write_fmt(arguments)
            .expect("a vector takes all");
        self
    }

    /// Gives `style` to what `write` writes.
    #[inline]
    pub fn styled(
        &mut self,
        style: Style,
        write: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        if !self.has_styles {
            return write(self);
        }
        write!(self, "{style}");
        write!(write(self), "{style:#}")
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.buffer.push(b'\n');
        if self.buffer.len() >= BATCH {
            self.pass_on();
        }
    }

    /// Makes `outcome` the result of flushing, if it is the first failure.
    pub fn check(&mut self, outcome: io::Result<()>) {
        if self.failure.is_none() {
            self.failure = outcome.err();
        }
    }

    /// Passes on every line. Once that has failed, it gives the kind of the failure.
    pub fn flush(&mut self) -> io::Result<()> {
        self.pass_on();
        if self.failure.is_none() {
            self.failure = self.sink.flush().err();
        }
        self.failure
            .as_ref()
            .map_or(Ok(()), |error| Err(error.kind().into()))
    }

    /// Flushes, and gives the first failure in full.
    pub fn finish(mut self) -> io::Result<()> {
        let flushed = self.flush();
        self.failure.map_or(flushed, Err)
    }

    fn pass_on(&mut self) {
        if self.failure.is_none() {
            self.failure = self.sink.write_all(&self.buffer).err();
        }
        self.buffer.clear();
    }
}
