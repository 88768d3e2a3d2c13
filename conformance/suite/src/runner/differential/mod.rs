//! The differential mode: generated and damaged messages, with the built-in codecs as the judge.

mod open;
mod oracle;
mod shrink;
mod subject;

use std::path::{Path, PathBuf};

use fastrand::Rng;
use mobwire_vectors::{Case, Kind, VectorFile};

use self::subject::{Subject, seeds_by_codec};
use super::filter::Filter;
use super::run::Run;
use super::suite::Suite;
use crate::error::Result;
use crate::files::write_new;
use crate::mutate::Dice;

/// What the id of a generated case starts with.
pub(super) const GENERATED: &str = "generated-";
/// After this many different disagreements in one codec, the rest are most likely the same faults.
const FINDINGS_PER_CODEC: usize = 3;
/// So they are after this many that shrank to a message already reported.
const REPEATS_PER_CODEC: usize = 5;
/// The random bytes that one message is made from.
const ENTROPY: usize = 4096;

/// How many cases to generate.
#[derive(Clone, Copy, Debug)]
pub struct Differential {
    /// For each codec.
    pub count: u32,
    /// The same seed gives the same messages.
    pub seed: u64,
}

impl Differential {
    /// The names of all the cases that it can make of `suite`.
    pub(super) fn names(self, suite: &Suite) -> impl Iterator<Item = String> {
        let codecs = Vec::from_iter(seeds_by_codec(suite).into_keys());
        self.ids()
            .flat_map(move |id| Vec::from_iter(codecs.iter().map(|codec| format!("{codec}/{id}"))))
    }

    fn ids(self) -> impl Iterator<Item = String> {
        (0..self.count).map(move |index| format!("{GENERATED}{}-{index}", self.seed))
    }

    /// Runs on each codec of `suite` that the implementation has not wholly skipped.
    pub(super) fn run(self, suite: &Suite, filter: &Filter, run: &mut Run<'_>) {
        for (name, trials) in seeds_by_codec(suite) {
            if run.has_only_skipped(name) {
                continue;
            }
            let subject = Subject::new(&trials, run.registry);
            let before = run.results.records.len();
            let cases = self.compare(&subject, filter, run);
            if subject.is_blind() && run.results.records.len() > before {
                run.results.notes.push(format!(
                    "mobwire cannot judge {name}, so damaged messages were only tried for crashes and hangs"
                ));
            }
            let origin = format!(
                "Found by the differential mode of mobwire {}, with seed {}. The expectations are those of its \
                 built-in codecs; no original program judged them.",
                env!("CARGO_PKG_VERSION"),
                self.seed
            );
            if !cases.is_empty() {
                let (kind, decode_only) = (Kind::Codec, subject.example.decode_only);
                run.results.findings.push(VectorFile {
                    kind,
                    subject: name.into(),
                    origin,
                    decode_only,
                    cases,
                });
            }
        }
    }

    /// Gives the disagreements, shrunk, each message once.
    fn compare(self, subject: &Subject<'_>, filter: &Filter, run: &mut Run<'_>) -> Vec<Case> {
        run.progress.inc_length(self.count.into());
        let (mut findings, mut repeats) = (Vec::<Case>::new(), 0);
        for (index, id) in (0..).zip(self.ids()) {
            run.progress.inc(1);
            let name = format!("{}/{id}", subject.example.subject);
            let goes_on = findings.len() < FINDINGS_PER_CODEC && repeats < REPEATS_PER_CODEC;
            let drawn = (goes_on && filter.admits(&name)).then(|| {
                // Each case has dice of its own, so that it can be run again alone.
                let mut entropy = [0; ENTROPY];
                Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ index).fill(&mut entropy);
                subject.draw(id, &mut Dice::new(&entropy))
            });
            let Some((mut case, oracle)) =
                drawn.filter(|(case, _)| filter.admits_trial(&subject.trial(case)))
            else {
                run.results.unrun.push(name);
                continue;
            };
            let (mut verdict, time) = run.attempt(subject.trial(&case));
            let is_found = verdict.failure().is_some() && verdict.was_run();
            if is_found {
                subject.shrink(oracle, &mut case, &mut verdict, run);
                if findings
                    .iter()
                    .any(|found| found.test.bytes() == case.test.bytes())
                {
                    repeats += 1;
                    run.results.unrun.push(name);
                    continue;
                }
            }
            let record = run.record(subject.trial(&case), verdict, time);
            record.generated = true;
            if is_found {
                record.vector = Some(case.to_string());
                findings.push(case);
            }
        }
        findings
    }

    /// Writes a run's findings below `folder`, as vector files.
    pub fn save(self, findings: &[VectorFile], folder: &Path) -> Result {
        let file = |file: &VectorFile| {
            // A subject's name comes from a vector file, and must not lead out of the folder.
            let is_plain = |c: char| c.is_alphanumeric() || "/-_".contains(c);
            let name = file
                .subject
                .trim_start_matches('/')
                .replace(|c| !is_plain(c), "_");
            (
                PathBuf::from(format!("{name}-seed-{}.json", self.seed)),
                file.to_string(),
            )
        };
        write_new(folder, &Vec::from_iter(findings.iter().map(file)))
    }
}
