#![no_main]

use mobwire_suite::invariants::MODERN_WORLD;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (MODERN_WORLD.check)(input);
});
