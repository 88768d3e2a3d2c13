//! Times contenders in turns, so that whatever disturbs one disturbs them all.
//!
//! Criterion and divan time one function after another, and on a shared machine their ratios drift
//! by more than the goals allow.

use std::hint::black_box;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

const ROUNDS: usize = 101;
const SAMPLE: Duration = Duration::from_millis(2);

/// Does the work once and returns a checksum of what it read or wrote.
pub type Work<'w> = &'w mut dyn FnMut() -> u64;

#[derive(Clone, Copy)]
pub enum Goal {
    /// mobwire takes at most this many times the other's time.
    Within(f64),
    /// mobwire is at least this many times as fast.
    #[cfg_attr(not(feature = "peers"), allow(dead_code))]
    Faster(f64),
    None,
}

pub struct Table {
    filter: String,
    clock: Clock,
}

/// Times one run of some work.
type Clock = fn(&mut dyn FnMut()) -> Duration;

/// It leaves out whatever else the machine is doing.
fn thread_time(work: &mut dyn FnMut()) -> Duration {
    let start = ThreadTime::now();
    work();
    start.elapsed()
}

fn wall_time(work: &mut dyn FnMut()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

impl Table {
    pub fn new(filter: String) -> Self {
        println!("| work | mobwire | beside | its time | ratio | goal | met |");
        println!("| --- | ---: | --- | ---: | --- | --- | --- |");
        let clock = thread_time;
        Self { filter, clock }
    }

    /// The same table, for work that other processes do.
    pub fn by_wall_clock(&self) -> Self {
        let (filter, clock) = (self.filter.clone(), wall_time);
        Self { filter, clock }
    }

    pub fn wants(&self, name: &str) -> bool {
        let (name, filter) = (name.to_lowercase(), self.filter.to_lowercase());
        filter.split('|').any(|part| name.contains(part))
    }

    /// Two sides that do the same work, `units` times over, and must agree on its checksum.
    pub fn race(&self, name: &str, units: usize, goal: Goal, ours: Work, other: (&str, Work)) {
        if self.wants(name) {
            assert_eq!(ours(), other.1(), "{name}: the two sides disagree");
            self.beside(name, goal, (units, ours), (other.0, units, other.1));
        }
    }

    /// mobwire against a yardstick that does other work.
    pub fn beside(&self, name: &str, goal: Goal, ours: (usize, Work), other: (&str, usize, Work)) {
        if !self.wants(name) {
            return;
        }
        let (mut ours, label, mut other) =
            (Runner::new(ours), other.0, Runner::new((other.1, other.2)));
        let rounds: Vec<_> = (0..rounds(&ours))
            .map(|_| (ours.sample(self.clock), other.sample(self.clock)))
            .collect();
        let ratio = median(rounds.iter().map(|(ours, other)| ours / other));
        let (ours, other) = (
            median(rounds.iter().map(|r| r.0)),
            median(rounds.iter().map(|r| r.1)),
        );
        let verdict = |met| if met { "yes" } else { "**no**" };
        let outcome = match goal {
            Goal::Within(most) => format!(
                "{ratio:.2}× the time | ≤ {most}× | {}",
                verdict(ratio <= most)
            ),
            Goal::Faster(least) => {
                format!(
                    "{:.2}× as fast | ≥ {least}× | {}",
                    1.0 / ratio,
                    verdict(1.0 / ratio >= least)
                )
            }
            Goal::None => format!("{ratio:.2}× the time | |"),
        };
        println!(
            "| {name} | {} | {label} | {} | {outcome} |",
            time(ours),
            time(other)
        );
    }

    /// Work for which there is nothing to compare.
    pub fn alone(&self, name: &str, units: usize, work: Work) {
        if self.wants(name) {
            let mut runner = Runner::new((units, work));
            let nanos = median((0..rounds(&runner)).map(|_| runner.sample(self.clock)));
            println!("| {name} | {} | | | | | |", time(nanos));
        }
    }
}

struct Runner<'w> {
    work: Work<'w>,
    units: usize,
    once: Duration,
}

impl<'w> Runner<'w> {
    fn new((units, work): (usize, Work<'w>)) -> Self {
        let (start, mut calls) = (Instant::now(), 0);
        while start.elapsed() < SAMPLE * 5 {
            black_box(work());
            calls += 1;
        }
        Self {
            work,
            units,
            once: start.elapsed() / calls,
        }
    }

    /// Nanoseconds for one unit.
    fn sample(&mut self, clock: Clock) -> f64 {
        let calls = SAMPLE.div_duration_f64(self.once).max(1.0) as usize;
        let time = clock(&mut || (0..calls).for_each(|_| _ = black_box((self.work)())));
        time.as_nanos() as f64 / (calls * self.units) as f64
    }
}

/// Fewer rounds for slow work, so that no row takes much over a second.
fn rounds(runner: &Runner) -> usize {
    (Duration::from_secs(1).div_duration_f64(runner.once) as usize).clamp(7, ROUNDS)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn time(nanos: f64) -> String {
    let (value, unit) = match nanos {
        ..1e3 => (nanos, "ns"),
        ..1e6 => (nanos / 1e3, "µs"),
        _ => (nanos / 1e6, "ms"),
    };
    let decimals = if value < 10.0 {
        2
    } else {
        usize::from(value < 100.0)
    };
    format!("{value:.decimals$} {unit}")
}

/// Adds up fields of any integer type, for a checksum.
macro_rules! sum {
    ($($field:expr),*) => { 0_u64$(.wrapping_add($field as u64))* };
}
pub(crate) use sum;
