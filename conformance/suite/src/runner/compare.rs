//! Finding the first field or byte at which two values differ.

use serde_json::{Number, Value};

use super::nbt;
use super::verdict::{Difference, excerpt};
use crate::registry::Codec;

/// How bytes are compared, in a message or as hex in a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blobs {
    Exact,
    /// Exactly, but any NBT in them as a tree.
    MayHoldNbt,
}

impl Blobs {
    pub(super) fn are_same(self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual || self == Self::MayHoldNbt && nbt::are_same(expected, actual)
    }
}

/// The first difference between two JSON values. Key order means nothing, and numbers go by
/// value, except that 0 is not -0.
pub(super) fn values(
    at: &str,
    expected: &Value,
    actual: &Value,
    blobs: Blobs,
) -> Option<Difference> {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => {
            let extra = actual.keys().filter(|key| !expected.contains_key(*key));
            expected.keys().chain(extra).find_map(|key| {
                members(
                    &format!("{at}.{key}"),
                    expected.get(key),
                    actual.get(key),
                    blobs,
                )
            })
        }
        (Value::Array(expected), Value::Array(actual)) => (0..expected.len().max(actual.len()))
            .find_map(|index| {
                members(
                    &format!("{at}[{index}]"),
                    expected.get(index),
                    actual.get(index),
                    blobs,
                )
            }),
        (Value::String(expected), Value::String(actual)) if expected != actual => {
            match (hex::decode(expected), hex::decode(actual)) {
                (Ok(expected), Ok(actual))
                    if expected != actual && blobs.are_same(&expected, &actual) =>
                {
                    None
                }
                _ => Some(strings(at, expected, actual)),
            }
        }
        (Value::Number(expected), Value::Number(actual)) if same_number(expected, actual) => None,
        (Value::Number(number), Value::String(bits))
        | (Value::String(bits), Value::Number(number))
            if has_bits(number, bits) =>
        {
            None
        }
        _ if expected == actual && !expected.is_number() => None,
        _ => Some(whole(at, Some(expected), Some(actual))),
    }
}

fn members(
    at: &str,
    expected: Option<&Value>,
    actual: Option<&Value>,
    blobs: Blobs,
) -> Option<Difference> {
    match (expected, actual) {
        (Some(expected), Some(actual)) => values(at, expected, actual, blobs),
        _ => Some(whole(at, expected, actual)),
    }
}

fn whole(at: &str, expected: Option<&Value>, actual: Option<&Value>) -> Difference {
    let show =
        |value: Option<&Value>| value.map_or("nothing".into(), |value| excerpt(&value.to_string()));
    Difference {
        at: excerpt(at),
        expected: show(expected),
        actual: show(actual),
    }
}

fn same_number(a: &Number, b: &Number) -> bool {
    match (a.as_i128(), b.as_i128()) {
        (Some(a), Some(b)) => a == b,
        _ => a.as_f64().map(f64::to_bits) == b.as_f64().map(f64::to_bits),
    }
}

/// Whether `bits` spells `number` as a float or a double.
fn has_bits(number: &Number, bits: &str) -> bool {
    number.as_f64().is_some_and(|number| {
        bits == format!("{:#010x}", (number as f32).to_bits())
            || bits == format!("{:#018x}", number.to_bits())
    })
}

/// Long strings, which are mostly hex, are shown from just before they part.
fn strings(at: &str, expected: &str, actual: &str) -> Difference {
    let shared = expected
        .chars()
        .zip(actual.chars())
        .take_while(|(a, b)| a == b)
        .count();
    if shared < 64 {
        return whole(at, Some(&expected.into()), Some(&actual.into()));
    }
    let from = (shared - 16) & !1;
    let tail = |text: &str| Value::from(text.chars().skip(from).take(64).collect::<String>());
    whole(
        &format!("{at}, from character {from}"),
        Some(&tail(expected)),
        Some(&tail(actual)),
    )
}

/// Where `actual` departs from `expected`, a message of `codec`. The two must differ.
pub(super) fn bytes(expected: &[u8], actual: &[u8], codec: Option<&Codec>) -> Difference {
    let offset = shared_prefix(expected, actual);
    let mut innermost = None;
    if let Some(codec) = codec {
        codec.trace(expected, &mut |field| {
            if field.bytes.contains(&offset) {
                innermost.get_or_insert_with(|| format!(", in {}", field.path));
            }
        });
    }
    let at = format!("byte {offset}{}", innermost.unwrap_or_default());
    Difference {
        at,
        expected: around(expected, offset),
        actual: around(actual, offset),
    }
}

pub(super) fn shared_prefix(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// The bytes near `offset`, with the one at it in brackets.
fn around(bytes: &[u8], offset: usize) -> String {
    let (start, end) = (offset.saturating_sub(8), bytes.len().min(offset + 9));
    let mut words: Vec<String> = bytes[start..end]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    match words.get_mut(offset - start) {
        Some(word) => *word = format!("[{word}]"),
        None => words.push("[end]".into()),
    }
    let more = |cut: bool| if cut { "…" } else { "" };
    format!(
        "{}{}{}",
        more(start > 0),
        words.join(" "),
        more(end < bytes.len())
    )
}
