#![no_main]

use mobwire_suite::invariants::BETA_STREAM;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (BETA_STREAM.check)(input);
});
