//! A packet that outlives the buffer it came in.

use core::{fmt, marker::PhantomData};

use bytes::{Buf, Bytes, BytesMut};

use super::Flow;
use crate::Layout;
use crate::beta::Dialect;
use crate::wire::Quiet;

/// The bytes of one checked packet. It can be kept, shared and forwarded.
#[derive(Clone)]
pub struct Frame<F> {
    held: Held,
    dialect: Dialect,
    flow: PhantomData<F>,
}

/// To share a buffer takes two atomic operations, which cost more than to copy a short packet.
#[derive(Clone)]
enum Held {
    Copied([u8; SHORT], u8),
    Shared(Bytes),
}

const SHORT: usize = 32;

impl<F: Flow> Frame<F> {
    /// Takes the checked packet of this length from the front of `buffer`.
    #[inline(always)]
    pub(super) fn split_from(buffer: &mut BytesMut, length: usize, dialect: Dialect) -> Self {
        let held = match buffer.first_chunk() {
            Some(&window) if length <= SHORT => {
                buffer.advance(length);
                Held::Copied(window, length as u8)
            }
            _ => Held::Shared(buffer.split_to(length).freeze()),
        };
        Self {
            held,
            dialect,
            flow: PhantomData,
        }
    }

    /// The packet, borrowed from the frame.
    #[inline(always)]
    pub fn packet(&self) -> F::Packet<'_> {
        F::Packet::parse_then(
            self.bytes(),
            self.dialect,
            &mut Quiet,
            #[inline(always)]
            |_, packet| packet,
            |_| unreachable!("a frame is made only of bytes that have parsed"),
        )
    }
}

impl<F> Frame<F> {
    /// The packet's id.
    #[inline]
    pub fn id(&self) -> u8 {
        self.bytes()[0]
    }

    /// The packet as it came, id included.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.held {
            Held::Copied(window, length) => &window[..usize::from(*length)],
            Held::Shared(bytes) => bytes,
        }
    }

    /// The packet as it came, id included. This may allocate for a short one.
    #[inline]
    pub fn into_bytes(self) -> Bytes {
        match self.held {
            Held::Copied(..) => Bytes::copy_from_slice(self.bytes()),
            Held::Shared(bytes) => bytes,
        }
    }
}

impl<F> PartialEq for Frame<F> {
    fn eq(&self, other: &Self) -> bool {
        (self.bytes(), self.dialect) == (other.bytes(), other.dialect)
    }
}

impl<F> Eq for Frame<F> {}

impl<F> fmt::Debug for Frame<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("bytes", &crate::wire::Blob::new(self.bytes()))
            .field("dialect", &self.dialect)
            .finish()
    }
}
