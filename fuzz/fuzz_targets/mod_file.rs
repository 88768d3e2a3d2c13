#![no_main]

use mobwire_suite::invariants::MOD_FILE;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (MOD_FILE.check)(input);
});
