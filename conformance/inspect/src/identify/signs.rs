//! First bytes that are not the game's.

/// What starts a header of HAProxy's PROXY protocol, in version 1 and in version 2.
const PROXY_LINE: &[u8] = b"PROXY ";
const PROXY_BINARY: &[u8] = b"\r\n\r\n\0\r\nQUIT\n";
const LONGEST_PROXY_LINE: usize = 107;

/// The length of the header that a load balancer has put in front of a client's bytes.
pub(super) fn proxy_header(bytes: &[u8]) -> Option<usize> {
    if let Some(&[_, _, high, low, ..]) = bytes.strip_prefix(PROXY_BINARY) {
        let length = PROXY_BINARY.len() + 4 + usize::from(u16::from_be_bytes([high, low]));
        return (length <= bytes.len()).then_some(length);
    }
    let mut line = bytes
        .starts_with(PROXY_LINE)
        .then(|| bytes.iter().take(LONGEST_PROXY_LINE))?;
    Some(line.position(|&byte| byte == b'\n')? + 1)
}

/// No stream of the game is. The last character may be cut.
pub(super) fn is_text(bytes: &[u8]) -> bool {
    let is_utf8 = str::from_utf8(bytes).map_or_else(|error| error.error_len().is_none(), |_| true);
    is_utf8
        && !bytes
            .iter()
            .any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
}
