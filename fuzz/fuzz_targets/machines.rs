#![no_main]

use mobwire_suite::invariants::MACHINES;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (MACHINES.check)(input);
});
