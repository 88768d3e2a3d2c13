//! Text and hex as people save and paste them.

mod dump;
mod pasted;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use pasted::parse_hex;

/// The most bytes of one text: a file, standard input, or a line of the adapter protocol. The
/// largest message, an 8 MiB packet, takes 16 MiB as hex.
pub const MAX_TEXT: usize = 64 << 20;

/// All of `source` as text: UTF-8, or what its byte order mark says.
pub fn read_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(MAX_TEXT as u64 + 1).read_to_end(&mut bytes)? > MAX_TEXT {
        return Err(io::Error::other(format!(
            "longer than the limit of {MAX_TEXT} bytes"
        )));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => Err(io::Error::other(format!(
            "not valid {} text",
            encoding.name()
        ))),
    }
}

/// The same for a file.
pub(crate) fn read_file(path: &Path) -> io::Result<String> {
    read_text(File::open(path)?)
}

pub(crate) fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}
