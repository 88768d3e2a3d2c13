#![no_main]

use mobwire_suite::invariants::DECODE;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (DECODE.check)(input);
});
