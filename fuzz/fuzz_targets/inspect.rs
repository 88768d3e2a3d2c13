#![no_main]

use mobwire_conformance::invariants::INSPECT;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (INSPECT.check)(input);
});
