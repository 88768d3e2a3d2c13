//! The pass that checks a list's entries.

use super::{END, Entries, Entry, Extents};
use crate::modern::{Sizing, bound::Checked};
use crate::wire::{EntityId, List, Parsed, Quiet, Trace, VarInt};
use crate::{ErrorKind, Layout};

/// Checks a body up to its terminator, the end of the input, or the start of a tail.
#[inline(always)]
pub(super) fn check<'a, T: Trace>(
    input: &'a [u8],
    mut sizing: Sizing<'a>,
    trace: &mut T,
) -> Parsed<'a, (EntityId, Entries<'a>)> {
    let (list, entity_id) = trace.field("entity_id", input, VarInt)?;
    let mark = trace.enter("entries", list);
    let (mut rest, mut count) = numbers::<T>(list, 0, sizing.protocol.extents());
    if rest != [END] {
        (rest, (count, sizing.checked)) = entries(rest, count, sizing, trace)?;
    }
    trace.leave(mark, rest);
    let entries = List::from_checked(&list[..list.len() - rest.len()], count, sizing)?;
    Ok((rest, (entity_id, entries)))
}

/// Steps over the plain numbers at the front, and counts them. Most lists hold nothing else.
#[inline(always)]
fn numbers<'a, T: Trace>(
    mut input: &'a [u8],
    mut count: usize,
    extents: &Extents,
) -> (&'a [u8], usize) {
    while !T::EVERY_FIELD
        && let Some(rest) = extents.skip(input)
    {
        (input, count) = (rest, count + 1);
    }
    (input, count)
}

/// Counts on through entries of any type, and notes where the longest value lies.
#[inline(never)]
fn entries<'a, T: Trace>(
    mut input: &'a [u8],
    mut count: usize,
    sizing: Sizing<'a>,
    trace: &mut T,
) -> Parsed<'a, (usize, Checked)> {
    let (mut start, mut end) = (0, 0);
    while input.first().is_some_and(|&index| index != END)
        && let Some(rest) = entry(input, count, sizing, trace)?
    {
        // After a serializer id of several bytes, no value starts here, and none is spared.
        let value = input.len() - 2;
        if value - rest.len() > start - end {
            (start, end) = (value, rest.len());
        }
        (input, count) = numbers::<T>(rest, count + 1, sizing.protocol.extents());
    }
    let [start, end] = [start, end].map(|left| left.saturating_sub(input.len()));
    Ok((input, (count, Checked::new(start, end))))
}

/// What follows the entry at this place in the list, unless it starts a tail.
fn entry<'a, T: Trace>(
    input: &'a [u8],
    place: usize,
    sizing: Sizing<'a>,
    trace: &mut T,
) -> Result<Option<&'a [u8]>, nom::Err<ErrorKind>> {
    // A trace cannot back out of a field that has failed, so a quiet pass goes first.
    let parsed = match Entry::parse(input, sizing, &mut Quiet) {
        Err(nom::Err::Error(ErrorKind::Unsized { .. })) if sizing.keeps_tail => return Ok(None),
        _ if T::EVERY_FIELD => {
            trace.element(place, input, |trace| Entry::parse(input, sizing, trace))
        }
        parsed => parsed,
    };
    Ok(Some(parsed?.0))
}
