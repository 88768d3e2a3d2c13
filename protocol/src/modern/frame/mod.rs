//! Frames: a length, and a packet that may be compressed.
//!
//! These know nothing of states or protocols. A [`Connection`](super::Connection) joins them to a
//! [`Follower`](super::Follower), which sets the threshold.
//!
//! ```
//! use mobwire::modern::frame::{Decoder, Encoder};
//!
//! let mut bytes = Vec::new();
//! Encoder::new().encode(0x17, &[7; 1000], Some(256), &mut bytes)?;
//! assert!(bytes.len() < 50);
//!
//! let mut decoder = Decoder::new();
//! assert!(decoder.decode(&mut &bytes[..5], Some(256))?.is_none());
//! let frame = decoder.decode(&mut &bytes[..], Some(256))?.unwrap();
//! assert_eq!((frame.id, frame.body), (0x17, &[7; 1000][..]));
//! # Ok::<(), mobwire::Error>(())
//! ```

mod decoder;
mod encoder;
mod outline;

pub use decoder::Decoder;
pub(super) use decoder::Strictness;
pub use encoder::Encoder;
pub use outline::Outline;

use super::stored::LONGEST_FRAME;

const LENGTH_BYTES: usize = 3;

/// The sizes past which a frame is refused, before anything is buffered or inflated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The bytes after a frame's length. The format allows no more than the default, 2,097,151.
    pub frame: usize,
    /// A compressed packet once inflated: 8,388,608 by default.
    pub inflated: usize,
}

/// The game's.
impl Default for Limits {
    fn default() -> Self {
        Self {
            frame: LONGEST_FRAME,
            inflated: super::MAX_PACKET_SIZE,
        }
    }
}

/// One frame, borrowed from the input or, if it was compressed, from the [`Decoder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    /// The packet's id.
    pub id: i32,
    /// What follows the id.
    pub body: &'a [u8],
    /// The whole frame as it came, length included.
    pub sent: &'a [u8],
    /// Whether the packet had to be inflated.
    pub is_compressed: bool,
}
