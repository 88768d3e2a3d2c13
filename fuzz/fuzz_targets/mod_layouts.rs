#![no_main]

use mobwire_suite::invariants::MOD_LAYOUTS;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (MOD_LAYOUTS.check)(input);
});
