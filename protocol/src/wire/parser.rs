//! Layouts among nom's combinators, and nom's parsers among a layout's fields.

use core::marker::PhantomData;

use nom::error::{FromExternalError, ParseError};
use nom::{IsStreaming, Mode, OutputMode, PResult, Parser};

use super::{ErrorKind, Layout, Parsed, Quiet};

/// Any [`Layout`] as a nom [`Parser`], which reads one value from the front of its input.
///
/// Input that ends early is `Incomplete`, or an error under `parse_complete`. With [`ErrorKind`] as
/// the error type, a refusal keeps its cause.
///
/// ```
/// use mobwire::beta::tracker::Tracker;
/// use mobwire::wire::{EntityId, VarInt, parser, parser_with};
/// use nom::{IResult, Parser, bytes::tag, multi::many1, sequence::preceded};
///
/// fn saved_mobs(input: &[u8]) -> IResult<&[u8], Vec<(EntityId, Tracker<'_>)>> {
///     let mob = (parser_with(VarInt), parser());
///     preceded(tag(&b"MOBS"[..]), many1(mob)).parse_complete(input)
/// }
///
/// let (rest, mobs) = saved_mobs(b"MOBS\x07\x10\x02\x7f\x08\x7f").unwrap();
/// assert_eq!((rest.len(), mobs[0].0, mobs[1].0), (0, EntityId(7), EntityId(8)));
/// ```
pub fn parser<'a, T, E>() -> impl Parser<&'a [u8], Output = T, Error = E> + Copy
where
    T: Layout<'a>,
    E: ParseError<&'a [u8]> + FromExternalError<&'a [u8], ErrorKind>,
{
    parser_with(())
}

/// [`parser()`], for a type that needs a form.
pub fn parser_with<'a, T, E, F>(form: F) -> impl Parser<&'a [u8], Output = T, Error = E> + Copy
where
    T: Layout<'a, F>,
    E: ParseError<&'a [u8]> + FromExternalError<&'a [u8], ErrorKind>,
    F: Copy,
{
    LayoutParser(form, PhantomData::<fn() -> (T, E)>)
}

#[derive(Clone, Copy)]
struct LayoutParser<F, Signature>(F, PhantomData<Signature>);

impl<'a, T, E, F> Parser<&'a [u8]> for LayoutParser<F, fn() -> (T, E)>
where
    T: Layout<'a, F>,
    E: ParseError<&'a [u8]> + FromExternalError<&'a [u8], ErrorKind>,
    F: Copy,
{
    type Output = T;
    type Error = E;

    #[inline]
    fn process<OM: OutputMode>(&mut self, input: &'a [u8]) -> PResult<OM, &'a [u8], T, E> {
        let error = |kind| E::from_external_error(input, nom::error::ErrorKind::Verify, kind);
        match T::parse(input, self.0, &mut Quiet) {
            Ok((rest, value)) => Ok((rest, OM::Output::bind(|| value))),
            Err(nom::Err::Incomplete(needed)) if OM::Incomplete::is_streaming() => {
                Err(nom::Err::Incomplete(needed))
            }
            Err(nom::Err::Failure(kind)) => Err(nom::Err::Failure(error(kind))),
            Err(fault) => Err(nom::Err::Error(OM::Error::bind(|| error(fault.into())))),
        }
    }
}

impl FromExternalError<&[u8], ErrorKind> for ErrorKind {
    fn from_external_error(_: &[u8], _: nom::error::ErrorKind, kind: Self) -> Self {
        kind
    }
}

/// Runs the parser of a `#[wire(parse = …)]` field.
#[doc(hidden)]
#[inline]
pub fn run_parser<'a, T>(
    mut parser: impl Parser<&'a [u8], Output = T, Error = nom::error::Error<&'a [u8]>>,
    input: &'a [u8],
) -> Parsed<'a, T> {
    (parser.parse(input))
        .map_err(|fault| fault.map(|error| ErrorKind::from_error_kind(error.input, error.code)))
}
