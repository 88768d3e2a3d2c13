//! Every machine of the registry, on the steps of its vectors mixed, repeated and edited.

use std::sync::LazyLock;

use mobwire_vectors::{Case, Kind, Outcome, Step, Test};
use serde_json::Value;

use super::Tally;
use crate::mutate::{Dice, edit};
use crate::registry::{Context, Registry, Row};

const MOST_CHANGES: usize = 24;
/// The keys of a state that only report the last action.
const REPORTS: [&str; 3] = ["sent", "notified", "reported"];
/// An action of this machine is any number of packets, and those before a fault stand.
/// [`MODERN_STREAM`](super::MODERN_STREAM) checks its refusals packet by packet.
const BATCHED: &str = "modern/connection";

static MACHINES: LazyLock<Vec<(&Row, Vec<&Case>)>> = LazyLock::new(|| {
    let machines = Registry::built_in()
        .rows()
        .iter()
        .filter(|row| row.kind() == Kind::Machine);
    machines
        .map(|row| (row, mobwire_vectors::cases(row.name()).collect()))
        .collect()
});

fn steps(case: &Case) -> &[Step] {
    match &case.test {
        Test::Replay { steps } => steps,
        _ => &[],
    }
}

pub(super) fn check(input: &[u8]) -> Tally {
    let dice = &mut Dice::new(input);
    let (row, cases) = dice.pick(&MACHINES);
    let case = dice.pick(cases);
    let mut context = case.context.clone().unwrap_or_default();
    if dice.one_in(8) {
        edit(&mut context, dice);
    }
    let replay = |actions: &[Value]| -> Option<Vec<Outcome>> {
        let actions = serde_json::to_string(actions).ok()?;
        let outcomes = row.replay(Context::new(Some(&context)), &actions).ok()?;
        Some(serde_json::from_str(outcomes.get()).expect("a machine writes its outcomes"))
    };

    let mut actions = Vec::from_iter(steps(case).iter().map(|step| step.action.clone()));
    for _ in 0..MOST_CHANGES {
        if dice.is_spent() {
            break;
        }
        let donor = *dice.pick(cases);
        let mut action = dice.pick(steps(donor)).action.clone();
        (0..dice.below(3)).for_each(|_| edit(&mut action, dice));
        // One action that is not the machine's would void the whole replay.
        if replay(std::slice::from_ref(&action)).is_some() {
            actions.insert(actions.len() - dice.below(actions.len() + 1), action);
        }
    }
    let Some(outcomes) = replay(&actions) else {
        return Tally::default();
    };
    let mut tally = Tally::default();
    outcomes
        .iter()
        .for_each(|outcome| tally += outcome.accepted.into());
    if row.name() == BATCHED {
        return tally;
    }

    let case = std::fmt::from_fn(|f| {
        write!(
            f,
            "{} in context {context}, steps {}",
            row.name(),
            Value::from(&*actions)
        )
    });
    for [before, after] in outcomes
        .array_windows()
        .filter(|[_, after]| !after.accepted)
    {
        assert_eq!(lasting(&before.state), lasting(&after.state), "{case}");
    }
    // A refusal is meant to drop the bundle that it is in.
    if row.name() == "modern/mirror" && actions.iter().any(|packet| packet["id"] == 0) {
        return tally;
    }
    // What a refusal did to hidden state shows in what comes after it.
    let (kept, expected): (Vec<_>, Vec<_>) = (actions.iter().cloned().zip(outcomes))
        .filter(|(_, outcome)| outcome.accepted)
        .unzip();
    assert_eq!(
        replay(&kept),
        Some(expected),
        "{case}, without those refused"
    );
    tally
}

fn lasting(state: &Value) -> Value {
    let mut state = state.clone();
    if let Value::Object(keys) = &mut state {
        keys.retain(|key, _| !REPORTS.contains(&&**key));
    }
    state
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let cases = (0..).zip(&*MACHINES).flat_map(|(machine, (_, cases))| {
        (0..cases.len() as u8).map(move |case| vec![machine, case])
    });
    let noise = super::noise().into_iter().cycle();
    (cases.zip(noise))
        .flat_map(|(case, noise)| [[&case, &noise[..48]].concat(), case])
        .collect()
}
