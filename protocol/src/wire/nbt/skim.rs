//! The quick way through a usual tag: one that is whole, well formed and shallow.
//!
//! It gives no reasons. Whatever it does not pass goes to the [`Walk`](super::Walk).

use super::memo::Memo;
use super::step::{self, Step};
use super::{Root, RootEntry, kind};

/// How many containers below the root it enters, which bounds the recursion.
const LEVELS: u32 = 8;

/// What follows a root's payload. On failure, the first entry of a root compound that was not
/// passed, if the root is one.
#[inline(always)]
pub(super) fn root<'a>(
    mut input: &'a [u8],
    kind: u8,
    root: Root,
    visit: &mut impl FnMut(RootEntry<'a>),
) -> Result<&'a [u8], Option<&'a [u8]>> {
    let skim = Skim {
        root,
        levels: LEVELS,
    };
    if kind != kind::COMPOUND {
        return skim.elements(input, kind, 1).ok_or(None);
    }
    loop {
        let (rest, entry) = step::head(input).map_err(|_| Some(input))?;
        let Some(entry) = entry else {
            return Ok(rest);
        };
        input = skim.payload(rest, entry.kind, |_| {}).ok_or(Some(input))?;
        visit(entry);
    }
}

#[derive(Clone, Copy)]
struct Skim {
    root: Root,
    levels: u32,
}

impl Skim {
    /// Shows `note` each entry's bytes, the size of its head and its first step.
    #[inline(always)]
    fn entries<'a>(
        self,
        mut input: &'a [u8],
        mut note: impl FnMut(&'a [u8], usize, Step<'a>),
    ) -> Option<&'a [u8]> {
        loop {
            let (rest, entry) = step::head(input).ok()?;
            let Some(entry) = entry else {
                return Some(rest);
            };
            input = self.payload(
                rest,
                entry.kind,
                #[inline(always)]
                |step| note(input, input.len() - rest.len(), step),
            )?;
        }
    }

    #[inline(always)]
    fn payload<'a>(
        self,
        input: &'a [u8],
        kind: u8,
        note: impl FnOnce(Step<'a>),
    ) -> Option<&'a [u8]> {
        let finished = step::payload(
            input,
            kind,
            self.root,
            // Unoptimised, each copy would add its own locals to a frame that recurs.
            #[cfg_attr(not(debug_assertions), inline(always))]
            |rest, step| {
                note(step);
                match step {
                    Step::Compound => self.deeper()?.compound(rest),
                    Step::List {
                        count,
                        element: kind::COMPOUND,
                    } => self.deeper()?.compounds(rest, count),
                    Step::List { count, element } => self.deeper()?.elements(rest, element, count),
                    _ => Some(rest),
                }
            },
        );
        finished.ok()?
    }

    #[inline(always)]
    fn deeper(self) -> Option<Self> {
        let levels = self.levels.checked_sub(1)?;
        Some(Self { levels, ..self })
    }

    #[inline(never)]
    fn compound(self, input: &[u8]) -> Option<&[u8]> {
        self.entries(input, |_, _, _| {})
    }

    #[inline(never)]
    fn elements(self, mut input: &[u8], kind: u8, count: usize) -> Option<&[u8]> {
        for _ in 0..count {
            input = self.payload(input, kind, |_| {})?;
        }
        Some(input)
    }

    #[inline(never)]
    fn compounds(self, mut input: &[u8], count: usize) -> Option<&[u8]> {
        let mut memo = Memo::new();
        for _ in 0..count {
            input = memo.skip_repeats(input);
            input = self.entries(
                input,
                #[inline(always)]
                |entry, head_size, step| memo.note(entry, head_size, step),
            )?;
        }
        Some(input)
    }
}
