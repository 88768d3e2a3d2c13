//! NBT's layout, one step at a time. What is done about nesting is the caller's affair.

use super::{Flavour, Root, RootEntry, kind};
use crate::wire::{ErrorKind, I32, Layout, Length, Parsed, Quiet, mutf8, take};

/// What a step has passed over, or has opened.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Number {
        size: usize,
    },
    String {
        text: &'a [u8],
    },
    Array {
        size: usize,
    },
    /// A whole list of numbers.
    Numbers {
        count: usize,
        size: usize,
    },
    /// The elements come next.
    List {
        count: usize,
        element: u8,
    },
    /// The entries come next.
    Compound,
}

/// Reads an entry up to its payload, or a compound's end.
#[inline(always)]
pub(super) fn head(input: &[u8]) -> Parsed<'_, Option<RootEntry<'_>>> {
    let (rest, kind) = u8::parse(input, (), &mut Quiet)?;
    if kind == kind::END {
        return Ok((rest, None));
    }
    let (payload, key) = mutf8::parse_key(rest)?;
    Ok((payload, Some(RootEntry { key, kind, payload })))
}

/// Steps over a payload of type `kind`, or into it. Each type's branch calls `then`, so that what it
/// does with the step takes no second branch.
#[inline(always)]
pub(super) fn payload<'a, R>(
    input: &'a [u8],
    kind: u8,
    root: Root,
    then: impl FnOnce(&'a [u8], Step<'a>) -> R,
) -> Result<R, nom::Err<ErrorKind>> {
    // In a branch of its own, a common number's size is known before its type has been loaded.
    for common in [kind::BYTE, kind::INT] {
        if let Some(size) = number_size(common).filter(|_| kind == common) {
            return Ok(then(take(input, size)?.0, Step::Number { size }));
        }
    }
    if let Some(size) = number_size(kind) {
        return Ok(then(take(input, size)?.0, Step::Number { size }));
    }
    if kind == kind::STRING {
        let (rest, text) = mutf8::parse(input)?;
        return Ok(then(rest, Step::String { text }));
    }
    if kind == kind::COMPOUND {
        return Ok(then(input, Step::Compound));
    }
    if kind != kind::LIST {
        let width = array_width(kind, root)?;
        let (input, count) = I32.parse_length(input, "elements")?;
        let size = count.saturating_mul(width);
        return Ok(then(take(input, size)?.0, Step::Array { size }));
    }
    let (input, element) = u8::parse(input, (), &mut Quiet)?;
    let (input, count) = I32.parse_length(input, "elements")?;
    if let Some(size) = number_size(element) {
        let (rest, _) = take(input, count.saturating_mul(size))?;
        return Ok(then(rest, Step::Numbers { count, size }));
    }
    // The game looks at the element type only when it reads an element.
    ErrorKind::ensure(
        element != kind::END || count == 0,
        "an NBT list of End tags is not empty",
    )?;
    take(input, count)?;
    Ok(then(input, Step::List { count, element }))
}

/// A table or a jump would hold up the next entry's first load.
#[inline(always)]
fn number_size(kind: u8) -> Option<usize> {
    const NIBBLE_BY_KIND: usize = 0x848_4210;
    (kind::BYTE..=kind::DOUBLE)
        .contains(&kind)
        .then(|| NIBBLE_BY_KIND >> (kind * 4) & 0xf)
}

/// As a `match`, this would turn the comparisons in [`payload`] into a slower jump.
#[inline(always)]
fn array_width(kind: u8, root: Root) -> Result<usize, ErrorKind> {
    const WIDTHS: [u8; kind::LONG_ARRAY as usize + 1] = [0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 4, 8];
    let widest = if root.flavour == Flavour::Beta { 1 } else { 8 };
    let width = WIDTHS.get(usize::from(kind)).copied().unwrap_or(0);
    if !(1..=widest).contains(&width) {
        return Err(ErrorKind::unknown("NBT tag type", kind));
    }
    Ok(width.into())
}
