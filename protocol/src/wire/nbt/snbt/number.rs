//! Which bare words are numbers.

use alloc::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::{all_consuming, opt, recognize, value, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::wire::nbt::{Tag, kind};
use crate::wire::{Double, ErrorKind, Float};

const TOO_LARGE: ErrorKind = ErrorKind::Invalid {
    reason: "the number does not fit its type",
};

/// The number that `word` is, if it is one. An integer with no suffix has the type `default`.
pub(super) fn parse(word: &str, default: u8) -> Option<Result<Tag<'static>, ErrorKind>> {
    if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") {
        return Some(Ok(Tag::Byte(word.eq_ignore_ascii_case("true").into())));
    }
    if let Ok((_, integer)) = all_consuming(integer).parse(word) {
        return Some(integer.tag(default).ok_or(TOO_LARGE));
    }
    if let Ok((_, (digits, suffix))) = all_consuming(float).parse(word) {
        let digits = without_underscores(digits);
        let tag = match suffix {
            Some('f' | 'F') => (digits.parse().ok().filter(|value: &f32| value.is_finite()))
                .map(|value| Tag::Float(Float(value))),
            _ => (digits.parse().ok().filter(|value: &f64| value.is_finite()))
                .map(|value| Tag::Double(Double(value))),
        };
        return Some(tag.ok_or(TOO_LARGE));
    }
    // The game prints these, though it reads them back as strings or not at all.
    Some(Ok(match word {
        "NaNf" => Tag::Float(Float(f32::from_bits(NAN_F32))),
        "Infinityf" => Tag::Float(Float(f32::INFINITY)),
        "-Infinityf" => Tag::Float(Float(f32::NEG_INFINITY)),
        "NaNd" => Tag::Double(Double(f64::from_bits(NAN_F64))),
        "Infinityd" => Tag::Double(Double(f64::INFINITY)),
        "-Infinityd" => Tag::Double(Double(f64::NEG_INFINITY)),
        _ => return None,
    }))
}

/// The bits that Java writes for any NaN.
const NAN_F32: u32 = 0x7fc0_0000;
const NAN_F64: u64 = 0x7ff8_0000_0000_0000;

struct Integer<'t> {
    is_negative: bool,
    radix: u32,
    digits: &'t str,
    is_unsigned: bool,
    kind: Option<u8>,
}

fn integer(input: &str) -> IResult<&str, Integer<'_>, ()> {
    let magnitude = alt((
        (value(16, tag_no_case("0x")), |input| digits(input, 16)),
        (value(2, tag_no_case("0b")), |input| digits(input, 2)),
        alt((tag("0"), |input| digits(input, 10))).map(|digits| (10, digits)),
    ));
    let suffix = alt((
        (one_of("usUS").map(Some), width),
        width.map(|kind| (None, kind)),
    ));
    let (rest, (sign, (radix, digits), suffix)) = (sign, magnitude, opt(suffix)).parse(input)?;
    let integer = Integer {
        is_negative: sign == Some('-'),
        radix,
        digits,
        is_unsigned: match suffix {
            Some((Some(signedness), _)) => signedness.eq_ignore_ascii_case(&'u'),
            _ => radix != 10,
        },
        kind: suffix.map(|(_, kind)| kind),
    };
    Ok((rest, integer))
}

fn width(input: &str) -> IResult<&str, u8, ()> {
    let (rest, letter) = one_of("bsilBSIL")(input)?;
    let kind = match letter.to_ascii_lowercase() {
        'b' => kind::BYTE,
        's' => kind::SHORT,
        'i' => kind::INT,
        _ => kind::LONG,
    };
    Ok((rest, kind))
}

impl Integer<'_> {
    fn tag(&self, default: u8) -> Option<Tag<'static>> {
        let kind = self.kind.unwrap_or(default);
        let magnitude = u64::from_str_radix(&without_underscores(self.digits), self.radix).ok()?;
        let value = i128::from(magnitude) * if self.is_negative { -1 } else { 1 };
        let values = 1_i128 << (8 * kind::number_size(kind)?);
        let lowest = if self.is_unsigned { 0 } else { -values / 2 };
        (lowest..lowest + values)
            .contains(&value)
            .then_some(match kind {
                kind::BYTE => Tag::Byte(value as i8),
                kind::SHORT => Tag::Short(value as i16),
                kind::INT => Tag::Int(value as i32),
                _ => Tag::Long(value as i64),
            })
    }
}

/// The number, and its suffix. With no point, no exponent and no suffix it would be an integer.
fn float(input: &str) -> IResult<&str, (&str, Option<char>), ()> {
    let decimal = |input| digits(input, 10);
    let mantissa = alt((
        recognize((decimal, opt((char('.'), opt(decimal))))),
        recognize((char('.'), decimal)),
    ));
    let exponent = preceded(one_of("eE"), (sign, decimal));
    let number = recognize((sign, mantissa, opt(exponent)));
    verify(
        (number, opt(one_of("fdFD"))),
        |(number, suffix): &(&str, _)| Option::is_some(suffix) || number.contains(['.', 'e', 'E']),
    )
    .parse(input)
}

fn sign(input: &str) -> IResult<&str, Option<char>, ()> {
    opt(one_of("+-")).parse(input)
}

/// Digits, with underscores between them.
fn digits(input: &str, radix: u32) -> IResult<&str, &str, ()> {
    let run = take_while1(|letter: char| letter == '_' || letter.is_digit(radix));
    verify(run, |run: &str| {
        !run.starts_with('_') && !run.ends_with('_')
    })
    .parse(input)
}

fn without_underscores(digits: &str) -> Cow<'_, str> {
    if digits.contains('_') {
        return digits.replace('_', "").into();
    }
    digits.into()
}
