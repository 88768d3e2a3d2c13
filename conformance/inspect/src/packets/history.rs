//! What came before a fault.

use std::collections::VecDeque;

use crate::events::Earlier;

const LENGTH: usize = 5;

/// The last few packets of one direction.
#[derive(Default)]
pub(super) struct History(VecDeque<Earlier>);

impl History {
    #[inline]
    pub(super) fn push(&mut self, offset: u64, packet: Option<&'static str>, length: usize) {
        if let Some(last) = self
            .0
            .back_mut()
            .filter(|last| length == 1 && last.packet == packet)
        {
            (last.length, last.count) = (last.length + 1, last.count + 1);
            return;
        }
        if self.0.len() == LENGTH {
            self.0.pop_front();
        }
        self.0.push_back(Earlier {
            offset,
            packet,
            length,
            count: 1,
        });
    }

    /// Oldest first.
    pub(super) fn packets(&self) -> Vec<Earlier> {
        self.0.clone().into()
    }
}
