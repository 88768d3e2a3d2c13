//! The NBT tag that holds the three arrays.

use super::{Animation, BUDGET, Items, Spec, Tanks};
use crate::wire::nbt::{Compound, Root, Tag};
use crate::wire::{I32, Length, ModifiedUtf8, Parsed, Sink, Text, Trace, Verdict};
use crate::{Encode, ErrorKind, IntoOwned, Layout};

pub(super) const ITEMS_KEY: &str = "enderfall_render_items";
pub(super) const TANKS_KEY: &str = "enderfall_render_tanks";
pub(super) const ANIMATION_KEY: &str = "enderfall_render_animation";

// NBT's type bytes. The arrays go straight to a sink, which the NBT writer cannot do.
const END: u8 = 0;
const BYTE_ARRAY: u8 = 7;

/// All that a block shows.
#[derive(Clone, Debug, PartialEq, Eq, Default, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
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
#[derive(Clone, Debug, PartialEq, Eq, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct UpdateTag<'a>(pub Option<Snapshot<'a>>);

impl<'a> Layout<'a, (&Spec, Root)> for UpdateTag<'a> {
    const NAME: &'static str = "snapshot";

    fn parse(
        input: &'a [u8],
        (spec, root): (&Spec, Root),
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        // The game writes a lone zero in place of an empty tag.
        if let [END, rest @ ..] = input {
            return Ok((rest, Self(None)));
        }
        let (rest, tag) = Tag::parse(input, root, trace)?;
        let Tag::Compound(compound) = tag else {
            return Ok((rest, Self(None)));
        };
        let Some(items) = under(ITEMS_KEY, &compound).transpose() else {
            return Ok((rest, Self(None)));
        };
        let beside = |key| {
            let reason = "its key is missing beside the items key";
            under(key, &compound)?.ok_or(ErrorKind::Invalid { reason })
        };

        let items = array("items", items, input, trace)?;
        let tanks = array("tanks", beside(TANKS_KEY), input, trace)?;
        let animation = array("animation", beside(ANIMATION_KEY), input, trace)?;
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
        out.put(&[END]);
        Ok(())
    }
}

fn check_budget(size: usize) -> Verdict {
    ErrorKind::ensure_at_most(size, BUDGET, "bytes in the three arrays")
}

#[inline]
fn under<'a>(key: &str, compound: &Compound<'a>) -> Result<Option<&'a [u8]>, ErrorKind> {
    if compound.repeats(key) {
        let reason = "its key is repeated";
        return Err(ErrorKind::Lossy { reason });
    }
    match compound.get(key) {
        None => Ok(None),
        Some(Tag::ByteArray(bytes)) => Ok(Some(bytes)),
        Some(_) => Err(ErrorKind::Invalid {
            reason: "its key holds no byte array",
        }),
    }
}

/// The bytes that were found, or a fault that names the array.
#[inline]
fn array<'a>(
    name: &'static str,
    found: Result<&'a [u8], ErrorKind>,
    tag: &'a [u8],
    trace: &mut impl Trace,
) -> Result<&'a [u8], ErrorKind> {
    found.or_else(|kind| Ok(trace.nest(name, tag, |_| Err(kind.into()))?.1))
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
    out.put(&[BYTE_ARRAY]);
    Text::new(key).write(out, ModifiedUtf8)?;
    I32.write_length(size, out, "bytes")?;
    out.field(name, value, spec).map(|()| size)
}
