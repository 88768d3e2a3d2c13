//! Live checks: plays one end of a connection, and holds the other end to the rules.
//!
//! A rule fails only on what the peer did or left undone within a time limit, and is skipped if
//! the fault of another rule hides it. The report is the conformance suite's.

pub mod client;
mod door;
mod link;
pub mod modern;
mod mods;
mod payloads;
pub mod server;
mod splitter;

use std::fmt::Display;
use std::time::{Duration, Instant};

use mobwire::beta::Dialect;
use mobwire::wire::Double;

pub use door::Door;

use crate::error::{self, Error};
use crate::registry::Registry;
use crate::runner::verdict::{Cause, Difference, Failure, Verdict, excerpt};
use crate::runner::{self, Filter, Mode, Record, Results};

const NO_LOGIN: &str = "the login did not get this far";
const ONLINE: &str = "the server checks accounts, as it does in online mode, and the checker has none: set online-mode=false";
const OUT_OF_ORDER: &str = "the login is out of order";

/// How far the eyes are above the feet.
const EYES: f64 = 1.62;

/// How to treat the peer.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The dialect of what the server sends, in place of what the traffic shows.
    pub dialect: Option<Dialect>,
    /// The limit on each wait for the peer.
    pub timeout: Duration,
    /// How long to listen for what the peer sends unasked.
    pub watch: Duration,
    /// Its mod files add channels to announce, and give the rules of the group `mod` their layouts.
    pub registry: &'static Registry,
}

/// The server or client under test.
pub trait Peer {
    /// Why it cannot be checked at all, once the rules so far have shown that.
    fn obstacle(&self) -> Option<&'static str> {
        None
    }
}

/// A rule for the peer `P`.
pub struct Rule<P> {
    /// `side/group/name`.
    pub id: &'static str,
    /// What it demands.
    pub sentence: &'static str,
    check: fn(&mut P) -> Outcome,
}

/// An error is a failure or a skip, so that `?` ends a check with either.
type Outcome<T = ()> = Result<T, Verdict>;

/// A rule's id and sentence.
pub type Heading = (&'static str, &'static str);

/// The headings of these rules.
pub fn headings<P>(rules: &[Rule<P>]) -> Vec<Heading> {
    rules.iter().map(|rule| (rule.id, rule.sentence)).collect()
}

/// Those that `filter` admits. It is an error if something that was asked for is not among them.
pub fn choose(mut headings: Vec<Heading>, filter: &Filter) -> error::Result<Vec<Heading>> {
    filter.ensure_matches(|| headings.iter().map(|&(id, _)| id))?;
    headings.retain(|(id, _)| filter.admits(id));
    match headings.is_empty() {
        true => Err(Error::usage("no rule is chosen; --list shows their ids")),
        false => Ok(headings),
    }
}

/// Checks the rules that `filter` admits, in order. `tested` names the peer in the report.
pub fn run<P: Peer>(
    rules: &[Rule<P>],
    filter: &Filter,
    mut peer: P,
    tested: String,
) -> error::Result<Results> {
    let start = Instant::now();
    let chosen = Vec::from_iter(rules.iter().filter(|rule| filter.admits(rule.id)));
    if chosen.is_empty() {
        return Err(Error::usage(format_args!(
            "none of the chosen rules is for {tested}"
        )));
    }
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
    let records = records.collect::<Result<_, _>>();
    let unrun = rules.iter().filter(|rule| !filter.admits(rule.id));
    Ok(Results {
        mode: Mode::Live,
        tested,
        records: records
            .map_err(|why| Error::usage(format_args!("nothing can be checked: {why}")))?,
        unrun: unrun.map(|rule| rule.id.into()).collect(),
        time: start.elapsed(),
        ..Results::default()
    })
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
