//! An EnderFall block with random contents, and what its publisher may tell of them.

use std::collections::BTreeMap;

use mobwire::enderfall::{BUDGET, Contents, Published, Publisher, Replica, Spec, Storage};
use mobwire::modern::Protocol;
use mobwire::wire::{Slot, Tick, nbt::Root};

use super::Tally;
use crate::mutate::Dice;

/// Names that no generated spec declares, and names that some do.
const TANKS: [&str; 5] = ["hidden", "tank1", "a", "tank", "tank10"];

#[derive(Clone, Debug, Default)]
struct Contained {
    /// `None` is a stack that cannot be encoded.
    stacks: BTreeMap<Slot, Option<Vec<u8>>>,
    tanks: BTreeMap<String, Option<Contents<'static>>>,
}

impl Storage for Contained {
    type Error = &'static str;

    fn write_stack(&self, slot: Slot, out: &mut Vec<u8>) -> Result<(), Self::Error> {
        if let Some(stack) = self.stacks.get(&slot) {
            out.extend(stack.as_ref().ok_or("no encoding")?);
        }
        Ok(())
    }

    fn tank(&self, name: &str) -> Option<Contents<'_>> {
        self.tanks.get(name)?.clone()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) spec: Spec,
    pub(super) root: Root,
    publisher: Publisher,
    contained: Contained,
}

impl Block {
    pub(super) fn new(dice: &mut Dice<'_>) -> Self {
        let spec: Spec = dice.any();
        Self {
            root: (*dice.pick(Protocol::ALL)).into(),
            publisher: Publisher::new(spec.clone()),
            spec,
            contained: Contained::default(),
        }
    }

    /// Changes a stack, a tank or the animation that the spec declares.
    pub(super) fn change_shown(&mut self, dice: &mut Dice<'_>) {
        let spec = self.spec.clone();
        let (index, now) = (dice.below(64), Tick(dice.any::<i8>().into()));
        let nth = |count: usize| index % count.max(1);
        let controller = self.publisher.controller_mut();
        match dice.below(6) {
            0..=2 => (spec.slots().get(nth(spec.slots().len())).into_iter())
                .for_each(|&slot| self.fill_slot(slot, dice)),
            3 => (spec.tanks().nth(nth(spec.tanks().len())).into_iter())
                .for_each(|(name, _)| self.fill_tank(name, dice)),
            4 => {
                _ = spec
                    .animations()
                    .nth(nth(spec.animations().len()))
                    .map(|name| controller.play(name, now))
            }
            _ => _ = controller.stop(now),
        }
    }

    /// Changes a stack and a tank that it does not.
    fn change_hidden(&mut self, dice: &mut Dice<'_>) {
        let (slot, name) = (dice.any(), *dice.pick(&TANKS));
        if !self.spec.slots().contains(&slot) {
            self.fill_slot(slot, dice);
        }
        if self.spec.tanks().all(|(declared, _)| declared != name) {
            self.fill_tank(name, dice);
        }
    }

    fn fill_slot(&mut self, slot: Slot, dice: &mut Dice<'_>) {
        let stack = match dice.below(32) {
            31 => None,
            30 => Some(vec![
                dice.any();
                BUDGET / (1 + dice.below(2)) - dice.below(256)
            ]),
            size => Some(dice.bytes(size % 4).to_vec()),
        };
        self.contained.stacks.insert(slot, stack);
    }

    fn fill_tank(&mut self, name: &str, dice: &mut Dice<'_>) {
        let amount = dice.any::<i64>() >> dice.below(64);
        let amount = if dice.one_in(16) {
            amount
        } else {
            amount.saturating_abs()
        };
        let contents = dice.maybe().map(|fluid| Contents { fluid, amount });
        self.contained.tanks.insert(name.into(), contents);
    }

    pub(super) fn publish(&mut self) -> (Vec<u8>, Published<&'static str>) {
        let mut tag = Vec::new();
        let published = self.publisher.publish(&self.contained, self.root, &mut tag);
        (tag, published)
    }

    /// A client takes `tag`, and then shows the declared contents, or none if it `is_blank`.
    fn assert_shown_by(&self, tag: &[u8], is_blank: bool) {
        let mut replica = Replica::new(self.spec.clone(), self.root);
        assert!(replica.receive(tag).is_ok(), "{self:?}");
        let Some(snapshot) = replica.snapshot() else {
            return assert!(self.spec.shows_nothing(), "{self:?}");
        };
        let blank = Contained::default();
        let contained = if is_blank { &blank } else { &self.contained };
        for shown in &snapshot.items.0 {
            let stack = contained
                .stacks
                .get(&shown.slot)
                .map_or(Some(&[][..]), Option::as_deref);
            assert_eq!(Some(&*shown.stack), stack, "{self:?}");
        }
        for tank in &snapshot.tanks.0 {
            let contents = contained
                .tank(&tank.name)
                .filter(|contents| contents.amount != 0);
            assert_eq!(tank.contents, contents, "{self:?}");
        }
        assert_eq!(snapshot.animation, self.publisher.controller().animation());
    }
}

/// Two blocks change alike in what they declare, and only one has anything else.
pub(super) fn disclosure(input: &[u8]) -> Tally {
    let dice = &mut Dice::new(input);
    let mut bare = Block::new(dice);
    let mut secretive = bare.clone();
    let mut tally = Tally::default();
    while !dice.is_spent() {
        let change = dice.bytes(24);
        bare.change_shown(&mut Dice::new(change));
        secretive.change_shown(&mut Dice::new(change));
        secretive.change_hidden(dice);

        let sent = bare.publish();
        assert_eq!(secretive.publish(), sent, "{secretive:?}");
        let (tag, published) = sent;
        bare.assert_shown_by(&tag, published != Published::Whole);
        tally += (published == Published::Whole).into();
    }
    tally
}
