#![no_main]

use mobwire_suite::invariants::DISCLOSURE;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (DISCLOSURE.check)(input);
});
