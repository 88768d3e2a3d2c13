#![no_main]

use mobwire_inspect::invariant::INSPECT;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (INSPECT.check)(input);
});
