//! Live checks: plays one end of a Beta connection, and holds the other end to the rules.
//!
//! A rule fails only on what the peer did or left undone within a time limit, and is skipped if
//! the fault of another rule hides it. The report is the conformance suite's.

pub(crate) mod client;
mod link;
mod payloads;
pub(crate) mod server;
mod splitter;

use std::fmt::Display;
use std::time::{Duration, Instant};

use mobwire::beta::Dialect;
use mobwire::wire::Double;

use mobwire_suite::runner::report::{Kind, Report};
use mobwire_suite::runner::verdict::{Cause, Difference, Failure, Verdict, excerpt};
use mobwire_suite::runner::{self, Filter, KnownFailures, Record};

const NO_LOGIN: &str = "the login did not get this far";
const OUT_OF_ORDER: &str = "the login is out of order";

/// How far the eyes are above the feet.
const EYES: f64 = 1.62;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// From `--dialect`.
    pub dialect: Option<Dialect>,
    /// The limit on each wait for the peer.
    pub timeout: Duration,
    /// How long to listen for what the peer sends unasked.
    pub watch: Duration,
}

/// The server or client under test.
pub(crate) trait Peer {
    /// Why it cannot be checked at all, once the rules so far have shown that.
    fn obstacle(&self) -> Option<&'static str> {
        None
    }
}

/// A rule for the peer `P`.
pub(crate) struct Rule<P> {
    /// `side/group/name`.
    pub id: &'static str,
    pub sentence: &'static str,
    check: fn(&mut P) -> Outcome,
}

/// An error is a failure or a skip, so that `?` ends a check with either.
type Outcome<T = ()> = Result<T, Verdict>;

/// Checks the rules that `filter` admits, in order. `repeat` gives the command for one of them.
/// The error is the peer's [obstacle](Peer::obstacle).
pub(crate) fn run<'a, P: Peer>(
    rules: &[Rule<P>],
    mut peer: P,
    filter: &Filter,
    known: &KnownFailures,
    repeat: Box<dyn Fn(&Record) -> String + 'a>,
) -> Result<Report<'a>, &'static str> {
    let start = Instant::now();
    let (chosen, unrun): (Vec<_>, Vec<_>) = rules.iter().partition(|rule| filter.admits(rule.id));
    let progress = runner::progress_bar();
    progress.set_length(chosen.len() as u64);
    let check = |rule: &Rule<P>| {
        progress.set_message(rule.id);
        let start = Instant::now();
        let verdict = (rule.check)(&mut peer).err().unwrap_or(Verdict::Pass);
        let (group, _) = rule.id.rsplit_once('/').unwrap_or_default();
        let (name, sentence) = (rule.id.into(), rule.sentence.into());
        let record = Record::new(name, group.into(), sentence, verdict, start.elapsed());
        peer.obstacle().map_or(Ok(record), Err)
    };
    let records = progress.wrap_iter(chosen.into_iter()).map(check);
    let records = records.collect::<Result<_, _>>()?;
    let unrun = unrun.iter().map(|rule| rule.id.into()).collect();
    Ok(Report::new(
        Kind::Live,
        records,
        unrun,
        known,
        repeat,
        start.elapsed(),
    ))
}

fn skip(why: impl Display) -> Verdict {
    Verdict::Skip(excerpt(&why.to_string()))
}

fn failure(
    cause: Cause,
    problem: impl Display,
    at: impl Display,
    expected: impl Display,
    actual: impl Display,
) -> Verdict {
    let difference = Difference {
        at: at.to_string(),
        expected: expected.to_string(),
        actual: excerpt(&actual.to_string()),
    };
    Failure::new(cause, problem).with(Some(difference)).into()
}

/// Fails if any of `outcomes` does, and is skipped only if all are.
fn all(outcomes: impl IntoIterator<Item = Outcome>) -> Outcome {
    let (mut skipped, mut has_passed) = (None, false);
    for outcome in outcomes {
        match outcome {
            Ok(()) => has_passed = true,
            Err(failure @ Verdict::Fail(_)) => return Err(failure),
            Err(why) => skipped = skipped.or(Some(why)),
        }
    }
    skipped.filter(|_| !has_passed).map_or(Ok(()), Err)
}

/// For a rule that needs another to hold: it is skipped where that one fails.
fn given<T>(outcome: Outcome<T>, why: &str) -> Outcome<T> {
    outcome.map_err(|verdict| match verdict {
        Verdict::Fail(_) => skip(why),
        other => other,
    })
}

/// The game's server kicks a player whose stance is outside this range.
fn is_upright(Double(feet): Double, Double(eyes): Double) -> bool {
    (0.1..=1.65).contains(&(eyes - feet))
}
