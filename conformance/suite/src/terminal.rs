//! Output for people: styles, and text that stays text.

use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, Write as _};

use anstream::adapter::strip_bytes;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use serde::Serialize;

/// Errors and failures. Write `{BAD}text{BAD:#}`.
pub const BAD: Style = AnsiColor::Red.on_default().bold();
/// Passes.
pub const GOOD: Style = AnsiColor::Green.on_default();
/// Warnings and skips.
pub const WARN: Style = AnsiColor::Yellow.on_default();
/// Names and headings.
pub const STRONG: Style = Style::new().bold();
/// Offsets and other detail.
pub const FAINT: Style = Style::new().dimmed();

/// Buffered standard output that drops styles unless it is a terminal. Flush it, to learn of
/// errors.
pub fn stdout() -> impl io::Write {
    BufWriter::with_capacity(64 * 1024, anstream::stdout().lock())
}

/// Prints a value as JSON, with [`escape`]d strings, and holds no copy of it.
pub fn print_json(value: &(impl Serialize + ?Sized), is_indented: bool) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 * 1024, Json(io::stdout().lock(), Vec::new()));
    match is_indented {
        true => serde_json::to_writer_pretty(&mut out, value)?,
        false => serde_json::to_writer(&mut out, value)?,
    }
    out.write_all(b"\n")?;
    out.flush()
}

/// Escapes JSON on its way out. It is written whole characters at a time, and its only line breaks
/// are those between tokens.
struct Json<W>(W, Vec<u8>);

impl<W: io::Write> io::Write for Json<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Self(out, escaped) = self;
        escaped.clear();
        for line in str::from_utf8(bytes).map_err(io::Error::other)?.split('\n') {
            writeln!(escaped, "{}", escape(line))?;
        }
        escaped.pop();
        out.write_all(escaped).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes a line to standard error, dropping its styles unless that is a terminal.
pub fn diagnose(line: impl Display) {
    // Standard error has no buffer, so each piece of a line would be a system call.
    let line = format!("{line}\n");
    // There is nowhere left to report a failure to write to it.
    let _ = match AutoStream::choice(&io::stderr()) {
        ColorChoice::Never => io::stderr().write_all(&strip_bytes(line.as_bytes()).into_vec()),
        _ => anstream::stderr().write_all(line.as_bytes()),
    };
}

/// Writes an untrusted message to standard error, as an error.
pub fn diagnose_error(message: &str) {
    diagnose(format_args!("{BAD}error:{BAD:#} {}", escape(message)));
}

/// Shows untrusted text on one line, with whatever could steer a terminal, reorder the line or
/// break an XML report written as `\n` or `\u001b`. JSON stays JSON, with the same meaning.
pub fn escape(text: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(Escaper(f), "{text}"))
}

/// Whether `text` is all printable ASCII, which [`escape`] leaves as it is.
#[inline]
pub fn is_plain(text: &[u8]) -> bool {
    // With no early exit, many bytes are tested at once.
    let above_space = text.iter().map(|byte| byte.wrapping_sub(b' '));
    above_space.fold(0, u8::max) <= b'~' - b' '
}

struct Escaper<'a, 'f>(&'a mut fmt::Formatter<'f>);

impl fmt::Write for Escaper<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if is_plain(text.as_bytes()) {
            return self.0.write_str(text);
        }
        let mut written = 0;
        for (at, character) in text
            .char_indices()
            .filter(|&(_, character)| steers(character))
        {
            self.0.write_str(&text[written..at])?;
            written = at + character.len_utf8();
            match character {
                '\n' | '\r' | '\t' => write!(self.0, "{}", character.escape_default())?,
                _ => write!(self.0, "\\u{:04x}", u32::from(character))?,
            }
        }
        self.0.write_str(&text[written..])
    }
}

/// Controls, line and paragraph separators, direction marks, and the two characters XML forbids.
fn steers(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
        )
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_steers_a_terminal_is_escaped() {
        assert_eq!(
            super::escape("é\x1b[2J\n\u{202e}").to_string(),
            r"é\u001b[2J\n\u202e"
        );
    }
}
