#![no_main]

use mobwire_suite::invariants::TAGS;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (TAGS.check)(input);
});
