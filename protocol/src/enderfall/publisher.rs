//! The server's side of what a block shows.

use alloc::vec::Vec;
use core::mem;

use super::{
    Contents, Controller, Items, Refusal, ShownStack, Snapshot, Spec, Tank, Tanks, UpdateTag,
};
use crate::wire::{Blob, Buffer, Slot, nbt::Root};
use crate::{Encode, Error};

/// A block's inventory and tanks. A [`Publisher`] asks only for those that its spec declares, so
/// the others cannot leak.
pub trait Storage {
    /// Why a stack could not be encoded.
    type Error;

    /// Appends the game's encoding of the stack in `slot` to `out`, or nothing for an empty slot.
    /// `out` is empty at the call. [`write_stack`](super::write_stack) makes that encoding.
    fn write_stack(&self, slot: Slot, out: &mut Vec<u8>) -> Result<(), Self::Error>;

    /// What the tank `name` holds.
    fn tank(&self, name: &str) -> Option<Contents<'_>>;
}

/// Writes one block's update tags.
///
/// ```
/// use mobwire::enderfall::{Contents, Published, Publisher, Replica, Spec, Storage, write_stack};
/// use mobwire::modern::{Protocol, item::SavedStack};
/// use mobwire::wire::{Slot, Tick, nbt::TagError};
///
/// struct Chest([SavedStack<'static>; 2]);
///
/// impl Storage for Chest {
///     type Error = TagError;
///
///     fn write_stack(&self, slot: Slot, out: &mut Vec<u8>) -> Result<(), Self::Error> {
///         write_stack(&self.0[usize::from(slot.0)], Protocol::V767, out)
///     }
///
///     fn tank(&self, _: &str) -> Option<Contents<'_>> {
///         None
///     }
/// }
///
/// let spec = Spec::new([0], [], ["open"])?;
/// let mut publisher = Publisher::new(spec.clone());
/// publisher.controller_mut().play("open", Tick(100))?;
/// let mut tag = Vec::new();
/// let chest = Chest([SavedStack::new("minecraft:egg", 3), SavedStack::new("minecraft:diamond", 1)]);
/// let published = publisher.publish(&chest, Protocol::V767, &mut tag);
/// assert_eq!(published, Published::Whole);
///
/// let mut replica = Replica::new(spec, Protocol::V767);
/// replica.receive(&tag)?;
/// assert_eq!(replica.snapshot().unwrap().items.0.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Publisher {
    controller: Controller,
    is_blank: bool,
    /// One for each declared slot, kept for their allocations.
    stacks: Vec<Vec<u8>>,
}

/// What a [`Publisher`] wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "a blanked display is reported only once"]
pub enum Published<E> {
    /// All that the block shows.
    Whole,
    /// Every slot and tank empty, with the animation kept, and the last tag was not: tell someone.
    Blanked(Refusal<E>),
    /// The same, and it has been reported.
    StillBlank,
}

impl Publisher {
    /// One with an idle animation.
    pub fn new(spec: Spec) -> Self {
        let stacks = alloc::vec![Vec::new(); spec.slots().len()];
        Self {
            controller: Controller::new(spec),
            is_blank: false,
            stacks,
        }
    }

    /// The block's animation.
    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    /// The block's animation, to start or stop.
    pub fn controller_mut(&mut self) -> &mut Controller {
        &mut self.controller
    }

    /// Appends the block's update tag to `out`. There is always one that a client will take.
    ///
    /// `root` is the game version's: a modern `Protocol` converts to it.
    pub fn publish<S: Storage>(
        &mut self,
        storage: &S,
        root: impl Into<Root>,
        out: &mut impl Buffer,
    ) -> Published<S::Error> {
        let root = root.into();
        let cause = self.read_stacks(storage).err().or_else(|| {
            self.write(|name| storage.tank(name), root, out)
                .err()
                .map(Refusal::Snapshot)
        });
        let was_blank = mem::replace(&mut self.is_blank, cause.is_some());
        let Some(cause) = cause else {
            return Published::Whole;
        };

        self.stacks.iter_mut().for_each(Vec::clear);
        self.write(|_| None, root, out)
            .expect("an empty snapshot is far below the budget");
        if was_blank {
            Published::StillBlank
        } else {
            Published::Blanked(cause)
        }
    }

    fn read_stacks<S: Storage>(&mut self, storage: &S) -> Result<(), Refusal<S::Error>> {
        let slots = self.controller.spec().slots();
        slots
            .iter()
            .zip(&mut self.stacks)
            .try_for_each(|(&slot, stack)| {
                stack.clear();
                storage
                    .write_stack(slot, stack)
                    .map_err(|error| Refusal::Stack { slot, error })
            })
    }

    fn write<'s>(
        &self,
        tank: impl Fn(&str) -> Option<Contents<'s>>,
        root: Root,
        out: &mut impl Buffer,
    ) -> Result<(), Error> {
        let spec = self.controller.spec();
        let stacks = spec.slots().iter().zip(&self.stacks);
        let snapshot = (!spec.shows_nothing()).then(|| Snapshot {
            items: Items(
                stacks
                    .map(|(&slot, stack)| ShownStack {
                        slot,
                        stack: Blob::new(stack),
                    })
                    .collect(),
            ),
            tanks: Tanks(
                spec.tanks()
                    .map(|(name, _)| {
                        // A tank that has run dry is empty, whatever it held last.
                        let contents = tank(name).filter(|contents| contents.amount != 0);
                        Tank {
                            name: name.into(),
                            contents,
                        }
                    })
                    .collect(),
            ),
            animation: self.controller.animation(),
        });
        UpdateTag(snapshot).encode_with(out, (spec, root))
    }
}
