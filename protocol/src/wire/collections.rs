//! Vectors and maps, which own their elements.

use alloc::{collections::BTreeMap, vec::Vec};

use super::depth::Within;
use super::elements::{ELEMENTS, check_count, ensure_progress, parse_count, write_element};
use super::{
    Counted, ErrorKind, Layout, Length, Parsed, Quiet, Sink, Trace, VarInt, Verdict, take,
};

/// The most that is reserved on the word of a count alone.
const TRUSTED_BYTES: usize = 4096;

/// Reads a length, and has `parse` add that many elements to what `new` makes of it.
#[inline]
fn parse_each<'a, C, L: Length, R: Trace>(
    input: &'a [u8],
    length: L,
    trace: &mut R,
    new: impl FnOnce(usize) -> C,
    parse: impl Fn(&mut C, &'a [u8], &mut Within<'_, R::Outermost>) -> Parsed<'a, ()>,
) -> Parsed<'a, C> {
    let trace = &mut trace.level().descend()?;
    let (mut input, count) = parse_count(length, input)?;
    let (mut elements, mut index) = (new(count.unwrap_or(0)), 0);
    while count.map_or(!input.is_empty(), |count| index < count) {
        let (rest, ()) = trace.element(index, input, |trace| parse(&mut elements, input, trace))?;
        ensure_progress(input.len() - rest.len())?;
        (input, index) = (rest, index + 1);
    }
    if count.is_none() {
        check_count(length, index)?;
    }
    Ok((input, elements))
}

#[inline]
fn write_each<T, S: Sink>(
    elements: impl ExactSizeIterator<Item = T>,
    length: impl Length,
    out: &mut S,
    write: impl Fn(T, &mut Within<'_, S::Outermost>) -> Verdict,
) -> Verdict {
    let out = &mut out.level().descend()?;
    length.write_length(elements.len(), out, ELEMENTS)?;
    (elements.enumerate())
        .try_for_each(|(index, it)| write_element(out, index, None, |out| write(it, out)))
}

impl<'a, T: Layout<'a, F>, L: Length, F: Copy> Layout<'a, Counted<L, F>> for Vec<T> {
    #[inline]
    fn parse(
        input: &'a [u8],
        Counted(length, form): Counted<L, F>,
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        // With the size known, the compiler converts many numbers at a time.
        if let Some(size @ 1..) = T::fixed_size(form)
            && !L::RUNS_TO_END
        {
            trace.level().descend()?;
            let (input, count) = length.parse_length(input, ELEMENTS)?;
            let (rest, bytes) = take(input, count.saturating_mul(size))?;
            let parse = |bytes| match T::parse(bytes, form, &mut Quiet) {
                Ok((_, element)) => element,
                Err(_) => panic!("a layout of a fixed size refused that many bytes"),
            };
            return Ok((rest, bytes.chunks_exact(size).map(parse).collect()));
        }
        let new =
            |count: usize| Self::with_capacity(count.min(TRUSTED_BYTES / size_of::<T>().max(1)));
        parse_each(input, length, trace, new, |elements, input, trace| {
            let (rest, element) = T::parse(input, form, trace)?;
            elements.push(element);
            Ok((rest, ()))
        })
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, Counted(length, form): Counted<L, F>) -> Verdict {
        write_each(self.iter(), length, out, |element, out| {
            element.write(out, form)
        })
    }
}

forms! {
    [T: Layout<'a>, L: Length] Vec<T>, |length: L| Counted(length, ());
    [T: Layout<'a>] Vec<T>, |_: ()| VarInt;
}

macro_rules! map {
    ($map:ty, $($bounds:tt)*) => {
        /// A repeated key is refused: the game would drop the earlier value.
        impl<'a, $($bounds)*, L, KF, VF> Layout<'a, Counted<L, (KF, VF)>> for $map
        where
            K: Layout<'a, KF>,
            V: Layout<'a, VF>,
            L: Length,
            KF: Copy,
            VF: Copy,
        {
            fn parse(
                input: &'a [u8],
                Counted(length, forms): Counted<L, (KF, VF)>,
                trace: &mut impl Trace,
            ) -> Parsed<'a, Self> {
                parse_each(input, length, trace, |_| Self::default(), |map, input, trace| {
                    let (rest, key) = trace.field("key", input, forms.0)?;
                    let (rest, value) = trace.field("value", rest, forms.1)?;
                    match map.insert(key, value) {
                        None => Ok((rest, ())),
                        Some(_) => trace.refuse(input, ErrorKind::Lossy { reason: "a key comes twice" }),
                    }
                })
            }

            fn write(&self, out: &mut impl Sink, Counted(length, forms): Counted<L, (KF, VF)>) -> Verdict {
                write_each(self.iter(), length, out, |(key, value), out| {
                    out.field("key", key, forms.0)?;
                    out.field("value", value, forms.1)
                })
            }
        }

        forms! {
            [$($bounds)*, L: Length] $map where [K: Layout<'a>, V: Layout<'a>],
                |length: L| Counted(length, ((), ()));
            [$($bounds)*] $map where [K: Layout<'a>, V: Layout<'a>], |_: ()| VarInt;
        }
    };
}

map!(BTreeMap<K, V>, K: Ord, V);
#[cfg(feature = "std")]
map!(std::collections::HashMap<K, V, S>, K: Eq + core::hash::Hash, V, S: core::hash::BuildHasher + Default);
