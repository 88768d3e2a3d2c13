//! NBT against valence_nbt, on generated tags.

use arbitrary::Unstructured;
use mobwire::wire::nbt::{self, Nbt, Root};
use mobwire_interop::compare_nbt;

fn generated() -> impl Iterator<Item = Nbt<'static>> {
    (0..3000).map(|seed| {
        let mut entropy = [0; 512];
        fastrand::Rng::with_seed(seed).fill(&mut entropy);
        Nbt::arbitrary_with(&mut Unstructured::new(&entropy), Root::NAMED).unwrap()
    })
}

#[test]
fn both_read_the_same_values_and_write_the_same_bytes() {
    let read = generated().filter_map(|tag| compare_nbt(&tag));
    let compared = read.filter(|compound| !compound.is_empty()).count();
    assert!(compared > 1000, "only {compared} tags were compared");
}

#[test]
fn both_refuse_a_tag_that_is_cut_short() {
    for tag in generated().take(300) {
        for cut in (1..tag.len()).map(|end| &tag[..end]) {
            assert!(nbt::read(cut, Root::NAMED).is_err(), "{cut:02x?}");
            assert_eq!(compare_nbt(cut), None);
        }
    }
}
