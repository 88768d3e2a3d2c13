//! The differential mode: generated and damaged messages, with the built-in codecs as the judge.

mod damage;
mod edit;
mod oracle;
mod shrink;

use std::collections::BTreeMap;
use std::path::PathBuf;

use fastrand::Rng;
use mobwire_vectors::{Case, Kind, Test, VectorFile};
use serde_json::Value;

use self::oracle::Oracle;
use super::Run;
use super::files::write_new;
use super::judge::Trial;
use super::verdict::{Cause, Verdict};
use crate::error::Result;

/// What the id of a generated case starts with.
pub(super) const GENERATED: &str = "generated-";
/// After this many disagreements in one codec, the rest are most likely the same fault again.
const FINDINGS_PER_CODEC: usize = 3;
/// How many smaller inputs to try for each finding. A crash or a hang counts as many.
const SHRINK_BUDGET: usize = 1000;

pub struct Differential {
    pub count: Option<u32>,
    pub seed: u64,
    pub save: Option<PathBuf>,
}

impl Differential {
    /// Runs on each codec that the suite, the table and the adapter all have, and returns the findings.
    pub fn run(&self, run: &mut Run<'_>) -> Vec<VectorFile> {
        let Some(count) = self.count else {
            return Vec::new();
        };
        let mut stored = BTreeMap::<_, Vec<_>>::new();
        for trial in run.suite.trials().filter(|trial| trial.kind == Kind::Codec) {
            stored.entry(trial.subject).or_default().push(trial);
        }
        stored.retain(|subject, _| !run.has_only_skipped(subject));
        let codecs = stored.values().filter_map(|trials| Subject::new(trials));
        codecs
            .map(|subject| self.compare(&subject, count, run))
            .filter(|file| !file.cases.is_empty())
            .collect()
    }

    fn compare(&self, subject: &Subject<'_>, count: u32, run: &mut Run<'_>) -> VectorFile {
        let name = subject.example.subject;
        let ids = (0..count).map(|index| (index, format!("{GENERATED}{}-{index}", self.seed)));
        let ids: Vec<_> = ids
            .filter(|(_, id)| run.admits(format!("{name}/{id}")))
            .collect();
        run.progress.inc_length(ids.len() as u64);

        let mut findings = Vec::new();
        for (index, id) in ids {
            if findings.len() == FINDINGS_PER_CODEC {
                run.leave_out(format!("{name}/{id}"));
                run.progress.inc(1);
                continue;
            }
            // Each case has a generator of its own, so that it can be run again alone.
            let mut rng = Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ u64::from(index));
            let (mut case, oracle) = subject.draw(id, &mut rng);
            let (mut verdict, time) = run.attempt(subject.trial(&case));
            let found = verdict
                .failure()
                .is_some_and(|failure| failure.cause != Cause::NotRun);
            if found {
                subject.shrink(oracle, &mut case, &mut verdict, run);
            }
            let record = run.record(subject.trial(&case), verdict, time);
            record.generated = true;
            if found {
                record.vector = Some(case.to_string());
                findings.push(case);
            }
        }
        let origin = format!(
            "Found by the differential mode of mobwire {}, with seed {}. The expectations are those of its \
             built-in codecs; no original program judged them.",
            env!("CARGO_PKG_VERSION"),
            self.seed
        );
        let decode_only = subject.example.decode_only;
        VectorFile {
            kind: Kind::Codec,
            subject: name.into(),
            origin,
            decode_only,
            cases: findings,
        }
    }

    /// The arguments that generate the same cases again.
    pub fn arguments(&self) -> [String; 4] {
        [
            "--differential".into(),
            self.count.unwrap_or(0).to_string(),
            "--seed".into(),
            self.seed.to_string(),
        ]
    }

    pub fn save(&self, findings: &[VectorFile]) -> Result {
        let Some(folder) = &self.save else {
            return Ok(());
        };
        let path = |file: &VectorFile| format!("{}-seed-{}.json", file.subject, self.seed).into();
        write_new(
            folder,
            &findings
                .iter()
                .map(|file| (path(file), file.to_string().into()))
                .collect::<Vec<_>>(),
        )
    }
}

/// A codec, and the stored messages that generated ones start from.
struct Subject<'a> {
    example: Trial<'a>,
    /// Each valid message, and the place of its context's oracle.
    seeds: Vec<(&'a [u8], usize)>,
    oracles: Vec<(&'a Option<Value>, Oracle)>,
}

impl<'a> Subject<'a> {
    fn new(trials: &[Trial<'a>]) -> Option<Self> {
        // One file may be enough to show that encodings differ, as zlib's do.
        let example = *trials.iter().max_by_key(|trial| trial.decode_only)?;
        let mut subject = Self {
            example,
            seeds: Vec::new(),
            oracles: Vec::new(),
        };
        let precedents =
            oracle::Precedents::of(example.subject, trials.iter().map(|trial| trial.case))?;
        for Trial { case, .. } in trials {
            let Test::Valid { bytes, .. } = &case.test else {
                continue;
            };
            let known = subject
                .oracles
                .iter()
                .position(|(context, _)| **context == case.context);
            let place = known.or_else(|| {
                subject.oracles.push((
                    &case.context,
                    Oracle::new(&precedents, case.context.as_ref())?,
                ));
                Some(subject.oracles.len() - 1)
            });
            subject.seeds.extend(place.map(|place| (&**bytes, place)));
        }
        (!subject.seeds.is_empty()).then_some(subject)
    }

    fn trial<'c>(&'c self, case: &'c Case) -> Trial<'c> {
        Trial {
            case,
            ..self.example
        }
    }

    /// A stored or a generated message, which two times in three is then cut or damaged.
    fn draw(&self, id: String, rng: &mut Rng) -> (Case, &Oracle) {
        let (stored, place) = self.seeds[rng.usize(..self.seeds.len())];
        let (context, oracle) = &self.oracles[place];
        let style = rng.u8(..3);
        let mut bytes = match style {
            0 => stored.to_vec(),
            _ => damage::generate(stored, oracle.codec(), rng),
        };
        if style != 1 {
            damage::damage(&mut bytes, oracle.codec(), rng);
        }
        let about = Some("A generated message, as the built-in codec reads it.".into());
        (
            Case {
                id,
                about,
                context: (*context).clone(),
                test: oracle.test(bytes),
            },
            oracle,
        )
    }

    /// Replaces a failing case with the smallest found that fails for the same cause.
    fn shrink(&self, oracle: &Oracle, case: &mut Case, verdict: &mut Verdict, run: &mut Run<'_>) {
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
            let outcome = run.implementation.run(self.trial(&smaller));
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
