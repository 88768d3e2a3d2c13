#![no_main]

use mobwire_conformance::invariants::BETA_STREAM;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (BETA_STREAM.check)(input);
});
