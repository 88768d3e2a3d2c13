//! The thorough way through NBT: to any depth without recursion, with a reason for each fault.
//!
//! A compound needs no memory but the depth, as it ends itself. Only a list of unsized elements
//! needs a frame. Each step reads all that it needs before it changes the state, so a walk that
//! runs out of bytes can go on later from the same step.

use super::root::check_depth;
use super::skim::{self, Places};
use super::step::{self, Step};
use super::{MAX_DEPTH, Root, kind};
use crate::wire::{ErrorKind, Parsed, Trace, Verdict, mutf8, take};

/// Checks one payload of type `kind`, which lies inside `depth` containers.
#[inline]
pub(super) fn check<'a>(
    input: &'a [u8],
    kind: u8,
    root: Root,
    depth: usize,
    trace: &mut impl Trace,
) -> Parsed<'a, Places> {
    let (rest, places) = if let Some(walk) = trace.walk(input) {
        let start = walk.position.unwrap_or(Position::start(kind, depth));
        let rest = walk.run(start, input, root, &mut |_| {});
        (rest.map_err(|(_, error)| error)?, Places::default())
    } else if skim::is_safe_from(depth)
        && let Some(skimmed) = skim::payload(input, kind, root)
    {
        skimmed
    } else {
        let rest = afresh(input, kind, root, depth, &mut |_| {}).map_err(|(at, error)| {
            trace.seek(at);
            error
        })?;
        (rest, Places::default())
    };
    check_budget(&input[..input.len() - rest.len()], kind, root)?;
    Ok((rest, places))
}

/// Holds a well-formed payload to the root's memory budget, if it has one.
#[inline]
pub(super) fn check_budget(payload: &[u8], kind: u8, root: Root) -> Verdict {
    root.budget_for(payload.len()).map_or(Ok(()), |budget| {
        ErrorKind::ensure_at_most(meter(payload, kind), budget, "bytes of NBT memory")
    })
}

/// What follows the payload; or where the faulty step starts, and its fault.
type Walked<'a> = Result<&'a [u8], (&'a [u8], nom::Err<ErrorKind>)>;

/// Where a container's payload starts or ends, by the number of bytes that are left there.
pub(super) enum Edge {
    Start(usize),
    End(usize),
}

type Watch<'w> = &'w mut dyn FnMut(Edge);

/// Apart, so that only the tags that need a walk's frames pay for the stack.
#[cold]
#[inline(never)]
pub(super) fn afresh<'a>(
    input: &'a [u8],
    kind: u8,
    root: Root,
    depth: usize,
    watch: Watch<'_>,
) -> Walked<'a> {
    Walk::default().run(Position::start(kind, depth), input, root, watch)
}

/// The game's estimate of the memory that a well-formed payload takes.
#[cold]
#[inline(never)]
fn meter(payload: &[u8], kind: u8) -> usize {
    let (mut walk, start) = (Walk::default(), Position::start(kind, 0));
    let _ = walk.run(start, payload, Root::NAMELESS_ANY, &mut |_| {});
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
    /// The innermost open list. The first payload stands in one of its own.
    list: Frame,
    outer_lists: usize,
    /// The game's estimate of what it would have built so far.
    memory: usize,
}

impl Position {
    fn start(kind: u8, depth: usize) -> Self {
        let list = Frame {
            remaining: 1,
            depth: depth as u16,
            element: kind,
        };
        Self {
            depth: list.depth,
            list,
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
        watch: Watch<'_>,
    ) -> Walked<'a> {
        let walked = loop {
            let (rest, _) = take(input, at.offset).map_err(|error| (input, error))?;
            let stepped = if at.depth != at.list.depth {
                self.entry(&mut at, rest, root, watch)
            } else if let Some(remaining) = at.list.remaining.checked_sub(1) {
                let list = Frame {
                    remaining,
                    ..at.list
                };
                self.payload(&mut at, rest, list.element, root, list, watch)
            } else if let Some(outer) = at.outer_lists.checked_sub(1) {
                (at.list, at.outer_lists) = (self.frames[outer], outer);
                at.depth -= 1;
                watch(Edge::End(rest.len()));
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
    fn entry<'a>(
        &mut self,
        at: &mut Position,
        input: &'a [u8],
        root: Root,
        watch: Watch<'_>,
    ) -> Parsed<'a, ()> {
        let (rest, head) = step::head(input, root)?;
        let Some(head) = head else {
            at.depth -= 1;
            watch(Edge::End(rest.len()));
            return Ok((rest, ()));
        };
        let (rest, ()) = self.payload(at, rest, head.kind, root, at.list, watch)?;
        at.memory = at
            .memory
            .saturating_add(64 + 2 * mutf8::count_units(head.key));
        Ok((rest, ()))
    }

    /// Steps over a payload, or into it. `list` is what the innermost list then becomes.
    fn payload<'a>(
        &mut self,
        at: &mut Position,
        input: &'a [u8],
        kind: u8,
        root: Root,
        list: Frame,
        watch: Watch<'_>,
    ) -> Parsed<'a, ()> {
        if matches!(kind, kind::COMPOUND | kind::LIST) {
            check_depth(at.depth.into())?;
        }
        let (rest, step) = step::payload(input, kind, root)?;
        at.memory = at.memory.saturating_add(memory(step));
        at.list = list;
        if matches!(step, Step::Compound | Step::List { .. }) {
            at.depth += 1;
            watch(Edge::Start(input.len()));
        }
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
fn memory(step: Step<'_>) -> usize {
    match step {
        Step::Byte(_) => 9,
        Step::Short(_) => 10,
        Step::Int(_) | Step::Float(_) => 12,
        Step::Long(_) | Step::Double(_) => 16,
        Step::String(text) => 36 + 2 * mutf8::count_units(text),
        Step::Array(run) => run.bytes.len().saturating_add(24),
        Step::Numbers(run) => {
            (run.count.saturating_mul(4 + 8)).saturating_add(37 + run.bytes.len())
        }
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
