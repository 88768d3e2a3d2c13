//! The text of a field: `name: type`, and perhaps `if` and a condition.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{i64 as number, multispace0};
use nom::combinator::{cut, eof, fail, opt, verify};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use super::types::MAX_DEPTH;

type Parsed<'t, T> = IResult<&'t str, T>;

pub(super) struct Declaration<'t> {
    pub(super) name: &'t str,
    pub(super) of: Expression<'t>,
    pub(super) condition: Option<(&'t str, Test<'t>)>,
}

/// `name<arguments> with count as names in range`.
pub(super) struct Expression<'t> {
    pub(super) name: &'t str,
    pub(super) arguments: Vec<Argument<'t>>,
    pub(super) count: Option<&'t str>,
    pub(super) names: Option<&'t str>,
    pub(super) range: Option<(i64, i64)>,
}

pub(super) enum Argument<'t> {
    Number(i64),
    Type(Expression<'t>),
}

pub(super) enum Test<'t> {
    /// `field` or `field.flag`, or their opposite after `!`.
    IsSet(bool, Option<&'t str>),
    /// An operator, and a number or a variant.
    Compare(&'t str, &'t str),
}

pub(super) fn is_name(text: &str) -> bool {
    word(text).is_ok_and(|(_, name)| name == text)
}

/// Reads `name: type if condition`. Where `is_type_optional`, a bare name has the type `nothing`.
pub(super) fn declaration(text: &str, is_type_optional: bool) -> Result<Declaration<'_>, String> {
    let typed = |input| match symbol(":").parse(input) {
        Err(_) if is_type_optional => Ok((input, expression("nothing", 0)?.1)),
        colon => expression(colon?.0, 0),
    };
    let parts = (word, typed, opt(preceded(keyword("if"), cut(condition))));
    let (name, of, condition) = whole(text, parts)?;
    Ok(Declaration {
        name,
        of,
        condition,
    })
}

pub(super) fn type_of(text: &str) -> Result<Expression<'_>, String> {
    whole(text, |input| expression(input, 0))
}

fn whole<'t, T>(
    text: &'t str,
    parser: impl Parser<&'t str, Output = T, Error = nom::error::Error<&'t str>>,
) -> Result<T, String> {
    let rest = match (parser, multispace0, eof).parse(text) {
        Ok((_, (parsed, ..))) => return Ok(parsed),
        Err(nom::Err::Error(error) | nom::Err::Failure(error)) => error.input.trim(),
        Err(nom::Err::Incomplete(_)) => "",
    };
    let forms =
        "the form is `name: type`, as in `price: varint in 1..=64` or `names: list<string, 16>`";
    Err(match rest {
        _ if text[..text.trim_end().len() - rest.len()]
            .matches('<')
            .count()
            > MAX_DEPTH =>
        {
            format!("a type is nested more than {MAX_DEPTH} deep")
        }
        "" => format!("`{text:.60}` ends too early; {forms}"),
        _ => format!("cannot read `{text:.60}` at `{rest:.20}`; {forms}"),
    })
}

fn expression(input: &str, depth: usize) -> Parsed<'_, Expression<'_>> {
    if depth > MAX_DEPTH {
        return cut(fail()).parse(input);
    }
    let argument = alt((
        spaced_number.map(Argument::Number),
        (|input| expression(input, depth + 1)).map(Argument::Type),
    ));
    let arguments = separated_list1(symbol(","), cut(argument));
    let range = separated_pair(spaced_number, symbol("..="), spaced_number);
    let (rest, (name, arguments, count, names, range)) = (
        verify(run_of("_-:./"), |name: &str| {
            !name.starts_with(|c: char| c.is_ascii_digit())
        }),
        opt(delimited(symbol("<"), arguments, cut(symbol(">")))),
        opt(preceded(keyword("with"), cut(word))),
        opt(preceded(keyword("as"), cut(word))),
        opt(preceded(keyword("in"), cut(range))),
    )
        .parse(input)?;
    let arguments = arguments.unwrap_or_default();
    Ok((
        rest,
        Expression {
            name,
            arguments,
            count,
            names,
            range,
        },
    ))
}

fn condition(input: &str) -> Parsed<'_, (&str, Test<'_>)> {
    let operator = alt(["==", "!=", "<=", ">=", "<", ">"].map(symbol));
    alt((
        (word, operator, cut(word)).map(|(field, sign, other)| (field, Test::Compare(sign, other))),
        (
            opt(symbol("!")),
            word,
            opt(preceded(symbol("."), cut(word))),
        )
            .map(|(not, field, flag)| (field, Test::IsSet(not.is_none(), flag))),
    ))
    .parse(input)
}

fn word(input: &str) -> Parsed<'_, &str> {
    run_of("_-")(input)
}

/// Letters, digits and those of `marks`.
fn run_of(marks: &str) -> impl Fn(&str) -> Parsed<'_, &str> {
    move |input| {
        take_while1(|c: char| c.is_ascii_alphanumeric() || marks.contains(c))(input.trim_start())
    }
}

fn keyword(sought: &str) -> impl Fn(&str) -> Parsed<'_, &str> {
    move |input| verify(word, |found: &str| found == sought).parse(input)
}

fn symbol(sought: &str) -> impl Fn(&str) -> Parsed<'_, &str> {
    move |input| tag(sought)(input.trim_start())
}

fn spaced_number(input: &str) -> Parsed<'_, i64> {
    number(input.trim_start())
}
