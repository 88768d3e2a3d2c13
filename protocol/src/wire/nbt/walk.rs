//! The thorough way through NBT: to any depth without recursion, with a reason for each fault.
//!
//! A compound needs no memory but the depth, as it ends itself. Only a list of unsized elements
//! needs a frame. Each step reads all that it needs before it changes the state, so a walk that
//! runs out of bytes can go on later from the same step.

use super::step::{self, Step};
use super::{MAX_DEPTH, MEMORY_BUDGET, Root, RootEntry, Tag, kind, skim};
use crate::wire::{ErrorKind, Parsed, Quiet, Trace, mutf8, take};

/// No byte adds more than this to the game's estimate, so a small tag need not be metered.
const MOST_MEMORY_PER_BYTE: usize = 64;

/// Checks one payload of type `kind`.
#[inline(always)]
pub(super) fn check<'a>(
    input: &'a [u8],
    kind: u8,
    root: Root,
    trace: &mut impl Trace,
    mut visit: impl FnMut(RootEntry<'a>),
) -> Parsed<'a, ()> {
    let rest = if let Some(walk) = trace.walk(input) {
        let start = walk.position.unwrap_or(Position::start(kind));
        walk.run(start, input, root, &mut { visit })
            .map_err(|(_, error)| error)?
    } else {
        match skim::root(input, kind, root, &mut visit) {
            Ok(rest) => rest,
            Err(unchecked) => {
                let start = unchecked.map_or(Position::start(kind), |unchecked| {
                    Position::in_root(input.len() - unchecked.len())
                });
                walk_afresh(start, input, root, &mut { visit }).map_err(|(at, error)| {
                    trace.seek(at);
                    error
                })?
            }
        }
    };
    if root.budgeted && input.len() - rest.len() > MEMORY_BUDGET / MOST_MEMORY_PER_BYTE {
        let memory = meter(input, kind, root);
        ErrorKind::ensure_at_most(memory, MEMORY_BUDGET, "bytes of NBT memory")?;
    }
    Ok((rest, ()))
}

/// A checked payload as a [`Tag`], and what follows it.
pub(super) fn split_tag(kind: u8, payload: &[u8]) -> Option<(Tag<'_>, &[u8])> {
    let (rest, ()) = check(payload, kind, Root::NAMELESS_ANY, &mut Quiet, |_| {}).ok()?;
    Some((Tag::at(kind, payload)?, rest))
}

/// What follows the payload; or where the faulty step starts, and its fault.
type Walked<'a> = Result<&'a [u8], (&'a [u8], nom::Err<ErrorKind>)>;

/// Apart, so that only the tags that need a walk's frames pay for the stack.
#[cold]
#[inline(never)]
fn walk_afresh<'a>(
    start: Position,
    input: &'a [u8],
    root: Root,
    visit: &mut dyn FnMut(RootEntry<'a>),
) -> Walked<'a> {
    Walk::default().run(start, input, root, visit)
}

/// The game's estimate of the memory that a checked payload takes.
#[cold]
#[inline(never)]
fn meter(payload: &[u8], kind: u8, root: Root) -> usize {
    let mut walk = Walk::default();
    let _ = walk.run(Position::start(kind), payload, root, &mut |_| {});
    walk.position.map_or(0, |end| end.memory)
}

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
    /// The innermost open list. The root stands in one of its own, at depth 0.
    list: Frame,
    outer_lists: usize,
    /// The game's estimate of what it would have built so far.
    memory: usize,
}

impl Position {
    fn start(root: u8) -> Self {
        let list = Frame {
            remaining: 1,
            depth: 0,
            element: root,
        };
        Self {
            list,
            ..Self::default()
        }
    }

    /// Before an entry of a root compound.
    fn in_root(offset: usize) -> Self {
        Self {
            offset,
            depth: 1,
            ..Self::default()
        }
    }
}

/// A walk with room for the deepest tag.
#[derive(Clone)]
pub struct Walk {
    /// Where it has stopped, if it has begun.
    position: Option<Position>,
    frames: [Frame; MAX_DEPTH + 1],
}

impl Walk {
    pub(crate) fn restart(&mut self) {
        self.position = None;
    }

    fn run<'a>(
        &mut self,
        mut at: Position,
        input: &'a [u8],
        root: Root,
        visit: &mut dyn FnMut(RootEntry<'a>),
    ) -> Walked<'a> {
        let walked = loop {
            let (rest, _) = take(input, at.offset).map_err(|error| (input, error))?;
            let stepped = if at.depth != at.list.depth {
                self.entry(&mut at, rest, root, visit)
            } else if let Some(remaining) = at.list.remaining.checked_sub(1) {
                let list = Frame {
                    remaining,
                    ..at.list
                };
                self.payload(&mut at, rest, list.element, root, list)
            } else if let Some(outer) = at.outer_lists.checked_sub(1) {
                (at.list, at.outer_lists) = (self.frames[outer], outer);
                at.depth -= 1;
                continue;
            } else {
                break Ok(rest);
            };
            match stepped {
                Ok((rest, ())) => at.offset = input.len() - rest.len(),
                Err(error) => break Err((rest, error)),
            }
        };
        self.position = Some(at);
        walked
    }

    /// Takes one entry of a compound, or its end.
    #[inline]
    fn entry<'a>(
        &mut self,
        at: &mut Position,
        input: &'a [u8],
        root: Root,
        visit: &mut dyn FnMut(RootEntry<'a>),
    ) -> Parsed<'a, ()> {
        let (rest, entry) = step::head(input)?;
        let Some(entry) = entry else {
            at.depth -= 1;
            return Ok((rest, ()));
        };
        let is_in_root = at.depth == 1;
        let (rest, ()) = self.payload(at, rest, entry.kind, root, at.list)?;
        at.memory = at
            .memory
            .saturating_add(28 + 2 * mutf8::count_units(entry.key) + 36);
        if is_in_root {
            visit(entry);
        }
        Ok((rest, ()))
    }

    /// Steps over a payload, or into it. `list` is what the innermost list then becomes.
    #[inline(always)]
    fn payload<'a>(
        &mut self,
        at: &mut Position,
        input: &'a [u8],
        kind: u8,
        root: Root,
        list: Frame,
    ) -> Parsed<'a, ()> {
        if matches!(kind, kind::COMPOUND | kind::LIST) {
            ErrorKind::ensure_at_most(at.depth.into(), MAX_DEPTH, "levels of NBT")?;
        }
        let (rest, step) = step::payload(input, kind, root, |rest, step| (rest, step))?;
        at.memory = at.memory.saturating_add(memory(step));
        at.list = list;
        at.depth += u16::from(matches!(step, Step::Compound | Step::List { .. }));
        if let Step::List { count, element } = step {
            self.frames[at.outer_lists] = list;
            at.outer_lists += 1;
            at.list = Frame {
                remaining: count as u32,
                depth: at.depth,
                element,
            };
        }
        Ok((rest, ()))
    }
}

/// What the game counts for a step.
#[inline(always)]
fn memory(step: Step<'_>) -> usize {
    match step {
        Step::Number { size } => 8 + size,
        Step::String { text } => 36 + 2 * mutf8::count_units(text),
        Step::Array { size } => size.saturating_add(24),
        Step::Numbers { count, size } => count.saturating_mul(4 + 8 + size).saturating_add(37),
        Step::List { count, .. } => count.saturating_mul(4).saturating_add(37),
        Step::Compound => 48,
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
