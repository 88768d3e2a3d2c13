//! The quick way through a usual tag: one that is whole, well formed and shallow.
//!
//! It gives no reasons. Whatever it does not pass goes to the [`Walk`](super::Walk).

use super::step::{self, Rules, Step};
use super::{MAX_DEPTH, kind};

/// How many containers deep it goes, which bounds the recursion.
pub(super) const LEVELS: usize = 16;

/// Where the entries of a small compound start, so that a look-up need not step over them again.
///
/// Each takes 16 bits, and the last entry comes first. The default knows none.
#[derive(Clone, Copy, Default)]
pub(super) struct Places(u128);

impl Places {
    const CAPACITY: usize = (u128::BITS / u16::BITS) as usize;

    #[inline]
    pub(super) fn are_known(self) -> bool {
        self.0 != 0
    }
}

impl Iterator for Places {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let place = usize::from(self.0 as u16).checked_sub(1)?;
        self.0 >>= u16::BITS;
        Some(place)
    }
}

/// What follows a payload of type `kind`, and the places in it if it is a compound.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn payload(input: &[u8], kind: u8, rules: impl Rules) -> Option<(&[u8], Places)> {
    if kind != kind::COMPOUND {
        return Some((elements(input, kind, 1, rules, LEVELS)?, Places::default()));
    }
    let (mut places, mut count, mut place) = (0, 0, 0);
    let rest = entries(input, rules, LEVELS - 1, |entry| {
        place = input.len() - entry.len() + 1;
        places = places << u16::BITS | u128::from(place as u16);
        count += 1;
    })?;
    let fits = count <= Places::CAPACITY && place <= u16::MAX.into();
    Some((rest, Places(if fits { places } else { 0 })))
}

/// Whether all that it passes keeps the limit on depth, if it starts inside `depth` containers.
#[inline]
pub(super) fn is_safe_from(depth: usize) -> bool {
    depth + LEVELS <= MAX_DEPTH
}

#[inline(always)]
fn entries<'a>(
    mut input: &'a [u8],
    rules: impl Rules,
    levels: usize,
    mut note: impl FnMut(&'a [u8]),
) -> Option<&'a [u8]> {
    loop {
        let (rest, head) = step::head(input, rules).ok()?;
        let Some(head) = head else {
            return Some(rest);
        };
        note(input);
        input = over(rest, head.kind, rules, levels)?;
    }
}

/// Forced inline for the same reason as the steps.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn over(input: &[u8], kind: u8, rules: impl Rules, levels: usize) -> Option<&[u8]> {
    match step::payload(input, kind, rules).ok()? {
        (rest, Step::Compound) => compounds(rest, 1, rules, levels),
        (rest, Step::List { element, count }) => {
            elements(rest, element, count, rules, levels.checked_sub(1)?)
        }
        (rest, _) => Some(rest),
    }
}

fn elements(
    input: &[u8],
    kind: u8,
    count: usize,
    rules: impl Rules,
    levels: usize,
) -> Option<&[u8]> {
    if kind == kind::COMPOUND {
        return compounds(input, count, rules, levels);
    }
    (0..count).try_fold(input, |input, _| over(input, kind, rules, levels))
}

fn compounds(mut input: &[u8], count: usize, rules: impl Rules, levels: usize) -> Option<&[u8]> {
    let levels = levels.checked_sub(1)?;
    for _ in 0..count {
        input = entries(input, rules, levels, |_| {})?;
    }
    Some(input)
}
