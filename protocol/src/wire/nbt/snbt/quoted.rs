//! Strings in quotes, as SNBT and JSON spell them.

use alloc::vec::Vec;
use core::fmt::{self, Write};

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_while_m_n};
use nom::character::complete::{anychar, char, one_of};
use nom::combinator::map_opt;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::Fault;
use crate::wire::Text;

/// The string in single or double quotes at the front of `input`, or `None` if it has no quote.
pub(crate) fn parse(input: &str) -> Result<Option<(&str, Text<'_>)>, Fault> {
    let Ok((mut rest, quote)) = one_of::<_, _, ()>("\"'")(input) else {
        return Ok(None);
    };
    let mut units = Vec::new();
    loop {
        let plain = take_till(|letter| letter == quote || letter == '\\');
        let (after, (run, stop)) = (plain, anychar::<_, ()>)
            .parse(rest)
            .map_err(|_| Fault::new(input, "this quote is never closed"))?;
        if stop == quote && units.is_empty() {
            return Ok(Some((after, Text::new(run))));
        }
        units.extend(run.encode_utf16());
        if stop == quote {
            return Ok(Some((after, Text::from_units(units))));
        }
        let reason = if after.starts_with("N{") {
            r"characters have no names here: write \u and the code"
        } else {
            r#"unknown escape: a backslash is written \\"#
        };
        let (after, code) = escape(after).map_err(|_| Fault::new(&rest[run.len()..], reason))?;
        match char::from_u32(code) {
            Some(letter) => units.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
            None => units.push(code as u16),
        }
        rest = after;
    }
}

/// What follows a backslash, as a code point. It may be a surrogate.
fn escape(input: &str) -> IResult<&str, u32, ()> {
    let hex = |letter, count| {
        let digits = take_while_m_n(count, count, |digit: char| digit.is_ascii_hexdigit());
        preceded(
            char(letter),
            map_opt(digits, |digits| {
                let code = u32::from_str_radix(digits, 16).ok()?;
                (code <= char::MAX.into()).then_some(code)
            }),
        )
    };
    let named = map_opt(anychar, |letter| {
        let meant = match letter {
            '\\' | '"' | '\'' | '/' => letter,
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            's' => ' ',
            't' => '\t',
            _ => return None,
        };
        Some(meant.into())
    });
    alt((named, hex('x', 2), hex('u', 4), hex('U', 8))).parse(input)
}

/// Writes `text` between two of `quote`. With a double quote, that is JSON too.
pub(crate) fn print(text: &Text<'_>, quote: char, out: &mut impl Write) -> fmt::Result {
    out.write_char(quote)?;
    for letter in char::decode_utf16(text.units()) {
        match letter {
            Ok('\n') => out.write_str(r"\n"),
            Ok(letter) if letter == quote || letter == '\\' => write!(out, "\\{letter}"),
            Ok(letter) if letter.is_control() => write!(out, "\\u{:04x}", u32::from(letter)),
            Ok(letter) => out.write_char(letter),
            Err(error) => write!(out, "\\u{:04x}", error.unpaired_surrogate()),
        }?;
    }
    out.write_char(quote)
}
