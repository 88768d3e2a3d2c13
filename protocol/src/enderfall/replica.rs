//! The client's copy of what a block shows.

use alloc::{borrow::ToOwned, vec::Vec};
use core::{convert::Infallible, mem};

use super::animation::Held;
use super::{Items, Refusal, Snapshot, Spec, Tanks, UpdateTag};
use crate::wire::{List, Slot, nbt::Root};
use crate::{Decode, Error};

/// The last good snapshot of one block. An update replaces items, tanks and animation together, or
/// changes nothing.
///
/// `I` is the caller's own type for a stack, if it decodes them with
/// [`receive_with`](Self::receive_with).
///
/// ```
/// use mobwire::enderfall::{Received, Replica, Spec};
/// use mobwire::wire::nbt::Root;
///
/// let mut replica = Replica::new(Spec::new([0], [], [])?, Root::NAMELESS);
/// assert_eq!(replica.receive(&[0x0a, 0x00])?, Received::NotVisual);
/// assert!(replica.receive(&[0x0a, 0x07]).is_err());
/// assert!(replica.snapshot().is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replica<I = ()> {
    spec: Spec,
    root: Root,
    has_snapshot: bool,
    /// The elements of the two lists, as they came.
    item_bytes: Vec<u8>,
    tank_bytes: Vec<u8>,
    animation: Option<Held>,
    /// One for each declared slot.
    decoded: Vec<Option<I>>,
    /// Where the next stacks are decoded, so that a failure part-way touches nothing above.
    staged: Vec<Option<I>>,
}

/// What an accepted tag did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Received {
    /// It replaced the snapshot.
    Replaced,
    /// It was no visual update, and changed nothing.
    NotVisual,
}

impl Replica {
    /// Takes a block entity's update tag, leaving its stacks as bytes.
    pub fn receive(&mut self, tag: &[u8]) -> Result<Received, Error> {
        self.receive_with(tag, |_, _| Ok::<(), Infallible>(()))
            .map_err(|refusal| match refusal {
                Refusal::Snapshot(error) => error,
                Refusal::Stack { error, .. } => match error {},
            })
    }
}

impl<I> Replica<I> {
    /// One with no snapshot yet. `root` is the game version's: a modern `Protocol` converts to it.
    pub fn new(spec: Spec, root: impl Into<Root>) -> Self {
        Self {
            spec,
            root: root.into(),
            has_snapshot: false,
            item_bytes: Vec::new(),
            tank_bytes: Vec::new(),
            animation: None,
            decoded: Vec::new(),
            staged: Vec::new(),
        }
    }

    /// Takes a block entity's update tag. `decode_stack` runs on each stack that is not empty, after
    /// all framing has passed and before anything is replaced.
    pub fn receive_with<E>(
        &mut self,
        tag: &[u8],
        mut decode_stack: impl FnMut(Slot, &[u8]) -> Result<I, E>,
    ) -> Result<Received, Refusal<E>> {
        let tag =
            UpdateTag::decode_with(tag, (&self.spec, self.root)).map_err(Refusal::Snapshot)?;
        let Some(snapshot) = tag.0 else {
            return Ok(Received::NotVisual);
        };

        self.staged.clear();
        for shown in &snapshot.items.0 {
            let stack = (!shown.stack.is_empty()).then(|| decode_stack(shown.slot, &shown.stack));
            self.staged
                .push(stack.transpose().map_err(|error| Refusal::Stack {
                    slot: shown.slot,
                    error,
                })?);
        }
        self.replace(&snapshot);
        Ok(Received::Replaced)
    }

    /// The only step that changes what the replica shows.
    fn replace(
        &mut self,
        Snapshot {
            items,
            tanks,
            animation,
        }: &Snapshot<'_>,
    ) {
        self.has_snapshot = true;
        items
            .0
            .wire_bytes()
            .unwrap_or_default()
            .clone_into(&mut self.item_bytes);
        tanks
            .0
            .wire_bytes()
            .unwrap_or_default()
            .clone_into(&mut self.tank_bytes);
        self.animation = animation.0.as_ref().and_then(|playing| {
            let name = self.spec.animation_index(playing.name.as_bytes()).ok()?;
            Some(Held {
                name,
                start_tick: playing.start_tick,
                stop_tick: playing.stop_tick,
            })
        });
        mem::swap(&mut self.decoded, &mut self.staged);
        self.staged.clear();
    }

    /// What the block shows, or `None` before the first update.
    pub fn snapshot(&self) -> Option<Snapshot<'_>> {
        self.has_snapshot.then_some(Snapshot {
            items: Items(List::from_checked(&self.item_bytes, self.spec.slots().len(), ()).ok()?),
            tanks: Tanks(List::from_checked(&self.tank_bytes, self.spec.tanks().len(), ()).ok()?),
            animation: Held::show(self.animation, &self.spec),
        })
    }

    /// What the caller's decoder made of the stack in `slot`, unless that is empty or not shown.
    pub fn stack(&self, slot: Slot) -> Option<&I> {
        self.decoded
            .get(self.spec.slots().binary_search(&slot).ok()?)?
            .as_ref()
    }

    /// The block's spec.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }
}
