//! Text and hex as people save and paste them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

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

pub fn read_file(path: &Path) -> io::Result<String> {
    read_text(File::open(path)?)
}

pub fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

/// Reads hex in either case, with spaces, line breaks, commas, colons or dashes between bytes,
/// `0x` or `\x` before them, and quotes or brackets around them.
pub fn parse_hex(text: &str) -> Result<Vec<u8>, String> {
    let text = text.trim_matches(is_blank);
    refuse_lookalikes(text)?;
    // A bare run of digits may have been wrapped anywhere, also inside a byte.
    let bare = text
        .lines()
        .all(|line| const_hex::check_raw(line.trim_matches(is_blank)));
    let mut digits = String::with_capacity(text.len());
    for group in text.split(is_separator).filter(|group| !group.is_empty()) {
        let prefixed = ["0x", "0X", "x"]
            .iter()
            .find_map(|prefix| group.strip_prefix(prefix));
        let hex = prefixed.unwrap_or(group);
        let fault = |why: &str| format!("{:?} {why}", group.chars().take(24).collect::<String>());
        if !const_hex::check_raw(hex)
            && let Some(other) = hex.chars().find(|c| !c.is_ascii_hexdigit())
        {
            return Err(fault(&format!("holds {other:?}, which is not a hex digit")));
        }
        match hex.len() {
            0 => return Err(fault("has no digits")),
            1 if prefixed.is_some() => digits.push('0'),
            length if length % 2 == 1 && !bare => return Err(fault("has an odd number of digits")),
            _ => {}
        }
        digits.push_str(hex);
    }
    const_hex::decode(&digits)
        .map_err(|_| format!("an odd number of hex digits ({})", digits.len()))
}

fn is_separator(character: char) -> bool {
    matches!(
        character,
        ',' | ':' | ';' | '-' | '"' | '\'' | '`' | '[' | ']' | '{' | '}' | '\\'
    ) || is_blank(character)
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// Refuses text that is made of hex digits but means other bytes.
fn refuse_lookalikes(text: &str) -> Result<(), String> {
    let after_zeros = text.trim_start_matches('0');
    if text.len() - after_zeros.len() >= 4
        && [": ", "  "].iter().any(|gap| after_zeros.starts_with(gap))
    {
        return Err(
            "this looks like a dump with offsets; give the bytes alone, as `xxd -p` prints them"
                .into(),
        );
    }
    if text.starts_with(['[', '{'])
        && !text.contains(|c: char| c.is_ascii_alphabetic())
        && text.contains(|c: char| c.is_ascii_digit())
    {
        return Err("this list may be decimal; if it is hex, drop the brackets or write 0x before each byte".into());
    }
    let follows_digit = |at: usize| text[..at].ends_with(|c: char| c.is_ascii_hexdigit());
    if text.match_indices('-').any(|(at, _)| !follows_digit(at)) {
        return Err("hex has no minus sign; write a byte of -1 as ff".into());
    }
    Ok(())
}
