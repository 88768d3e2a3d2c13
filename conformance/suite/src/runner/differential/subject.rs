//! One codec in the differential mode: drawing its cases, and shrinking those that fail.

use std::collections::BTreeMap;

use mobwire_vectors::{Case, Expected, Kind, Test};
use serde_json::Value;

use super::oracle::{Oracle, Precedents};
use super::shrink;
use crate::mutate::{Dice, message};
use crate::registry::Registry;
use crate::runner::judge::Trial;
use crate::runner::run::Run;
use crate::runner::suite::Suite;
use crate::runner::verdict::{Cause, Verdict};

/// How many smaller inputs to try for each finding. A crash or a hang counts as many.
const SHRINK_BUDGET: usize = 1000;

/// The cases of `suite` that have a message.
pub(super) fn seeds_by_codec(suite: &Suite) -> BTreeMap<&str, Vec<Trial<'_>>> {
    let mut seeds = BTreeMap::<_, Vec<_>>::new();
    for trial in suite
        .trials()
        .filter(|trial| trial.case.test.bytes().is_some())
    {
        seeds.entry(trial.subject).or_default().push(trial);
    }
    seeds
}

/// A codec, and the stored messages that generated ones start from.
pub(super) struct Subject<'a> {
    pub(super) example: Trial<'a>,
    /// Each message, and the place of its context's oracle.
    seeds: Vec<(&'a [u8], usize)>,
    oracles: Vec<(&'a Option<Value>, Oracle)>,
}

impl<'a> Subject<'a> {
    /// There is at least one trial.
    pub(super) fn new(trials: &[Trial<'a>], registry: &Registry) -> Self {
        // One file may be enough to show that encodings differ, as zlib's do.
        let decode_only = trials.iter().any(|trial| trial.decode_only);
        let example = Trial {
            decode_only,
            ..trials[0]
        };
        let cases = || trials.iter().map(|trial| trial.case);
        let precedents = registry
            .find(Kind::Codec, example.subject)
            .map(|row| Precedents::of(row, cases()));
        let is_valid = |case: &Case| case.test.expected() == Expected::Valid;
        let has_valid = cases().any(is_valid);
        let (mut seeds, mut oracles) = (Vec::new(), Vec::new());
        for case in cases().filter(|case| is_valid(case) || !has_valid) {
            let known = oracles
                .iter()
                .position(|(context, _)| *context == &case.context);
            let place = known.unwrap_or_else(|| {
                oracles.push((
                    &case.context,
                    Oracle::new(precedents.as_ref(), case.context.as_ref()),
                ));
                oracles.len() - 1
            });
            seeds.extend(case.test.bytes().map(|bytes| (bytes, place)));
        }
        Self {
            example,
            seeds,
            oracles,
        }
    }

    /// Whether the registry lacks the codec, or every context of its cases.
    pub(super) fn is_blind(&self) -> bool {
        self.oracles
            .iter()
            .all(|(_, oracle)| oracle.codec().is_none())
    }

    pub(super) fn trial<'c>(&'c self, case: &'c Case) -> Trial<'c> {
        Trial {
            case,
            ..self.example
        }
    }

    /// A stored or a generated message, which two times in three is then cut or damaged.
    pub(super) fn draw(&self, id: String, dice: &mut Dice<'_>) -> (Case, &Oracle) {
        let &(stored, place) = dice.pick(&self.seeds);
        let (context, oracle) = &self.oracles[place];
        let (mut bytes, is_whole) = match (oracle.codec(), dice.below(3)) {
            (Some(codec), style @ 1..) => (message::generate(stored, codec, dice), style == 1),
            _ => (stored.to_vec(), false),
        };
        if !is_whole {
            message::damage(&mut bytes, oracle.codec(), dice);
        }
        let about = match oracle.codec() {
            Some(_) => "A generated message, as the built-in codec reads it.",
            None => "A stored message, cut or damaged.",
        };
        let (about, context, test) = (Some(about.into()), (*context).clone(), oracle.test(bytes));
        (
            Case {
                id,
                about,
                context,
                test,
            },
            oracle,
        )
    }

    /// Replaces a failing case with the smallest found that fails for the same cause.
    pub(super) fn shrink(
        &self,
        oracle: &Oracle,
        case: &mut Case,
        verdict: &mut Verdict,
        run: &mut Run<'_>,
    ) {
        let cause = |verdict: &Verdict| verdict.failure().map(|failure| failure.cause);
        let sought = cause(verdict);
        let mut budget = SHRINK_BUDGET;
        let bytes = case.test.bytes().unwrap_or_default().to_vec();
        shrink::shrink(bytes, oracle.codec(), &mut |bytes| {
            let smaller = Case {
                test: oracle.test(bytes.to_vec()),
                ..case.clone()
            };
            if !can_fail(&smaller.test, sought) {
                return Some(false);
            }
            let outcome = run.implementation.run(self.trial(&smaller), run.registry);
            run.implementation.take_late_fault();
            let cost = match cause(&outcome) {
                Some(Cause::Timeout) => SHRINK_BUDGET / 8,
                Some(Cause::Crash | Cause::StrayOutput) => SHRINK_BUDGET / 50,
                _ => 1,
            };
            let still_fails = cause(&outcome) == sought;
            if still_fails {
                (*case, *verdict) = (smaller, outcome);
            }
            budget = budget.checked_sub(cost)?;
            Some(still_fails)
        });
    }
}

/// Spares the adapter inputs that cannot show the fault.
fn can_fail(test: &Test, cause: Option<Cause>) -> bool {
    match cause {
        Some(Cause::Accepted) => matches!(test, Test::Invalid { .. }),
        Some(cause) if cause.is_wrong_answer() => matches!(test, Test::Valid { .. }),
        _ => true,
    }
}
