//! The block entities of the chunks in view.

use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};
use core::fmt;

use super::Event;
use crate::modern::{BlockEntityData, BlockPos, BlockUpdate, Message};

pub(super) type Receiver<B> = dyn Fn(&BlockEntityData<'_>, &mut Option<B>) + Send + Sync;

const AIR: i32 = 0;

#[derive(Clone)]
pub(super) struct Blocks<B> {
    receive: Arc<Receiver<B>>,
    /// By chunk and position, a block entity's type and what the caller keeps of it.
    chunks: BTreeMap<[i32; 2], BTreeMap<BlockPos, (i32, B)>>,
    /// Of chunks and block entities together.
    count: usize,
}

impl<B> Blocks<B> {
    pub(super) fn new(receive: Arc<Receiver<B>>) -> Self {
        let chunks = BTreeMap::new();
        Self {
            receive,
            chunks,
            count: 0,
        }
    }

    pub(super) fn get(&self, position: BlockPos) -> Option<&B> {
        Some(&self.chunks.get(&chunk_of(position))?.get(&position)?.1)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (BlockPos, &B)> {
        let all = self.chunks.values().flatten();
        all.map(|(&position, (_, state))| (position, state))
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// The most by which a message can raise the count.
    pub(super) fn growth(&self, message: &Message<'_>) -> usize {
        match message {
            Message::ChunkData(chunk) => 1 + chunk.block_entities.len(),
            Message::BlockEntityData(_) => 1,
            _ => 0,
        }
    }

    pub(super) fn clear(&mut self) {
        (self.chunks, self.count) = (BTreeMap::new(), 0);
    }

    pub(super) fn take(&mut self, message: &Message<'_>, events: &mut Vec<Event>) {
        match message {
            Message::ChunkData(chunk) => {
                self.forget([chunk.x, chunk.z], events);
                self.chunks.insert([chunk.x, chunk.z], BTreeMap::new());
                self.count += 1;
                chunk.placed().for_each(|block| self.update(&block, events));
            }
            Message::ForgetChunk(chunk) => self.forget([chunk.x, chunk.z], events),
            Message::BlockEntityData(block) => self.update(block, events),
            Message::BlockUpdate(update) => self.replace_block(*update, events),
            Message::SectionUpdate(section) => {
                (section.updates()).for_each(|update| self.replace_block(update, events));
            }
            _ => {}
        }
    }

    fn update(&mut self, block: &BlockEntityData<'_>, events: &mut Vec<Event>) {
        let (position, block_type) = (block.position, block.block_entity_type);
        let Some(chunk) = self.chunks.get_mut(&chunk_of(position)) else {
            return;
        };
        let before = chunk.remove(&position);
        let was_held = before.is_some();
        let mut state = before
            .filter(|held| held.0 == block_type)
            .map(|held| held.1);
        (self.receive)(block, &mut state);
        self.count = self.count + usize::from(state.is_some()) - usize::from(was_held);
        if let Some(state) = state {
            chunk.insert(position, (block_type, state));
            events.push(Event::BlockEntity(position));
        } else if was_held {
            events.push(Event::BlockEntityRemoved(position));
        }
    }

    /// Which other states have a block entity is not on the wire.
    fn replace_block(
        &mut self,
        BlockUpdate { position, state }: BlockUpdate,
        events: &mut Vec<Event>,
    ) {
        if state == AIR
            && let Some(chunk) = self.chunks.get_mut(&chunk_of(position))
            && chunk.remove(&position).is_some()
        {
            self.count -= 1;
            events.push(Event::BlockEntityRemoved(position));
        }
    }

    fn forget(&mut self, chunk: [i32; 2], events: &mut Vec<Event>) {
        if let Some(blocks) = self.chunks.remove(&chunk) {
            self.count -= 1 + blocks.len();
            events.extend(blocks.into_keys().map(Event::BlockEntityRemoved));
        }
    }
}

fn chunk_of(position: BlockPos) -> [i32; 2] {
    [position.x >> 4, position.z >> 4]
}

impl<B: fmt::Debug> fmt::Debug for Blocks<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chunks.fmt(f)
    }
}
