//! The NBT tag that holds the three arrays.

use super::{Animation, BUDGET, Items, Spec, Tanks};
use crate::wire::nbt::{self, Entry, Root, Tag};
use crate::wire::{I32, Length, Parsed, Sink, Trace, Verdict};
use crate::{Encode, ErrorKind, Layout, model};

pub(super) const ITEMS_KEY: &str = "enderfall_render_items";
pub(super) const TANKS_KEY: &str = "enderfall_render_tanks";
pub(super) const ANIMATION_KEY: &str = "enderfall_render_animation";

/// All that a block shows.
#[model]
#[derive(Default)]
pub struct Snapshot<'a> {
    /// Its stacks.
    pub items: Items<'a>,
    /// Its fluids.
    pub tanks: Tanks<'a>,
    /// Its movement.
    pub animation: Animation<'a>,
}

/// A block entity's update tag: a [`Snapshot`], or `None` if the tag is absent or has no items key.
///
/// Its form is the spec and the root that the game version uses. Other keys are passed over, so to
/// forward a tag whole, forward its bytes.
#[model]
pub struct UpdateTag<'a>(pub Option<Snapshot<'a>>);

/// One of the three keys, as the root compound has it.
#[derive(Clone, Copy)]
enum Found<'a> {
    Never,
    Once(Entry<'a>),
    Twice,
}

impl<'a> Found<'a> {
    #[inline]
    fn bytes(self) -> Result<&'a [u8], ErrorKind> {
        match self {
            Self::Once(entry) => match entry.value() {
                Some(Tag::ByteArray(bytes)) => Ok(bytes),
                _ => Err(ErrorKind::Invalid {
                    reason: "its key holds no byte array",
                }),
            },
            Self::Never => Err(ErrorKind::Invalid {
                reason: "its key is missing beside the items key",
            }),
            Self::Twice => Err(ErrorKind::Lossy {
                reason: "its key is repeated",
            }),
        }
    }
}

impl<'a> Layout<'a, (&Spec, Root)> for UpdateTag<'a> {
    const NAME: &'static str = "snapshot";

    fn parse(
        input: &'a [u8],
        (spec, root): (&Spec, Root),
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        // The game writes a lone zero in place of an empty tag.
        if let [0, rest @ ..] = input {
            return Ok((rest, Self(None)));
        }
        let (rest, tag) = Tag::parse(input, root, trace)?;
        let Tag::Compound(compound) = tag else {
            return Ok((rest, Self(None)));
        };
        let mut found = [Found::Never; 3];
        for entry in compound.entries() {
            let keys = [ITEMS_KEY, TANKS_KEY, ANIMATION_KEY];
            if let Some(key) = keys.iter().position(|key| entry.has_key(key)) {
                found[key] = match found[key] {
                    Found::Never => Found::Once(entry),
                    _ => Found::Twice,
                };
            }
        }
        if let Found::Never = found[0] {
            return Ok((rest, Self(None)));
        }

        let items = array("items", found[0], input, trace)?;
        let tanks = array("tanks", found[1], input, trace)?;
        let animation = array("animation", found[2], input, trace)?;
        check_budget(items.len() + tanks.len() + animation.len())?;
        let snapshot = Snapshot {
            items: contents("items", items, spec, trace)?,
            tanks: contents("tanks", tanks, spec, trace)?,
            animation: contents("animation", animation, spec, trace)?,
        };
        Ok((rest, Self(Some(snapshot))))
    }

    fn write(&self, out: &mut impl Sink, (spec, root): (&Spec, Root)) -> Verdict {
        root.write_header(out);
        if let Some(Snapshot {
            items,
            tanks,
            animation,
        }) = &self.0
        {
            // The order in which the game's hash map yields the keys.
            let sizes = [
                write_array("animation", ANIMATION_KEY, animation, spec, out)?,
                write_array("items", ITEMS_KEY, items, spec, out)?,
                write_array("tanks", TANKS_KEY, tanks, spec, out)?,
            ];
            check_budget(sizes.iter().sum())?;
        }
        nbt::write_end(out);
        Ok(())
    }
}

fn check_budget(size: usize) -> Verdict {
    ErrorKind::ensure_at_most(size, BUDGET, "bytes in the three arrays")
}

/// The bytes under a key, or a fault that names the array.
#[inline]
fn array<'a>(
    name: &'static str,
    found: Found<'a>,
    tag: &'a [u8],
    trace: &mut impl Trace,
) -> Result<&'a [u8], ErrorKind> {
    found
        .bytes()
        .or_else(|kind| Ok(trace.nest(name, tag, |_| Err(kind.into()))?.1))
}

#[inline]
fn contents<'a, 's, T: Layout<'a, &'s Spec>>(
    name: &'static str,
    bytes: &'a [u8],
    spec: &'s Spec,
    trace: &mut impl Trace,
) -> Result<T, ErrorKind> {
    let mark = trace.enter(name, bytes);
    let contents = trace.whole(bytes, spec)?;
    trace.leave(mark, &bytes[bytes.len()..]);
    Ok(contents)
}

/// Writes one array under its key, and gives its size.
fn write_array<'a, 's>(
    name: &'static str,
    key: &str,
    value: &impl Layout<'a, &'s Spec>,
    spec: &'s Spec,
    out: &mut impl Sink,
) -> Result<usize, ErrorKind> {
    // A value that cannot be measured is refused below, where its field is known.
    let size = value.encoded_len_with(spec).unwrap_or(0);
    nbt::write_byte_array_key(key, out)?;
    I32.write_length(size, out, "bytes")?;
    out.field(name, value, spec).map(|()| size)
}
