//! The one loop that steps through NBT.
//!
//! A compound needs no memory but the depth, as it ends itself. Only a list of unsized elements
//! needs a frame. Each step reads all that it needs before it changes the state, so a walk that
//! runs out of bytes can go on later from the same step.

use super::{Flavour, MAX_DEPTH, MEMORY_BUDGET, Root, RootEntry, Tag, kind};
use crate::wire::{ErrorKind, I32, Layout, Length, Parsed, Quiet, Trace, mutf8, take};

/// A list whose elements are still being read.
#[derive(Clone, Copy, Debug, Default)]
struct Frame {
    remaining: u32,
    /// The number of open containers, this list included.
    depth: u16,
    element: u8,
}

#[derive(Clone, Copy, Debug)]
struct Position {
    /// Where the next step starts, from the root's payload.
    offset: usize,
    depth: u16,
    /// The innermost open list. The root stands in one of its own, at depth 0.
    list: Frame,
    outer_lists: usize,
    memory: usize,
}

impl Position {
    #[inline(always)]
    fn start(root: u8) -> Self {
        let list = Frame {
            remaining: 1,
            depth: 0,
            element: root,
        };
        Self {
            offset: 0,
            depth: 0,
            list,
            outer_lists: 0,
            memory: 0,
        }
    }
}

/// A walk with room for the deepest tag.
#[derive(Clone)]
pub struct Walk {
    position: Option<Position>,
    frames: [Frame; MAX_DEPTH + 1],
}

impl Walk {
    pub(crate) fn restart(&mut self) {
        self.position = None;
    }
}

impl Default for Walk {
    fn default() -> Self {
        Self {
            position: None,
            frames: [Frame::default(); MAX_DEPTH + 1],
        }
    }
}

impl core::fmt::Debug for Walk {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.position.fmt(f)
    }
}

/// Clearing the frames of a whole [`Walk`] costs more than checking a usual tag.
const USUAL_LISTS: usize = 4;

/// No byte adds more than this to the game's estimate, so a small tag need not be metered.
const MOST_MEMORY_PER_BYTE: usize = 64;

/// Why a walk has stopped short.
enum Stop {
    OutOfFrames,
    Fault(nom::Err<ErrorKind>),
}

impl<E: Into<nom::Err<ErrorKind>>> From<E> for Stop {
    #[inline(always)]
    fn from(fault: E) -> Self {
        Self::Fault(fault.into())
    }
}

/// Checks one payload of type `kind`.
#[inline(always)]
pub(super) fn check<'a>(
    input: &'a [u8],
    kind: u8,
    root: Root,
    trace: &mut impl Trace,
    mut visit: impl FnMut(RootEntry<'a>),
) -> Parsed<'a, ()> {
    let start = Position::start(kind);
    let (position, outcome) = match trace.walk(input) {
        Some(walk) => walk.go_on(start, input, root, &mut visit),
        None => {
            let mut frames = [Frame::default(); USUAL_LISTS];
            match run::<false>(start, &mut frames, input, root, &mut visit) {
                (position, Err(Stop::OutOfFrames)) => {
                    go_deeper(position, frames, input, root, &mut visit)
                }
                stopped => stopped,
            }
        }
    };
    let (rest, walked) = take(input, position.offset)?;
    if let Err(Stop::Fault(error)) = outcome {
        trace.seek(rest);
        return Err(error);
    }
    if root.budgeted && walked.len() > MEMORY_BUDGET / MOST_MEMORY_PER_BYTE {
        ErrorKind::ensure_at_most(
            meter(start, walked, root),
            MEMORY_BUDGET,
            "bytes of NBT memory",
        )?;
    }
    Ok((rest, ()))
}

type Stopped = (Position, Result<(), Stop>);

impl Walk {
    /// Goes on from where this walk stopped, or else from `start`. It never runs out of frames.
    #[cold]
    fn go_on<'a>(
        &mut self,
        start: Position,
        input: &'a [u8],
        root: Root,
        mut visit: &mut dyn FnMut(RootEntry<'a>),
    ) -> Stopped {
        let stopped = run::<false>(
            self.position.unwrap_or(start),
            &mut self.frames,
            input,
            root,
            &mut visit,
        );
        self.position = Some(stopped.0);
        stopped
    }
}

#[cold]
#[inline(never)]
fn go_deeper<'a>(
    position: Position,
    frames: [Frame; USUAL_LISTS],
    input: &'a [u8],
    root: Root,
    visit: &mut dyn FnMut(RootEntry<'a>),
) -> Stopped {
    let mut walk = Walk::default();
    walk.frames[..USUAL_LISTS].copy_from_slice(&frames);
    walk.go_on(position, input, root, visit)
}

/// The game's estimate of the memory that a checked payload takes.
#[cold]
fn meter(start: Position, payload: &[u8], root: Root) -> usize {
    run::<true>(
        start,
        &mut Walk::default().frames,
        payload,
        root,
        &mut |_| {},
    )
    .0
    .memory
}

#[inline(always)]
fn run<'a, const METER: bool>(
    at: Position,
    frames: &mut [Frame],
    input: &'a [u8],
    root: Root,
    visit: &mut impl FnMut(RootEntry<'a>),
) -> Stopped {
    let rest = input.get(at.offset..).unwrap_or_default();
    let mut walker = Walker::<METER> {
        at,
        frames,
        rest,
        root,
    };
    let outcome = walker.finish(visit);
    (
        Position {
            offset: input.len() - walker.rest.len(),
            ..walker.at
        },
        outcome,
    )
}

/// A walk in progress, which adds up the game's estimate of memory if `METER`.
struct Walker<'a, 'f, const METER: bool> {
    at: Position,
    frames: &'f mut [Frame],
    rest: &'a [u8],
    root: Root,
}

impl<'a, const METER: bool> Walker<'a, '_, METER> {
    #[inline(always)]
    fn finish(&mut self, visit: &mut impl FnMut(RootEntry<'a>)) -> Result<(), Stop> {
        loop {
            while self.at.depth != self.at.list.depth {
                self.entry(visit)?;
            }
            let list = self.at.list;
            if let Some(remaining) = list.remaining.checked_sub(1) {
                self.payload(self.rest, list.element, Frame { remaining, ..list })?;
            } else if let Some(outer) = self.at.outer_lists.checked_sub(1) {
                (self.at.list, self.at.outer_lists) = (self.frames[outer], outer);
                self.at.depth -= 1;
            } else {
                return Ok(());
            }
        }
    }

    /// Takes one entry of a compound, or its end.
    #[inline(always)]
    fn entry(&mut self, visit: &mut impl FnMut(RootEntry<'a>)) -> Result<(), Stop> {
        if !METER && self.at.depth > 1 {
            self.rest = past_leaves(self.rest);
        }
        let (rest, kind) = u8::parse(self.rest, (), &mut Quiet)?;
        if kind == kind::END {
            self.rest = rest;
            self.at.depth -= 1;
            return Ok(());
        }
        let (payload, key) = mutf8::parse(rest)?;
        let is_in_root = self.at.depth == 1;
        self.payload(payload, kind, self.at.list)?;
        self.spend(|| 28 + 2 * mutf8::count_units(key) + 36);
        if is_in_root {
            visit(RootEntry { key, kind, payload });
        }
        Ok(())
    }

    /// Steps over a payload, or into it. `list` is what the innermost list then becomes.
    #[inline(always)]
    fn payload(&mut self, input: &'a [u8], kind: u8, mut list: Frame) -> Result<(), Stop> {
        self.rest = if let Some(size) = number_size(kind) {
            self.spend(|| 8 + size);
            take(input, size)?.0
        } else if kind == kind::STRING {
            let (rest, text) = mutf8::parse(input)?;
            self.spend(|| 36 + 2 * mutf8::count_units(text));
            rest
        } else if kind == kind::COMPOUND {
            self.at.depth = self.deeper()?;
            self.spend(|| 48);
            input
        } else if kind == kind::LIST {
            self.list(input, &mut list)?
        } else {
            let width = array_width(kind, self.root)?;
            let (input, count) = I32.parse_length(input, "elements")?;
            let (rest, bytes) = take(input, count.saturating_mul(width))?;
            self.spend(|| 24 + bytes.len());
            rest
        };
        self.at.list = list;
        Ok(())
    }

    /// Steps over a list of numbers. Any other becomes `innermost`.
    #[inline(always)]
    fn list(&mut self, input: &'a [u8], innermost: &mut Frame) -> Result<&'a [u8], Stop> {
        let depth = self.deeper()?;
        let (input, element) = u8::parse(input, (), &mut Quiet)?;
        let (input, count) = I32.parse_length(input, "elements")?;
        self.spend(|| 37 + 4 * count);
        if let Some(size) = number_size(element) {
            self.spend(|| (8 + size) * count);
            return Ok(take(input, count.saturating_mul(size))?.0);
        }
        // The game looks at the element type only when it reads an element.
        ErrorKind::ensure(
            element != kind::END || count == 0,
            "an NBT list of End tags is not empty",
        )?;
        take(input, count)?;
        *self
            .frames
            .get_mut(self.at.outer_lists)
            .ok_or(Stop::OutOfFrames)? = *innermost;
        *innermost = Frame {
            remaining: count as u32,
            depth,
            element,
        };
        self.at.outer_lists += 1;
        self.at.depth = depth;
        Ok(input)
    }

    #[inline(always)]
    fn deeper(&self) -> Result<u16, ErrorKind> {
        ErrorKind::ensure_at_most(self.at.depth.into(), MAX_DEPTH, "levels of NBT")
            .map(|()| self.at.depth + 1)
    }

    #[inline(always)]
    fn spend(&mut self, memory: impl FnOnce() -> usize) {
        if METER {
            self.at.memory = self.at.memory.saturating_add(memory());
        }
    }
}

/// What follows a run of well-formed entries that hold numbers or strings, as most do. Apart from
/// the walk's state and its errors, the loop fits in registers.
#[inline(never)]
fn past_leaves(mut input: &[u8]) -> &[u8] {
    let past_leaf = |input| {
        let (&kind, input) = <[u8]>::split_first(input)?;
        match number_size(kind) {
            Some(size) => mutf8::skip_ascii(input)?.get(size..),
            None if kind == kind::STRING => mutf8::skip_ascii(mutf8::skip_ascii(input)?),
            None => None,
        }
    };
    while let Some(rest) = past_leaf(input) {
        input = rest;
    }
    input
}

/// The size of a number's payload. A table or a jump would hold up the next entry's first load.
#[inline(always)]
fn number_size(kind: u8) -> Option<usize> {
    const NIBBLE_BY_KIND: usize = 0x848_4210;
    (kind::BYTE..=kind::DOUBLE)
        .contains(&kind)
        .then(|| NIBBLE_BY_KIND >> (kind * 4) & 0xf)
}

#[inline(always)]
fn array_width(kind: u8, root: Root) -> Result<usize, ErrorKind> {
    match kind {
        kind::BYTE_ARRAY => Ok(1),
        kind::INT_ARRAY if root.flavour != Flavour::Beta => Ok(4),
        kind::LONG_ARRAY if root.flavour != Flavour::Beta => Ok(8),
        _ => Err(ErrorKind::unknown("NBT tag type", kind)),
    }
}

/// A checked payload as a [`Tag`], and what follows it.
pub(super) fn split_tag(kind: u8, payload: &[u8]) -> Option<(Tag<'_>, &[u8])> {
    let (rest, ()) = check(payload, kind, Root::NAMELESS_ANY, &mut Quiet, |_| {}).ok()?;
    Some((Tag::at(kind, payload)?, rest))
}
