//! The edge values and the faults of each type that has no parts.

use mobwire::modern::{Feature, Protocol};
use mobwire::wire::shape::Width;
use mobwire::wire::{Double, Float};
use serde_json::{Value, json};

use super::variants::Verdict::{Cut, Either, Forbidden, Invalid, Unencodable, Valid};
use super::variants::{MAX_VALUE, Maker, Result, Variant, lengths, spellings};
use crate::mods::types::{Encoding, Kind, Span, Type};
use crate::mods::view::flags;
use crate::mods::write::number;

/// Of a longer enum, only these and the last are tried.
const MOST_VARIANTS: usize = 32;

/// The JSON of a type that is one number on the wire.
pub(super) fn of_number(kind: Kind, number: i64) -> Value {
    match kind {
        Kind::Bool => json!(number != 0),
        Kind::Enum(_, names) => json!(names.get(number as usize)),
        Kind::Flags(width, names) => flags(width, names, number).collect(),
        Kind::Integer(Width::I64 | Width::VarLong, ..) => json!(number.to_string()),
        _ => json!(number),
    }
}

impl Maker<'_> {
    pub(super) fn leaf_sample(self, of: &Type, seed: usize) -> Value {
        let (protocol, small) = (self.scope.protocol, (seed % 100) as u8);
        // The digits run backwards, so that a cut keeps neighbours apart.
        let letters = |limit| String::from_iter(format!("{seed:03x}").chars().rev().take(limit));
        match of.kind {
            Kind::Bool => json!(seed % 2 == 1),
            Kind::Integer(_, min, max) => {
                let (start, span) = (
                    i128::from(3.clamp(min, max)),
                    i128::from(max) - i128::from(min) + 1,
                );
                of_number(
                    of.kind,
                    (i128::from(min) + (start - i128::from(min) + seed as i128) % span) as i64,
                )
            }
            Kind::EntityId(width) => json!((7 + seed as i64) % width.bounds().1),
            Kind::Enum(_, names) => json!(names[seed % names.len()]),
            Kind::Flags(_, names) => names.iter().skip(seed % 2).step_by(2).copied().collect(),
            Kind::F32 | Kind::F64 => json!(seed as f64 + 0.5),
            Kind::String(_, limit) => json!(letters(limit)),
            Kind::Bytes(_, limit) => json!(hex::encode(letters(limit))),
            Kind::Rest => json!(hex::encode(letters(3))),
            Kind::Identifier => json!(format!("example:thing_{seed}")),
            Kind::Uuid => json!(format!("f0e1d2c3b4a596877869{seed:012x}")),
            Kind::BlockPos => json!({"x": seed + 100, "y": small, "z": -200 - seed as i64}),
            Kind::Text if protocol.has(Feature::NBT_TEXT) => {
                json!({"nbt": format!("080003{}", hex::encode(letters(3)))})
            }
            Kind::Text => json!({"json": json!({"text": letters(3)}).to_string()}),
            Kind::Span(Span::Nbt | Span::NullableNbt) => {
                json!(format!("{}03000161{seed:08x}00", root(protocol)))
            }
            Kind::Span(Span::ItemStack) if protocol.has(Feature::ITEM_COMPONENTS) => {
                json!(format!("01{:02x}0000", small + 1))
            }
            Kind::Span(Span::ItemStack) => json!(format!("01{:02x}0100", small + 1)),
            Kind::Span(Span::Particle) => {
                json!(format!("{}{:02x}", particle(protocol, "block"), small + 1))
            }
            _ => Value::Null,
        }
    }

    pub(super) fn leaf_variants(self, of: &Type, usual: Variant) -> Result<Vec<Variant>> {
        let (kind, protocol) = (of.kind, self.scope.protocol);
        let (mut values, mut all) = (Vec::new(), Vec::new());
        let mut value = |change: &str, sentence: &str, verdict, value| {
            values.push((change.to_owned(), sentence.to_owned(), verdict, value))
        };
        let mut raw = |change: &str, sentence: &str, verdict, bytes: &[u8]| {
            all.push(Variant {
                bytes: bytes.into(),
                ..usual.with(change, sentence, verdict)
            });
        };
        match kind {
            Kind::Bool => {
                value("false", "is false", Valid, json!(false));
                value("true", "is true", Valid, json!(true));
                for (change, byte) in [("two", 2), ("all-bits", 0xff)] {
                    let variant =
                        usual.with(change, &format!("is the byte {byte}, which is true"), Valid);
                    all.push(Variant {
                        bytes: vec![byte],
                        value: json!(true),
                        ..variant
                    });
                }
            }
            Kind::Integer(width, ..) | Kind::EntityId(width) => {
                let (least, most) = width.bounds();
                let (min, max) = if let Kind::Integer(_, min, max) = kind {
                    (min, max)
                } else {
                    (least, most)
                };
                let inner = [-1, 0, 127, 128, 32_768, 1 << 31, (1 << 53) + 1]
                    .into_iter()
                    .filter(|it| min < *it && *it < max);
                let inner = inner.map(|it| (format!("is-{it}").replace("--", "-minus-"), it));
                for (change, number) in [("min".into(), min), ("max".into(), max)]
                    .into_iter()
                    .chain(inner)
                {
                    value(
                        &change,
                        &format!("is {number}"),
                        Valid,
                        of_number(kind, number),
                    );
                }
                for (change, number) in [
                    ("below-range", min.checked_sub(1)),
                    ("above-range", max.checked_add(1)),
                ] {
                    if let Some(number) = number {
                        let verdict = if (least..=most).contains(&number) {
                            Forbidden
                        } else {
                            Unencodable
                        };
                        value(
                            change,
                            &format!("is {number}, outside {min} to {max}"),
                            verdict,
                            of_number(kind, number),
                        );
                    }
                }
            }
            Kind::Enum(width, names) => {
                for (place, name) in names
                    .iter()
                    .enumerate()
                    .filter(|(place, _)| *place < MOST_VARIANTS || place + 1 == names.len())
                {
                    value(
                        &format!("ordinal-{place}"),
                        &format!("is {name}"),
                        Valid,
                        json!(name),
                    );
                }
                let unknown = (1..)
                    .map(|count| "?".repeat(count))
                    .find(|it| !names.contains(&it.as_str()));
                value(
                    "unknown-name",
                    "has a name that the enum lacks",
                    Unencodable,
                    json!(unknown),
                );
                for (change, ordinal) in [
                    ("ordinal-unknown", names.len() as i64),
                    ("ordinal-negative", -1),
                ] {
                    if let bytes @ [_, ..] = &number(width, ordinal)[..] {
                        raw(
                            change,
                            &format!("has the ordinal {ordinal}, which no variant has"),
                            Invalid,
                            bytes,
                        );
                    }
                }
            }
            Kind::Flags(width, names) => {
                value("none", "has no flag", Valid, json!([]));
                value("all", "has every flag", Valid, json!(names));
                for (bit, name) in names.iter().enumerate() {
                    value(
                        &format!("bit-{bit}"),
                        &format!("is only {name}"),
                        Valid,
                        json!([name]),
                    );
                }
                if names.len() < width.bits() as usize {
                    value(
                        "unnamed-bits",
                        "has bits with no name, which a reader may drop",
                        Either,
                        of_number(kind, -1),
                    );
                }
            }
            Kind::F32 | Kind::F64 => {
                let edges = [
                    ("negative-zero", "is -0", -0.0, -0.0),
                    ("tenth", "is the nearest to -0.1", -0.1, -0.1),
                    (
                        "smallest",
                        "is the smallest above 0",
                        f32::from_bits(1),
                        f64::from_bits(1),
                    ),
                    ("largest", "is the largest", f32::MAX, f64::MAX),
                    (
                        "infinite",
                        "is minus infinity",
                        f32::NEG_INFINITY,
                        f64::NEG_INFINITY,
                    ),
                    (
                        "nan",
                        "is NaN",
                        f32::from_bits(0x7fc0 << 16),
                        f64::from_bits(0x7ff8 << 48),
                    ),
                ];
                for (change, sentence, single, double) in edges {
                    value(
                        change,
                        sentence,
                        Valid,
                        if let Kind::F32 = kind {
                            json!(Float(single))
                        } else {
                            json!(Double(double))
                        },
                    );
                }
            }
            Kind::String(encoding, limit) => {
                let (width, unit) = match encoding {
                    Encoding::Utf8 => (Width::VarInt, "UTF-16 units"),
                    Encoding::Utf16 => (Width::I16, "UTF-16 units"),
                    Encoding::Modified => (Width::U16, "bytes"),
                };
                for (change, sentence, verdict, length) in
                    lengths(width, limit, MAX_VALUE / 8, unit)
                {
                    value(change, &sentence, verdict, json!("a".repeat(length)));
                }
                if limit >= 5 {
                    value(
                        "not-ascii",
                        "has letters of two, three and four bytes, and a NUL",
                        Valid,
                        json!("é€😀\0"),
                    );
                }
                if encoding == Encoding::Utf8 && (1..MAX_VALUE / 8).contains(&limit) {
                    value(
                        "wide-at-limit",
                        &format!("has {limit} units in three times as many bytes"),
                        Valid,
                        json!("€".repeat(limit)),
                    );
                    let pairs = "😀".repeat(limit / 2 + 1);
                    value(
                        "pairs-past-limit",
                        "has too many units, though a letter outside the BMP takes two",
                        Forbidden,
                        json!(pairs),
                    );
                    raw(
                        "not-utf-8",
                        "is not UTF-8, which Java reads as U+FFFD",
                        Either,
                        &[1, 0xff],
                    );
                } else if encoding != Encoding::Utf8 && limit > 0 {
                    value(
                        "lone-surrogate",
                        "is an unpaired surrogate",
                        Valid,
                        json!({"utf16": "d800"}),
                    );
                }
                if encoding == Encoding::Modified {
                    raw("malformed", "is not modified UTF-8", Invalid, &[0, 1, 0xff]);
                }
                all.extend(self.count_variants(&usual, width));
            }
            Kind::Bytes(width, limit) => {
                for (change, sentence, verdict, length) in
                    lengths(width, limit, MAX_VALUE / 4, "bytes")
                {
                    value(change, &sentence, verdict, json!("f1".repeat(length)));
                }
                all.extend(self.count_variants(&usual, width));
            }
            Kind::Rest => {
                value("empty", "has no bytes", Valid, json!(""));
                value("long", "has 200 bytes", Valid, json!("f1".repeat(200)));
            }
            Kind::Identifier => {
                value(
                    "every-mark",
                    "has every mark that it may",
                    Valid,
                    json!("a_0.-:b/_1.-"),
                );
                value(
                    "no-namespace",
                    "has no namespace, which the game fills in",
                    Either,
                    json!("stone"),
                );
                value(
                    "capital",
                    "has a capital letter",
                    Forbidden,
                    json!("example:Thing"),
                );
                value("two-colons", "has two colons", Forbidden, json!("a:b:c"));
                value(
                    "at-limit",
                    "has 32767 units, the most that it may",
                    Valid,
                    json!(format!("a:{}", "b".repeat(32_765))),
                );
                value(
                    "past-limit",
                    "has 32768 units, one too many",
                    Forbidden,
                    json!(format!("a:{}", "b".repeat(32_766))),
                );
                all.extend(self.count_variants(&usual, Width::VarInt));
            }
            Kind::Uuid => value(
                "all-bits",
                "has every bit set",
                Valid,
                json!("ff".repeat(16)),
            ),
            Kind::BlockPos => {
                let (side, height) = (1 << 25, 1 << 11);
                value(
                    "min",
                    "is the least on each axis",
                    Valid,
                    json!({"x": -side, "y": -height, "z": -side}),
                );
                value(
                    "max",
                    "is the greatest on each axis",
                    Valid,
                    json!({"x": side - 1, "y": height - 1, "z": side - 1}),
                );
            }
            Kind::Text if protocol.has(Feature::NBT_TEXT) => raw(
                "unknown-tag",
                "has a type of tag that NBT lacks",
                Invalid,
                &[13],
            ),
            Kind::Text => all.extend(self.count_variants(&usual, Width::VarInt)),
            Kind::Span(span @ (Span::Nbt | Span::NullableNbt)) => {
                let is_nullable = span == Span::NullableNbt || !protocol.has(Feature::TRUSTED_TAGS);
                value(
                    "empty",
                    "is an empty compound",
                    Valid,
                    json!(format!("{}00", root(protocol))),
                );
                match is_nullable {
                    true => value("none", "is a lone zero byte", Valid, json!("00")),
                    false => raw(
                        "none",
                        "is a lone zero byte, which only `readNbt` takes",
                        Either,
                        &[0],
                    ),
                }
                let spell = |inner: &str| {
                    hex::decode(format!("{}{inner}00", root(protocol))).unwrap_or_default()
                };
                raw(
                    "unknown-tag",
                    "holds a type of tag that NBT lacks",
                    Invalid,
                    &spell("0d000161"),
                );
                raw(
                    "negative-array",
                    "holds an array of -1 bytes",
                    Invalid,
                    &spell("07000161ffffffff"),
                );
            }
            Kind::Span(Span::ItemStack) => {
                value("empty", "is the empty stack", Valid, json!("00"));
                let damaged = match protocol.component_id("damage") {
                    Some(id) => format!(
                        "01010100{}28",
                        hex::encode(number(Width::VarInt, id.into()))
                    ),
                    None => format!("010101{}030001610000002800", root(protocol)),
                };
                value(
                    "with-data",
                    "has a component, or before those a tag",
                    Valid,
                    json!(damaged),
                );
            }
            Kind::Span(Span::Particle) => value(
                "no-data",
                "is a flame, which has no data",
                Valid,
                json!(particle(protocol, "flame")),
            ),
            _ => {}
        }
        match kind.width() {
            Some(width) => all.extend(spellings(&usual, "", width)),
            None if of.runs_to_end => {}
            None => {
                let cuts = [
                    ("missing", "is missing: the message ends", 0),
                    ("cut", "is cut short", usual.bytes.len().saturating_sub(1)),
                ];
                // One with a count has been tried without that already.
                let cuts = cuts
                    .into_iter()
                    .skip(all.iter().any(|it| it.verdict == Cut).into());
                all.extend(cuts.map(|(change, sentence, size)| Variant {
                    bytes: usual.bytes[..size].into(),
                    ..usual.with(change, sentence, Cut)
                }));
            }
        }
        let values = values
            .into_iter()
            .map(|(change, sentence, verdict, value)| {
                self.judged(&change, &sentence, verdict, of, value)
            });
        values.chain(all.into_iter().map(Ok)).collect()
    }
}

/// The hex with which a compound starts.
fn root(protocol: Protocol) -> &'static str {
    if protocol.has(Feature::NAMELESS_NBT) {
        "0a"
    } else {
        "0a0000"
    }
}

fn particle(protocol: Protocol, name: &str) -> String {
    hex::encode(number(
        Width::VarInt,
        protocol.particle_id(name).unwrap_or(0).into(),
    ))
}
