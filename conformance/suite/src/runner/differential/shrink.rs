//! Making a failing message as short and as plain as it can be.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};

use serde_json::Value;

use crate::registry::Codec;

/// Bounds the work on a long message, most of whose candidates never reach the adapter.
const MAX_CANDIDATES: usize = 20_000;

/// Whether these bytes still fail; `None` to stop.
pub(super) type StillFails<'a> = dyn FnMut(&[u8]) -> Option<bool> + 'a;

/// Offers `still_fails` ever smaller messages: shorter, or as long with lower bytes.
pub(super) fn shrink(mut best: Vec<u8>, codec: Option<&Codec>, still_fails: &mut StillFails<'_>) {
    let mut tried = HashSet::new();
    let hasher = RandomState::new();
    // A shorter message starts the search again, with the largest cuts. A plainer one does not.
    let mut resume = 0;
    'smaller: loop {
        let current = best.clone();
        let value = codec.and_then(|codec| codec.decode(&current).ok()?.get().parse().ok());
        let candidates = (value.iter().flat_map(simpler_values))
            .filter_map(|value| codec?.encode(&value.to_string()).ok())
            .chain(simpler_bytes(&current));
        for (place, candidate) in candidates.enumerate().skip(resume) {
            if (candidate.len(), &candidate) >= (current.len(), &current)
                || !tried.insert(hasher.hash_one(&candidate))
            {
                continue;
            }
            match still_fails(&candidate).filter(|_| tried.len() < MAX_CANDIDATES) {
                Some(true) => {
                    resume = if candidate.len() < current.len() {
                        0
                    } else {
                        place
                    };
                    best = candidate;
                    continue 'smaller;
                }
                Some(false) => {}
                None => return,
            }
        }
        if std::mem::take(&mut resume) == 0 {
            return;
        }
    }
}

/// `value` with one part made simpler, outer parts first. Encoding it keeps the counts right.
fn simpler_values(value: &Value) -> impl Iterator<Item = Value> {
    let mut parts = VecDeque::from([(String::new(), value)]);
    let parts = std::iter::from_fn(move || {
        let (pointer, part) = parts.pop_front()?;
        match part {
            Value::Array(items) => parts.extend(
                (0..)
                    .zip(items)
                    .map(|(index, item)| (format!("{pointer}/{index}"), item)),
            ),
            Value::Object(keys) => parts.extend(
                keys.iter()
                    .map(|(key, item)| (format!("{pointer}/{key}"), item)),
            ),
            _ => {}
        }
        Some((pointer, part))
    });
    parts.flat_map(move |(pointer, part)| {
        simpler(part).into_iter().filter_map(move |part| {
            let mut value = value.clone();
            *value.pointer_mut(&pointer)? = part;
            Some(value)
        })
    })
}

fn simpler(value: &Value) -> Vec<Value> {
    let mut simpler = match value {
        Value::Array(items) => without_runs(items).take(32).map(Value::from).collect(),
        Value::String(text) => {
            let characters: Vec<char> = text.chars().collect();
            let shorter = without_runs(&characters).take(32).map(String::from_iter);
            ["0".into(), "a:a".into()]
                .into_iter()
                .chain(shorter)
                .map(Value::String)
                .collect()
        }
        Value::Number(_) => vec![0.into(), 1.into()],
        _ => Vec::new(),
    };
    simpler.insert(0, Value::Null);
    simpler
}

fn simpler_bytes(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let with = move |at: usize, byte: u8| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
    // A small byte may be a length: lower it, and drop as many units after it.
    let shortened = (0..bytes.len()).flat_map(move |at| {
        let length = usize::from(bytes[at]);
        [(length, 1), (length, 2), (length / 2, 1), (1, 1), (1, 2)]
            .into_iter()
            .filter_map(move |(units, width)| {
                let lowered = u8::try_from(length.checked_sub(units)?).ok()?;
                Some(
                    [
                        &bytes[..at],
                        &[lowered],
                        bytes.get(at + 1 + units * width..)?,
                    ]
                    .concat(),
                )
            })
    });
    let lowered =
        (0..bytes.len()).flat_map(move |at| [0, 1, bytes[at] & 0xe0].map(|byte| with(at, byte)));
    without_runs(bytes).chain(shortened).chain(lowered)
}

/// `items` with a run left out: all of them, then each half, each quarter and so on, then every
/// run of up to eight.
fn without_runs<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let halvings = std::iter::successors(Some(items.len()), |length| Some(length / 2));
    let long = halvings
        .take_while(|&length| length > 8)
        .map(|length| (length, length));
    let short = (1..=items.len().min(8)).rev().map(|length| (length, 1));
    long.chain(short).flat_map(move |(length, step)| {
        (0..=items.len() - length)
            .step_by(step)
            .map(move |start| [&items[..start], &items[start + length..]].concat())
    })
}
