//! The checks of the fuzz targets, on their seeds and on seeded changes to those.

use fastrand::Rng;
use mobwire_inspect::invariant::INSPECT;
use mobwire_suite::invariants::{self, Invariant, Tally};

/// Larger seeds are left to the fuzzer, since these tests run unoptimised.
const LARGEST_SEED: usize = 4096;

fn holds(invariant: Invariant, changed_seeds: usize) {
    let mut seeds = (invariant.seeds)();
    seeds.retain(|seed| seed.len() <= LARGEST_SEED);
    let mut rng = Rng::with_seed(1);
    let changed = (0..changed_seeds).map(|_| {
        let mut input = rng.choice(&seeds).unwrap().clone();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..input.len());
            input[at] = rng.u8(..);
        }
        input
    });
    let mut tally = Tally::default();
    for input in seeds.iter().cloned().chain(changed) {
        tally += (invariant.check)(&input);
    }
    assert!(
        tally.accepted > 100 && tally.refused > 10,
        "the check is idle: {tally:?}"
    );
}

macro_rules! tests {
    ($($test:ident: $invariant:ident, $changed_seeds:literal;)*) => {
        $(#[test]
        fn $test() {
            holds(invariants::$invariant, $changed_seeds);
        })*

        #[test]
        fn every_invariant_is_tested() {
            let tested = [$(invariants::$invariant.name),*];
            assert!(invariants::ALL.iter().map(|invariant| invariant.name).eq(tested));
        }
    };
}

tests! {
    what_decodes_encodes_to_the_same_value: DECODE, 500;
    a_value_is_refused_unwritten_or_read_back: ENCODE, 500;
    a_beta_stream_may_be_split_anywhere: BETA_STREAM, 500;
    a_modern_stream_may_be_split_anywhere: MODERN_STREAM, 500;
    each_replica_agrees_with_its_model: REPLICAS, 500;
    mirrors_converge_on_a_modern_publisher: MODERN_WORLD, 100;
    a_refusal_leaves_no_trace_in_any_machine: MACHINES, 500;
    a_mod_file_is_refused_or_passes_its_cases: MOD_FILE, 100;
    a_mod_files_layouts_encode_what_they_decode: MOD_LAYOUTS, 500;
    undeclared_contents_never_reach_the_wire: DISCLOSURE, 500;
    a_tag_survives_writing_and_printing: TAGS, 500;
}

#[test]
fn the_inspector_gets_through_any_file() {
    holds(INSPECT, 50);
}
