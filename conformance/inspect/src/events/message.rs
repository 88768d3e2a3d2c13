//! A decoded message of any type.

use mobwire::Error;
use mobwire::wire::FieldRange;

use super::readable::Readable;

/// A packet or a payload: its bytes, and its value or the reason why it has none.
pub trait Message {
    /// The name of its row in the registry, if it has one.
    fn codec(&self) -> Option<&str>;
    /// What that codec must know beyond the bytes.
    fn context(&self) -> serde_json::Value;
    /// Inflated, if they were compressed.
    fn bytes(&self) -> &[u8];
    /// Why it does not decode.
    fn error(&self) -> Option<&Error>;
    /// Shows `visit` its fields, inner ones first, as far as it decodes.
    fn trace(&self, visit: &mut dyn FnMut(FieldRange<'_>));
    /// Writes `null` after an error.
    fn write_json(&self, out: &mut Vec<u8>) -> serde_json::Result<()>;
    /// Gives nothing after an error.
    fn walk(&self, readable: &mut Readable);
}

/// Bytes, and the row of the registry that reads them.
#[non_exhaustive]
pub struct Excerpt {
    /// The row's name.
    pub codec: String,
    /// What it must know beyond the bytes.
    pub context: serde_json::Value,
    /// One whole message.
    pub bytes: Vec<u8>,
}

/// Where `inner`, a part of `outer`, starts in it.
pub fn position_in(outer: &[u8], inner: &[u8]) -> usize {
    inner
        .as_ptr()
        .addr()
        .saturating_sub(outer.as_ptr().addr())
        .min(outer.len())
}
