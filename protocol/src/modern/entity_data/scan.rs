//! The pass that checks a list's entries.

use super::{END, Entries, Entry};
use crate::modern::Sizing;
use crate::wire::{EntityId, List, Parsed, Quiet, Trace, VarInt};
use crate::{ErrorKind, Layout};

/// Checks a body up to its terminator, the end of the input, or the start of a tail.
#[inline(always)]
pub(super) fn check<'a>(
    input: &'a [u8],
    sizing: Sizing<'a>,
    trace: &mut impl Trace,
) -> Parsed<'a, (EntityId, Entries<'a>)> {
    let (list, entity_id) = trace.field("entity_id", input, VarInt)?;
    let mark = trace.enter("entries", list);
    let (rest, count) = entries(list, sizing, trace)?;
    trace.leave(mark, rest);
    let checked = &list[..list.len() - rest.len()];
    let entries = List::from_checked(checked, count, sizing)?;
    Ok((rest, (entity_id, entries)))
}

/// Counts the entries.
#[inline(always)]
fn entries<'a, T: Trace>(
    mut input: &'a [u8],
    sizing: Sizing<'a>,
    trace: &mut T,
) -> Parsed<'a, usize> {
    let (extents, mut count) = (sizing.protocol.extents(), 0);
    loop {
        input = match *input {
            [] | [END, ..] => break,
            [_, serializer, ref value @ ..]
                if !T::EVERY_FIELD
                    && let Some(extent) = extents.get(usize::from(serializer))
                    && let Some(rest) = extent.skip(value) =>
            {
                rest
            }
            _ => match entry(
                input,
                count,
                sizing.refusing_tail(),
                sizing.keeps_tail,
                trace,
            )? {
                Some(rest) => rest,
                None => break,
            },
        };
        count += 1;
    }
    Ok((input, count))
}

/// What follows the entry at this place in the list, unless it starts a tail.
#[inline(never)]
fn entry<'a, T: Trace>(
    input: &'a [u8],
    place: usize,
    sizing: Sizing<'a>,
    keeps_tail: bool,
    trace: &mut T,
) -> Result<Option<&'a [u8]>, nom::Err<ErrorKind>> {
    // A trace cannot back out of a field that has failed, so a quiet pass goes first.
    let parsed = match Entry::parse(input, sizing, &mut Quiet) {
        Err(nom::Err::Error(ErrorKind::Unsized { .. })) if keeps_tail => return Ok(None),
        _ if T::EVERY_FIELD => {
            trace.element(place, input, |trace| Entry::parse(input, sizing, trace))
        }
        parsed => parsed,
    };
    Ok(Some(parsed?.0))
}
