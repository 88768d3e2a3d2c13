//! What the property tests share.

use quickcheck::{Arbitrary, Gen};

/// Runs `check` once for each of `count` fixed seeds.
pub(crate) fn for_seeds(count: u64, mut check: impl FnMut(&mut Gen)) {
    for seed in 0..count {
        // Shown only if the test fails, when the last line names the seed.
        println!("seed {seed}");
        check(&mut Gen::from_size_and_seed(32, seed));
    }
}

pub(crate) fn below(random: &mut Gen, limit: usize) -> usize {
    u32::arbitrary(random) as usize % limit
}

pub(crate) fn one_in(random: &mut Gen, odds: usize) -> bool {
    below(random, odds) == 0
}

/// `bytes` cut at each place, with each bit flipped, with each byte dropped, and with a byte added.
pub(crate) fn corruptions(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let cut = (0..bytes.len()).map(|at| bytes[..at].to_vec());
    let flipped = (0..bytes.len() * 8).map(|bit| {
        let mut copy = bytes.to_vec();
        copy[bit / 8] ^= 1 << (bit % 8);
        copy
    });
    let dropped = (0..bytes.len()).map(|at| [&bytes[..at], &bytes[at + 1..]].concat());
    cut.chain(flipped)
        .chain(dropped)
        .chain([[bytes, &[0]].concat()])
}
