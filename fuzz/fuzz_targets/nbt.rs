#![no_main]

use arbitrary::Unstructured;
use mobwire::wire::nbt::{self, Nbt, Root};
use mobwire_interop::compare_nbt;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    compare_nbt(input);
    if let Ok(generated) = Nbt::arbitrary_with(&mut Unstructured::new(input), Root::NAMED) {
        nbt::read(&generated, Root::NAMED).expect("a generated tag is well formed");
        compare_nbt(&generated);
    }
});
