//! The little that is kept of connections for which the table has no room.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::net::SocketAddr;

/// When this many are remembered, all are forgotten for good.
const REMEMBERED: usize = 200_000;

/// Connections whose further segments are dropped unread. If each came back as a new one, those
/// that take turns would push each other out, and be identified anew at every segment.
#[derive(Default)]
pub(super) struct Forgotten {
    /// By a hash of its addresses, whether more data from it would be a loss not yet counted.
    is_wanted: HashMap<u64, bool>,
    /// How many that were wanted have sent more.
    pub(super) lost: u64,
}

impl Forgotten {
    pub(super) fn add(&mut self, addresses: [SocketAddr; 2], is_wanted: bool) {
        if self.is_wanted.len() == REMEMBERED {
            self.is_wanted.clear();
        }
        self.is_wanted.insert(self.hash(addresses), is_wanted);
    }

    /// A new connection has these addresses.
    pub(super) fn remove(&mut self, addresses: [SocketAddr; 2]) {
        self.is_wanted.remove(&self.hash(addresses));
    }

    /// Whether a segment with these addresses is to be dropped.
    pub(super) fn drops(&mut self, addresses: [SocketAddr; 2], has_data: bool) -> bool {
        let hash = self.hash(addresses);
        let Some(is_wanted) = self.is_wanted.get_mut(&hash) else {
            return false;
        };
        if has_data && std::mem::take(is_wanted) {
            self.lost += 1;
        }
        true
    }

    fn hash(&self, addresses: [SocketAddr; 2]) -> u64 {
        self.is_wanted.hasher().hash_one(addresses)
    }
}
