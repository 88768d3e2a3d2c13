//! The rules that the elements of lists, vectors and maps share.

use super::{ErrorKind, Length, Parsed, Sink, Verdict, sink::Counter, take};

pub(super) const ELEMENTS: &str = "elements";

/// Reads how many elements follow, unless they run to the end.
#[inline]
pub(super) fn parse_count<L: Length>(length: L, input: &[u8]) -> Parsed<'_, Option<usize>> {
    if L::RUNS_TO_END {
        return Ok((input, None));
    }
    let (input, count) = length.parse_length(input, ELEMENTS)?;
    // An element takes a byte at least, so a wild count is caught before any is read.
    take(input, count)?;
    Ok((input, Some(count)))
}

/// Holds elements that ran to the end to any limit on their count.
pub(super) fn check_count(length: impl Length, count: usize) -> Verdict {
    length.write_length(count, &mut Counter::default(), ELEMENTS)
}

/// Elements of no bytes would let a short message ask for any amount of work.
#[inline]
pub(super) fn ensure_progress(size: usize) -> Verdict {
    ErrorKind::ensure(size > 0, "an element takes no bytes")
}

/// Runs `write` as element `index` of a list that the byte `end`, if any, will close.
#[inline(always)]
pub(super) fn write_element<S: Sink>(
    out: &mut S,
    index: usize,
    end: Option<u8>,
    write: impl FnOnce(&mut S) -> Verdict,
) -> Verdict {
    out.element(
        index,
        #[inline(always)]
        |out| {
            let start = out.watch();
            write(out)?;
            let written = out.watched(start);
            ensure_progress(written.size)?;
            ErrorKind::ensure(
                end.is_none() || written.first != end,
                "an element would be read as the end of its list",
            )
        },
    )
}
