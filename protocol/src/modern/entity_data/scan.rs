//! The pass that checks a list's entries.

use core::mem::ManuallyDrop;

use super::{END, Entries, Entry, Value, ValueType};
use crate::ErrorKind;
use crate::modern::{Sizing, version::shared_serializer};
use crate::wire::{EntityId, List, Parsed, Quiet, Trace, VarInt};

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

/// Counts the entries. A decoded value owns nothing, and is never dropped: that would keep it in
/// memory.
#[inline(always)]
fn entries<'a, T: Trace>(
    mut input: &'a [u8],
    sizing: Sizing<'a>,
    trace: &mut T,
) -> Parsed<'a, usize> {
    let mut count = 0;
    while input.first().is_some_and(|&index| index != END) {
        if !T::EVERY_FIELD
            && let Some(rest) = skip_one_byte_value(input).or_else(
                #[inline(always)]
                || skip_common(input),
            )
        {
            (input, count) = (rest, count + 1);
            continue;
        }
        // A trace cannot back out of a field that has failed, so a quiet parse goes first.
        let parsed =
            ManuallyDrop::new(Entry::parse_any(input, &sizing.refusing_tail(), &mut Quiet));
        input = match &*parsed {
            Err(nom::Err::Error(ErrorKind::Unsized { .. })) if sizing.keeps_tail => break,
            _ if T::EVERY_FIELD => {
                let traced = |trace: &mut T| Entry::parse_any(input, &sizing, trace);
                trace.element(count, input, traced)?.0
            }
            Ok((rest, _)) => rest,
            Err(error) => return Err(error.clone()),
        };
        count += 1;
    }
    Ok((input, count))
}

/// What follows an entry that [`Value::parse_common`] reads.
#[inline(always)]
fn skip_common(input: &[u8]) -> Option<&[u8]> {
    Value::parse_common(
        input,
        #[inline(always)]
        |rest, _, value| {
            core::mem::forget(value);
            Some(rest)
        },
        |_| None,
    )
}

/// What follows a boolean, a byte or a small int. One test of a bit covers most entries, where a
/// jump by type costs twice as much.
#[inline(always)]
fn skip_one_byte_value(input: &[u8]) -> Option<&[u8]> {
    const ONE_BYTE: u32 = 1 << shared_serializer(ValueType::Boolean)
        | 1 << shared_serializer(ValueType::Byte)
        | 1 << shared_serializer(ValueType::Int);
    match input {
        [_, serializer @ 0..32, 0..0x80, rest @ ..] if ONE_BYTE >> serializer & 1 != 0 => {
            Some(rest)
        }
        _ => None,
    }
}
