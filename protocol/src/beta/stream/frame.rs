//! A packet that outlives the buffer it came in.

use core::marker::PhantomData;

use bytes::Bytes;

use super::Flow;
use crate::Layout;
use crate::beta::Dialect;
use crate::wire::Quiet;

/// The bytes of one checked packet. It can be kept, shared and forwarded without copying.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame<F> {
    bytes: Bytes,
    dialect: Dialect,
    flow: PhantomData<F>,
}

impl<F: Flow> Frame<F> {
    #[inline]
    pub(super) fn of_checked(bytes: Bytes, dialect: Dialect) -> Self {
        Self {
            bytes,
            dialect,
            flow: PhantomData,
        }
    }

    /// The packet, borrowed from the frame.
    #[inline(always)]
    pub fn packet(&self) -> F::Packet<'_> {
        F::Packet::parse_then(
            &self.bytes,
            self.dialect,
            &mut Quiet,
            #[inline(always)]
            |_, packet| packet,
            |_| unreachable!("a frame is made only of bytes that have parsed"),
        )
    }

    /// The packet's id.
    #[inline]
    pub fn id(&self) -> u8 {
        self.bytes[0]
    }

    /// The packet as it came, id included.
    #[inline]
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// The packet as it came, id included.
    #[inline]
    pub fn into_bytes(self) -> Bytes {
        self.bytes
    }
}
