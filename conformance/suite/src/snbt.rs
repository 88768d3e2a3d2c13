//! NBT as text, in a message that is shown and in a value that is typed.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::Range;

use mobwire::wire::nbt::{Nbt, Root, SnbtError};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::printer::Printer;
use crate::registry::{Codec, Refusal};
use crate::terminal::STRONG;

/// The bytes of a compound are sound under only one of these.
const ROOTS: [Root; 2] = [Root::NAMED, Root::NAMELESS_ANY];

/// A flag or a length may stand before a tag in its field.
const LONGEST_PREFIX: usize = 4;

/// Prints each tag in a message of `codec`, under the name of its field.
///
/// It goes by the bytes, so it finds the tags that the codec carries unread too.
pub fn write_tags(codec: &Codec, message: &[u8], out: &mut Printer) {
    let mut shown_to = 0;
    let mut show = |path: &str, field: Range<usize>, longest_prefix: usize| {
        // Inner fields come first, and have the better names.
        if field.start < shown_to {
            return;
        }
        let bytes = &message[field.clone()];
        let tails = (0..=longest_prefix).filter_map(|prefix| bytes.get(prefix..));
        let mut tails = tails.filter(|tag| path.ends_with("nbt") || could_be_nothing_else(tag));
        if let Some(text) = tails.find_map(snbt) {
            shown_to = field.end;
            out.end_line();
            out.styled(STRONG, |out| out.untrusted(path)).end_line();
            for line in text.lines() {
                out.untrusted(line).end_line();
            }
        }
    };
    let mut has_fields = false;
    codec.trace(message, &mut |field| {
        has_fields = true;
        show(field.path, field.bytes, LONGEST_PREFIX);
    });
    if !has_fields && is_bytes(codec) {
        show("nbt", 0..message.len(), 0);
    }
}

/// A string, a list or a compound that is not empty. Many a number spells one of the other tags.
fn could_be_nothing_else(tag: &[u8]) -> bool {
    matches!(tag, [8..=10, _, _, rest @ ..] if rest.iter().any(|byte| *byte != 0))
}

fn snbt(tag: &[u8]) -> Option<String> {
    let tag = Nbt::new(tag);
    (ROOTS.iter()).find_map(|&root| Some(format!("{:#}", tag.snbt(root).ok()?)))
}

/// Why typed text was not encoded.
#[derive(Debug)]
pub enum Mistake {
    /// It is not JSON, or a tag in it is not SNBT.
    Syntax(String),
    /// The codec said no.
    Refused(Refusal),
}

/// Encodes a JSON value in which SNBT may stand for the hex of a tag. Where the whole value is a
/// tag, the SNBT needs no JSON around it.
pub fn encode(codec: &Codec, text: &str) -> Result<Vec<u8>, Mistake> {
    let syntax = |what: &str, error: &dyn Display| Mistake::Syntax(format!("bad {what}: {error}"));
    let refusal = match codec.encode(text) {
        Ok(bytes) => return Ok(bytes),
        Err(refusal) => Mistake::Refused(refusal),
    };
    let mut value = match serde_json::from_str(text) {
        Ok(Value::String(text)) => text.into(),
        _ if could_be_snbt(text) && is_bytes(codec) => text.into(),
        Ok(value) => value,
        Err(_) => {
            let fault = serde_json::from_str::<IgnoredAny>(text).err();
            return Err(fault.map_or(refusal, |error| syntax("JSON", &error)));
        }
    };
    // Nothing says which root other people's bytes would want.
    let places = places_of_snbt(codec, value.clone());
    if places.is_empty() || codec.is_opaque {
        return Err(refusal);
    }

    // Only the codec knows whether a root has a name there. Of two mistakes, the later is the real one.
    let mut furthest = ((false, 0), refusal);
    let texts: Vec<_> = candidates(&mut value)
        .into_iter()
        .map(|text| text.clone())
        .collect();
    for root in ROOTS {
        let spell = |(place, text): (usize, &mut String)| {
            if places.contains(&place) {
                *text = hex::encode(&*Nbt::from_snbt(&texts[place], root)?);
            }
            Ok::<_, SnbtError>(())
        };
        let mut spelt = value.clone();
        let parsed = candidates(&mut spelt)
            .into_iter()
            .enumerate()
            .try_for_each(spell);
        let (progress, mistake) = match parsed.map(|()| codec.encode(&spelt.to_string())) {
            Ok(Ok(bytes)) => return Ok(bytes),
            Ok(Err(refusal)) => (
                (true, refusal.offset().unwrap_or(0)),
                Mistake::Refused(refusal),
            ),
            Err(error) => ((false, error.offset()), syntax("SNBT", &error)),
        };
        if progress >= furthest.0 {
            furthest = (progress, mistake);
        }
    }
    Err(furthest.1)
}

fn could_be_snbt(text: &str) -> bool {
    text.contains(['{', '[', '"', '\''])
}

/// The strings in `value` that cannot be hex and could be SNBT.
fn candidates(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) if could_be_snbt(text) => vec![text],
        Value::Array(elements) => elements.iter_mut().flat_map(candidates).collect(),
        Value::Object(entries) => entries.values_mut().flat_map(candidates).collect(),
        _ => Vec::new(),
    }
}

/// Which of the [`candidates`] stand where the codec wants bytes. The others are text.
///
/// Each is replaced by upper-case hex, which the codec gives back in lower case if it is bytes.
fn places_of_snbt(codec: &Codec, mut value: Value) -> HashSet<usize> {
    const MARK: &str = "ABCDEFFEDCBA";
    let mut count = 0;
    for text in candidates(&mut value) {
        *text = format!("{MARK}{count:010}");
        count += 1;
    }
    let Some(Ok(normal)) = (count > 0).then(|| codec.normalize(&value.to_string())) else {
        return HashSet::new();
    };
    let lowered = MARK.to_lowercase();
    let marked = normal.get().split(&lowered).skip(1);
    marked
        .filter_map(|after| after.get(..10)?.parse().ok())
        .collect()
}

/// Whether the codec's whole value is hex.
fn is_bytes(codec: &Codec) -> bool {
    !places_of_snbt(codec, "{}".into()).is_empty()
}
