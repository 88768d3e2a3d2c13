//! The trait that a format implements, and the two that its users call.

use alloc::vec::Vec;

use nom::Needed;

use super::{
    Buffer, Error, ErrorKind, FieldRange, Quiet, Sink, Trace,
    sink::{self, Counter},
    trace::Locator,
};

/// The rest of the input and a value; or a fault; or `Incomplete`, when more bytes could help.
pub type Parsed<'a, T> = nom::IResult<&'a [u8], T, ErrorKind>;

/// The outcome of a check or a write.
pub type Verdict = Result<(), ErrorKind>;

/// How a type stands on the wire in the [form](super) `F`, borrowing from the input for `'a`.
///
/// Declare it once, and [`Decode`], [`Encode`], the field names in errors and the byte range of
/// each field all follow. Most types derive it:
///
/// ```
/// use mobwire::wire::{Blob, EntityId, Float, Rest, VarInt, When};
/// use mobwire::{Decode, Encode, ErrorKind, Layout};
///
/// #[derive(Debug, PartialEq, Layout)]
/// struct Roar<'a> {
///     #[wire(form = VarInt)]
///     entity_id: EntityId,
///     #[wire(check = ErrorKind::ensure_within(*volume, 0, 10))]
///     volume: u8,
///     #[wire(form = When(*volume > 0, ()))]
///     pitch: Option<Float>,
///     #[wire(form = Rest)]
///     extra: Blob<'a>,
/// }
///
/// let bytes = [0xd2, 0x09, 3, 0x3f, 0x80, 0, 0];
/// let roar = Roar::decode(&bytes)?;
/// assert_eq!(roar.pitch, Some(Float(1.0)));
/// assert_eq!(roar.to_vec()?, bytes);
///
/// let error = Roar::decode(&[0xd2, 0x09, 11]).unwrap_err();
/// assert_eq!(error.to_string(), "roar.volume at byte 2: found 11, expected 0 to 10");
/// # Ok::<(), mobwire::Error>(())
/// ```
///
/// | attribute | on | meaning |
/// | --- | --- | --- |
/// | `#[wire(form = EXPR)]` | a field | Its [form](super), if not the usual one. Earlier fields are in scope, as references. |
/// | `#[wire(check = EXPR)]` | a field | A [`Verdict`] on it, in both directions. It is in scope too. |
/// | `#[wire(parse = EXPR, write = PATH)]` | a field | In place of a form: a nom parser, and the function that writes what it reads. |
/// | `#[wire(form(NAME: TYPE))]` | the type | The form that the type itself takes, in scope for its fields. |
/// | `#[wire(tag = EXPR)]` | an enum | The form of its tag, whose type `#[repr(…)]` gives. With neither, the tag is a VarInt. |
/// | `#[wire(id = EXPR)]` | a variant | Its tag's value. Otherwise that is its discriminant, or one more than the last, from 0. |
/// | `#[wire(frequent)]` | a variant | Tests for it before the others. It suits up to three, with ids close together. |
/// | `#[wire(inline)]` | a variant | Inlines its code, as is done unasked for a variant that borrows nothing. |
/// | `#[wire(what = "TEXT")]` | an enum | What an error calls the tag. |
///
/// A type may hold itself in a list, a vector, a map or a box, up to
/// [`MAX_NESTING`](super::MAX_NESTING) deep. A type parameter gets the `Layout` bound that its fields
/// need, unless you give it one.
///
/// Any nom parser with nom's default error can read a field. Its writer must refuse what it would
/// refuse or misread. In a stream, it must be of nom's `streaming` kind. For the other way round,
/// see [`parser`](super::parser()).
///
/// ```
/// use mobwire::wire::{Sink, Verdict};
/// use mobwire::{Decode, Encode, ErrorKind, Layout};
/// use nom::{IResult, Parser, bytes::tag, bytes::take_until, sequence::terminated};
///
/// fn c_string(input: &[u8]) -> IResult<&[u8], &str> {
///     let nul = &[0][..];
///     terminated(take_until(nul), tag(nul)).map_res(str::from_utf8).parse(input)
/// }
///
/// fn write_c_string(text: &str, out: &mut impl Sink) -> Verdict {
///     ErrorKind::ensure(!text.contains('\0'), "a NUL would end the text")?;
///     out.put(text.as_bytes());
///     0_u8.write(out, ())
/// }
///
/// #[derive(Debug, PartialEq, Layout)]
/// struct Collar<'a> {
///     #[wire(parse = c_string, write = write_c_string)]
///     name: &'a str,
///     colour: u8,
/// }
///
/// let collar = Collar::decode(b"Rex\0\x0e")?;
/// assert_eq!(collar, Collar { name: "Rex", colour: 14 });
/// assert_eq!(collar.to_vec()?, b"Rex\0\x0e");
/// assert_eq!(Collar::decode(b"\xff\0\x0e").unwrap_err().field(), "collar.name");
/// # Ok::<(), mobwire::Error>(())
/// ```
///
/// An irregular layout is written by hand, with [`Trace::field`] and [`Sink::field`] for its parts.
/// Both directions must be pure: a refused call is run again to find the field.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no layout in the form `{F}`",
    note = "give the field one of its type's forms with `#[wire(form = …)]`: `mobwire::wire` has the table",
    note = "a stack or a text component takes a version: `#[wire(form(protocol: Protocol))]` on your type, and `#[wire(form = protocol)]` on the field",
    note = "for a type of your own, add `#[derive(Layout)]`"
)]
pub trait Layout<'a, F: Copy = ()>: Sized {
    /// What errors call a whole message of this type.
    const NAME: &'static str = "";

    /// Reads one value from the front of `input`.
    fn parse(input: &'a [u8], form: F, trace: &mut impl Trace) -> Parsed<'a, Self>;

    /// [`parse`](Self::parse), with the outcome handed on instead of returned. A derived enum does so
    /// from each arm, which spares copying a large value in and out of a `Result`.
    #[doc(hidden)]
    #[inline(always)]
    fn parse_then<R>(
        input: &'a [u8],
        form: F,
        trace: &mut impl Trace,
        done: impl FnOnce(&'a [u8], Self) -> R,
        fail: impl FnOnce(nom::Err<ErrorKind>) -> R,
    ) -> R {
        match Self::parse(input, form, trace) {
            Ok((rest, value)) => done(rest, value),
            Err(error) => fail(error),
        }
    }

    /// Takes a value from the front of `input`, for a list's iterator, which inlines it. It may
    /// give up on one that takes much code.
    #[doc(hidden)]
    #[inline(always)]
    fn parse_inline(input: &mut &'a [u8], form: F) -> Option<Self> {
        take_value(input, form)
    }

    /// Writes the value, or refuses one that a real reader would refuse or misread. It may stop
    /// part-way: [`Encode`] takes the bytes back.
    fn write(&self, out: &mut impl Sink, form: F) -> Verdict;

    /// `Some(n)` if every value takes `n` bytes and any `n` bytes are a value. Lists and streams
    /// then step over it unread.
    #[inline]
    fn fixed_size(_form: F) -> Option<usize> {
        None
    }
}

#[inline(always)]
pub(crate) fn take_value<'a, T: Layout<'a, F>, F: Copy>(
    input: &mut &'a [u8],
    form: F,
) -> Option<T> {
    T::parse_then(
        input,
        form,
        &mut Quiet,
        #[inline(always)]
        |rest, value| {
            *input = rest;
            Some(value)
        },
        |_| None,
    )
}

/// An enum whose layout is an id and then that variant's body. It comes with the derive.
pub trait Tagged<F = ()> {
    /// The type of the id.
    type Id;

    /// This variant's id.
    fn id(&self) -> Self::Id;

    /// This variant's name, as in JSON and errors.
    fn name(&self) -> &'static str {
        Self::name_of(self.id()).unwrap_or_default()
    }

    /// The name of the variant with this id, if there is one.
    fn name_of(id: Self::Id) -> Option<&'static str>;

    /// The [fixed size](Layout::fixed_size) of that variant's body, if it has one.
    fn body_size(id: Self::Id, form: F) -> Option<usize>;
}

/// Holds only for the form that need not be spelt out: `()`. Written this way round, it lets the
/// compiler pick that form for a type that has several.
#[diagnostic::on_unimplemented(
    message = "this type needs a `{F}` to be decoded or encoded",
    note = "pass one to `decode_with`, `encode_with` or `to_vec_with`"
)]
pub trait Plain<F> {
    /// That form.
    fn form() -> F;
}

impl Plain<()> for () {
    #[inline]
    fn form() {}
}

/// Reads whole messages of any [`Layout`]. The result borrows from the input, and only a field that
/// owns its contents, such as a `String`, allocates.
pub trait Decode<'a, F: Copy = ()>: Layout<'a, F> {
    /// Decodes a message that fills `input` exactly.
    #[inline]
    fn decode(input: &'a [u8]) -> Result<Self, Error>
    where
        (): Plain<F>,
    {
        Self::decode_with(input, <()>::form())
    }

    /// [`decode`](Self::decode), for a type that needs a dialect, a protocol or a spec.
    #[inline(always)]
    fn decode_with(input: &'a [u8], form: F) -> Result<Self, Error> {
        Self::parse_then(
            input,
            form,
            &mut Quiet,
            #[inline(always)]
            |rest, value| {
                if rest.is_empty() {
                    return Ok(value);
                }
                discard(value);
                Err(explain::<Self, F>(input, form))
            },
            #[inline(always)]
            |_| Err(explain::<Self, F>(input, form)),
        )
    }

    /// Decodes while telling `visit` the bytes of each field, inner fields before the one that
    /// holds them. After an error, it has seen the fields that precede the fault.
    fn decode_traced(
        input: &'a [u8],
        form: F,
        visit: &mut dyn FnMut(FieldRange<'_>),
    ) -> Result<Self, Error> {
        let mut locator = Locator::new(Self::NAME, input, visit);
        locator
            .whole(input, form)
            .map_err(|kind| locator.error(kind))
    }
}

impl<'a, F: Copy, T: Layout<'a, F>> Decode<'a, F> for T {}

/// The fast pass keeps no names or offsets, so a refusal is parsed once more to find them.
#[inline(always)]
pub(crate) fn explain<'a, T: Layout<'a, F>, F: Copy>(input: &'a [u8], form: F) -> Error {
    #[cold]
    #[inline(never)]
    fn locate<'a, T: Layout<'a, F>, F: Copy>(input: &'a [u8], form: F) -> Error {
        let fallback = || Error::new(IMPURE, 0, T::NAME);
        T::decode_traced(input, form, &mut |_| {})
            .err()
            .unwrap_or_else(fallback)
    }
    // A copy: if the call wrote into the caller's `Result`, that would lie in memory when it is `Ok`
    // too, and the processor stalls on reading it back.
    *core::hint::black_box(&locate::<T, F>(input, form))
}

/// Drops a copy. Dropped in place, a value would be held in memory on the path that keeps it too.
#[inline(always)]
pub(super) fn discard<T>(value: T) {
    drop(core::hint::black_box(value));
}

pub(super) const IMPURE: ErrorKind = ErrorKind::Invalid {
    reason: "the layout gave two verdicts on one message",
};

/// Writes whole messages of any [`Layout`], all or nothing.
pub trait Encode<'a, F: Copy = ()>: Layout<'a, F> {
    /// Appends the message to `out`. After an error, `out` holds what it held before.
    #[inline]
    fn encode(&self, out: &mut impl Buffer) -> Result<(), Error>
    where
        (): Plain<F>,
    {
        self.encode_with(out, <()>::form())
    }

    /// [`encode`](Self::encode), for a type that needs a dialect, a protocol or a spec.
    #[inline(always)]
    fn encode_with(&self, out: &mut impl Buffer, form: F) -> Result<(), Error> {
        let start = out.position();
        self.write(out, form).map_err(|_| {
            out.rewind(start);
            sink::explain(self, form)
        })
    }

    /// The exact number of bytes that [`encode`](Self::encode) appends, or the error it gives.
    #[inline]
    fn encoded_len(&self) -> Result<usize, Error>
    where
        (): Plain<F>,
    {
        self.encoded_len_with(<()>::form())
    }

    /// [`encoded_len`](Self::encoded_len), with a form.
    #[inline]
    fn encoded_len_with(&self, form: F) -> Result<usize, Error> {
        Counter::measure(self, form, 0).map_err(|_| sink::explain(self, form))
    }

    /// The message in a new vector.
    fn to_vec(&self) -> Result<Vec<u8>, Error>
    where
        (): Plain<F>,
    {
        self.to_vec_with(<()>::form())
    }

    /// [`to_vec`](Self::to_vec), with a form.
    fn to_vec_with(&self, form: F) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::with_capacity(self.encoded_len_with(form)?);
        self.encode_with(&mut bytes, form).map(|()| bytes)
    }
}

impl<'a, F: Copy, T: Layout<'a, F>> Encode<'a, F> for T {}

/// The next `count` bytes.
#[inline(always)]
pub fn take(input: &[u8], count: usize) -> Parsed<'_, &[u8]> {
    match input.split_at_checked(count) {
        Some((taken, rest)) => Ok((rest, taken)),
        None => Err(incomplete(count - input.len())),
    }
}

#[inline(always)]
pub(super) fn incomplete(missing: usize) -> nom::Err<ErrorKind> {
    core::hint::cold_path();
    nom::Err::Incomplete(Needed::new(missing))
}

/// Gives `?` in derived code somewhere to stop.
#[doc(hidden)]
#[inline(always)]
pub fn here<R>(run: impl FnOnce() -> R) -> R {
    run()
}

/// Keeps the large variants of a derived enum out of the caller's loop.
#[doc(hidden)]
#[inline(never)]
pub fn apart<R>(run: impl FnOnce() -> R) -> R {
    run()
}

/// The [fixed size](Layout::fixed_size) of several fields in a row.
#[doc(hidden)]
#[inline(always)]
pub fn total_size<const N: usize>(sizes: [Option<usize>; N]) -> Option<usize> {
    let mut total = 0_usize;
    for size in sizes {
        total = total.checked_add(size?)?;
    }
    Some(total)
}
