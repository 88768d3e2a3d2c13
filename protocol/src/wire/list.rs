//! Lists that are checked once and read lazily.

use alloc::{boxed::Box, vec::Vec};
use core::{fmt, iter::FusedIterator, mem::ManuallyDrop};

use super::depth::Within;
use super::elements::{ELEMENTS, check_count, ensure_progress, parse_count, write_element};
use super::{
    ErrorKind, IntoOwned, Layout, Length, Parsed, Quiet, Sink, Trace, VarInt, Verdict,
    resume::Progress, take,
};

/// Elements of type `T`, each in the form `F`.
///
/// A decoded list is its bytes, already checked: [`iter`](Self::iter) reads the elements from them
/// and cannot fail. Build one from a slice, a vector or an iterator.
#[derive(Clone)]
pub struct List<'a, T, F = ()>(Storage<'a, T, F>);

#[derive(Clone)]
enum Storage<'a, T, F> {
    Wire {
        bytes: &'a [u8],
        len: u32,
        form: F,
        /// The byte that closed the list, with which no element can have started.
        end: Option<u8>,
    },
    Borrowed(&'a [T]),
    Owned(Box<[T]>),
}

impl<'a, T, F> List<'a, T, F> {
    /// Borrows `elements`.
    #[inline]
    pub const fn new(elements: &'a [T]) -> Self {
        Self(Storage::Borrowed(elements))
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Storage::Wire { len, .. } => *len as usize,
            Storage::Borrowed(elements) => elements.len(),
            Storage::Owned(elements) => elements.len(),
        }
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes of the elements, if the list was decoded.
    #[inline]
    pub fn wire_bytes(&self) -> Option<&'a [u8]> {
        match self.0 {
            Storage::Wire { bytes, .. } => Some(bytes),
            _ => None,
        }
    }

    /// The form in which the elements were read, if the list was decoded.
    #[inline]
    pub(crate) fn wire_form(&self) -> Option<&F> {
        match &self.0 {
            Storage::Wire { form, .. } => Some(form),
            _ => None,
        }
    }

    /// The elements of a list that was built, not decoded.
    #[inline]
    fn built(&self) -> &[T] {
        match &self.0 {
            Storage::Wire { .. } => &[],
            Storage::Borrowed(elements) => elements,
            Storage::Owned(elements) => elements,
        }
    }
}

impl<'a, T: Layout<'a, F> + Clone, F: Copy> List<'a, T, F> {
    /// The elements, in wire order. Those of a built list are cloned.
    #[inline]
    pub fn iter(&self) -> Iter<'_, 'a, T, F> {
        let built = self.built();
        let (bytes, len, form) = match self.0 {
            Storage::Wire {
                bytes, len, form, ..
            } => (bytes, len as usize, Some(form)),
            _ => (&[][..], built.len(), None),
        };
        Iter {
            bytes,
            form,
            built,
            len,
        }
    }

    /// The same elements, each made owned.
    pub fn into_owned(self) -> List<'static, T::Owned, F::Owned>
    where
        T: IntoOwned,
        F: IntoOwned,
    {
        match self.0 {
            Storage::Owned(elements) => elements.into_iter().map(T::into_owned).collect(),
            _ => self.iter().map(T::into_owned).collect(),
        }
    }

    /// For a layout written by hand: the `len` elements in `bytes`, which the caller has just
    /// parsed in this form. If they do not parse, the iterator ends early.
    #[inline(always)]
    pub fn from_checked(bytes: &'a [u8], len: usize, form: F) -> Result<Self, ErrorKind> {
        ErrorKind::ensure_at_most(len, u32::MAX as usize, ELEMENTS)?;
        Ok(Self(Storage::Wire {
            bytes,
            len: len as u32,
            form,
            end: None,
        }))
    }

    /// Calls `visit` with each element and its index, without cloning any, until it fails.
    #[inline(always)]
    pub fn try_each<E>(&self, mut visit: impl FnMut(usize, &T) -> Result<(), E>) -> Result<(), E> {
        if let Storage::Wire { .. } = self.0 {
            for (index, element) in self.iter().enumerate() {
                visit(index, &element)?;
            }
        }
        for (index, element) in self.built().iter().enumerate() {
            visit(index, element)?;
        }
        Ok(())
    }

    /// [`try_each`](Self::try_each), for a `T` that owns nothing when decoded. No element is
    /// dropped, so each stays in registers, and a replica takes a list in three quarters of the time.
    #[inline(always)]
    pub(crate) fn lend_each<E>(
        &self,
        mut visit: impl FnMut(usize, &T) -> Result<(), E>,
    ) -> Result<(), E> {
        let Storage::Wire {
            mut bytes,
            len,
            form,
            ..
        } = self.0
        else {
            let mut built = self.built().iter().enumerate();
            return built.try_for_each(|(index, element)| visit(index, element));
        };
        for index in 0..len as usize {
            if let Some(element) = T::parse_inline(&mut bytes, form) {
                visit(index, &ManuallyDrop::new(element))?;
            } else if let Some((rest, element)) = element_apart(bytes, Some(form), None) {
                visit(index, &element)?;
                bytes = rest;
            }
        }
        Ok(())
    }

    /// Checks elements until `is_end` says, from the rest of the input and the count, to stop.
    #[inline(always)]
    fn scan(
        input: &'a [u8],
        form: F,
        trace: &mut impl Trace,
        is_end: impl Fn(&[u8], usize) -> bool,
    ) -> Parsed<'a, Self> {
        let Progress {
            bytes,
            mut elements,
        } = trace.recall(input);
        let (mut rest, _) = take(input, bytes)?;
        while !is_end(rest, elements) {
            let before = rest.len();
            (rest, _) = trace.element(
                elements,
                rest,
                #[inline(always)]
                |trace| T::parse(rest, form, trace),
            )?;
            ensure_progress(before - rest.len())?;
            elements += 1;
            trace.remember(
                input,
                Progress {
                    bytes: input.len() - rest.len(),
                    elements,
                },
            );
        }
        Ok((
            rest,
            Self::from_checked(&input[..input.len() - rest.len()], elements, form)?,
        ))
    }

    /// Writes the elements, and nothing before or after them.
    #[inline]
    pub fn write_elements(&self, out: &mut impl Sink, form: F) -> Verdict
    where
        F: PartialEq,
    {
        self.write_before(None, out, form)
    }

    #[inline(always)]
    fn write_before(&self, end: Option<u8>, out: &mut impl Sink, form: F) -> Verdict
    where
        F: PartialEq,
    {
        let out = &mut out.level().descend()?;
        match self.0 {
            Storage::Wire {
                bytes,
                form: read_as,
                end: read_until,
                ..
            } if read_as == form && (end.is_none() || end == read_until) => {
                // What it holds may lie deeper here than where it was read.
                let depth = out.depth;
                if depth > 1 && T::fixed_size(form).is_none() {
                    let (outermost, len) = (&mut Quiet, self.len());
                    Self::scan(bytes, form, &mut Within { outermost, depth }, |_, seen| {
                        seen >= len
                    })?;
                }
                out.put(bytes);
                Ok(())
            }
            _ => self.try_each(
                #[inline(always)]
                |index, element| {
                    write_element(
                        out,
                        index,
                        end,
                        #[inline(always)]
                        |out| element.write(out, form),
                    )
                },
            ),
        }
    }
}

/// A [`Length`], and then that many elements in the form `F`. A bare `Length` is `Counted(it, ())`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counted<L, F>(pub L, pub F);

impl<'a, T, L, F> Layout<'a, Counted<L, F>> for List<'a, T, F>
where
    T: Layout<'a, F> + Clone,
    L: Length,
    F: Copy + PartialEq,
{
    #[inline(always)]
    fn parse(
        input: &'a [u8],
        Counted(length, form): Counted<L, F>,
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        let trace = &mut trace.level().descend()?;
        if let Some(size @ 1..) = T::fixed_size(form)
            && !L::RUNS_TO_END
        {
            let (input, count) = length.parse_length(input, ELEMENTS)?;
            let (rest, bytes) = take(input, count.saturating_mul(size))?;
            return Ok((rest, Self::from_checked(bytes, count, form)?));
        }
        let (input, count) = parse_count(length, input)?;
        let is_end = |rest: &[u8], seen| count.map_or(rest.is_empty(), |count| seen >= count);
        let (rest, list) = Self::scan(input, form, trace, is_end)?;
        if count.is_none() {
            check_count(length, list.len())?;
        }
        Ok((rest, list))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, Counted(length, form): Counted<L, F>) -> Verdict {
        length.write_length(self.len(), out, ELEMENTS)?;
        self.write_elements(out, form)
    }
}

forms! {
    [T: Layout<'a> + Clone, L: Length] List<'a, T>, |length: L| Counted(length, ());
    [T: Layout<'a> + Clone] List<'a, T>, |_: ()| VarInt;
}

/// Elements in the form `F`, until the given byte stands where the next would start. An element
/// that starts with that byte cannot be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Until<F>(pub u8, pub F);

impl<'a, T: Layout<'a, F> + Clone, F: Copy + PartialEq> Layout<'a, Until<F>> for List<'a, T, F> {
    #[inline(always)]
    fn parse(
        input: &'a [u8],
        Until(end, form): Until<F>,
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        let trace = &mut trace.level().descend()?;
        let is_end = |rest: &[u8], _| rest.first().is_none_or(|&byte| byte == end);
        let (rest, mut list) = Self::scan(input, form, trace, is_end)?;
        if let Storage::Wire {
            end: read_until, ..
        } = &mut list.0
        {
            *read_until = Some(end);
        }
        let (rest, _): (_, u8) = trace.field("end", rest, ())?;
        Ok((rest, list))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, Until(end, form): Until<F>) -> Verdict {
        self.write_before(Some(end), out, form)?;
        end.write(out, ())
    }
}

/// The iterator of a [`List`].
#[derive(Clone, Debug)]
pub struct Iter<'l, 'a, T, F = ()> {
    // One of the two sources is empty. As an enum they would be kept in memory.
    bytes: &'a [u8],
    form: Option<F>,
    built: &'l [T],
    len: usize,
}

impl<'a, T: Layout<'a, F> + Clone, F: Copy> Iterator for Iter<'_, 'a, T, F> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        if let Some(form) = self.form
            && let element @ Some(_) = T::parse_inline(&mut self.bytes, form)
        {
            return element;
        }
        let built = self.built.get(self.built.len().wrapping_sub(self.len + 1));
        let (rest, element) = element_apart(self.bytes, self.form, built)?;
        self.bytes = rest;
        Some(element)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

/// The next element, from either source. With a call for each, the compiler would copy every
/// element whole to choose among them.
#[inline(never)]
fn element_apart<'a, T: Layout<'a, F> + Clone, F: Copy>(
    bytes: &'a [u8],
    form: Option<F>,
    built: Option<&T>,
) -> Option<(&'a [u8], T)> {
    match form {
        Some(form) => T::parse(bytes, form, &mut Quiet).ok(),
        None => Some((bytes, built?.clone())),
    }
}

impl<'a, T: Layout<'a, F> + Clone, F: Copy> ExactSizeIterator for Iter<'_, 'a, T, F> {}

impl<'a, T: Layout<'a, F> + Clone, F: Copy> FusedIterator for Iter<'_, 'a, T, F> {}

impl<'l, 'a, T: Layout<'a, F> + Clone, F: Copy> IntoIterator for &'l List<'a, T, F> {
    type Item = T;
    type IntoIter = Iter<'l, 'a, T, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: Layout<'a, F> + Clone + IntoOwned, F: Copy + IntoOwned> IntoOwned for List<'a, T, F> {
    type Owned = List<'static, T::Owned, F::Owned>;

    fn into_owned(self) -> Self::Owned {
        self.into_owned()
    }
}

impl<T, F> Default for List<'_, T, F> {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl<'a, T, F> From<&'a [T]> for List<'a, T, F> {
    fn from(elements: &'a [T]) -> Self {
        Self::new(elements)
    }
}

impl<T, F> From<Vec<T>> for List<'_, T, F> {
    fn from(elements: Vec<T>) -> Self {
        Self(Storage::Owned(elements.into()))
    }
}

impl<T, F> FromIterator<T> for List<'_, T, F> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self(Storage::Owned(elements.into_iter().collect()))
    }
}

impl<'a, T: Layout<'a, F> + Clone + PartialEq, F: Copy> PartialEq for List<'a, T, F> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<'a, T: Layout<'a, F> + Clone + Eq, F: Copy> Eq for List<'a, T, F> {}

impl<'a, T: Layout<'a, F> + Clone + fmt::Debug, F: Copy> fmt::Debug for List<'a, T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

#[cfg(feature = "arbitrary")]
impl<'u, T: arbitrary::Arbitrary<'u>, F> arbitrary::Arbitrary<'u> for List<'_, T, F> {
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        source.arbitrary_iter()?.collect()
    }
}
