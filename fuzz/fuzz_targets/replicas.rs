#![no_main]

use mobwire_suite::invariants::REPLICAS;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (REPLICAS.check)(input);
});
