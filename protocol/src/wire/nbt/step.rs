//! NBT's layout, one step at a time. What is done about nesting is the caller's affair.
//!
//! The steps are forced inline: only then does each type's branch lead straight to the caller's
//! code for it, with no `Step` built and matched again.

use super::{Root, kind};
use crate::wire::{ErrorKind, I32, Layout, Length, Parsed, Quiet, U16, Verdict, mutf8, take};

/// What a step still has to check.
pub(super) trait Rules: Copy {
    fn text(self, input: &[u8]) -> Parsed<'_, &[u8]>;

    fn array(self, kind: u8) -> Verdict;
}

impl Rules for Root {
    #[inline(always)]
    fn text(self, input: &[u8]) -> Parsed<'_, &[u8]> {
        mutf8::parse(input)
    }

    #[inline]
    fn array(self, kind: u8) -> Verdict {
        self.check_array(kind)
    }
}

/// The rules for bytes that have passed under some [`Root`].
#[derive(Clone, Copy)]
pub(super) struct Trusted;

impl Rules for Trusted {
    #[inline(always)]
    fn text(self, input: &[u8]) -> Parsed<'_, &[u8]> {
        U16.parse_bytes(input)
    }

    #[inline]
    fn array(self, _: u8) -> Verdict {
        Ok(())
    }
}

/// What stands before the payload of a compound's entry.
#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    pub(super) kind: u8,
    pub(super) key: &'a [u8],
}

/// What a step has passed over, or has opened.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Byte(i8),
    Short(i16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    String(&'a [u8]),
    Array(Run<'a>),
    /// A whole list of numbers.
    Numbers(Run<'a>),
    /// Any other list, whose elements come next.
    List {
        element: u8,
        count: usize,
    },
    /// The entries come next.
    Compound,
}

/// Numbers of one type, back to back.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) element: u8,
    pub(super) count: usize,
    pub(super) bytes: &'a [u8],
}

/// Reads an entry up to its payload, or a compound's end.
#[inline(always)]
pub(super) fn head(input: &[u8], rules: impl Rules) -> Parsed<'_, Option<Head<'_>>> {
    let (rest, kind) = u8::parse(input, (), &mut Quiet)?;
    if kind == kind::END {
        return Ok((rest, None));
    }
    let (payload, key) = rules.text(rest)?;
    Ok((payload, Some(Head { kind, key })))
}

/// Steps over a payload of type `kind`, or into it.
// Unoptimised, each copy would add its own locals to a frame that recurs.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn payload(input: &[u8], kind: u8, rules: impl Rules) -> Parsed<'_, Step<'_>> {
    match kind {
        kind::BYTE => number(input, Step::Byte),
        kind::SHORT => number(input, Step::Short),
        kind::INT => number(input, Step::Int),
        kind::LONG => number(input, Step::Long),
        kind::FLOAT => number(input, Step::Float),
        kind::DOUBLE => number(input, Step::Double),
        kind::STRING => {
            let (rest, text) = rules.text(input)?;
            Ok((rest, Step::String(text)))
        }
        kind::COMPOUND => Ok((input, Step::Compound)),
        kind::LIST => {
            let (input, element) = u8::parse(input, (), &mut Quiet)?;
            let (input, count) = I32.parse_length(input, "elements")?;
            if kind::number_size(element).is_some() {
                let (rest, run) = run(input, element, count)?;
                return Ok((rest, Step::Numbers(run)));
            }
            // The game looks at the element type only when it reads an element.
            ErrorKind::ensure(
                element != kind::END || count == 0,
                "an NBT list of End tags is not empty",
            )?;
            take(input, count)?;
            Ok((input, Step::List { element, count }))
        }
        _ => {
            let element =
                kind::element_of_array(kind).ok_or(ErrorKind::unknown("NBT tag type", kind))?;
            rules.array(kind)?;
            let (input, count) = I32.parse_length(input, "elements")?;
            let (rest, run) = run(input, element, count)?;
            Ok((rest, Step::Array(run)))
        }
    }
}

#[inline]
fn number<'a, T: Layout<'a>>(
    input: &'a [u8],
    step: impl FnOnce(T) -> Step<'a>,
) -> Parsed<'a, Step<'a>> {
    T::parse(input, (), &mut Quiet).map(|(rest, value)| (rest, step(value)))
}

#[inline]
fn run(input: &[u8], element: u8, count: usize) -> Parsed<'_, Run<'_>> {
    let size = count.saturating_mul(kind::number_size(element).unwrap_or(0));
    let (rest, bytes) = take(input, size)?;
    let run = Run {
        element,
        count,
        bytes,
    };
    Ok((rest, run))
}
