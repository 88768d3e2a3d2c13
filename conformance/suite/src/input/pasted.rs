//! Bytes as people paste them. What could mean other bytes is refused.

use super::dump;

/// Reads a hex dump with offsets, a list of decimal bytes, or hex in either case. Hex may have
/// spaces, line breaks, commas, colons or dashes between bytes, `0x` or `\x` before them, and
/// quotes or brackets around them.
pub fn parse_hex(text: &str) -> Result<Vec<u8>, String> {
    let text = text.trim_matches(is_blank);
    dump::read(text)
        .or_else(|| decimal_list(text))
        .unwrap_or_else(|| plain(text))
}

fn plain(text: &str) -> Result<Vec<u8>, String> {
    let follows_digit = |at: usize| text[..at].ends_with(|c: char| c.is_ascii_hexdigit());
    if text.match_indices('-').any(|(at, _)| !follows_digit(at)) {
        return Err("hex has no minus sign; write a byte of -1 as ff".into());
    }
    // A bare run of digits may have been wrapped anywhere, also inside a byte.
    let lines = || text.lines().map(|line| line.trim_matches(is_blank));
    if lines().all(dump::is_hex) {
        return decode(&String::from_iter(lines()));
    }
    let is_source = text.contains(',') && (text.contains("0x") || text.contains("0X"));
    let is_escaped = text.matches("\\x").nth(1).is_some();
    let mut digits = String::with_capacity(text.len());
    for group in groups(text) {
        let prefixed = ["0x", "0X", "x"]
            .iter()
            .find_map(|prefix| group.strip_prefix(prefix));
        let hex = prefixed.unwrap_or(group);
        let fault = |why: &str| format!("{:?} {why}", group.chars().take(24).collect::<String>());
        if let Some(other) = hex.chars().find(|c| !c.is_ascii_hexdigit()) {
            return Err(fault(&format!("holds {other:?}, which is not a hex digit")));
        }
        match hex.len() {
            0 => return Err(fault("has no digits")),
            _ if is_source && prefixed.is_none() && is_decimal(hex) => {
                return Err(fault("may be decimal, since others have 0x"));
            }
            3.. if is_escaped && group.starts_with('x') => {
                return Err(fault("may be one escaped byte and then text"));
            }
            1 if prefixed.is_some() => digits.push('0'),
            length if length % 2 == 1 => return Err(fault("has an odd number of digits")),
            _ => {}
        }
        digits.push_str(hex);
    }
    decode(&digits)
}

fn decode(digits: &str) -> Result<Vec<u8>, String> {
    let mut bytes = vec![0; digits.len() / 2];
    let decoded = hex::decode_to_slice(digits, &mut bytes);
    decoded
        .map(|()| bytes)
        .map_err(|_| format!("an odd number of hex digits ({})", digits.len()))
}

/// `[16, -2, 127]`, as Java, Go, Python and Rust print bytes. `None` if the text is no such list.
fn decimal_list(text: &str) -> Option<Result<Vec<u8>, String>> {
    let bare = text.trim_matches(['"', '\'', '`', ';']);
    let inner = bare
        .strip_prefix(['[', '{', '('])
        .and_then(|list| list.strip_suffix([']', '}', ')']));
    let list = inner.or(Some(bare).filter(|bare| bare.contains(',')))?;
    let items = || {
        list.split(|c| c == ',' || is_blank(c))
            .filter(|item| !item.is_empty())
    };
    if items().next().is_none()
        || !items().all(|item| is_decimal(item.strip_prefix('-').unwrap_or(item)))
    {
        return None;
    }
    let byte = |item: &str| match item.parse::<i16>() {
        Ok(number @ -128..=255) if number.to_string() == item => Some(number as u8),
        _ => None,
    };
    // No byte in hex has a sign or three digits, and one digit reads the same either way.
    let is_certain = items().any(|item| item.starts_with('-') || item.len() == 3)
        || items().all(|item| item.len() == 1);
    match (items().map(byte).collect(), inner) {
        (Some(bytes), _) if is_certain => Some(Ok(bytes)),
        (_, None) => None,
        _ => Some(Err(
            "this list may be decimal or hex; write 0x before each byte in hex".into(),
        )),
    }
}

fn groups(text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |c| {
        matches!(
            c,
            ',' | ':' | ';' | '-' | '"' | '\'' | '`' | '[' | ']' | '{' | '}' | '\\'
        )
    };
    text.split(move |c| is_mark(c) || is_blank(c))
        .filter(|group| !group.is_empty())
}

fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}
