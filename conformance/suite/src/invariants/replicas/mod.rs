//! Decode before replace: each replica beside a plain model, over good, damaged and stale updates.
//!
//! A model decodes with the library's codecs, which have invariants of their own. It then works on
//! a copy of its state, and keeps the copy only if nothing failed. So a replica that agrees with it
//! is unchanged by a refusal, and holds the whole of an accepted update.

mod dragons;
mod mirror;
mod osl;
mod snapshot;
mod tracked;

use mobwire::beta::tracker::Beta;
use mobwire::modern::Modern;

use super::Tally;
use crate::mutate::Dice;

/// A replica and its model.
trait Pair {
    fn new(dice: &mut Dice<'_>) -> Self;

    /// A well-formed update, which need not suit the state. It may also change both sides by means
    /// other than updates.
    fn update(&mut self, dice: &mut Dice<'_>) -> Option<Vec<u8>>;

    /// Gives `bytes` to both, and says whether the replica and the model accepted them.
    fn receive(&mut self, bytes: &[u8]) -> (bool, bool);

    /// Panics if their states differ.
    fn assert_agree(&self, case: &dyn std::fmt::Display);
}

pub(super) fn check(input: &[u8]) -> Tally {
    let dice = &mut Dice::new(input);
    let runs = [
        run::<snapshot::Snapshots>,
        run::<tracked::Lists<Beta>>,
        run::<tracked::Lists<Modern>>,
        run::<tracked::Walkers>,
        run::<mirror::Entities>,
        run::<dragons::Client>,
        run::<dragons::Server>,
        run::<osl::Handshakes>,
    ];
    dice.pick(&runs)(dice)
}

fn run<P: Pair>(dice: &mut Dice<'_>) -> Tally {
    let (mut pair, mut tally) = (P::new(dice), Tally::default());
    let mut history = Vec::<Vec<u8>>::new();
    while !dice.is_spent() {
        let is_stale = dice.one_in(5) && !history.is_empty();
        let update = if is_stale {
            Some(dice.pick(&history).clone())
        } else {
            pair.update(dice)
        };
        let Some(mut bytes) = update else {
            continue;
        };
        if dice.one_in(3) {
            dice.damage(&mut bytes);
        }
        let (is_accepted, should_be) = pair.receive(&bytes);
        history.push(bytes);
        let case = std::fmt::from_fn(|f| {
            let updates = Vec::from_iter(history.iter().map(hex::encode));
            write!(f, "{} after {updates:?}", std::any::type_name::<P>())
        });
        assert_eq!(is_accepted, should_be, "{case}");
        pair.assert_agree(&case);
        tally += is_accepted.into();
    }
    tally
}

/// Runs `change` on a copy of `model`, and keeps the copy if it gets to the end.
fn transact<M: Clone>(model: &mut M, change: impl FnOnce(&mut M) -> Option<()>) -> bool {
    let mut copy = model.clone();
    change(&mut copy).map(|()| *model = copy).is_some()
}
