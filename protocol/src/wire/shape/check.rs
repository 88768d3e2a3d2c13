//! Stepping over a value and all its parts, to check it or to find its end.

use super::read::{Pending, open, var_int};
use super::{Field, Scope, Shape};
use crate::wire::trace::Step;
use crate::wire::{ErrorKind, Parsed, Trace};

/// Checks one value, and gives what follows it.
#[inline]
pub(super) fn skip<'a>(
    name: &'a str,
    shape: &Shape<'a>,
    input: &'a [u8],
    scope: &impl Scope<'a>,
    trace: &mut impl Trace,
) -> Parsed<'a, ()> {
    let mut checker = Checker {
        scope,
        trace,
        fault: nom::Err::Incomplete(nom::Needed::Unknown),
    };
    match checker.part(Step::Name(name), shape, input, 0) {
        Some(rest) => Ok((rest, ())),
        None => Err(checker.fault),
    }
}

/// It keeps the fault, so that each level gives back only a slice, in registers.
struct Checker<'t, S, T> {
    scope: &'t S,
    trace: &'t mut T,
    fault: nom::Err<ErrorKind>,
}

impl<'a, S: Scope<'a>, T: Trace> Checker<'_, S, T> {
    /// Most parts are numbers, which need no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part(
        &mut self,
        step: Step<'a>,
        shape: &Shape<'a>,
        input: &'a [u8],
        depth: usize,
    ) -> Option<&'a [u8]> {
        let mark = self.trace.begin(step, input);
        let rest = match after_number(shape, input) {
            Some(rest) => rest,
            None => self.value(shape, input, depth)?,
        };
        self.trace.end(mark, rest);
        Some(rest)
    }

    fn value(&mut self, shape: &Shape<'a>, input: &'a [u8], mut depth: usize) -> Option<&'a [u8]> {
        let opened = open(shape, input, self.scope, &mut depth, self.trace);
        let (mut input, (_, parts)) = opened.map_err(|fault| self.fault = fault).ok()?;
        // `Pending::next` serves for every kind, but copies each shape.
        match parts {
            Pending::Nothing => {}
            Pending::Variant(field) => {
                input = self.part(Step::Name(field.name), &field.shape, input, depth)?;
            }
            Pending::Fields(fields) => {
                let version = self.scope.version();
                for Field { name, shape, .. } in fields.filter(|field| field.is_in(version)) {
                    input = self.part(Step::Name(name), shape, input, depth)?;
                }
            }
            Pending::Elements { shape, count, .. } => {
                input = self.elements(count, shape, input, depth)?;
            }
            Pending::Lists(fields, counts) => {
                for (field, count) in fields.zip(counts) {
                    let mark = self.trace.begin(Step::Name(field.name), input);
                    input = self.elements(count, &field.shape, input, depth)?;
                    self.trace.end(mark, input);
                }
            }
            parts => input = self.parts(parts, input, depth)?,
        }
        Some(input)
    }

    #[inline(never)]
    fn parts(
        &mut self,
        mut parts: Pending<'a>,
        mut input: &'a [u8],
        depth: usize,
    ) -> Option<&'a [u8]> {
        while let Some((step, shape)) = parts.next(self.scope.version(), || input) {
            input = self.part(step, &shape, input, depth)?;
        }
        Some(input)
    }

    #[inline]
    fn elements(
        &mut self,
        count: usize,
        shape: &Shape<'a>,
        mut input: &'a [u8],
        depth: usize,
    ) -> Option<&'a [u8]> {
        for index in 0..count {
            input = self.part(Step::Index(index), shape, input, depth)?;
        }
        Some(input)
    }
}

/// What follows a number that is whole and in its range.
#[cfg_attr(not(debug_assertions), inline(always))]
fn after_number<'a>(shape: &Shape<'_>, mut input: &'a [u8]) -> Option<&'a [u8]> {
    let size = match shape {
        Shape::Bool => 1,
        Shape::I32 | Shape::Float => 4,
        Shape::I64 | Shape::Double => 8,
        _ => 0,
    };
    match shape {
        Shape::VarInt(range) => var_int(&mut input, range).ok().map(|_| input),
        _ => input.get(size..).filter(|_| size > 0),
    }
}
