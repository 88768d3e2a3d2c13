#![no_main]

use mobwire_suite::invariants::ENCODE;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (ENCODE.check)(input);
});
