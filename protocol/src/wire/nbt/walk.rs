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

#[derive(Clone, Copy, Debug, Default)]
struct Position {
    /// Where the next step starts, from the root's payload.
    offset: usize,
    depth: u16,
    open_lists: usize,
    memory: usize,
}

/// A walk with room for the deepest tag.
#[derive(Clone)]
pub struct Walk {
    position: Position,
    frames: [Frame; MAX_DEPTH + 1],
}

impl Walk {
    pub(crate) fn restart(&mut self) {
        self.position = Position::default();
    }
}

impl Default for Walk {
    fn default() -> Self {
        Self {
            position: Position::default(),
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

enum Stop {
    End,
    OutOfFrames,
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
    let mut position = Position::default();
    let stop = match trace.walk(input) {
        Some(walk) => {
            let stop = run::<false>(
                input,
                kind,
                root,
                &mut walk.position,
                &mut walk.frames,
                &mut visit,
            );
            position = walk.position;
            stop
        }
        None => {
            let mut frames = [Frame::default(); USUAL_LISTS];
            match run::<false>(input, kind, root, &mut position, &mut frames, &mut visit) {
                Ok(Stop::OutOfFrames) => {
                    let stop;
                    (position, stop) = go_deeper(input, kind, root, position, frames, &mut visit);
                    stop
                }
                stop => stop,
            }
        }
    };
    let (rest, walked) = take(input, position.offset)?;
    if let Err(error) = stop {
        trace.seek(rest);
        return Err(error);
    }
    if root.budgeted && walked.len() > MEMORY_BUDGET / MOST_MEMORY_PER_BYTE {
        ErrorKind::ensure_at_most(
            meter(walked, kind, root),
            MEMORY_BUDGET,
            "bytes of NBT memory",
        )?;
    }
    Ok((rest, ()))
}

#[cold]
fn go_deeper<'a>(
    input: &'a [u8],
    kind: u8,
    root: Root,
    position: Position,
    frames: [Frame; USUAL_LISTS],
    mut visit: &mut dyn FnMut(RootEntry<'a>),
) -> (Position, Result<Stop, nom::Err<ErrorKind>>) {
    let mut walk = Walk {
        position,
        ..Walk::default()
    };
    walk.frames[..USUAL_LISTS].copy_from_slice(&frames);
    let stop = run::<false>(
        input,
        kind,
        root,
        &mut walk.position,
        &mut walk.frames,
        &mut visit,
    );
    (walk.position, stop)
}

/// The game's estimate of the memory that a checked payload takes.
#[cold]
fn meter(payload: &[u8], kind: u8, root: Root) -> usize {
    let Walk { position, frames } = &mut Walk::default();
    run::<true>(payload, kind, root, position, frames, &mut |_| {})
        .map_or(usize::MAX, |_| position.memory)
}

/// The size of a number's payload.
#[inline(always)]
fn number_size(kind: u8) -> Option<usize> {
    match kind {
        kind::BYTE => Some(1),
        kind::SHORT => Some(2),
        kind::INT | kind::FLOAT => Some(4),
        kind::LONG | kind::DOUBLE => Some(8),
        _ => None,
    }
}

#[inline(always)]
fn run<'a, const METER: bool>(
    input: &'a [u8],
    root_kind: u8,
    root: Root,
    position: &mut Position,
    frames: &mut [Frame],
    visit: &mut impl FnMut(RootEntry<'a>),
) -> Result<Stop, nom::Err<ErrorKind>> {
    let (mut rest, _) = take(input, position.offset)?;
    // A root that has ended has taken a byte at least.
    while position.depth > 0 || position.offset == 0 {
        let list = position
            .open_lists
            .checked_sub(1)
            .filter(|&top| frames[top].depth == position.depth);
        let (kind, key) = match list {
            Some(top) if frames[top].remaining == 0 => {
                position.open_lists = top;
                position.depth -= 1;
                continue;
            }
            Some(top) => (frames[top].element, None),
            None if position.depth == 0 => (root_kind, None),
            None => {
                let (kind, key);
                (rest, kind) = u8::parse(rest, (), &mut Quiet)?;
                if kind == kind::END {
                    position.offset += 1;
                    position.depth -= 1;
                    continue;
                }
                (rest, key) = mutf8::parse(rest)?;
                (kind, Some(key))
            }
        };

        let payload = rest;
        let (opened, memory);
        (rest, (opened, memory)) = step::<METER>(payload, kind, root)?;
        let parent_depth = position.depth;
        if matches!(kind, kind::LIST | kind::COMPOUND) {
            ErrorKind::ensure_at_most(parent_depth.into(), MAX_DEPTH, "levels of NBT")?;
        }
        match opened {
            Opened::Nothing => {}
            Opened::Compound => position.depth += 1,
            Opened::List { element, remaining } => {
                let Some(frame) = frames.get_mut(position.open_lists) else {
                    return Ok(Stop::OutOfFrames);
                };
                position.depth += 1;
                position.open_lists += 1;
                *frame = Frame {
                    remaining,
                    depth: position.depth,
                    element,
                };
            }
        }
        if let Some(top) = list {
            frames[top].remaining -= 1;
        }
        if let Some(key) = key.filter(|_| parent_depth == 1) {
            visit(RootEntry { key, kind, payload });
        }
        if METER {
            let entry = key.map_or(0, |key| 28 + 2 * mutf8::count_units(key) + 36);
            position.memory = position.memory.saturating_add(memory + entry);
        }
        position.offset = input.len() - rest.len();
    }
    Ok(Stop::End)
}

enum Opened {
    Nothing,
    Compound,
    List { element: u8, remaining: u32 },
}

/// Steps over a payload, or into it. Also gives the game's estimate of its memory.
#[inline(always)]
fn step<const METER: bool>(input: &[u8], kind: u8, root: Root) -> Parsed<'_, (Opened, usize)> {
    let array = |width: usize| {
        let (input, count) = I32.parse_length(input, "elements")?;
        let (rest, bytes) = take(input, count.saturating_mul(width))?;
        Ok((rest, (Opened::Nothing, 24 + bytes.len())))
    };
    if let Some(size) = number_size(kind) {
        return Ok((take(input, size)?.0, (Opened::Nothing, 8 + size)));
    }
    match kind {
        kind::STRING => {
            let (rest, text) = mutf8::parse(input)?;
            Ok((
                rest,
                (
                    Opened::Nothing,
                    if METER {
                        36 + 2 * mutf8::count_units(text)
                    } else {
                        0
                    },
                ),
            ))
        }
        kind::COMPOUND => Ok((input, (Opened::Compound, 48))),
        kind::LIST => {
            let (input, element) = u8::parse(input, (), &mut Quiet)?;
            let (input, count) = I32.parse_length(input, "elements")?;
            if let Some(size) = number_size(element) {
                let (rest, bytes) = take(input, count.saturating_mul(size))?;
                return Ok((rest, (Opened::Nothing, 37 + (4 + 8) * count + bytes.len())));
            }
            // The game looks at the element type only when it reads an element.
            ErrorKind::ensure(
                element != kind::END || count == 0,
                "an NBT list of End tags is not empty",
            )?;
            take(input, count)?;
            Ok((
                input,
                (
                    Opened::List {
                        element,
                        remaining: count as u32,
                    },
                    37 + 4 * count,
                ),
            ))
        }
        kind::BYTE_ARRAY => array(1),
        kind::INT_ARRAY if root.flavour != Flavour::Beta => array(4),
        kind::LONG_ARRAY if root.flavour != Flavour::Beta => array(8),
        _ => Err(ErrorKind::unknown("NBT tag type", kind).into()),
    }
}

/// A checked payload as a [`Tag`], and what follows it.
pub(super) fn split_tag(kind: u8, payload: &[u8]) -> Option<(Tag<'_>, &[u8])> {
    let (rest, ()) = check(payload, kind, Root::NAMELESS_ANY, &mut Quiet, |_| {}).ok()?;
    Some((Tag::at(kind, payload)?, rest))
}
