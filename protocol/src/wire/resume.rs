//! What a stream decoder keeps of a packet that has not all arrived.
//!
//! Without a length prefix, only the parser can tell where a packet ends. Run afresh on every new
//! byte, it would take quadratic time in its loops, so [`Resume`] remembers how far each loop got.

use super::{depth::outermost, nbt::Walk, trace::Hooks};

/// The checked front part of a list.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub(super) bytes: usize,
    pub(super) elements: usize,
}

/// Lists whose progress can matter at once. No Beta packet needs more than two; one that needed
/// more would only be slower.
const LISTS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Resume {
    /// Everything is keyed by offset, since the caller's buffer may move between attempts.
    start_address: usize,
    lists: [Option<(usize, Progress)>; LISTS],
    walk_offset: Option<usize>,
    walk: Walk,
}

impl Resume {
    /// Begins another attempt on the same packet.
    pub(crate) fn over(&mut self, packet: &[u8]) -> &mut Self {
        self.start_address = packet.as_ptr().addr();
        self
    }

    /// Forgets the packet.
    pub(crate) fn clear(&mut self) {
        self.lists = [None; LISTS];
        self.walk_offset = None;
    }

    fn offset(&self, input: &[u8]) -> usize {
        input.as_ptr().addr() - self.start_address
    }
}

impl Hooks for Resume {
    outermost!();

    fn recall(&mut self, list: &[u8]) -> Progress {
        let offset = self.offset(list);
        let known = self
            .lists
            .iter()
            .flatten()
            .find(|(start, _)| *start == offset);
        known.map(|(_, progress)| *progress).unwrap_or_default()
    }

    fn remember(&mut self, list: &[u8], progress: Progress) {
        if progress.bytes == 0 {
            return;
        }
        // This replaces the list's last entry and those of the lists inside its checked part.
        let checked = self.offset(list)..self.offset(list) + progress.bytes;
        for entry in &mut self.lists {
            entry.take_if(|(start, _)| checked.contains(start));
        }
        if let Some(free) = self.lists.iter_mut().find(|entry| entry.is_none()) {
            *free = Some((checked.start, progress));
        }
    }

    fn walk(&mut self, tag: &[u8]) -> Option<&mut Walk> {
        let offset = Some(self.offset(tag));
        if self.walk_offset != offset {
            self.walk_offset = offset;
            self.walk.restart();
        }
        Some(&mut self.walk)
    }
}
