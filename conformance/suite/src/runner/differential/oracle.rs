//! What may be demanded of an implementation on bytes that no vector holds.
//!
//! The built-in codecs accept some input of the `either` kinds and refuse the rest, so their
//! verdict alone is no rule. It becomes one only where the stored cases show that it is.

use std::collections::HashSet;
use std::rc::Rc;

use mobwire::ErrorKind;
use mobwire_vectors::{Case, Test};
use serde_json::Value;

use super::open::{is_open_fault, is_open_value, is_relaid};
use crate::registry::{Codec, Context, Refusal, Row};
use crate::runner::nbt;

/// Starts the sort of a reading that stands for no other.
const EXACTLY: &str = "exactly ";

/// Judges the messages of one codec in one context. Without the codec, it demands nothing.
pub(super) struct Oracle(Option<Informed>);

struct Informed {
    codec: Codec,
    relaid: bool,
    precedents: Rc<Precedents>,
}

/// What the stored cases of a codec say about each sort of reading.
pub(super) struct Precedents {
    row: Row,
    /// The faults for which some case is `invalid`.
    invalid: HashSet<String>,
    /// The sorts of reading for which some case is `either`.
    either: HashSet<String>,
}

/// What the built-in codec makes of some bytes.
enum Reading {
    Accepted {
        value: Value,
        written: Option<Vec<u8>>,
    },
    Refused(Box<mobwire::Error>),
    /// Known to be of an `either` kind.
    Open,
}

impl Precedents {
    /// Learns from the embedded cases and from `more`.
    pub(super) fn of<'a>(row: &Row, more: impl Iterator<Item = &'a Case>) -> Rc<Self> {
        let mut precedents = Self {
            row: row.clone(),
            invalid: HashSet::new(),
            either: HashSet::new(),
        };
        for case in more.chain(mobwire_vectors::cases(row.name()).map(|case| -> &'a Case { case }))
        {
            let (Test::Invalid { bytes } | Test::Either { bytes }) = &case.test else {
                continue;
            };
            let Ok(codec) = row.bind(Context::new(case.context.as_ref())) else {
                continue;
            };
            match (
                read(row, &codec, is_relaid(case.context.as_ref()), bytes),
                &case.test,
            ) {
                (Reading::Refused(error), Test::Invalid { .. }) => {
                    precedents.invalid.insert(fault(error.kind()))
                }
                (reading, Test::Either { .. }) => precedents.either.insert(reading.sort(bytes)),
                _ => false,
            };
        }
        Rc::new(precedents)
    }
}

impl Oracle {
    pub(super) fn new(precedents: Option<&Rc<Precedents>>, context: Option<&Value>) -> Self {
        Self(precedents.and_then(|precedents| {
            Some(Informed {
                codec: precedents.row.bind(Context::new(context)).ok()?,
                relaid: is_relaid(context),
                precedents: Rc::clone(precedents),
            })
        }))
    }

    pub(super) fn codec(&self) -> Option<&Codec> {
        self.0.as_ref().map(|informed| &informed.codec)
    }

    /// The most that can fairly be asked for `bytes`.
    pub(super) fn test(&self, bytes: Vec<u8>) -> Test {
        match &self.0 {
            Some(informed) => informed.test(bytes),
            None => Test::Either { bytes },
        }
    }
}

impl Informed {
    fn test(&self, bytes: Vec<u8>) -> Test {
        let reading = read(&self.precedents.row, &self.codec, self.relaid, &bytes);
        if self.precedents.either.contains(&reading.sort(&bytes)) {
            return Test::Either { bytes };
        }
        match reading {
            Reading::Refused(error) if self.precedents.invalid.contains(&fault(error.kind())) => {
                Test::Invalid { bytes }
            }
            Reading::Accepted {
                value,
                written: Some(written),
            } => {
                // Java writes every NaN alike, and a case has room for only one other spelling.
                let mut plain = value.clone();
                flatten_nans(&mut plain);
                let canonical = match plain == value {
                    true => self.codec.encode(&value.to_string()).unwrap_or(written),
                    false if written == bytes => {
                        self.codec.encode(&plain.to_string()).unwrap_or(written)
                    }
                    false => return Test::Either { bytes },
                };
                Test::Valid {
                    value: Some(value),
                    canonical: Some(canonical).filter(|other| *other != bytes),
                    bytes,
                }
            }
            _ => Test::Either { bytes },
        }
    }
}

impl Reading {
    /// Readings of one sort are taken to fall under the same rule.
    fn sort(&self, bytes: &[u8]) -> String {
        match self {
            // To go by the packet here would leave all of its values uncompared.
            Self::Accepted { written, .. } if written.as_deref() == Some(bytes) => {
                format!("{EXACTLY}{}", hex::encode(bytes))
            }
            Self::Accepted { value, .. } => format!("{} in another spelling", value["packet"]),
            Self::Refused(error) => {
                format!(
                    "{} in {}",
                    fault(error.kind()),
                    error.field().replace(|c: char| c.is_ascii_digit(), "")
                )
            }
            Self::Open => "open".into(),
        }
    }
}

/// An error's kind, without the numbers that were found.
fn fault(kind: ErrorKind) -> String {
    match kind {
        ErrorKind::Invalid { reason: words } | ErrorKind::Unknown { what: words, .. } => {
            words.into()
        }
        ErrorKind::TooLarge { unit, limit, .. } => format!("more than {limit} {unit}"),
        other => format!("{:?}", std::mem::discriminant(&other)),
    }
}

fn read(row: &Row, codec: &Codec, relaid: bool, bytes: &[u8]) -> Reading {
    let name = row.name();
    if !row.is_opaque() && nbt::repeats_a_key(bytes) {
        return Reading::Open;
    }
    let is_open = |value: &Value| {
        is_open_value(name, value) || row.mods.iter().any(|mods| mods.leaves_open(name, value))
    };
    match codec.decode(bytes).map(|json| json.get().parse::<Value>()) {
        Ok(Ok(value)) if !is_open(&value) => Reading::Accepted {
            value,
            written: codec.reencode(bytes).ok(),
        },
        Err(Refusal::Wire(error)) if !is_open_fault(name, relaid, bytes, error.kind()) => {
            Reading::Refused(error)
        }
        _ => Reading::Open,
    }
}

fn flatten_nans(value: &mut Value) {
    match value {
        Value::String(text) => {
            let bits = text
                .strip_prefix("0x")
                .and_then(|digits| u64::from_str_radix(digits, 16).ok());
            match (text.len(), bits) {
                (10, Some(bits)) if f32::from_bits(bits as u32).is_nan() => {
                    *text = "0x7fc00000".into()
                }
                (18, Some(bits)) if f64::from_bits(bits).is_nan() => {
                    *text = "0x7ff8000000000000".into()
                }
                _ => {}
            }
        }
        Value::Array(items) => items.iter_mut().for_each(flatten_nans),
        Value::Object(keys) => keys.values_mut().for_each(flatten_nans),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::registry::Registry;

    /// Otherwise the messages that are like such a case would be demanded of others.
    #[test]
    fn every_either_case_that_looks_valid_has_its_rule_in_open_rs() {
        for row in Registry::built_in().rows() {
            let precedents = Precedents::of(row, std::iter::empty());
            let unexplained = precedents
                .either
                .iter()
                .find(|sort| sort.starts_with(EXACTLY));
            assert_eq!(unexplained, None, "{}", row.name());
        }
    }
}
