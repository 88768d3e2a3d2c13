//! Where the containers of a deep tag end.
//!
//! A container has no size on the wire, so stepping over it means reading it, and a visit to every
//! tag reads each byte once for each level above it. Up to [`LEVELS`](super::skim::LEVELS) that is
//! cheaper than an index. Past them, a view makes one and shares it with the views below it.

use alloc::{sync::Arc, vec::Vec};

use super::Root;
use super::walk::{self, Edge};

/// Views hold their bytes up to the end of the input, so a place is known by how many are left.
pub(super) struct Index {
    bytes_left: usize,
    /// At the offset of each container's payload, its size; 0 for one past 4 GiB.
    sizes: Vec<u32>,
}

impl Index {
    /// The index of a checked payload.
    #[cold]
    pub(super) fn of(payload: &[u8], kind: u8) -> Arc<Self> {
        let bytes_left = payload.len();
        let (mut open, mut sizes) = (Vec::new(), Vec::new());
        let mut watch = |edge| match edge {
            Edge::Start(left) => {
                open.push(left);
                sizes.resize(bytes_left - left + 1, 0);
            }
            Edge::End(left) => {
                if let Some(start) = open.pop() {
                    sizes[bytes_left - start] = u32::try_from(start - left).unwrap_or(0);
                }
            }
        };
        let _ = walk::afresh(payload, kind, Root::NAMELESS_ANY, 0, &mut watch);
        Arc::new(Self { bytes_left, sizes })
    }

    /// What follows `payload`, if it is that of a container in the index.
    pub(super) fn after<'a>(&self, payload: &'a [u8]) -> Option<&'a [u8]> {
        let offset = self.bytes_left.checked_sub(payload.len())?;
        let size = *self.sizes.get(offset).filter(|size| **size != 0)?;
        payload.get(size as usize..)
    }
}
