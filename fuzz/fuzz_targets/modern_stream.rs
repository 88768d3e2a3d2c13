#![no_main]

use mobwire_suite::invariants::MODERN_STREAM;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (MODERN_STREAM.check)(input);
});
