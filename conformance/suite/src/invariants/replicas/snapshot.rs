//! EnderFall's replica, with an item decoder that fails part-way.

use std::fmt::Display;

use mobwire::Decode;
use mobwire::enderfall::{Replica, Snapshot, UpdateTag};

use super::{Pair, transact};
use crate::invariants::{block::Block, is_accepted};
use crate::mutate::Dice;

pub(super) struct Snapshots {
    block: Block,
    replica: Replica<Vec<u8>>,
    model: Option<Snapshot<'static>>,
}

fn decode_stack(stack: &[u8]) -> Result<Vec<u8>, &'static str> {
    match stack {
        [0xe0..=0xff, ..] => Err("no such item"),
        _ => Ok(stack.to_vec()),
    }
}

impl Pair for Snapshots {
    fn new(dice: &mut Dice<'_>) -> Self {
        let block = Block::new(dice);
        let replica = Replica::new(block.spec.clone(), block.root);
        Self {
            block,
            replica,
            model: None,
        }
    }

    fn update(&mut self, dice: &mut Dice<'_>) -> Option<Vec<u8>> {
        (0..=dice.below(3)).for_each(|_| self.block.change_shown(dice));
        Some(self.block.publish().0)
    }

    fn receive(&mut self, tag: &[u8]) -> (bool, bool) {
        let received = self
            .replica
            .receive_with(tag, |_, stack| decode_stack(stack));
        let modelled = transact(&mut self.model, |model| {
            if let Some(new) = UpdateTag::decode_with(tag, (&self.block.spec, self.block.root))
                .ok()?
                .0
            {
                new.items
                    .0
                    .iter()
                    .try_for_each(|shown| decode_stack(&shown.stack).ok().map(drop))?;
                *model = Some(new.into_owned());
            }
            Some(())
        });
        (is_accepted(&received), modelled)
    }

    fn assert_agree(&self, case: &dyn Display) {
        assert_eq!(self.replica.snapshot(), self.model, "{case}");
        let mut shown = self.model.iter().flat_map(|snapshot| &snapshot.items.0);
        for &slot in self.replica.spec().slots() {
            let expected = shown
                .next()
                .map(|shown| shown.stack.to_vec())
                .filter(|stack| !stack.is_empty());
            assert_eq!(
                self.replica.stack(slot),
                expected.as_ref(),
                "slot {slot} of {case}"
            );
        }
    }
}
